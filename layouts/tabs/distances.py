"""The Distances tab: a map by classical MDS."""

from functools import partial

from dash import html
from dash.development.base_component import Component

from layouts.components import cards, settings
from layouts.components.controls import Child, hint
from layouts.context import PageContext
from layouts.figures import distances as figures
from layouts.tabs.samples import selection_tools
from pca_core.fit import mds
from pca_dashboard.errors import CannotAnalyse, TooLarge
from pca_dashboard.messages import count, percent
from pca_dashboard.model import needs
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.distance_map import METRIC_NAMES, DistanceMap, distance_map

MAP = (
    "The samples are placed so that their distances on the map match the given distances as closely as "
    "possible. Rotating or mirroring the map changes nothing."
)
EIGENVALUES = (
    "Each bar is one dimension's eigenvalue; dark bars are kept. Orange bars are negative eigenvalues, which "
    "measure how far the distances are from being Euclidean."
)
SHEPARD = (
    "Each point is a pair of samples. On the dashed line the map preserves their distance; below it, the map "
    "shows them too close."
)
# The Procrustes correlations from which the map is said to nearly repeat the scores, and to resemble them.
NEARLY_THE_SAME, SIMILAR = 0.98, 0.8


def distances(context: PageContext) -> Component:
    """Draw the Distances tab."""
    analysis = context.analysis
    parts = _of_variables(analysis) if needs.variables(analysis) else _of_distance_matrix(analysis)
    return cards.board("distances-tab", *parts)


def _of_distance_matrix(analysis: Analysis) -> list[Child]:
    """Draw the tab's parts for distances that were uploaded."""
    about = hint("Read as a distance matrix. If it is an ordinary table, say so on the Data tab.")
    return [_toolbar(analysis, about), *_charts(analysis, distance_map(analysis), map_leads=True)]


def _of_variables(analysis: Analysis) -> list[Child]:
    """Draw the tab's parts for distances that are computed from variables, and so have a PCA to compare."""
    menu = settings.menu(analysis.view, "distance", "Distance", _metrics(analysis))
    toolbar = _toolbar(analysis, menu, hint(_what_is_measured(analysis)))
    try:
        found = distance_map(analysis)
    except (CannotAnalyse, TooLarge) as error:
        return [toolbar, cards.message(str(error))]  # The menu stays, so another distance can be chosen.
    comparison = html.P(_comparison_with_scores(analysis, found), id="map-comparison", className="toolbar")
    return [toolbar, comparison, *_charts(analysis, found, map_leads=not _repeats_the_scores(analysis))]


def _toolbar(analysis: Analysis, *controls: Child) -> Component:
    spacer = html.Span(className="spacer")
    return cards.toolbar("distance-tools", *controls, spacer, *selection_tools(analysis))


def _metrics(analysis: Analysis) -> dict[mds.Metric, str]:
    """Return the distances on offer. Bray–Curtis compares amounts, so it does not suit categories."""
    return {key: name for key, name in METRIC_NAMES.items() if key != "braycurtis" or not analysis.categories}


def _what_is_measured(analysis: Analysis) -> str:
    """Say on which values the distances are measured."""
    view = analysis.view
    if view.distance == "braycurtis":
        return "Bray–Curtis works on the values as they are, without centring or scaling."
    if analysis.categories:
        return "Measured on the variables and levels, weighted as in the fit."
    if view.center and view.scale:
        return "Measured on the centred and scaled variables."
    if view.center:
        return "Measured on the centred variables."
    if view.scale:
        return "Measured on the scaled variables."
    return "Measured on the unchanged variables."


def _repeats_the_scores(analysis: Analysis) -> bool:
    """Return True if the map equals the PCA's scores, as it does for Euclidean distance and a centred fit."""
    return analysis.view.distance == "euclidean" and analysis.fit.center


def _comparison_with_scores(analysis: Analysis, found: DistanceMap) -> str:
    """Say how much the map differs from the scores that the Overview shows."""
    scores = f"{analysis.fit.method} scores"
    if analysis.components.rotated:
        scores = f"unrotated {scores}"
    if _repeats_the_scores(analysis):
        return f"With Euclidean distance, the map repeats the {scores}. Another distance gives another map."
    plane = figures.map_plane(analysis, found)
    r = mds.agreement(found.coordinates[:, plane], analysis.components.unrotated.scores(analysis.plane))
    if r >= NEARLY_THE_SAME:
        return f"This map nearly repeats the {scores}: their Procrustes correlation is {r:.2f}."
    if r >= SIMILAR:
        return f"This map resembles the {scores}: their Procrustes correlation is {r:.2f}."
    return f"This map differs from the {scores}: their Procrustes correlation is {r:.2f}."


def _charts(analysis: Analysis, found: DistanceMap, *, map_leads: bool) -> list[Child]:
    """Draw one large chart, with two small ones beside it. The large one is the map or the Shepard plot."""
    the_map = partial(cards.chart, "map", "Map", figures.map_figure(analysis, found), MAP)
    shepard = partial(cards.chart, "shepard", "Shepard plot", figures.shepard(found), SHEPARD)
    large, small = (the_map, shepard) if map_leads else (shepard, the_map)
    fit = html.P(_goodness_of_fit(found), id="map-fit")
    eigenvalues = cards.chart(
        "map-eigenvalues", "Eigenvalues", figures.eigenvalues(found), EIGENVALUES, height=230, below=fit
    )
    side = html.Div([small(height=290), eigenvalues], id="map-side", className="stack span-4")
    return [large(height=630, span=8), side]


def _goodness_of_fit(found: DistanceMap) -> str:
    """Say what share of the eigenvalues the kept dimensions have."""
    absolute, positive = map(percent, found.goodness_of_fit)
    kept = count(found.k, "dimension")
    if found.solution.result.negative_count:
        return f"Fit of {kept}: {absolute} of all the eigenvalues by size, {positive} of the positive ones."
    return f"Fit of {kept}: {positive} of the eigenvalues."
