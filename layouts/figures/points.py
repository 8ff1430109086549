"""Samples as points: all of a small table's, or some of a large table's on top of their density."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from layouts.figures import style
from layouts.figures.cloud import (
    MOST_POINTS,
    SAMPLE,
    Cloud,
    Window,
    hover_names,
    remoteness,
    subsample,
    within,
)
from layouts.figures.groups import Grouping
from layouts.figures.style import Trace, text, texts
from pca_core.arrays import Indices, Vector
from pca_dashboard.messages import listing
from pca_dashboard.model.samples.estimates import measured_shares
from pca_dashboard.model.samples.projection import Projected

BINS = 130  # along each side of the density image
# An empty bin is transparent, and any other is at least light grey.
DENSITY = [[0, style.CLEAR], [0.003, style.CLEAR], [0.004, "#e9e9e9"], [1, "#949494"]]
MOST_PROJECTED = 3000  # Of more projected rows, only the extremes and an even spread are drawn.
MOST_PROJECTED_LABELS = 20  # Up to this many projected rows are all labelled.
SMALL_SELECTION = 30  # Up to this many selected samples are all labelled.
# Where labels collide, the lower rank is kept. These are the ranks of a projected row, of the first fitted
# sample, and of a point that has no label.
PROJECTED_RANK, FIRST_RANK, UNLABELLED_RANK = 150, 200, 999
STILL = {"itemclick": False, "itemdoubleclick": False}  # for a legend whose entries cannot be clicked
NARROWEST_LEGEND = 220  # pixels for a title and an entry, on a phone


def scatter(
    cloud: Cloud,
    x: Vector,
    y: Vector,
    titles: tuple[str, str],
    *,
    window: Window | None = None,
    labels: int | None = None,
    most: int = MOST_POINTS,
    small: bool = False,
    far: Vector | None = None,
) -> tuple[list[Trace], str]:
    """Draw a cloud's points at x and y, and return the traces and a caption that says what is drawn.

    If more than `most` lie in the `window`, their density is drawn under some of them. At most `labels` are
    labelled, in falling order of `far`, which by default is the distance from the centre. `titles` name the
    coordinates on hovering, and `small` is for a small chart.
    """
    labels = cloud.labels if labels is None else min(labels, cloud.labels)
    crowded = len(x) > most
    seen = within(x, y, window)
    seen = seen[cloud.visible[seen]]
    hidden = [entry for entries in cloud.legend for entry in entries if entry in cloud.hide]
    captions = [f"Hidden: {listing(hidden)}."] if hidden else []
    if not len(seen):
        return _legend(cloud), " ".join(["No sample lies in this window.", *captions])
    far = remoteness(x[seen], y[seen]) if far is None else far[seen]
    traces = []
    # A small table is sent whole, so that the browser can zoom out without a request.
    drawn = seen if crowded else np.flatnonzero(cloud.visible)
    if len(seen) > most:
        drawn = subsample(cloud, seen, far, min(SAMPLE, most // 4))
        traces.append(density(x[seen], y[seen], BINS // 3 if small else BINS))
        captions.append(
            f"Shading is the density of all {len(seen):,} samples{' in view' if window else ''}; "
            f"{len(drawn):,} are drawn: a fixed sample, the extremes and some of every group."
        )
    shown = np.isin(seen, drawn)
    named = _ranked_labels(cloud, seen[shown], far[shown], labels)
    size = cloud.size or _point_size(len(drawn))
    if small or crowded:
        size *= 0.7
    traces += group_traces(cloud, drawn, {"x": x, "y": y}, titles, size, named)
    if labels and len(named) < len(seen):
        captions.append(_about_labels(cloud, named))
    if cloud.hollow[drawn].any():
        captions.append("Hollow points had missing values, which were estimated.")
    return traces, " ".join(captions)


def _point_size(n_points: int) -> float:
    """Return the default size of a point in pixels, which is smaller among more points."""
    if n_points <= 100:
        return 8
    return 7 if n_points <= 500 else 4.5


def _about_labels(cloud: Cloud, named: dict[int, tuple[int, str]]) -> str:
    """Say which points have labels. How many fit is known only to the browser, and changes with the size."""
    which = "selected and outermost" if cloud.selected[list(named)].any() else "outermost"
    return f"The {which} samples are labelled where there is room."


def _ranked_labels(cloud: Cloud, points: Indices, far: Vector, count: int) -> dict[int, tuple[int, str]]:
    """Return the rank and the text of each labelled point, by its index. A small selection ranks first."""
    picked = cloud.selected[points]
    if 0 < picked.sum() <= SMALL_SELECTION:
        far = far + picked * (far.max() + 1)
        count = max(count, int(picked.sum()))
    best = points[np.argsort(-far, kind="stable")[:count]] if count else points[:0]
    labels = cloud.label_texts(best)
    return {point: (rank + FIRST_RANK, labels[rank]) for rank, point in enumerate(best.tolist())}


def group_traces(
    cloud: Cloud,
    drawn: Indices,
    position: dict[str, Vector],
    titles: Sequence[str],
    size: float,
    named: dict[int, tuple[int, str]],
) -> list[Trace]:
    """Draw a trace of points for each colour, and then the legend's entries.

    `position` has the coordinates by the name of their axis, and `named` has the labelled points' ranks and
    texts.
    """
    groups, traces = cloud.colour, []
    font = style.font(11 if len(named) <= 30 else 10)
    for code, level in enumerate(groups.levels if groups else [""]):
        points = drawn[groups.codes[drawn] == code] if groups else drawn
        details = f"<br>{text(groups.name)}: {text(level)}" if groups else ""
        if cloud.measure is not None:
            details = f"<br>{text(cloud.measure.name)}: %{{marker.color:.4~g}}"
        trace = {
            "type": "scatter",
            "mode": "markers",
            **{axis: values[points] for axis, values in position.items()},
            "name": text(level, 45),
            "legendgroup": f"colour {code}",
            "showlegend": False,
            "marker": _marker(cloud, points, code, size),
            "customdata": cloud.rows[points].astype(np.int32),
            "hovertext": hover_names(cloud.table, cloud.rows[points], cloud.measured_shares[points]),
            "hovertemplate": f"<b>%{{hovertext}}</b>{details}{_hover(titles)}<extra></extra>",
        }
        if named:
            labels = [named.get(point, (UNLABELLED_RANK, "")) for point in points.tolist()]
            trace |= style.with_labels(texts((label for _, label in labels), 26), textfont=font)
            trace["textrank"] = [rank for rank, _ in labels]
        traces.append(trace)
    return traces + _legend(cloud)


def _hover(titles: Sequence[str]) -> str:
    """Return the lines of a hover template that give each coordinate."""
    return "".join(f"<br>{text(title)}: %{{{axis}:.4~g}}" for axis, title in zip("xyz", titles, strict=False))


def _legend(cloud: Cloud) -> list[Trace]:
    """Draw the legend's entries as traces of their own.

    Plotly would otherwise show each group's first point as its symbol, even if that point is hollow.
    """

    def entry(level: str, key: str, symbol: str, colour: str, **more: str) -> Trace:
        marker = {"symbol": symbol, "color": colour, "size": 8}
        trace = style.markers([None], [None], marker, name=text(level, 45), showlegend=True, **more)
        return trace | _legend_toggle(cloud, key)

    colour, shape, entries = cloud.colour, cloud.shape, []
    if colour:
        symbols = ["circle"] * len(colour.levels) if shape else colour.symbols
        entries += [
            entry(level, level, symbols[code], colour.colours[code], legendgroup=f"colour {code}")
            for code, level in enumerate(colour.levels)
        ]
    if shape:
        entries += [
            entry(level, key, symbol, style.MUTED, legend="legend2")
            for level, key, symbol in zip(shape.levels, cloud.legend[1], shape.symbols, strict=True)
        ]
    return entries


def group_colour(cloud: Cloud, code: int) -> str:
    """Return the colour of the group with this code or, if there are no groups, of every point."""
    if cloud.colour:
        return cloud.colour.colours[code]
    return style.INK if cloud.grey else style.ACCENT


def _legend_toggle(cloud: Cloud, entry: str) -> dict[str, Any]:
    """Return the properties of a legend entry that the view's `hide` can switch off."""
    return {"meta": {"entry": entry}, "visible": "legendonly" if entry in cloud.hide else True}


