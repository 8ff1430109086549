"""The steps that a recipe is made of, other than the transforms."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from pca_core.arrays import Indices, Mask, Progress
from pca_core.decomposition import Scaling
from pca_core.prepare import missing, rounding, transforms
from pca_dashboard.messages import plural, small_percent
from pca_dashboard.notices import Notice, note
from pca_dashboard.prepare.subtable import Subtable


@dataclass(frozen=True)
class Step:
    """One step of a recipe. This base class changes nothing.

    A step's fields are its settings or, once it is fitted, what it has learnt. They must be plain values and
    arrays, since fitted steps are cached on disk.
    """

    across_variables: ClassVar[bool] = False  # whether a cell's result depends on the rest of its row
    across_rows: ClassVar[bool] = False  # whether a cell's result depends on other rows
    # The phrase for rows that the step cannot take, which continues "Did not project 2 new rows".
    unusable: ClassVar[str] = ""

    def fit(self, part: Subtable, notices: list[Notice], progress: Progress) -> tuple["Step", Subtable]:
        """Learn from these rows, and return the fitted step and what it makes of them.

        Other rows later go through the fitted step. Whatever the user should be told is appended to
        `notices`.
        """
        return self, self.apply(part)

    def apply(self, part: Subtable) -> Subtable:
        """Return what the fitted step makes of these rows, all of which must be usable."""
        return part

    def usable(self, part: Subtable) -> Mask:
        """Return which rows `apply` can take. Rows outside the fit are skipped if it cannot."""
        return np.ones(len(part.rows), bool)

    def why_unusable(self, part: Subtable) -> str:
        """Return a phrase, such as "with no value", that says why `usable` refuses these rows.

        Notices take the phrase as their value `reason`, since any step's phrase can complete any of them.
        """
        return self.unusable


@dataclass(frozen=True)
class KeepVariables(Step):
    """The fitted step that keeps some of the table's variables and drops the others."""

    columns: Indices

    def apply(self, part: Subtable) -> Subtable:
        """Return the rows with only the kept variables."""
        return part.keep_columns(np.isin(part.columns, self.columns))


@dataclass(frozen=True)
class SetAsideEmpty(Step):
    """The step that drops variables that are more than half empty, and then samples with no value."""

    def fit(self, part: Subtable, notices: list[Notice], progress: Progress) -> tuple[Step, Subtable]:
        """Return the step that keeps the other variables, and the rows and columns that remain."""
        gaps = np.isnan(part.values)
        if not gaps.any():
            return self, part
        empty_rows = np.asarray(gaps.all(axis=1))
        # An empty row says nothing about how empty a variable is, so it is not counted.
        empty_count = empty_rows.sum()
        sparse = 2 * (gaps.sum(axis=0) - empty_count) > len(gaps) - empty_count
        if sparse.any():
            notices.append(_sparse_variables_note(part, sparse))
            empty_rows = np.asarray(gaps[:, ~sparse].all(axis=1))
        step = KeepVariables(part.columns[~sparse])
        kept = step.apply(part)
        if empty_rows.any() and not part.categories:  # a row without numbers still has its categories
            notices.append(_empty_samples_note(part, empty_rows))
            kept = kept.keep_rows(~empty_rows)
        return step, kept.require_enough("once the mostly empty ones are set aside")


def _sparse_variables_note(part: Subtable, sparse: Mask) -> Notice:
    """Return the note on variables that were set aside for being mostly empty."""
    count = int(sparse.sum())
    wording = plural(
        count,
        "Set aside 1 variable with more than half of the cells empty: {names}.",
        "Set aside {count:,} variables with more than half of the cells empty: {names}.",
    )
    return note("sparse_variables", wording, count=count, names=part.variable_names(sparse))


def _empty_samples_note(part: Subtable, empty: Mask) -> Notice:
    """Return the note on samples that were set aside for having no value."""
    count = int(empty.sum())
    wording = plural(
        count,
        "Set aside 1 sample with no value: {names}.",
        "Set aside {count:,} samples with no value: {names}.",
    )
    return note("empty_samples", wording, count=count, names=part.sample_names(empty))


@dataclass(frozen=True)
class SkipEmptyRows(Step):
    """The step that drops empty rows from outside the fit before differences are taken.

    The fitted rows have lost theirs already. An empty row that stayed would spoil the next difference.
    """

    unusable = "with no value"

    def usable(self, part: Subtable) -> Mask:
        """Return which rows have any value."""
        return np.asarray(~np.isnan(part.values).all(axis=1))


