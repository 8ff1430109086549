"""Samples and variables on two components."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from layouts.figures import points, style
from layouts.figures.arrows import CROWD, arrows, ends, strongest
from layouts.figures.cloud import ALL_LABELS, MOST_POINTS, Cloud, Window, cloud_of
from layouts.figures.levels import LEVELS, level_marks
from layouts.figures.outlines import outlines
from layouts.figures.style import Trace, flat
from pca_core.arrays import Indices, Matrix, Vector
from pca_dashboard.messages import fixed, number
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.samples import projection
from pca_dashboard.model.variables.variable_order import is_ordered

FEW_ARROWS = 6  # for a wide table, whose points matter more than any one variable
# Loadings are drawn at their true length if the factor that would fit them to the points lies in this range.
TRUE_LENGTH_FACTORS = 0.7, 4
CHI2_95 = 5.991  # the 95% point of χ² with two degrees of freedom
OVERLAP = "Each percentage is a component's own variance plus its part of what it shares with the others."


def _has_loadings(analysis: Analysis) -> bool:
    """Return True if the arrows are loadings. Rotated scores are standardised, so their arrows always are."""
    return analysis.view.biplot == "loadings" or bool(analysis.components.rotated)


def _score_divisors(analysis: Analysis) -> Vector:
    """Return what each plotted component's scores are divided by: their standard deviation, or 1."""
    deviations = analysis.components.deviations(analysis.plane)
    return deviations if _has_loadings(analysis) else np.ones(len(deviations))


def about_rotation(analysis: Analysis) -> str:
    """Say how the plotted components are rotated, for a caption. Return "" if they are not."""
    components, plane = analysis.components, analysis.plane
    if components.rotated < 2 or min(plane) >= components.k:
        return ""
    said = f"Rotated by {components.method}."
    if not components.is_oblique:
        return said
    if len(plane) == 2 and max(plane) < components.k:
        r = fixed(components.intercorrelations(plane)[0, 1], 2)
        said = f"Rotated by {components.method}, so the axes correlate (r = {r})."
    return f"{said} {OVERLAP}"


def positions(analysis: Analysis) -> Matrix:
    """Return where each fitted sample stands on the biplot, as an n×2 array."""
    return flat(analysis.components.scores(analysis.plane) / _score_divisors(analysis))


def window_of(zoom: str) -> Window | None:
    """Return the window that the view's `zoom` describes, or None if it is not zoomed in."""
    if not zoom:
        return None
    left, right, bottom, top = map(float, zoom.split(","))
    return min(left, right), max(left, right), min(bottom, top), max(bottom, top)


def equal_axes(titles: list[str], parts: list[Matrix], zoom: str = "") -> dict[str, Any]:
    """Return the layout of two axes on which equal distances look equal.

    Unless `zoom` sets the window, they hold all the points of `parts`, with room for labels around them.
    """
    if (window := window_of(zoom)) is None:
        low = np.min([[part[:, 0].min(), part[:, 1].min()] for part in parts if len(part)], axis=0)
        high = np.max([[part[:, 0].max(), part[:, 1].max()] for part in parts if len(part)], axis=0)
        room = (0.03 * (high - low) + 0.025 * (high - low).max()) if (high > low).any() else np.ones(2)
        window = low[0] - room[0], high[0] + room[0], low[1] - room[1], high[1] + room[1]
    second = style.titled(titles[1]) if len(titles) > 1 else {"showticklabels": False, "showgrid": False}
    return {
        # Plotly draws everything twice if the ticks push a margin out. So the margins are ample, and an axis
        # may push only its own: a tick at its very end would otherwise push the one that it ends at.
        "margin": {"l": 56, "b": 48},
        "xaxis": style.titled(titles[0], range=list(window[:2]), automargin="bottom"),
        "yaxis": {
            **second,
            "range": list(window[2:]),
            "automargin": "left",
            "scaleanchor": "x",
            "scaleratio": 1,
        },
    }


def sample_traces(
    analysis: Analysis, cloud: Cloud, at: Matrix, names: tuple[str, str], dimensions: int
) -> tuple[list[Trace], list[Matrix], list[str]]:
    """Draw the samples at these positions, with their groups' outlines if the view asks for them.

    Return the traces, the arrays of points that the axes must hold, and the sentences for the caption.
    """
    traces, caption = points.scatter(cloud, at[:, 0], at[:, 1], names, window=window_of(analysis.view.zoom))
    if not analysis.view.ellipses or dimensions < 2:
        return traces, [at], [caption]
    beneath, held, lacking = outlines(cloud, at)
    return beneath + traces, [at, *held], [caption, lacking]


