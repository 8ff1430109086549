"""The number of components to keep, judged on measured cells and against noise with the table's design."""

from dataclasses import dataclass, replace

import numpy as np

from pca_core.arrays import Matrix, Progress, no_progress
from pca_core.decomposition import Decomposition, decompose
from pca_core.inference import rank_rules
from pca_core.inference.layers import Design
from pca_core.prepare import missing
from pca_dashboard import core_wording
from pca_dashboard.model.fit import Fit
from pca_dashboard.model.inference.series import series_of
from pca_dashboard.model.inference.units import unit_codes, units_of
from pca_dashboard.notices import Notice, note, texts
from pca_dashboard.source.caching import cached


@dataclass(frozen=True)
class ExplainedSuggestion(rank_rules.Suggestion):
    """A suggested number of components, with the sentences that say how it was reached."""

    reason: str


@cached("Comparing with noise", optional=True)
def suggestion(fit: Fit, progress: Progress = no_progress) -> ExplainedSuggestion:
    """Return how many components stand out from noise that has the same units, batches and order in time."""
    series = series_of(fit)
    design = Design(unit_codes(fit), fit.batch_codes(), series.order if series else None)
    x, model = _without_estimates(fit) if fit.prepared.filled_cells else (fit.x, fit.model)
    found = rank_rules.suggest(x, model, design, progress=progress)
    reason = " ".join([core_wording.reason_for(found), *texts(allowances(fit))])
    if fit.prepared.filled_cells:
        found = _carried_over(found, model, fit.model)
    return ExplainedSuggestion(found.k, found.by_rule, found.noise_curve, found.verdict, reason)


def allowances(fit: Fit) -> list[Notice]:
    """Return a note for each thing about the table that the comparison with noise allows for."""
    notices = []
    if series_of(fit):
        notices.append(note("noise_drifts", "The noise drifts in time as these variables do."))
    elif units := units_of(fit):
        wording = "The noise has the same replicates of each {unit}."
        notices.append(note("noise_has_replicates", wording, unit=units.name))
    if fit.prepared.filled_cells:
        notices.append(note("estimates_not_counted", "Estimated values were not counted as evidence."))
    return notices


def _without_estimates(fit: Fit) -> tuple[Matrix, Decomposition]:
    """Return the table with means in its gaps, and its decomposition.

    That table is the one to judge, since values that were imputed from components strengthen those.
    """
    model = fit.model
    x = missing.fill_mean(fit.measured())
    plain = decompose(
        x,
        center=model.centered,
        scaling=model.scaling,
        ddof=model.ddof,
        level_counts=model.level_counts,
        absorbed=model.absorbed,
        n_components=None if model.complete else model.rank,
    )
    return x, plain


def _carried_over(
    found: rank_rules.Suggestion, plain: Decomposition, model: Decomposition
) -> rank_rules.Suggestion:
    """Return a suggestion that was made for the `plain` decomposition, in terms of the fit's own `model`."""
    # The scree plot shows the fit's eigenvalues, so the curve moves by as much as filling moved each of them.
    shared = min(model.rank, plain.rank)
    curve = np.zeros(model.rank)
    curve[:shared] = found.noise_curve[:shared] * (model.eigenvalues[:shared] / plain.eigenvalues[:shared])
    by_rule = found.by_rule | rank_rules.scree_rules(model)
    return replace(found, k=min(found.k, model.rank), noise_curve=curve, by_rule=by_rule)
