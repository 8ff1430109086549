"""The one look of every chart, and the one way that users' text gets into it."""

import html
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_core.arrays import Matrix, Vector

ACCENT = "#1c64a8"
PALE = "#bccfe2"
INK = "#1d2733"
MUTED = "#566273"
GRID = "#edf0f4"
RULE = "#b9c1cc"
FAINT = "#97a2b1"
ALERT = "#b8480a"
CLEAR = "rgba(0,0,0,0)"
# After Okabe and Ito, whose colours stay apart under colour blindness; their yellow is too faint on white.
PALETTE = [ACCENT, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#5b4a9e", "#6b6b6b"]
# Seven shapes against eight colours, so that no pair of them repeats within 56 groups.
SHAPES = ["circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x"]
DIVERGING = [[0, "#b8480a"], [0.5, "#ffffff"], [1, ACCENT]]
BLUES = [[0, "#ffffff"], [1, ACCENT]]
GREYS = [[0, "#e4e4e4"], [1, "#000000"]]
FONT = (
    '-apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, Inter, "Noto Sans", "Liberation Sans", sans-serif'
)

NARROW, WIDE = 0.6, 1.05  # ems: a Latin letter, and a Japanese or Korean one

_AXIS = {
    "gridcolor": GRID,
    "zerolinecolor": RULE,
    "automargin": True,
    "title": {"standoff": 8, "font": {"size": 12}},
    "tickfont": {"size": 11, "color": MUTED},
    "ticks": "",
    "ticklabelstandoff": 3,
    "exponentformat": "power",
    "minexponent": 5,
}
LEGEND = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 11}}
TEMPLATE = {
    "layout": {
        "font": {"family": FONT, "size": 12, "color": INK},
        "colorway": PALETTE,
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "margin": {"l": 8, "r": 12, "t": 8, "b": 8},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "white", "bordercolor": RULE, "font": {"color": INK}, "align": "left"},
        "legend": LEGEND,
        "modebar": {
            "orientation": "v",
            "bgcolor": "rgba(255,255,255,.8)",
            "color": RULE,
            "activecolor": ACCENT,
        },
    }
}
CONFIG: Any = {
    "showSendToCloud": False,
    "displaylogo": False,
    "responsive": True,
    "modeBarButtonsToRemove": ["toImage", "zoomIn2d", "zoomOut2d", "autoScale2d", "resetCameraLastSave3d"],
}

Trace = dict[str, Any]
NO_HOVER_OR_LEGEND: Trace = {"hoverinfo": "skip", "showlegend": False}


def figure(
    traces: Sequence[Trace], *, caption: str = "", meta: dict[str, Any] | None = None, **layout: Any
) -> go.Figure:
    """`caption` is plain text: the page sets it under the chart, and exported images carry it."""
    meta = {"caption": caption, **(meta or {})}
    # Plotly overwrites the ranges of axes on one scale, and a saved figure starts from them.
    if "scaleanchor" in layout.get("yaxis", {}):
        meta["window"] = [layout[axis]["range"] for axis in ("xaxis", "yaxis")]
    layout = {"template": TEMPLATE, "meta": meta, **layout}
    # Validation would take most of a redraw's time, so the tests do it instead.
    return go.Figure(list(traces), layout, _validate=False)


def sentences(*parts: str) -> str:
    """Joins the parts of a caption that are not empty."""
    return " ".join(filter(None, parts))


def text(words: object, most: int = 200) -> str:
    """Plotly reads tags, entities and %{…} in any text; escaped, they show as typed."""
    typed = " ".join(str(words).splitlines())
    if not typed.isascii():  # `most` counts Latin letters, and others may be wider
        start = typed[:most].lower()
        most = round(most * NARROW * len(start) / text_width(start, 1))
    if len(typed) > most:  # names often differ only at their ends
        typed = f"{typed[: most - most // 3 - 1]}…{typed[-(most // 3) :]}"
    return html.escape(typed, quote=False).replace("%{", "&#37;{")


def texts(names: Iterable[object], most: int = 200) -> list[str]:
    typed = list(map(str, names))
    joined = "".join(typed)
    fits = max(map(len, typed), default=0) <= most * (1 if joined.isascii() else NARROW / WIDE)
    if joined.isprintable() and not re.search("[<>&%]", joined) and fits:
        return typed  # the usual case, and there may be 10,000 of them
    return [text(name, most) for name in typed]


def text_width(words: str, size: float) -> float:
    """In pixels, erring on the wide side."""
    return size * sum(
        WIDE if unicodedata.east_asian_width(one) in "WF" else 0.72 if one.isupper() else NARROW
        for one in words
    )


