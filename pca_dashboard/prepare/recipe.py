"""The recipe that turns a table into the matrix that is decomposed.

Its steps are fitted once, and can then be applied to other rows.
"""

from dataclasses import dataclass, replace

import numpy as np

from pca_core.arrays import Indices, Mask, Matrix, Progress, no_progress
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.lazy import lazy
from pca_dashboard.messages import plural
from pca_dashboard.notices import Notice, note, texts
from pca_dashboard.prepare.adjusting import Adjust, RemoveMeans
from pca_dashboard.prepare.categories import Category, FindLevels, Indicators
from pca_dashboard.prepare.level_counts import expanded_cells
from pca_dashboard.prepare.steps import (
    DropIncomplete,
    Impute,
    MostVariable,
    RemoveRounding,
    SetAsideEmpty,
    SkipEmptyRows,
    Step,
)
from pca_dashboard.prepare.subtable import Subtable, sample_names
from pca_dashboard.prepare.transforms import TRANSFORMS, Refused, Transform, ZerosAsMissing
from pca_dashboard.source.caching import cached
from pca_dashboard.source.columns import Columns
from pca_dashboard.source.source import Source
from pca_dashboard.table import Table
from pca_dashboard.view import FitSettings


@dataclass(frozen=True)
class Recipe:
    """The rows and columns to start from, and the steps to put them through, before anything is fitted."""

    without_rows: str  # the positions of the left-out rows, as a link writes them
    without_variables: str  # the same for variables
    only: tuple[str, ...]  # the filter, as entries such as "site: north"
    categories: tuple[str, ...]  # the groups that take part
    batch: str  # the group that is adjusted for, or empty
    steps: tuple[Step, ...]

    @classmethod
    def of(cls, settings: FitSettings, source: Source) -> "Recipe":
        """Return the recipe that these settings ask for."""
        categories = source.categories(settings.category)
        level_steps: list[Step] = [FindLevels(source.origin.limits.cells)] if categories else []
        chosen = settings.without_rows, settings.without_variables, settings.only, categories
        if source.variable_mask(settings.without_variables).all():  # there are no numbers to prepare
            return cls(*chosen, "", tuple(level_steps))
        steps = [SetAsideEmpty(), *_transform_steps(settings, has_categories=bool(categories))]
        if settings.top:
            steps.append(MostVariable(settings.top))
        if settings.missing == "drop":
            steps += [DropIncomplete(), *level_steps]
        else:
            # With nothing to fill, the scaling stays out of the recipe, so that one recipe serves them all.
            iterative = settings.missing == "iterative" and (
                ZerosAsMissing() in steps or _has_missing_values(source)
            )
            steps += [*level_steps, Impute(settings.scaling if iterative else None)]
        if settings.adjust:
            Columns(source.table).require_group(settings.adjust, "be adjusted for")
            steps.append(Adjust())
        if settings.adjust or (settings.transforms and settings.missing == "drop"):
            steps.append(RemoveRounding())
        return cls(*chosen, settings.adjust, tuple(steps))

    @property
    def transforms(self) -> list[Transform]:
        """The steps that are transforms, in their order."""
        return [step for step in self.steps if isinstance(step, Transform)]

    @property
    def across_rows(self) -> bool:
        """Whether a step needs each row's neighbour."""
        return any(step.across_rows for step in self.steps)

    def first_rows(self, source: Source) -> Mask:
        """Return the rows that the first step gets.

        A filter chooses the series, so it always comes first. But a left-out row stays until differences
        are taken. If it went before that, its jump would only move to the next row.
        """
        return source.fitted_rows("" if self.across_rows else self.without_rows, self.only)

    def start(self, source: Source) -> Subtable:
        """Return the rows and columns that the first step gets."""
        part = Subtable.whole(source.table, self.categories, self.batch)
        part = part.keep_rows(self.first_rows(source))
        part = part.keep_columns(~source.variable_mask(self.without_variables))
        return part.require_enough("after those that you left out")

    def offers(self, place: int, refusal: Refused) -> dict[str, dict[str, str]]:
        """Return the settings that replace the refused step at `place`, by the label of their button.

        An alternative is not offered if it would put a transform into the recipe twice.
        """
        before = [step.name for step in self.steps[:place] if isinstance(step, Transform)]
        after = [step.name for step in self.steps[place + 1 :] if isinstance(step, Transform)]
        return {
            label: {"transform": ",".join([*before, *names, *after])}
            for label, names in refusal.instead.items()
            if {*before, *after}.isdisjoint(names)
        }


