"""How far a cell lies from the central values of its column, which a few wrong cells cannot move."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtrit

from pca_core.arrays import Indices, Matrix, Vector, ratio

# Rules of thumb for how many values are "a few". More than that, far out together, are a group.
FEW, FEW_SHARE, LARGEST_SHARE = 5, 0.1, 0.25
RANGE_EFFICIENCY = 0.5  # the central range of n normal values is about as precise as the deviation of n/2


def few_of(n: Indices | int) -> Indices:
    """Return how many of n values may be outliers: five or a tenth, but never over a quarter."""
    return np.minimum(np.maximum(FEW, FEW_SHARE * n), LARGEST_SHARE * n).astype(np.intp)


@dataclass(frozen=True)
class CentralRanges:
    """A column's central range holds all its values but the few lowest and the few highest.

    Each field has one entry for each column.
    """

    low: Vector
    median: Vector
    high: Vector
    step: Vector  # the smallest difference between two values, such as 1 for counts and ratings
    normal_width: Vector  # of the same range of normal values, in standard deviations

    @classmethod
    def of(cls, x: Matrix) -> "CentralRanges":
        """Return the ranges of a table, in which NaN is a gap."""
        ordered, columns = np.sort(x, axis=0), np.arange(x.shape[1])  # NaN is sorted last
        counts = np.sum(~np.isnan(x), axis=0).clip(1)
        cut = few_of(counts)
        low, high = ordered[cut, columns], ordered[counts - 1 - cut, columns]
        median = (ordered[(counts - 1) // 2, columns] + ordered[counts // 2, columns]) / 2
        steps = np.diff(ordered, axis=0)
        step = np.min(steps, axis=0, where=steps > 0, initial=np.inf)
        position = (counts - cut - 3 / 8) / (counts + 1 / 4)  # of `high`, by Blom's formula
        return cls(low, median, high, np.where(high > low, step, 0), 2 * ndtri(position))

    def distances(self, x: Matrix) -> Matrix:
        """Return each cell's distance from its column's median, in robust standard deviations.

        It is 0 for a gap, and in a column whose central values are all equal. A column that is positive may
        have a long upper tail, so its high cells are judged on the log scale.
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
    """Return the distance that any of so many normal cells passes at this rate (Bonferroni).

    Student's t allows for the roughness of a range that comes from few rows.
    """
    return float(-stdtrit(RANGE_EFFICIENCY * independent_rows, error_rate / (2 * cells)))
