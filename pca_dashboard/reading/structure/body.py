"""The table under its header: without blank rows and columns, comments, a repeated header or a footer."""

from functools import partial
from typing import Any

import numpy as np
import pyarrow.compute as pc

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import plural, quote_list, quoted
from pca_dashboard.notices import note, question
from pca_dashboard.reading.arrays import Indices, Mask, matches
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import WORD
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.chosen_rows import (
    ChosenRows,
    clear_before_first,
    clear_dropped,
    file_texts,
    refuse_impossible_rows,
)
from pca_dashboard.reading.structure.excerpt import excerpt_of_table
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.reading.structure.header import name_columns, note_skipped
from pca_dashboard.reading.structure.layout import Layout, content_rows, find_layout
from pca_dashboard.reading.structure.row_counts import USUAL_ROWS, RowCounts
from pca_dashboard.reading.structure.row_lengths import WrongLength, check_lengths
from pca_dashboard.reading.structure.table_end import SECOND_TABLE, Trial, find_end
from pca_dashboard.table import Reading

_COMPARED_NAMES = 20  # the number of columns in which a row is compared with the header
_FEWEST_VARYING = 2  # a reading is offered only if this many of its numeric columns vary


def find_frame(grid: Grid, reading: Reading, log: ReadingLog) -> tuple[Frame, Reading]:
    """Return the table within a file's grid, and the reading with its lines to skip and header filled in.

    The log gets an excerpt with the table marked, even if a row is refused. The grid's rows that the owner
    has dropped, or that lie between the header and the chosen first row, are made blank.
    """
    texts = file_texts(grid)
    refuse_impossible_rows(grid, reading)
    layout = find_layout(grid, reading)
    frame, rows = _find_samples(grid, layout, reading, partial(_gives_table, grid, reading), log)
    samples = frame.grid.rows[rows]
    try:
        _refuse_if_empty(grid, layout, samples, reading)
        check_lengths(frame, rows, log, blanks=reading.separator == " ")
    except Unreadable as error:
        cited = error.row if isinstance(error, WrongLength) else None
        log.choices.excerpt = excerpt_of_table(texts, layout.header, samples, cited)
        raise
    log.choices.excerpt = excerpt_of_table(texts, layout.header, samples, None)
    frame = frame.with_rows(rows)
    if reading.header is None and reading.first_row is None and not layout.header:
        _ask_about_header(frame, log)
    return frame, layout.fill_in(reading)


def _find_samples(
    grid: Grid, layout: Layout, reading: Reading, works: Trial, log: ReadingLog
) -> tuple[Frame, Indices]:
    """Return the rows that the owner allows under the header, and the positions of the samples among them."""
    chosen = ChosenRows.of(grid, reading)
    clear_dropped(grid, chosen, log)
    clear_before_first(grid, layout.under_header, chosen, log)
    stop = len(grid.rows) if chosen.last is None else max(chosen.last + 1, layout.under_header)
    frame = name_columns(grid.top(stop), layout, log)
    frame = frame.with_rows(np.flatnonzero(chosen.allows(frame.grid.rows)))
    rows = _sample_rows(frame, chosen, works, log, blanks=reading.separator == " ")
    note_skipped(grid, np.arange(stop, len(grid.rows)), "below", log)
    return frame, rows


def _sample_rows(frame: Frame, chosen: ChosenRows, works: Trial, log: ReadingLog, *, blanks: bool) -> Indices:
    """Return the frame's rows without blank ones, comments, repeated headers, a second table and a footer.

    The owner's choice overrules these guesses. `blanks` is True if blanks separate the file's cells.
    """
    grid = frame.grid
    keep = content_rows(grid)
    if not keep.any():
        return np.flatnonzero(keep)
    counts = RowCounts.of(grid)
    doubtful = keep & ~chosen.are_ends(grid.rows)
    repeated = _repeated_headers(frame, doubtful & ((counts.words > counts.numbers) | ~counts.numeric.any()))
    if chosen.first is not None and chosen.last is not None:
        doubtful[:] = False  # the owner has marked the whole table, so a sample may be called "#A"
    opens_with_word = grid.kinds[:, 0] & WORD > 0
    comments = _comments(grid, np.flatnonzero(doubtful & opens_with_word & (counts.words >= counts.numbers)))
    keep[repeated] = keep[comments] = False
    end = frame.height
    if chosen.last is None:
        end = find_end(grid, keep, repeated, counts, works, log, blanks=blanks)
    repeated = repeated[repeated < end]
    if len(repeated):
        wording = plural(
            len(repeated),
            "{count} row that repeated the header was left out.",
            "{count:,} rows that repeated the header were left out.",
        )
        log.share(note("repeated_headers", wording, count=len(repeated)))
    note_skipped(grid, comments[comments < end], "within", log)
    note_skipped(grid, np.arange(end, frame.height), "below", log)
    return np.flatnonzero(keep[:end])


