"""How groups relate to the components: every column in one heat map, and one group as box plots."""

import numpy as np
import plotly.graph_objects as go

from layouts.figures import cloud, style
from layouts.figures.groups import coloured
from layouts.figures.loadings import MOST_COLUMNS, matrix
from pca_dashboard.messages import fixed, p_value
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.groups.comparison import Comparison
from pca_dashboard.model.variables import relations
from pca_dashboard.source.columns import BLANK

MOST_POINTS = 1200  # in all the boxes of a chart
JITTER = 0.22  # how far a point may lie from its box's centre line, as a share of the distance between boxes


def at_a_glance(analysis: Analysis) -> go.Figure | None:
    """Draw the η² of each group and the r of each outside number with the components.

    Return None if the table has no such column.
    """
    components = analysis.components
    chosen = sorted({*components.kept, *analysis.plane})[:MOST_COLUMNS]
    kinds = {"η²": relations.eta_squared(analysis, chosen), "r": relations.supplementary(analysis, chosen)}
    if not (rows := [f"{name} ({kind})" for kind, found in kinds.items() for name in found.names]):
        return None
    values = np.vstack([found.values for found in kinds.values()])
    return matrix(values, rows, components.names(chosen), muted=0.1, top=1)


def boxes(analysis: Analysis, comparison: Comparison, j: int) -> go.Figure:
    """Draw a box plot of each group's scores on the component with index `j`, with the samples on top."""
    components, rows = analysis.components, analysis.prepared.rows
    groups = coloured(analysis, comparison.name, rows)
    scores = components.scores([j])[:, 0]
    shown = [code for code, level in enumerate(groups.levels) if level != BLANK]
    most = MOST_POINTS // len(shown)
    random = np.random.default_rng(0)
    traces, names = [], []
    for place, code in enumerate(shown):
        members = np.flatnonzero(groups.codes == code)
        colour = groups.colours[code]
        drawn = members if len(members) <= most else random.choice(members, most, replace=False)
        marker = {
            "size": 6 if len(scores) <= 100 else 3.5,
            "color": colour,
            "opacity": 0.75 if len(scores) <= 500 else 0.4,
        }
        dots = style.markers(scores[drawn], place + random.uniform(-JITTER, JITTER, len(drawn)), marker)
        dots["hovertext"] = cloud.hover_names(
            analysis.table, rows[drawn], analysis.fit.measured_shares[drawn]
        )
        dots["hovertemplate"] = "<b>%{hovertext}</b>: %{x:.4~g}<extra></extra>"
        traces += [_box(scores[members], place, colour), dots]
        names.append(f"{groups.levels[code]} ({len(members):,})")
    share = float(comparison.eta_squared(components, [j])[0])
    p = comparison.anova_p(components, [j])
    caption = f"η² = {fixed(share, 2)}."
    if p is not None:
        test = "Welch" if len(shown) == 2 else "Brown–Forsythe"
        caption = f"η² = {fixed(share, 2)}, {p_value(p[0])} ({test})."
    if np.bincount(groups.codes).max() > most:
        caption += f" Up to {most:,} samples of each group are drawn; the boxes use all of them."
    axes = {"xaxis": style.titled(components.title(j), fixedrange=True), "yaxis": style.row_axis(names)}
    meta = {"rows": 2 * len(names), "row_names": style.texts(names, 120)}
    return style.figure(traces, caption=caption, meta=meta, showlegend=False, **axes)


def _box(values: np.ndarray, place: int, colour: str) -> style.Trace:
    """Draw Tukey's box, whose whiskers reach the last values within 1.5 interquartile ranges of it."""
    low, median, high = np.quantile(values, [0.25, 0.5, 0.75]).tolist()
    near = values[(values >= low - 1.5 * (high - low)) & (values <= high + 1.5 * (high - low))]
    parts = {
        "q1": low,
        "median": median,
        "q3": high,
        "lowerfence": near.min(initial=low),
        "upperfence": near.max(initial=high),
    }
    look = {"line": {"color": colour, "width": 1.2}, "fillcolor": style.tint(colour, 0.12), "width": 0.62}
    box = {
        "type": "box",
        "orientation": "h",
        "y": [place],
        **{name: [float(one)] for name, one in parts.items()},
    }
    return box | look | style.NO_HOVER_OR_LEGEND
