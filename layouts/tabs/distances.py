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
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.distance_map import METRIC_NAMES, DistanceMap, distance_map

MAP = (
    "The samples are placed so that their distances on the page come as near as they can to the given "
    "ones. Turning or mirroring the map changes nothing."
)
EIGENVALUES = (
    "How much each dimension holds; dark ones are kept. Orange ones are negative: they measure how far the "
    "distances are from those of any flat space."
)
SHEPARD = (
    "Each point is a pair of samples. On the dashed line their distance is kept; under it, the map shows "
    "them too close."
)


def _metrics(analysis: Analysis) -> dict[mds.Metric, str]:
    return {key: name for key, name in METRIC_NAMES.items() if key != "braycurtis" or not analysis.categories}


def _meaning(analysis: Analysis) -> str:
    view = analysis.view
    if view.distance == "braycurtis":
        return "Bray–Curtis works on the values as they are, without centring or scaling."
    if analysis.categories:
        return "Measured on the variables and levels, weighted as in the fit."
    done = " and ".join(["centred"] * view.center + ["scaled"] * view.scale) or "unchanged"
    return f"Measured on the {done} variables."


def _repeats_the_scores(analysis: Analysis) -> bool:
    return not analysis.table.is_distances and analysis.view.distance == "euclidean" and analysis.fit.center


def _scores(analysis: Analysis) -> str:
    return f"{'unrotated ' * bool(analysis.components.rotated)}{analysis.fit.method} scores"


def _comparison(analysis: Analysis, found: DistanceMap) -> Component:
    """What this tab adds to the Overview."""
    if _repeats_the_scores(analysis):
        text = (
            f"With Euclidean distance, the map repeats the {_scores(analysis)}. Another distance gives "
            "another map."
        )
        return html.P(text, id="map-comparison", className="toolbar")
    plane = figures.map_plane(analysis, found)
    r = mds.agreement(found.coordinates[:, plane], analysis.components.unrotated.scores(analysis.plane))
    verdict = "nearly repeats" if r >= 0.98 else "resembles" if r >= 0.8 else "differs from"
    text = f"This map {verdict} the {_scores(analysis)}: their Procrustes correlation is {r:.2f}."
    return html.P(text, id="map-comparison", className="toolbar")


def distances(context: PageContext) -> Component:
    analysis = context.analysis
    metric: list[Child] = [
        hint("Read as a distance matrix. If it is an ordinary table, say so on the Data tab.")
    ]
    if not analysis.table.is_distances:
        metric = [
            settings.menu(analysis.view, "distance", "Distance", _metrics(analysis)),
            hint(_meaning(analysis)),
        ]
    tools = cards.toolbar(
        "distance-tools", *metric, html.Span(className="spacer"), *selection_tools(analysis)
    )
    try:
        found = distance_map(analysis)
    except (CannotAnalyse, TooLarge) as error:  # the menu stays, to choose another distance
        return cards.board("distances-tab", tools, cards.message(str(error)))
    absolute, positive = found.goodness_of_fit
    shares = f"{percent(positive)} of the eigenvalues"
    if found.solution.result.negative_count:
        shares = (
            f"{percent(absolute)} of all the eigenvalues by size, {percent(positive)} of the positive ones"
        )
    fit = html.P(f"Fit of {count(found.k, 'dimension')}: {shares}.", id="map-fit")
    main, side = partial(cards.chart, height=630, span=8), partial(cards.chart, height=290)
    picture, shepard = figures.map_figure(analysis, found), figures.shepard(found)
    if _repeats_the_scores(analysis):
        first, second = main("shepard", "Shepard plot", shepard, SHEPARD), side("map", "Map", picture, MAP)
    else:
        first, second = main("map", "Map", picture, MAP), side("shepard", "Shepard plot", shepard, SHEPARD)
    sizes = side(
        "map-eigenvalues", "Eigenvalues", figures.eigenvalues(found), EIGENVALUES, height=230, below=fit
    )
    return cards.board(
        "distances-tab",
        tools,
        None if analysis.table.is_distances else _comparison(analysis, found),
        first,
        html.Div([second, sizes], id="map-side", className="stack span-4"),
    )
