"""More than two components at once: three in a 3-D plot, and the first few in a grid of pairs."""

from itertools import combinations
from typing import Any

import numpy as np
import plotly.graph_objects as go

from layouts.figures import points, style
from layouts.figures.cloud import cloud_of, remoteness, subsample
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import distinct_axes

MOST_IN_SPACE, MOST_IN_A_PAIR = 5000, 1000  # points
MOST_LABELS_IN_SPACE = 25
# Plotly has fewer shapes in three dimensions than in two, and draws its "x" far too large there.
SHAPES_IN_SPACE = {
    "triangle-up": "cross",
    "triangle-down": "circle-open",
    "cross": "square-open",
    "x": "diamond-open",
}


def _in_space(symbol: str | list[str]) -> object:
    """Return the 3-D symbol that stands for a 2-D symbol, or a list of them for a list."""
    if isinstance(symbol, list):
        return [_in_space(one) for one in symbol]
    return SHAPES_IN_SPACE.get(symbol.removesuffix("-open"), symbol)


def space(analysis: Analysis) -> go.Figure:
    """Draw the samples on three components."""
    view, components = analysis.view, analysis.components
    cloud = cloud_of(analysis)
    axes = distinct_axes([view.x, view.y, view.z], components.rank)
    at = dict(zip("xyz", components.scores(axes).T, strict=True))
    far = remoteness(*at.values())
    drawn = np.flatnonzero(cloud.visible)
    caption = ""
    if len(drawn) > MOST_IN_SPACE:
        drawn = subsample(cloud, drawn, far[drawn], MOST_IN_SPACE // 2)
        caption = (
            f"{len(drawn):,} of {len(far):,} samples: a fixed sample, the extremes and some of every group."
        )
    usual_size = 3.5 if len(drawn) <= 500 else 2
    size = cloud.size / 2 if cloud.size else usual_size
    traces = points.group_traces(cloud, drawn, at, components.names(axes), size, {})
    for trace in traces:
        marker = trace["marker"]
        marker["symbol"] = _in_space(marker["symbol"])
        trace.setdefault("z", [None])  # A legend entry has no position.
        if cloud.selected.any() and "customdata" in trace:
            # A 3-D trace has one opacity for all its points, so the selection is shown by size instead.
            marker["size"] = np.where(marker["opacity"] == 1, 13, 5)
        marker |= {"opacity": 0.9, "line": {"width": 0}}
        trace["type"] = "scatter3d"
    named = drawn[np.argsort(-far[drawn], kind="stable")[: min(cloud.labels, MOST_LABELS_IN_SPACE)]]
    look = {"showarrow": False, "yshift": 11, "font": style.font(11)}
    labels = [
        {**{name: values[point] for name, values in at.items()}, "text": label, **look}
        for point, label in zip(named, style.texts(cloud.label_texts(named), 26), strict=True)
    ]
    eye = map(float, view.camera.split(",")) if view.camera else (1.45, -1.45, 0.85)
    camera = {"eye": dict(zip("xyz", eye, strict=True)), "center": {"x": 0, "y": 0, "z": -0.15}}
    scene = {"annotations": labels, "aspectmode": "cube", "camera": camera}
    for name, index in zip("xyz", axes, strict=True):
        wall = style.titled(components.title(index), nticks=6, tickfont={"size": 10}, showspikes=False)
        scene[f"{name}axis"] = wall | {"gridcolor": "#c9d0d9", "zerolinecolor": style.RULE}
    return points.figure(cloud, traces, caption, {"turns": True}, scene=scene)


def pairs(analysis: Analysis) -> go.Figure:
    """Draw a panel for each pair of the first few components, in a triangular grid."""
    components = analysis.components
    cloud = cloud_of(analysis)
    size = min(analysis.view.pairs, components.rank)
    scores = components.scores(range(size))
    cell = 1 / (size - 1)  # the side of a panel, as a share of the chart's
    titles = [components.title(index) for index in range(size)]
    traces: list[style.Trace] = []
    caption = ""
    labels = 100 // size**2  # in each panel
    layout: dict[str, Any] = {}
    for panel, (across, up) in enumerate(combinations(range(size), 2)):
        suffix = str(panel + 1) if panel else ""
        names = components.name(across), components.name(up)
        x, y = scores[:, across], scores[:, up]
        drawn, about = points.scatter(cloud, x, y, names, labels=labels, most=MOST_IN_A_PAIR, small=size > 2)
        for trace in drawn:
            trace |= {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
            if panel and "marker" in trace:  # The first panel's legend and colour bar serve them all.
                trace["showlegend"] = trace["marker"]["showscale"] = False
        traces += drawn
        caption = caption or about
        x_domain = [across * cell + 0.01, (across + 1) * cell - 0.01]
        y_domain = [1 - up * cell + 0.01, 1 - (up - 1) * cell - 0.01]
        layout[f"xaxis{suffix}"] = _panel_axis(titles[across], x_domain, f"y{suffix}", outer=up == size - 1)
        layout[f"yaxis{suffix}"] = _panel_axis(titles[up], y_domain, f"x{suffix}", outer=across == 0)
    return points.figure(cloud, traces, caption, {"chart": "pairs"}, **layout)


def _panel_axis(title: str, domain: list[float], anchor: str, *, outer: bool) -> dict[str, Any]:
    """Return the layout of a panel's axis. Only an `outer` axis has a title and tick labels."""
    axis = style.titled(title if outer else "", domain=domain, anchor=anchor, showticklabels=outer, nticks=5)
    frame = {"showline": True, "mirror": True, "linecolor": style.RULE}
    return {**axis, **frame, "showgrid": False, "zerolinecolor": style.GRID}