def _transform_steps(settings: FitSettings, *, has_categories: bool) -> list[Step]:
    """Return the settings' transforms, with the steps that each needs before and after it."""
    steps: list[Step] = []
    for name in settings.transforms:
        transform = TRANSFORMS[name].of(settings)
        if transform.across_rows and not has_categories:  # with a category, no row is empty
            steps.append(SkipEmptyRows())
        steps.append(transform)
        if transform.makes_gaps:
            steps.append(SetAsideEmpty())
    if settings.transforms:  # rounding must go before anything is chosen or filled in by its variance
        steps.append(RemoveRounding())
    return steps


@dataclass(frozen=True)
class Prepared:
    """A fitted recipe, and what it made of the table."""

    steps: list[Step]
    values: Matrix | None  # None when the values are the table's own, which need no copy
    rows: Indices  # the table's row behind each row here
    columns: Indices  # the table's variable behind each column here, except the columns of levels
    needed: Indices  # the variables that other rows must have: `columns`, or all that a step combined
    candidates: int  # how many variables the most variable were chosen from; 0 if none were
    estimated: Mask | None  # the cells that were missing and are filled in; None if there are none
    notices: list[Notice]

    @property
    def notes(self) -> list[str]:
        """The texts of the notices."""
        return texts(self.notices)

    @lazy
    def gaps_per_row(self) -> Indices:
        """The number of imputed cells in each row."""
        return np.zeros(len(self.rows), np.intp) if self.estimated is None else self.estimated.sum(axis=1)

    @property
    def filled_rows(self) -> Mask:
        """Which rows have an imputed cell."""
        return self.gaps_per_row > 0

    @property
    def filled_cells(self) -> int:
        """The number of imputed cells."""
        return int(self.gaps_per_row.sum())

    @property
    def categories(self) -> list[Category]:
        """The categories that take part, with their levels."""
        return [one for step in self.steps if isinstance(step, Indicators) for one in step.categories]

    @property
    def absorbed(self) -> int:
        """The degrees of freedom that adjusting has used up."""
        return sum(len(step.batch.levels) - 1 for step in self.steps if isinstance(step, RemoveMeans))

    def apply(
        self, part: Subtable, columns: Indices, chosen: Mask, is_new: bool
    ) -> tuple[Subtable, list[Notice]]:
        """Put rows from outside the fit through the fitted steps.

        `columns` says where the needed variables stand in `part`. `chosen` marks the wanted rows of its
        table, which are new rows or else left-out ones. Return the prepared rows, and a note for each step
        that had to skip some.
        """
        notices = []
        wanted = np.flatnonzero(chosen)
        if not any(step.across_rows for step in self.steps):  # differences need the other rows too
            part = part.keep_rows(chosen)
        part = replace(part.keep_columns(columns), columns=self.needed)
        for step in self.steps:
            usable = step.usable(part)
            refused = part.keep_rows(~usable & chosen[part.rows])
            part = step.apply(part.keep_rows(usable))
            kept = np.isin(wanted, part.rows)
            if not kept.all():
                notices.append(_skipped_note(part.table, wanted[~kept], step.why_unusable(refused), is_new))
            wanted = wanted[kept]
        return part.keep_rows(chosen[part.rows]), notices


