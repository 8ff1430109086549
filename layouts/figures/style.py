"""The one look of every chart, and the one way that users' text gets into it."""

import html
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from layouts.figures.plotly_internals import unchecked_figure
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

# The widths of letters in ems, erring on the wide side.
NARROW = 0.6  # a Latin letter
CAPITAL = 0.72
WIDE = 1.05  # a Japanese or Korean letter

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
    """Return a figure in the dashboard's look.

    `caption` is plain text: the page sets it under the chart, and saved figures carry it. `meta` is for the
    page's scripts.
    """
    meta = {"caption": caption, **(meta or {})}
    # Plotly overwrites the ranges of axes that are tied together, and a saved figure needs the original ones.
    if "scaleanchor" in layout.get("yaxis", {}):
        meta["window"] = [layout[axis]["range"] for axis in ("xaxis", "yaxis")]
    layout = {"template": TEMPLATE, "meta": meta, **layout}
    return unchecked_figure(list(traces), layout)


def sentences(*parts: str) -> str:
    """Join the parts of a caption that are not empty."""
    return " ".join(part for part in parts if part)


def text(words: object, most: int = 200) -> str:
    """Return a user's text on one line, cut to about the width of `most` Latin letters, and escaped.

    Plotly reads tags, entities and %{…} in any text. Once escaped, they show as they were typed.
    """
    typed = " ".join(str(words).splitlines())
    if not typed.isascii():
        # `most` counts Latin letters, and fewer of the wider letters fit in their room.
        start = typed[:most].lower()
        most = round(most * NARROW * len(start) / text_width(start, 1))
    if len(typed) > most:
        # The middle is cut out, since names often differ only at their ends.
        typed = f"{typed[: most - most // 3 - 1]}…{typed[-(most // 3) :]}"
    return html.escape(typed, quote=False).replace("%{", "&#37;{")


def texts(names: Iterable[object], most: int = 200) -> list[str]:
    """Return each of the names as `text` would give it."""
    typed = list(map(str, names))
    joined = "".join(typed)
    longest_allowed = most if joined.isascii() else most * (NARROW / WIDE)
    all_fit = max(map(len, typed), default=0) <= longest_allowed
    # Usually no name needs a change. That is checked for all at once, since there may be 10,000 of them.
    if joined.isprintable() and not re.search("[<>&%]", joined) and all_fit:
        return typed
    return [text(name, most) for name in typed]


def text_width(words: str, size: float) -> float:
    """Return the width of a text in pixels at this font size, erring on the wide side."""
    return size * sum(map(_letter_width, words))


def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return WIDE
    return CAPITAL if letter.isupper() else NARROW


def titled(title: str, **axis: Any) -> dict[str, Any]:
    """Return the settings of an axis with this title, which is plain text."""
    return {"title": {"text": text(title, 70)}, **axis}


def tint(colour: str, opacity: float) -> str:
    """Return a colour such as "#1c64a8" with this opacity."""
    return "rgba({},{},{},{})".format(*bytes.fromhex(colour[1:]), opacity)


def font(size: int, colour: str = MUTED) -> dict[str, Any]:
    """Return the settings of a font, which is grey by default."""
    return {"size": size, "color": colour}


def category_axis(names: Sequence[str], most: int = 30, step: int = 1, **axis: Any) -> dict[str, Any]:
    """Return the settings of an axis with every `step`-th name, at the positions 0, 1, 2 and so on.

    Numeric positions keep Plotly from reading a name such as "2019" or "1 Mar" as a value.
    """
    ticks = {"tickvals": list(range(0, len(names), step)), "ticktext": texts(names[::step], most)}
    return {**ticks, "showgrid": False, "zeroline": False, **axis}


def row_axis(names: Sequence[str]) -> dict[str, Any]:
    """Return the settings of a vertical axis that lists names from the top down, and cannot be zoomed."""
    return category_axis(names, range=[len(names) - 0.5, -0.5], fixedrange=True)


def scatter(mode: str, x: Any, y: Any, **more: Any) -> Trace:
    """Return a scatter trace in one of Plotly's modes, such as "lines" or "markers"."""
    return {"type": "scatter", "mode": mode, "x": x, "y": y, **more}


