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

MOST_NAMED = 60  # samples whose names fit under a chart
SOME_LEAVES = 30  # branches that the dendrogram shows for more samples than that
MOST_IN_A_STRIP = 12  # levels that a further strip tells apart
FURTHER_STRIPS = [(0x3F, 0x2B, 0x7D), (0x1D, 0x27, 0x33)]  # the darkest shade of each further strip, as RGB
TOP_QUANTILE = 0.98  # of the cells' sizes; the colours end there, so that a few extremes do not pale the rest


def _sample_axis(analysis: Analysis, order: Indices) -> dict[str, object]:
    names = analysis.table.names_of(analysis.prepared.rows[order]).tolist()
    return _upright_axis(names)


def _leaf_axis(sizes: Indices) -> dict[str, object]:
    return _upright_axis([f"{size:,}" for size in sizes]) | style.titled("Samples in each branch")


def _upright_axis(names: list[str]) -> dict[str, object]:
    ticks: dict[str, Any] = {"tickangle": -90, "tickfont": {"size": 10}, "ticklabeloverflow": "allow"}
    return style.category_axis(names, 20, range=[-0.5, len(names) - 0.5], fixedrange=True, **ticks)


def _commonest(groups: Grouping, place_of: Indices) -> Indices:
    """Return the code of the commonest group in each place, given the place of each sample."""
    return contingency_table(place_of, groups.codes).argmax(axis=1)


def dendrogram(analysis: Analysis) -> go.Figure | None:
    """Draw Ward's tree, or return None if the view has no clusters.

    For many samples only the top of the tree is drawn. Each leaf is then a branch, marked by its commonest
    cluster.
    """
    if not analysis.view.clusters:
        return None
    found, n = analysis.clustering, len(analysis.x)
    tree = clustering.tree(found.fit, found.k)
    links, leaf_of = tree.top(n if n <= MOST_NAMED else SOME_LEAVES)
    groups = coloured(analysis, analysis.derived_names[0], analysis.prepared.rows)
    corners = np.pad(links, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan).reshape(-1, 2)
    traces = [style.path(corners, style.MUTED, 1)]
    commonest = _commonest(groups, leaf_of)
    for code, level in enumerate(groups.levels):
        at = np.flatnonzero(commonest == code)
        marker = {"color": groups.colours[code], "symbol": groups.symbols[code], "size": 8}
        traces.append(
            style.markers(at, 0 * at, marker, name=style.text(level, 45), hoverinfo="name", cliponaxis=False)
        )
    if n <= MOST_NAMED:
        xaxis = _sample_axis(analysis, np.argsort(leaf_of))
    else:
        xaxis = _leaf_axis(np.bincount(leaf_of))
    # The cut is drawn halfway between the last merge that is made and the first that is not.
    heights = tree.merges[:, 2]
    cut = style.guide_line(float(np.append(0, heights)[-found.count :][:2].mean()), "Cut", style.INK)
    moved = n - int(contingency_table(tree.cut(found.count), found.found.codes).max(axis=1).sum())
    caption = f"Ward's method on {count(found.k, 'component')}."
    if moved:
        caption += f" k-means then moved {count(moved, 'sample')} to a nearer cluster."
    yaxis = style.titled("Height", range=[0, 1.04 * heights[-1]], fixedrange=True)
    return style.figure(traces, caption=caption, xaxis=xaxis, yaxis=yaxis, shapes=[cut], legend=points.STILL)


def _strips(analysis: Analysis, first: str) -> list[Grouping]:
    """Return the groups shown above the heat map.

    The one named `first` has its own colours, and each of a few others has the shades of one colour.
    """
    rows = analysis.prepared.rows
    strips = [coloured(analysis, first, rows)] if first else []
    others = [name for name in relations.outside_first(analysis) if name != first]
    for name, darkest in zip(others, FURTHER_STRIPS, strict=False):
        groups = grouping(analysis, name, rows, MOST_IN_A_STRIP)
        shades = np.linspace(darkest, (0xDD, 0xDD, 0xE6), len(groups.levels)).astype(int).tolist()
        strips.append(replace(groups, colours=[f"#{bytes(shade).hex()}" for shade in shades]))
    return strips


def _strip(groups: Grouping, bin_of: Indices, row: float, legend: str) -> list[style.Trace]:
    """Draw one group's strip at this row of the heat map, and its entries in the named legend."""
    size = len(groups.levels)
    levels = style.texts(groups.levels, 45)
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
    """Say how the heat map treats imputed values, or return "" if it has nothing to say of them."""
    if is_estimate.any():
        return "A dot marks an estimate, where nothing was measured."
    has_means = is_estimate.shape[1] < len(analysis.x)
    return "The means are of measured values." if has_means and analysis.prepared.filled_cells else ""


def _heat_map_caption(analysis: Analysis, is_estimate: Mask, *, has_strips: bool) -> str:
    """Say what the cells hold, and what is left out or averaged. `is_estimate` has the heat map's shape."""
    fit = analysis.fit
    shown, places = is_estimate.shape
    n, p = fit.x.shape
    if fit.model.is_scaled:
        sentences = ["Values are standardised."]
    elif fit.center:
        sentences = ["Values are centred."]
    else:
        sentences = ["Values are as prepared."]
    if shown < p:
        sentences.append(f"{shown} of {p:,} variables.")
    if places < n and has_strips:
        sentences.append(
            f"Each column is the mean of about {n / places:,.0f} similar samples, under their commonest "
            "group."
        )
    elif places < n:
        sentences.append(f"Each column is the mean of about {n / places:,.0f} similar samples.")
    return style.sentences(*sentences, _about_estimates(analysis, is_estimate))


def heat_map(analysis: Analysis, compared: str) -> go.Figure:
    """Draw the leading variables against the samples, under a strip for the group named `compared`.

    With many samples, each column is the mean of several similar ones.
    """
    fit = analysis.fit
    strips = _strips(analysis, compared)
    found = ordered_table(fit, analysis.require_k())
    shown, places = found.values.shape
    n = len(fit.x)
    names = [fit.variables[j] for j in found.columns]
    order = np.argsort(found.bin_of)
    top = float(np.quantile(np.abs(found.values), TOP_QUANTILE)) or 1.0
    cells = style.heatmap(
        found.values, -top, top, style.GREYS if analysis.view.grey else style.DIVERGING, showscale=True
    )
    cells["colorbar"] = {"thickness": 10, "len": 0.6, "outlinewidth": 0}
    if places == n:
        samples = style.texts(analysis.table.names_of(fit.prepared.rows[order]).tolist(), 60)
    else:
        samples = ["Mean"] * places
    cells["hovertext"] = [[f"{sample}<br>{name}" for sample in samples] for name in style.texts(names, 60)]
    for variable, place in np.argwhere(found.is_estimate):
        cells["hovertext"][variable][place] += " (estimated)"
    cells["hovertemplate"] = "%{hovertext}: %{z:.3~g}<extra></extra>"
    # The strips stand above the variables, at negative rows.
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
    return style.figure(
        traces,
        caption=_heat_map_caption(analysis, found.is_estimate, has_strips=bool(strips)),
        meta={"rows": len(every) + 6, "row_names": style.texts(every, 120)},
        xaxis=_sample_axis(analysis, order) if n <= MOST_NAMED else across,
        yaxis=down | {"tickfont": {"size": 10}},
        **points.stacked(
            {name: points.titled_legend(groups) | points.STILL for name, groups in legends.items()}, traces
        ),
    )
