"""The steps that a recipe is made of, other than the transforms."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from pca_core.arrays import Indices, Mask, Progress
from pca_core.decomposition import Scaling
from pca_core.prepare import missing, rounding, transforms
from pca_dashboard.messages import count
from pca_dashboard.prepare.subtable import Subtable


@dataclass(frozen=True)
class Step:
    """Its fields are its settings or, once fitted, what it has learnt: plain values and arrays."""

    across_variables: ClassVar[bool] = False  # a cell's result depends on the rest of its row
    across_rows: ClassVar[bool] = False  # or on other rows
    unusable: ClassVar[str] = ""  # ends the sentence "Did not project 2 new rows …"

    def fit(self, part: Subtable, notes: list[str], progress: Progress) -> tuple["Step", Subtable]:
        """The step as other rows are to go through it, and what it makes of these."""
        return self, self.apply(part)

    def apply(self, part: Subtable) -> Subtable:
        return part

    def usable(self, part: Subtable) -> Mask:
        """The rows that `apply` can take. Of rows outside the fit, the others are skipped."""
        return np.ones(len(part.rows), bool)

    def why_unusable(self, part: Subtable) -> str:
        """Of rows that `usable` refuses."""
        return self.unusable


@dataclass(frozen=True)
class KeepVariables(Step):
    columns: Indices

    def apply(self, part: Subtable) -> Subtable:
        return part.keep_columns(np.isin(part.columns, self.columns))


@dataclass(frozen=True)
class SetAsideEmpty(Step):
    def fit(self, part: Subtable, notes: list[str], progress: Progress) -> tuple[Step, Subtable]:
        gaps = np.isnan(part.values)
        if not gaps.any():
            return self, part
        blank = np.asarray(gaps.all(axis=1))  # these say nothing about how empty a variable is
        sparse = 2 * (gaps.sum(axis=0) - blank.sum()) > len(gaps) - blank.sum()
        if sparse.any():
            notes.append(
                f"Set aside {count(sparse.sum(), 'variable')} with more than half of the cells empty: "
                f"{part.variable_names(sparse)}."
            )
            blank = np.asarray(gaps[:, ~sparse].all(axis=1))
        if blank.any() and not part.categories:
            notes.append(
                f"Set aside {count(blank.sum(), 'sample')} with no value: {part.sample_names(blank)}."
            )
        step = KeepVariables(part.columns[~sparse])
        return step, step.apply(part).keep_rows(~blank | bool(part.categories)).require_enough(
            "once the mostly empty ones are set aside"
        )


@dataclass(frozen=True)
class SkipEmptyRows(Step):
    """Rows outside the fit skip an empty row as the fitted ones do, so that it spoils no difference."""

    unusable = "with no value"

    def usable(self, part: Subtable) -> Mask:
        return np.asarray(~np.isnan(part.values).all(axis=1))


@dataclass(frozen=True)
class RemoveRounding(Step):
    """Makes a variable exactly constant where earlier steps have left it constant but for rounding.

    Other rows pass unchanged, since the fit does not scale up what it has found to be constant.
    """

    def fit(self, part: Subtable, notes: list[str], progress: Progress) -> tuple[Step, Subtable]:
        return self, replace(part, values=rounding.without_rounding(part.values, part.errors))


@dataclass(frozen=True)
class MostVariable(Step):
    top: int

    def fit(self, part: Subtable, notes: list[str], progress: Progress) -> tuple[Step, Subtable]:
        if self.top >= len(part.columns):
            return self, part
        step = KeepVariables(part.columns[transforms.most_variable(part.values, self.top)])
        return step, step.apply(part)


@dataclass(frozen=True)
class DropIncomplete(Step):
    missing_cells: int = 0  # of the fitted table
    dropped_rows: int = 0

    unusable = "with missing values"

    def fit(self, part: Subtable, notes: list[str], progress: Progress) -> tuple[Step, Subtable]:
        complete = self.usable(part)
        if not complete.all():
            notes.append(
                f"Left out {(~complete).sum():,} of {count(len(complete), 'sample')} for missing cells: "
                f"{part.sample_names(~complete)}."
            )
        when = "once incomplete samples are dropped; fill the missing values instead"
        learnt = DropIncomplete(int(np.isnan(part.values).sum()), int((~complete).sum()))
        return learnt, part.keep_rows(complete).require_enough(when)

    def usable(self, part: Subtable) -> Mask:
        return np.asarray(~np.isnan(part.values).any(axis=1))


@dataclass(frozen=True)
class Impute(Step):
    """Rows outside the fit keep their gaps here: they are estimated from the components."""

    scaling: Scaling | None  # of the iterative PCA; None fills with the mean

    unusable = "with no value"

    def fit(self, part: Subtable, notes: list[str], progress: Progress) -> tuple[Step, Subtable]:
        gaps = np.isnan(part.values).sum(axis=1)
        if not gaps.any():
            return self, part
        share = gaps.sum() / (len(gaps) * len(part.columns))
        amount = f"{share:.1%}" if share >= 0.001 else "under 0.1%"
        filled = (
            f"Filled {count(gaps.sum(), 'missing cell')} ({amount}) in {count((gaps > 0).sum(), 'sample')}"
        )
        if self.scaling is None:
            notes.append(f"{filled} with each variable's mean, which weakens correlations.")
            return self, replace(part, values=missing.fill_mean(part.values))
        result = missing.fill_iterative(
            part.values, scaling=self.scaling, level_counts=part.level_counts, progress=progress
        )
        unsettled = "" if result.converged else " It had not fully settled when it was stopped."
        notes.append(f"{filled} by iterative PCA of rank {result.rank}.{unsettled}")
        return self, replace(part, values=result.values)

    def usable(self, part: Subtable) -> Mask:
        return np.asarray(~np.isnan(part.values).all(axis=1))
