"""Samples in the order of Ward's tree: as a dendrogram, and as a heat map under their groups."""

from dataclasses import replace
from typing import Any

import numpy as np
import plotly.graph_objects as go

from layouts.figures import points, style
from layouts.figures.groups import Grouping, coloured, grouping
from pca_core.arrays import Indices, Mask
from pca_core.groups.between_groups import contingency_table
from pca_dashboard.messages import count
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.groups import clustering
from pca_dashboard.model.variables import relations
from pca_dashboard.model.variables.heat_map import heat_map as ordered_table

MOST_NAMED, SOME_LEAVES = 60, 30  # samples that are named under a chart; branches of a longer table's tree
MOST_IN_A_STRIP = 12  # levels
FURTHER_STRIPS = [(0x3F, 0x2B, 0x7D), (0x1D, 0x27, 0x33)]  # the darkest of each one's shades


def _sample_axis(analysis: Analysis, order: Indices) -> dict[str, object]:
    names = analysis.table.names_of(analysis.prepared.rows[order]).tolist()
    return _upright_axis(names)


def _leaf_axis(sizes: Indices) -> dict[str, object]:
    return _upright_axis([f"{size:,}" for size in sizes]) | style.titled("Samples in each branch")


def _upright_axis(names: list[str]) -> dict[str, object]:
    ticks: dict[str, Any] = {"tickangle": -90, "tickfont": {"size": 10}, "ticklabeloverflow": "allow"}
    return style.category_axis(names, 20, range=[-0.5, len(names) - 0.5], fixedrange=True, **ticks)


def _commonest(groups: Grouping, place_of: Indices) -> Indices:
    """The group with most samples in each place."""
    return contingency_table(place_of, groups.codes).argmax(axis=1)


def dendrogram(analysis: Analysis) -> go.Figure | None:
    """Of a long table, its top: each leaf is then a branch, marked by its commonest cluster."""
    if not analysis.view.clusters:
        return None
    found, n = analysis.clustering, len(analysis.x)
    tree = clustering.tree(found.fit, found.k)
    links, leaf_of = tree.top(n if n <= MOST_NAMED else SOME_LEAVES)
    groups = coloured(analysis, analysis.derived_names[0], analysis.prepared.rows)
    corners = np.pad(links, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan).reshape(-1, 2)
    traces = [style.path(corners, style.MUTED, 1)]
    commonest, heights = _commonest(groups, leaf_of), tree.merges[:, 2]
    for code, level in enumerate(groups.levels):
        at = np.flatnonzero(commonest == code)
        marker = {"color": groups.colours[code], "symbol": groups.symbols[code], "size": 8}
        traces.append(
            style.markers(at, 0 * at, marker, name=style.text(level, 45), hoverinfo="name", cliponaxis=False)
        )
    xaxis = (
        _sample_axis(analysis, np.argsort(leaf_of)) if n <= MOST_NAMED else _leaf_axis(np.bincount(leaf_of))
    )
    cut = style.guide_line(float(np.append(0, heights)[-found.count :][:2].mean()), "Cut", style.INK)
    moved = n - int(contingency_table(tree.cut(found.count), found.found.codes).max(axis=1).sum())
    caption = f"Ward's method on {count(found.k, 'component')}."
    caption += f" k-means then moved {count(moved, 'sample')} to a nearer cluster." * bool(moved)
    yaxis = style.titled("Height", range=[0, 1.04 * heights[-1]], fixedrange=True)
    layout: dict[str, Any] = {
        "xaxis": xaxis,
        "yaxis": yaxis,
        "shapes": [cut],
        "legend": points.STILL,
    }
    return style.figure(traces, caption=caption, **layout)


def _strips(analysis: Analysis, first: str) -> list[Grouping]:
    """The compared group in its own colours, and a few others in shades of one each."""
    rows = analysis.prepared.rows
    strips = [coloured(analysis, first, rows)] if first else []
    others = [name for name in relations.outside_first(analysis) if name != first]
    for name, darkest in zip(others, FURTHER_STRIPS, strict=False):
        groups = grouping(analysis, name, rows, MOST_IN_A_STRIP)
        shades = np.linspace(darkest, (0xDD, 0xDD, 0xE6), len(groups.levels)).astype(int).tolist()
        strips.append(replace(groups, colours=[f"#{bytes(shade).hex()}" for shade in shades]))
    return strips


