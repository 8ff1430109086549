"""The held-out error for each k. What a step learns, it learns anew without the predicted rows."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Matrix, Progress, Vector, no_progress, seeded_rows
from pca_core.decomposition import LEADING, Decomposition
from pca_core.inference import cross_validation
from pca_core.prepare import table_kinds
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.model.fit import Fit
from pca_dashboard.model.inference.blocks import independent_blocks
from pca_dashboard.notices import Notice, note, texts
from pca_dashboard.prepare.categories import Indicators
from pca_dashboard.prepare.steps import KeepVariables, Step
from pca_dashboard.prepare.subtable import Subtable
from pca_dashboard.source.caching import cached

# These bound the time. Missing values are estimated again in every fold.
MOST_CELLS, MOST_CELLS_WITH_GAPS, FEWEST_ROWS, MOST_ROWS = 2_000_000, 500_000, 100, 5000
FIRST_TRIED = 15  # components; more only if the curve has not turned by then


@dataclass(frozen=True)
class Validation:
    error: Vector  # as a share of ‖Z‖², from k = 0; empty if the table is too small
    used: int  # the number of samples that took part
    of: int  # the number of fitted samples

    @property
    def best_k(self) -> int | None:
        return int(self.error.argmin()) if len(self.error) else None

    @property
    def notices(self) -> list[Notice]:
        """The limits of this result: too small a table, only some of its rows, or a curve still falling."""
        if self.best_k is None:
            return [note("too_small_to_hold_out", "The table is too small to hold cells out.")]
        notices = []
        if self.used < self.of:
            wording = "The held-out error is of a seeded {used:,} of the {total:,} samples."
            notices.append(note("held_out_sample", wording, used=self.used, total=self.of))
        if 1 < self.best_k == len(self.error) - 1:
            wording = "The held-out error still falls at k = {k}, the most that could be tried."
            notices.append(note("error_still_falls", wording, k=self.best_k))
        return notices

    @property
    def notes(self) -> list[str]:
        """The texts of the notices."""
        return texts(self.notices)


@dataclass(frozen=True)
class Split:
    model: Decomposition  # of the other rows
    held: Matrix  # prepared by their steps, with its gaps
    squares: float  # of the same cells in the whole fit's Z


@cached("Holding cells out", optional=True)
def validate(fit: Fit, progress: Progress = no_progress) -> Validation:
    (n, p), model = fit.x.shape, fit.model
    cells = MOST_CELLS_WITH_GAPS if fit.prepared.filled_cells else MOST_CELLS
    most = int(np.clip(cells // max(p, len(fit.prepared.needed)), FEWEST_ROWS, MOST_ROWS))
    used = seeded_rows(n, most)
    columns = _column_folds(fit)
    closed = table_kinds.is_closed(fit.x[used, : model.n_numbers])
    # No more scores can be found than there are known variables.
    known = min(len(set(model.variable_of[fold.known])) for fold in columns) - closed
    rank = min(known, model.rank, LEADING, max(FIRST_TRIED, MOST_CELLS // p))  # every fold keeps its axes
    splits = list(_splits(fit, used, rank, progress)) if rank > 0 else []
    if not (whole := sum(split.squares for split in splits)):
        return Validation(np.empty(0), len(used), n)
    rank = min(split.model.rank for split in splits)
    for tried in sorted({min(FIRST_TRIED, rank), rank}):
        curves = [
            cross_validation.squared_errors(
                split.model.leading(tried), split.held, columns, model.weights, closed=closed
            )
            for split in splits
        ]
        error = np.sum(curves, axis=0) / whole
        if end := cross_validation.curve_end(error):
            return Validation(error[: end + 1], len(used), n)
    return Validation(error, len(used), n)


def _splits(fit: Fit, used: Indices, rank: int, progress: Progress) -> Iterator[Split]:
    part, steps = _before_learning(fit)
    part, x = part.keep_rows(np.isin(part.rows, fit.prepared.rows[used])), fit.x[used]
    folds = _row_folds(fit, used)
    for done, fold in enumerate(folds, 1):
        # The other rows of a tiny table may be too few, constant, or without any value of some variable.
        with suppress(CannotAnalyse, ValueError):
            learnt, rest = _fitted(steps, part.keep_rows(fold.known).require_enough())
            held = _applied(learnt, part.keep_rows(fold.held))
            z = fit.model.standardize(x[np.isin(part.rows, held.rows)])
            yield Split(
                fit.model.refit(rest.values, rank), held.values, np.sum(z**2, where=~np.isnan(held.values))
            )
        progress(done / len(folds))


def _row_folds(fit: Fit, used: Indices) -> list[cross_validation.Fold]:
    """Split the rows. A replicate, or the next day of a series, would give a held-out row away."""
    reach, blocks = sum(step.across_rows for step in fit.recipe.steps), independent_blocks(fit)
    return cross_validation.folds(
        used if reach or blocks is None else blocks[used], cross_validation.ROW_FOLDS, reach
    )


def _before_learning(fit: Fit) -> tuple[Subtable, list[Step]]:
    """The table once its rows are settled, and the steps that remain. The fit's columns stay as they are."""
    pairs = list(zip(fit.recipe.steps, fit.prepared.steps, strict=True))
    start = max((place + 1 for place, (step, _) in enumerate(pairs) if step.across_rows), default=0)
    part = _applied(fit.prepared.steps[:start], fit.recipe.start(fit.source))
    steps = [learnt if isinstance(learnt, KeepVariables | Indicators) else step for step, learnt in pairs]
    return part, steps[start:]


def _column_folds(fit: Fit) -> list[cross_validation.Fold]:
    places, reach = fit.model.variable_of.copy(), sum(step.reach for step in fit.recipe.transforms)
    if reach:  # it counts the columns as they were smoothed, before the most variable were chosen
        numbers = fit.model.n_numbers
        places[numbers:] += len(fit.prepared.needed) + reach
        places[:numbers] = np.searchsorted(fit.prepared.needed, fit.prepared.columns)
    return cross_validation.folds(places, cross_validation.COLUMN_FOLDS, reach)


def _fitted(steps: Iterable[Step], part: Subtable) -> tuple[list[Step], Subtable]:
    fitted = []
    for step in steps:
        learnt, part = step.fit(part, [], no_progress)
        fitted.append(learnt)
    return fitted, part


def _applied(steps: list[Step], part: Subtable) -> Subtable:
    for step in steps:
        part = step.apply(part.keep_rows(step.usable(part)))
    return part
