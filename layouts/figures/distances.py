"""The map of classical MDS, its eigenvalues, and how well it keeps the distances."""

import plotly.graph_objects as go

from layouts.figures import points, style
from layouts.figures.biplot import equal_axes, flat, window_of
from layouts.figures.cloud import cloud_of
from pca_data.analysis import Analysis, distinct_axes
from pca_data.analysis.distance_map import DistanceMap
from pca_data.messages import percent


def map_plane(analysis: Analysis, found: DistanceMap) -> list[int]:
    return distinct_axes([analysis.view.x, analysis.view.y], found.coordinates.shape[1])


def map_figure(analysis: Analysis, found: DistanceMap) -> go.Figure:
    plane, cloud, window = (
        map_plane(analysis, found),
        cloud_of(analysis, found.rows),
        window_of(analysis.view.zoom),
    )
    at, names = flat(found.coordinates[:, plane]), [f"MDS{index + 1}" for index in plane]
    traces, caption = points.scatter(cloud, at[:, 0], at[:, 1], (names[0], names[-1]), window=window)
    parts = [at]
    if analysis.view.ellipses and len(plane) == 2:
        more, outlines, lacking = points.ellipses(cloud, at)
        traces, parts, caption = [*traces, *more], [*parts, *outlines], f"{caption} {lacking}"
    shares = found.eigenvalues[plane] / found.eigenvalues.clip(0).sum()
    return style.figure(
        traces,
        caption=f"Shares are of the positive eigenvalues. {caption}".strip(),
        meta={"chart": "map", "zooms": True, "refines": 0 < cloud.labels < len(at)},
        legend=points.legend_of(cloud),
        **equal_axes(
            [f"{name} ({percent(share)})" for name, share in zip(names, shares, strict=True)], parts, window
        ),
    )


def eigenvalues(found: DistanceMap) -> go.Figure:
    values, negative = found.eigenvalues, found.solution.result.negative_count
    colours = (
        [style.ACCENT] * found.k
        + [style.PALE] * (len(values) - found.k - negative)
        + [style.ALERT] * negative
    )
    trace: style.Trace = {
        "type": "bar",
        "x0": 1,
        "y": values,
        "marker": {"color": colours},
        "hovertemplate": "%{x}: %{y:.4~g}<extra></extra>",
    }
    if len(values) > 60:  # bars would be thinner than a pixel
        trace |= {"type": "scatter", "mode": "markers", "marker": {**trace["marker"], "size": 5}}
    return style.figure(
        [trace],
        xaxis=style.titled("Dimension", showgrid=False, zeroline=False),
        yaxis=style.titled("Eigenvalue"),
    )


def shepard(found: DistanceMap) -> go.Figure:
    given, mapped = found.shepard()
    every, top = len(found.rows) * (len(found.rows) - 1) // 2, float(given.max())
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": given,
        "y": mapped,
        "marker": {"size": 5 if len(given) < 300 else 3, "opacity": 0.55},
        "hovertemplate": "Given: %{x:.4~g}<br>On the map: %{y:.4~g}<extra></extra>",
    }
    return style.figure(
        [dots, style.line([0, top], [0, top], style.MUTED, 1, "dash")],
        caption=f"A fixed sample of {len(given):,} of the {every:,} pairs." if len(given) < every else "",
        xaxis=style.titled("Given distance"),
        yaxis=style.titled(f"On the map, k = {found.k}"),
        showlegend=False,
    )
