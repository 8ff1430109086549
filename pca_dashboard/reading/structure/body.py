"""The table under its header: without blank rows and columns, comments, a repeated header or a footer."""

import re

import numpy as np
import pyarrow.compute as pc

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import count, plural, quote_list, quoted
from pca_dashboard.notices import note, question
from pca_dashboard.reading.arrays import Indices, Mask, matches
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import MISSING, NUMBER, WORD
from pca_dashboard.reading.notes import ReadingLog
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.reading.structure.header import name_columns, note_skipped
from pca_dashboard.reading.structure.layout import content_rows, find_layout, shape_of
from pca_dashboard.table import Reading

_LONGEST_FOOTER = 200
_REMARK = re.compile(
    r"[*※#(\[©注주]|.*[:：=]|(?:\S+ ){3}|(?i:source|notes?|quelle|end\b|fin\b|출처|자료|出典|資料)"
)


def find_frame(grid: Grid, reading: Reading, log: ReadingLog) -> tuple[Frame, Reading]:
    """The table within the grid, and the reading with its lines to skip and header rows filled in."""
    layout = find_layout(grid, reading)
    frame = _keep_samples(name_columns(grid, layout, log), log, blanks=reading.separator == " ")
    if not frame.height:
        if not layout.header:
            raise Unreadable(f"No rows are left after skipping {layout.skip} lines. Skip fewer.")
        raise Unreadable(
            f"The file has a header ({quoted(grid.line(layout.header[0]))}) but no rows of data under it. "
            "Add a row for each sample."
        )
    if reading.header is None and not layout.header and not (frame.grid.numbers > frame.grid.words).any():
        first = [cell for cell in frame.grid.row_text(0) if cell]
        if len(set(first)) == len(first):
            doubt = question(
                "first_row_is_header",
                "The first row ({cells}) is read as a sample, as others repeat its words. Is it the header?",
                cells=quote_list(first),
            )
            log.ask("header", doubt.with_reading("It is the header", header=1))
    return frame, layout.fill_in(reading)


def _keep_samples(frame: Frame, log: ReadingLog, *, blanks: bool) -> Frame:
    grid = frame.grid
    numeric = grid.numbers > grid.words
    numbers, words = _per_row(grid, NUMBER, numeric), _per_row(grid, WORD, numeric & (grid.words > 0))
    worded = grid.kinds[:, 0] & WORD > 0
    keep = content_rows(grid)
    if not keep.any():
        return frame.with_rows(np.flatnonzero(keep))
    repeated = _repeated_headers(frame, keep & ((words > numbers) | ~numeric.any()))
    comments = _comments(grid, np.flatnonzero(keep & worded & ((numbers == 0) | (words >= numbers))))
    keep[repeated] = keep[comments] = False
    end = _second_table(grid, keep, (numbers == 0) & (words >= max(2, 0.6 * numeric.sum())))
    end = _footer_start(grid, np.flatnonzero(keep[:end]), numeric, numbers, words, blanks=blanks)
    if len(repeated):
        wording = plural(
            len(repeated),
            "{count} row that repeated the header was left out.",
            "{count:,} rows that repeated the header were left out.",
        )
        log.share(note("repeated_headers", wording, count=len(repeated)))
    note_skipped(grid, comments[comments < end], "within", log)
    note_skipped(grid, np.arange(end, frame.height), "below", log)
    rows = np.flatnonzero(keep[:end])
    if len(rows):
        _check_lengths(frame, rows, log, blanks=blanks)
    return frame.with_rows(rows)


def drop_empty_columns(frame: Frame, log: ReadingLog, *, keep_named: bool = False) -> tuple[Frame, list[str]]:
    """The frame without them, and the names that they had."""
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


def _per_row(grid: Grid, kind: int, columns: Mask) -> Indices:
    """For each row, how many of its cells in these columns are of this kind."""
    if not columns.any():
        return np.zeros(len(grid.rows), np.intp)
    return (grid.has(kind) & columns).sum(axis=1, dtype=np.int32).astype(np.intp)


def _repeated_headers(frame: Frame, wordy: Mask) -> Indices:
    """Files that were joined end to end have these. But categories may be named after one of their levels."""
    rows, grid = np.flatnonzero(wordy), frame.grid
    repeats, fewest = np.ones(len(rows), bool), len(rows)
    for column, name in enumerate(frame.typed[:20]):
        if name:
            same = np.asarray(pc.equal(grid.text(rows, column), name))
            repeats, fewest = repeats & same, min(fewest, same.sum())
    return rows[repeats] if any(frame.typed[:20]) and fewest == repeats.sum() else rows[:0]


