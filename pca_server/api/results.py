"""HTTP routes that give an analysis as numbers."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import numpy as np
import pandas as pd
from flask import Blueprint, Response

from pca_core.arrays import Matrix, Vector, row_blocks
from pca_core.fit import reconstruction, samples
from pca_dashboard.advice import group_summary, interpretation
from pca_dashboard.advice.checks.fit_checks import run_checks
from pca_dashboard.editing import edits
from pca_dashboard.errors import CannotAnalyse, NotFound
from pca_dashboard.limits import SMALL_CELLS
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import sample_cos2
from pca_dashboard.model.distance_map import distance_map
from pca_dashboard.model.groups import clustering, comparison
from pca_dashboard.model.inference.cross_validation import validate
from pca_dashboard.model.inference.units import units_of
from pca_dashboard.model.samples import outliers
from pca_dashboard.model.samples.projection import new_rows
from pca_dashboard.model.variables.adequacy import adequacy_of
from pca_dashboard.model.variables.questionnaire import alphas
from pca_dashboard.results import sheets
from pca_server.api.requested import requested_view
from pca_server.api.streaming import begun
from pca_server.services import Services

Result = dict[str, Any]

MOST_ROTATED_UNASKED = 10  # components; rotating hundreds takes seconds


def pca(analysis: Analysis) -> Result:
    components, model = analysis.components, analysis.fit.model
    errors = reconstruction.overall_rmse(model)
    return {
        "samples": analysis.fit.samples,
        "variables": analysis.variables,
        "eigenvalues": model.eigenvalues,
        "explained_ratio": model.explained_ratio,
        "axes": components.axes(components.kept),
        "scores": components.scores(components.kept),
        "reconstruction_rmse": None if errors is None else errors[: analysis.k + 1],
        "suggested_k": analysis.suggestion().k,
        "notes": analysis.notes,
    }


def components(analysis: Analysis) -> Result:
    shown, kept = analysis.components, list(range(analysis.require_k()))
    return {
        "samples": analysis.fit.samples,
        "variables": analysis.variables,
        "names": shown.names(kept),
        "loadings": shown.loadings(kept),
        "structure": shown.structure(kept),
        "correlations": shown.intercorrelations(kept),
        "variance": shown.variances[kept],
        "communality": shown.communalities,
        "alpha": _with_nulls(alphas(shown)),
        "scores": shown.scores(kept),
        "notes": analysis.notes,
    }


def _with_nulls(values: Vector) -> list[float | None]:
    return [None if np.isnan(value) else value for value in values.tolist()]


def mds(analysis: Analysis) -> Result:
    found = distance_map(analysis)
    return {
        "samples": analysis.table.names_of(found.rows),
        "eigenvalues": found.eigenvalues,
        "coordinates": found.coordinates[:, : found.k],
        "goodness_of_fit": found.goodness_of_fit,
        "notes": found.notes,
    }


def diagnostics(analysis: Analysis) -> Result:
    components, k = analysis.components, analysis.require_k()
    found, adequacy = outliers.fitted_distances(analysis, 0.95), adequacy_of(analysis.fit)
    contributions, model = components.contributions(components.kept), analysis.fit.model
    of_categories = model.by_variable(contributions)[model.n_numbers :]
    return {
        "k": k,
        "samples": analysis.fit.samples,
        "variables": analysis.variables,
        "loadings": components.loadings(components.kept),
        "variable_contribution_percent": contributions,
        "category_contribution_percent": dict(zip(analysis.categories, of_categories.tolist(), strict=True)),
        "variable_cos2": components.cos2(components.kept),
        "sample_contribution_percent": samples.sample_contributions(components.scores(components.kept)),
        "sample_cos2": sample_cos2(components),
        "t2": found.t2,
        "q": found.q,
        "t2_limit_95": found.t2_limit,
        "q_limit_95": found.q_limit,
        "outliers": analysis.fit.samples[outliers.outlier_mask(analysis)].tolist(),
        "varimax_loadings": _varimax_loadings(analysis),
        "kmo": adequacy and adequacy.kmo,
        "variable_kmo": adequacy and _with_nulls(adequacy.variable_kmo),
        "bartlett_chi2": adequacy and adequacy.bartlett_chi2,
        "notes": [*analysis.notes, *found.notes],
    }


def _varimax_loadings(analysis: Analysis) -> Matrix | None:
    if analysis.view.rotation != "varimax" and analysis.k > MOST_ROTATED_UNASKED:
        return None
    return sheets.varimax(analysis).numbers(slice(None))


def projection(analysis: Analysis) -> Result:
    projected = new_rows(analysis)
    found = outliers.projected_distances(analysis, projected, analysis.view.confidence)
    return {
        "samples": projected.samples,
        "scores": projected.scores(range(analysis.k)),
        "t2": found.t2,
        "q": found.q,
        "cluster": analysis.clustering.nearest(projected.values) + 1 if analysis.view.clusters else None,
        "t2_limit": found.t2_limit,
        "q_limit": found.q_limit,
        "notes": [*analysis.notes, *projected.notes, *found.notes],
    }


def stability(analysis: Analysis) -> Result:
    k, ends = analysis.require_k(), ("loadings_low", "loadings_high", "ratio_low", "ratio_high")
    if reason := analysis.components.why_no_intervals:
        return {**dict.fromkeys(ends), "interchangeable": [], "notes": [*analysis.notes, reason]}
    found = analysis.components.intervals(k)
    return {
        **{name: getattr(found, name)[..., :k] for name in ends},
        "interchangeable": [[index + 1 for index in run] for run in analysis.components.interchangeable()],
        "notes": [*analysis.notes, *interpretation.stability_sentences(analysis, found)],
    }


def validation(analysis: Analysis) -> Result:
    found = validate(analysis.fit)
    error = None if found.best_k is None else found.error
    return {"error": error, "best_k": found.best_k, "notes": [*analysis.notes, *found.notes]}


def groups(analysis: Analysis) -> Result:
    found = (
        comparison.Comparison.of(analysis, analysis.view.colour)
        if analysis.view.colour
        else comparison.compared(analysis)
    )
    if not found:
        raise CannotAnalyse("There is no group to compare. Give a column that role, or ask for clusters.")
    shown, units = analysis.components, units_of(analysis.fit)
    whole = None if found.is_removed else comparison.separation(found)
    return {
        "by": found.name,
        "variables": analysis.variables,
        "levels": found.levels,
        "sizes": found.sizes,
        "unit": units and units.name,
        "eta_squared": found.eta_squared(shown, shown.kept),
        "anova_p": found.anova_p(shown, shown.kept),
        "permanova_f": whole and whole.f,
        "permanova_r2": whole and whole.r2,
        "permanova_p": None if found.why_untested else comparison.permanova_p(found)[0],
        "v_test": comparison.differences(found).v,
        "notes": [
            *analysis.notes,
            *filter(None, [found.why_untested]),
            *group_summary.cautions(analysis, found),
        ],
    }


def clusters(analysis: Analysis) -> Result:
    found = analysis.clustering if analysis.view.clusters else None
    advice = clustering.advice(analysis.fit, analysis.k)
    return {
        "samples": analysis.fit.samples,
        "names": analysis.cluster_levels,
        "cluster": found and found.found.codes + 1,
        "silhouette": found and float(clustering.silhouettes(found)[1].mean()),
        "suggested": advice.count,
        "notes": [*analysis.notes, advice.text],
    }


def checks(analysis: Analysis) -> Result:
    found = [
        {"kind": check.kind, "text": check.text, "settings": edits.fix_settings(analysis, check.fix)}
        for check in run_checks(analysis)
    ]
    return {"checks": found, "notes": analysis.notes}


def variables(analysis: Analysis) -> Result:
    table = analysis.table
    return {
        "variables": table.variables,
        "descriptions": table.descriptions,
        "left_out": analysis.variable_mask(analysis.view.without_variables),
        "groups": analysis.columns.stored_groups,
        "levels": [analysis.columns[name].nunique(dropna=False) for name in analysis.columns.stored_groups],
        "categories": analysis.categories,
        "notes": table.notes,
    }


RESULTS = {
    one.__name__: one
    for one in (
        pca,
        components,
        mds,
        diagnostics,
        projection,
        stability,
        validation,
        groups,
        clusters,
        checks,
        variables,
    )
}


def routes(services: Services) -> Blueprint:
    api = Blueprint("results", __name__, url_prefix="/api/datasets/<dataset_id>")

    @api.get("/<name>")
    def result(dataset_id: str, name: str) -> Response:
        if name not in RESULTS:
            raise NotFound(f"There is no such result. Ask for one of: {', '.join(RESULTS)}.")
        found = RESULTS[name](requested_view(services, services.store.get(dataset_id)).analysis)
        with ExitStack() as held:
            cells = sum(getattr(value, "size", 0) for value in found.values())
            if cells > SMALL_CELLS:  # long to write out
                held.enter_context(services.jobs.limits.waiting(cells))
            response = Response(begun(_json_chunks(found)), mimetype="application/json")
            response.call_on_close(held.pop_all().close)
        return response

    return api


def _json_chunks(result: Result) -> Iterator[str]:
    """The object in pieces, so that a million rows are never all text at once."""
    for index, (name, value) in enumerate(result.items()):
        yield f'{"," if index else "{"}"{name}":'
        if isinstance(value, np.ndarray | pd.Series):
            yield "["
            for rows in row_blocks(len(value), value.size // max(len(value), 1)):
                yield "," * bool(rows.start) + json.dumps(value[rows].tolist(), separators=(",", ":"))[1:-1]
            yield "]"
        else:
            yield json.dumps(value)
    yield "}"
