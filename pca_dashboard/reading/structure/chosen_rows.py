"""The rows that the owner has chosen as the table's first and last, and those that the owner has dropped."""

from dataclasses import dataclass

import numpy as np

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import listing, plural
from pca_dashboard.notices import note
from pca_dashboard.reading.arrays import Indices, Mask
from pca_dashboard.reading.cells.grid import CellTexts, Grid
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.table import Reading


@dataclass(frozen=True, eq=False)
class ChosenRows:
    """The owner's choice of rows, as positions in the file from 0. An end that is None is the reader's."""

    first: int | None
    last: int | None
    dropped: Indices

    @classmethod
    def of(cls, grid: Grid, reading: Reading) -> "ChosenRows":
        """Return the rows that the reading names, which may lie past the end of the grid."""
        start = file_texts(grid).first_row
        first = None if reading.first_row is None else max(reading.first_row - start, 0)
        last = None if reading.last_row is None else reading.last_row - start
        return cls(first, last, np.array(reading.drop_rows, np.intp) - start)

    def allows(self, rows: Indices) -> Mask:
        """Return a mask of those of the file's rows that may be samples."""
        allowed = ~np.isin(rows, self.dropped)
        if self.first is not None:
            allowed &= rows >= self.first
        if self.last is not None:
            allowed &= rows <= self.last
        return allowed

    def are_ends(self, rows: Indices) -> Mask:
        """Return a mask of those of the file's rows that the owner named as the first or the last."""
        return np.isin(rows, [end for end in (self.first, self.last) if end is not None])


def file_texts(grid: Grid) -> CellTexts:
    """Return the text of a grid whose cells still stand where the file has them."""
    assert isinstance(grid.texts, CellTexts)
    return grid.texts


def row_number(grid: Grid, row: int) -> int:
    """Return the number by which the owner's spreadsheet or editor knows a row of the grid."""
    return int(grid.rows[row]) + file_texts(grid).first_row


def chosen_part(grid: Grid, reading: Reading) -> Grid:
    """Return the rows of a whole file that the reading allows, or refuse a choice that makes no sense."""
    refuse_impossible_rows(grid, reading)
    return grid.take(np.flatnonzero(ChosenRows.of(grid, reading).allows(grid.rows)))


def refuse_impossible_rows(grid: Grid, reading: Reading) -> None:
    """Raise `Unreadable` if the reading names a row past the file's end, or a last row before its first."""
    end = row_number(grid, -1)
    first, last = reading.first_row, reading.last_row
    if first and first > end:
        raise Unreadable(f"Row {first:,} cannot be the first row, since the file ends at row {end:,}.")
    if last and last > end:
        raise Unreadable(f"Row {last:,} cannot be the last row, since the file ends at row {end:,}.")
    if (furthest := max(reading.drop_rows, default=0)) > end:
        raise Unreadable(f"Row {furthest:,} cannot be dropped, since the file ends at row {end:,}.")
    if first and last and last < first:
        raise Unreadable(
            f"The last row ({last:,}) comes before the first row ({first:,}). Change one of the two."
        )


def clear_dropped(grid: Grid, chosen: ChosenRows, log: ReadingLog) -> None:
    """Make the dropped rows of a whole file blank, and note those that held anything."""
    rows = _clear(grid, np.isin(grid.rows, chosen.dropped))
    if len(rows):
        wording = plural(
            len(rows), "{count} row of the file was dropped.", "{count:,} rows of the file were dropped."
        )
        log.share(note("file_rows_dropped", wording, count=len(rows)))
        numbers = listing((str(row_number(grid, row)) for row in rows), len(rows))
        wording = plural(len(rows), "Dropped: row {rows}.", "Dropped: rows {rows}.")
        log.tell_owner(note("file_rows_dropped_listed", wording, rows=numbers))


def clear_before_first(grid: Grid, under_header: int, chosen: ChosenRows, log: ReadingLog) -> None:
    """Make the rows of a whole file blank from `under_header` up to the chosen first row, and note them."""
    if chosen.first is None:
        return
    rows = _clear(grid, (grid.rows >= under_header) & (grid.rows < chosen.first))
    if len(rows):
        wording = plural(
            len(rows),
            "The table starts at row {first:,}, so {count} row before it was left out.",
            "The table starts at row {first:,}, so {count:,} rows before it were left out.",
        )
        log.share(note("rows_before_first", wording, first=row_number(grid, chosen.first), count=len(rows)))


def _clear(grid: Grid, rows: Mask) -> Indices:
    """Make these rows blank, so that no guess sees them, and return those that held anything."""
    filled = np.flatnonzero(rows)[grid.kinds[rows].any(axis=1)]
    if len(filled):
        grid.fill(rows, np.nan, 0)
    return filled
