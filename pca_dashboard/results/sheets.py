"""The tables that can be exported."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from pca_core.arrays import Matrix, row_blocks
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import distinct_axes
from pca_dashboard.model.distance_map import distance_map
from pca_dashboard.model.samples import outliers, projection, ranking
from pca_dashboard.model.samples.estimates import measured_shares
from pca_dashboard.model.variables import quality
from pca_dashboard.model.variables.adequacy import adequacy_of
from pca_dashboard.model.variables.questionnaire import alphas, shows_alpha
from pca_dashboard.results.group_sheets import group_differences, members
from pca_dashboard.results.sheet import Sheet, with_measured_shares
from pca_dashboard.view import View


def _of_samples(analysis: Analysis) -> pd.DataFrame:
    return analysis.columns.describing(analysis.prepared.rows)


def _by_variable(analysis: Analysis, values: Matrix, headers: list[str]) -> Sheet:
    return Sheet(pd.DataFrame({"Variable": analysis.variables}), headers, values.__getitem__)


def _kept_or_plotted(view: View, k: int, rank: int) -> list[int]:
    """The components in an export. A chart may show some that are not kept."""
    if view.tab == "components":
        plotted = [*distinct_axes([view.x, view.y, view.z], rank), *range(min(view.pairs, rank))]
    else:
        plotted = distinct_axes([view.x, view.y], rank)
    return sorted({*range(k), *plotted})


def _components(analysis: Analysis) -> tuple[list[int], list[str]]:
    chosen = _kept_or_plotted(analysis.view, analysis.require_k(), analysis.components.rank)
    return chosen, analysis.components.names(chosen)


def scores(analysis: Analysis) -> Sheet:
    components, x, (chosen, headers) = analysis.components, analysis.x, _components(analysis)
    sheet = Sheet(_of_samples(analysis), headers, lambda rows: components.project(x[rows], chosen))
    return with_measured_shares(sheet, analysis.fit.measured_shares)


def ranked(analysis: Analysis) -> Sheet:
    """The fitted samples' scores, from the highest on the component that ranks them; unranked ones last."""
    found = replace(ranking.Ranking.of(analysis), projected=())
    order, components = ranking.order(found), analysis.components
    ranks, values = ranking.ranks(found), components.scores(found.shown)
    sheet = Sheet(
        analysis.columns.describing(found.rows[order]),
        [f"Rank by {components.name(found.by)}", *components.names(found.shown)],
        lambda rows: np.column_stack([ranks[order[rows]], values[order[rows]]]),
    )
    return with_measured_shares(sheet, found.measured_shares[order])


def axes(analysis: Analysis) -> Sheet:
    chosen, headers = _components(analysis)
    return _by_variable(analysis, analysis.components.axes(chosen), headers)


def loadings(analysis: Analysis) -> Sheet:
    chosen, headers = _components(analysis)
    return _by_variable(analysis, analysis.components.loadings(chosen), headers)


def structure(analysis: Analysis) -> Sheet:
    chosen, headers = _components(analysis)
    return _by_variable(analysis, analysis.components.structure(chosen), headers)


def varimax(analysis: Analysis) -> Sheet:
    """Whatever the view's own rotation."""
    if analysis.view.rotation != "varimax":
        analysis = analysis.changed(rotation="varimax", flip="", names=())
    components = analysis.components
    kept = range(analysis.require_k())
    return _by_variable(analysis, components.loadings(kept), components.names(kept))


def _by_component(
    names: list[str], values: Matrix, headers: list[str], shares: tuple[int, ...] = ()
) -> Sheet:
    return Sheet(pd.DataFrame({"Component": names}), headers, values.__getitem__, shares)


def eigenvalues(analysis: Analysis) -> Sheet:
    model = analysis.fit.model
    values = np.column_stack([model.eigenvalues, model.explained_ratio, model.explained_ratio.cumsum()])
    names = analysis.components.unrotated.names(range(model.rank))
    return _by_component(names, values, ["Eigenvalue", "Share", "Cumulative share"], (1, 2))


def kept_components(analysis: Analysis) -> Sheet:
    components, kept = analysis.components, list(range(analysis.require_k()))
    columns = {"Variance": components.variances[kept], "Share": components.shares[kept]}
    if shows_alpha(components):
        columns["Cronbach's alpha"] = alphas(components)
    if components.is_oblique:
        headers = [f"r with {name}" for name in components.names(kept)]
        columns |= dict(zip(headers, components.intercorrelations(kept), strict=True))
    return _by_component(components.names(kept), np.column_stack(list(columns.values())), list(columns), (1,))


def variable_quality(analysis: Analysis) -> Sheet:
    chosen, names = _components(analysis)
    found, adequacy = quality.Quality.of(analysis.components, chosen), adequacy_of(analysis.fit)
    titles = "Contribution %", "cos2 or eta2" if analysis.categories else "cos2"
    headers = [
        *(f"{title} {name}" for title in titles for name in names),
        "Communality",
        *["KMO"] * bool(adequacy),
    ]
    kept = quality.communalities(analysis.components)
    values = np.column_stack(
        [found.contributions, found.squares, kept, *([adequacy.variable_kmo] if adequacy else [])]
    )
    return Sheet(pd.DataFrame({"Variable": analysis.fit.whole_variables}), headers, values.__getitem__)


def levels(analysis: Analysis) -> Sheet:
    """Where the charts draw them: at the mean of their samples' scores."""
    chosen, names = _components(analysis)
    found = quality.levels(analysis.components, chosen)
    leading = pd.DataFrame({"Variable": found.categories, "Level": found.names}, dtype="str")
    return Sheet(leading, ["Samples", *names], np.column_stack([found.sizes, found.means]).__getitem__)


