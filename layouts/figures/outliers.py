"""Which samples are odd, when, and through which variables."""

from typing import Literal

import numpy as np
import plotly.graph_objects as go

from layouts.figures import points, style
from layouts.figures.cloud import cloud_of
from layouts.figures.loadings import along_variables, largest, peaks
from pca_core.arrays import Vector
from pca_data.analysis import Analysis, outliers, projection
from pca_data.analysis.outliers import Distances
from pca_data.analysis.projection import Projected
from pca_data.messages import number

Measure = Literal["t2", "q"]
TITLES = {"t2": "T²", "q": "Q"}
MOST_POINTS = 3000  # four charts of samples share this tab


def measured(analysis: Analysis) -> tuple[Distances, list[tuple[Projected, Distances]]]:
    level = analysis.view.level
    others = [
        (rows, outliers.projected_distances(analysis, rows, level)) for rows in projection.shown(analysis)
    ]
    return outliers.fitted_distances(analysis, level), others


def _limits(analysis: Analysis, measure: Measure, *, vertical: bool = False) -> list[dict[str, object]]:
    fitted, others = measured(analysis)
    lines = [(fitted, f"{analysis.view.level * 100:g}%", style.MUTED)]
    lines += [(found, "", style.ALERT) for _, found in others[:1]]
    shapes = []
    for found, label, colour in lines:
        if (limit := getattr(found, f"{measure}_limit")) is not None:
            shapes.append(style.level_line(limit, label, vertical=vertical, colour=colour))
    return shapes


def _axis(analysis: Analysis, measure: Measure) -> dict[str, object]:
    """Logarithmic once a few samples lie so far out that the limit would vanish in a corner."""
    fitted, others = measured(analysis)
    values = np.concatenate([getattr(found, measure) for found in (fitted, *(found for _, found in others))])
    limits = [getattr(found, f"{measure}_limit") or 0 for found in (fitted, *(found for _, found in others))]
    top = max(values.max(), *limits) or 1
    if limits[0] and top > 20 * limits[0] and values.min() > 0 and len(fitted.q) <= MOST_POINTS:
        return style.titled(f"{TITLES[measure]} (log scale)", type="log", dtick=1, exponentformat="none")
    return style.titled(TITLES[measure], range=[-0.03 * top, 1.1 * top])


def t2_against_q(analysis: Analysis) -> go.Figure:
    cloud, (fitted, others) = cloud_of(analysis), measured(analysis)
    beyond = min(int((fitted.excess > 1).sum()), 12)
    traces, _ = points.scatter(
        cloud, fitted.t2, fitted.q, ("T²", "Q"), labels=beyond, far=fitted.excess, most=MOST_POINTS
    )
    traces += [points.projected_marks(cloud, rows, found.t2, found.q, ("T²", "Q")) for rows, found in others]
    return style.figure(
        traces,
        caption=" ".join(
            [*_crowd(fitted), *["Orange limits are for the projected rows."] * bool(others), *fitted.notes]
        ),
        meta={"chart": "t2-q"},
        xaxis=_axis(analysis, "t2"),
        yaxis=_axis(analysis, "q"),
        shapes=_limits(analysis, "t2", vertical=True) + _limits(analysis, "q"),
        legend=points.legend_of(cloud),
        dragmode="lasso",
    )


def _crowd(fitted: Distances) -> list[str]:
    crowded = len(fitted.q) > MOST_POINTS
    return [
        f"Shading is the density of all {len(fitted.q):,} samples, with a sample and the extremes on top."
    ] * crowded


def order_of(analysis: Analysis) -> tuple[Vector, bool]:
    """Each fitted sample's date, in Plotly's milliseconds, if all have one; or else its row."""
    dates, rows = analysis.table.dates, analysis.prepared.rows
    dated = dates is not None and not np.isnat(dates).any()
    if dated and analysis.view.rows:
        theirs = projection.new_rows(analysis).table.dates
        dated = theirs is not None and not np.isnat(theirs).any()
    return _milliseconds(dates[rows]) if dates is not None and dated else (rows + 1).astype(float), dated


def _milliseconds(dates: np.ndarray) -> Vector:
    return dates.astype("datetime64[ms]").astype(float)


def in_order(analysis: Analysis, measure: Measure) -> go.Figure:
    cloud, (fitted, others), (order, dated) = cloud_of(analysis), measured(analysis), order_of(analysis)
    titles, values = ("Date" if dated else "Row", TITLES[measure]), getattr(fitted, measure)
    traces, _ = points.scatter(
        cloud, order, values, titles, labels=0, far=values, most=MOST_POINTS, small=True
    )
    for rows, found in others:
        dates, at = rows.table.dates, rows.rows
        after = len(analysis.table.values) if rows.is_new else 0
        x = _milliseconds(dates[at]) if dated and dates is not None else at + 1.0 + after
        traces.append(points.projected_marks(cloud, rows, x, getattr(found, measure), titles))
    for trace in traces:
        if dated and "hovertemplate" in trace:
            trace["hovertemplate"] = trace["hovertemplate"].replace("%{x:.4~g}", "%{x}")
            trace["x"] = list(trace["x"])
    continued = ["The new rows follow the first file's."] * (bool(analysis.view.rows) and not dated)
    return style.figure(
        traces,
        caption=" ".join([*_crowd(fitted), *continued]),
        meta={"chart": f"order-{measure}"},
        xaxis=style.titled(
            titles[0], type="date" if dated else "linear", zeroline=False, exponentformat="none"
        ),
        yaxis=_axis(analysis, measure),
        shapes=_limits(analysis, measure),
        showlegend=False,
        dragmode="lasso",
    )


def profile(analysis: Analysis, row: Vector) -> go.Figure:
    """One sample as it is and as k components rebuild it; in standard units where the fit is scaled."""
    model, k, names = analysis.fit.model, analysis.k, analysis.variables
    own = np.vstack([row, analysis.fit.rebuilt(row[None], k)])
    values, (at, axis) = model.standardize(own) if analysis.view.scale else own, along_variables(names)
    drawn = peaks(values[0])
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers" if len(at) <= 40 else "lines",
            "x": at[drawn],
            "y": values[index, drawn],
            "name": name,
            "line": {"color": colour, "width": 1.5 if len(at) < 1000 else 0.6, "dash": dash},
            "marker": {"symbol": style.SHAPES[index]},
            "hovertext": [f"{style.text(names[i])}: {number(own[index, i])}" for i in drawn],
            "hovertemplate": "%{hovertext}",
        }
        for index, (name, colour, dash) in enumerate(
            [("Original", style.INK, "solid"), (f"Rebuilt at k = {k}", style.ACCENT, "dot")]
        )
    ]
    return style.figure(
        traces,
        xaxis=axis,
        yaxis=style.titled("Scaled value" if analysis.view.scale else "Value"),
        hovermode="x",
    )


def oddness(analysis: Analysis, row: Vector) -> go.Figure:
    """Each variable's share of the sample's T² and of its Q."""
    shares = outliers.contributions(analysis, row)
    shown = largest(shares.max(axis=0), 8)
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "x": share[shown],
            "y": list(range(len(shown))),
            "name": name,
            "hovertemplate": "%{x:.1%}",
        }
        for share, name in zip(shares, ("of T²", "of Q"), strict=True)
    ]
    names = [analysis.variables[i] for i in shown]
    return style.figure(
        traces,
        xaxis=style.titled("Variable's share", tickformat=".0%", fixedrange=True),
        yaxis=style.downwards(names),
    )
