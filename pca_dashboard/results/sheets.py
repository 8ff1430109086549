"""The tables that can be exported. Each lays out results from the modules beside this one, as a `Sheet`."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pca_core.arrays import Matrix
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.model import needs
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import distinct_axes
from pca_dashboard.model.distance_map import distance_map
from pca_dashboard.model.groups.comparison import compared
from pca_dashboard.model.needs import Need
from pca_dashboard.model.samples.outliers import Distances
from pca_dashboard.model.variables.questionnaire import shows_alpha
from pca_dashboard.results import components, groups, samples, variables
from pca_dashboard.results.labelled import SampleTable
from pca_dashboard.results.sheet import Sheet
from pca_dashboard.view import View


def _kept_or_plotted(view: View, k: int, rank: int) -> list[int]:
    """Return the first k components or dimensions, and any later ones that the view's charts show."""
    if view.tab == "components":
        plotted = [*distinct_axes([view.x, view.y, view.z], rank), *range(min(view.pairs, rank))]
    else:
        plotted = distinct_axes([view.x, view.y], rank)
    return sorted({*range(k), *plotted})


def _exported_components(analysis: Analysis) -> list[int]:
    return _kept_or_plotted(analysis.view, analysis.require_k(), analysis.components.rank)


def scores(analysis: Analysis) -> Sheet:
    """Return the sheet of the fitted samples' scores."""
    return Sheet.of_samples(samples.scores(analysis, _exported_components(analysis)))


def ranked(analysis: Analysis) -> Sheet:
    """Return the sheet of the fitted samples in order of rank."""
    return Sheet.of_samples(samples.ranked(analysis))


def axes(analysis: Analysis) -> Sheet:
    """Return the sheet of the weights that give the scores."""
    return Sheet.of_frame(variables.axes(analysis, _exported_components(analysis)))


def loadings(analysis: Analysis) -> Sheet:
    """Return the sheet of the loadings."""
    return Sheet.of_frame(variables.loadings(analysis, _exported_components(analysis)))


def structure(analysis: Analysis) -> Sheet:
    """Return the sheet of the structure matrix."""
    return Sheet.of_frame(variables.structure(analysis, _exported_components(analysis)))


def levels(analysis: Analysis) -> Sheet:
    """Return the sheet of the categories' levels, with their mean scores."""
    return Sheet.of_frame(variables.levels(analysis, _exported_components(analysis)))


def variable_quality(analysis: Analysis) -> Sheet:
    """Return the sheet of the variables' contributions, squared correlations, communalities and KMO."""
    found = variables.quality(analysis, _exported_components(analysis))
    parts: list[pd.DataFrame | pd.Series] = [
        found.contributions.add_prefix("Contribution % "),
        found.squares.add_prefix("cos2 or eta2 " if analysis.categories else "cos2 "),
        found.communalities,
    ]
    if found.kmo is not None:
        parts.append(found.kmo)
    return Sheet.of_frame(pd.concat(parts, axis=1))


def kept_components(analysis: Analysis) -> Sheet:
    """Return the sheet of the kept components' variances, with their α and correlations where those apply."""
    parts: list[pd.DataFrame | pd.Series] = [components.variances(analysis)]
    if shows_alpha(analysis.components):
        parts.append(components.alphas(analysis))
    if analysis.components.is_oblique:
        parts.append(components.correlations(analysis).add_prefix("r with "))
    return Sheet.of_frame(pd.concat(parts, axis=1), shares=(1,))


def eigenvalues(analysis: Analysis) -> Sheet:
    """Return the sheet of every unrotated component's eigenvalue and share."""
    return Sheet.of_frame(components.eigenvalues(analysis), shares=(1, 2))


def _distance_columns(found: Distances, confidence: float) -> tuple[list[str], Matrix]:
    """Return the headers and the columns of T², Q, their limits, and whether a sample is beyond one."""
    limits = [
        np.full(len(found.q), np.nan if limit is None else limit) for limit in (found.t2_limit, found.q_limit)
    ]
    headers = ["T2", "Q", f"T2 limit ({confidence:g})", f"Q limit ({confidence:g})", "Beyond a limit"]
    return headers, np.column_stack([found.t2, found.q, *limits, found.excess > 1])


