"""Cross-validation, which gives the error of predicting held-out cells for each k.

Whatever a step of the recipe learns, it learns again without the rows that are predicted.
"""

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

# These bound the time, by limiting the rows that take part.
MOST_CELLS = 2_000_000
MOST_CELLS_WITH_GAPS = 500_000  # lower, since missing values are imputed again in every fold
FEWEST_ROWS, MOST_ROWS = 100, 5000
FIRST_TRIED = 15  # more components than this are tried only if the curve has not turned by then


@dataclass(frozen=True)
class CrossValidation:
    """The cross-validated prediction error for each number of components."""

    error: Vector  # as a share of ‖Z‖², from k = 0; empty if the table is too small
    used: int  # the number of samples that took part
    total: int  # the number of fitted samples

    @property
    def best_k(self) -> int | None:
        """The number of components with the lowest error, or None if the table is too small."""
        return int(self.error.argmin()) if len(self.error) else None

    @property
    def notices(self) -> list[Notice]:
        """The limits of this result: too small a table, only some of its rows, or a curve still falling."""
        if self.best_k is None:
            return [note("too_small_to_hold_out", "The table is too small to hold cells out.")]
        notices = []
        if self.used < self.total:
            wording = "The held-out error is of a seeded {used:,} of the {total:,} samples."
            notices.append(note("held_out_sample", wording, used=self.used, total=self.total))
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
    """One fold of the rows, ready to be predicted from the others."""

    model: Decomposition  # fitted to the other rows
    held: Matrix  # the held-out rows, prepared by the steps that the other rows fitted, with NaN in gaps
    squares: float  # the sum of squares of the same cells in the whole fit's Z


@cached("Holding cells out", optional=True)
def cross_validate(fit: Fit, progress: Progress = no_progress) -> CrossValidation:
    """Cross-validate a fit. A large table is cross-validated on a seeded sample of its rows."""
    model = fit.model
    n, p = fit.x.shape
    cells = MOST_CELLS_WITH_GAPS if fit.prepared.filled_cells else MOST_CELLS
    most = int(np.clip(cells // max(p, len(fit.prepared.needed)), FEWEST_ROWS, MOST_ROWS))
    used = seeded_rows(n, most)
    columns = _column_folds(fit)
    closed = table_kinds.is_closed(fit.x[used, : model.n_numbers])
    # No more scores can be found than there are known variables, and a fixed row total costs one more.
    known = min(len(set(model.variable_of[fold.known])) for fold in columns)
    if closed:
        known -= 1
    # Every fold keeps its axes in memory, so a wide table gets fewer components.
    rank = min(known, model.rank, LEADING, max(FIRST_TRIED, MOST_CELLS // p))
    splits = list(_splits(fit, used, rank, progress)) if rank > 0 else []
    if not (whole := sum(split.squares for split in splits)):
        return CrossValidation(np.empty(0), len(used), n)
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
            return CrossValidation(error[: end + 1], len(used), n)
    return CrossValidation(error, len(used), n)


def _splits(fit: Fit, used: Indices, rank: int, progress: Progress) -> Iterator[Split]:
    """Yield a split for each fold of the `used` rows whose other rows can be fitted."""
    part, steps = _before_learning(fit)
    part = part.keep_rows(np.isin(part.rows, fit.prepared.rows[used]))
    x = fit.x[used]
    folds = _row_folds(fit, used)
    for done, fold in enumerate(folds, 1):
        # The other rows of a tiny table may be too few, constant, or without any value of some variable.
        with suppress(CannotAnalyse, ValueError):
            learnt, rest = _fitted(steps, part.keep_rows(fold.known).require_enough())
            held = _applied(learnt, part.keep_rows(fold.held))
            z = fit.model.standardize(x[np.isin(part.rows, held.rows)])
            squares = np.sum(z**2, where=~np.isnan(held.values))
            yield Split(fit.model.refit(rest.values, rank), held.values, squares)
        progress(done / len(folds))


def _row_folds(fit: Fit, used: Indices) -> list[cross_validation.Fold]:
    """Split the rows into folds that keep related rows together.

    A replicate, or the next day of a series, would give a held-out row away.
    """
    reach = sum(step.across_rows for step in fit.recipe.steps)  # differences this far apart share a row
    blocks = independent_blocks(fit)
    places = used if reach or blocks is None else blocks[used]
    return cross_validation.folds(places, cross_validation.ROW_FOLDS, reach)


def _before_learning(fit: Fit) -> tuple[Subtable, list[Step]]:
    """Return the table after its last row differences, and the steps that each fold must then fit.

    The steps that choose variables and levels stay as they were fitted, so every fold has the fit's columns.
    """
    pairs = list(zip(fit.recipe.steps, fit.prepared.steps, strict=True))
    start = max((place + 1 for place, (step, _) in enumerate(pairs) if step.across_rows), default=0)
    part = _applied(fit.prepared.steps[:start], fit.recipe.start(fit.source))
    steps = [learnt if isinstance(learnt, KeepVariables | Indicators) else step for step, learnt in pairs]
    return part, steps[start:]


def _column_folds(fit: Fit) -> list[cross_validation.Fold]:
    """Split the columns into folds, so that no level or smoothed neighbour gives a held-out cell away."""
    places = fit.model.variable_of.copy()
    reach = sum(step.reach for step in fit.recipe.transforms)
    if reach:  # the reach counts the columns as they were smoothed, before the most variable were chosen
        numbers = fit.model.n_numbers
        places[numbers:] += len(fit.prepared.needed) + reach
        places[:numbers] = np.searchsorted(fit.prepared.needed, fit.prepared.columns)
    return cross_validation.folds(places, cross_validation.COLUMN_FOLDS, reach)


def _fitted(steps: Iterable[Step], part: Subtable) -> tuple[list[Step], Subtable]:
    """Fit the steps in turn, and return the fitted steps and what they made of the rows."""
    fitted = []
    for step in steps:
        learnt, part = step.fit(part, [], no_progress)
        fitted.append(learnt)
    return fitted, part


def _applied(steps: list[Step], part: Subtable) -> Subtable:
    """Put rows through fitted steps, skipping the rows that a step cannot take."""
    for step in steps:
        part = step.apply(part.keep_rows(step.usable(part)))
    return part
