"""How groups of samples differ. Codes count from 0 and leave none out; −1 is no group."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.special import betainc, gammaln

from pca_core.arrays import Indices, Matrix, Progress, Vector, no_progress, ratio, row_blocks
from pca_core.variables import group_shares, share_p_value

# Rules of thumb: permutations, within the cells that they may visit in all; and the cells held at once.
MOST_PERMUTATIONS, FEWEST_PERMUTATIONS, CELL_BUDGET, BATCH_CELLS = 999, 199, 1e9, 2e6
TIE = 1e-9  # relative: a permutation that gives the observed partition again counts as no smaller


@dataclass(frozen=True)
class Differences:
    means: Matrix  # groups × p
    overall: Vector
    v: Matrix  # groups × p
    varies: np.ndarray  # p: whether a variable can be tested


@dataclass(frozen=True)
class Separation:
    f: float | None  # None if nothing varies within the groups
    r2: float
    spreads: Vector  # each group's mean distance from its own centre; NaN for a single sample
    spreads_p: float  # that they are equal


def _sums(codes: Indices, count: int, x: Matrix) -> Matrix:
    """Of each group's rows. `codes` is n, or draws × n for a row of groups from each draw."""
    draws = np.atleast_2d(codes)
    rows = (draws + count * np.arange(len(draws))[:, None]).T.ravel()
    starts = np.arange(0, draws.size + 1, len(draws))
    return np.asarray(sparse.csc_array((np.ones(draws.size), rows, starts), (count * len(draws), len(x))) @ x)


def contingency_table(rows: Indices, columns: Indices) -> Matrix:
    """Count the samples that have each pair of codes, none of which is −1. It suits few levels only."""
    return _pair_counts(rows, columns).toarray()


def _pair_counts(rows: Indices, columns: Indices) -> "sparse.csr_array[np.float64]":
    """Return the contingency table without its zeros, so that it never outgrows the samples."""
    shape = int(rows.max(initial=-1)) + 1, int(columns.max(initial=-1)) + 1
    table = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape)
    table.sum_duplicates()  # which also sorts each row's entries
    return table


def level_means(x: Matrix, codes: Indices) -> tuple[Matrix, Matrix]:
    """A row of each group, and its mean less that row: exactly 0 for a variable that is constant in it."""
    known = np.flatnonzero(codes >= 0)
    count, first = codes.max() + 1, x[known[np.unique(codes[known], return_index=True)[1]]]
    sums = np.zeros(first.shape)
    for block in row_blocks(len(known), x.shape[1], at_least=4 * count):
        rows = known[block]
        sums += _sums(codes[rows], count, x[rows] - first[codes[rows]])
    return first, sums / np.bincount(codes[known])[:, None]


def differences(x: Matrix, codes: Indices) -> Differences:
    """Lebart's v-test of each group on each variable: (its mean − the mean) / √(s²/m · (n − m)/(n − 1))."""
    known = np.flatnonzero(codes >= 0)
    n, sizes, (first, rest) = len(known), np.bincount(codes[known])[:, None], level_means(x, codes)
    means = (first - first[0]) + rest
    overall, squares = (sizes * means).sum(axis=0) / n, np.zeros(x.shape[1])
    for block in row_blocks(n, x.shape[1]):
        squares += np.sum((x[known[block]] - first[0] - overall) ** 2, axis=0)
    v = ratio(means - overall, np.sqrt(squares / n / sizes * (n - sizes) / max(n - 1, 1)))
    return Differences(first + rest, first[0] + overall, v, squares > 0)


