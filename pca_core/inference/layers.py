"""A table's rows, rearranged into layers whose rows are independent of each other.

Replicates become the units' means and the deviations from them, and a series becomes its slow and fast waves.
Stacked, the layers have the cross-product of the table, and so its components.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.fft import dct

from pca_core.arrays import Indices, Mask, Matrix, Vector, ratio
from pca_core.groups.replicates import is_nested, unit_means


@dataclass(frozen=True)
class Design:
    """How the rows of a table depend on each other. Codes count from 0 and leave none out."""

    units: Indices | None = None  # each row's unit, if the rows are replicates
    batches: Indices | None = None  # each row's batch, if the batches' means were removed
    order: Indices | None = None  # the rows in the order of time, if they are a series

    @property
    def has_independent_rows(self) -> bool:
        return self.units is None and self.order is None


INDEPENDENT = Design()


@dataclass(frozen=True)
class Layer:
    """Rows that are independent, except that the mean of each block of them may have been removed."""

    rows: Indices  # positions in the stacked layers, block by block
    counts: Indices  # the number of rows in each block; empty if no mean was removed
    squares: Vector  # each row's sum of squares

    @classmethod
    def of(cls, rows: Indices, blocks: Indices | None, squares: Vector) -> "Layer":
        """Return the layer of these rows, sorted by size so that the order of the file plays no part.

        `blocks` has the block of each of them, or is None if no mean was removed. `squares` has the sums of
        squares of all the stacked rows.
        """
        if blocks is None:
            rows = rows[np.argsort(squares[rows], kind="stable")]
            return cls(rows, np.empty(0, np.intp), squares[rows])
        totals = np.bincount(blocks, squares[rows])
        order = np.lexsort((squares[rows], blocks, totals[blocks]))
        starts = np.flatnonzero(np.diff(blocks[order], prepend=-1))
        return cls(rows[order], np.diff(starts, append=len(rows)), squares[rows[order]])

    @property
    def freedom(self) -> int:
        """The degrees of freedom in each column."""
        return len(self.rows) - len(self.counts)

    @cached_property
    def is_in_a_pair(self) -> Mask:
        """A mask of the rows in blocks of two. Such rows mirror each other, and are one observation."""
        if not len(self.counts):
            return np.zeros(len(self.rows), bool)
        return np.repeat(self.counts == 2, self.counts)

    def centred(self, values: Matrix) -> Matrix:
        """Return a table that has one row for each of the layer's, less the mean of each block."""
        if not len(self.counts):
            return values
        means = np.add.reduceat(values, self.counts.cumsum() - self.counts) / self.counts[:, None]
        return values - np.repeat(means, self.counts, axis=0)

    def variances(self) -> Vector:
        """Return the rows' sums of squares as they were before centring evened them out.

        In a block of m, centring leaves a row (1 − 2/m) of its own, and adds 1/m² of the block's total.
        """
        if not len(self.counts):
            return self.squares
        totals = np.add.reduceat(self.squares, self.counts.cumsum() - self.counts)
        m = np.repeat(self.counts, self.counts)
        total = np.repeat(totals, self.counts)
        own = ratio(self.squares - ratio(total, m * (m - 1.0)), 1 - 2 / m)
        return np.where(m > 2, np.maximum(own, 0), 2 * self.squares)


def split_into_layers(z: Matrix, design: Design, centred: bool) -> tuple[Matrix, list[Layer]]:
    """Return the stacked rows that stand for the n×p table `z` of dependent rows, and their layers.

    The stacked rows have p columns. A series gives one layer. Replicates give two: the deviations within the
    units, and the units' means.
    """
    if design.order is not None:
        # The cosine transform makes the rows of a random walk exactly uncorrelated, and those of any
        # stationary series nearly so (Ahmed, Natarajan and Rao, 1974). Its first row is the mean.
        waves = np.asarray(dct(z[design.order], norm="ortho", axis=0))
        if centred:
            waves = waves[1:]
        return waves, [Layer.of(np.arange(len(waves)), None, _squares(waves))]
    units = design.units
    if units is None:
        raise ValueError("Independent rows need no splitting. Use single_layer.")
    means = unit_means(z, units)
    stacked = np.vstack([z - means[units], means * np.sqrt(np.bincount(units))[:, None]])
    squares = _squares(stacked)
    blocks = np.zeros(len(means), np.intp) if centred else None
    if design.batches is not None and is_nested(units, design.batches):
        blocks = design.batches[np.unique(units, return_index=True)[1]]
    within = np.arange(len(z))
    between = np.arange(len(z), len(stacked))
    return stacked, [Layer.of(within, units, squares), Layer.of(between, blocks, squares)]


def single_layer(squares: Vector, design: Design, centred: bool) -> Layer:
    """Return the layer of a table whose n rows are independent already, and have these sums of squares."""
    blocks = np.zeros(len(squares), np.intp) if design.batches is None else design.batches
    return Layer.of(np.arange(len(squares)), blocks if centred else None, squares)


def _squares(rows: Matrix) -> Vector:
    return np.einsum("ij,ij->i", rows, rows)
