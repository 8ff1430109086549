"""Selecting the samples within an outline that the user has drawn on a chart."""

from itertools import combinations
from typing import Literal

from pydantic import BaseModel, Field, FiniteFloat

from layouts.figures import biplot, distances, outliers
from layouts.figures.cloud import cloud_of
from layouts.figures.style import flat
from pca_core.arrays import Vector
from pca_dashboard.editing import edits
from pca_dashboard.errors import NOT_UNDERSTOOD, UserError
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.distance_map import distance_map
from pca_dashboard.model.samples.outliers import fitted_distances
from pca_dashboard.view import View


class Lasso(BaseModel):
    """An outline that was drawn on a chart, in that chart's coordinates."""

    chart: Literal["map", "biplot", "pairs", "t2-q", "order-t2", "order-q"]  # from the figure's meta
    outline: list[tuple[FiniteFloat, FiniteFloat]] = Field(min_length=1)
    # The index of the panel in the grid of pairs. In a chart of T² or Q in order, 1 is that of the new rows.
    panel: int = Field(default=0, ge=0)


def select_outline(analysis: Analysis, drawn: Lasso) -> View:
    """Return the view with the samples inside the outline selected.

    That includes samples of a large table that are not drawn, but not those of groups hidden in the legend.
    """
    if drawn.panel and drawn.chart in ("t2-q", "order-t2", "order-q"):
        # This panel has only new rows, which a selection cannot hold.
        return edits.select_rows(analysis, analysis.prepared.rows[:0])
    if drawn.chart == "map":
        found = distance_map(analysis)
        rows = found.rows
        x, y = flat(found.coordinates[:, distances.map_plane(analysis, found)]).T
    else:
        rows = analysis.prepared.rows
        x, y = _fitted_positions(analysis, drawn)
    inside = edits.inside(drawn.outline, x, y)
    return edits.select_rows(analysis, rows[inside & cloud_of(analysis, rows).visible])


def _fitted_positions(analysis: Analysis, drawn: Lasso) -> tuple[Vector, Vector]:
    """Return the x and y of every fitted sample on the chart, which may be any but the map."""
    if drawn.chart == "biplot":
        x, y = biplot.positions(analysis).T
    elif drawn.chart == "pairs":
        size = min(analysis.view.pairs, analysis.components.rank)
        pairs = list(combinations(range(size), 2))
        if drawn.panel >= len(pairs):
            raise UserError(NOT_UNDERSTOOD)
        x, y = analysis.components.scores(pairs[drawn.panel]).T
    else:
        fitted = fitted_distances(analysis, analysis.view.confidence)
        x = fitted.t2 if drawn.chart == "t2-q" else outliers.order_of(analysis)[0]
        y = fitted.t2 if drawn.chart == "order-t2" else fitted.q
    return x, y
