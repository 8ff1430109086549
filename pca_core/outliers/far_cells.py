"""How far a cell lies from the central values of its column, which a few wrong cells cannot move."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtrit

from pca_core.arrays import Indices, Matrix, Vector, ratio

# Rules of thumb for how many values are "a few". More than that, far out together, are a group.
FEW = 5
FEW_SHARE = 0.1
LARGEST_SHARE = 0.25
# The central range of n normal values is about as precise as the standard deviation of n/2 of them.
RANGE_EFFICIENCY = 0.5


def few_of(n: Indices | int) -> Indices:
    """Return how many of n values may be outliers: five or a tenth, but never over a quarter."""
    return np.minimum(np.maximum(FEW, FEW_SHARE * n), LARGEST_SHARE * n).astype(np.intp)


@dataclass(frozen=True)
class CentralRanges:
    """The central range of each of p columns, which holds all its values but the few lowest and highest.

    Each field has one entry for each column.
    """

    low: Vector
    median: Vector
    high: Vector
    step: Vector  # the smallest difference between two values, such as 1 for counts and ratings
    normal_width: Vector  # the width of the same range of normal values, in standard deviations

    @classmethod
    def of(cls, x: Matrix) -> "CentralRanges":
        """Return the ranges of an n×p table, in which NaN is a gap."""
        ordered = np.sort(x, axis=0)  # NaN is sorted last.
        columns = np.arange(x.shape[1])
        counts = np.sum(~np.isnan(x), axis=0).clip(1)
        cut = few_of(counts)
        low = ordered[cut, columns]
        high = ordered[counts - 1 - cut, columns]
        median = (ordered[(counts - 1) // 2, columns] + ordered[counts // 2, columns]) / 2
        steps = np.diff(ordered, axis=0)
        step = np.min(steps, axis=0, where=steps > 0, initial=np.inf)
        position = (counts - cut - 3 / 8) / (counts + 1 / 4)  # the quantile of `high`, by Blom's formula
        return cls(low, median, high, np.where(high > low, step, 0), 2 * ndtri(position))

    def distances(self, x: Matrix) -> Matrix:
        """Return the m×p distances of cells from their columns' medians, in robust standard deviations.

        A distance is 0 for a gap, and in a column whose central values are all equal. A column that is
        positive may have a long upper tail, so its high cells are judged by their logarithms.
        """
        # Rounded values stand for a range that is one step wider than they show.
        width = self.high - self.low + self.step
        distances = np.abs(x - self.median) * ratio(self.normal_width, width)
        with np.errstate(all="ignore"):
            log_width = np.log1p(width / (self.low + self.step))
            logs = np.log1p((x - self.median) / (self.median + self.step)) * (self.normal_width / log_width)
        is_positive = (self.low >= 0) & (width > 0)
        return np.fmax(np.where(is_positive & (x > self.median), logs, distances), 0)


def chance_limit(cells: int, independent_rows: int, error_rate: float) -> float:
    """Return the distance that the farthest of so many normal cells exceeds at this rate (Bonferroni).

    Student's t allows for the roughness of a range that comes from few rows.
    """
    return float(-stdtrit(RANGE_EFFICIENCY * independent_rows, error_rate / (2 * cells)))
