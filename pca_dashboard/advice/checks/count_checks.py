"""The check of a table of counts, in which the samples' totals can hide what they are made of."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Matrix, Vector, row_blocks
from pca_core.decomposition import decompose
from pca_core.fit import variables
from pca_core.prepare import table_kinds, transforms
from pca_dashboard.advice.checks.recipe_facts import (
    MOSTLY_ZEROS,
    has_step,
    looked_at,
    settings_with,
    steps_of,
)
from pca_dashboard.messages import count
from pca_dashboard.model.fit import Fit
from pca_dashboard.notices import Check, Fix
from pca_dashboard.prepare.transforms import TRANSFORMS

# Rules of thumb. At the first |r| with the totals, those hold half of a component; at the second, most of it.
FOLLOWS, MOSTLY_FOLLOWS, LEVEL = 0.7, 0.85, 0.025
SHALLOW = 10  # counts for each variable, in the smallest sample


@dataclass(frozen=True)
class Following:
    """The one of the first two components that follows the row totals more closely."""

    component: int
    r: float  # in size
    is_clear: bool


def count_checks(fit: Fit, x: Matrix) -> Iterator[Check]:
    """Yield the check of counts whose totals shape the picture, with a step that ends that if one does."""
    if fit.recipe.across_rows or not table_kinds.has_uneven_totals(x):
        return
    totals, zeros = np.nansum(x, axis=1), float(np.mean(x == 0))
    follows = _following(totals, fit.model.scores(fit.x[looked_at(fit)], min(2, fit.model.rank)))
    # Few counts and many zeros are what ecologists have, and Hellinger is their usual step.
    is_sparse = zeros > MOSTLY_ZEROS and totals.min() < SHALLOW * x.shape[1]
    if has_step(fit, "logcpm", "logdepth", "hellinger", "clr"):
        if follows.is_clear:
            text = (
                f"still follows the row totals of these counts (|r| = {follows.r:.2f}). Samples with few "
                "counts miss the rare things, or else they truly differ in make-up."
            )
            cure = next((name for name in _steps_for_counts(is_sparse) if _cures(name, x, totals)), None)
            yield _count_check(fit, text, cure, follows.component)
    elif follows.is_clear and follows.r >= MOSTLY_FOLLOWS:
        text = (
            f"mostly follows the row totals of these counts (|r| = {follows.r:.2f}). It shows how much was "
            "counted in each sample, and not its make-up."
        )
        steps = _steps_for_counts(is_sparse)
        cure = next((name for name in steps if _cures(name, x, totals)), steps[0])
        yield _count_check(fit, text, cure, follows.component)
    elif zeros > MOSTLY_ZEROS and fit.is_as_read:
        text = (
            f"These look like counts of many things, such as species: {zeros:.0%} are 0, and the row totals "
            f"run from {totals.min():,.0f} to {totals.max():,.0f}. Large counts then shape the picture, and "
            "samples look alike for what they lack."
        )
        yield _count_check(fit, text, _steps_for_counts(is_sparse)[0], None)


def _steps_for_counts(is_sparse: bool) -> list[str]:
    return ["hellinger", "logdepth"] if is_sparse else ["logdepth", "hellinger"]


def _cures(name: str, x: Matrix, totals: Vector) -> bool:
    """Return True if, after this step, neither of the first two components follows the totals."""
    x, totals = np.nan_to_num(x[totals > 0]), totals[totals > 0]
    values = transforms.hellinger(x) if name == "hellinger" else transforms.log_depth(x, float(totals.min()))
    try:
        model = decompose(values, n_components=2)
    except ValueError:  # every sample has the same make-up
        return False
    return not _following(totals, model.scores(values, model.rank)).is_clear


def _count_check(fit: Fit, text: str, step: str | None, about: int | None) -> Check:
    """Return the check with a button for the step. That also leaves out empty rows, which have no make-up."""
    in_force = {"transform": steps_of(fit), "scale": fit.scaling != "none"}
    if step is None or settings_with(fit, step) == in_force:
        return Check("row_totals", text, about=about)
    values, rows, columns = fit.source.table.values, fit.prepared.rows, fit.prepared.needed
    is_empty = [
        ~(values[np.ix_(rows[some], columns)] > 0).any(axis=1) for some in row_blocks(len(rows), len(columns))
    ]
    empty = rows[np.concatenate(is_empty)]
    label = f"Use {TRANSFORMS[step].title}"
    if len(empty):
        label = f"{label}, without {count(len(empty), 'empty sample')}"
    return Check("row_totals", text, label, Fix(settings_with(fit, step), rows=empty.tolist()), about=about)


def _following(totals: Vector, scores: Matrix) -> Following:
    """Correlate the scores with the totals and with their logarithms, since either may fit better."""
    forms = totals, np.log1p(totals)
    sizes = np.max([np.abs(variables.supplementary_correlations(form, scores)) for form in forms], axis=0)
    r = float(sizes.max())
    return Following(
        int(sizes.argmax()), r, r >= FOLLOWS and variables.share_p_value(r * r, len(totals), 2) < LEVEL
    )