def titled(title: str, **axis: Any) -> dict[str, Any]:
    """`title` is plain text."""
    return {"title": {"text": text(title, 70)}, **axis}


def tint(colour: str, opacity: float) -> str:
    return "rgba({},{},{},{})".format(*bytes.fromhex(colour[1:]), opacity)


def font(size: int, colour: str = MUTED) -> dict[str, Any]:
    return {"size": size, "color": colour}


def category_axis(names: Sequence[str], most: int = 30, step: int = 1, **axis: Any) -> dict[str, Any]:
    """An axis of names. Numeric positions keep Plotly from reading "2019" or "1 Mar" as a value."""
    ticks = {"tickvals": list(range(0, len(names), step)), "ticktext": texts(names[::step], most)}
    return {**ticks, "showgrid": False, "zeroline": False, **axis}


def row_axis(names: Sequence[str]) -> dict[str, Any]:
    return category_axis(names, range=[len(names) - 0.5, -0.5], fixedrange=True)


def scatter(mode: str, x: Any, y: Any, **more: Any) -> Trace:
    return {"type": "scatter", "mode": mode, "x": x, "y": y, **more}


def markers(x: Any, y: Any, marker: dict[str, Any], **more: Any) -> Trace:
    return scatter("markers", x, y, marker=marker, **more)


def labels(x: Any, y: Any, words: list[str], textfont: dict[str, Any], **more: Any) -> Trace:
    return scatter("text", x, y, text=words, textfont=textfont, hoverinfo="skip", **more)


def with_labels(words: list[str], position: str | list[str] = "auto", **more: Any) -> Trace:
    """What to add to `markers` so that each has a label."""
    return {"mode": "markers+text", "text": words, "textposition": position, **more}


def cursor(x: float, y: float, label: str, position: str | list[str], **marker: Any) -> Trace:
    """A labelled dot that a slider moves along a curve."""
    dot = markers([x], [y], {"size": 11, **marker}, cliponaxis=False, hoverinfo="skip")
    return dot | with_labels([label], position)


def bars(x: Any, y: Any, colour: str | list[str], **more: Any) -> Trace:
    return {"type": "bar", "x": x, "y": y, "marker": {"color": colour}, **more}


def horizontal_bars(values: Any, colour: str | list[str], hover: str, **more: Any) -> Trace:
    rows = list(range(len(values)))
    return bars(values, rows, colour, orientation="h", width=0.62, hovertemplate=hover, **more)


def heatmap(z: Any, low: float, high: float, colours: list[Any], **more: Any) -> Trace:
    scale = {"zmin": low, "zmax": high, "colorscale": colours, "showscale": False}
    return {"type": "heatmap", "z": z, **scale, **more}


def line(x: Any, y: Any, colour: str, width: float = 1.5, dash: str = "solid", **more: Any) -> Trace:
    """A line that is only to be looked at."""
    look = {"color": colour, "width": width, "dash": dash}
    return scatter("lines", x, y, line=look, **NO_HOVER_OR_LEGEND) | more


def path(corners: Matrix, *look: Any, **more: Any) -> Trace:
    """A `line` through the rows of an m×2 array."""
    return line(corners[:, 0].copy(), corners[:, 1].copy(), *look, **more)


def flat(values: Matrix) -> Matrix:
    """Two columns; a single component is drawn along a line."""
    return values if values.shape[1] == 2 else np.column_stack([values, np.zeros(len(values))])


def unit_circle(segments: int) -> Matrix:
    angles = np.linspace(0, 2 * np.pi, segments + 1)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def error_bars(values: Vector, low: Vector, high: Vector) -> dict[str, Any]:
    ends = {"array": (high - values).tolist(), "arrayminus": (values - low).tolist(), "symmetric": False}
    return {**ends, "color": INK, "thickness": 1, "width": 3}


def guide_line(
    value: float, name: str, colour: str, *, vertical: bool = False, dash: str = "dash", **label: str
) -> Trace:
    """A dashed shape across the whole plot. `label` overrides where its name stands."""
    if vertical:
        ends = {"yref": "paper", "y0": 0, "y1": 1, "x0": value, "x1": value}
        label = {"xanchor": "left", "yanchor": "top", **label}
    else:
        ends = {"xref": "paper", "x0": 0, "x1": 1, "y0": value, "y1": value}
        label = {"xanchor": "right", **label}
    words = {"text": name, "textposition": "end", "textangle": 0, "font": font(10, colour), **label}
    return {"type": "line", **ends, "line": {"color": colour, "width": 1, "dash": dash}, "label": words}
