"""The step that removes a batch effect, which is the differences between the means of a group's levels."""

from dataclasses import dataclass, replace

import numpy as np

from pca_core.arrays import Indices, Mask, Matrix, Progress, Vector, row_blocks, seeded_rows
from pca_core.groups.between_groups import level_means
from pca_core.prepare import rounding
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.messages import quoted
from pca_dashboard.notices import Notice
from pca_dashboard.prepare.categories import Category, unknown_levels
from pca_dashboard.prepare.steps import Step
from pca_dashboard.prepare.subtable import Subtable
from pca_dashboard.source.columns import Columns, is_numeric

SAMPLED_ROWS = 1000  # enough to tell the size of the rounding in a level's mean


@dataclass(frozen=True)
class Adjust(Step):
    """The adjustment for a batch before it is fitted. Fitting it gives a `RemoveMeans`."""

    def fit(self, part: Subtable, notices: list[Notice], progress: Progress) -> tuple[Step, Subtable]:
        """Learn each level's means, and return the step that removes them with the adjusted rows."""
        if is_numeric(Columns(part.table)[part.batch]):
            raise CannotAnalyse(f"{quoted(part.batch)} is measured, and has no levels to adjust for.")
        batch = Category.of(part, part.batch)
        numbers = part.values[:, : len(part.columns)]
        if len(batch.levels) == len(numbers):
            raise CannotAnalyse(
                f"Each sample has a {part.batch} of its own, so adjusting for it leaves nothing."
            )
        codes = batch.codes(part, part.batch)
        first, rest = level_means(numbers, codes)
        overall = np.bincount(codes) @ (first + rest) / len(codes)
        step = RemoveMeans(batch, first, rest, overall)
        adjusted = step.apply(part)
        return step, replace(adjusted, bounds=_bounds(part, adjusted, codes))


def _bounds(before: Subtable, after: Subtable, codes: Indices) -> rounding.Bounds:
    """Return the bounds on the rounding in adjusted numbers: a cell's own, and that of its level's mean."""
    p = len(before.columns)

    def own_errors(positions: Indices) -> Matrix:
        return np.fmax(before.errors(positions), 0)  # a cell that was filled in has NaN

    one_of_each = np.unique(codes, return_index=True)[1]
    sampled = np.union1d(one_of_each, seeded_rows(len(codes), SAMPLED_ROWS))
    of_means = np.zeros((len(one_of_each), p))
    for block in row_blocks(len(sampled), p):
        np.add.at(of_means, codes[sampled[block]], own_errors(sampled[block]))
    of_means /= np.bincount(codes[sampled])[:, None]

    def bounds(positions: Indices) -> Matrix:
        arithmetic = rounding.ARITHMETIC * np.abs(after.values[positions, :p])
        return own_errors(positions) + of_means[codes[positions]] + arithmetic

    return bounds


@dataclass(frozen=True)
class RemoveMeans(Step):
    """A fitted adjustment, which replaces the mean of each row's level by the overall mean.

    A level's mean is kept in two parts, so that a variable which only the batch moves becomes exactly
    constant.
    """

    batch: Category
    first: Matrix  # levels × variables: each level's first row
    rest: Matrix  # levels × variables: each level's mean, less that row
    overall: Vector  # each variable's mean over all the fitted rows

    def apply(self, part: Subtable) -> Subtable:
        """Return the rows with their numbers adjusted."""
        codes = self.batch.codes(part, part.batch)
        values = part.values.copy()
        p = len(self.overall)  # any further columns are levels of categories, and stay as they are
        for rows in row_blocks(*values.shape):
            values[rows, :p] = (
                (values[rows, :p] - self.first[codes[rows]]) - self.rest[codes[rows]] + self.overall
            )
        return replace(part, values=values)

    def usable(self, part: Subtable) -> Mask:
        """Return which rows are in a batch that the fitted samples have."""
        return self.batch.codes(part, part.batch) >= 0

    def why_unusable(self, part: Subtable) -> str:
        """Return the phrase that names these rows' unknown batches."""
        return unknown_levels(part, [self.batch], [part.batch])


def adjustment(steps: list[Step]) -> RemoveMeans | None:
    """Return the step of a fitted recipe that adjusts for a batch, if it has one."""
    return next((step for step in steps if isinstance(step, RemoveMeans)), None)
