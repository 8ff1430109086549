"""Turning a table X into its centred and scaled form Z, and multiplying by Z without forming it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from pca_core.arrays import EPSILON, Indices, Mask, Matrix, Vector, row_blocks
from pca_core.errors import CannotDecompose, Cause
from pca_core.fit.moments import LARGEST_SQUARE, SMALLEST_SQUARE, Moments

Scaling = Literal["none", "unit", "pareto"]
PRODUCT_TOLERANCE = 1e-12  # the relative error allowed in a product with Z, far below any digit shown


@dataclass(frozen=True)
class Standardizer:
    """The centring and scaling of a table's p columns: Z = (X − origin − origin_rounding) / scale.

    X may end with the 0/1 indicators of some categories' levels. Whatever is done to the numbers, a level
    with the share q of the samples becomes (indicator − q) / √(q·n / (n − ddof)), as in FAMD and MCA. A
    variable is a numeric column or a whole category, so there may be fewer variables than columns.
    """

    n_samples: int
    ddof: int
    centered: bool
    scaling: Scaling
    # The origin is the mean. For a number that is not centred it is 0, unless the number is a constant in a
    # scaled table, which is set aside by subtracting its value.
    origin: Vector
    origin_rounding: Vector  # the part of the true origin that was lost in rounding `origin`
    scale: Vector
    constant: Mask
    sum_of_squares: Vector  # one for each column of Z
    level_counts: tuple[int, ...]  # each category's number of levels, in the order of their columns
    absorbed: int  # the degrees of freedom that adjusting X for a group has taken from its numbers

    @property
    def n_numbers(self) -> int:
        """The number of numeric columns, which come before the indicators."""
        return len(self.scale) - sum(self.level_counts)

    @property
    def is_level(self) -> Mask:
        """A mask of the columns that are indicators of levels."""
        return np.arange(len(self.scale)) >= self.n_numbers

    @property
    def variable_of(self) -> Indices:
        """The index of each column's variable. The numbers are counted first, and then the categories."""
        sizes = [1] * self.n_numbers + list(self.level_counts)
        return np.repeat(np.arange(len(sizes)), sizes)

    def by_variable(self, values: Matrix) -> Matrix:
        """Sum the rows of each category's indicator columns, given one row or value for each column."""
        if not self.level_counts:
            return values
        return np.add.reduceat(values, np.flatnonzero(np.diff(self.variable_of, prepend=-1)))

    @property
    def correlation_weights(self) -> Vector:
        """Each column's weight: 1 for a number, and 1 − its share for a level.

        With these weights, the r² of a category's levels add up to its η².
        """
        return np.where(self.is_level, 1 - self.origin, 1)

    @property
    def freedoms(self) -> Vector:
        """Each variable's degrees of freedom: 1 for a number that varies, and levels − 1 for a category."""
        active = self.by_variable(self.active.astype(float))
        active[self.n_numbers :] -= 1
        return active.clip(0)

    @property
    def dimensions(self) -> int:
        """The degrees of freedom in a row of Z."""
        return int(self.freedoms.sum())

    @property
    def is_scaled(self) -> bool:
        """Whether any column is divided by a scale. Indicators always are."""
        return self.scaling != "none" or bool(self.level_counts)

    @property
    def mean(self) -> Vector:
        """The mean of each column that is centred, and 0 for the others."""
        return np.where(self.centered | self.is_level, self.origin, 0.0)

    @property
    def active(self) -> Mask:
        """A mask of the columns of Z that are not all zero."""
        return self.sum_of_squares > 0

    @property
    def weights(self) -> Vector:
        """Each column's multiplier, 1 / scale. It is 0 for a constant that would have to be scaled."""
        return np.where(self.constant & ((self.scaling != "none") | self.is_level), 0.0, 1 / self.scale)

    @property
    def total(self) -> float:
        """The total sum of squares ‖Z‖², of which the components hold shares."""
        return float(self.sum_of_squares.sum())

    @property
    def free_samples(self) -> int:
        """The degrees of freedom in a column of Z."""
        return self.n_samples - int(self.centered) - self.absorbed

    @property
    def max_rank(self) -> int:
        """The most components that Z can have."""
        return min(self.free_samples, self.dimensions)

    def standardize(self, x: Matrix) -> Matrix:
        """Return Z for m×p rows of X, as a new array."""
        self._check_width(x)
        z = x - self.origin
        z -= self.origin_rounding
        if self.is_scaled:
            z *= self.weights
        return z

    def unstandardize(self, z: Matrix) -> Matrix:
        """Return X for m×p rows of Z, as a new array."""
        return z * self.scale + self.origin_rounding + self.origin

    def times(self, x: Matrix, v: Matrix, *, tolerance: float = 0.0) -> Matrix:
        """Return the m×k product Z v, for m×p rows `x` and a p×k matrix `v` with columns of length 1.

        `tolerance` is the error that an entry may carry. A larger one may save a pass over the rows.
        """
        self._check_width(x)
        weighted = v * self.weights[:, None]
        shift, rest = self._split_origin(tolerance)
        correction = rest @ weighted
        out = np.empty((len(x), v.shape[1]))
        for rows in self._blocks(x, shift):
            np.matmul(x[rows] if shift is None else x[rows] - shift, weighted, out=out[rows])
            out[rows] -= correction
        return out

    def transposed_times(self, x: Matrix, u: Matrix, *, tolerance: float = 0.0) -> Matrix:
        """Return the p×k product Zᵀ u, for m×p rows `x` and an m×k matrix `u`.

        `tolerance` is the error that an entry may carry, if the columns of `u` have length 1.
        """
        shift, rest = self._split_origin(tolerance)
        n, p = x.shape
        out = np.outer(-u.sum(axis=0), rest)
        if n >= p:
            for rows in self._blocks(x, shift):
                out += u[rows].T @ (x[rows] if shift is None else x[rows] - shift)
        else:
            for columns in row_blocks(p, n, cells=1 << 19, at_least=256):
                out[:, columns] += u.T @ (x[:, columns] if shift is None else x[:, columns] - shift[columns])
        out *= self.weights
        return out.T

    def scatter_times(self, x: Matrix, v: Matrix) -> Matrix:
        """Return ZᵀZ v for a p×k matrix `v`, to about `PRODUCT_TOLERANCE` of the largest eigenvalue."""
        tolerance = self._score_tolerance()
        return self.transposed_times(x, self.times(x, v, tolerance=tolerance), tolerance=tolerance)

    def gram_times(self, x: Matrix, u: Matrix) -> Matrix:
        """Return ZZᵀ u for an n×k matrix `u`, to about `PRODUCT_TOLERANCE` of the largest eigenvalue."""
        tolerance = self._score_tolerance()
        return self.times(x, self.transposed_times(x, u, tolerance=tolerance), tolerance=tolerance)

    def _score_tolerance(self) -> float:
        """Return the error that is allowed in a score on an average component."""
        return PRODUCT_TOLERANCE * float(np.sqrt(self.total / self.n_samples / self.max_rank))

    def _split_origin(self, tolerance: float) -> tuple[Vector | None, Vector]:
        """Return what to subtract before a product (None for nothing), and what to correct for after it.

        Correcting afterwards saves a pass, but cancels digits in proportion to the size of the origin.
        """
        with np.errstate(over="ignore"):
            cancelled = EPSILON * np.linalg.norm(self.origin * self.weights)
        if cancelled <= tolerance:
            return None, self.origin + self.origin_rounding
        return self.origin, self.origin_rounding

    @staticmethod
    def _blocks(x: Matrix, shift: Vector | None) -> Iterator[slice]:
        """Return the blocks of rows for a product.

        Blocks that are copied to subtract a shift are small enough for the processor's cache. Others are
        large, since the threads of BLAS wait for each other after every block.
        """
        if shift is None:
            return row_blocks(*x.shape, cells=1 << 20, at_least=1024)
        return row_blocks(*x.shape, at_least=32)

    def _check_width(self, x: Matrix) -> None:
        if x.shape[-1] != len(self.scale):
            raise ValueError(f"These rows have {x.shape[-1]} variables, but the fit has {len(self.scale)}.")


