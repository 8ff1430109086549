"""The Distances tab: a map by classical MDS."""

from dash import html
from dash.development.base_component import Component

from layouts.components import cards, settings
from layouts.components.controls import Child, hint
from layouts.context import PageContext
from layouts.figures import distances as figures
from layouts.tabs.samples import selection_tools
from pca_data.analysis import Analysis
from pca_data.analysis.distance_map import METRIC_NAMES, distance_map
from pca_data.errors import CannotAnalyse, TooLarge
from pca_data.messages import count, percent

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


def _meaning(analysis: Analysis) -> str:
    view = analysis.view
    if view.distance == "braycurtis":
        return "Bray–Curtis works on the values as they are, without centring or scaling."
    done = " and ".join(["centred"] * view.center + ["scaled"] * view.scale) or "unchanged"
    same = " This map is the PCA scores of the centred table, up to sign." * (view.distance == "euclidean")
    return f"Measured on the {done} variables.{same}"


def distances(context: PageContext) -> Component:
    analysis = context.analysis
    metric: list[Child] = [
        hint("Read as a distance matrix. If it is an ordinary table, say so on the Data tab.")
    ]
    if not analysis.table.is_distances:
        metric = [
            settings.menu(analysis.view, "distance", "Distance", METRIC_NAMES),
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
    fit = html.P(
        f"Fit of {count(found.k, 'dimension')}: {percent(absolute)} of all the eigenvalues by size, "
        f"{percent(positive)} of the positive ones.",
        id="map-fit",
    )
    side = [
        cards.chart(
            "map-eigenvalues", "Eigenvalues", figures.eigenvalues(found), EIGENVALUES, height=230, below=fit
        ),
        cards.chart("shepard", "Shepard plot", figures.shepard(found), SHEPARD, height=290),
    ]
    return cards.board(
        "distances-tab",
        tools,
        cards.chart("map", "Map", figures.map_figure(analysis, found), MAP, height=630, span=8),
        html.Div(side, id="map-side", className="stack span-4"),
    )
