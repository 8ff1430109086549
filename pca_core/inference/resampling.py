"""The model fitted again with each row counted some number of times, without a copy of the table."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Matrix, Vector, ratio, row_blocks
from pca_core.decomposition import Decomposition
from pca_core.fit.lanczos import OVERSAMPLING
from pca_core.fit.solvers import largest_eigenpairs

KRYLOV_BLOCKS, KRYLOV_TOLERANCE = 3, 1e-9  # rules of thumb: a replicate needs fewer digits than the fit
ROUNDING = 1e-13  # a variance under this share of the mean square is that of a constant


@dataclass(frozen=True)
class Refit:
    """A model of the Z of the first fit: its own Z is (Z − origin) × weights."""

    origin: Vector
    weights: Vector
    axes: Matrix
    eigenvalues: Vector
    total_variance: float


def sums_and_products(z: Matrix, counts: Vector | None = None) -> Matrix:
    """(p+1)×(p+1): the cross-product of [1, Z], which holds the count, the sums and ZᵀZ, and adds up."""
    extended = np.hstack([np.ones((len(z), 1)), z])
    if counts is not None:
        extended *= np.sqrt(counts)[:, None]
    return extended.T @ extended


def products_of_rows(x: Matrix, d: Decomposition, chosen: Indices) -> Matrix:
    """`sums_and_products` of some rows of the table."""
    p = x.shape[1]
    products = np.zeros((p + 1, p + 1))
    for rows in row_blocks(len(chosen), p, at_least=2 * p):
        products += sums_and_products(d.standardize(x[chosen[rows]]))
    return products


def refit_from_products(d: Decomposition, products: Matrix, k: int) -> Refit:
    """The exact fit of the rows whose `sums_and_products` these are."""

    def solve(origin: Vector, weights: Vector) -> tuple[Vector, Matrix]:
        shift = np.outer(origin, products[0, 1:] - products[0, 0] * origin / 2)
        scatter = products[1:, 1:] - shift - shift.T
        return largest_eigenpairs(scatter * weights * weights[:, None], k)

    return _refit(d, products[0, 0], products[0, 1:], products.diagonal()[1:], solve)


def refit_nearby(x: Matrix, d: Decomposition, counts: Vector, k: int) -> Refit:
    """The fit of the counted rows within a few Krylov blocks of the axes of `d`.

    For when p×p products cost too much. It has converged for components that stand clear of the noise.
    """
    sums, squares = np.zeros((2, x.shape[1]))
    for rows in row_blocks(*x.shape, at_least=16):
        z = d.standardize(x[rows])
        sums += counts[rows] @ z
        squares += counts[rows] @ np.square(z, out=z)
    tolerance = KRYLOV_TOLERANCE * d.singular_values[k - 1] / np.sqrt(d.n_samples)

    def solve(origin: Vector, weights: Vector) -> tuple[Vector, Matrix]:
        block = d.axes[:, : k + OVERSAMPLING]
        basis, images = np.empty((2, len(block), 0))
        for _ in range(min(KRYLOV_BLOCKS, len(block) // block.shape[1])):
            block = np.linalg.qr(np.hstack([basis, block])).Q[:, basis.shape[1] :]
            v = block * weights[:, None]
            scores = (d.times(x, v, tolerance=tolerance) - origin @ v) * counts[:, None]
            image = d.transposed_times(x, scores, tolerance=tolerance) - np.outer(origin, scores.sum(axis=0))
            image *= weights[:, None]
            basis, images, block = np.hstack([basis, block]), np.hstack([images, image]), image
        values, rotation = largest_eigenpairs(basis.T @ images, k)
        return values, basis @ rotation

    return _refit(d, counts.sum(), sums, squares, solve)


def _refit(
    d: Decomposition,
    n: float,
    sums: Vector,
    squares: Vector,
    solve: Callable[[Vector, Vector], tuple[Vector, Matrix]],
) -> Refit:
    mean = sums / n
    about_mean = squares - sums * mean
    about_mean[about_mean <= ROUNDING * squares] = 0
    # Z is already divided by the first fit's scale: this turns its variance into that of X over scale².
    deviation = np.sqrt(about_mean / (n - d.ddof))
    if d.scaling == "unit":
        weights = ratio(np.ones_like(mean), deviation)
    elif d.scaling == "pareto":
        weights = np.sqrt(ratio(d.scale, deviation))
    else:
        weights = np.ones_like(mean)
    levels = d.is_level
    shares = np.where(about_mean > 0, d.origin + mean * d.scale, 0)[levels]
    weights[levels] = ratio(d.scale[levels], np.sqrt(shares * n / (n - d.ddof)))
    centred = d.centered | levels
    origin = np.where(centred, mean, 0)
    values, axes = solve(origin, weights)
    total = np.sum(np.where(centred, about_mean, squares) * weights**2)
    return Refit(origin, weights, axes, np.maximum(values, 0) / (n - d.ddof), float(total / (n - d.ddof)))
