"""How groups of samples differ: in their centres, by PERMANOVA, and in their spreads.

Codes give each row's group. They count from 0 and leave no number out, and −1 is no group. Strata are batches
or subjects, within which the groups are compared.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from pca_core.arrays import Indices, Matrix, Progress, Vector, no_progress, ratio, row_blocks
from pca_core.fit.variables import eta_squared, share_p_value

# By rule of thumb, PERMANOVA makes as many permutations as can visit CELL_BUDGET cells, within these bounds.
CELL_BUDGET = 1e9
MOST_PERMUTATIONS = 999
FEWEST_PERMUTATIONS = 199
BATCH_CELLS = 2e6  # the cells of permutations that are held in memory at once
FEWEST_FOR_SPREAD = 3  # A smaller group says too little about its own spread, and is given the pooled one.
TIE = 1e-9  # This relative margin lets a permutation that repeats the observed partition count as a tie.


@dataclass(frozen=True)
class Separation:
    """How far apart the groups lie: PERMANOVA's F, and the share R² of the variance between them."""

    f: float | None  # None if nothing varies within the groups
    r2: float


@dataclass(frozen=True)
class Spreads:
    """The spread of each group, and a test of whether they differ."""

    sizes: Vector  # each group's root mean squared distance from its centre; NaN if it is too small to tell
    p: float  # the p-value of the hypothesis that the spreads are equal


def level_sums(codes: Indices, count: int, x: Matrix) -> Matrix:
    """Return the sums of the rows of an n×p table in each of `count` groups, as a count × p matrix.

    `codes` has n entries, none of which is −1. It may also be draws × n, and the result then has the groups
    of each draw in turn.
    """
    draws = np.atleast_2d(codes)
    rows = (draws + count * np.arange(len(draws))[:, None]).T.ravel()
    starts = np.arange(0, draws.size + 1, len(draws))
    return np.asarray(sparse.csc_array((np.ones(draws.size), rows, starts), (count * len(draws), len(x))) @ x)


def contingency_table(rows: Indices, columns: Indices) -> Matrix:
    """Return the number of samples that have each pair of codes, given two lists of n codes without −1.

    The result is a dense matrix, so it suits few levels only.
    """
    return _pair_counts(rows, columns).toarray()


def _pair_counts(rows: Indices, columns: Indices) -> "sparse.csr_array[np.float64]":
    """Return the contingency table without its zeros, so that it never outgrows the samples."""
    shape = int(rows.max(initial=-1)) + 1, int(columns.max(initial=-1)) + 1
    table = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape)
    table.sum_duplicates()  # This also sorts each row's entries.
    return table


def level_means(x: Matrix, codes: Indices) -> tuple[Matrix, Matrix]:
    """Return each group's first row of an n×p table, and the group's mean less that row.

    Both are groups × p, and their sum is the means. The second is exactly 0 for a variable that is constant
    within the group.
    """
    known = np.flatnonzero(codes >= 0)
    count = codes.max() + 1
    first = x[known[np.unique(codes[known], return_index=True)[1]]]
    sums = np.zeros(first.shape)
    for block in row_blocks(len(known), x.shape[1], at_least=4 * count):
        rows = known[block]
        sums += level_sums(codes[rows], count, x[rows] - first[codes[rows]])
    return first, sums / np.bincount(codes[known])[:, None]


def separation(z: Matrix, codes: Indices) -> Separation:
    """Return PERMANOVA's F and R² on the Euclidean distances in an n×p table. No code may be −1."""
    n = len(z)
    sizes = np.bincount(codes)
    means = np.add(*level_means(z, codes))
    between = float(sizes @ np.sum((means - sizes @ means / n) ** 2, axis=1))
    within = float(_squared_distances(z, means, codes).sum())
    f = None
    if within > TIE**2 * between:
        f = between / (len(sizes) - 1) / (within / (n - len(sizes)))
    total = between + within
    return Separation(f, between / total if total else 0.0)


def spreads(z: Matrix, codes: Indices) -> Spreads:
    """Compare the groups' spreads in an n×p table by O'Brien's test (1979).

    The test is on the rows' squared distances to their groups' centres. Plain distances within a small group
    depend on each other, and a test of those finds differences in noise.
    """
    sizes = np.bincount(codes)
    squares = _squared_distances(z, np.add(*level_means(z, codes)), codes)
    totals = np.bincount(codes, squares)
    enough = sizes >= FEWEST_FOR_SPREAD
    found = np.where(enough, np.sqrt(totals / np.maximum(sizes - 1, 1)), np.nan)
    if enough.sum() < 2:
        return Spreads(found, 1.0)
    m = sizes[codes].astype(float)
    transformed = ratio((m - 1.5) * m * squares - totals[codes] / 2, (m - 1) * (m - 2))
    share = eta_squared(np.where(enough[codes], codes, -1), ratio(transformed, totals.sum())[:, None])[0]
    return Spreads(found, share_p_value(share, int(sizes[enough].sum()), int(enough.sum())))


