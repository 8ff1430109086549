"""The eigenvalues of unrelated variables on evenly noisy samples: Horn's parallel analysis.

They choose the rank at which missing cells are filled, so a change here changes the scores of stored links.
"""

import numpy as np

from pca_core.arrays import Indices, Matrix, Vector
from pca_core.decomposition import Decomposition

# All of these are rules of thumb.
MAX_SIMULATED_SIDE = 400  # A table whose short side is longer is simulated in proportion, at this size.
MAX_PERMUTED_CELLS = 50_000  # A larger table is not shuffled, but imitated with normal variables.
MAX_PERMUTED_WITH_LEVELS = 2_000_000  # The bound is higher with categories, as a rare level is not normal.
# As many tables are drawn as COST_BUDGET operations allow, within these bounds.
COST_BUDGET = 3e7
MIN_DRAWS = 12
MAX_DRAWS = 200
MIN_UNPOOLED = 200  # At least so many variables are drawn singly, before the rest are pooled.
CHANCE_SDS = 2  # A dominant variable is allowed chance correlations of so many standard errors.


def noise_spectra(x: Matrix, d: Decomposition) -> Matrix:
    """Return draws × r squared singular values of noise, whose columns have the sums of squares of Z's.

    If the n×p table `x` is small and centred, its variables are shuffled, which also keeps their skew and
    their ties. A category's levels move together. Otherwise the columns of the noise are normal.
    """
    rng = np.random.default_rng(0)
    n, p = x.shape
    most_cells = MAX_PERMUTED_WITH_LEVELS if d.level_counts else MAX_PERMUTED_CELLS
    shuffle = d.centered and not d.absorbed and n * p <= most_cells
    if shuffle:
        z, variable_of = _sorted_columns(x, d)
        places = np.tile(np.arange(n), (variable_of[-1] + 1, 1))
        cost = 20 * z.size + z.size * min(z.shape) / 8
    else:
        shrink = max(1.0, d.max_rank / MAX_SIMULATED_SIDE)
        shares, variable_of = directions(d)
        kept = np.arange(0, len(shares) - 0.5, shrink).astype(int)
        shares, variable_of = shares[kept], variable_of[kept]
        df = round(d.free_samples / shrink)
        short = min(df, len(shares))
        cost = 40 * short**2 + short**3
    draws = draw_count(cost)
    spectra = np.empty((draws, d.rank))
    for i in range(draws):
        if shuffle:
            shuffled = np.take_along_axis(z, rng.permuted(places, axis=1)[variable_of], axis=1)
            spectra[i] = squared_singular_values(shuffled)[: d.rank]
        else:
            values = squared_singular_values(_normal_table(rng, shares, variable_of, df))
            spectra[i] = np.interp(np.arange(d.rank) / shrink, np.arange(len(values)), values)
    if not shuffle and shrink > 1:
        # A dominant variable is a component by itself. It gains a little from all the others, and
        # more by chance from one of similar size, which the shrunken table may not have kept.
        own = directions(d)[0][: d.rank]
        spectra = np.maximum(spectra, own * (1 + CHANCE_SDS / np.sqrt(d.free_samples)) + 1 / d.free_samples)
    return spectra * d.total


def draw_count(cost: float) -> int:
    """Return how many tables of noise to draw, if each takes so many operations."""
    return int(np.clip(COST_BUDGET / cost, MIN_DRAWS, MAX_DRAWS))


def _sorted_columns(x: Matrix, d: Decomposition) -> tuple[Matrix, Indices]:
    """Return the columns of Z that vary, as rows, and the variable of each.

    Each variable is sorted, so that the order of the table's rows plays no part.
    """
    z = d.standardize(x).T / np.sqrt(d.total)
    z[: d.n_numbers].sort()
    for levels in np.split(z[d.n_numbers :], np.cumsum(d.level_counts))[:-1]:
        levels[:] = levels[:, np.argsort(levels.argmax(axis=0))]
    return np.ascontiguousarray(z[d.active]), np.unique(d.variable_of[d.active], return_inverse=True)[1]


def directions(d: Decomposition) -> tuple[Vector, Indices]:
    """Return the share of the total in each degree of freedom of a row of Z, and the variable of each.

    Both have `d.dimensions` entries, in descending order of the share.
    """
    variable_of = np.repeat(np.arange(len(d.freedoms)), d.freedoms.astype(int))
    shares = d.by_variable(d.sum_of_squares)[variable_of] / d.freedoms[variable_of] / d.total
    order = np.argsort(-shares, kind="stable")
    return shares[order], variable_of[order]


def squared_singular_values(table: Matrix) -> Vector:
    """Return the min(n, p) squared singular values of an n×p table, descending, by its cross-product."""
    product = table @ table.T if len(table) <= table.shape[1] else table.T @ table
    return np.maximum(np.linalg.eigvalsh(product)[::-1], 0)


def _normal_table(rng: np.random.Generator, squares: Vector, variable_of: Indices, df: int) -> Matrix:
    """Return a small stand-in for normal variables with these descending sums of squares.

    The variables are in its rows, and each has `df` degrees of freedom.
    """
    p = len(squares)
    if p <= df:
        rows = wishart_factor(rng, p, df)
        # A category's contrasts are exactly uncorrelated.
        for category in np.flatnonzero(np.bincount(variable_of) > 1):
            rows[variable_of == category] = np.linalg.qr(rows[variable_of == category].T).Q.T
        return _with_squares(rows, squares)
    own = max(2 * df, MIN_UNPOOLED)
    if p <= own + 2 * df:
        return _with_squares(rng.standard_normal((p, df)), squares)
    # The many lesser variables together act as one Wishart matrix of the same mean and variance.
    rest = squares[own:]
    pooled = wishart_factor(rng, df, max(rest.sum() ** 2 / np.sum(rest**2), df)).T
    pooled *= np.sqrt(rest.sum() / np.sum(pooled**2))
    return np.vstack([_with_squares(rng.standard_normal((own, df)), squares[:own]), pooled])


def wishart_factor(rng: np.random.Generator, size: int, df: float) -> Matrix:
    """Return a random size × size triangle L, by Bartlett's decomposition of a Wishart matrix.

    LLᵀ is distributed as the cross-product of `df` standard normal rows.
    """
    factor = np.tril(rng.standard_normal((size, size)), -1)
    np.fill_diagonal(factor, np.sqrt(rng.chisquare(df - np.arange(size))))
    return factor


def _with_squares(rows: Matrix, squares: Vector) -> Matrix:
    return rows * np.sqrt(squares / np.einsum("ij,ij->i", rows, rows))[:, None]
