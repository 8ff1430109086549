"""The charts of T² and Q: which samples are unusual, when, and in which variables."""

from typing import Any, Literal

import numpy as np
import plotly.graph_objects as go

from layouts.figures import points, style
from layouts.figures.cloud import cloud_of
from layouts.figures.loadings import largest
from pca_core.arrays import Mask, Vector
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.samples import outliers, projection
from pca_dashboard.model.samples.outliers import Distances
from pca_dashboard.model.samples.projection import Projected

Measure = Literal["t2", "q"]
TITLES: dict[Measure, str] = {"t2": "T²", "q": "Q"}
MOST_POINTS = 3000  # This is fewer than in the biplot, since four charts of samples share the Samples tab.
MOST_LABELS = 12  # samples beyond a limit that are labelled
MOST_CONTRIBUTIONS = 8  # variables in the chart of a sample's contributions
LOG_AXIS_FROM = 20  # An axis is logarithmic if it must reach more than this many times the limit.
NARROWEST_PANEL, PANEL_GAP = 0.25, 0.04  # as shares of the chart's width
FEW_ROWS = 8  # With fewer rows, Plotly would put ticks between whole numbers.


def _distances(analysis: Analysis) -> tuple[Distances, list[tuple[Projected, Distances]]]:
    """Return the T² and Q of the fitted samples, and each set of projected rows with its own."""
    confidence = analysis.view.confidence
    others = [
        (rows, outliers.projected_distances(analysis, rows, confidence))
        for rows in projection.shown(analysis)
    ]
    return outliers.fitted_distances(analysis, confidence), others


def _axis_and_limits(
    analysis: Analysis, measure: Measure, *, vertical: bool = False
) -> tuple[dict[str, object], list[style.Trace]]:
    """Return the layout of the axis for T² or Q, and the lines of its control limits.

    The axis is logarithmic if a few samples lie so far out that the limit would vanish in a corner.
    """
    fitted, others = _distances(analysis)
    every = [fitted, *(found for _, found in others)]
    values = np.concatenate([getattr(found, measure) for found in every])
    limits = [getattr(found, f"{measure}_limit") for found in every]
    fitted_look = f"{analysis.view.confidence * 100:g}%", style.MUTED, "dash"
    projected_look = "", style.INK if analysis.view.grey else style.ALERT, "dot"
    lines = [
        style.guide_line(limit, label, colour, vertical=vertical, dash=dash)
        for limit, (label, colour, dash) in zip(limits, [fitted_look, projected_look], strict=False)
        if limit is not None
    ]
    title = TITLES[measure]
    top = max(values.max(), *(limit or 0 for limit in limits)) or 1
    if limits[0] and top > LOG_AXIS_FROM * limits[0] and values.min() > 0 and len(fitted.q) <= MOST_POINTS:
        return style.titled(f"{title} (log scale)", type="log", dtick=1, exponentformat="none"), lines
    return style.titled(title, range=[-0.03 * top, 1.1 * top]), lines


def t2_against_q(analysis: Analysis) -> go.Figure:
    """Draw each sample's Q against its T², with both control limits."""
    cloud = cloud_of(analysis)
    fitted, others = _distances(analysis)
    beyond = min(int((fitted.excess > 1).sum()), MOST_LABELS)
    traces, _ = points.scatter(
        cloud, fitted.t2, fitted.q, ("T²", "Q"), labels=beyond, far=fitted.excess, most=MOST_POINTS
    )
    traces += [points.projected_trace(cloud, rows, found.t2, found.q, ("T²", "Q")) for rows, found in others]
    dotted = "Dotted limits are for the projected rows." if others else ""
    caption = style.sentences(_density_caption(len(fitted.q)), dotted, *fitted.notes)
    xaxis, t2_limits = _axis_and_limits(analysis, "t2", vertical=True)
    yaxis, q_limits = _axis_and_limits(analysis, "q")
    layout = {"xaxis": xaxis, "yaxis": yaxis, "shapes": t2_limits + q_limits, "dragmode": "lasso"}
    return points.figure(cloud, traces, caption, {"chart": "t2-q"}, **layout)


def _density_caption(samples: int) -> str:
    caption = f"Shading is the density of all {samples:,} samples, with a sample and the extremes on top."
    return caption if samples > MOST_POINTS else ""


