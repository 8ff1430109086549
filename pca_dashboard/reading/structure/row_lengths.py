"""Rows that are longer or shorter than the table is wide."""

import numpy as np

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import count, plural, quoted
from pca_dashboard.notices import note
from pca_dashboard.reading.arrays import Indices
from pca_dashboard.reading.cells.numbers import NUMBER, WORD
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.chosen_rows import row_number
from pca_dashboard.reading.structure.frame import Frame

# Without a header, if more than this share of the rows has one length, a longer row is a fault.
_USUAL_LENGTH_SHARE = 0.8


class WrongLength(Unreadable):
    """A row's values may stand under the wrong names. `row` is the number by which the message cites it."""

    row = 0


def check_lengths(frame: Frame, rows: Indices, log: ReadingLog, *, blanks: bool) -> None:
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
        refusal = WrongLength(
            f"{grid.place(rows[at]).capitalize()} ({quoted(grid.line(rows[at]))}) has "
            f"{count(lengths[at], 'cell')}, "
            f"but {'the header has' if frame.header else 'other rows have'} {width:,}. {advice}"
        )
        refusal.row = row_number(grid, rows[at])
        raise refusal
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