def biplot(analysis: Analysis, *, with_arrows: bool = True, dragmode: str = "zoom") -> go.Figure:
    """Draw the samples, any projected rows and, if `with_arrows`, the variables and levels."""
    components, plane = analysis.components, analysis.plane
    cloud = cloud_of(analysis)
    at = positions(analysis)
    names = (components.name(plane[0]), components.name(plane[1]) if len(plane) > 1 else "–")
    traces, parts, captions = sample_traces(analysis, cloud, at, names, len(plane))
    for projected in projection.shown(analysis):
        parts.append(flat(projected.scores(plane) / _score_divisors(analysis)))
        traces.append(points.projected_trace(cloud, projected, parts[-1][:, 0], parts[-1][:, 1], names))
    if with_arrows:
        more, tips, about = _variable_arrows(analysis, at, labelled=cloud.labels > 0)
        if analysis.categories:
            marks, how_many = level_marks(analysis, _score_divisors(analysis), analysis.view.arrows)
            if marks and len(at) > ALL_LABELS:
                # So many samples are only a background to the levels. Their traces are those with customdata.
                traces = [trace | {"opacity": 0.5} if "customdata" in trace else trace for trace in traces]
            more += marks
            about = style.sentences(about, LEVELS if marks else "", how_many)
        if len(at) > ALL_LABELS:
            # Plotly paints points over arrows, and so many points would bury them.
            traces = [{"zorder": -1, **trace} for trace in traces]
        traces += more
        parts.append(ends(tips))
        captions.insert(0, about)
    captions.append(about_rotation(analysis))
    if len(plane) == 1:
        captions.append("The table has only one component, so all the samples lie on one line.")
    # If some points or labels are left out, zooming in asks the server for those in the window.
    refines = len(at) > min(MOST_POINTS, cloud.labels or MOST_POINTS)
    meta = {"chart": "biplot", "zooms": True, "refines": refines}
    axes = equal_axes([components.title(index) for index in plane], parts, analysis.view.zoom)
    return points.figure(cloud, traces, style.sentences(*captions), meta, dragmode=dragmode, **axes)


def _variable_arrows(analysis: Analysis, at: Matrix, *, labelled: bool) -> tuple[list[Trace], Matrix, str]:
    """Draw the strongest numeric variables as arrows, stretched to suit the samples at `at`.

    Return the traces, the arrows' tips, and the caption. `labelled` says whether the samples have labels.
    """
    components, plane = analysis.components, analysis.plane
    as_loadings = _has_loadings(analysis)
    weights = components.loadings(plane) if as_loadings else components.axes(plane)
    weights = flat(weights[: len(analysis.fit.numbers)])
    is_wide = len(weights) > CROWD
    count = analysis.view.arrows
    if count is None and is_wide:
        if is_ordered(analysis.prepared_table):
            return [], weights[:0], "Points are scores. Ordered variables are drawn as curves, not arrows."
        count = FEW_ARROWS
    chosen, how_many = strongest(weights, count)
    if not len(chosen):
        return [], weights[:0], ""
    # The longest arrow reaches about as far as 99% of the points do. The factor is rounded to two digits,
    # since the caption states it.
    reach = np.quantile(np.hypot(*at[:: 1 + len(at) // 20_000].T), 0.99)
    factor = float(f"{reach / np.hypot(*weights[chosen].T).max():.2g}") or 1.0
    lowest, highest = TRUE_LENGTH_FACTORS
    if as_loadings and not components.rotated and lowest <= factor <= highest:
        factor = 1.0
    kind = "loading" if as_loadings else "weight"
    details = [
        [f"{components.name(j)} {kind}: {number(row[i])}" for i, j in enumerate(plane)]
        for row in weights[chosen]
    ]
    tips = weights[chosen] * factor
    names = [analysis.variables[i] for i in chosen]
    regions = _regions(analysis, chosen, tips, factor)
    meaning = "standardised scores; arrows are loadings" if as_loadings else "scores; arrows are axis weights"
    shaded = "Shaded: 95% regions of the tips." if regions else ""
    caption = style.sentences(f"Points are {meaning} × {number(factor)}.", how_many, shaded)
    traces = regions + arrows(tips, names, details, light=is_wide, guarded=labelled and not is_wide)
    return traces, tips, caption


def _regions(analysis: Analysis, chosen: Indices, tips: Matrix, factor: float) -> list[Trace]:
    """Draw an ellipse around each tip, for where it falls in 95% of the bootstrap's resamples."""
    plane = analysis.plane
    found = analysis.shown_stability() if analysis.view.regions and len(plane) == 2 else None
    if found is None or found.loadings_covariance is None or max(plane) >= len(found.ratio_low):
        return []
    to_plot = factor * _score_divisors(analysis) / analysis.components.deviations(plane)
    circle = style.unit_circle(40)
    traces = []
    for variable, tip in zip(chosen, tips, strict=True):
        values, vectors = np.linalg.eigh(found.loadings_covariance[variable][np.ix_(plane, plane)])
        outline = tip + (circle * np.sqrt(CHI2_95 * values.clip(0))) @ vectors.T * to_plot
        traces.append(style.path(outline, style.RULE, 0.8, fill="toself", fillcolor="rgba(29,39,51,0.06)"))
    return traces