def diagnostics(analysis: Analysis) -> Sheet:
    """Return the sheet of the fitted samples' T² and Q, with the outliers marked."""
    confidence = analysis.view.confidence
    found = samples.diagnostics(analysis, confidence)
    headers, values = _distance_columns(found.distances, confidence)
    values = np.column_stack([values, found.is_outlier])
    return Sheet.of_samples(SampleTable(found.samples, [*headers, "Outlier"], values.__getitem__))


def new_rows(analysis: Analysis) -> Sheet:
    """Return the sheet of the new rows' scores, T² and Q."""
    found = samples.new_rows(analysis)
    placed = found.scores(_exported_components(analysis))
    headers, values = _distance_columns(found.distances, analysis.view.confidence)
    values = np.hstack([placed.values, values])
    return Sheet.of_samples(SampleTable(found.samples, [*placed.headers, *headers], values.__getitem__))


def members(analysis: Analysis) -> Sheet:
    """Return the sheet of the fitted samples in order of their cluster."""
    return Sheet.of_samples(groups.clusters(analysis).members())


def group_differences(analysis: Analysis) -> Sheet:
    """Return the sheet of how each level of the compared group differs in each variable."""
    comparison = compared(analysis)
    if comparison is None:
        raise CannotAnalyse("There is no group to compare.")
    return Sheet.of_frame(groups.level_differences(comparison))


def rebuilt(analysis: Analysis) -> Sheet:
    """Return the sheet of the rebuilt table, in which a category has its likeliest level."""
    sheet = Sheet.of_values(samples.rebuilt(analysis))
    for name, likeliest in samples.rebuilt_categories(analysis).items():
        sheet.leading[f"{name} (rebuilt)"] = likeliest
    return sheet


def prepared(analysis: Analysis) -> Sheet:
    """Return the sheet that the exported scripts read: one column of names, then the prepared variables."""
    sheet = Sheet.of_values(samples.prepared(analysis))
    return replace(sheet, leading=sheet.leading.iloc[:, :1])


def mds(analysis: Analysis) -> Sheet:
    """Return the sheet of the samples' coordinates on the map of distances."""
    found = distance_map(analysis)
    chosen = _kept_or_plotted(analysis.view, found.k, found.coordinates.shape[1])
    return Sheet.of_samples(samples.map_coordinates(analysis, found, chosen))


@dataclass(frozen=True)
class Export:
    """A table that can be exported, and what it needs of an analysis in order to be offered."""

    title: str
    make: Callable[[Analysis], Sheet]
    needs: tuple[Need, ...]  # tested in this order, so a later one may rely on an earlier
    is_listed: bool = True  # whether the Export menu and the workbook have it


# Each is served as NAME.csv, and the workbook has them in this order.
SHEETS = {
    "scores": Export("Scores", scores, (needs.variables,)),
    # The ranking repeats the scores, so only its own card offers it.
    "ranking": Export("Ranking", ranked, (needs.variables,), is_listed=False),
    "axes": Export("Axes", axes, (needs.variables,)),
    "loadings": Export("Loadings", loadings, (needs.variables,)),
    "structure": Export("Structure", structure, (needs.variables, needs.oblique_rotation)),
    "levels": Export("Levels", levels, (needs.variables, needs.categories)),
    "quality": Export("Contributions and quality", variable_quality, (needs.variables,)),
    "components": Export("Kept components", kept_components, (needs.variables, needs.rotation)),
    "eigenvalues": Export("Eigenvalues", eigenvalues, (needs.variables,)),
    "diagnostics": Export("Diagnostics", diagnostics, (needs.variables,)),
    "members": Export("Cluster members", members, (needs.variables, needs.clusters)),
    "groups": Export("Group differences", group_differences, (needs.variables, needs.categorical_groups)),
    "rebuilt": Export("Rebuilt table", rebuilt, (needs.variables,)),
    "prepared": Export("Prepared table", prepared, (needs.variables,)),
    "new-rows": Export("New rows", new_rows, (needs.variables, needs.new_rows)),
    "mds": Export("MDS coordinates", mds, (needs.map_of_its_own,)),
}


def offered(analysis: Analysis) -> list[str]:
    """Return the names of the tables that the Export menu and the workbook have for this analysis."""
    return [
        name
        for name, export in SHEETS.items()
        if export.is_listed and all(need(analysis) for need in export.needs)
    ]
