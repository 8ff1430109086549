"""The one look of every chart, and the one way that users' text gets into it."""

import html
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go

from pca_core.arrays import Matrix, Vector

ACCENT = "#1c64a8"
PALE = "#bccfe2"
INK = "#1d2733"
MUTED = "#566273"
GRID = "#edf0f4"
RULE = "#b9c1cc"
ALERT = "#b8480a"
CLEAR = "rgba(0,0,0,0)"
# After Okabe and Ito, whose colours stay apart under colour blindness; their yellow is too faint on white.
PALETTE = [ACCENT, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#5b4a9e", "#6b6b6b"]
# Seven shapes against eight colours, so that no pair of them repeats within 56 groups.
SHAPES = ["circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x"]
DIVERGING = [[0, "#b8480a"], [0.5, "#ffffff"], [1, ACCENT]]
FONT = (
    '-apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, Inter, "Noto Sans", "Liberation Sans", sans-serif'
)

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
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 11}},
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


def figure(
    traces: Sequence[Trace], *, caption: str = "", meta: dict[str, Any] | None = None, **layout: Any
) -> go.Figure:
    """`caption` is plain text: the page sets it under the chart, and exported images carry it."""
    layout = {"template": TEMPLATE, "meta": {"caption": caption, **(meta or {})}, **layout}
    # Validation would take most of a redraw's time, so the tests do it instead.
    return go.Figure(list(traces), layout, _validate=False)


def text(words: object, most: int = 200) -> str:
    """Plotly reads tags, entities and %{…} in any text; escaped, they show as typed."""
    typed = " ".join(str(words).splitlines())
    if len(typed) > most:  # names often differ only at their ends
        typed = f"{typed[: most - most // 3 - 1]}…{typed[-(most // 3) :]}"
    return html.escape(typed, quote=False).replace("%{", "&#37;{")


def texts(names: Iterable[object], most: int = 200) -> list[str]:
    typed = list(map(str, names))
    joined = "".join(typed)
    if joined.isprintable() and not re.search("[<>&%]", joined) and max(map(len, typed), default=0) <= most:
        return typed  # the usual case, and there may be 10,000 of them
    return [text(name, most) for name in typed]


def width_of(words: str, font: float) -> float:
    """In pixels, erring on the wide side."""
    return font * sum(
        1.05 if unicodedata.east_asian_width(one) in "WF" else 0.72 if one.isupper() else 0.6 for one in words
    )


def titled(title: str, **axis: Any) -> dict[str, Any]:
    return {"title": {"text": title}, **axis}


def named_ticks(names: Sequence[str], most: int = 22, **axis: Any) -> dict[str, Any]:
    """An axis of names. Numeric positions keep Plotly from reading "2019" or "1 Mar" as a value."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": texts(names, most),
        "showgrid": False,
        "zeroline": False,
        **axis,
    }


def downwards(names: Sequence[str], most: int = 22) -> dict[str, Any]:
    return named_ticks(names, most, range=[len(names) - 0.5, -0.5], fixedrange=True)


def line(x: Any, y: Any, colour: str, width: float = 1.5, dash: str = "solid", **more: Any) -> Trace:
    """A line that is only to be looked at."""
    style = {"color": colour, "width": width, "dash": dash}
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "line": style,
        "hoverinfo": "skip",
        "showlegend": False,
        **more,
    }


def path(corners: Matrix, *look: Any, **more: Any) -> Trace:
    """A `line` through the rows of an m×2 array."""
    return line(corners[:, 0].copy(), corners[:, 1].copy(), *look, **more)


def whiskers(values: Vector, low: Vector, high: Vector) -> dict[str, Any]:
    ends = {"array": (high - values).tolist(), "arrayminus": (values - low).tolist(), "symmetric": False}
    return {**ends, "color": INK, "thickness": 1, "width": 3}


def level_line(value: float, label: str, *, vertical: bool = False, colour: str = ALERT) -> dict[str, Any]:
    """A dashed shape across the whole plot."""
    along, across = ("y", "x") if vertical else ("x", "y")
    return {
        "type": "line",
        f"{along}ref": "paper",
        f"{along}0": 0,
        f"{along}1": 1,
        f"{across}0": value,
        f"{across}1": value,
        "line": {"color": colour, "width": 1, "dash": "dash"},
        "label": {
            "text": label,
            "textposition": "end",
            "textangle": 0,
            **({"xanchor": "left", "yanchor": "top"} if vertical else {"xanchor": "right"}),
            "font": {"size": 10, "color": colour},
        },
    }