def _skipped_note(table: Table, rows: Indices, reason: str, is_new: bool) -> Notice:
    """Return the note on new or left-out rows that a step could not take."""
    if is_new:
        wording = plural(
            len(rows),
            "Did not project 1 new row {reason}: {names}.",
            "Did not project {count:,} new rows {reason}: {names}.",
        )
    else:
        wording = plural(
            len(rows),
            "Did not project 1 left-out row {reason}: {names}.",
            "Did not project {count:,} left-out rows {reason}: {names}.",
        )
    return note("not_projected", wording, count=len(rows), reason=reason, names=sample_names(table, rows))


@cached("Preparing the table")
def _has_missing_values(source: Source) -> bool:
    return bool(np.isnan(source.table.values.min()))


@cached("Preparing the table", cells=lambda source, recipe: expanded_cells(source, recipe.categories))
def prepare(source: Source, recipe: Recipe, progress: Progress = no_progress) -> Prepared:
    """Fit each step of a recipe in turn, and return the fitted steps with what they made of the table."""
    part = recipe.start(source)
    left_out = source.row_mask(recipe.without_rows)
    notices: list[Notice] = []
    fitted = []
    needed = None
    candidates = 0
    estimated = None
    for place, step in enumerate(recipe.steps):
        before = part
        try:
            if step.across_rows:
                learnt, part = step.fit(before, notices, progress)
            else:
                learnt, part = _fit_without(left_out, step, before, notices, progress)
        except Refused as error:
            raise CannotAnalyse(str(error), recipe.offers(place, error)) from None
        # The left-out rows stay until the last differences have been taken.
        if step.across_rows and not any(later.across_rows for later in recipe.steps[place + 1 :]):
            part = _leave_out(left_out, part, notices)
        fitted.append(learnt)
        if step.across_variables and needed is None:
            needed = before.columns
        if isinstance(step, MostVariable) and part is not before:
            candidates = len(before.columns)
        if isinstance(step, Impute) and part is not before:
            estimated = np.isnan(before.values)
    return Prepared(
        steps=fitted,
        values=None if part.values is source.table.values else part.values,
        rows=part.rows,
        columns=part.columns,
        needed=part.columns if needed is None else needed,
        candidates=candidates,
        estimated=estimated,
        notices=notices,
    )


def _fit_without(
    left_out: Mask, step: Step, part: Subtable, notices: list[Notice], progress: Progress
) -> tuple[Step, Subtable]:
    """Fit a step to the rows that are not left out, and return the fitted step and its result.

    Left-out rows that are still present, for the sake of differences, go through the step too if it can take
    them.
    """
    is_out = left_out[part.rows]
    if not is_out.any():
        return step.fit(part, notices, progress)
    kept = part.keep_rows(~is_out).require_enough("after those that you left out")
    learnt, result = step.fit(kept, notices, progress)
    goes_on = np.isin(part.rows, result.rows)
    goes_on[is_out] = learnt.usable(part.keep_rows(is_out))
    refused = is_out & ~goes_on
    if count := int(refused.sum()):
        wording = plural(
            count,
            "Took the differences across 1 left-out sample {reason}: {names}.",
            "Took the differences across {count:,} left-out samples {reason}: {names}.",
        )
        reason = learnt.why_unusable(part.keep_rows(refused))
        names = part.sample_names(refused)
        notices.append(note("differences_across_left_out", wording, count=count, reason=reason, names=names))
    return learnt, learnt.apply(part.keep_rows(goes_on))


def _leave_out(left_out: Mask, part: Subtable, notices: list[Notice]) -> Subtable:
    """Return the differences without those of the left-out rows."""
    is_out = left_out[part.rows]
    if count := int(is_out.sum()):
        wording = plural(
            count,
            "Took the differences before leaving out 1 sample, so every other sample keeps its own change.",
            "Took the differences before leaving out {count:,} samples, so every other sample keeps its own "
            "change.",
        )
        notices.append(note("differences_before_leaving_out", wording, count=count))
    return part.keep_rows(~is_out).require_enough("after those that you left out")
