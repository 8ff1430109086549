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
from pca_core.errors import CannotMap, Cause
from pca_core.errors import CannotMeasure as CannotMeasure
from pca_core.fit.moments import LARGEST_SQUARE, SMALLEST_SQUARE
from pca_core.fit.signs import signs
from pca_core.fit.solvers import largest_eigenpairs

Metric = Literal["euclidean", "manhattan", "correlation", "braycurtis"]

MAX_DIMENSIONS = 50
CLOSE_PAIR = 1e-5  # a squared distance under this share of the squared norms has lost five digits
# By rule of thumb, an eigenvalue is 0 within this share of the largest for each item, counting at least 100.
ROUNDING, ROUNDING_ITEMS = 10 * EPSILON, 100


@dataclass(frozen=True)
class Mds:
    eigenvalues: Vector  # all n, descending
    coordinates: Matrix  # n×m, for the leading positive eigenvalues

    @property
    def positive_count(self) -> int:
        return _positive_count(self.eigenvalues)

    @property
    def negative_count(self) -> int:
        """How many eigenvalues are negative beyond rounding: none if the distances are Euclidean."""
        return int((self.eigenvalues < -_zero_tolerance(self.eigenvalues)).sum())

    def goodness_of_fit(self, k: int) -> tuple[float, float]:
        """The first k eigenvalues as a share of all in absolute value, and of the positive ones."""
        if not 0 <= k <= len(self.eigenvalues):
            raise ValueError(f"The number of dimensions must be from 0 to {len(self.eigenvalues)}, not {k}.")
        positive = np.maximum(self.eigenvalues, 0)
        kept = positive[:k].sum()
        return float(kept / np.abs(self.eigenvalues).sum()), float(kept / positive.sum())


def distances(z: Matrix, metric: Metric, progress: Progress = no_progress) -> Matrix:
    """The n×n distances between rows. The correlation distance is 1 − r."""
    if metric not in get_args(Metric):
        raise ValueError(f"The distance must be one of {', '.join(get_args(Metric))}, not {metric!r}.")
    z = arrays.as_matrix(z)
    arrays.require_finite(z)
    if metric == "euclidean":
        unit = 2.0 ** int(np.frexp(np.ptp(z, axis=0).max())[1])  # keeps squares in range, and rounds nothing
        centered = z - z.mean(axis=0)
        centered /= unit
        squares = _squared_euclidean(centered, progress)
        return np.sqrt(squares, out=squares) * unit
    if metric == "correlation":
        return _squared_euclidean(_unit_profiles(z), progress) / 2  # ‖a − b‖² = 2 − 2r
    if metric == "manhattan":
        return _manhattan(z, progress)
    totals = _abundances(z)
    return _manhattan(z, progress) / (totals[:, None] + totals)


def _squared_euclidean(z: Matrix, progress: Progress) -> Matrix:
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
    n, p = z.shape
    out = np.zeros((n, n))
    for rows in row_blocks(n, n * p, cells=1 << 26, at_least=16):
        # The later rows go first, so that they are read once while the block stays in the cache.
        out[rows, rows.start :] = cdist(z[rows.start :], z[rows], "cityblock").T
        progress(1 - (1 - rows.stop / n) ** 2)
    return _symmetrized(out)


def _symmetrized(square: Matrix) -> Matrix:
    upper = np.triu(square, 1)
    return np.add(upper, upper.T, out=square)


def _unit_profiles(z: Matrix) -> Matrix:
    span = np.ptp(z, axis=1)
    if not span.all():
        raise CannotMeasure(Cause.CORRELATION_CONSTANT_ROW, row=int(span.argmin()))
    profiles = z - z[:, :1]
    profiles /= span[:, None]
    profiles -= profiles.mean(axis=1, keepdims=True)
    profiles /= np.sqrt(np.einsum("ij,ij->i", profiles, profiles))[:, None]
    return profiles


def _abundances(z: Matrix) -> Vector:
    if cell := arrays.first_cell(z, lambda block: block < 0):
        raise CannotMeasure(Cause.BRAY_CURTIS_NEGATIVE, row=cell[0], column=cell[1], value=float(z[cell]))
    totals = z.sum(axis=1)
    if not totals.all():
        raise CannotMeasure(Cause.BRAY_CURTIS_ZERO_TOTAL, row=int(totals.argmin()))
    return totals


def classical_mds(distances: Matrix, progress: Progress = no_progress) -> Mds:
    """Eigenvectors of B = −½ J D² J, times the roots of their eigenvalues, for a symmetric D."""
    distances = arrays.as_matrix(distances)
    n = len(distances)
    if distances.shape != (n, n) or n < 2:
        raise CannotMap(Cause.NOT_SQUARE, shape=distances.shape)
    arrays.require_finite(distances)
    unit = _checked_unit(float(distances.max()))
    b = distances / unit
    b *= b
    b *= -0.5
    b -= b.mean(axis=0)
    b -= b.mean(axis=1, keepdims=True)
    progress(0.05)

    values = np.asarray(np.linalg.eigvalsh(b), float)[::-1]
    progress(0.7)
    return _mapped(values, largest_eigenpairs(b, _dimensions(values))[1], unit)


def euclidean_mds(z: Matrix) -> Mds:
    """`classical_mds` of the Euclidean distances between rows, from the SVD of a tall table."""
    unit = _checked_unit(float(np.ptp(z, axis=0).max()))
    shifted = (z - z[0]) / unit
    vectors, roots, _ = np.linalg.svd(shifted - shifted.mean(axis=0), full_matrices=False)
    return _mapped(np.pad(roots**2, (0, len(z) - len(roots))), vectors, unit)


def _checked_unit(largest: float) -> float:
    if largest <= 0:
        raise CannotMap(Cause.ALL_DISTANCES_ZERO)
    if not SMALLEST_SQUARE**0.5 < largest < LARGEST_SQUARE**0.5:
        raise CannotMap(Cause.DISTANCES_OUT_OF_RANGE)
    return largest


def _positive_count(eigenvalues: Vector) -> int:
    return int((eigenvalues > _zero_tolerance(eigenvalues)).sum())


def _dimensions(eigenvalues: Vector) -> int:
    return min(_positive_count(eigenvalues), MAX_DIMENSIONS)


def _mapped(eigenvalues: Vector, vectors: Matrix, unit: float) -> Mds:
    m = _dimensions(eigenvalues)
    coordinates = vectors[:, :m] * np.sqrt(eigenvalues[:m]) * unit
    return Mds(eigenvalues * unit**2, coordinates * signs(coordinates))


def _zero_tolerance(eigenvalues: Vector) -> float:
    return float(max(len(eigenvalues), ROUNDING_ITEMS) * ROUNDING * np.abs(eigenvalues).max())


def agreement(a: Matrix, b: Matrix) -> float:
    """The Procrustes correlation of two maps of the same items: 1 if they differ only in place, size, turn
    and mirroring."""
    a, b = a - a.mean(axis=0), b - b.mean(axis=0)
    size = np.linalg.norm(a) * np.linalg.norm(b)
    return float(np.linalg.norm(a.T @ b, "nuc") / size) if size else 0.0


def shepard_pairs(n: int, most: int) -> tuple[Indices, Indices]:
    """The two items of every pair among n, or of a fixed draw of `most` pairs."""
    pairs = seeded_rows(n * (n - 1) // 2, most)
    starts = np.arange(n) * (np.arange(n) - 1) // 2  # of each row of the lower triangle
    i = np.searchsorted(starts, pairs, side="right") - 1
    return i, pairs - starts[i]