def _comments(grid: Grid, rows: Indices) -> Indices:
    rows = rows[matches(grid.text(rows, 0), r"(?s)(?:#\D|#$|//|!\w).*")]
    usual = np.median(np.count_nonzero(grid.kinds[:1000], axis=1))
    return rows[np.count_nonzero(grid.kinds[rows], axis=1) != usual]


def _second_table(grid: Grid, keep: Mask, names: Mask) -> int:
    """Where another header follows a gap, or else the number of rows."""
    gaps = np.flatnonzero(~grid.kinds.any(axis=1))
    for row in np.flatnonzero(names & keep)[:100]:
        gap = gaps[(gaps < row) & (gaps >= row - 3)]
        if len(gap) and keep[: gap[-1]].sum() >= 2 and len(set(grid.row_text(row)[1:]) - {""}) > 1:
            between = np.count_nonzero(grid.kinds[gap[-1] : row], axis=1)
            if between.max() <= 1:
                return int(gap[-1])
    return len(keep)


def _footer_start(
    grid: Grid, rows: Indices, numeric: Mask, numbers: Indices, words: Indices, *, blanks: bool
) -> int:
    """The row after the last sample."""
    if not len(rows):
        return 0
    usual = np.median(np.count_nonzero(grid.kinds[rows[:1000]], axis=1))
    length = np.median(grid.lengths[grid.rows[rows[:1000]]])
    first = int(np.argmax(grid.kinds[rows[0]] > 0))
    series = {shape_of(name) for name in grid.text(rows[: min(len(rows) // 2, 200)], first).to_pylist()}
    end = int(rows[-1]) + 1
    for at in range(len(rows) - 1, max(len(rows) - _LONGEST_FOOTER, 0), -1):
        row = int(rows[at])
        filled = np.flatnonzero(grid.kinds[row])
        opening = grid.cell(row, int(filled[0]))
        prose = blanks and grid.lengths[grid.rows[row]] != length and words[row] + (not numbers[row]) > 0
        if not grid.kinds[row, filled[0]] & WORD or (shape_of(opening) in series and not prose):
            break
        if not prose and numbers[row] and (len(filled) >= min(usual, 3) or numbers[row] > 1):
            break
        remark = bool(_REMARK.match(opening))
        valueless = numeric.any() and not numbers[row] and not (grid.kinds[row, numeric] & MISSING).any()
        apart = rows[at - 1] < row - 1
        sparse = len(filled) < usual
        if prose or (sparse and (remark or apart)) or (valueless and (remark or len(filled) <= 2)):
            end = int(rows[at - 1]) + 1
    return end


def _check_lengths(frame: Frame, rows: Indices, log: ReadingLog, *, blanks: bool) -> None:
    """A row with a cell too many or too few may have its values under the wrong names."""
    grid = frame.grid
    lengths = grid.lengths[grid.rows[rows]]
    usual = int(np.bincount(lengths).argmax())
    named_to = max((at + 1 for at, name in enumerate(frame.typed) if name), default=0)
    width = max(frame.header_length, named_to) or (
        usual if blanks or (lengths == usual).mean() > 0.8 else int(lengths.max())
    )
    beyond = grid.kinds[:, np.searchsorted(grid.columns, width) :][rows]
    wrong = np.asarray((beyond & NUMBER).any(axis=1))
    if (shifted := beyond.any(axis=1) & ~wrong).any():
        # A word past the end is a remark in the margin, unless another word has moved in among the numbers.
        numeric = (grid.numbers > grid.words) & (grid.columns < width)
        wrong[shifted] = (grid.kinds[rows[shifted]][:, numeric] & WORD).any(axis=1)
    if blanks:
        wrong |= lengths != width
    if wrong.any():
        at = int(np.argmax(wrong))
        advice = (
            "Where blanks separate the cells, put names with blanks in quotes and write NA for a missing "
            "value."
            if blanks
            else "Check the separator and the header, and put any cell that holds the separator in quotes."
        )
        raise Unreadable(
            f"{grid.place(rows[at]).capitalize()} ({quoted(grid.line(rows[at]))}) has "
            f"{count(lengths[at], 'cell')}, "
            f"but {'the header has' if frame.header else 'other rows have'} {width:,}. {advice}"
        )
    filled_to = int(grid.columns[np.flatnonzero(grid.kinds.any(axis=0))[-1]]) + 1
    short = np.flatnonzero(lengths < min(width, filled_to))
    if len(short):
        found = plural(
            len(short),
            "{count} row was shorter than the rest (first: {place}).",
            "{count:,} rows were shorter than the rest (first: {place}).",
        )
        wording = " ".join([found, "The cells were read from the left, and the last ones as missing."])
        log.share(note("short_rows", wording, count=len(short), place=grid.place(rows[short[0]])))
