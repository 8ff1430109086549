"""Distances between samples, and classical multidimensional scaling (principal coordinates)."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from scipy.spatial.distance import cdist

from pca_core import arrays
from pca_core.arrays import (
    EPSILON,
    Indices,
    Matrix,
    Progress,
    Vector,
    no_progress,
    row_blocks,
    seeded_rows,
)
from pca_core.errors import CannotMap, CannotMeasure, Cause
from pca_core.fit.moments import LARGEST_SQUARE, SMALLEST_SQUARE
from pca_core.fit.signs import signs
from pca_core.fit.solvers import largest_eigenpairs

Metric = Literal["euclidean", "manhattan", "correlation", "braycurtis"]

MAX_DIMENSIONS = 50
CLOSE_PAIR = 1e-5  # A squared distance under this share of the squared norms has lost five digits.
# By rule of thumb, an eigenvalue counts as 0 within ROUNDING times the largest for each item. A smaller
# table is allowed as much as one of ROUNDING_ITEMS items.
ROUNDING = 10 * EPSILON
ROUNDING_ITEMS = 100


@dataclass(frozen=True)
class Mds:
    """A map of n items by classical multidimensional scaling."""

    eigenvalues: Vector  # all n, descending
    coordinates: Matrix  # n×m, for the leading positive eigenvalues

    @property
    def positive_count(self) -> int:
        """The number of eigenvalues that are positive beyond rounding."""
        return _positive_count(self.eigenvalues)

    @property
    def negative_count(self) -> int:
        """The number of eigenvalues that are negative beyond rounding. Euclidean distances give none."""
        return int((self.eigenvalues < -_zero_tolerance(self.eigenvalues)).sum())

    def goodness_of_fit(self, k: int) -> tuple[float, float]:
        """Return two shares that the positive ones among the first k eigenvalues hold.

        The first is their share of all the eigenvalues in absolute value, and the second is their share of
        all the positive ones.
        """
        if not 0 <= k <= len(self.eigenvalues):
            raise ValueError(f"The number of dimensions must be from 0 to {len(self.eigenvalues)}, not {k}.")
        positive = np.maximum(self.eigenvalues, 0)
        kept = positive[:k].sum()
        return float(kept / np.abs(self.eigenvalues).sum()), float(kept / positive.sum())


def distances(z: Matrix, metric: Metric, progress: Progress = no_progress) -> Matrix:
    """Return the n×n distances between the rows of an n×p table. The correlation distance is 1 − r.

    Raise `CannotMeasure` for a row or a cell for which the distance is undefined.
    """
    if metric not in get_args(Metric):
        raise ValueError(f"The distance must be one of {', '.join(get_args(Metric))}, not {metric!r}.")
    z = arrays.as_matrix(z)
    arrays.require_finite(z)
    if metric == "euclidean":
        # Dividing by a power of two keeps the squares in range, and rounds nothing.
        magnitude = 2.0 ** int(np.frexp(np.ptp(z, axis=0).max())[1])
        centered = z - z.mean(axis=0)
        centered /= magnitude
        squares = _squared_euclidean(centered, progress)
        return np.sqrt(squares, out=squares) * magnitude
    if metric == "correlation":
        return _squared_euclidean(_normalized_profiles(z), progress) / 2  # ‖a − b‖² = 2 − 2r
    if metric == "manhattan":
        return _manhattan(z, progress)
    totals = _abundances(z)
    return _manhattan(z, progress) / (totals[:, None] + totals)


def _squared_euclidean(z: Matrix, progress: Progress) -> Matrix:
    """Return the n×n squared Euclidean distances between the rows, mostly by matrix products."""
    n = len(z)
    norms = np.einsum("ij,ij->i", z, z)
    out = np.zeros((n, n))
    for rows in row_blocks(n, n, at_least=256):
        later = slice(rows.start, n)
        size = norms[rows, None] + norms[later]
        block = size - 2 * z[rows] @ z[later].T
        # ‖a‖² + ‖b‖² − 2a·b cancels for close pairs, so those are measured directly.
        for i, close in enumerate(block <= CLOSE_PAIR * size):
            block[i, close] = cdist(z[rows][i : i + 1], z[later][close], "sqeuclidean")[0]
        out[rows, later] = block
        progress(1 - (1 - rows.stop / n) ** 2)
    return _symmetrized(out)


def _manhattan(z: Matrix, progress: Progress) -> Matrix:
    """Return the n×n sums of the absolute differences between the rows."""
    n, p = z.shape
    out = np.zeros((n, n))
    for rows in row_blocks(n, n * p, cells=1 << 26, at_least=16):
        # The later rows go first, so that they are read once while the block stays in the cache.
        out[rows, rows.start :] = cdist(z[rows.start :], z[rows], "cityblock").T
        progress(1 - (1 - rows.stop / n) ** 2)
    return _symmetrized(out)


def _symmetrized(square: Matrix) -> Matrix:
    """Overwrite a square matrix with its upper triangle, mirrored about a diagonal of 0, and return it."""
    upper = np.triu(square, 1)
    return np.add(upper, upper.T, out=square)


def _normalized_profiles(z: Matrix) -> Matrix:
    """Return each row less its mean and at length 1, so that the product of two is their correlation."""
    span = np.ptp(z, axis=1)
    if not span.all():
        raise CannotMeasure(Cause.CORRELATION_CONSTANT_ROW, row=int(span.argmin()))
    profiles = z - z[:, :1]
    profiles /= span[:, None]
    profiles -= profiles.mean(axis=1, keepdims=True)
    profiles /= np.sqrt(np.einsum("ij,ij->i", profiles, profiles))[:, None]
    return profiles


def _abundances(z: Matrix) -> Vector:
    """Return each row's total, or raise `CannotMeasure` if the Bray–Curtis distance is undefined."""
    if cell := arrays.first_cell(z, lambda block: block < 0):
        raise CannotMeasure(Cause.BRAY_CURTIS_NEGATIVE, row=cell[0], column=cell[1], value=float(z[cell]))
    totals = z.sum(axis=1)
    if not totals.all():
        raise CannotMeasure(Cause.BRAY_CURTIS_ZERO_TOTAL, row=int(totals.argmin()))
    return totals


