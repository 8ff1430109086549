"""What a test of groups may count as independent: the rows, or the means of replicates.

Codes give each row's group. They count from 0 and leave no number out, and −1 is no group.
"""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Matrix, Vector, renumbered
from pca_core.groups.group_means import counts_and_means, group_means
from pca_core.groups.group_tests import anova_p_values
from pca_core.groups.replicates import is_nested

PAIRED_SHARE = 0.5  # Groups are compared within the units if this share of the units has several groups.


@dataclass(frozen=True)
class Observations:
    """The m independent observations that n rows amount to."""

    of_row: Indices  # each row's observation, or −1 if it is not compared
    codes: Indices  # each observation's group
    strata: Indices  # each observation's batch or unit, within which the groups are compared
    are_means: bool = False  # whether the observations are means of replicates, rather than rows
    are_paired: bool = False  # whether the groups are compared within each unit, and not between the units

    def of(self, x: Matrix) -> Matrix:
        """Return the m×p observations of an n×p table. A mean skips NaN, and is NaN if it has no value."""
        known = self.of_row >= 0
        x = x if known.all() else x[known]
        if not self.are_means:
            return x
        counts, means = counts_and_means(x, self.of_row[known])
        return np.where(counts > 0, means, np.nan)

    def anova_p(self, x: Matrix) -> Vector:
        """Return, for each column of an n×p table, the p-value that the groups have one mean."""
        return anova_p_values(group_means(self.of(x - x[0]), self.codes, self.strata))


def observations(codes: Indices, units: Indices | None, batches: Indices | None) -> Observations:
    """Return the observations of n rows, given their groups and, if they have any, their units and batches.

    With units, there is one mean for each group in each unit, and groups that vary within most units are
    compared within them. But if every group lies inside one unit, the rows are its only replicates, and so
    are the observations, as they are without units.
    """
    rows = np.flatnonzero(codes >= 0)
    of_row = np.full(len(codes), -1)
    count = int(codes.max()) + 1
    codes = codes[rows]
    strata = np.zeros(len(rows), np.intp) if batches is None else renumbered(batches[rows])
    if units is None or is_nested(codes, units[rows]):
        of_row[rows] = np.arange(len(rows))
        return Observations(of_row, codes, strata)
    units = renumbered(units[rows])
    pairs, first, of_row[rows] = np.unique(units * count + codes, return_index=True, return_inverse=True)
    unit_of, group_of = np.divmod(pairs, count)
    if np.mean(np.bincount(unit_of) > 1) >= PAIRED_SHARE:
        return Observations(of_row, group_of, unit_of, are_means=True, are_paired=True)
    # The means of a unit that has several groups resemble each other, which can only weaken the test.
    of_means = strata[first] if is_nested(units, strata) else np.zeros(len(pairs), np.intp)
    return Observations(of_row, group_of, of_means, are_means=True)