def _distance_columns(found: outliers.Distances, level: float) -> tuple[list[str], Matrix]:
    limits = [
        np.full(len(found.q), np.nan if limit is None else limit) for limit in (found.t2_limit, found.q_limit)
    ]
    headers = ["T2", "Q", f"T2 limit ({level:g})", f"Q limit ({level:g})", "Beyond a limit"]
    return headers, np.column_stack([found.t2, found.q, *limits, found.excess > 1])


def diagnostics(analysis: Analysis) -> Sheet:
    level = analysis.view.confidence
    headers, values = _distance_columns(outliers.fitted_distances(analysis, level), level)
    values = np.column_stack([values, outliers.outlier_mask(analysis)])
    sheet = Sheet(_of_samples(analysis), [*headers, "Outlier"], values.__getitem__)
    return with_measured_shares(sheet, analysis.fit.measured_shares)


def new_rows(analysis: Analysis) -> Sheet:
    projected, level = projection.new_rows(analysis), analysis.view.confidence
    chosen, names = _components(analysis)
    headers, values = _distance_columns(outliers.projected_distances(analysis, projected, level), level)
    values = np.hstack([projected.scores(chosen), values])
    leading = projection.columns_of(analysis, projected).describing(projected.rows)
    sheet = Sheet(leading, [*names, *headers], values.__getitem__)
    return with_measured_shares(sheet, measured_shares(projected))


def rebuilt(analysis: Analysis) -> Sheet:
    """A category is rebuilt as its likeliest level."""
    fit, k, leading = analysis.fit, analysis.k, _of_samples(analysis)
    if categories := fit.prepared.categories:
        ends = fit.model.n_numbers + np.cumsum([0, *fit.model.level_counts])
        codes = np.empty((len(categories), len(fit.x)), np.int8)
        for rows in row_blocks(*fit.x.shape):
            codes[:, rows] = [
                one.argmax(axis=1) for one in np.hsplit(fit.rebuilt(fit.x[rows], k), ends)[1:-1]
            ]
        for one, likeliest in zip(categories, codes, strict=True):
            leading[f"{one.name} (rebuilt)"] = pd.Series(one.levels, dtype="str").take(likeliest).array
    p, estimated = len(fit.numbers), fit.prepared.estimated
    return Sheet(
        leading,
        fit.numbers,
        lambda rows: fit.rebuilt(fit.x[rows], k)[:, :p],
        estimated=None if estimated is None else estimated[:, :p],
    )


def prepared(analysis: Analysis) -> Sheet:
    """One column of names, then the variables: the form that the exported scripts read."""
    leading = _of_samples(analysis).iloc[:, :1]
    return Sheet(leading, analysis.variables, analysis.x.__getitem__, estimated=analysis.prepared.estimated)


def component_names(analysis: Analysis) -> Sheet:
    return _by_component(analysis.components.names(analysis.components.kept), np.empty((analysis.k, 0)), [])


def rotation_start(analysis: Analysis) -> Sheet:
    """The loadings that a script's rotation starts from."""
    components, k = analysis.components, analysis.k
    start = components.rotation.start if components.rotation else np.eye(k)
    loadings = analysis.fit.model.leading_loadings(k) @ start
    return _by_variable(analysis, loadings, list(map(components.code, range(k))))


def mds(analysis: Analysis) -> Sheet:
    found = distance_map(analysis)
    chosen = _kept_or_plotted(analysis.view, found.k, found.coordinates.shape[1])
    headers = [f"MDS{j + 1}" for j in chosen]
    sheet = Sheet(analysis.columns.describing(found.rows), headers, found.coordinates[:, chosen].__getitem__)
    if analysis.table.is_distances:
        return sheet
    return with_measured_shares(sheet, analysis.prepared_table.measured_shares)


SHEETS: dict[str, tuple[str, Callable[[Analysis], Sheet]]] = {
    "scores": ("Scores", scores),
    "ranking": ("Ranking", ranked),
    "axes": ("Axes", axes),
    "loadings": ("Loadings", loadings),
    "structure": ("Structure", structure),
    "varimax": ("Varimax loadings", varimax),
    "levels": ("Levels", levels),
    "quality": ("Contributions and quality", variable_quality),
    "components": ("Kept components", kept_components),
    "eigenvalues": ("Eigenvalues", eigenvalues),
    "diagnostics": ("Diagnostics", diagnostics),
    "members": ("Cluster members", members),
    "groups": ("Group differences", group_differences),
    "rebuilt": ("Rebuilt table", rebuilt),
    "prepared": ("Prepared table", prepared),
    "new-rows": ("New rows", new_rows),
    "mds": ("MDS coordinates", mds),
}


def offered(analysis: Analysis) -> list[str]:
    table, view = analysis.table, analysis.view
    if table.is_distances:
        return ["mds"]
    is_mapped = view.tab == "distances" or view.distance != "euclidean"  # else it would repeat the scores
    only_if = {
        "ranking": False,  # it repeats the scores, so it is offered beside its table alone
        "varimax": False,  # the loadings follow the rotation
        "structure": view.rotation in ("promax", "oblimin"),
        "levels": bool(analysis.categories),
        "components": bool(view.rotated),
        "members": bool(view.clusters),
        "groups": bool(analysis.columns.categorical),
        "new-rows": bool(view.new_rows_id),
        "mds": is_mapped and len(table.values) <= analysis.origin.limits.distance_items,
    }
    return [name for name in SHEETS if only_if.get(name, True)]