def _squared_distances(z: Matrix, centres: Matrix, codes: Indices) -> Vector:
    """Return each row's squared distance from the centre of its group."""
    squares = np.empty(len(z))
    for rows in row_blocks(*z.shape):
        squares[rows] = np.sum((z[rows] - centres[codes[rows]]) ** 2, axis=1)
    return squares


def smallest_p(codes: Indices, strata: Indices) -> float:
    """Return the lowest p-value that a permutation test could give, for n codes and n strata.

    This is the chance that a permutation within the strata gives the same partition again.
    """
    table = _pair_counts(codes, strata)
    arrangements = gammaln(np.bincount(strata) + 1).sum() - gammaln(table.data + 1).sum()
    # Groups with the same count in every stratum can swap their labels.
    swappable = Counter(
        (table.indices[start:stop].tobytes(), table.data[start:stop].tobytes())
        for start, stop in pairwise(table.indptr)
    )
    relabellings = gammaln(np.array(list(swappable.values())) + 1).sum()
    return min(float(np.exp(relabellings - arrangements)), 1.0)


def permanova_p(
    z: Matrix, codes: Indices, strata: Indices, *, progress: Progress = no_progress
) -> tuple[float, int]:
    """Return PERMANOVA's p-value, and the number of seeded permutations within the strata that gave it.

    The statistic is F₂ of Anderson, Walsh, Clarke, Gorley and Guerra-Castro (2017), which allows each group a
    spread of its own. For groups of one size it is the usual F. The n×p table `z` must be roughly centred.
    """
    n, p = z.shape
    sizes = np.bincount(codes)
    count = int(np.clip(CELL_BUDGET // z.size, FEWEST_PERMUTATIONS, MOST_PERMUTATIONS))
    count -= (count + 1) % 100  # With 199, 299, … permutations, p is a round number.
    centre = z.mean(axis=0)
    lengths = np.einsum("ij,ij->i", z, z)
    rng = np.random.default_rng(0)

    def statistic(draws: Indices) -> Vector:
        """Return F₂/(1 + F₂) of each draw, which is finite even if nothing varies within the groups."""
        sums = level_sums(draws, len(sizes), z).reshape(-1, len(sizes), p)
        between = np.sum((sums - sizes[:, None] * centre) ** 2, axis=2) @ (1 / sizes)
        squares = level_sums(draws, len(sizes), lengths[:, None]).reshape(-1, len(sizes))
        squares = np.maximum(squares - np.sum(sums**2, axis=2) / sizes, 0)
        pooled = ratio(squares.sum(axis=1, keepdims=True), n - len(sizes))
        variances = np.where(sizes >= FEWEST_FOR_SPREAD, squares / np.maximum(sizes - 1, 1), pooled)
        return ratio(between, between + variances @ (1 - sizes / n))

    observed = statistic(codes)[0]
    as_large = 0
    # Sorted by stratum and then at random, each stratum's rows come in a new order.
    places = np.argsort(strata, kind="stable")
    for batch in row_blocks(count, max(n, len(sizes) * p), cells=int(BATCH_CELLS)):
        draws = np.tile(codes, (batch.stop - batch.start, 1))
        if strata.any():
            draws[:, places] = codes[np.argsort(strata + rng.random(draws.shape), axis=1)]
        else:
            rng.permuted(draws, axis=1, out=draws)
        as_large += int(np.sum(statistic(draws) >= observed * (1 - TIE)))
        progress(batch.stop / count)
    return max((as_large + 1) / (count + 1), smallest_p(codes, strata)), count


def confounding(codes: Indices, batches: Indices) -> float:
    """Return the share of the groups' differences that lies between batches, for n codes of each.

    It is φ² / (groups − 1) of their contingency table, and runs from 0 to 1.
    """
    known = codes >= 0
    group_sizes = np.bincount(codes[known])
    batch_sizes = np.bincount(batches[known])
    pairs = _pair_counts(codes[known], batches[known]).tocoo()
    phi2 = np.sum(pairs.data**2 / (group_sizes[pairs.row] * batch_sizes[pairs.col])) - 1
    return float(np.clip(phi2 / max(len(group_sizes) - 1, 1), 0, 1))