def order_of(analysis: Analysis) -> tuple[Vector, bool]:
    """Return each fitted sample's place in time or in the file, and True if those places are dates.

    They are dates, in Plotly's milliseconds, if every row and every new row has one. Otherwise they are row
    numbers from 1.
    """
    dates, rows = analysis.table.dates, analysis.prepared.rows
    dated = dates is not None and not np.isnat(dates).any()
    if dated and analysis.view.new_rows_id:
        theirs = projection.new_rows(analysis).table.dates
        dated = theirs is not None and not np.isnat(theirs).any()
    if dates is not None and dated:
        return _milliseconds(dates[rows]), True
    return (rows + 1).astype(float), False


def _milliseconds(dates: np.ndarray) -> Vector:
    return dates.astype("datetime64[ms]").astype(float)


def in_order(analysis: Analysis, measure: Measure) -> go.Figure:
    """Draw T² or Q by date or by row, with its control limit."""
    cloud = cloud_of(analysis)
    fitted, others = _distances(analysis)
    order, dated = order_of(analysis)
    titles = ("Date" if dated else "Row", TITLES[measure])
    values = getattr(fitted, measure)
    traces, _ = points.scatter(
        cloud, order, values, titles, labels=0, far=values, most=MOST_POINTS, small=True
    )
    own_rows = len(analysis.table.values)
    xaxis = style.titled("Date", type="date", zeroline=False) if dated else _row_axis("Row", own_rows)
    yaxis, limits = _axis_and_limits(analysis, measure)
    layout = {"xaxis": xaxis, "yaxis": yaxis, "shapes": limits, "showlegend": False, "dragmode": "lasso"}
    for rows, found in others:
        dates, y = rows.table.dates, getattr(found, measure)
        x = _milliseconds(dates[rows.rows]) if dated and dates is not None else (rows.rows + 1).astype(float)
        if rows.is_new and not dated:  # New rows have their own row numbers, so they get their own axis.
            trace = points.projected_trace(cloud, rows, x, y, ("New row", titles[1]))
            traces.append(trace | {"xaxis": "x2"})
            layout |= _side_by_side(own_rows, len(rows.table.values))
        else:
            traces.append(points.projected_trace(cloud, rows, x, y, titles))
    for trace in traces:
        if "hovertemplate" in trace:  # Neither a date nor a row number may be rounded.
            trace["hovertemplate"] = trace["hovertemplate"].replace(
                "%{x:.4~g}", "%{x}" if dated else "%{x:d}"
            )
            if dated:
                trace["x"] = list(trace["x"])
    caption = _density_caption(len(values))
    return style.figure(traces, caption=caption, meta={"chart": f"order-{measure}"}, **layout)


def _row_axis(title: str, rows: int) -> dict[str, Any]:
    axis = style.titled(title, type="linear", zeroline=False, exponentformat="none")
    return axis | {"dtick": 1} if rows < FEW_ROWS else axis


def _side_by_side(own_rows: int, new_rows: int) -> dict[str, Any]:
    """Return an axis for the first file's rows and one for the new rows, each about as wide as its share."""
    split = float(np.clip(own_rows / (own_rows + new_rows), NARROWEST_PANEL, 1 - NARROWEST_PANEL))
    return {
        "xaxis": _row_axis("Row", own_rows) | {"domain": [0, split - PANEL_GAP / 2]},
        "xaxis2": _row_axis("New row", new_rows) | {"domain": [split + PANEL_GAP / 2, 1], "anchor": "y"},
    }


def contributions(analysis: Analysis, row: Vector, estimated: Mask) -> go.Figure:
    """Draw the variables with the largest shares of a prepared row's T² and of its Q."""
    shares = outliers.contributions(analysis, row, estimated)
    shown = largest(shares.max(axis=0), MOST_CONTRIBUTIONS)
    bar = {"type": "bar", "orientation": "h", "y": list(range(len(shown))), "hovertemplate": "%{x:.1%}"}
    traces = [{**bar, "x": shares[0, shown], "name": "of T²"}, {**bar, "x": shares[1, shown], "name": "of Q"}]
    xaxis = style.titled("Variable's share", tickformat=".0%", fixedrange=True)
    return style.figure(
        traces, xaxis=xaxis, yaxis=style.row_axis([analysis.fit.whole_variables[i] for i in shown])
    )
