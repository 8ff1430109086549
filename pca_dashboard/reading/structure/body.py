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
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.reading.structure.header import name_columns, note_skipped
from pca_dashboard.reading.structure.header_search import shape_of
from pca_dashboard.reading.structure.layout import content_rows, find_layout
from pca_dashboard.table import Reading

_USUAL_ROWS = 1000  # the number of rows that show how many cells a row usually has
_COMPARED_NAMES = 20  # the number of columns in which a row is compared with the header
# Without a header, if more than this share of the rows has one length, a longer row is a fault.
_USUAL_LENGTH_SHARE = 0.8

# A second table, such as a summary under the samples, opens with a gap, perhaps a title, and a header.
_HEADER_WORDS = 0.6  # its header has words in this share of the numeric columns
_TRIED_HEADERS = 100  # the number of such rows that are examined
_GAP_REACH = 3  # the gap is at most this many rows above the header

# A footer, such as "Source: field book" or "Rows,5".
_LONGEST_FOOTER = 200  # rows
_SERIES_ROWS = 200  # the number of first rows that show how the samples' names are written
_SAMPLE_CELLS = 3  # a row with a number is a sample if it has this many cells, or as many as usual
_REMARK_CELLS = 2  # a row without values is a remark, whatever it says, if it has at most this many cells

_REMARK = re.compile(
    r"[*※#(\[©注주]|.*[:：=]|(?:\S+ ){3}|(?i:source|notes?|quelle|end\b|fin\b|출처|자료|出典|資料)"
)


def find_frame(grid: Grid, reading: Reading, log: ReadingLog) -> tuple[Frame, Reading]:
    """Return the table within a grid, and the reading with its lines to skip and header rows filled in."""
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
    """Return the frame without its blank rows, comments, repeated headers, second table and footer.

    `blanks` is True if blanks separate the file's cells.
    """
    grid = frame.grid
    numeric = grid.numbers > grid.words
    numbers = _per_row(grid, NUMBER, numeric)
    words = _per_row(grid, WORD, numeric & (grid.words > 0))
    worded = grid.kinds[:, 0] & WORD > 0
    keep = content_rows(grid)
    if not keep.any():
        return frame.with_rows(np.flatnonzero(keep))
    repeated = _repeated_headers(frame, keep & ((words > numbers) | ~numeric.any()))
    comments = _comments(grid, np.flatnonzero(keep & worded & ((numbers == 0) | (words >= numbers))))
    keep[repeated] = keep[comments] = False
    end = _second_table(grid, keep, (numbers == 0) & (words >= max(2, _HEADER_WORDS * numeric.sum())))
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


def _per_row(grid: Grid, kind: int, columns: Mask) -> Indices:
    """Return, for each row, how many of its cells in these columns are of this kind."""
    if not columns.any():
        return np.zeros(len(grid.rows), np.intp)
    return (grid.has(kind) & columns).sum(axis=1, dtype=np.int32).astype(np.intp)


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
    usual = np.median(np.count_nonzero(grid.kinds[:_USUAL_ROWS], axis=1))
    return rows[np.count_nonzero(grid.kinds[rows], axis=1) != usual]


def _second_table(grid: Grid, keep: Mask, names: Mask) -> int:
    """Return the row of the gap before a second table, or the number of rows if there is none.

    `keep` marks the rows that may be samples, and `names` those that may be a header.
    """
    gaps = np.flatnonzero(~grid.kinds.any(axis=1))
    for row in np.flatnonzero(names & keep)[:_TRIED_HEADERS]:
        gap = gaps[(gaps < row) & (gaps >= row - _GAP_REACH)]
        if len(gap) and keep[: gap[-1]].sum() >= 2 and len(set(grid.row_text(row)[1:]) - {""}) > 1:
            between = np.count_nonzero(grid.kinds[gap[-1] : row], axis=1)
            if between.max() <= 1:
                return int(gap[-1])
    return len(keep)


def _footer_start(
    grid: Grid, rows: Indices, numeric: Mask, numbers: Indices, words: Indices, *, blanks: bool
) -> int:
    """Return the row after the last sample, searching upwards from the last of `rows`.

    `numeric` marks the numeric columns. `numbers` and `words` count each row's cells in those columns.
    """
    if not len(rows):
        return 0
    usual = np.median(np.count_nonzero(grid.kinds[rows[:_USUAL_ROWS]], axis=1))
    length = np.median(grid.lengths[grid.rows[rows[:_USUAL_ROWS]]])
    first = int(np.argmax(grid.kinds[rows[0]] > 0))
    series = {
        shape_of(name) for name in grid.text(rows[: min(len(rows) // 2, _SERIES_ROWS)], first).to_pylist()
    }
    end = int(rows[-1]) + 1
    for at in range(len(rows) - 1, max(len(rows) - _LONGEST_FOOTER, 0), -1):
        row = int(rows[at])
        filled = np.flatnonzero(grid.kinds[row])
        opening = grid.cell(row, int(filled[0]))
        # Where blanks separate the cells, a sentence is a row of words that has an unusual length.
        prose = blanks and grid.lengths[grid.rows[row]] != length and (words[row] > 0 or not numbers[row])
        if not grid.kinds[row, filled[0]] & WORD or (shape_of(opening) in series and not prose):
            break
        if not prose and numbers[row] and (len(filled) >= min(usual, _SAMPLE_CELLS) or numbers[row] > 1):
            break
        remark = bool(_REMARK.match(opening))
        valueless = numeric.any() and not numbers[row] and not (grid.kinds[row, numeric] & MISSING).any()
        apart = rows[at - 1] < row - 1
        sparse = len(filled) < usual
        if (
            prose
            or (sparse and (remark or apart))
            or (valueless and (remark or len(filled) <= _REMARK_CELLS))
        ):
            end = int(rows[at - 1]) + 1
    return end


def _check_lengths(frame: Frame, rows: Indices, log: ReadingLog, *, blanks: bool) -> None:
    """Refuse a row whose length suggests that its values stand under the wrong names, and note short rows."""
    grid = frame.grid
    lengths = grid.lengths[grid.rows[rows]]
    usual = int(np.bincount(lengths).argmax())
    named_to = max((at + 1 for at, name in enumerate(frame.typed) if name), default=0)
    if frame.header_length or named_to:
        width = max(frame.header_length, named_to)
    elif blanks or (lengths == usual).mean() > _USUAL_LENGTH_SHARE:
        width = usual
    else:
        width = int(lengths.max())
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
        if blanks:
            advice = (
                "Where blanks separate the cells, put names with blanks in quotes and write NA for a missing "
                "value."
            )
        else:
            advice = (
                "Check the separator and the header, and put any cell that holds the separator in quotes."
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