@dataclass(frozen=True)
class RemoveRounding(Step):
    """The step that makes a variable exactly constant if earlier steps left it so but for rounding.

    Other rows pass unchanged, since the fit does not scale up what it has found to be constant.
    """

    def fit(self, part: Subtable, notices: list[Notice], progress: Progress) -> tuple[Step, Subtable]:
        """Return this step, and the rows with such variables made constant."""
        return self, replace(part, values=rounding.without_rounding(part.values, part.errors))


@dataclass(frozen=True)
class MostVariable(Step):
    """The step that keeps only the variables with the largest variance."""

    top: int  # how many variables are kept

    def fit(self, part: Subtable, notices: list[Notice], progress: Progress) -> tuple[Step, Subtable]:
        """Return the step that keeps the `top` most variable, and the rows with only those."""
        if self.top >= len(part.columns):
            return self, part
        step = KeepVariables(part.columns[transforms.most_variable(part.values, self.top)])
        return step, step.apply(part)


@dataclass(frozen=True)
class DropIncomplete(Step):
    """The step that drops every sample with a missing value."""

    # Fitting counts these two, so that results can report them.
    missing_cells: int = 0
    dropped_rows: int = 0

    unusable = "with missing values"

    def fit(self, part: Subtable, notices: list[Notice], progress: Progress) -> tuple[Step, Subtable]:
        """Return the step with its counts, and the complete rows."""
        complete = self.usable(part)
        dropped = int((~complete).sum())
        if dropped:
            notices.append(
                note(
                    "incomplete_samples",
                    "Left out {count:,} of {total:,} samples for missing cells: {names}.",
                    count=dropped,
                    total=len(complete),
                    names=part.sample_names(~complete),
                )
            )
        when = "once incomplete samples are dropped; fill the missing values instead"
        learnt = DropIncomplete(int(np.isnan(part.values).sum()), dropped)
        return learnt, part.keep_rows(complete).require_enough(when)

    def usable(self, part: Subtable) -> Mask:
        """Return which rows are complete."""
        return np.asarray(~np.isnan(part.values).any(axis=1))


@dataclass(frozen=True)
class Impute(Step):
    """The step that fills missing cells, with each variable's mean or by iterative PCA.

    Rows outside the fit keep their gaps here, and are imputed later from the fitted components.
    """

    scaling: Scaling | None  # the scaling of the iterative PCA, or None to fill with the mean

    unusable = "with no value"

    def fit(self, part: Subtable, notices: list[Notice], progress: Progress) -> tuple[Step, Subtable]:
        """Return this step, and the rows with their missing cells filled."""
        gaps = np.isnan(part.values).sum(axis=1)
        if not gaps.any():
            return self, part
        cells = int(gaps.sum())
        samples = int(np.count_nonzero(gaps))
        percent = small_percent(cells / (len(gaps) * len(part.columns)))
        if self.scaling is None:
            notices.append(_means_note(cells, samples, percent))
            return self, replace(part, values=missing.fill_mean(part.values))
        result = missing.fill_iterative(
            part.values, scaling=self.scaling, level_counts=part.level_counts, progress=progress
        )
        notices.append(_iterative_note(cells, samples, percent, int(result.rank), bool(result.converged)))
        return self, replace(part, values=result.values)

    def usable(self, part: Subtable) -> Mask:
        """Return which rows have any value."""
        return np.asarray(~np.isnan(part.values).all(axis=1))


def _means_note(cells: int, samples: int, percent: str) -> Notice:
    """Return the note on missing cells that were filled with their variables' means."""
    if cells == 1:
        wording = (
            "Filled 1 missing cell ({percent}) in 1 sample with each variable's mean, which weakens "
            "correlations."
        )
    else:
        wording = plural(
            samples,
            "Filled {cells:,} missing cells ({percent}) in 1 sample with each variable's mean, which weakens "
            "correlations.",
            "Filled {cells:,} missing cells ({percent}) in {samples:,} samples with each variable's mean, "
            "which weakens correlations.",
        )
    return note("filled_with_means", wording, cells=cells, samples=samples, percent=percent)


def _iterative_note(cells: int, samples: int, percent: str, rank: int, converged: bool) -> Notice:
    """Return the note on missing cells that were filled by iterative PCA."""
    if cells == 1:
        wording = "Filled 1 missing cell ({percent}) in 1 sample by iterative PCA of rank {rank}."
    else:
        wording = plural(
            samples,
            "Filled {cells:,} missing cells ({percent}) in 1 sample by iterative PCA of rank {rank}.",
            "Filled {cells:,} missing cells ({percent}) in {samples:,} samples by iterative PCA of rank "
            "{rank}.",
        )
    if not converged:
        wording += " It had not fully settled when it was stopped."
    return note(
        "filled_iteratively",
        wording,
        cells=cells,
        samples=samples,
        percent=percent,
        rank=rank,
        converged=converged,
    )
