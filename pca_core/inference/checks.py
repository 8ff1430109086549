"""Evidence that a plot may mislead. A check that finds nothing returns None, False or an empty result."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Mask, Matrix, Vector
from pca_core.decomposition import Decomposition
from pca_core.fit.variables import eta_squared, supplementary_correlations
from pca_core.prepare.table_kinds import holds_counts

# These rules of thumb keep the checks silent on the sound tables of tests/pca_core/inference/test_checks.py.

# A dominant variable holds this share of the total sum of squares, and so many times that of the next.
DOMINANT_SHARE = 0.75
DOMINANT_RATIO = 10

MIN_FOR_INFLUENCE = 8  # samples
# "A few samples" are one in SAMPLES_PER_INFLUENTIAL, but at least 1 and at most MAX_INFLUENTIAL.
MAX_INFLUENTIAL = 5
SAMPLES_PER_INFLUENTIAL = 20
INFLUENTIAL_SHARE = 0.5  # the share of a component's variance that they hold together
INFLUENTIAL_SHARE_EACH = 0.05  # the share that each must hold to be named
INFLUENTIAL_SDS = 6  # how far out they lie, in standard deviations of the other samples' scores
COMPONENTS_AT_ONCE = 10  # Scores are computed for so many components at a time, to bound the memory.

RARE_SHARE = 0.02  # A level with less than this share of the samples is rare.
# A level with less than SMALL_SHARE of the samples is rare if it makes LEVEL_CONTRIBUTION of a component.
SMALL_SHARE = 0.05
LEVEL_CONTRIBUTION = 0.25

MOST_CLASSES = 10  # the highest number that is taken for the code of a class
ROWS_PER_CLASS = 3  # the fewest rows in each class; or on average, if the variable is named like a class
FEWEST_ROWS_IF_NAMED = 8
FEWEST_ROWS_IF_UNNAMED = 10
# If more variables look like codes, or more than one in VARIABLES_PER_CODE, they are ratings or counts.
MOST_CODES = 3
VARIABLES_PER_CODE = 3
FEW_CLASSES = 3  # A lone code at the table's edge with no more levels than this needs no further evidence.
# With more levels, its η² with some other variable must exceed their r² by BEYOND_TREND, on enough rows.
BEYOND_TREND = 0.3
FEWEST_ROWS_TO_SEPARATE = 50

# A transposed table is wide: it has WIDE_RATIO times more columns than rows, and at least WIDE_COLUMNS.
WIDE_RATIO = 2
WIDE_COLUMNS = 10
ROW_SIZE_RATIO = 4  # Its largest row is also so many times the size of its smallest.
# Or else it has the shape of a count matrix of genes.
MIN_GENES = 2000
GENES_PER_SAMPLE = 20
ZERO_GENE_SHARE = 0.05  # the share of the rows whose median is 0
# In logarithms, the variance between its rows is this share of all, and so many times that between columns.
ROW_VARIANCE_SHARE = 0.5
ROW_VARIANCE_RATIO = 10
LOG_OFFSET_QUANTILE = 0.05  # This quantile of the positive values is added, so that zeros have a logarithm.

# These bound the time on a large table, of which only a part is looked at.
CELLS_FOR_CODES = 2_000_000
FEWEST_ROWS_FOR_CODES = 20
SEPARATION_ROWS = 5000
SEPARATION_COLUMNS = 1000
TRANSPOSED_ROWS = 2000
TRANSPOSED_COLUMNS = 500


@dataclass(frozen=True)
class Dominance:
    """A variable that holds most of the total sum of squares, and its share."""

    variable: int
    share_of_total: float


@dataclass(frozen=True)
class Influence:
    """A component that is mostly the work of a few rows."""

    component: int
    rows: tuple[int, ...]  # the most influential first
    share: float  # the share of the component's variance that those rows hold


def dominant_variable(d: Decomposition) -> Dominance | None:
    """Return the variable that holds most of the total, and far more than any other, or None.

    That comes from its units of measurement, so variables that are scaled to a variance of 1 have none.
    """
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
    """Return the first of k components that is mostly the work of a few far-out samples, or None.

    `x` is the n×p table that `d` was fitted to.
    """
    d.check_count(k)
    n = len(x)
    if n < MIN_FOR_INFLUENCE:
        return None
    few = int(np.clip(n // SAMPLES_PER_INFLUENTIAL, 1, MAX_INFLUENTIAL))
    for start in range(0, k, COMPONENTS_AT_ONCE):
        components = range(start, min(start + COMPONENTS_AT_ONCE, k))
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
    """Return a mask of the p columns that are rare levels of categories.

    Such a level has so few samples that it could make a component, or is small and does make much of one of
    the first k.
    """
    makes_one = np.max(d.axes[:, :k] ** 2, axis=1) >= LEVEL_CONTRIBUTION
    shares = d.origin  # The mean of a level's indicator is its share of the samples.
    has_one_sample = shares * d.n_samples < 1.5
    is_rare = (shares < RARE_SHARE) | has_one_sample | (makes_one & (shares < SMALL_SHARE))
    return d.is_level & d.active & is_rare


def class_codes(x: Matrix, *, named: Sequence[int] = ()) -> list[int]:
    """Return the columns of an n×p table of measurements that number a few classes from 0 or 1.

    Ratings and small counts look the same. So a code must also come in blocks of rows, or else stand alone at
    the edge of the table, with few levels or with levels that tell the samples apart. The columns that are
    `named` like classes need only whole values that repeat. NaN is allowed.
    """
    n, p = x.shape
    found = {j for j in named if _has_repeated_whole_values(x[:, j])}
    some = _spaced(x, max(FEWEST_ROWS_FOR_CODES, CELLS_FOR_CODES // p))
    small = np.isnan(some) | ((some >= 0) & (some <= MOST_CLASSES) & (some == np.rint(some)))
    varying = np.fmax.reduce(some, axis=0) > np.fmin.reduce(some, axis=0)
    candidates = np.flatnonzero(small.all(axis=0) & varying).tolist()
    if n < FEWEST_ROWS_IF_UNNAMED or len(candidates) > min(MOST_CODES, p // VARIABLES_PER_CODE):
        return sorted(found)
    for j in candidates:
        codes = x[:, j][~np.isnan(x[:, j])]
        levels, sizes = np.unique(codes, return_counts=True)
        numbered = levels[0] in (0, 1) and np.array_equal(levels, levels[0] + np.arange(len(levels)))
        if not numbered or sizes.min() < ROWS_PER_CLASS:
            continue
        in_blocks = np.count_nonzero(np.diff(codes)) == len(levels) - 1
        alone = len(candidates) == 1 and j in (0, p - 1)
        if in_blocks or (
            alone and (len(levels) <= FEW_CLASSES or _separates(_spaced(some, SEPARATION_ROWS), j))
        ):
            found.add(j)
    return sorted(found)


def _has_repeated_whole_values(column: Vector) -> bool:
    if len(column) < FEWEST_ROWS_IF_NAMED or (column % 1 > 0).any():
        return False
    return ROWS_PER_CLASS * len(np.unique(column)) <= len(column)


def _separates(x: Matrix, j: int) -> bool:
    """Return True if the levels of column j act as classes: they explain another, but not as a trend."""
    x = x[~np.isnan(x).any(axis=1)]
    codes = x[:, j]
    others = np.delete(x, j, axis=1)[:, :SEPARATION_COLUMNS]
    if len(x) < FEWEST_ROWS_TO_SEPARATE:
        return False
    beyond_trend = eta_squared(codes.astype(int), others) - supplementary_correlations(codes, others) ** 2
    return bool(beyond_trend.max() > BEYOND_TREND)


def looks_transposed(x: Matrix) -> bool:
    """Return True if the rows of an n×p table differ in size, as variables do, while its columns do not.

    That is also true of, say, firms by years. So the table must be wide too, or else have the shape of a
    count matrix of genes: thousands of rows, many of them all zero, by a few columns. NaN is allowed.
    """
    n, p = x.shape
    some = _spaced(_spaced(x, TRANSPOSED_ROWS).T, TRANSPOSED_COLUMNS).T
    # Keep the columns, and then the rows, that have most of their cells.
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
    logs = np.log(some + np.quantile(some[some > 0], LOG_OFFSET_QUANTILE))
    by_row = np.nanmean(logs, axis=1).var()
    by_column = np.nanmean(logs, axis=0).var()
    return bool(by_row > max(ROW_VARIANCE_SHARE * np.nanvar(logs), ROW_VARIANCE_RATIO * by_column))


def _spaced(x: Matrix, most: int) -> Matrix:
    """Return up to `most` evenly spaced rows, without a copy."""
    return x[:: -(-len(x) // most)]
