"""The model fitted again with each row counted some number of times, without a copy of the table."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Matrix, Vector, ratio, row_blocks
from pca_core.decomposition import Decomposition
from pca_core.fit.lanczos import OVERSAMPLING
from pca_core.fit.solvers import largest_eigenpairs

# These rules of thumb are loose, since a resample needs fewer digits than the fit.
KRYLOV_BLOCKS = 3
KRYLOV_TOLERANCE = 1e-9
ROUNDING = 1e-13  # A variance under this share of the mean square is that of a constant.


@dataclass(frozen=True)
class Refit:
    """A fit of counted rows of the first fit's Z. Its own standardised table is (Z − origin) × weights."""

    origin: Vector
    weights: Vector
    axes: Matrix
    eigenvalues: Vector
    total_variance: float


def sums_and_products(z: Matrix, counts: Vector | None = None) -> Matrix:
    """Return the (p+1)×(p+1) cross-product of [1, Z] for m×p rows, each counted `counts` times or once.

    It holds the number of rows, the sums of the columns and ZᵀZ. The results for separate rows can be added.
    """
    extended = np.hstack([np.ones((len(z), 1)), z])
    if counts is not None:
        extended *= np.sqrt(counts)[:, None]
    return extended.T @ extended


def products_of_rows(x: Matrix, d: Decomposition, chosen: Indices) -> Matrix:
    """Return the (p+1)×(p+1) `sums_and_products` of Z for the `chosen` rows of an n×p table."""
    p = x.shape[1]
    products = np.zeros((p + 1, p + 1))
    for rows in row_blocks(len(chosen), p, at_least=2 * p):
        products += sums_and_products(d.standardize(x[chosen[rows]]))
    return products


def refit_from_products(d: Decomposition, products: Matrix, k: int) -> Refit:
    """Return the exact fit of k components to the rows whose (p+1)×(p+1) `sums_and_products` these are."""

    def solve(origin: Vector, weights: Vector) -> tuple[Vector, Matrix]:
        shift = np.outer(origin, products[0, 1:] - products[0, 0] * origin / 2)
        scatter = products[1:, 1:] - shift - shift.T
        return largest_eigenpairs(scatter * weights * weights[:, None], k)

    return _refit(d, products[0, 0], products[0, 1:], products.diagonal()[1:], solve)


def refit_nearby(x: Matrix, d: Decomposition, counts: Vector, k: int) -> Refit:
    """Return an approximate fit of k components to an n×p table whose rows count `counts` times each.

    This serves where p×p products cost too much. It searches a few Krylov blocks from the axes of `d`, which
    is enough for components that stand clear of the noise.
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
            basis = np.hstack([basis, block])
            images = np.hstack([images, image])
            block = image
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
    """Return the fit of n rows of Z with these sums and sums of squares, centred and scaled as `d` was.

    `solve` takes the new origin and weights, and returns the leading eigenpairs of the new cross-product.
    """
    mean = sums / n
    about_mean = squares - sums * mean
    about_mean[about_mean <= ROUNDING * squares] = 0
    # Z is already divided by the first fit's scale, so this is the standard deviation of X over that scale.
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