def _gives_table(grid: Grid, reading: Reading, changes: dict[str, Any]) -> bool:
    """Return True if the file gives a table of varying numbers with these changes to its reading."""
    changed = reading.model_copy(update=changes | {"answered": (SECOND_TABLE,)})
    log = ReadingLog(changed)
    try:
        frame, rows = _find_samples(grid, find_layout(grid, changed), changed, lambda _: True, log)
        if not len(rows):
            return False
        check_lengths(frame, rows, log, blanks=reading.separator == " ")
    except Unreadable:
        return False
    top = frame.grid.take(rows[:USUAL_ROWS])
    varies = np.fmin.reduce(top.values) < np.fmax.reduce(top.values)
    return bool(np.count_nonzero(varies & (top.numbers > 2 * top.words)) >= _FEWEST_VARYING)


def _refuse_if_empty(grid: Grid, layout: Layout, samples: Indices, reading: Reading) -> None:
    """Raise `Unreadable` if no row is a sample."""
    if len(samples):
        return
    if reading.first_row or reading.last_row or reading.drop_rows:
        raise Unreadable(
            "No rows of data are left under the header. Choose another first or last row, or drop fewer rows."
        )
    if not layout.header:
        raise Unreadable(f"No rows are left after skipping {layout.skip} lines. Skip fewer.")
    raise Unreadable(
        f"The file has a header ({quoted(grid.line(layout.header[0]))}) but no rows of data under it. "
        "Add a row for each sample."
    )


def _ask_about_header(frame: Frame, log: ReadingLog) -> None:
    """Ask whether the first row is the header, if a table of words was found to have none."""
    if (frame.grid.numbers > frame.grid.words).any():
        return
    first = [cell for cell in frame.grid.row_text(0) if cell]
    if len(set(first)) == len(first):
        doubt = question(
            "first_row_is_header",
            "The first row ({cells}) is read as a sample, as others repeat its words. Is it the header?",
            cells=quote_list(first),
        )
        log.ask("header", doubt.with_reading("It is the header", header=1))


def drop_empty_columns(frame: Frame, log: ReadingLog, *, keep_named: bool = False) -> tuple[Frame, list[str]]:
    """Return the frame without its empty columns, and their names. `keep_named` keeps those with a name."""
    filled = frame.grid.kinds.any(axis=0)
    if keep_named:
        filled |= np.array([bool(name) for name in frame.typed])
    if filled.all():
        return frame, []
    empty = np.flatnonzero(~filled)
    if headed := [frame.names[at] for at in empty if frame.typed[at]]:
        wording = plural(
            len(headed), "{count} empty column was left out.", "{count:,} empty columns were left out."
        )
        log.share(note("empty_columns", wording, count=len(headed)))
        log.tell_owner(note("empty_columns_listed", "Empty: {columns}.", columns=quote_list(headed)))
    return frame.with_columns(np.flatnonzero(filled)), [frame.names[at] for at in empty]


def _repeated_headers(frame: Frame, wordy: Mask) -> Indices:
    """Return those of the `wordy` rows that repeat the header, as in files that were joined end to end.

    A category may be named after one of its levels. So no row counts if every column's name also occurs in
    other rows.
    """
    rows = np.flatnonzero(wordy)
    names = frame.typed[:_COMPARED_NAMES]
    repeats = np.ones(len(rows), bool)
    fewest = len(rows)  # the fewest cells of any column that equal its name
    for column, name in enumerate(names):
        if name:
            same = np.asarray(pc.equal(frame.grid.text(rows, column), name))
            repeats &= same
            fewest = min(fewest, same.sum())
    return rows[repeats] if any(names) and fewest == repeats.sum() else rows[:0]


def _comments(grid: Grid, rows: Indices) -> Indices:
    """Return those of the rows that open with a comment mark, and do not have the usual number of cells."""
    rows = rows[matches(grid.text(rows, 0), r"(?s)(?:#\D|#$|//|!\w).*")]
    usual = np.median(np.count_nonzero(grid.kinds[:USUAL_ROWS], axis=1))
    return rows[np.count_nonzero(grid.kinds[rows], axis=1) != usual]
