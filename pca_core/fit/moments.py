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
SMALLEST_SQUARE, LARGEST_SQUARE = 1e-280, 1e280


@dataclass(frozen=True)
class Moments:
    n_samples: int
    mean: Vector
    mean_rounding: Vector  # the true mean less `mean`: up to 6e-8 at an offset of 1e9
    spread: Vector  # the root of the sum of squares about the mean; exactly 0 if constant

    @property
    def constant(self) -> Mask:
        return self.spread == 0


@np.errstate(over="ignore", invalid="ignore", under="ignore")
def moments(x: Matrix) -> Moments:
    shift = _shift(x)
    sums, squares = np.zeros((2, x.shape[1]))
    for block in _shifted_blocks(x, shift, at_least=16):
        sums += np.einsum("ij->j", block)
        squares += np.einsum("ij,ij->j", block, block)
    return _from_sums(x, shift, sums, squares)


@np.errstate(over="ignore", invalid="ignore", under="ignore")
def moments_and_scatter(x: Matrix) -> tuple[Moments, Matrix | None]:
    """Also the p×p cross-product about the mean, or None if the values are too extreme to square."""
    n, p = x.shape
    shift = _shift(x)
    sums, product = np.zeros(p), np.zeros((p, p))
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
    """A rough mean that equals a constant variable's value exactly."""
    some = x[:: min(100, len(x) // 4 + 1)]
    return x[0] + (some - x[0]).mean(axis=0)


def _shifted_blocks(x: Matrix, shift: Vector, at_least: int) -> Iterator[Matrix]:
    """Row blocks of x − shift, each overwriting the last."""
    blocks = partial(row_blocks, *x.shape, at_least=at_least)
    buffer = np.empty_like(x[next(blocks())])
    for rows in blocks():
        yield np.subtract(x[rows], shift, out=buffer[: rows.stop - rows.start])


def _out_of_range(squares: Vector) -> Mask:
    return ~((squares > SMALLEST_SQUARE) & (squares < LARGEST_SQUARE))


def _from_sums(x: Matrix, shift: Vector, sums: Vector, squares: Vector) -> Moments:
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
    """Column norms, without squaring anything very large or very small."""
    unit = np.abs(columns).max(axis=0)
    return unit * np.linalg.norm(columns / np.where(unit > 0, unit, 1), axis=0)
