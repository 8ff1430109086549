"""Finds the samples within an outline drawn on a chart, drawn or not, but for hidden groups."""

from itertools import combinations
from typing import Literal

from pydantic import BaseModel, Field, FiniteFloat

from layouts.figures import biplot, distances, outliers
from layouts.figures.cloud import cloud_of
from pca_dashboard.editing import edits
from pca_dashboard.errors import NOT_UNDERSTOOD, UserError
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.distance_map import distance_map
from pca_dashboard.model.samples.outliers import fitted_distances
from pca_dashboard.view import View


class Lasso(BaseModel):
    chart: Literal["map", "biplot", "pairs", "t2-q", "order-t2", "order-q"]  # from the figure's meta
    outline: list[tuple[FiniteFloat, FiniteFloat]] = Field(min_length=1)
    panel: int = Field(default=0, ge=0)  # of the pairs; or 1 for the new rows of a chart in order


def select_outline(analysis: Analysis, drawn: Lasso) -> View:
    chart = drawn.chart
    if chart == "map":
        found = distance_map(analysis)
        rows, (x, y) = found.rows, biplot.flat(found.coordinates[:, distances.map_plane(analysis, found)]).T
    elif chart == "biplot":
        rows, (x, y) = analysis.prepared.rows, biplot.positions(analysis).T
    elif chart == "pairs":
        size = min(analysis.view.pairs, analysis.components.rank)
        pairs = list(combinations(range(size), 2))
        if drawn.panel >= len(pairs):
            raise UserError(NOT_UNDERSTOOD)
        rows, (x, y) = analysis.prepared.rows, analysis.components.scores(pairs[drawn.panel]).T
    elif drawn.panel:  # a selection holds no new rows
        return edits.select_rows(analysis, analysis.prepared.rows[:0])
    else:
        rows, fitted = analysis.prepared.rows, fitted_distances(analysis, analysis.view.confidence)
        x = fitted.t2 if chart == "t2-q" else outliers.order_of(analysis)[0]
        y = fitted.t2 if chart == "order-t2" else fitted.q
    inside = edits.inside(drawn.outline, x, y)
    return edits.select_rows(analysis, rows[inside & cloud_of(analysis, rows).visible])
