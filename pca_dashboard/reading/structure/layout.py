"""Where the table starts: the lines above it, and its header rows."""

from dataclasses import dataclass, replace

import numpy as np

from pca_dashboard.errors import Unreadable
from pca_dashboard.reading.arrays import Mask, matches
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import NUMBER
from pca_dashboard.reading.structure.chosen_rows import ChosenRows
from pca_dashboard.reading.structure.gct import Gct, find_gct
from pca_dashboard.reading.structure.header_search import HeaderFinder
from pca_dashboard.table import MOST_HEADER_ROWS, Reading

_SEARCHED = 1200  # the number of rows that are searched for the header


@dataclass(frozen=True)
class Layout:
    """The place of a table's header in its file."""

    skip: int  # the number of lines above the table
    header: list[int]  # the positions of the header's rows in the file
    gct: Gct | None = None  # set if the file declares its layout

    @property
    def under_header(self) -> int:
        """The position of the first row under the header, or under the skipped lines if there is none."""
        return self.header[-1] + 1 if self.header else self.skip

    def fill_in(self, reading: Reading) -> Reading:
        """Return the reading with the header rows filled in, and the lines to skip."""
        return reading.model_copy(update={"skip": self.skip, "header": len(self.header)})


def find_layout(grid: Grid, reading: Reading) -> Layout:
    """Return where the table starts: as the reading says, as a GCT file declares, or as its cells show.

    Raise `Unreadable` if the reading's first row lies among its own skipped lines or header rows.
    """
    chosen = ChosenRows.of(grid, reading)
    gct = find_gct(grid)
    if gct and reading.skip in (None, gct.header) and reading.header in (None, 1):
        return Layout(gct.header, [gct.header], gct)
    if chosen.first is None:
        return _search(grid, reading, reading.skip or 0, chosen)
    layout = _above_first_row(grid, reading, chosen, chosen.first)
    if layout.skip < (reading.skip or 0) or len(layout.header) < (reading.header or 0):
        raise Unreadable(
            f"Row {reading.first_row:,} cannot be the first row, since it is among the lines to skip or the "
            "header rows. Choose a later row, or fewer of those."
        )
    return layout


def _above_first_row(grid: Grid, reading: Reading, chosen: ChosenRows, first: int) -> Layout:
    """Return a layout whose header ends above the row that the owner chose as the first.

    That row may belong to a later table of the file, so the rows since the last gap are searched first.
    """
    starts = [reading.skip or 0]
    if reading.skip is None:
        filled = np.asarray(grid.kinds[:first].any(axis=1))
        after_gaps = np.flatnonzero(filled[1:] & ~filled[:-1]) + 1
        starts = [*after_gaps[~np.isin(after_gaps - 1, chosen.dropped)][-1:].tolist(), 0]
    for start in starts:
        layout = _search(grid, reading, start, chosen)
        header = [row for row in layout.header if row < first]
        if header and len(header) >= (reading.header or 0):
            break
    return Layout(min(layout.skip, first), header)


def _search(grid: Grid, reading: Reading, start: int, chosen: ChosenRows) -> Layout:
    """Return the layout that the rows from `start` on show, with what the reading says of it in force."""
    top = grid.take(np.arange(start, min(start + _SEARCHED, len(grid.rows))))
    # The header lies above the first row, so that end of the choice does not apply.
    content = np.flatnonzero(content_rows(top) & replace(chosen, first=None).allows(top.rows))
    if not len(content):
        return Layout(start, [])
    top = top.take(content)
    if reading.skip is not None and reading.header is not None:
        return Layout(start, top.rows[: reading.header].tolist())
    begin, end = HeaderFinder(top, blanks=reading.separator == " ").find_header()
    if reading.skip is not None:
        if end <= begin:  # no header was found
            end = 0
        begin = 0
    if reading.header is not None:
        # If the owner asks for more header rows than were found, first take those that passed for titles.
        while begin < end < begin + reading.header and begin and top.follows(begin):
            begin -= 1
        end = begin + reading.header
    skip = int(top.rows[begin]) if reading.skip is None else start
    return Layout(skip, top.rows[begin : min(end, begin + MOST_HEADER_ROWS)].tolist())


def content_rows(grid: Grid) -> Mask:
    """Return a mask of the rows that are not blank, a rule such as -----, or the fence of a code block."""
    kinds = np.bitwise_or.reduce(grid.kinds, axis=1)
    content = np.asarray(kinds > 0)
    wordy = np.flatnonzero(content & (kinds & NUMBER == 0))
    opening = grid.text(wordy, (grid.kinds[wordy] > 0).argmax(axis=1))
    content[wordy[matches(opening, r"[-=_:+|─━ ]{3,}|```\w*")]] = False
    return content
