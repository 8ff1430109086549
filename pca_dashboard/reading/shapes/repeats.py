"""Combining several rows of a long table for one sample and variable into one cell."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pca_dashboard.messages import plural
from pca_dashboard.notices import note, question
from pca_dashboard.reading.arrays import Floats, Indices, Mask
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.keys import combine, first_rows
from pca_dashboard.reading.cells.numbers import NUMBER, WORD
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.frame import Frame

# At most this many answers that no cell shows are scored for one variable. No answer scale has more.
_MOST_HIDDEN_ANSWERS = 50


@dataclass(frozen=True, eq=False)
class Entries:
    """The values of a long table, and the cell of the pivoted table that each belongs in."""

    rows: Indices  # each entry's row in the long table
    column: Grid  # the long table's column of values, in those rows
    down: Indices  # each entry's row in the pivoted table
    across: Indices  # each entry's column in the pivoted table

    @cached_property
    def cells(self) -> Indices:
        """A number for each entry's cell, counted in order of first appearance."""
        return combine(self.down, self.across)


def choose_shown(entries: Entries, log: ReadingLog) -> Indices:
    """Return the entry that lends each cell its text: a number if there is one, or else a word.

    Among several, that is the last, unless the owner chose the first.
    """
    kinds = entries.column.kinds[:, 0]
    order = np.arange(len(entries.rows))
    if log.asked.repeats != "first":
        order = order[::-1]
    rank = np.select([kinds & NUMBER > 0, kinds & WORD > 0], [0, 1], default=2)
    order = order[np.argsort(rank[order], kind="stable")]
    return order[first_rows(entries.cells[order])]


def pivot_with_repeats(
    entries: Entries,
    texts: Indices,
    shown: Indices,
    cell_rows: Indices,
    gather: Callable[[Indices], Frame],
    score: Callable[[Frame], None],
    log: ReadingLog,
) -> Frame:
    """Return the pivoted table, with its answers scored and then its repeats combined.

    `texts` numbers the entries' distinct texts. `cell_rows` has the long table's row for each cell's shown
    entry, and `gather` makes a table from such rows.

    Scoring comes first because "Agree" has no mean, and a 99 for no answer must not enter one. An answer
    scale is recognised from all its answers, so those that no cell shows are scored in further rows under the
    table.
    """
    answers = combine(entries.across, texts)
    hidden, depth = _hidden_answers(entries, answers, shown)
    further = np.full((depth.max(initial=-1) + 1, cell_rows.shape[1]), -1)
    further[depth, entries.across[hidden]] = entries.rows[hidden]
    frame = gather(np.vstack([cell_rows, further]))
    score(frame)

    row_of_answer = np.full(answers.max() + 1, -1)
    row_of_answer[answers[shown]] = entries.down[shown]
    row_of_answer[answers[hidden]] = len(cell_rows) + depth
    rows = row_of_answer[answers]
    values = np.where(rows >= 0, frame.grid.values[rows, entries.across], entries.column.values[:, 0])
    frame = frame.with_rows(np.arange(len(cell_rows)))
    _combine_numbers(frame.grid, entries, values, log)
    _note_words(frame.grid, entries, answers != answers[shown][entries.cells], log)
    return frame


def _hidden_answers(entries: Entries, answers: Indices, shown: Indices) -> tuple[Indices, Indices]:
    """Return an entry for each answer that no cell shows, and its place among those of its variable."""
    values = entries.column.values[:, 0]
    hidden = first_rows(answers)
    is_fraction = values[hidden] % 1 > 0
    hidden = hidden[~is_fraction & ~np.isin(answers[hidden], answers[shown])]
    hidden = hidden[np.argsort(np.isfinite(values[hidden]), kind="stable")]  # words come first
    depth = pd.Series(hidden).groupby(entries.across[hidden]).cumcount().to_numpy().astype(np.intp)
    kept = depth < _MOST_HIDDEN_ANSWERS
    return hidden[kept], depth[kept]


def _combine_numbers(wide: Grid, entries: Entries, values: Floats, log: ReadingLog) -> None:
    """Write the mean, or what the owner chose, into each cell that has several entries and any number."""
    how = log.asked.repeats or "mean"
    repeated = (np.bincount(entries.cells) > 1)[entries.cells] & np.isfinite(values)
    combined = pd.Series(values[repeated]).groupby(entries.cells[repeated]).agg([how, "size"])
    firsts = first_rows(entries.cells)[combined.index.to_numpy()]
    down, across = entries.down[firsts], entries.across[firsts]
    kinds = wide.kinds[down, across]
    wide.write(down, across, combined[how].to_numpy(), np.where(kinds & NUMBER, kinds, NUMBER))
    if cases := int((combined["size"] > 1).sum()):
        log.used["repeats"] = how
        wording = plural(
            cases,
            "Where a sample has several values of a variable ({count} case), the {method} is used.",
            "Where a sample has several values of a variable ({count:,} cases), the {method} is used.",
        )
        log.share(note("repeats_combined", wording, count=cases, method=how))
        doubt = question("repeats", " ".join([wording, "Should they be added up?"]), count=cases, method=how)
        log.ask("repeats", doubt.with_reading("Use the sum", repeats="sum"))


def _note_words(wide: Grid, entries: Entries, differs: Mask, log: ReadingLog) -> None:
    """Say how often unscored words disagree. `differs` marks the entries whose text is not their cell's."""
    worded = entries.column.kinds[:, 0] & wide.kinds[entries.down, entries.across] & WORD > 0
    if cases := len(np.unique(entries.cells[worded & differs])):
        wording = plural(
            cases,
            "Where a sample has several words for a variable ({count} case), the {method} is used.",
            "Where a sample has several words for a variable ({count:,} cases), the {method} is used.",
        )
        how = "first" if log.asked.repeats == "first" else "last"
        log.share(note("repeated_words", wording, count=cases, method=how))
