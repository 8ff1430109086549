"""Covariances and correlations from measured cells alone: each pair of variables on the rows that have both.

This is pairwise deletion, or available-case analysis (Little and Rubin, 2002, section 3.4). Imputed cells
would not do, since they are made from the very correlations that they would then seem to confirm.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Mask, Matrix, Vector, ratio, row_blocks
from pca_core.cancellation import checkpoint

FEWEST_SHARED = 3  # A pair needs so many rows, since on two rows any variables correlate perfectly.
ROUNDING = 1e-12  # A variation under this share of the sum of squares counts as none.


@dataclass(frozen=True)
class Pairs:
    """Square matrices, whose entry (i, j) is taken over the rows in which both i and j were measured."""

    counts: Matrix
    means: Matrix  # the mean of variable i
    covariances: Matrix  # NaN where too few rows have both
    correlations: Matrix  # NaN where too few rows have both, and 0 where either is constant on those rows


def pairs(x: Matrix, columns: Indices, estimated: Mask | None = None) -> Pairs:
    """Return the pairwise statistics of m `columns` of an n×p table, as m×m matrices.

    The `estimated` cells take no part.
    """
    origin, reach = _origin_and_reach(x, columns)
    counts, sums, squares, products = np.zeros((4, len(columns), len(columns)))
    for rows in _blocks(len(x), len(columns)):
        z = (x[rows, columns] - origin) / reach
        if estimated is None:
            counts += len(z)
            sums += z.sum(axis=0)[:, None]
            squares += np.sum(z**2, axis=0)[:, None]
        else:
            is_measured = (~estimated[rows, columns]).astype(float)
            z *= is_measured
            counts += is_measured.T @ is_measured
            sums += z.T @ is_measured
            squares += (z**2).T @ is_measured
        products += z.T @ z
    means = ratio(sums, counts)
    variation = squares - sums * means
    lengths = np.sqrt(np.where(variation > ROUNDING * squares, variation, 0))
    scatter = np.where(counts < min(FEWEST_SHARED, len(x)), np.nan, products - sums * means.T)
    correlations = np.where(np.isnan(scatter), np.nan, ratio(scatter, lengths * lengths.T)).clip(-1, 1)
    with np.errstate(over="ignore"):  # Values that are too large to square still have correlations.
        covariances = scatter / np.maximum(counts - 1, 1) * reach * reach[:, None]
    return Pairs(counts, origin[:, None] + means * reach[:, None], covariances, correlations)


def _blocks(n: int, p: int) -> Iterator[slice]:
    """Return blocks with enough rows to outweigh the p² that it costs to add each to a total."""
    return row_blocks(n, p, at_least=p)


def _origin_and_reach(x: Matrix, columns: Indices) -> tuple[Vector, Vector]:
    """Return a centre and a divisor for each column, with which its squares neither cancel nor overflow."""
    first = x[0, columns]
    sums = np.zeros(len(columns))
    reach = np.zeros(len(columns))
    for rows in _blocks(len(x), len(columns)):
        shifted = x[rows, columns] - first
        sums += shifted.sum(axis=0)
        reach = np.maximum(reach, np.abs(shifted).max(axis=0))
    return first + sums / len(x), np.where(reach > 0, reach, 1)


def with_equal_means(x: Matrix, estimated: Mask, batches: Indices) -> Matrix:
    """Return a copy of an n×p table in which each column with gaps has the same mean in every batch.

    The means are those of the measured cells, and only those cells are moved.
    """
    values = np.array(x)
    for column in np.flatnonzero(estimated.any(axis=0)):
        checkpoint()
        is_measured = ~estimated[:, column]
        deviations = x[is_measured, column] - x[is_measured, column].mean()
        codes = batches[is_measured]
        values[is_measured, column] -= np.bincount(codes, deviations)[codes] / np.bincount(codes)[codes]
    return values
