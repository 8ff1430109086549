"""Answer scales that an earlier release stored together with the answers of ignored columns.

That release did not store which column each answer came from. So an answer that may be an ignored column's is
kept only if it is a stock phrase, or if the owner scored it and a shown column bears that out.
"""

import re
from dataclasses import replace

import numpy as np

from pca_dashboard.reading.answers.scores import own_numbers
from pca_dashboard.reading.answers.shown_scales import (
    about_scales,
    is_number,
    spellings,
    with_shown_columns,
    without_answers,
)
from pca_dashboard.reading.cells.answer_words import is_no_answer, ranks_of
from pca_dashboard.reading.cells.value_labels import split_label
from pca_dashboard.table import AnswerScale, ReadingReport, Table

# The sentence in which that release listed the answers. It is frozen in stored datasets, whatever today's is.
_STORED_NOTE = re.compile(r"[\d,]+ columns? of answers (was|were) scored: ")
_LONGEST_REFUSAL = len("Prefer not to answer")  # a longer refusal goes on in somebody's own words


def with_shown_scales(table: Table, scales: list[AnswerScale], report: ReadingReport) -> Table:
    """Return a stored table with only the answer scales that its link may show, and notes about those."""
    reading = report.used
    shown = {name for name, role in report.roles.items() if role != "ignored"}
    # Columns that were ignored before a swap are not stored, so any answer may be theirs.
    is_unknown = reading.transpose and bool(reading.ignore)
    in_scales = {name for scale in (*scales, *reading.scales) for name in scale.columns}
    hidden = set[str]()
    for name, cells in report.ignored.items():
        if reading.transpose or name in in_scales:
            hidden.update(spellings(cells.unique()))
    kept = []
    for scale in with_shown_columns(scales, shown, reading):
        places = [at for at, name in enumerate(table.variables) if reading.transpose or name in scale.columns]
        suspects = [one for one in scale.scores if is_unknown or hidden.intersection(_forms(one))]
        secret = {one for one in suspects if not (_is_stock(one) or _is_needed(one, scale, table, places))}
        kept.append(without_answers(scale, secret))
    others = [notice for notice in table.notices if not _STORED_NOTE.match(notice.text)]
    return replace(table, scales=kept, notices=[*others, *about_scales(kept, table.variables, reading)])


def without_first_files_words(scale: AnswerScale) -> AnswerScale:
    """Return a second file's answer scale without the comments and value labels that a first gave it.

    Where the second file has such answers itself, they are read in the same way without being listed.
    """
    implied = (answer for answer in scale.scores if _is_implied(answer, scale))
    return without_answers(scale, {answer for answer in implied if not _is_stock(answer)})


def _words(answer: str) -> str:
    """Return the answer without any number that it carries."""
    return labelled[1] if (labelled := split_label(answer)) else answer


def _forms(answer: str) -> list[str]:
    """Return the plain spellings of an answer, with and without any number that it carries."""
    return spellings([answer, _words(answer)])


def _is_stock(answer: str) -> bool:
    """Return True if the answer reveals nothing, being a number, a known answer or a short refusal."""
    words = _words(answer)
    is_refusal = is_no_answer(words) and len(words) <= _LONGEST_REFUSAL
    return is_number(answer) or bool(ranks_of(words)) or is_refusal


def _is_implied(answer: str, scale: AnswerScale) -> bool:
    """Return True if the answer gets the same score when it is not listed: its own number, or none."""
    return scale.scores[answer] == (own_numbers([answer]) or {}).get(answer)


def _is_needed(answer: str, scale: AnswerScale, table: Table, places: list[int]) -> bool:
    """Return True if the owner gave the answer its score, and these variables' values depend on that."""
    score = scale.scores[answer]
    if _is_implied(answer, scale):
        return False
    if score is None:
        return any(np.isnan(table.values[:, at]).any() for at in places)
    is_sole = list(scale.scores.values()).count(score) == 1
    return is_sole and any(np.any(table.values[:, at] == score) for at in places)
