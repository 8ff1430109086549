"""Reading answers that carry their own number, such as "1 - poor" or "Extremely (7)"."""

import re
import unicodedata
from functools import lru_cache

import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Strings, matches
from pca_dashboard.reading.cells.answer_words import ranks_of
from pca_dashboard.reading.cells.vocabulary import POINTS

# "1 = North", as formats/statistical.py writes a labelled value of an SPSS, Stata or SAS file.
_DECLARED = r"(?s)^(?P<code>-?\d+(?:\.\d+)?) = (?P<label>.+)$"
_CODE = rf"(?P<code>[+-]?\d{{1,3}}){POINTS}?"
_LABEL = r"(?P<label>[^\W\d].*?)"
_FORMS = [
    re.compile(pattern)
    for pattern in (
        _DECLARED,
        rf"[(\[]?{_CODE} ?[-–—=:.)\]] ?{_LABEL}",  # 1 - poor, or (1) poor
        rf"{_CODE} ?[(\[]{_LABEL}[)\]]",  # 1 (poor)
        rf"{_LABEL} ?[(\[]{_CODE}[)\]]",  # Extremely (7)
    )
]
# Forms such as "5 agree" or "Agree - 5". They count only if the words are on a known rating scale, since
# nothing else tells them from "6 months" or "Plot - 7".
_LOOSE_FORMS = [re.compile(pattern) for pattern in (rf"{_CODE} ?{_LABEL}", rf"{_LABEL} ?[-–=:]? ?{_CODE}")]
# A text of this length is a comment in free text rather than an answer, and is not searched for a number.
_COMMENT_LENGTH = 300
# A glance at this many cells saves searching the whole of a long column of names or groups.
_GLANCED_CELLS = 1000


@lru_cache(4096)
def split_label(answer: str) -> tuple[float, str] | None:
    """Return an answer's number and its words, or None unless it has both."""
    answer = " ".join(unicodedata.normalize("NFKC", answer).split())  # NFKC turns ① into 1
    if len(answer) >= _COMMENT_LENGTH:
        return None
    for form in (*_FORMS, *_LOOSE_FORMS):
        found = form.fullmatch(answer)
        if found and (form in _FORMS or ranks_of(found["label"])):
            return float(found["code"]), found["label"]
    return None


def without_codes(cells: Strings) -> Strings:
    """Return the labels without their codes, such as "North" for "1 = North".

    The cells are returned as they are unless every value has a label and no two values share one.
    """
    if not matches(cells[:_GLANCED_CELLS], _DECLARED).any() or not matches(cells, f"{_DECLARED}|").all():
        return cells
    labels = pc.replace_substring_regex(cells, _DECLARED, r"\2")
    return labels if len(pc.unique(labels)) == len(pc.unique(cells)) else cells