@np.errstate(over="ignore", under="ignore", divide="ignore")
def standardizer(
    moments: Moments,
    *,
    center: bool,
    scaling: Scaling,
    ddof: int,
    level_counts: tuple[int, ...] = (),
    absorbed: int = 0,
) -> Standardizer:
    """Return the centring and scaling of a table with these moments. The options are as in `decompose`.

    Raise `CannotDecompose` if Z would be all zero, or too large or too small to square.
    """
    if scaling not in get_args(Scaling):
        raise ValueError(f"The scaling must be 'none', 'unit' or 'pareto', not {scaling!r}.")
    n, constant = moments.n_samples, moments.constant
    deviation = np.where(constant, 1.0, moments.spread / np.sqrt(n - ddof))
    scale = {"none": np.ones_like(deviation), "unit": deviation, "pareto": np.sqrt(deviation)}[scaling]
    is_level = np.arange(len(scale)) >= len(scale) - sum(level_counts)
    varying = is_level & ~constant
    scale[varying] = np.sqrt(moments.mean[varying] * n / (n - ddof))
    removed = center | is_level | (constant & (scaling != "none"))
    kept_mean = np.where(removed, 0.0, moments.mean)
    if constant.all() and not kept_mean.any():
        raise CannotDecompose(Cause.ALL_CONSTANT)
    sum_of_squares = (moments.spread / scale) ** 2 + n * (kept_mean / scale) ** 2
    if not sum_of_squares.sum() < LARGEST_SQUARE or not np.isfinite(scale).all():
        raise CannotDecompose(Cause.TOO_LARGE_TO_SQUARE)
    if not sum_of_squares.sum() > SMALLEST_SQUARE or not np.isfinite(1 / scale).all():
        raise CannotDecompose(Cause.TOO_SMALL_TO_SQUARE)
    return Standardizer(
        n_samples=n,
        ddof=ddof,
        centered=center,
        scaling=scaling,
        origin=moments.mean - kept_mean,
        origin_rounding=np.where(removed, moments.mean_rounding, 0.0),
        scale=scale,
        constant=constant,
        sum_of_squares=sum_of_squares,
        level_counts=level_counts,
        # The indicators of levels are never adjusted, so they keep all their degrees of freedom.
        absorbed=0 if level_counts else absorbed,
    )
