"""Tests for the kinds of table that have a usual preparation: compositions, skewed values and counts.

Each takes an n×p table, which may hold NaN. The thresholds are rules of thumb.
"""

import numpy as np

from pca_core.arrays import Matrix, Vector, first_cell, ratio
from pca_core.prepare.transforms import observed_means

FEWEST_ROWS = 5
# A composition has parts that add up to a whole.
FEWEST_PARTS = 3
TOTAL_TOLERANCE = 0.015  # Rounded parts may miss the whole by this share of it.
SHARE_WITH_TOTAL = 0.9  # the share of the rows that must add up
CLOSED = 0.2  # the largest spread of the row totals, over what unrelated variables would give
# A skewed table has long upper tails.
FEWEST_FOR_SKEW = 20  # samples
STRONG_SKEW = 1.5  # the skewness above which a tail is long
SHARE_SKEWED = 0.5  # the share of the variables that must have one
SKEW_LEFT = 0.75  # A logarithm helps if it leaves less than this share of the skewness.
# A table of counts has many things, of which some are far more abundant than others.
FEWEST_COUNTED = 10  # variables
ABUNDANCE_RATIO = 5  # the least ratio of the last decile of the variables' means to the first
# Unless FEWEST_ABUNDANT variables go above HIGHEST_RATING, the table holds ticks or ratings.
HIGHEST_RATING = 10
FEWEST_ABUNDANT = 5
TOTALS_CV = 0.05  # The row totals are uneven once their standard deviation is this share of their mean.


def skewness(x: Matrix) -> Vector:
    """Return each variable's third moment over its cubed standard deviation, or 0 if it is constant."""
    means, counts = observed_means(x)
    centred = np.nan_to_num(x - means)
    centred = ratio(centred, np.abs(centred).max(axis=0))
    squares = centred * centred
    return ratio(np.sqrt(counts) * np.sum(squares * centred, axis=0), squares.sum(axis=0) ** 1.5)


def is_closed(x: Matrix) -> bool:
    """Return True if the complete rows have nearly the same total, so that any cell follows from the rest."""
    x = x[~np.isnan(x).any(axis=1)]
    if len(x) < FEWEST_ROWS or x.shape[1] < FEWEST_PARTS:
        return False
    centred = x - x.mean(axis=0)
    centred = ratio(centred, np.abs(centred).max())
    totals = centred.sum(axis=1)
    spread = np.quantile(np.abs(totals - np.median(totals)), SHARE_WITH_TOTAL)
    return bool(spread < CLOSED * np.quantile(np.linalg.norm(centred, axis=1), SHARE_WITH_TOTAL))


def composition_total(x: Matrix) -> int | None:
    """Return 1 or 100 if the rows are the parts of such a whole, and None otherwise.

    The indicators of a single choice do not count as parts.
    """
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
    """Count the variables with a long upper tail that a logarithm shortens. Return 0 if under half do."""
    if len(x) < FEWEST_FOR_SKEW or (x < 0).any():
        return 0
    before = skewness(x)
    after = skewness(np.log1p(x) if (x == 0).any() else np.log(x))
    helped = int(np.sum((before > STRONG_SKEW) & (np.abs(after) < SKEW_LEFT * before)))
    return helped if helped >= SHARE_SKEWED * x.shape[1] else 0


def is_mostly_skewed(x: Matrix) -> bool:
    """Return True if most variables have a long upper tail."""
    return len(x) >= FEWEST_FOR_SKEW and bool(np.mean(skewness(x) > STRONG_SKEW) >= SHARE_SKEWED)


def holds_counts(x: Matrix) -> bool:
    """Return True if every value is a whole number of 0 or more."""
    return first_cell(x, lambda block: (block < 0) | (block % 1 > 0)) is None


def has_uneven_totals(x: Matrix) -> bool:
    """Return True for a table that counts many things, and more in some samples than in others."""
    if len(x) < FEWEST_ROWS or x.shape[1] < FEWEST_COUNTED or not holds_counts(x):
        return False
    means = observed_means(x)[0]
    totals = np.nansum(x, axis=1)
    varies = np.fmax.reduce(x, axis=0) > np.fmin.reduce(x, axis=0)
    if np.sum(varies & (np.fmax.reduce(x, axis=0) > HIGHEST_RATING)) < FEWEST_ABUNDANT:
        return False
    # Answers and marks share one answer scale, whereas some things are counted far more often than others.
    low, high = np.quantile(means[varies], [0.1, 0.9])
    return bool(high >= ABUNDANCE_RATIO * low and totals.std() >= TOTALS_CV * totals.mean())
