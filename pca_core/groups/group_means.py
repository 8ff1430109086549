"""Each group's mean and spread in every variable, on the cells that were measured. NaN is skipped.

Codes give each row's group. They count from 0 and leave no number out. Strata are batches or subjects, whose
own effects are allowed for.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Matrix, Vector, ratio, row_blocks
from pca_core.groups.between_groups import level_sums

# Solving for the groups' effects stops at this relative error. Fewer degrees of freedom than this are none.
TOLERANCE = 1e-10


@dataclass(frozen=True)
class GroupMeans:
    """The groups' means, and what a test of them needs. Each field is groups × variables."""

    counts: Matrix  # the number of measured cells
    means: Matrix  # 0 where a group has no measured cell
    squares: Matrix  # the sum of the squared residuals
    freedoms: Matrix  # the residuals' degrees of freedom
    efficiencies: Matrix  # the share of a group's difference from the rest that the strata leave to be seen

    @property
    def overall(self) -> Vector:
        """Each variable's mean over all the groups."""
        return ratio(np.sum(self.counts * self.means, axis=0), self.counts.sum(axis=0))

    @property
    def between(self) -> Matrix:
        """Each group's part of the sum of squares between the groups."""
        return self.counts * (self.means - self.overall) ** 2

    @property
    def pooled_variances(self) -> Vector:
        """Each variable's residual variance, pooled over the groups."""
        return ratio(self.squares.sum(axis=0), self.freedoms.sum(axis=0))


def counts_and_means(x: Matrix, codes: Indices) -> tuple[Matrix, Matrix]:
    """Return the number of each group's measured cells in an n×p table, and their mean.

    Both are groups × p. The mean of no cells is 0.
    """
    count = int(codes.max()) + 1
    counts, sums = np.zeros((2, count, x.shape[1]))
    for rows in row_blocks(*x.shape, at_least=4 * count):
        measured = ~np.isnan(x[rows])
        counts += level_sums(codes[rows], count, measured.astype(float))
        sums += level_sums(codes[rows], count, np.where(measured, x[rows], 0))
    return counts, ratio(sums, counts)


def group_means(x: Matrix, codes: Indices, strata: Indices) -> GroupMeans:
    """Return the groups' means in an n×p table, given each row's group and stratum.

    Each variable is fitted as a group's effect plus a stratum's, jointly and by least squares. Removing the
    strata's means first would also remove a part of the groups' differences.
    """
    count = int(codes.max()) + 1
    pairs, pair_of = np.unique(strata * count + codes, return_inverse=True)
    stratum_of, group_of = np.divmod(pairs, count)
    counts, means = counts_and_means(x, pair_of)
    in_stratum = level_sums(stratum_of, stratum_of[-1] + 1, counts)[stratum_of]

    def by_group(of_pairs: Matrix) -> Matrix:
        return level_sums(group_of, count, of_pairs)

    def stratum_means(of_pairs: Matrix) -> Matrix:
        return ratio(level_sums(stratum_of, stratum_of[-1] + 1, counts * of_pairs)[stratum_of], in_stratum)

    def within_strata(of_pairs: Matrix) -> Matrix:
        return by_group(counts * (of_pairs - stratum_means(of_pairs)))

    sizes = by_group(counts)
    rest = 1 - ratio(sizes, sizes.sum(axis=0))
    effects = _solve(lambda guess: within_strata(guess[group_of]), within_strata(means), sizes)
    fitted = effects[group_of] + stratum_means(means - effects[group_of])
    squares = np.zeros(sizes.shape)
    for rows in row_blocks(*x.shape, at_least=4 * count):
        squares += level_sums(codes[rows], count, np.nan_to_num(x[rows] - fitted[pair_of[rows]]) ** 2)
    shift = ratio(np.sum(counts * (means - effects[group_of]), axis=0), sizes.sum(axis=0))
    return GroupMeans(
        counts=sizes,
        means=np.where(sizes > 0, effects + shift, 0),
        squares=squares,
        freedoms=np.maximum(by_group(counts - ratio(counts, in_stratum)) - rest - TOLERANCE, 0),
        efficiencies=ratio(by_group(counts * (1 - ratio(counts, in_stratum))), sizes * rest),
    )


def _solve(times: Callable[[Matrix], Matrix], target: Matrix, sizes: Matrix) -> Matrix:
    """Solve the normal equations of every variable at once, by conjugate gradients weighted by group size.

    That takes one step in a balanced design, and never forms a table of all strata by all groups.
    """
    solution = np.zeros(target.shape)
    residual = target
    direction = ratio(residual, sizes)
    left = first = np.sum(residual * direction, axis=0)
    for _ in range(2 * len(target)):
        image = times(direction)
        curvature = np.sum(direction * image, axis=0)
        goes_on = (left > TOLERANCE**2 * first) & (curvature > TOLERANCE * left)
        if not goes_on.any():
            break
        step = ratio(left, curvature) * goes_on
        solution = solution + step * direction
        residual = residual - step * image
        weighted = ratio(residual, sizes)
        before = left
        left = np.sum(residual * weighted, axis=0)
        direction = weighted + ratio(left, before) * direction
    return solution
