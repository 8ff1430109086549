"""The charts that follow k: the scree plot, cumulative explained variance, and reconstruction errors.

Each has an entry `follows` in its meta, with which the browser redraws it for any k without a request.
"""

import json
from typing import Any

import numpy as np
import plotly.graph_objects as go

from layouts.figures import style
from layouts.figures.style import titled
from pca_core.arrays import Vector
from pca_core.decomposition import Decomposition
from pca_core.fit import reconstruction
from pca_core.inference.rank_rules import Suggestion
from pca_core.inference.stability import Stability
from pca_dashboard.messages import number, percent
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import Components
from pca_dashboard.model.fit import worst_errors
from pca_dashboard.model.inference.cross_validation import CrossValidation

SCREE_BARS = 20  # The scree plot has more only if it must show the suggested k.
WORST = 30  # variables in the chart of errors by variable
KEPT = "Components kept (k)"
FEWEST_SHOWN = 12  # components on the axis, however short the cross-validated curve is
# If the lowest cross-validated error is under this, the curve's turn shows only on a square-root axis.
SMALL_ERROR = 0.1
ROOT_TICKS = [0, 0.01, 0.05, 0.2, 0.5, 1]
MOST_MARKED = 25  # A curve of up to this many components has a marker on each.
# Margins are fixed, since Plotly draws a chart twice to find its own.
_STILL = {"fixedrange": True, "automargin": False, "ticklabeloverflow": "allow"}
_LAYOUT: dict[str, Any] = {"margin": {"l": 56, "b": 42}, "hovermode": "x", "showlegend": False}


def _whole_numbers(title: str, first: int, last: int) -> dict[str, Any]:
    """Return the layout of an axis from `first` to `last`, with ticks at round whole numbers."""
    step = next(step for step in (1, 2, 5, 10, 20, 50, 100, 200, 1000) if (last - first) / step <= 8)
    room = max(0.5, (last - first) / 30)
    axis = titled(title, range=[first - room, last + room], showgrid=False, zeroline=False, **_STILL)
    return axis | {"tick0": 0, "dtick": step, "tickangle": 0}


def _tick_format(top: float) -> str:
    """Return a format in which the ticks of an axis that reaches `top` fit the fixed margin."""
    if 0.01 <= top < 1e4:
        return ""
    return ".3~s" if 1e4 <= top < 1e9 else ".1~e"


