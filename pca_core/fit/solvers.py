"""Five solvers for the singular values and axes of Z, and the choice among them.

Three work on ZᵀZ or ZZᵀ, which is fast but squares the condition number. Each of those returns None when the
components asked for are too small for that, and one of the two that work on Z takes over.

In all of them, `x` is the n×p table, `s` turns it into Z, and `count` is the most components to find.
"""

from functools import partial
from typing import Literal, NamedTuple

import numpy as np
import scipy.linalg

from pca_core.arrays import EPSILON, Matrix, Vector, row_blocks
from pca_core.fit.lanczos import NARROW_BLOCK, OVERSAMPLING, crowded_eigenpairs, leading_eigenpairs
from pca_core.fit.standardizing import PRODUCT_TOLERANCE, Standardizer

Solver = Literal["qr", "covariance", "gram", "lanczos"]

# An eigenvalue of a cross-product is off by a few ε·λ₁: at this ratio to λ₁, by about 1e-8 of itself.
MIN_EIGENVALUE_RATIO = 1e-7
# The rest are rules of thumb that affect only the speed, which benchmarks/fit.py measures.
MAX_QR_COST = 10**7  # multiplications
# Lanczos is tried on a table whose shorter side is so many blocks of vectors long, for so many steps.
LANCZOS_BLOCKS = 60
LANCZOS_STEPS = 12
# If the shorter side is at least this long, Lanczos goes on until it has cost as much as a cross-product.
PATIENT_SIDE = 2000
SIDE_PER_VECTOR = 8  # That point comes at side / SIDE_PER_VECTOR vectors.
# Lanczos is tried on a cross-product whose side is so many blocks of vectors long, for so many steps.
DENSE_LANCZOS_BLOCKS = 25
DENSE_LANCZOS_STEPS = 10
MAX_DEFLATED_ROWS = 10  # A table with more rows for each column is left to QR, which needs no copy of it.
# In a smaller cross-product, all the eigenpairs are found as quickly as a few crowded ones.
MIN_CROWDED_SIZE = 1000
CROWDED_SIZE_PER_COMPONENT = 20


class Spectrum(NamedTuple):
    """The r singular values and p×r axes that a solver found. It is `complete` if Z has no others."""

    singular_values: Vector
    axes: Matrix
    complete: bool


def choose_solver(n: int, p: int, count: int) -> Solver:
    """Return the solver that is likely to be fastest for `count` components of an n×p table."""
    short = min(n, p)
    if n * p * short <= MAX_QR_COST:
        return "qr"
    if short >= LANCZOS_BLOCKS * (count + OVERSAMPLING):
        return "lanczos"
    return "covariance" if n >= p else "gram"


def by_covariance(scatter: Matrix, mean: Vector, s: Standardizer, count: int) -> Spectrum | None:
    """Return the spectrum from the p×p matrix ZᵀZ, or None if that is not accurate enough.

    `scatter` is the p×p cross-product of X about its `mean`, and is overwritten.
    """
    weights = s.weights
    product = scatter
    product *= weights[:, None]
    product *= weights
    if not s.centered:
        kept_mean = (mean - s.origin) * weights
        product += s.n_samples * np.outer(kept_mean, kept_mean)
    return _from_right_vectors(s, *largest_eigenpairs(product, count))


