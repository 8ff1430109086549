"""One sample along its variables: as it was measured, and as the kept components rebuild it."""

import numpy as np
import plotly.graph_objects as go

from layouts.figures import style
from layouts.figures.loadings import along_variables, curve, downsample
from pca_core.arrays import Indices, Mask, Vector
from pca_dashboard.messages import number
from pca_dashboard.model.analysis import Analysis

MANY_VARIABLES = 1000  # With this many or more, the lines are thin.
FEW_VARIABLES = 40  # With up to this many, the markers are large.


def profile(analysis: Analysis, row: Vector, estimated: Mask) -> go.Figure:
    """Draw a prepared row, in standard units if the fit is scaled. Its `estimated` cells stand apart."""
    model, k, names = analysis.fit.model, analysis.k, analysis.variables
    in_own_units = np.vstack([row, analysis.fit.rebuilt(row[None], k)])
    heights = model.standardize(in_own_units) if model.is_scaled else in_own_units
    at, axis = along_variables(analysis)
    drawn = downsample(heights[0])

    def hover(values: Vector, columns: Indices) -> list[str]:
        return [f"{style.text(names[j])}: {number(values[j])}" for j in columns]

    def line(index: int, name: str, y: Vector, colour: str, dash: str) -> style.Trace:
        trace = curve(at[drawn], y[drawn], name, index, hover(in_own_units[index], drawn))
        look = {"color": colour, "width": 1.5 if len(at) < MANY_VARIABLES else 0.6, "dash": dash}
        return trace | {"line": look, "hovertemplate": "%{hovertext}"}

    original = line(0, "Original", np.where(estimated, np.nan, heights[0]), style.INK, "solid")
    traces = [original, line(1, f"Rebuilt at k = {k}", heights[1], style.ACCENT, "dot")]
    caption = ""
    if estimated.any():
        size = 7 if len(at) <= FEW_VARIABLES else 4
        # A measured value between two gaps has no line to lie on, so it needs a marker.
        original |= {"mode": "lines+markers", "marker": original["marker"] | {"size": size - 1}}
        gaps = drawn[estimated[drawn]]
        ring = {"symbol": "circle-open", "size": size + 2, "color": style.ALERT, "line": {"width": 1.5}}
        rings = style.markers(at[gaps], heights[0, gaps], ring, name="Estimated", hovertext=hover(row, gaps))
        traces.append(rings | {"hovertemplate": "%{hovertext}, not measured"})
        caption = (
            f"Missing values: {estimated.sum():,} of {len(analysis.fit.whole_variables):,}. Rings are their "
            "estimates, which only place the sample and may be far from the truth."
        )
    yaxis = style.titled("Scaled value" if model.is_scaled else "Value")
    return style.figure(traces, caption=caption, xaxis=axis, yaxis=yaxis, hovermode="x")
