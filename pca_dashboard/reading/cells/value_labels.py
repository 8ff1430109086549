"""Answers that carry their own number, such as "1 - poor" or "Extremely (7)"."""

import re
import unicodedata
from functools import lru_cache

import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Strings, matches
from pca_dashboard.reading.cells.answer_words import ranks_of

_DECLARED = r"(?s)^(?P<code>-?\d+(?:\.\d+)?) = (?P<label>.+)$"  # as SPSS, Stata and SAS files are rendered
_CODE, _LABEL = r"(?P<code>[+-]?\d{1,3})(?:점|点)?", r"(?P<label>[^\W\d].*?)"
_FORMS = [
    re.compile(pattern)
    for pattern in (
        _DECLARED,
        rf"[(\[]?{_CODE} ?[-–—=:.)\]] ?{_LABEL}",
        rf"{_CODE} ?[(\[]{_LABEL}[)\]]",
        rf"{_LABEL} ?[(\[]{_CODE}[)\]]",
    )
]
# Only the words tell these from "6 months" or "Plot - 7".
_LOOSE_FORMS = [re.compile(pattern) for pattern in (rf"{_CODE} ?{_LABEL}", rf"{_LABEL} ?[-–=:]? ?{_CODE}")]


@lru_cache(4096)
def split_label(answer: str) -> tuple[float, str] | None:
    """The answer's number and its words, if it has both."""
    answer = " ".join(unicodedata.normalize("NFKC", answer).split())  # ① is 1
    for form in (*_FORMS, *_LOOSE_FORMS) if len(answer) < 300 else ():
        if (found := form.fullmatch(answer)) and (form in _FORMS or ranks_of(found["label"])):
            return float(found["code"]), found["label"]
    return None


def without_codes(cells: Strings) -> Strings:
    """North for "1 = North", if every value is so declared and no two share a label."""
    if not matches(cells[:1000], _DECLARED).any() or not matches(cells, f"{_DECLARED}|").all():
        return cells
    labels = pc.replace_substring_regex(cells, _DECLARED, r"\2")
    return labels if len(pc.unique(labels)) == len(pc.unique(cells)) else cells