def markers(x: Any, y: Any, marker: dict[str, Any], **more: Any) -> Trace:
    """Return a trace of points."""
    return scatter("markers", x, y, marker=marker, **more)


def labels(x: Any, y: Any, words: list[str], textfont: dict[str, Any], **more: Any) -> Trace:
    """Return a trace of texts, which shows nothing on hovering."""
    return scatter("text", x, y, text=words, textfont=textfont, hoverinfo="skip", **more)


def with_labels(words: list[str], position: str | list[str] = "auto", **more: Any) -> Trace:
    """Return what to add to a trace of `markers` so that each point has a label."""
    return {"mode": "markers+text", "text": words, "textposition": position, **more}


def cursor(x: float, y: float, label: str, position: str | list[str], **marker: Any) -> Trace:
    """Return a labelled dot that a slider moves along a curve."""
    dot = markers([x], [y], {"size": 11, **marker}, cliponaxis=False, hoverinfo="skip")
    return dot | with_labels([label], position)


def bars(x: Any, y: Any, colour: str | list[str], **more: Any) -> Trace:
    """Return a trace of bars, with one colour for all or a colour for each."""
    return {"type": "bar", "x": x, "y": y, "marker": {"color": colour}, **more}


def horizontal_bars(values: Any, colour: str | list[str], hover: str, **more: Any) -> Trace:
    """Return a trace with a bar for each row of a `row_axis`. `hover` is Plotly's hover template."""
    rows = list(range(len(values)))
    return bars(values, rows, colour, orientation="h", width=0.62, hovertemplate=hover, **more)


def heatmap(z: Any, low: float, high: float, colours: list[Any], **more: Any) -> Trace:
    """Return a heat map whose colours run from `low` to `high`, without a colour bar."""
    colouring = {"zmin": low, "zmax": high, "colorscale": colours, "showscale": False}
    return {"type": "heatmap", "z": z, **colouring, **more}


def line(x: Any, y: Any, colour: str, width: float = 1.5, dash: str = "solid", **more: Any) -> Trace:
    """Return a line that shows nothing on hovering and has no entry in the legend."""
    look = {"color": colour, "width": width, "dash": dash}
    return scatter("lines", x, y, line=look, **NO_HOVER_OR_LEGEND) | more


def path(corners: Matrix, *look: Any, **more: Any) -> Trace:
    """Return a `line` through the rows of an m×2 array."""
    return line(corners[:, 0].copy(), corners[:, 1].copy(), *look, **more)


def flat(values: Matrix) -> Matrix:
    """Return coordinates with two columns. A single component gets zeros as its second column."""
    return values if values.shape[1] == 2 else np.column_stack([values, np.zeros(len(values))])


def unit_circle(segments: int) -> Matrix:
    """Return the corners of a closed polygon on the circle of radius 1, as a (segments + 1)×2 array."""
    angles = np.linspace(0, 2 * np.pi, segments + 1)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def error_bars(values: Vector, low: Vector, high: Vector) -> dict[str, Any]:
    """Return the settings of error bars that reach from `low` to `high` around the values."""
    ends = {"array": (high - values).tolist(), "arrayminus": (values - low).tolist(), "symmetric": False}
    return {**ends, "color": INK, "thickness": 1, "width": 3}


def guide_line(
    value: float, name: str, colour: str, *, vertical: bool = False, dash: str = "dash", **label: str
) -> Trace:
    """Return a named, dashed line across the whole plot, as a shape for the layout.

    `label` overrides where the name stands.
    """
    if vertical:
        ends = {"yref": "paper", "y0": 0, "y1": 1, "x0": value, "x1": value}
        label = {"xanchor": "left", "yanchor": "top", **label}
    else:
        ends = {"xref": "paper", "x0": 0, "x1": 1, "y0": value, "y1": value}
        label = {"xanchor": "right", **label}
    words = {"text": name, "textposition": "end", "textangle": 0, "font": font(10, colour), **label}
    return {"type": "line", **ends, "line": {"color": colour, "width": 1, "dash": dash}, "label": words}
