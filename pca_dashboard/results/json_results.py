"""The results as the API gives them, with the keys that docs/api.md lists.

Each is a dict of plain values, numpy arrays and pandas series. The last two are left for the caller to write,
whole or in blocks, with their `tolist` methods.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pca_core.fit import reconstruction
from pca_dashboard.advice import group_summary
from pca_dashboard.advice.checks.fit_checks import run_checks
from pca_dashboard.editing import edits
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.distance_map import distance_map
from pca_dashboard.model.groups import clustering
from pca_dashboard.model.groups.comparison import Comparison, compared, permanova_p, separation
from pca_dashboard.model.inference.cross_validation import cross_validate
from pca_dashboard.model.inference.units import units_of
from pca_dashboard.model.variables.adequacy import adequacy_of
from pca_dashboard.results import components, groups, samples, variables
from pca_dashboard.results.labelled import Samples

Result = dict[str, Any]

DIAGNOSTICS_CONFIDENCE = 0.95  # whatever the view's, since the keys of the limits end in "_95"


def _with_nulls(values: pd.Series) -> list[float | None]:
    """Return the values with None in place of NaN, which JSON lacks."""
    return [None if np.isnan(value) else value for value in values.tolist()]


def _pca(analysis: Analysis) -> Result:
    """Return the eigenvalues, the kept axes and scores, and the error of rebuilding the table."""
    kept = analysis.components.kept
    sizes = components.eigenvalues(analysis)
    scores = samples.scores(analysis, kept)
    errors = reconstruction.overall_rmse(analysis.fit.model)
    return {
        "samples": scores.samples.names,
        "variables": analysis.variables,
        "eigenvalues": sizes["Eigenvalue"].to_numpy(),
        "explained_ratio": sizes["Share"].to_numpy(),
        "axes": variables.axes(analysis, kept).to_numpy(),
        "scores": scores.values,
        "reconstruction_rmse": None if errors is None else errors[: analysis.k + 1],
        "suggested_k": analysis.suggestion().k,
        "notes": analysis.notes,
    }


def _components(analysis: Analysis) -> Result:
    """Return the kept components as the page shows them, after any rotation, flip and naming."""
    kept = list(range(analysis.require_k()))
    scores = samples.scores(analysis, kept)
    return {
        "samples": scores.samples.names,
        "variables": analysis.variables,
        "names": scores.headers,
        "loadings": variables.loadings(analysis, kept).to_numpy(),
        "structure": variables.structure(analysis, kept).to_numpy(),
        "correlations": components.correlations(analysis).to_numpy(),
        "variance": components.variances(analysis)["Variance"].to_numpy(),
        "communality": variables.communalities(analysis).to_numpy(),
        "alpha": _with_nulls(components.alphas(analysis)),
        "scores": scores.values,
        "notes": analysis.notes,
    }


def _mds(analysis: Analysis) -> Result:
    """Return the map of distances in the kept dimensions."""
    found = distance_map(analysis)
    coordinates = samples.map_coordinates(analysis, found, range(found.k))
    return {
        "samples": coordinates.samples.names,
        "eigenvalues": found.eigenvalues,
        "coordinates": coordinates.values,
        "goodness_of_fit": found.goodness_of_fit,
        "notes": found.notes,
    }


def _diagnostics(analysis: Analysis) -> Result:
    """Return the quality of the variables and samples, T² and Q, the outliers and the table's adequacy."""
    kept = list(range(analysis.require_k()))
    found = samples.diagnostics(analysis, DIAGNOSTICS_CONFIDENCE)
    of_categories = variables.category_contributions(analysis, kept)
    adequacy = adequacy_of(analysis.fit)
    variable_kmo = variables.kmo(analysis)
    return {
        "k": len(kept),
        "samples": found.samples.names,
        "variables": analysis.variables,
        "loadings": variables.loadings(analysis, kept).to_numpy(),
        "variable_contribution_percent": variables.contributions(analysis, kept).to_numpy(),
        "category_contribution_percent": {name: row.tolist() for name, row in of_categories.iterrows()},
        "variable_cos2": variables.cos2(analysis, kept).to_numpy(),
        "sample_contribution_percent": samples.contributions(analysis).values,
        "sample_cos2": samples.cos2(analysis).values,
        "t2": found.distances.t2,
        "q": found.distances.q,
        "t2_limit_95": found.distances.t2_limit,
        "q_limit_95": found.distances.q_limit,
        "outliers": found.samples.names_at(found.is_outlier).tolist(),
        "kmo": None if adequacy is None else adequacy.kmo,
        "variable_kmo": None if variable_kmo is None else _with_nulls(variable_kmo),
        "bartlett_chi2": None if adequacy is None else adequacy.bartlett_chi2,
        "notes": [*analysis.notes, *found.distances.notes],
    }