def adjusted_p_values(found: Differences, n: int, absorbed: int = 0) -> Matrix:
    """Of the t-test that each v stands for, adjusted over the variables (Benjamini and Hochberg).

    `absorbed` are the degrees of freedom that an adjustment has used up.
    """
    adjusted, freedom = np.ones(found.v.shape), n - 2 - absorbed
    if freedom < 1:
        return adjusted
    for row, v in zip(adjusted, found.v[:, found.varies], strict=True):
        p = betainc(freedom / 2, 0.5, (1 - v**2 / (n - 1)).clip(0, 1))
        order = np.argsort(-p)
        p[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
        row[found.varies] = p
    return adjusted


def separation(z: Matrix, codes: Indices) -> Separation:
    """PERMANOVA's statistics on Euclidean distances, and Anderson's comparison of the groups' spreads.

    Every row of `z` is in a group.
    """
    n, sizes, means = len(z), np.bincount(codes), np.add(*level_means(z, codes))
    between, squares = float(sizes @ np.sum((means - sizes @ means / n) ** 2, axis=1)), np.empty(n)
    for rows in row_blocks(*z.shape):
        squares[rows] = np.sum((z[rows] - means[codes[rows]]) ** 2, axis=1)
    within = float(squares.sum())
    f = between / (len(sizes) - 1) / (within / (n - len(sizes))) if within > TIE**2 * between else None
    # A sample pulls its own group's centre towards itself.
    distances, several = np.sqrt(squares * (sizes / np.maximum(sizes - 1, 1))[codes]), sizes > 1
    share = group_shares(np.where(several[codes], codes, -1), distances[:, None])[0]
    equal = share_p_value(share, int(sizes[several].sum()), int(several.sum())) if several.sum() > 1 else 1.0
    spreads = np.where(several, np.bincount(codes, distances) / sizes, np.nan)
    return Separation(f, between / (between + within or 1), spreads, equal)


def smallest_p(codes: Indices, strata: Indices) -> float:
    """The chance that a permutation within the strata gives the same partition: no p can be lower."""
    table = _pair_counts(codes, strata)
    arrangements = gammaln(np.bincount(strata) + 1).sum() - gammaln(table.data + 1).sum()
    # Groups with the same count in every stratum can swap their labels.
    alike = Counter(
        (table.indices[start:stop].tobytes(), table.data[start:stop].tobytes())
        for start, stop in pairwise(table.indptr)
    )
    relabellings = gammaln(np.array(list(alike.values())) + 1).sum()
    return min(float(np.exp(relabellings - arrangements)), 1.0)


def permanova_p(
    z: Matrix, codes: Indices, strata: Indices, *, progress: Progress = no_progress
) -> tuple[float, int]:
    """From seeded permutations of the codes within the strata, and their number. `z` is about centred."""
    (n, p), sizes = z.shape, np.bincount(codes)
    count = int(np.clip(CELL_BUDGET // z.size, FEWEST_PERMUTATIONS, MOST_PERMUTATIONS))
    count -= (count + 1) % 100  # so that p is a round number
    centre, rng = z.mean(axis=0), np.random.default_rng(0)

    def between(draws: Indices) -> Vector:
        sums = _sums(draws, len(sizes), z).reshape(-1, len(sizes), p) - sizes[:, None] * centre
        return np.asarray(np.sum(sums**2, axis=2) @ (1 / sizes))

    observed, as_large = between(codes)[0], 0
    members = np.split(np.argsort(strata, kind="stable"), np.cumsum(np.bincount(strata))[:-1])
    for batch in row_blocks(count, max(n, len(sizes) * p), cells=int(BATCH_CELLS)):
        draws = np.tile(codes, (batch.stop - batch.start, 1))
        for rows in members:
            draws[:, rows] = rng.permuted(draws[:, rows], axis=1)
        as_large += int(np.sum(between(draws) >= observed * (1 - TIE)))
        progress(batch.stop / count)
    return max((as_large + 1) / (count + 1), smallest_p(codes, strata)), count


def confounding(codes: Indices, batches: Indices) -> float:
    """The share of the groups' differences that lies between batches, from 0 to 1: φ² / (groups − 1)."""
    known = codes >= 0
    group_sizes, batch_sizes = np.bincount(codes[known]), np.bincount(batches[known])
    pairs = _pair_counts(codes[known], batches[known]).tocoo()
    phi2 = np.sum(pairs.data**2 / (group_sizes[pairs.row] * batch_sizes[pairs.col])) - 1
    return float(np.clip(phi2 / max(len(group_sizes) - 1, 1), 0, 1))
