"""Rows that follow each other in time, where each resembles the one before and so is no new evidence.

Codes count from 0 and leave none out.
"""

import numpy as np

from pca_core.arrays import Indices, Matrix, ratio
from pca_core.replicates import unit_means

FEWEST_TIMES = 10  # with fewer, a serial correlation cannot be told from chance
# A correlation of 0.3 nearly doubles the variance of a mean. In a long series, 0.1 can be told from chance,
# and already makes a test at 5% reject 8% of the time.
ALWAYS_SERIAL, NEVER_SERIAL, CHANCE_SDS = 0.3, 0.1, 3


def serial_correlation(x: Matrix, times: Indices, groups: Indices) -> float:
    """Return the median variable's correlation with its value at the time before, within the groups.

    Rows of one time are averaged. Removing the groups' means lowers the correlation of independent rows by
    about groups/times, which is added back.
    """
    z = unit_means(x - unit_means(x, groups)[groups], times)
    z = ratio(z, np.abs(z).max(axis=0))
    z = z[:, z.any(axis=0)]
    if not z.size:
        return 0.0
    correlations = np.sum(z[1:] * z[:-1], axis=0) / np.sum(z**2, axis=0)
    return float(min(np.median(correlations) + (groups.max() + 1) / len(z), 1))


def smallest_serial_correlation(times: int) -> float:
    """Return the serial correlation above which so many times count as a series."""
    return float(np.clip(CHANCE_SDS / np.sqrt(times), NEVER_SERIAL, ALWAYS_SERIAL))


def run_side_by_side(times: Indices, units: Indices) -> bool:
    """Return True if the units were followed over the same period, and not one after the other."""
    first, last = np.full(units.max() + 1, times.max()), np.zeros(units.max() + 1, np.intp)
    np.minimum.at(first, units, times)
    np.maximum.at(last, units, times)
    return bool(np.sum(last - first) > 2 * times.max())
