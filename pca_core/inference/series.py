"""Rows that follow each other in time, where each resembles the one before and so is not new evidence.

Times, units and groups are given as one code for each row. Codes count from 0 and leave no number out.
"""

import numpy as np

from pca_core.arrays import Indices, Matrix, ratio
from pca_core.groups.replicates import independent_variables, unit_means

FEWEST_TIMES = 10  # With fewer times, a serial correlation cannot be told from chance.
# A correlation of 0.3 nearly doubles the variance of a mean. Even 0.1 makes a test of one variable at 5%
# reject 8% of the time, so it counts where the table is large enough to tell it from chance.
ALWAYS_SERIAL = 0.3
NEVER_SERIAL = 0.1
CHANCE_SDS = 3


def serial_correlation(x: Matrix, times: Indices, groups: Indices) -> float:
    """Return the median lag-1 autocorrelation of an n×p table's variables, or 0 if it is too small.

    Rows of one time are averaged. Removing the groups' means lowers the correlation of independent rows by
    about groups/times, which is added back.
    """
    z = unit_means(x - unit_means(x, groups)[groups], times)
    z = ratio(z, np.abs(z).max(axis=0))
    z = z[:, z.any(axis=0)]
    if not z.size:
        return 0.0
    z /= np.linalg.norm(z, axis=0)
    found = float(np.median(np.sum(z[1:] * z[:-1], axis=0)) + (groups.max() + 1) / len(z))
    by_chance = CHANCE_SDS / np.sqrt(len(z) * independent_variables(z))
    return min(found, 1.0) if found > np.clip(by_chance, NEVER_SERIAL, ALWAYS_SERIAL) else 0.0


def run_side_by_side(times: Indices, units: Indices) -> bool:
    """Return True if the units were followed over the same period, and not one after the other."""
    first = np.full(units.max() + 1, times.max())
    last = np.zeros(units.max() + 1, np.intp)
    np.minimum.at(first, units, times)
    np.maximum.at(last, units, times)
    # On average, more than two units are being followed at any time.
    return bool(np.sum(last - first) > 2 * times.max())
