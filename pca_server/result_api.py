"""HTTP routes that give an analysis as numbers."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from flask import Blueprint, Response, request

from pca_core import reconstruction, samples, variables
from pca_core.arrays import row_blocks
from pca_data.analysis import Analysis, interpretation, outliers, relations
from pca_data.analysis.distance_map import distance_map
from pca_data.errors import NotFound
from pca_data.jobs.concurrency import SMALL_CELLS
from pca_data.services import Services
from pca_data.view import View

Result = dict[str, Any]


def pca(analysis: Analysis) -> Result:
    model, k = analysis.decomposition, analysis.k
    return {
        "samples": analysis.samples,
        "variables": analysis.variables,
        "eigenvalues": model.eigenvalues,
        "explained_ratio": model.explained_ratio,
        "axes": model.axes[:, :k],
        "scores": analysis.scores(k),
        "reconstruction_rmse": reconstruction.overall_rmse(model)[: k + 1],
        "suggested_k": analysis.suggestion().k,
        "notes": analysis.notes,
    }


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
    model, k, x = analysis.decomposition, analysis.require_k(), analysis.x
    found, adequacy = outliers.fitted_distances(analysis, 0.95), relations.adequacy(analysis)
    return {
        "k": k,
        "samples": analysis.samples,
        "variables": analysis.variables,
        "loadings": model.leading_loadings(k),
        "variable_contribution_percent": variables.contributions(model, k),
        "variable_cos2": variables.cos2(model, k),
        "sample_contribution_percent": samples.sample_contributions(analysis.scores(k)),
        "sample_cos2": analysis.compute(f"cos2 {k}", "Measuring", lambda _: samples.sample_cos2(model, x, k)),
        "t2": found.t2,
        "q": found.q,
        "t2_limit_95": found.t2_limit,
        "q_limit_95": found.q_limit,
        "outliers": analysis.samples[outliers.outlier_mask(analysis)].tolist(),
        "varimax_loadings": relations.varimax(analysis),
        "kmo": adequacy and adequacy.kmo,
        "bartlett_chi2": adequacy and adequacy.bartlett_chi2,
        "notes": [*analysis.notes, *found.notes],
    }


def projection(analysis: Analysis) -> Result:
    projected = outliers.new_rows(analysis)
    found = outliers.projected_distances(analysis, projected, analysis.view.level)
    return {
        "samples": projected.samples,
        "scores": projected.scores(range(analysis.k)),
        "t2": found.t2,
        "q": found.q,
        "t2_limit": found.t2_limit,
        "q_limit": found.q_limit,
        "notes": [*analysis.notes, *projected.aligned.notes, *found.notes],
    }


def stability(analysis: Analysis) -> Result:
    k, ends = analysis.require_k(), ("loadings_low", "loadings_high", "ratio_low", "ratio_high")
    if analysis.why_no_intervals:
        return {
            **dict.fromkeys(ends),
            "interchangeable": [],
            "notes": [*analysis.notes, analysis.why_no_intervals],
        }
    found = analysis.stability(k)
    return {
        **{name: getattr(found, name)[..., :k] for name in ends},
        "interchangeable": [[index + 1 for index in run] for run in analysis.interchangeable()],
        "notes": [*analysis.notes, *interpretation.stability_sentences(analysis, found)],
    }


RESULTS = {function.__name__: function for function in (pca, mds, diagnostics, projection, stability)}


def routes(services: Services) -> Blueprint:
    api = Blueprint("results", __name__, url_prefix="/api/datasets/<dataset_id>")

    @api.get("/<name>")
    def result(dataset_id: str, name: str) -> Response:
        if name not in RESULTS:
            raise NotFound(f"There is no such result. Ask for one of: {', '.join(RESULTS)}.")
        analysis = Analysis(services, services.store.get(dataset_id), View.parse(request.args.to_dict()))
        found = RESULTS[name](analysis)
        with ExitStack() as held:
            cells = sum(getattr(value, "size", 0) for value in found.values())
            if cells > SMALL_CELLS:  # long to write out
                held.enter_context(services.jobs.limits.waiting(cells))
            response = Response(_json_chunks(found), mimetype="application/json")
            response.call_on_close(held.pop_all().close)
        return response

    @api.get("/names")
    def names(dataset_id: str) -> Result:
        """A page of the variables' names, for searching among very many."""
        wanted = request.args.get("find", "").casefold()
        found = (
            name
            for name in services.table(services.store.get(dataset_id)).variables
            if wanted in name.casefold()
        )
        return {"names": list(islice(found, 50))}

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
