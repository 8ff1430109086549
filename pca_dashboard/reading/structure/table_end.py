"""Where the table ends if its owner has not said so: above a second table, or above a footer."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from pca_dashboard.messages import quoted
from pca_dashboard.notices import Notice, question
from pca_dashboard.reading.arrays import Indices, Mask
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import NUMBER
from pca_dashboard.reading.cells.vocabulary import MEAN, STATISTIC, TOTAL, is_called
from pca_dashboard.reading.decision import Confidence, Evidence, Proposal, Weight, decide
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.chosen_rows import row_number
from pca_dashboard.reading.structure.footer import footer_start
from pca_dashboard.reading.structure.row_counts import RowCounts
from pca_dashboard.reading.structure.second_table import SecondTable, find_second_table

SECOND_TABLE = "second_table"  # the topic of both questions about one

# A second table may be the one that is meant if it has this many rows, each with this many numbers. A pair
# of rows, or a list of names and values, is a remark on the first.
_RIVAL_ROWS = 3
_RIVAL_NUMBERS = 2
_EXAMINED_ROWS = 30

# Returns True if the file gives a table with these changes to its reading.
Trial = Callable[[dict[str, Any]], bool]


def find_end(
    grid: Grid,
    keep: Mask,
    repeated: Indices,
    counts: RowCounts,
    works: Trial,
    log: ReadingLog,
    *,
    blanks: bool,
) -> int:
    """Return the row after the table's last sample, and ask about a second table that is left out.

    `keep` marks the rows that may be samples, and `repeated` are those that repeat the header. `blanks` is
    True if blanks separate the file's cells.
    """
    rows = np.flatnonzero(keep)
    end = footer_start(grid, rows, counts, blanks=blanks)
    found = find_second_table(grid, keep, repeated, counts)
    if not found:
        return end
    (proposal,) = found
    second = proposal.change
    last_row = row_number(grid, end - 1)
    if proposal.weight < Confidence.CERTAIN and (end <= second.start or not works({"last_row": last_row})):
        proposal = replace(proposal, evidence=[*proposal.evidence, Evidence("does_not_fit", Weight.PROOF)])

    def word(_: list[Proposal[SecondTable]], __: bool) -> Notice:
        wording = (
            "Rows {first:,} to {last:,} look like a second table, and are left out. Are they samples too?"
        )
        doubt = question("second_table", wording, first=row_number(grid, second.start), last=last_row)
        return doubt.with_reading("Read them as samples", last_row=last_row)

    if not decide("second_table", [proposal], word, log):
        return end
    if proposal.weight >= Confidence.CERTAIN and _is_rival(grid, rows[rows >= second.start]):
        _offer_instead(grid, second, works, log)
    return footer_start(grid, rows[rows < second.opening], counts, blanks=blanks)


def _is_rival(grid: Grid, rows: Indices) -> bool:
    """Return True if these rows hold a table of numbers that is more than the first table's statistics."""
    top = grid.take(rows[:_EXAMINED_ROWS])
    with_numbers = np.flatnonzero(top.has(NUMBER).sum(axis=1) >= _RIVAL_NUMBERS)
    if len(with_numbers) < _RIVAL_ROWS:
        return False
    names = top.text(with_numbers, (top.kinds[with_numbers] > 0).argmax(axis=1)).to_pylist()
    statistics = [name for name in [*names, *top.row_text(0)[:_EXAMINED_ROWS]] if _is_statistic(name)]
    return len(statistics) < _RIVAL_NUMBERS


def _is_statistic(name: str) -> bool:
    """Return True if a row or a column is named as a summary is, such as "Mean" or "SD"."""
    return is_called(name, TOTAL, MEAN, STATISTIC)


def _offer_instead(grid: Grid, second: SecondTable, works: Trial, log: ReadingLog) -> None:
    """Ask whether the second table is the one that is meant, provided that it can be read."""
    changes = {"skip": int(grid.rows[second.start]), "header": None, "first_row": None}
    if not log.is_open(SECOND_TABLE) or not works(changes):
        return
    wording = (
        "Another table of numbers starts at row {row:,} ({cells}), and is left out. Is that the one to read?"
    )
    doubt = question(
        "other_table", wording, row=row_number(grid, second.start), cells=quoted(grid.line(second.start))
    )
    log.ask(SECOND_TABLE, doubt.with_reading("Read that table instead", **changes))
