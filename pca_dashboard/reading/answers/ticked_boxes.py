"""Lists of ticked boxes, such as 1,3, which look like decimals or like numbers with a slip."""

import re
from collections.abc import Collection

import numpy as np
import pyarrow.compute as pc

from pca_dashboard.messages import plural, quote_list, quoted
from pca_dashboard.notices import Notice, question
from pca_dashboard.reading.arrays import Mask
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import CODE, NUMBER, WORD
from pca_dashboard.reading.cells.vocabulary import SEVERAL_ANSWERS, is_called
from pca_dashboard.reading.decision import Evidence, Proposal, Weight, decide
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles.column_types import EXAMINED
from pca_dashboard.reading.structure.frame import Frame

_MOST_BOXES = 20  # a question is taken to offer at most this many boxes, so 1,25 is a decimal
_GLANCE = 500  # the number of rows that are searched for lists
# A column that has more words than this for each number, such as 1/3 or "2 4", has lists rather than slips.
_WORDS_PER_NUMBER = 0.1
_GERMAN_GRADES = {3, 7}  # the only decimals of grades such as 1,3 and 2,7
# The other columns are searched for decimal commas in this many rows, and in at most this many cells.
_COMMA_ROWS = 20
_COMMA_CELLS = 200

_LIST = re.compile(r"[1-9]\d?(?:(?:[,;|/+、] ?| )[1-9]\d?)*")


def mark_ticked_boxes(frame: Frame, settled: Collection[str], log: ReadingLog) -> None:
    """Mark the cells of each column of ticked boxes as codes, so that it is not read as numbers.

    `settled` are the columns that already have a role, and so need no question.
    """
    top = frame.grid.top(_GLANCE)
    fractional = (top.values > np.floor(top.values)).any(axis=0)
    small = (np.fmin.reduce(top.values) >= 1) & (np.fmax.reduce(top.values) < _MOST_BOXES)
    places = np.flatnonzero(small & (fractional | (top.words > 0)))[:EXAMINED]
    found = {
        at: lists
        for at, cells in zip(places.tolist(), top.column_texts(places), strict=True)
        if (lists := _lists(pc.unique(cells.filter(top.kinds[:, at] & (NUMBER | WORD) > 0)).to_pylist()))
    }
    decimal_commas = bool(found) and _has_commas(
        frame, fractional & ~np.isin(np.arange(len(small)), list(found))
    )
    proposals = []
    for at, lists in found.items():
        name = frame.names[at]
        evidence = _evidence(top, at, name, lists, decimal_commas=decimal_commas)
        if name in settled and Weight.AGAINST not in (one.weight for one in evidence):
            evidence.append(Evidence("has_a_role", Weight.PROOF))
        proposals.append(Proposal((at, next(iter(lists))), evidence, name))

    def ask(doubtful: list[Proposal[tuple[int, str]]], _: bool) -> Notice:
        names = [one.subject for one in doubtful]
        wording = plural(
            len(names),
            "{column} has cells such as {cell}, which are read as lists of ticked boxes. Are they decimals?",
            "{column} have cells such as {cell}, which are read as lists of ticked boxes. Are they decimals?",
        )
        doubt = question(
            "ticked_boxes", wording, column=quote_list(names), cell=quoted(doubtful[0].change[1])
        )
        return doubt.with_reading("Read them as numbers", roles=dict.fromkeys(names, "variable"))

    for proposal in decide("boxes", proposals, ask, log):
        at = proposal.change[0]
        rows = np.flatnonzero(frame.grid.kinds[:, at] & NUMBER)
        frame.grid.write(rows, at, frame.grid.values[rows, at], frame.grid.kinds[rows, at] | CODE)


def _evidence(
    top: Grid, at: int, name: str, lists: dict[str, list[int]], *, decimal_commas: bool
) -> list[Evidence]:
    """Return the evidence that a column with these lists among its first cells holds ticked boxes."""
    pairs = [boxes for boxes in lists.values() if len(boxes) == 2]
    if len(pairs) < len(lists):
        return [Evidence("more_than_two_boxes", Weight.PROOF)]
    if top.words[at] > max(1, _WORDS_PER_NUMBER * top.numbers[at]):
        return [Evidence("lists_are_no_numbers", Weight.PROOF)]
    if is_called(name, SEVERAL_ANSWERS):
        return [Evidence("named_for_several_answers", Weight.PROOF)]
    # Every list is a pair such as 1,3, which may be a decimal.
    evidence = [Evidence("digits_rise", Weight.SIGN)]
    seconds = {second for _, second in pairs}
    if len(seconds) < 2 or seconds == _GERMAN_GRADES:  # the digits rise in halves such as 2,5 too
        evidence.append(Evidence("halves_or_grades", Weight.AGAINST))
    if decimal_commas:
        evidence.append(Evidence("other_columns_have_decimal_commas", Weight.AGAINST))
    if top.words[at] or not (top.values[:, at] % 1 == 0).any():
        evidence.append(Evidence("a_slip_or_no_single_box", Weight.AGAINST))
    return evidence


def _lists(cells: list[str]) -> dict[str, list[int]]:
    """Return the boxes of each cell that lists several, or nothing if the cells are not lists.

    Every cell must consist of small numbers. They must rise, unless some cell has more than two of them and
    so cannot be a decimal.
    """
    if not all(map(_LIST.fullmatch, cells)):
        return {}
    lists = {cell: [int(box) for box in re.findall(r"\d+", cell)] for cell in cells}
    rising = all(boxes == sorted(set(boxes)) and boxes[-1] <= _MOST_BOXES for boxes in lists.values())
    longest = max(map(len, lists.values()), default=0)
    if not rising and longest <= 2:
        return {}
    return {cell: boxes for cell, boxes in lists.items() if len(boxes) > 1}


def _has_commas(frame: Frame, columns: Mask) -> bool:
    """Return True if any of these columns has a decimal comma in its first rows."""
    rows, at = np.nonzero((frame.grid.values[:_COMMA_ROWS] % 1 > 0) & columns)
    return any(
        re.search(r",\d+$", cell)
        for cell in frame.grid.text(rows[:_COMMA_CELLS], at[:_COMMA_CELLS]).to_pylist()
    )
