"""More than two components at once: three in space, and the first few in pairs."""

from itertools import combinations
from typing import Any

import numpy as np
import plotly.graph_objects as go

from layouts.figures import points, style
from layouts.figures.cloud import chosen_points, cloud_of, remoteness
from pca_data.analysis import Analysis, distinct_axes

MOST_IN_SPACE, MOST_IN_A_PAIR = 5000, 1000
# Space has fewer shapes than the plane; its "x" is drawn far too large.
SHAPES_IN_SPACE = {
    "triangle-up": "cross",
    "triangle-down": "circle-open",
    "cross": "square-open",
    "x": "diamond-open",
}


def _in_space(symbol: str) -> str:
    solid = symbol.removesuffix("-open")
    return SHAPES_IN_SPACE.get(solid, symbol)


def space(analysis: Analysis) -> go.Figure:
    view, components, cloud = analysis.view, analysis.components, cloud_of(analysis)
    axes = distinct_axes([view.x, view.y, view.z], components.rank)
    at = dict(zip("xyz", components.scores(axes).T, strict=True))
    far, drawn, caption = remoteness(*at.values()), np.flatnonzero(cloud.visible), ""
    if len(drawn) > MOST_IN_SPACE:
        drawn = chosen_points(cloud, drawn, far[drawn], MOST_IN_SPACE // 2)
        caption = (
            f"{len(drawn):,} of {len(far):,} samples: a fixed sample, the extremes and some of every group."
        )
    hover = "".join(
        f"<br>{components.name(index)}: %{{{name}:.4~g}}" for name, index in zip("xyz", axes, strict=True)
    )
    traces = points.marks(cloud, drawn, at, hover, 3.5 if len(drawn) <= 500 else 2, {})
    for trace in traces:
        marker = trace["marker"]
        symbol = marker["symbol"]
        marker["symbol"] = (
            _in_space(symbol) if isinstance(symbol, str) else [_in_space(one) for one in symbol]
        )
        if cloud.selected.any() and "customdata" in trace:  # space has one opacity for a whole trace
            marker["size"] = np.where(marker["opacity"] == 1, 13, 5)
        marker["opacity"], marker["line"], trace["type"] = 0.9, {"width": 0}, "scatter3d"
    named = drawn[np.argsort(-far[drawn], kind="stable")[: min(cloud.labels, 25)]]
    font = {"size": 11, "color": style.MUTED}
    labels = [
        {
            **{name: values[point] for name, values in at.items()},
            "text": label,
            "showarrow": False,
            "yshift": 11,
            "font": font,
        }
        for point, label in zip(named, style.texts(cloud.label_texts(named), 26), strict=True)
    ]
    eye = map(float, view.camera.split(",")) if view.camera else (1.45, -1.45, 0.85)
    wall = {
        "gridcolor": "#c9d0d9",
        "zerolinecolor": style.RULE,
        "showspikes": False,
        "nticks": 6,
        "tickfont": {"size": 10},
    }
    scene: dict[str, Any] = {
        f"{name}axis": style.titled(components.title(index), **wall)
        for name, index in zip("xyz", axes, strict=True)
    }
    scene |= {
        "annotations": labels,
        "aspectmode": "cube",
        "camera": {"eye": dict(zip("xyz", eye, strict=True)), "center": {"x": 0, "y": 0, "z": -0.15}},
    }
    return style.figure(
        traces, caption=caption, meta={"turns": True}, scene=scene, legend=points.legend_of(cloud)
    )


def pairs(analysis: Analysis) -> go.Figure:
    components, cloud = analysis.components, cloud_of(analysis)
    size = min(analysis.view.pairs, components.rank)
    scores, cell = components.scores(range(size)), 1 / (size - 1)
    traces: list[style.Trace] = []
    caption = ""
    layout: dict[str, Any] = {}
    for panel, (across, up) in enumerate(combinations(range(size), 2)):
        suffix = str(panel + 1) if panel else ""
        names = components.name(across), components.name(up)
        drawn, said = points.scatter(
            cloud,
            scores[:, across],
            scores[:, up],
            names,
            labels=100 // size**2,
            most=MOST_IN_A_PAIR,
            small=size > 2,
        )
        for trace in drawn:
            trace |= {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
            if panel and "marker" in trace:
                trace["showlegend"] = trace["marker"]["showscale"] = False
        traces, caption = traces + drawn, caption or said
        frame = {
            "showline": True,
            "mirror": True,
            "linecolor": style.RULE,
            "nticks": 5,
            "showgrid": False,
            "zerolinecolor": style.GRID,
        }
        layout[f"xaxis{suffix}"] = style.titled(
            components.title(across) if up == size - 1 else "",
            domain=[across * cell + 0.01, (across + 1) * cell - 0.01],
            anchor=f"y{suffix}",
            showticklabels=up == size - 1,
            **frame,
        )
        layout[f"yaxis{suffix}"] = style.titled(
            components.title(up) if across == 0 else "",
            domain=[1 - up * cell + 0.01, 1 - (up - 1) * cell - 0.01],
            anchor=f"x{suffix}",
            showticklabels=across == 0,
            **frame,
        )
    return style.figure(
        traces, caption=caption, meta={"chart": "pairs"}, legend=points.legend_of(cloud), **layout
    )
