"""What a test of groups may count as independent: the rows, or the means of replicates.

Codes count from 0 and leave none out; −1 is no group.
"""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Matrix, Vector, renumbered
from pca_core.groups.group_means import counts_and_means, group_means
from pca_core.groups.group_tests import anova_p_values
from pca_core.groups.replicates import is_nested


@dataclass(frozen=True)
class Observations:
    of_row: Indices  # each row's observation, or −1 if it is not compared
    codes: Indices  # each observation's group
    strata: Indices  # each observation's batch or unit, within which the groups are compared
    are_means: bool = False  # of replicates, and not the rows themselves
    are_paired: bool = False  # whether the groups are compared within each unit, and not between the units

    def of(self, x: Matrix) -> Matrix:
        """Return the observations of a table's rows. NaN is skipped, and stays where nothing else is."""
        known = self.of_row >= 0
        x = x if known.all() else x[known]
        if not self.are_means:
            return x
        counts, means = counts_and_means(x, self.of_row[known])
        return np.where(counts > 0, means, np.nan)

    def anova_p(self, x: Matrix) -> Vector:
        """Return each column's p-value that the groups have one mean."""
        return anova_p_values(group_means(self.of(x - x[0]), self.codes, self.strata))


def observations(codes: Indices, units: Indices | None, batches: Indices | None) -> Observations:
    """Return the rows themselves, or one mean for each group in each unit.

    A group that varies within most units is compared within them. The rows of one unit are the only
    replicates of a group that lies inside it.
    """
    rows, of_row = np.flatnonzero(codes >= 0), np.full(len(codes), -1)
    codes, count = codes[rows], int(codes.max()) + 1
    strata = np.zeros(len(rows), np.intp) if batches is None else renumbered(batches[rows])
    if units is None or is_nested(codes, units[rows]):
        of_row[rows] = np.arange(len(rows))
        return Observations(of_row, codes, strata)
    units = renumbered(units[rows])
    pairs, first, of_row[rows] = np.unique(units * count + codes, return_index=True, return_inverse=True)
    unit_of, group_of = np.divmod(pairs, count)
    if np.mean(np.bincount(unit_of) > 1) >= 0.5:
        return Observations(of_row, group_of, unit_of, are_means=True, are_paired=True)
    # The means of a unit that has several groups are alike, which can only weaken the test.
    of_means = strata[first] if is_nested(units, strata) else np.zeros(len(pairs), np.intp)
    return Observations(of_row, group_of, of_means, are_means=True)
