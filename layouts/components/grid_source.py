"""What a grid shows: its columns, each of which gives the cells of any stretch of rows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from layouts.figures.style import text_width
from pca_core.arrays import Indices
from pca_dashboard.messages import fixed

WIDEST = 340  # pixels that a column of text may insist on
CELLS_FOR_WIDTH = 300  # A column is made wide enough for this many of its first cells.
MOST_ROWS_AT_ONCE = 200


def as_read(cell: object) -> str:
    """Write a cell without rounding it. A missing number is left blank."""
    if not isinstance(cell, float):
        return str(cell)
    return "" if np.isnan(cell) else f"{cell:.15g}"


@dataclass(frozen=True)
class GridColumn:
    """One column of a grid. Its cells are made only for the lines that the browser asks for."""

    title: str
    cells: Callable[[Indices], Any]  # gives the values of these lines of the grid
    shown: Callable[[Any], str] = as_read  # writes one value
    is_number: bool = False
    is_counter: bool = False  # whether the column only numbers the lines
    width: int = 0  # the pixels that the cells need; 0 lets the title decide
    key: str = ""  # the view's `sort` for this column; empty if it cannot be sorted


def numbers(title: str, cells: Callable[[Indices], Any], decimals: int | None, key: str = "") -> GridColumn:
    """Return a column of numbers with a fixed number of decimals, or with exponents if that is None."""
    return GridColumn(title, cells, partial(fixed, decimals=decimals), is_number=True, key=key)


def width_of(names: Iterable[object]) -> int:
    """Return the width in pixels that a column needs for these names."""
    widths = (text_width(str(name)[:60], 12) for name in islice(names, CELLS_FOR_WIDTH))
    return min(int(max(widths, default=0)) + 26, WIDEST)


@dataclass(frozen=True)
class GridSource:
    """The columns of a grid, and its number of lines."""

    columns: list[GridColumn]
    length: int
    selected: Callable[[Indices], Any] = np.zeros_like  # tells which of these lines are highlighted
    # If a click on a line selects a sample, this gives the lines' samples, numbered as in the charts.
    samples: Callable[[Indices], Indices] | None = None
    unfiltered: int = 0  # the length without the search, which the browser may clear without a redraw
    note: str = ""  # shown under the grid

    def rows(self, start: int, stop: int) -> dict[str, Any]:
        """Return the lines from `start` up to `stop` for AG Grid, with the fields "c0", "c1" and so on."""
        page = np.arange(max(start, 0), min(stop, self.length, start + MOST_ROWS_AT_ONCE))
        fields: dict[str, list[Any]] = {"selected": list(map(bool, self.selected(page)))}
        if self.samples:
            fields["sample"] = list(map(str, self.samples(page)))
        for index, column in enumerate(self.columns):
            fields[f"c{index}"] = list(map(column.shown, pd.Series(column.cells(page)).tolist()))
        rows = [dict(zip(fields, cells, strict=True)) for cells in zip(*fields.values(), strict=True)]
        return {"rowData": rows, "rowCount": self.length}
