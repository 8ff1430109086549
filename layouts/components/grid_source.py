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
MEASURED = 300  # of its cells


def as_read(cell: object) -> str:
    return ("" if np.isnan(cell) else f"{cell:.15g}") if isinstance(cell, float) else str(cell)


@dataclass(frozen=True)
class GridColumn:
    title: str
    cells: Callable[[Indices], Any]
    shown: Callable[[Any], str] = as_read
    is_number: bool = False
    is_counter: bool = False  # it numbers the lines
    width: int = 0  # that its cells need
    key: str = ""  # that it is sorted by, if it can be


def numbers(title: str, cells: Callable[[Indices], Any], decimals: int | None, key: str = "") -> GridColumn:
    return GridColumn(title, cells, partial(fixed, decimals=decimals), is_number=True, key=key)


def width_of(names: Iterable[object]) -> int:
    widths = (text_width(str(name)[:60], 12) for name in islice(names, MEASURED))
    return min(int(max(widths, default=0)) + 26, WIDEST)


@dataclass(frozen=True)
class GridSource:
    columns: list[GridColumn]
    length: int
    selected: Callable[[Indices], Any] = np.zeros_like
    samples: Callable[[Indices], Indices] | None = None  # numbered as a chart's are, if a click selects one
    unfiltered: int = 0  # its length without a filter that the browser may lift
    note: str = ""  # that stands under it

    def rows(self, start: int, stop: int) -> dict[str, Any]:
        page = np.arange(max(start, 0), min(stop, self.length, start + 200))
        fields: dict[str, list[Any]] = {"selected": list(map(bool, self.selected(page)))}
        if self.samples:
            fields["sample"] = list(map(str, self.samples(page)))
        for index, column in enumerate(self.columns):
            fields[f"c{index}"] = list(map(column.shown, pd.Series(column.cells(page)).tolist()))
        rows = [dict(zip(fields, cells, strict=True)) for cells in zip(*fields.values(), strict=True)]
        return {"rowData": rows, "rowCount": self.length}