def _strip(groups: Grouping, bin_of: Indices, row: float, legend: str) -> list[style.Trace]:
    size, levels = len(groups.levels), style.texts(groups.levels, 45)
    commonest = _commonest(groups, bin_of)
    steps = [[code / size, colour] for code, colour in enumerate([*groups.colours, style.INK])]
    cells = style.heatmap([commonest.tolist()], 0, size, steps, y=[row - 0.42, row + 0.42], hoverinfo="text")
    cells["hovertext"] = [[f"{style.text(groups.name, 45)}: {levels[code]}" for code in commonest]]
    return [cells] + [
        style.markers(
            [None],
            [None],
            {"symbol": "square", "size": 10, "color": colour},
            name=level,
            showlegend=True,
            legend=legend,
        )
        for level, colour in zip(levels, groups.colours, strict=True)
    ]


def _estimate_marks(is_estimate: Mask) -> list[style.Trace]:
    """Return a dot for each cell of the heat map that holds no measured value."""
    if not is_estimate.any():
        return []
    rows, places = np.nonzero(is_estimate)
    size = 6 if is_estimate.shape[1] <= MOST_NAMED else 3.5
    dot = {"size": size, "color": style.INK, "line": {"color": "white", "width": 0.5}}
    return [style.markers(places, rows, dot, name="Estimated", **style.NO_HOVER_OR_LEGEND)]


def _about_estimates(analysis: Analysis, is_estimate: Mask) -> str:
    if is_estimate.any():
        return "A dot marks an estimate, where nothing was measured."
    has_means = is_estimate.shape[1] < len(analysis.x)
    return "The means are of measured values." if has_means and analysis.prepared.filled_cells else ""


def heat_map(analysis: Analysis, compared: str) -> go.Figure:
    fit, strips = analysis.fit, _strips(analysis, compared)
    found = ordered_table(fit, analysis.require_k())
    (shown, places), (n, p) = found.values.shape, fit.x.shape
    names, order = [fit.variables[j] for j in found.columns], np.argsort(found.bin_of)
    top = float(np.quantile(np.abs(found.values), 0.98)) or 1.0
    cells = style.heatmap(
        found.values, -top, top, style.GREYS if analysis.view.grey else style.DIVERGING, showscale=True
    )
    cells["colorbar"] = {"thickness": 10, "len": 0.6, "outlinewidth": 0}
    samples = (
        style.texts(analysis.table.names_of(fit.prepared.rows[order]).tolist(), 60)
        if places == n
        else ["Mean"] * places
    )
    cells["hovertext"] = [[f"{sample}<br>{name}" for sample in samples] for name in style.texts(names, 60)]
    for variable, place in np.argwhere(found.is_estimate):
        cells["hovertext"][variable][place] += " (estimated)"
    cells["hovertemplate"] = "%{hovertext}: %{z:.3~g}<extra></extra>"
    rows = [place - len(strips) - 0.4 for place in range(len(strips))]
    legends = dict(zip(("legend", "legend2", "legend3"), strips, strict=False))
    traces = [cells, *_estimate_marks(found.is_estimate)]
    for (legend, groups), row in zip(legends.items(), rows, strict=True):
        traces += _strip(groups, found.bin_of, row, legend)
    every = [*(groups.name for groups in strips), *names]
    down = style.row_axis(every) | {
        "tickvals": [*rows, *range(shown)],
        "range": [shown - 0.5, min(rows, default=0) - 0.5],
    }
    across = style.titled(
        f"{n:,} samples",
        showticklabels=False,
        showgrid=False,
        zeroline=False,
        fixedrange=True,
        range=[-0.5, places - 0.5],
    )
    under = ", under their commonest group" * bool(strips)
    caption = style.sentences(
        "Values are "
        f"{'standardised' if fit.model.is_scaled else 'centred' if fit.center else 'as prepared'}.",
        f"{shown} of {p:,} variables." * (shown < p),
        f"Each column is the mean of about {n / places:,.0f} similar samples{under}." * (places < n),
        _about_estimates(analysis, found.is_estimate),
    )
    return style.figure(
        traces,
        caption=caption,
        meta={"rows": len(every) + 6, "row_names": style.texts(every, 120)},
        xaxis=_sample_axis(analysis, order) if n <= MOST_NAMED else across,
        yaxis=down | {"tickfont": {"size": 10}},
        **points.stacked(
            {name: points.titled_legend(groups) | points.STILL for name, groups in legends.items()}, traces
        ),
    )