def classical_mds(distances: Matrix, progress: Progress = no_progress) -> Mds:
    """Return the principal coordinates of a symmetric n×n matrix of distances D (Torgerson, Gower).

    They are the eigenvectors of B = −½ J D² J times the roots of their eigenvalues, where J is the centring
    matrix. Raise `CannotMap` if the distances have no map.
    """
    distances = arrays.as_matrix(distances)
    n = len(distances)
    if distances.shape != (n, n) or n < 2:
        raise CannotMap(Cause.NOT_SQUARE, shape=distances.shape)
    arrays.require_finite(distances)
    magnitude = _checked_magnitude(float(distances.max()))
    b = distances / magnitude
    b *= b
    b *= -0.5
    b -= b.mean(axis=0)
    b -= b.mean(axis=1, keepdims=True)
    progress(0.05)

    values = np.asarray(np.linalg.eigvalsh(b), float)[::-1]
    progress(0.7)
    return _mapped(values, largest_eigenpairs(b, _dimensions(values))[1], magnitude)


def euclidean_mds(z: Matrix) -> Mds:
    """Return the `classical_mds` of the Euclidean distances between the rows of a tall n×p table.

    It comes from the table's SVD, so no n×n matrix is formed.
    """
    magnitude = _checked_magnitude(float(np.ptp(z, axis=0).max()))
    shifted = (z - z[0]) / magnitude
    vectors, roots, _ = np.linalg.svd(shifted - shifted.mean(axis=0), full_matrices=False)
    return _mapped(np.pad(roots**2, (0, len(z) - len(roots))), vectors, magnitude)


def _checked_magnitude(largest: float) -> float:
    """Return the largest distance, or raise `CannotMap` if it is 0 or cannot be squared."""
    if largest <= 0:
        raise CannotMap(Cause.ALL_DISTANCES_ZERO)
    if not SMALLEST_SQUARE**0.5 < largest < LARGEST_SQUARE**0.5:
        raise CannotMap(Cause.DISTANCES_OUT_OF_RANGE)
    return largest


def _positive_count(eigenvalues: Vector) -> int:
    return int((eigenvalues > _zero_tolerance(eigenvalues)).sum())


def _dimensions(eigenvalues: Vector) -> int:
    return min(_positive_count(eigenvalues), MAX_DIMENSIONS)


def _mapped(eigenvalues: Vector, vectors: Matrix, magnitude: float) -> Mds:
    """Return the map of distances that were divided by `magnitude`, in their own units again."""
    m = _dimensions(eigenvalues)
    coordinates = vectors[:, :m] * np.sqrt(eigenvalues[:m]) * magnitude
    return Mds(eigenvalues * magnitude**2, coordinates * signs(coordinates))


def _zero_tolerance(eigenvalues: Vector) -> float:
    return float(max(len(eigenvalues), ROUNDING_ITEMS) * ROUNDING * np.abs(eigenvalues).max())


def agreement(a: Matrix, b: Matrix) -> float:
    """Return the Procrustes correlation of two maps of the same n items, which are n×k and n×m.

    It is 1 if they differ only by a shift, a change of size, a rotation or a reflection.
    """
    a, b = a - a.mean(axis=0), b - b.mean(axis=0)
    size = np.linalg.norm(a) * np.linalg.norm(b)
    return float(np.linalg.norm(a.T @ b, "nuc") / size) if size else 0.0


def shepard_pairs(n: int, most: int) -> tuple[Indices, Indices]:
    """Return the first and the second item of each pair for a Shepard diagram of n items.

    These are all the pairs, or a seeded draw of `most` of them if there are more.
    """
    pairs = seeded_rows(n * (n - 1) // 2, most)
    starts = np.arange(n) * (np.arange(n) - 1) // 2  # where each row of the lower triangle starts
    i = np.searchsorted(starts, pairs, side="right") - 1
    return i, pairs - starts[i]
