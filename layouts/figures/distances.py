"""The map of classical MDS, its eigenvalues, and how well it keeps the distances."""

import plotly.graph_objects as go

from layouts.figures import points, style
from layouts.figures.biplot import equal_axes, sample_traces
from layouts.figures.cloud import cloud_of
from layouts.figures.style import flat
from pca_dashboard.messages import percent
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import distinct_axes
from pca_dashboard.model.distance_map import DistanceMap

MOST_BARS = 60  # More eigenvalues are drawn as dots, since their bars would be too thin to see.


def map_plane(analysis: Analysis, found: DistanceMap) -> list[int]:
    """Return the indices of the map's plotted dimensions: two, or one if it has only one."""
    return distinct_axes([analysis.view.x, analysis.view.y], found.coordinates.shape[1])


def map_figure(analysis: Analysis, found: DistanceMap) -> go.Figure:
    """Draw the samples on the map's two plotted dimensions."""
    plane = map_plane(analysis, found)
    cloud = cloud_of(analysis, found.rows)
    at = flat(found.coordinates[:, plane])
    names = [f"MDS{index + 1}" for index in plane]
    traces, parts, captions = sample_traces(analysis, cloud, at, (names[0], names[-1]), len(plane))
    shares = found.shares[plane]
    titles = [f"{name} ({percent(share)})" for name, share in zip(names, shares, strict=True)]
    if found.solution.result.negative_count:
        captions.insert(0, "Shares are of the positive eigenvalues.")
    caption = style.sentences(*captions)
    meta = {"chart": "map", "zooms": True, "refines": 0 < cloud.labels < len(at)}
    return points.figure(cloud, traces, caption, meta, **equal_axes(titles, parts, analysis.view.zoom))


def eigenvalues(found: DistanceMap) -> go.Figure:
    """Draw the map's eigenvalues, with the kept ones dark and the negative ones orange."""
    values, negative = found.eigenvalues, found.solution.result.negative_count
    if not negative:  # The other eigenvalues are then 0, and a table of many rows has hundreds of them.
        values = values[: found.solution.result.positive_count]
    unused = len(values) - found.k - negative
    colours = [style.ACCENT] * found.k + [style.PALE] * unused + [style.ALERT] * negative
    trace: style.Trace = {"type": "bar", "marker": {"color": colours}}
    if len(values) > MOST_BARS:
        trace = {"type": "scatter", "mode": "markers", "marker": {"color": colours, "size": 5}}
    trace |= {"x0": 1, "y": values, "hovertemplate": "%{x}: %{y:.4~g}<extra></extra>"}
    xaxis = style.titled("Dimension", showgrid=False, zeroline=False)
    return style.figure([trace], xaxis=xaxis, yaxis=style.titled("Eigenvalue"))


def shepard(found: DistanceMap) -> go.Figure:
    """Draw the distances on the map against the given distances."""
    given, mapped = found.shepard()
    every = len(found.rows) * (len(found.rows) - 1) // 2
    top = float(given.max())
    hover = "Given: %{x:.4~g}<br>On the map: %{y:.4~g}<extra></extra>"
    marker = {"size": 5 if len(given) < 300 else 3, "opacity": 0.55}
    dots = style.markers(given, mapped, marker, hovertemplate=hover)
    return style.figure(
        [dots, style.line([0, top], [0, top], style.MUTED, 1, "dash")],
        caption=f"A fixed sample of {len(given):,} of the {every:,} pairs." if len(given) < every else "",
        xaxis=style.titled("Given distance"),
        yaxis=style.titled(f"On the map, k = {found.k}"),
        showlegend=False,
    )