def _marker(cloud: Cloud, points: Indices, code: int, size: float) -> dict[str, Any]:
    """Return the marker of these points, which all belong to the colour group with this code."""
    symbol = cloud.colour.symbols[code] if cloud.colour else "circle"
    marker: dict[str, Any] = {
        "size": size,
        "color": group_colour(cloud, code),
        "symbol": symbol,
        "opacity": 0.9 if size > 6 else 0.7,
    }
    if cloud.shape or cloud.hollow[points].any():
        if cloud.shape:
            symbols = [cloud.shape.symbols[shape] for shape in cloud.shape.codes[points]]
        else:
            symbols = [symbol] * len(points)
        marker["line"] = {"width": cloud.hollow[points] * 1.3}
        marker["symbol"] = [
            one + ("-open" if hollow else "")
            for one, hollow in zip(symbols, cloud.hollow[points], strict=True)
        ]
    if cloud.selected.any():
        marker["opacity"] = np.where(cloud.selected[points], 1, 0.22)
        marker["size"] = np.where(cloud.selected[points], size + 2, size)
        marker.setdefault("line", {"width": 0})
    if cloud.measure is not None:
        title = {"text": text(cloud.measure.name, 30), "side": "right"}
        marker |= {
            "color": cloud.measure.to_numpy()[points],
            "colorscale": style.GREYS if cloud.grey else "Viridis",
            "showscale": True,
            "colorbar": {"title": title, "thickness": 10, "len": 0.7, "outlinewidth": 0},
        }
    return marker


