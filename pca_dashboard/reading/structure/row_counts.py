"""How many numbers and words each row has in a table's numeric columns."""

from dataclasses import dataclass

import numpy as np

from pca_dashboard.reading.arrays import Indices, Mask
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import NUMBER, WORD

USUAL_ROWS = 1000  # the number of rows that show how many cells a row usually has


@dataclass(frozen=True, eq=False)
class RowCounts:
    """A mask of the numeric columns, and each row's count of numbers and of words in them."""

    numeric: Mask
    numbers: Indices
    words: Indices

    @classmethod
    def of(cls, grid: Grid) -> "RowCounts":
        """Return the counts for a grid. A column is numeric if it has more numbers than words."""
        numeric = grid.numbers > grid.words
        return cls(numeric, _per_row(grid, NUMBER, numeric), _per_row(grid, WORD, numeric & (grid.words > 0)))


def _per_row(grid: Grid, kind: int, columns: Mask) -> Indices:
    """Return, for each row, how many of its cells in these columns are of this kind."""
    counts = grid.numbers if kind == NUMBER else grid.words
    full = columns & (counts == len(grid.rows))  # such columns add the same to every row
    if not (columns & ~full).any():
        return np.full(len(grid.rows), full.sum(), np.intp)
    return (grid.has(kind) & columns).sum(axis=1, dtype=np.int32).astype(np.intp)
