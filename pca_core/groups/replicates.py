"""Rows that are replicates of one unit, such as an animal, and so are not independent of each other.

Units and groups are given as one code for each row. Codes count from 0 and leave no number out.
"""

import numpy as np
from scipy.special import fdtrc

from pca_core.arrays import Indices, Matrix, ratio
from pca_core.groups.between_groups import level_means

# This is lenient. Taking rows for replicates only costs a test some degrees of freedom, whereas missing
# replicates makes its p-value false.
RESEMBLANCE_SIGNIFICANCE = 0.05


def unit_means(x: Matrix, units: Indices) -> Matrix:
    """Return the mean row of each unit in an n×p table, as a matrix of units × p."""
    return np.asarray(np.add(*level_means(x, units)))


def is_nested(inner: Indices, outer: Indices) -> bool:
    """Return True if the rows of each inner level all lie in one outer level, given n codes of each.

    Rows with an outer code of −1 take no part.
    """
    known = outer >= 0
    one_of_each = np.zeros(inner.max() + 1, np.intp)
    one_of_each[inner[known]] = outer[known]
    return bool(np.array_equal(one_of_each[inner[known]], outer[known]))


def independent_variables(z: Matrix) -> float:
    """Return how many independent variables the columns of a centred n×p table are worth.

    This is Box's factor tr(S)²/tr(S²), where S is their cross-product.
    """
    scatter = z.T @ z
    return float(np.trace(scatter) ** 2 / np.sum(scatter**2))


def resemblance(x: Matrix, units: Indices, groups: Indices) -> float:
    """Return the intraclass correlation of a unit's rows in an n×p table, or 0 if chance could give it.

    The means of the `groups`, in which the units are nested, are removed first. The test is the F test of a
    nested analysis of variance, summed over the standardised variables.
    """
    between_df = units.max() - groups.max()
    within_df = len(x) - units.max() - 1
    z = x - unit_means(x, groups)[groups]
    z = ratio(z, np.abs(z).max(axis=0))
    z = ratio(z, np.linalg.norm(z, axis=0))
    if min(between_df, within_df) < 1 or not z.any():
        return 0.0
    fitted = unit_means(z, units)[units]
    between = np.sum(fitted**2) / between_df
    within = np.sum((z - fitted) ** 2) / within_df
    independent = independent_variables(z)
    f = between / within if within else np.inf
    if fdtrc(between_df * independent, within_df * independent, f) >= RESEMBLANCE_SIGNIFICANCE:
        return 0.0
    return float((between - within) / (between + (len(x) / (units.max() + 1) - 1) * within))
