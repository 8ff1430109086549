"""Numbering the texts of a table's columns, so that rows can be grouped by them."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Indices, Strings
from pca_dashboard.reading.cells.grid import Grid

# In an outline, a name is written once above blanks. Less than this share of such names may follow
# themselves, as a date that two sites share does.
_MOST_REPEATED = 0.25


class Keys:
    """The numbered texts of a grid's columns. Each column is numbered when it is first asked for."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._written: dict[int, Indices] = {}
        self._counts: dict[frozenset[int], int] = {}

    def written(self, at: int) -> Indices:
        """Return a column's `text_codes`."""
        if at not in self._written:
            self._written[at] = text_codes(self.grid, at)
        return self._written[at]

    def filled(self, at: int) -> Indices:
        """Return a column's `text_codes`, with an outline's names carried down over the blanks."""
        return fill_down(self.written(at))

    def levels(self, at: int) -> Strings:
        """Return a column's different texts, in the order of their numbers."""
        return self.grid.text(first_rows(self.written(at)), at)

    def combined(self, *places: int) -> Indices:
        """Return a number for each row's combination of texts in these columns."""
        return combine(*(self.filled(at) for at in places))

    def count(self, *places: int) -> int:
        """Return the number of different combinations of texts in these columns, which is 1 for no column."""
        key = frozenset(places)
        if key not in self._counts:
            self._counts[key] = int(self.combined(*key).max()) + 1 if key else 1
        return self._counts[key]

    def follows_from(self, at: int, *places: int) -> bool:
        """Return True if a column has the same text wherever the columns at `places` have."""
        return self.count(*places, at) == self.count(*places)


def text_codes(grid: Grid, at: int) -> Indices:
    """Return a number for each cell's text, in order of first appearance, and −1 for an empty cell."""
    cells = grid.column_text(at)
    found = pc.dictionary_encode(pc.if_else(pc.equal(cells, ""), None, cells))
    return np.asarray(found.indices.fill_null(-1).to_numpy(), np.intp)


def fill_down(codes: Indices) -> Indices:
    """Return the codes with each name carried down over the blanks under it, if the column is an outline.

    An outline has each name on the first of its rows only, and is at least half blank. In a column that
    repeats its texts from row to row, a blank is a missing value and stays.
    """
    written = codes >= 0
    if not written[0] or 2 * written.sum() > len(codes):
        return codes
    repeated = written[1:] & (codes[1:] == codes[:-1])
    if repeated.sum() >= _MOST_REPEATED * written.sum():
        return codes
    return codes[np.maximum.accumulate(np.where(written, np.arange(len(codes)), 0))]


def first_rows(codes: Indices) -> Indices:
    """Return the row in which each code first occurs, in the order of the codes and leaving out −1."""
    present, rows = np.unique(codes, return_index=True)
    return rows[present >= 0]


def combine(*keys: Indices) -> Indices:
    """Return a number for each row's combination of codes, counted in order of first appearance."""
    codes = np.zeros(len(keys[0]), np.intp)
    for key in keys:
        codes = pd.factorize(codes * (key.max() + 2) + key + 1)[0]
    return codes
