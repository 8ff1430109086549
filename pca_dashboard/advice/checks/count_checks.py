"""The check of a table of counts, in which the samples' totals can hide what they are made of."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Matrix, Vector, row_blocks
from pca_core.decomposition import decompose
from pca_core.errors import DataError
from pca_core.fit import variables
from pca_core.prepare import table_kinds, transforms
from pca_dashboard.advice.checks.recipe_facts import (
    MOSTLY_ZEROS,
    has_step,
    looked_at,
    settings_with,
    steps_of,
)
from pca_dashboard.messages import component, count
from pca_dashboard.model.fit import Fit
from pca_dashboard.notices import Fix, Notice, check
from pca_dashboard.prepare.transforms import TRANSFORMS

# These four are rules of thumb.
FOLLOWS = 0.7  # the |r| with the row totals at which they explain half of a component
MOSTLY_FOLLOWS = 0.85  # the |r| at which they explain most of it
SIGNIFICANCE = 0.025  # for that correlation
SHALLOW = 10  # a table is shallow if its smallest sample has fewer counts than this for each variable


@dataclass(frozen=True)
class Following:
    """The component, of the first two, that follows the row totals more closely."""

    component: int
    r: float  # the absolute correlation
    is_clear: bool  # whether it is both large and significant


def count_checks(fit: Fit, x: Matrix) -> Iterator[Notice]:
    """Yield the check of counts whose totals shape the picture, with a step that cures it if there is one.

    `x` holds the `looked_at` rows as the file has them.
    """
    if fit.recipe.across_rows or not table_kinds.has_uneven_totals(x):
        return
    totals = np.nansum(x, axis=1)
    zeros = float(np.mean(x == 0))
    follows = _following(totals, fit.model.scores(fit.x[looked_at(fit)], min(2, fit.model.rank)))
    # Few counts and many zeros are what ecologists have, and Hellinger is their usual step.
    steps = _steps_for_counts(is_sparse=zeros > MOSTLY_ZEROS and totals.min() < SHALLOW * x.shape[1])
    cures = (name for name in steps if _cures(name, x, totals))
    if has_step(fit, "logcpm", "logdepth", "hellinger", "clr"):
        if follows.is_clear:
            found = check(
                "row_totals",
                "{component} still follows the row totals of these counts (|r| = {r:.2f}). Samples with few "
                "counts miss the rare things, or else they truly differ in make-up.",
                r=follows.r,
            )
            yield _with_step(
                found.about(follows.component, component(follows.component)), fit, next(cures, None)
            )
    elif follows.is_clear and follows.r >= MOSTLY_FOLLOWS:
        found = check(
            "row_totals",
            "{component} mostly follows the row totals of these counts (|r| = {r:.2f}). It shows how much "
            "was counted in each sample, and not its make-up.",
            r=follows.r,
        )
        yield _with_step(
            found.about(follows.component, component(follows.component)), fit, next(cures, steps[0])
        )
    elif zeros > MOSTLY_ZEROS and fit.is_as_read:
        found = check(
            "row_totals",
            "These look like counts of many things, such as species: {zeros:.0%} are 0, and the row totals "
            "run from {lowest:,.0f} to {highest:,.0f}. Large counts then shape the picture, and samples look "
            "alike for what they lack.",
            zeros=zeros,
            lowest=float(totals.min()),
            highest=float(totals.max()),
        )
        yield _with_step(found, fit, steps[0])


def _steps_for_counts(is_sparse: bool) -> list[str]:
    """Return the names of the transforms to try on counts, with the more usual one first."""
    return ["hellinger", "logdepth"] if is_sparse else ["logdepth", "hellinger"]


def _cures(name: str, x: Matrix, totals: Vector) -> bool:
    """Return True if, after this step, neither of the first two components follows the totals."""
    x, totals = np.nan_to_num(x[totals > 0]), totals[totals > 0]
    values = transforms.hellinger(x) if name == "hellinger" else transforms.log_depth(x, float(totals.min()))
    try:
        model = decompose(values, n_components=2)
    except (DataError, np.linalg.LinAlgError):  # every sample has the same make-up
        return False
    return not _following(totals, model.scores(values, model.rank)).is_clear


def _with_step(found: Notice, fit: Fit, step: str | None) -> Notice:
    """Return the check with a button for the step, unless there is no step or it is already in force.

    The button also leaves out the rows without any count, since they have no make-up.
    """
    in_force = {"transform": steps_of(fit), "scale": fit.scaling != "none"}
    if step is None or settings_with(fit, step) == in_force:
        return found
    empty = _rows_without_counts(fit)
    label = f"Use {TRANSFORMS[step].title}"
    if len(empty):
        label = f"{label}, without {count(len(empty), 'empty sample')}"
    return found.with_fix(label, Fix(settings_with(fit, step), rows=empty.tolist()))


def _rows_without_counts(fit: Fit) -> Indices:
    """Return the table's rows that are fitted and have no positive value."""
    values, rows, columns = fit.source.table.values, fit.prepared.rows, fit.prepared.needed
    is_empty = [
        ~(values[np.ix_(rows[some], columns)] > 0).any(axis=1) for some in row_blocks(len(rows), len(columns))
    ]
    return rows[np.concatenate(is_empty)]


def _following(totals: Vector, scores: Matrix) -> Following:
    """Correlate the scores with the totals and with their logarithms, since either may fit better."""
    forms = totals, np.log1p(totals)
    sizes = np.max([np.abs(variables.supplementary_correlations(form, scores)) for form in forms], axis=0)
    r = float(sizes.max())
    is_clear = r >= FOLLOWS and variables.share_p_value(r * r, len(totals), 2) < SIGNIFICANCE
    return Following(int(sizes.argmax()), r, is_clear)
