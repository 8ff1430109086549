"""Kinds of table that have a usual preparation. The tests allow NaN; their thresholds are rules of thumb."""

import numpy as np

from pca_core.arrays import Matrix, Vector, first_cell, ratio
from pca_core.prepare.transforms import observed_means

FEWEST_ROWS, FEWEST_PARTS = 5, 3
TOTAL_TOLERANCE, SHARE_WITH_TOTAL = 0.015, 0.9  # of the total, for rounded parts; of the rows
CLOSED = 0.2  # the spread of the row totals, over what unrelated variables would give
FEWEST_FOR_SKEW, STRONG_SKEW, SHARE_SKEWED = 20, 1.5, 0.5  # samples; the skewness; of the variables
SKEW_LEFT = 0.75  # of the skewness, at most, once the logarithm is taken
FEWEST_COUNTED = 10  # variables of a table that is taken for counts
ABUNDANCE_RATIO = 5  # between the last and the first decile of the variables' means
MOST_ON_A_SCALE, FEWEST_ABUNDANT = 10, 5  # with fewer variables above the first, it holds ticks or ratings
TOTALS_CV = 0.05  # the row totals' standard deviation over their mean, from which they are uneven


def skewness(x: Matrix) -> Vector:
    """Of each variable: the third moment over the cube of the deviation. 0 for a constant."""
    means, counts = observed_means(x)
    centred = np.nan_to_num(x - means)
    centred = ratio(centred, np.abs(centred).max(axis=0))
    squares = centred * centred
    return ratio(np.sqrt(counts) * np.sum(squares * centred, axis=0), squares.sum(axis=0) ** 1.5)


def is_closed(x: Matrix) -> bool:
    """Whether the complete rows have nearly the same total, so that any cell follows from the others."""
    x = x[~np.isnan(x).any(axis=1)]
    if len(x) < FEWEST_ROWS or x.shape[1] < FEWEST_PARTS:
        return False
    centred = x - x.mean(axis=0)
    centred = ratio(centred, np.abs(centred).max())
    totals = centred.sum(axis=1)
    spread = np.quantile(np.abs(totals - np.median(totals)), SHARE_WITH_TOTAL)
    return bool(spread < CLOSED * np.quantile(np.linalg.norm(centred, axis=1), SHARE_WITH_TOTAL))


def composition_total(x: Matrix) -> int | None:
    """1 or 100, if the rows are the parts of such a whole. Indicators of a single choice are not."""
    totals = x.sum(axis=1)
    totals = totals[~np.isnan(totals)]
    if (x < 0).any() or not is_closed(x):
        return None
    for whole in (1, 100):
        add_up = np.mean(np.abs(totals / whole - 1) <= TOTAL_TOLERANCE) >= SHARE_WITH_TOTAL
        if add_up and ((x > 0) & (x < whole)).any():
            return whole
    return None


def skewed_count(x: Matrix) -> int:
    """How many variables have a long upper tail that a logarithm would shorten; 0 unless most do."""
    if len(x) < FEWEST_FOR_SKEW or (x < 0).any():
        return 0
    before, after = skewness(x), skewness(np.log1p(x) if (x == 0).any() else np.log(x))
    helped = int(np.sum((before > STRONG_SKEW) & (np.abs(after) < SKEW_LEFT * before)))
    return helped if helped >= SHARE_SKEWED * x.shape[1] else 0


def is_mostly_skewed(x: Matrix) -> bool:
    """Return True if most variables have a long upper tail."""
    return len(x) >= FEWEST_FOR_SKEW and bool(np.mean(skewness(x) > STRONG_SKEW) >= SHARE_SKEWED)


def holds_counts(x: Matrix) -> bool:
    """Return True if every value is a whole number from 0."""
    return first_cell(x, lambda block: (block < 0) | (block % 1 > 0)) is None


def has_uneven_totals(x: Matrix) -> bool:
    """Return True for a table that counts many things, and more in some samples than in others."""
    if len(x) < FEWEST_ROWS or x.shape[1] < FEWEST_COUNTED or not holds_counts(x):
        return False
    means, totals = observed_means(x)[0], np.nansum(x, axis=1)
    varies = np.fmax.reduce(x, axis=0) > np.fmin.reduce(x, axis=0)
    if np.sum(varies & (np.fmax.reduce(x, axis=0) > MOST_ON_A_SCALE)) < FEWEST_ABUNDANT:
        return False
    # Answers and marks share one bounded scale, whereas some things are counted far more often than others.
    low, high = np.quantile(means[varies], [0.1, 0.9])
    return bool(high >= ABUNDANCE_RATIO * low and totals.std() >= TOTALS_CV * totals.mean())