def density(x: Vector, y: Vector, bins: int) -> Trace:
    """Draw the density of the points as a grey image, with `bins` cells along each side."""

    def binned(values: Vector) -> tuple[Indices, float, float]:
        """Return each value's bin, the centre of the first bin, and the width of a bin."""
        low = values.min()
        step = (np.ptp(values) or 1) / bins
        return np.minimum(((values - low) / step).astype(np.intp), bins - 1), low + step / 2, step

    column, x0, dx = binned(x)
    row, y0, dy = binned(y)
    counts = np.log1p(np.bincount(row * bins + column, minlength=bins * bins)).reshape(bins, bins)
    # Shades run from 1 to 255, and 0 is left for the empty bins.
    shades = np.ceil((counts / counts.max()) ** 1.5 * 254 + (counts > 0)).astype(np.uint8)
    trace = style.heatmap(shades, 0, 255, DENSITY, x0=x0, dx=dx, y0=y0, dy=dy, hoverinfo="skip")
    trace["zsmooth"] = "fast"  # Plotly then paints it as one small image.
    trace["zorder"] = -1  # It must lie under the arrows, or it would hide them.
    return trace


def projected_trace(
    cloud: Cloud, projected: Projected, x: Vector, y: Vector, titles: tuple[str, str]
) -> Trace:
    """Draw rows that are outside the fit as crosses.

    New rows are numbered −1, −2, … so that a click can tell them from the table's own rows.
    """
    rows, is_new = projected.rows, projected.is_new
    drawn = np.arange(len(x))
    name = f"New rows: {projected.name}" if is_new else projected.name
    toggle = _legend_toggle(cloud, "New rows" if is_new else name)
    if len(x) > MOST_PROJECTED:
        extremes = np.argsort(-remoteness(x, y))[: MOST_PROJECTED // 6]
        drawn = np.union1d(np.linspace(0, len(x) - 1, MOST_PROJECTED // 2).astype(int), extremes)
        name = f"{name} ({len(drawn):,} of {len(x):,})"
    is_open = (rows == cloud.new_row) & is_new
    drawn = np.union1d(drawn, np.flatnonzero(is_open))
    names = projected.table.names_of(rows[drawn]).tolist()
    colour = style.ALERT if is_new and not cloud.grey else style.INK
    size, width = (8, 1.5) if len(drawn) <= 100 else (5, 0.8)
    symbol = "cross-thin" if is_new else "x-thin"
    sizes = np.where(is_open[drawn], 15, size) if is_open.any() else size
    marker = {"symbol": symbol, "size": sizes, "line": {"color": colour, "width": width}}
    trace = style.markers(x[drawn], y[drawn], marker, name=text(name, 60), showlegend=True, **toggle)
    labelled = is_open[drawn] | bool(len(drawn) <= MOST_PROJECTED_LABELS and cloud.labels)
    if labelled.any():
        trace |= style.with_labels(texts(np.where(labelled, names, ""), 26), textrank=PROJECTED_RANK)
    return trace | {
        "textfont": style.font(11, colour),
        "customdata": (-1 - rows[drawn] if is_new else rows[drawn]).astype(np.int32),
        "hovertext": hover_names(projected.table, rows[drawn], measured_shares(projected)[drawn]),
        "hovertemplate": f"<b>%{{hovertext}}</b> (projected){_hover(titles)}<extra></extra>",
    }


def figure(cloud: Cloud, traces: list[Trace], caption: str, meta: dict[str, Any], **layout: Any) -> go.Figure:
    """Return a chart of samples, with one legend each for its colours, its shapes and its outlines."""
    legends = {"legend": titled_legend(cloud.colour), "legend2": titled_legend(cloud.shape), "legend3": STILL}
    return style.figure(traces, caption=caption, meta=meta, **layout, **stacked(legends, traces))


def stacked(legends: dict[str, dict[str, Any]], traces: list[Trace]) -> dict[str, Any]:
    """Return the layout of those legends that the traces use, one under the other."""
    layout: dict[str, Any] = {}
    used = sorted({trace.get("legend", "legend") for trace in traces if trace.get("showlegend")})
    for place, name in enumerate(used):
        layout[name] = {**style.LEGEND, **legends[name], "tracegroupgap": 0}
        if used != ["legend"]:  # Their heights are only guessed here, and the browser corrects them.
            layout[name] |= {"yref": "container", "yanchor": "top", "y": 1 - 0.05 * place}
    return layout


def titled_legend(groups: Grouping | None) -> dict[str, Any]:
    """Return the layout that titles a legend with its groups' column, or nothing if there are no groups."""
    if not groups:
        return {}
    # Every row of entries is indented by a title at its left, and is cut off if that leaves no room.
    width = style.text_width(groups.name[:30] + max(groups.levels, key=len)[:45], 11)
    return {"title": {"text": text(groups.name, 30), "side": "left" if width < NARROWEST_LEGEND else "top"}}