def _projection(analysis: Analysis) -> Result:
    """Return the scores, T², Q and nearest clusters of the new rows that the view names."""
    found = samples.new_rows(analysis)
    return {
        "samples": found.samples.names,
        "scores": found.scores(analysis.components.kept).values,
        "t2": found.distances.t2,
        "q": found.distances.q,
        "cluster": found.clusters(),
        "t2_limit": found.distances.t2_limit,
        "q_limit": found.distances.q_limit,
        "notes": [*analysis.notes, *found.notes],
    }


def _stability(analysis: Analysis) -> Result:
    """Return the bootstrap intervals or, if the table allows none, nulls and the reason."""
    analysis.require_k()
    if reason := analysis.components.why_no_intervals:
        ends = dict.fromkeys(["loadings_low", "loadings_high", "ratio_low", "ratio_high"])
        return {**ends, "interchangeable": [], "notes": [*analysis.notes, reason]}
    found = components.stability(analysis)
    return {
        "loadings_low": found.loadings_low.to_numpy(),
        "loadings_high": found.loadings_high.to_numpy(),
        "ratio_low": found.shares["Low"].to_numpy(),
        "ratio_high": found.shares["High"].to_numpy(),
        "interchangeable": [[index + 1 for index in run] for run in found.interchangeable],
        "notes": [*analysis.notes, *found.sentences],
    }


def _cross_validation(analysis: Analysis) -> Result:
    """Return the cross-validated error for each number of components, and the best number."""
    found = cross_validate(analysis.fit)
    error = None if found.best_k is None else found.error
    return {"error": error, "best_k": found.best_k, "notes": [*analysis.notes, *found.notes]}


def _groups(analysis: Analysis) -> Result:
    """Return the comparison of the group that the view colours by, or else of the first that has one."""
    name = analysis.view.colour
    comparison = Comparison.of(analysis, name) if name else compared(analysis)
    if comparison is None:
        raise CannotAnalyse("There is no group to compare. Give a column that role, or ask for clusters.")
    units = units_of(analysis.fit)
    overall = None if comparison.is_removed else separation(comparison)
    tests = groups.component_tests(analysis, comparison)
    notes = list(analysis.notes)
    if comparison.why_untested:
        notes.append(comparison.why_untested)
    return {
        "by": comparison.name,
        "variables": analysis.variables,
        "levels": comparison.levels,
        "sizes": comparison.sizes,
        "unit": None if units is None else units.name,
        "eta_squared": tests["eta2"].to_numpy(),
        "anova_p": tests["p"].to_numpy() if "p" in tests else None,
        "permanova_f": None if overall is None else overall.f,
        "permanova_r2": None if overall is None else overall.r2,
        "permanova_p": None if comparison.why_untested else permanova_p(comparison)[0],
        "v_test": groups.v_tests(comparison).to_numpy(),
        "notes": [*notes, *group_summary.cautions(analysis, comparison)],
    }


def _clusters(analysis: Analysis) -> Result:
    """Return the suggested number of clusters and, if the view asks for some, each sample's cluster."""
    found = groups.clusters(analysis) if analysis.view.clusters else None
    advice = clustering.advice(analysis.fit, analysis.k)
    return {
        "samples": Samples.fitted(analysis).names,
        "names": analysis.cluster_levels,
        "cluster": None if found is None else found.codes + 1,
        "silhouette": None if found is None else found.mean_silhouette,
        "suggested": advice.count,
        "notes": [*analysis.notes, advice.text],
    }


def _checks(analysis: Analysis) -> Result:
    """Return the reasons why the picture may mislead, each with the settings that would fix it."""
    found = [
        {"kind": check.kind, "text": check.text, "settings": edits.fix_settings(analysis, check.fix)}
        for check in run_checks(analysis)
    ]
    return {"checks": found, "notes": analysis.notes}


def _variables(analysis: Analysis) -> Result:
    """Return the table's variables and groups, and which of them take part. This needs no fit."""
    table, columns = analysis.table, analysis.columns
    return {
        "variables": table.variables,
        "descriptions": table.descriptions,
        "left_out": analysis.variable_mask(analysis.view.without_variables),
        "groups": columns.stored_groups,
        "levels": [columns[name].nunique(dropna=False) for name in columns.stored_groups],
        "categories": analysis.categories,
        "notes": table.notes,
    }


# Each is served under its name here.
RESULTS: dict[str, Callable[[Analysis], Result]] = {
    "pca": _pca,
    "components": _components,
    "mds": _mds,
    "diagnostics": _diagnostics,
    "projection": _projection,
    "stability": _stability,
    "validation": _cross_validation,
    "groups": _groups,
    "clusters": _clusters,
    "checks": _checks,
    "variables": _variables,
}
