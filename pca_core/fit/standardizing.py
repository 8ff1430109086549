"""From a table X to its centred and scaled form Z, and products with Z that never form it."""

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
    """Z = (X − origin − origin_rounding) / scale.

    X may end with the 0/1 indicators of some categories' levels. Whatever is done to the numbers, a level
    with the share q of the samples becomes (indicator − q) / √(q·n / (n − ddof)), as in FAMD and MCA.
    """

    n_samples: int
    ddof: int
    centered: bool
    scaling: Scaling
    origin: Vector  # the mean; without centring 0, except the value of a constant that scaling sets aside
    origin_rounding: Vector
    scale: Vector
    constant: Mask
    sum_of_squares: Vector  # of the columns of Z
    level_counts: tuple[int, ...]  # of each category, in the order of their columns
    absorbed: int  # the degrees of freedom that adjusting X for a group has taken from its numbers

    @property
    def n_numbers(self) -> int:
        return len(self.scale) - sum(self.level_counts)

    @property
    def is_level(self) -> Mask:
        return np.arange(len(self.scale)) >= self.n_numbers

    @property
    def variable_of(self) -> Indices:
        """For each column, its number's or its category's place among the numbers and then the categories."""
        sizes = [1] * self.n_numbers + list(self.level_counts)
        return np.repeat(np.arange(len(sizes)), sizes)

    def by_variable(self, values: Matrix) -> Matrix:
        """Of a row for each column, with each category's levels added up."""
        if not self.level_counts:
            return values
        return np.add.reduceat(values, np.flatnonzero(np.diff(self.variable_of, prepend=-1)))

    @property
    def correlation_weights(self) -> Vector:
        """1 for a number, and 1 − its share for a level: so weighted, the levels' r² add up to η²."""
        return np.where(self.is_level, 1 - self.origin, 1)

    @property
    def freedoms(self) -> Vector:
        """Of each variable: 1 for a number that varies, and one fewer than its levels for a category."""
        active = self.by_variable(self.active.astype(float))
        active[self.n_numbers :] -= 1
        return active.clip(0)

    @property
    def dimensions(self) -> int:
        """The degrees of freedom in a row of Z."""
        return int(self.freedoms.sum())

    @property
    def is_scaled(self) -> bool:
        return self.scaling != "none" or bool(self.level_counts)

    @property
    def mean(self) -> Vector:
        return np.where(self.centered | self.is_level, self.origin, 0.0)

    @property
    def active(self) -> Mask:
        """The variables whose column of Z is not all zero."""
        return self.sum_of_squares > 0

    @property
    def weights(self) -> Vector:
        """1 / scale, and 0 for a constant variable, which has no deviation to scale by."""
        return np.where(self.constant & ((self.scaling != "none") | self.is_level), 0.0, 1 / self.scale)

    @property
    def total(self) -> float:
        """‖Z‖², the whole that shares are taken of."""
        return float(self.sum_of_squares.sum())

    @property
    def free_samples(self) -> int:
        """The degrees of freedom in a column of Z."""
        return self.n_samples - self.centered - self.absorbed

    @property
    def max_rank(self) -> int:
        return min(self.free_samples, self.dimensions)

    def standardize(self, x: Matrix) -> Matrix:
        """Z for these rows, as a new array."""
        self._check_width(x)
        z = x - self.origin
        z -= self.origin_rounding
        if self.is_scaled:
            z *= self.weights
        return z

    def unstandardize(self, z: Matrix) -> Matrix:
        return z * self.scale + self.origin_rounding + self.origin

    def times(self, x: Matrix, v: Matrix, *, tolerance: float = 0.0) -> Matrix:
        """Z v, for columns of v of unit length. `tolerance` is the error that an entry may carry."""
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
        """Zᵀ u, with `tolerance` as in `times`."""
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
        """ZᵀZ v, to about `PRODUCT_TOLERANCE` of the largest eigenvalue."""
        tolerance = self._score_tolerance()
        return self.transposed_times(x, self.times(x, v, tolerance=tolerance), tolerance=tolerance)

    def gram_times(self, x: Matrix, u: Matrix) -> Matrix:
        """ZZᵀ u, likewise."""
        tolerance = self._score_tolerance()
        return self.times(x, self.transposed_times(x, u, tolerance=tolerance), tolerance=tolerance)

    def _score_tolerance(self) -> float:
        """The error allowed in a score on an average component."""
        return PRODUCT_TOLERANCE * float(np.sqrt(self.total / self.n_samples / self.max_rank))

    def _split_origin(self, tolerance: float) -> tuple[Vector | None, Vector]:
        """What to subtract before a product, if anything, and what to correct for after it.

        Correcting afterwards saves a pass, but cancels digits in proportion to the size of the origin.
        """
        with np.errstate(over="ignore"):
            cancelled = EPSILON * np.linalg.norm(self.origin * self.weights)
        if cancelled <= tolerance:
            return None, self.origin + self.origin_rounding
        return self.origin, self.origin_rounding

    @staticmethod
    def _blocks(x: Matrix, shift: Vector | None) -> Iterator[slice]:
        """Small enough to cache if they are copied. Otherwise large, as BLAS threads meet after each."""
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
        absorbed=0 if level_counts else absorbed,  # levels are not adjusted, and keep theirs
    )