def scree(components: Components, suggestion: Suggestion | None, stability: Stability | None) -> go.Figure:
    """Draw the unrotated eigenvalues as bars, with the noise curve and the intervals if they are given."""
    model, k = components.fit.model, components.k
    shown = min(model.rank, max(SCREE_BARS, suggestion.k + 3 if suggestion else 0))
    at = list(range(1, shown + 1))
    values = model.eigenvalues[:shown].tolist()
    titles = style.texts(map(components.unrotated.title, range(shown)))
    hover = "%{hovertext}: %{y:.4~g}<extra></extra>"
    kept = [value if j < k else 0 for j, value in enumerate(values)]
    traces = [
        style.bars(at, values, style.PALE, hovertext=titles, hovertemplate=hover),
        style.bars(at, kept, style.ACCENT, hoverinfo="skip"),
    ]
    top, shapes = values[0], []
    if stability:
        low, high = stability.unrotated_ratios * values[0] / model.explained_ratio[0]
        whiskers = style.error_bars(np.array(values[: len(low)]), low, high)
        traces.append(style.line(at[: len(low)], values[: len(low)], style.CLEAR, error_y=whiskers))
        top = high.max()
    if suggestion:
        noise = suggestion.noise_curve[:shown].tolist()
        top = max(top, *noise)
        # The word "Noise" spans the last quarter of the curve, and must stand above all of that.
        above = max(noise[-max(2, shown // 4) :])
        traces += [
            style.line(at[: len(noise)], noise, style.ALERT, 1.2, "dot"),
            style.labels(
                [shown + 0.5], [above], ["Noise"], style.font(10, style.ALERT), textposition="top left"
            ),
        ]
        label = f"Suggested k = {suggestion.k}"
        side = "right" if suggestion.k > shown / 2 else "left"
        shapes = [style.guide_line(suggestion.k + 0.5, label, style.INK, vertical=True, xanchor=side)]
    title = "Unrotated component" if components.rotated else "Component"
    if shown < model.rank:
        title += f" ({shown} of {model.rank})" if components.rotated else f" (first {shown} of {model.rank})"
    return style.figure(
        traces,
        meta={"follows": "bars", "k": k},
        xaxis=_whole_numbers(title, 1, shown) | {"range": [0.4, shown + 0.6]},
        yaxis=titled("Eigenvalue", range=[0, top * 1.14], tickformat=_tick_format(top), **_STILL),
        barmode="overlay",
        shapes=shapes,
        **_LAYOUT,
    )


def _curve(values: Vector, k: int, hover: str, power: float = 1) -> tuple[list[style.Trace], dict[str, Any]]:
    """Draw a share for each k from 0, with a mark on the chosen k, and return the traces and the meta.

    The heights are the shares raised to `power`. `hover` is the word that follows a share on hovering.
    """
    rank = len(values) - 1
    heights = values**power
    shares = [percent(value) for value in values]
    mode = "lines+markers" if rank <= MOST_MARKED else "lines"
    line = {"color": style.ACCENT, "width": 1.5}
    curve = style.scatter(mode, list(range(rank + 1)), heights.tolist(), line=line, marker={"size": 5})
    curve |= {"hovertext": shares, "hovertemplate": f"k = %{{x}}: %{{hovertext}} {hover}<extra></extra>"}
    # The label keeps to the side of the curve that is free.
    early, middle = ("bottom right", "top left") if values[0] < values[-1] else ("top right", "top right")
    places = ["top right"]
    for j in range(1, rank + 1):
        if j < 0.3 * rank:
            places.append(early)
        elif j > 0.85 * rank:
            places.append("top center")
        else:
            places.append(middle)
    halo = {"color": "white", "width": 2}
    mark = style.cursor(k, float(heights[k]), shares[k], [places[k]], color=style.ACCENT, line=halo)
    meta = {"follows": "mark", "k": k, "texts": shares, "places": places}
    return [curve, mark | {"textfont": {"weight": 600}, "showlegend": False}], meta


def _share_axis(title: str, top: float = 1.12) -> dict[str, Any]:
    return titled(title, range=[-0.04, top], tickformat=".0%", **_STILL)


def cumulative(components: Components, threshold: float) -> go.Figure:
    """Draw the cumulative explained variance by k, with a line at the threshold."""
    explained = (1 - reconstruction.error_curve(components.fit.model)).clip(0, 1)
    traces, meta = _curve(explained, components.k, "kept")
    return style.figure(
        traces,
        meta=meta,
        xaxis=_whole_numbers(KEPT, 0, components.rank),
        yaxis=_share_axis("Kept, unrotated" if components.rotated else "Kept"),
        shapes=[style.guide_line(threshold, "Threshold", style.MUTED, yanchor="top")],
        **_LAYOUT,
    )


def error_curve(model: Decomposition, k: int, held_out: CrossValidation | None) -> go.Figure:
    """Draw the reconstruction error by k and, once it is known, the cross-validated prediction error."""
    best, error = (held_out.best_k, held_out.error) if held_out else (None, np.empty(0))
    power = 0.5 if best is not None and error[best] < SMALL_ERROR else 1
    traces, meta = _curve(reconstruction.error_curve(model), k, "lost", power)
    traces[0]["name"] = "Fitted"
    traces[1]["textfont"]["color"] = style.ACCENT  # The label must not pass for the other curve's.
    xaxis, yaxis = _whole_numbers(KEPT, 0, model.rank), _share_axis("Share not rebuilt")
    if best is not None:
        traces += _held_out(error, best, power)
        yaxis = _share_axis("Share missed", max(1.12, 1.05 * error[0] ** power))
        # The axis ends with the held-out curve, unless k lies beyond it.
        last = max(len(error) - 1, min(model.rank, FEWEST_SHOWN))
        short_axis = _whole_numbers(KEPT, 0, last)
        meta |= {"near": last, "axes": [short_axis, xaxis]}
        if k <= last:
            xaxis = short_axis
    if power != 1:
        ticks = {"tickvals": np.sqrt(ROOT_TICKS).tolist(), "ticktext": [f"{tick:.0%}" for tick in ROOT_TICKS]}
        yaxis = _share_axis("Share missed (root scale)", yaxis["range"][1]) | ticks
    sentences = []
    if held_out and held_out.used < held_out.total:
        sentences.append(f"Cross-validated on {held_out.used:,} random samples.")
    if best == 0:
        sentences.append("No component predicts one variable from the others.")
    caption = style.sentences(*sentences)
    # The legend's room is kept from the start, so that the axes stay put when the second curve comes.
    legend = style.LEGEND | {
        "orientation": "v",
        "x": -0.2,
        "font": {"size": 10},
        "itemclick": False,
        "itemdoubleclick": False,
    }
    layout = _LAYOUT | {
        "showlegend": True,
        "legend": legend,
        "margin": _LAYOUT["margin"] | {"t": 44, "autoexpand": False},
    }
    return style.figure(traces, caption=caption, meta=meta, xaxis=xaxis, yaxis=yaxis, **layout)


def _held_out(error: Vector, best: int, power: float) -> list[style.Trace]:
    """Draw the cross-validated error's curve, with a diamond on its lowest point, at k = `best`."""
    heights = np.minimum(error, 10) ** power  # Anything larger is far off the chart anyway.
    curve = style.scatter(
        "lines", list(range(len(error))), heights.tolist(), name=f"Held out, lowest at {best}"
    )
    curve |= {
        "line": {"color": style.ALERT, "width": 1.5, "dash": "dot"},
        "hovertext": list(map(percent, error)),
    }
    curve["hovertemplate"] = "%{hovertext} held out<extra></extra>"
    look = {"color": style.ALERT, "symbol": "diamond", "size": 9}
    return [curve, style.markers([best], [float(heights[best])], look, **style.NO_HOVER_OR_LEGEND)]


def variable_errors(analysis: Analysis) -> go.Figure:
    """Draw the share of each variable that is not rebuilt, labelled with its RMSE in its own units."""
    names, k = analysis.fit.whole_variables, analysis.k
    worst, lost, errors = worst_errors(analysis.fit, WORST)
    shown = worst.shape[1]
    # Each name is sent once. For each k, `which` then holds indices into `labels`.
    used, which = np.unique(worst, return_inverse=True)
    which = which.reshape(worst.shape)
    labels = [f"\u00a0{style.text(names[i], 24)}" for i in used]
    numbers = [[f"\u00a0{number(value, 3)}" for value in row] for row in errors.tolist()]
    rows = list(range(shown))
    shares = lost.round(6).tolist()
    listed = [labels[i] for i in which[k]]
    # Names and numbers are traces, not ticks and bar texts, so that a step of the slider redraws no axis.
    beside: dict[str, Any] = {"textposition": "middle right", "cliponaxis": False}
    traces = [
        style.horizontal_bars(shares[k], style.PALE, "%{x:.1%} is not rebuilt<extra></extra>")
        | {"width": 0.84},
        style.labels([1] * shown, rows, numbers[k], style.font(10), **beside),
        style.labels([0] * shown, rows, listed, style.font(11, style.INK), **beside),
    ]
    states = {"which": which.tolist(), "shares": shares, "texts": numbers, "names": labels}
    ticks = {"tickvals": [0, 0.5, 1], "tickformat": ".0%", "tickangle": 0}
    heading = {"text": "RMSE", "font": style.font(10), "showarrow": False, "xref": "paper", "yref": "paper"}
    heading |= {"x": 1, "y": 1, "xanchor": "left", "yanchor": "bottom", "xshift": 2, "yshift": 18}
    return style.figure(
        traces,
        caption=f"The {shown} of {len(names):,} that add most to the error." if shown < len(names) else "",
        # The states are one string, which is cheap to copy. A figure is copied several times on its way.
        meta={"follows": "errors", "k": k, "states": json.dumps(states), "rows": shown},
        xaxis=titled("Share not rebuilt", side="top", range=[0, 1], **ticks, **_STILL),
        yaxis={"visible": False, "range": [shown - 0.5, -0.5], **_STILL},
        annotations=[heading] if analysis.fit.numbers else [],
        margin={"l": 10, "t": 40, "r": 44},
        showlegend=False,
    )
