"""Which column of a sample sheet names the samples.

Where samples are numbered, any column of small whole numbers matches some of them, and the row numbers that
R and pandas write match them all. So the number of matches alone cannot decide.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pyarrow.compute as pc

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import quote_list, quoted
from pca_dashboard.notices import question
from pca_dashboard.reading.arrays import Indices, Strings
from pca_dashboard.reading.cells.spelling import as_in_r, match_rows, plain_spelling
from pca_dashboard.reading.cells.vocabulary import (
    ID,
    MAYBE_ID,
    NAME,
    ROW_NUMBER,
    RUN_ORDER,
    is_called,
    plain_name,
)
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles.column_types import EXAMINED, Column
from pca_dashboard.reading.structure.frame import Frame

_OFFERED = 10  # the number of columns that a refusal offers
_COMPARED = 2000  # the number of each column's names that are compared in other spellings
# A column of names has this share of its cells distinct, since a sample sheet may list a few samples twice.
_MOSTLY_DISTINCT = 0.9


class Evidence(IntEnum):
    """What speaks for a column besides its matches, from the weakest evidence to the strongest."""

    ROW_NUMBERS = 0
    NONE = 1
    ID_HEADING = 2
    SAME_HEADING = 3
    WORDS = 4  # unlike numbers, words do not match by chance


@dataclass(frozen=True)
class Join:
    """A column of the sheet, and the table's column whose names it matches."""

    at: int  # the position of the sample sheet's column
    key: Column
    matches: int  # the number of names that the two have in common
    evidence: Evidence
    repeats: bool  # True if the values repeat, as those of a batch or an age do


def find_joins(frame: Frame, keys: list[Column]) -> list[Join]:
    """Return a join for each column of the sample sheet that matches any sample, the likeliest first.

    `keys` are the table's columns that may name the samples. Raise `Unreadable` if no name matches.
    """
    names = [pc.unique(frame.grid.column_text(at)) for at in range(min(len(frame.names), EXAMINED))]
    names = [own.filter(pc.not_equal(own, "")) for own in names]
    common = _count_matches(frame, keys, names)
    if not common.any():
        first = quote_list(names[0].to_pylist()) if names else "is empty"
        raise Unreadable(
            "No name in the sample sheet matches a sample. "
            f"The samples are {quote_list(keys[0].cells.to_pylist())}, and the sheet's first column "
            f"{first}. Spell them alike, or swap the table if its samples are in columns."
        )
    joins = []
    for key, at in np.argwhere(common).tolist():
        repeats = len(names[at]) < _MOSTLY_DISTINCT * np.count_nonzero(frame.grid.kinds[:, at])
        joins.append(
            Join(at, keys[key], int(common[key, at]), _evidence(frame, at, keys[key]), bool(repeats))
        )
    most = int(common.max())
    joins.sort(key=lambda join: (_is_credible(join, most), join.evidence, join.matches), reverse=True)
    best_of_column: dict[int, Join] = {}
    for join in joins:
        best_of_column.setdefault(join.at, join)
    return list(best_of_column.values())


def choose_join(frame: Frame, joins: list[Join], log: ReadingLog) -> Join:
    """Return the owner's choice or else the likeliest join, with a question if that is in doubt."""
    by_name = {frame.names[join.at]: join for join in joins}
    log.choices.sample_sheet_columns = [name for name in frame.names if name in by_name]
    name = log.asked.sample_sheet_column or frame.names[joins[0].at]
    if name not in by_name:
        raise Unreadable(
            f"The sample sheet has no column {quoted(name)} that matches a sample. "
            f"Choose from {quote_list(log.choices.sample_sheet_columns, _OFFERED)}."
        )
    log.used["sample_sheet_column"] = name
    _ask_if_doubtful(frame, joins, log)
    return by_name[name]


def _count_matches(frame: Frame, keys: list[Column], names: list[Strings]) -> Indices:
    """Return the numbers of names in common, as the table's key columns × the sample sheet's columns."""
    common = np.array([[pc.is_in(own, key.cells).true_count for own in names] for key in keys], np.intp)
    is_worded = (frame.grid.words > frame.grid.numbers)[: len(names)]
    if common[:, is_worded].max(initial=0) >= len(keys[0].cells):
        return common
    for loosen in (plain_spelling, as_in_r):
        theirs = [loosen(own[:_COMPARED]) for own in names]
        ours = [loosen(key.cells) for key in keys]
        common = np.maximum(common, [[pc.is_in(own, key).true_count for own in theirs] for key in ours])
    return common


def _evidence(frame: Frame, at: int, key: Column) -> Evidence:
    """Return what speaks for joining a column of the sample sheet with the table's column `key`."""
    heading = frame.typed[at]
    if frame.grid.words[at] > frame.grid.numbers[at]:
        return Evidence.WORDS
    if heading and plain_name(heading) == plain_name(key.name):
        # Two files may each number their own rows under "No.", or the samples may go by that number.
        return Evidence.ID_HEADING if is_called(heading, ROW_NUMBER) else Evidence.SAME_HEADING
    if is_called(heading, ROW_NUMBER):
        return Evidence.ROW_NUMBERS
    if is_called(heading, ID, MAYBE_ID, NAME) and not is_called(heading, RUN_ORDER):
        return Evidence.ID_HEADING
    return Evidence.NONE


def _is_credible(join: Join, most: int) -> bool:
    """Return True if the column could name the samples. `most` is the most matches that any column has."""
    has_enough = 2 * join.matches >= most
    match join.evidence:
        case Evidence.WORDS:
            return has_enough
        case Evidence.SAME_HEADING:
            return True
        case Evidence.ID_HEADING:
            return not join.repeats
        case _:
            return has_enough and not join.repeats


def _ask_if_doubtful(frame: Frame, joins: list[Join], log: ReadingLog) -> None:
    """Ask if another column would give the samples other rows, and the headings do not rule it out."""
    best, *others = joins
    if best.evidence == Evidence.WORDS:
        return
    name = frame.names[best.at]
    most = max(join.matches for join in joins)
    rows = match_rows(best.key.cells, frame.grid.column_text(best.at))
    for other in others:
        is_ruled_out = best.evidence > max(other.evidence, Evidence.NONE) or not _is_credible(other, most)
        if is_ruled_out:
            continue
        if np.array_equal(rows, match_rows(other.key.cells, frame.grid.column_text(other.at))):
            continue
        rival = frame.names[other.at]
        doubt = question(
            "sample_sheet_column",
            "The sample sheet is joined by its column {column}, but {rival} matches the samples too, and "
            "gives them other groups. Which one names the samples?",
            column=quoted(name),
            rival=quoted(rival),
        )
        label = f"Join by {quoted(rival)}"
        log.ask("sample_sheet_column", doubt.with_reading(label, sample_sheet_column=rival))
        return
    ids = [one for one in frame.typed[:EXAMINED] if is_called(one, ID) and not is_called(one, ROW_NUMBER)]
    if best.evidence == Evidence.ROW_NUMBERS and ids:
        doubt = question(
            "joined_by_row_numbers",
            "The sample sheet is joined by its column {column}, which may only number its rows, and not by "
            "{rival}. Check the samples' groups on the Data tab.",
            column=quoted(name),
            rival=quoted(ids[0]),
        )
        log.ask("sample_sheet_column", doubt)
