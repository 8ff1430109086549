"""Evidence that a picture may mislead. Each check returns nothing when it does not apply."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Mask, Matrix
from pca_core.decomposition import Decomposition
from pca_core.fit.dependence import dependent_variables as dependent_variables
from pca_core.fit.variables import eta_squared, supplementary_correlations
from pca_core.prepare.table_kinds import holds_counts

MOST_CLASSES = 10

# These rules of thumb keep the checks silent on the sound tables of tests/pca_core/inference/test_checks.py.
DOMINANT_SHARE, DOMINANT_RATIO = 0.75, 10  # of the total sum of squares; to that of the next variable
MIN_FOR_INFLUENCE = 8  # samples
MAX_INFLUENTIAL, SAMPLES_PER_INFLUENTIAL = 5, 20  # what counts as a few samples
INFLUENTIAL_SHARE, INFLUENTIAL_SHARE_EACH = 0.5, 0.05  # of a component's variance: together, and singly
INFLUENTIAL_SDS = 6  # standard deviations of the other samples' scores
WIDE_RATIO, WIDE_COLUMNS, ROW_SIZE_RATIO = 2, 10, 4  # columns to rows; columns; largest row to smallest
MIN_GENES, GENES_PER_SAMPLE, ZERO_GENE_SHARE = 2000, 20, 0.05  # the shape of a count matrix of genes
ROW_VARIANCE_SHARE, ROW_VARIANCE_RATIO = 0.5, 10  # between rows, in logs: of all; to that between columns
RARE_SHARE, SMALL_SHARE, LEVEL_CONTRIBUTION = 0.02, 0.05, 0.25  # of the samples, twice; of a component


@dataclass(frozen=True)
class Dominance:
    variable: int
    share_of_total: float


@dataclass(frozen=True)
class Influence:
    component: int
    rows: tuple[int, ...]  # the most influential first
    share: float  # of the component's variance


def dominant_variable(d: Decomposition) -> Dominance | None:
    """A variable that holds most of the total, and far more than any other, through its units."""
    if d.scaling == "unit" or d.active.sum() < 2:
        return None
    second, first = np.argsort(d.sum_of_squares)[-2:]
    if d.is_level[first]:
        return None
    share = d.sum_of_squares[first] / d.total
    if share < DOMINANT_SHARE or d.sum_of_squares[first] < DOMINANT_RATIO * d.sum_of_squares[second]:
        return None
    return Dominance(int(first), float(share))


def influential_samples(x: Matrix, d: Decomposition, k: int) -> Influence | None:
    """The first of k components that is mostly the work of a few samples, far out from all the others."""
    d.check_count(k)
    n = len(x)
    if n < MIN_FOR_INFLUENCE:
        return None
    few = int(np.clip(n // SAMPLES_PER_INFLUENTIAL, 1, MAX_INFLUENTIAL))
    for start in range(0, k, 10):
        components = range(start, min(start + 10, k))
        for component, scores in zip(components, d.scores(x, components).T, strict=True):
            squares = (scores / d.singular_values[component]) ** 2
            top = np.argpartition(squares, -few)[-few:]
            top = top[np.argsort(-squares[top], kind="stable")]
            held = np.cumsum(squares[top])
            others = np.maximum(1 - held, 0) / (n - 1 - np.arange(1, few + 1))
            fires = np.flatnonzero((held > INFLUENTIAL_SHARE) & (squares[top] > INFLUENTIAL_SDS**2 * others))
            if len(fires):
                count = int(np.sum(squares[top[: fires[-1] + 1]] > INFLUENTIAL_SHARE_EACH))
                return Influence(component, tuple(top[:count].tolist()), float(held[count - 1]))
    return None


def rare_levels(d: Decomposition, k: int) -> Mask:
    """The levels of so few samples that they could make a component, or that do make much of the first k."""
    makes_one = np.max(d.axes[:, :k] ** 2, axis=1) >= LEVEL_CONTRIBUTION
    is_rare = (
        (d.origin < RARE_SHARE) | (d.origin * d.n_samples < 1.5) | (makes_one & (d.origin < SMALL_SHARE))
    )
    return d.is_level & d.active & is_rare


def class_codes(x: Matrix, *, named: Sequence[int] = ()) -> list[int]:
    """Variables that number a few classes from 0 or 1, in a table that is otherwise of measurements.

    Ratings and small counts look the same, so a code must also come in blocks of rows, or stand alone
    at the edge of the table with few levels or with levels that tell the samples apart. NaN is allowed.
    Variables that are `named` like classes need only whole values that repeat.
    """
    n, p = x.shape
    found = {j for j in named if n >= 8 and not (x[:, j] % 1 > 0).any() and 3 * len(np.unique(x[:, j])) <= n}
    some = _spaced(x, max(20, 2_000_000 // p))
    small = np.isnan(some) | ((some >= 0) & (some <= MOST_CLASSES) & (some == np.rint(some)))
    varying = np.fmax.reduce(some, axis=0) > np.fmin.reduce(some, axis=0)
    candidates = np.flatnonzero(small.all(axis=0) & varying).tolist()
    if n < 10 or len(candidates) > min(3, p // 3):
        return sorted(found)
    for j in candidates:
        codes = x[:, j][~np.isnan(x[:, j])]
        levels, sizes = np.unique(codes, return_counts=True)
        numbered = levels[0] in (0, 1) and np.array_equal(levels, levels[0] + np.arange(len(levels)))
        if not numbered or sizes.min() < 3:
            continue
        in_blocks = np.count_nonzero(np.diff(codes)) == len(levels) - 1
        alone = len(candidates) == 1 and j in (0, p - 1)
        if in_blocks or (alone and (len(levels) <= 3 or _separates(_spaced(some, 5000), j))):
            found.add(j)
    return sorted(found)


def _separates(x: Matrix, j: int) -> bool:
    """Whether the levels of variable j act as classes: they explain another variable, but not as a trend."""
    x = x[~np.isnan(x).any(axis=1)]
    codes, others = x[:, j], np.delete(x, j, axis=1)[:, :1000]
    if len(x) < 50:
        return False
    beyond_trend = eta_squared(codes.astype(int), others) - supplementary_correlations(codes, others) ** 2
    return bool(beyond_trend.max() > 0.3)


def looks_transposed(x: Matrix) -> bool:
    """Whether it is the rows that differ in size, as variables do, while the columns are alike.

    That is also true of, say, firms by years. So the table must be wide too, or else have the shape of
    a count matrix of genes: thousands of rows, many of them all zero, by a few columns. NaN is allowed.
    """
    n, p = x.shape
    some = _spaced(_spaced(x, 2000).T, 500).T
    some = np.abs(some[:, np.isnan(some).mean(axis=0) < 0.5])
    some = some[np.isnan(some).sum(axis=1) < some.shape[1] / 2]
    if min(some.shape) < 2 or not np.nanmax(some) > 0:
        return False
    size = np.nanmedian(some, axis=1)
    if p >= WIDE_RATIO * n and p >= WIDE_COLUMNS:
        shaped = size.max() > ROW_SIZE_RATIO * size.min()
    else:
        tall = n >= max(MIN_GENES, GENES_PER_SAMPLE * p)
        shaped = tall and np.mean(size == 0) > ZERO_GENE_SHARE and holds_counts(np.nan_to_num(some))
    if not shaped:
        return False
    logs = np.log(some + np.quantile(some[some > 0], 0.05))
    by_row, by_column = np.nanmean(logs, axis=1).var(), np.nanmean(logs, axis=0).var()
    return bool(by_row > max(ROW_VARIANCE_SHARE * np.nanvar(logs), ROW_VARIANCE_RATIO * by_column))


def _spaced(x: Matrix, most: int) -> Matrix:
    """At most so many rows, evenly spaced."""
    return x[:: -(-len(x) // most)]
