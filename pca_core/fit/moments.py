"""Means, spreads and cross-products of the variables in one pass, accurate at any offset.

Sums are taken about a shift near the mean, so that nothing large cancels (the shifted-data algorithm).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from pca_core.arrays import Mask, Matrix, Vector, require_finite, row_blocks
from pca_core.errors import CannotDecompose, Cause

# Sums of squares outside this range may have underflowed, or may overflow when added up.
SMALLEST_SQUARE = 1e-280
LARGEST_SQUARE = 1e280


@dataclass(frozen=True)
class Moments:
    """The mean and the spread of each of a table's p variables."""

    n_samples: int
    mean: Vector
    mean_rounding: Vector  # the true mean less `mean`: up to 6e-8 at an offset of 1e9
    spread: Vector  # the root of the sum of squares about the mean; exactly 0 if constant

    @property
    def constant(self) -> Mask:
        """A mask of the variables that have the same value in every sample."""
        return self.spread == 0


@np.errstate(over="ignore", invalid="ignore", under="ignore")
def moments(x: Matrix) -> Moments:
    """Return the means and spreads of an n×p table, or raise a `DataError` if it cannot be added up."""
    shift = _shift(x)
    sums, squares = np.zeros((2, x.shape[1]))
    for block in _shifted_blocks(x, shift, at_least=16):
        sums += np.einsum("ij->j", block)
        squares += np.einsum("ij,ij->j", block, block)
    return _from_sums(x, shift, sums, squares)


@np.errstate(over="ignore", invalid="ignore", under="ignore")
def moments_and_scatter(x: Matrix) -> tuple[Moments, Matrix | None]:
    """Return the moments of an n×p table, and its p×p cross-product about the mean.

    The cross-product is None if the values are too large or too small to square.
    """
    n, p = x.shape
    shift = _shift(x)
    sums = np.zeros(p)
    product = np.zeros((p, p))
    # Each block costs p² to add to the total, so it needs enough rows to outweigh that.
    for block in _shifted_blocks(x, shift, at_least=min(4 * p, n // 8 + 1)):
        sums += np.ones(len(block)) @ block
        product += block.T @ block
    result = _from_sums(x, shift, sums, product.diagonal())
    if (_out_of_range(product.diagonal()) & ~result.constant).any():
        return result, None
    product -= np.outer(sums, sums / n)
    return result, product


def _shift(x: Matrix) -> Vector:
    """Return a rough mean of each variable, which is exact for a constant one."""
    some = x[:: min(100, len(x) // 4 + 1)]
    return x[0] + (some - x[0]).mean(axis=0)


def _shifted_blocks(x: Matrix, shift: Vector, at_least: int) -> Iterator[Matrix]:
    """Yield blocks of rows of x − shift. They share one buffer, so each overwrites the one before."""
    blocks = partial(row_blocks, *x.shape, at_least=at_least)
    buffer = np.empty_like(x[next(blocks())])
    for rows in blocks():
        yield np.subtract(x[rows], shift, out=buffer[: rows.stop - rows.start])


def _out_of_range(squares: Vector) -> Mask:
    return ~((squares > SMALLEST_SQUARE) & (squares < LARGEST_SQUARE))


def _from_sums(x: Matrix, shift: Vector, sums: Vector, squares: Vector) -> Moments:
    """Return the moments, given the sums and the sums of squares of x − shift.

    A variable whose squares may have overflowed or underflowed is measured again, with more care.
    """
    n = len(x)
    if not np.isfinite(sums).all():
        require_finite(x)
        raise CannotDecompose(Cause.TOO_LARGE_TO_ADD)
    step = sums / n
    spread = np.sqrt(np.maximum(squares - sums * step, 0))
    doubtful = np.flatnonzero(_out_of_range(squares))
    for some in row_blocks(len(doubtful), n):
        columns = doubtful[some]
        spread[columns] = _norms(x[:, columns] - shift[columns] - step[columns])
    mean = shift + step
    return Moments(n, mean, (shift - mean) + step, spread)


def _norms(columns: Matrix) -> Vector:
    """Return the length of each column, without squaring anything very large or very small."""
    largest = np.abs(columns).max(axis=0)
    return largest * np.linalg.norm(columns / np.where(largest > 0, largest, 1), axis=0)