def by_gram(x: Matrix, s: Standardizer, count: int) -> Spectrum | None:
    """Return the spectrum from the n×n matrix ZZᵀ = U S² Uᵀ, or None if that is not accurate enough."""
    n, p = x.shape
    weights = s.weights
    product = np.zeros((n, n))
    blocks = partial(row_blocks, p, n, cells=1 << 18, at_least=min(4 * n, p // 4 + 1))
    buffer = np.empty_like(x[:, next(blocks())])
    for columns in blocks():
        block = np.subtract(x[:, columns], s.origin[columns], out=buffer[:, : columns.stop - columns.start])
        if s.is_scaled:
            block *= weights[columns]
        product += block @ block.T
    if s.centered:
        # Centring a second time removes the rounding error of the mean.
        product -= product.mean(axis=0)
        product -= product.mean(axis=1, keepdims=True)
    return _from_left_vectors(x, s, *largest_eigenpairs(product, count))


def by_lanczos(x: Matrix, s: Standardizer, count: int) -> Spectrum | None:
    """Return the spectrum from products with Z, or None if that is too slow or not accurate enough."""
    n, p = x.shape
    times = partial(s.scatter_times if n >= p else s.gram_times, x)
    size = min(n, p)
    if size >= PATIENT_SIDE and count <= NARROW_BLOCK:
        found = crowded_eigenpairs(times, size, count, vectors=size // SIDE_PER_VECTOR)
    else:
        found = leading_eigenpairs(times, size, count, steps=LANCZOS_STEPS)
    if found is None:
        return None
    return _from_right_vectors(s, *found) if n >= p else _from_left_vectors(x, s, *found)


def by_deflation(x: Matrix, s: Standardizer, count: int) -> Spectrum:
    """Return the spectrum, found in rounds on a copy of Z.

    Each round takes out of Z the components that its cross-product gives accurately. This suits a few
    components of a table that is large both ways, on which QR and an SVD take far longer.
    """
    is_tall = len(x) >= x.shape[1]
    z = s.standardize(x) if is_tall else s.standardize(x).T
    values = np.empty(0)
    axes = np.empty((x.shape[1], 0))
    while (rank := _numerical_rank(values, x)) == len(values) < count:
        squares, v = largest_eigenpairs(z.T @ z, count - len(values))
        u = np.linalg.qr(z @ v[:, squares >= MIN_EIGENVALUE_RATIO * squares[0]]).Q
        part = u.T @ z
        for rows in row_blocks(*z.shape, at_least=64):
            z[rows] -= u[rows] @ part
        left, found, right = np.linalg.svd(part, full_matrices=False)
        values = np.append(values, found)
        axes = np.hstack([axes, right.T if is_tall else u @ left])
    return Spectrum(values[:rank], np.linalg.qr(axes[:, :rank]).Q, rank < count or rank == s.max_rank)


def is_worth_deflating(n: int, p: int, count: int) -> bool:
    """Return True if deflation suits `count` components of an n×p table better than QR does."""
    return _are_few_of_many(count, min(n, p)) and n <= MAX_DEFLATED_ROWS * p


def _are_few_of_many(count: int, size: int) -> bool:
    """Return True if `count` eigenpairs of a cross-product, even crowded, are quicker to find than all."""
    return size >= max(MIN_CROWDED_SIZE, CROWDED_SIZE_PER_COMPONENT * count)


def by_qr(x: Matrix, s: Standardizer, count: int) -> Spectrum:
    """Return the spectrum from the SVD of a triangular factor of Z.

    This is as accurate as the SVD of Z itself, and takes less memory.
    """
    n, p = x.shape
    if n >= p:
        triangle: Matrix = np.empty((0, p))
        for rows in row_blocks(n, p, at_least=min(8 * p, max(p, n // 16))):
            triangle = np.asarray(np.linalg.qr(np.vstack([triangle, s.standardize(x[rows])]), mode="r"))
        _, values, rotation = np.linalg.svd(triangle)
        basis = None
    else:
        z = s.standardize(x)
        basis, upper = scipy.linalg.qr(z.T, mode="economic", overwrite_a=True, check_finite=False)
        _, values, rotation = np.linalg.svd(upper.T)
    rank = min(_numerical_rank(values, x), s.max_rank)
    kept = min(count, rank)
    axes = rotation[:kept].T if basis is None else basis @ rotation[:kept].T
    return Spectrum(values[:kept], axes, kept == rank)


def largest_eigenpairs(product: Matrix, count: int) -> tuple[Vector, Matrix]:
    """Return the `count` largest eigenvalues of a symmetric m×m matrix, descending, and their vectors.

    The vectors are the columns of an m × count matrix.
    """
    size = len(product)
    times = product.__matmul__
    found = None
    if _are_few_of_many(count, size):
        found = crowded_eigenpairs(times, size, count, vectors=size // 2)
    elif size >= DENSE_LANCZOS_BLOCKS * (count + OVERSAMPLING):
        found = leading_eigenpairs(times, size, count, steps=DENSE_LANCZOS_STEPS)
    if found:
        return found
    values, vectors = np.linalg.eigh(product)
    return values[: -count - 1 : -1], vectors[:, : -count - 1 : -1].copy()


def _from_right_vectors(s: Standardizer, squares: Vector, v: Matrix) -> Spectrum | None:
    """Return the spectrum from eigenpairs of ZᵀZ, or None if they are not accurate enough."""
    return Spectrum(np.sqrt(squares), v, len(squares) == s.max_rank) if _is_accurate(squares) else None


def _from_left_vectors(x: Matrix, s: Standardizer, squares: Vector, u: Matrix) -> Spectrum | None:
    """Return the spectrum from eigenpairs of ZZᵀ, by V = ZᵀU / S, or None if they are not accurate enough."""
    if not _is_accurate(squares):
        return None
    singular_values = np.sqrt(squares)
    axes = s.transposed_times(x, u, tolerance=PRODUCT_TOLERANCE * singular_values[-1])
    axes /= singular_values
    return Spectrum(singular_values, axes, len(squares) == s.max_rank)


def _numerical_rank(singular_values: Vector, x: Matrix) -> int:
    return int((singular_values > max(x.shape) * EPSILON * singular_values.max(initial=0)).sum())


def _is_accurate(squares: Vector) -> bool:
    return bool(squares[-1] > MIN_EIGENVALUE_RATIO * squares[0])
