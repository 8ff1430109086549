"""The eigenvalues that a table would have if its variables were unrelated: Horn's parallel analysis."""

import numpy as np

from pca_core.arrays import Matrix, Progress, Vector
from pca_core.decomposition import Decomposition

# All rules of thumb.
MAX_SIMULATED_SIDE = 400  # a table whose short side is longer is simulated in proportion, at this size
MAX_PERMUTED_CELLS = 50_000
COST_BUDGET, MIN_DRAWS, MAX_DRAWS = 3e7, 12, 200  # the operations spent in all, within these bounds
MIN_UNPOOLED = 200  # variables that are drawn singly, before the rest are pooled
CHANCE_SDS = 2  # standard errors of a chance correlation, allowed to a variable in large units


def noise_spectra(x: Matrix, d: Decomposition, progress: Progress) -> Matrix:
    """Draws × r squared singular values, of tables whose columns have the sums of squares of Z's.

    Small centred tables have their columns shuffled, which also keeps their skew and their ties. For
    the others the columns are normal.
    """
    rng = np.random.default_rng(0)
    n, p = x.shape
    shuffle = d.centered and n * p <= MAX_PERMUTED_CELLS
    if shuffle:
        z = np.sort(d.standardize(x)[:, d.active].T / np.sqrt(d.total))  # sorted: row order plays no part
        cost = 20 * z.size + z.size * min(z.shape) / 8
    else:
        shrink = max(1.0, d.max_rank / MAX_SIMULATED_SIDE)
        shares = np.sort(d.sum_of_squares[d.active])[::-1] / d.total
        shares = shares[np.arange(0, len(shares) - 0.5, shrink).astype(int)]
        df = round(d.free_samples / shrink)
        short = min(df, len(shares))
        cost = 40 * short**2 + short**3
    draws = int(np.clip(COST_BUDGET / cost, MIN_DRAWS, MAX_DRAWS))
    spectra = np.empty((draws, d.rank))
    for i in range(draws):
        if shuffle:
            spectra[i] = _squared_singular_values(rng.permuted(z, axis=1))[: d.rank]
        else:
            values = _squared_singular_values(_normal_table(rng, shares, df))
            spectra[i] = np.interp(np.arange(d.rank) / shrink, np.arange(len(values)), values)
        progress((i + 1) / draws)
    if not shuffle and shrink > 1:
        # A variable in large units is a component by itself. It gains a little from all the others, and
        # more by chance from one of like size, which the shrunken table may not have kept.
        own = np.sort(d.sum_of_squares)[::-1][: d.rank] / d.total
        spectra = np.maximum(spectra, own * (1 + CHANCE_SDS / np.sqrt(d.free_samples)) + 1 / d.free_samples)
    return spectra * d.total


def _squared_singular_values(table: Matrix) -> Vector:
    product = table @ table.T if len(table) <= table.shape[1] else table.T @ table
    return np.maximum(np.linalg.eigvalsh(product)[::-1], 0)


def _normal_table(rng: np.random.Generator, squares: Vector, df: int) -> Matrix:
    """A small stand-in, variables in rows, for normal variables with these descending sums of squares."""
    p = len(squares)
    if p <= df:
        return _with_squares(_wishart_factor(rng, p, df), squares)
    own = max(2 * df, MIN_UNPOOLED)
    if p <= own + 2 * df:
        return _with_squares(rng.standard_normal((p, df)), squares)
    # The many lesser variables together act as one Wishart matrix of the same mean and variance.
    rest = squares[own:]
    pooled = _wishart_factor(rng, df, max(rest.sum() ** 2 / np.sum(rest**2), df)).T
    pooled *= np.sqrt(rest.sum() / np.sum(pooled**2))
    return np.vstack([_with_squares(rng.standard_normal((own, df)), squares[:own]), pooled])


def _wishart_factor(rng: np.random.Generator, size: int, df: float) -> Matrix:
    """Bartlett's triangle L: LLᵀ is distributed as the cross-product of `df` normal rows."""
    factor = np.tril(rng.standard_normal((size, size)), -1)
    np.fill_diagonal(factor, np.sqrt(rng.chisquare(df - np.arange(size))))
    return factor


def _with_squares(rows: Matrix, squares: Vector) -> Matrix:
    return rows * np.sqrt(squares / np.einsum("ij,ij->i", rows, rows))[:, None]
