"""The table before and after its transforms: as curves for ordered variables, or else as histograms."""

import numpy as np
import plotly.graph_objects as go

from layouts.figures import style
from layouts.figures.groups import colour_groups
from layouts.figures.loadings import along_variables, downsample
from pca_core.arrays import Indices, Matrix, evenly_spread
from pca_core.prepare.table_kinds import skewness
from pca_dashboard.messages import fixed, number
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.variables.variable_order import is_ordered

MOST_CURVES, MOST_POINTS = 500, 120_000  # in one chart of curves
MOST_VARIABLES = 40  # that get a histogram
MOST_CELLS = 1_000_000  # in the rows that the histograms are made from
BINS = 30


def before_and_after(analysis: Analysis) -> tuple[go.Figure, go.Figure, int]:
    """Return the chart of the table as read, the chart of it as prepared, and their height in pixels."""
    n, p = len(analysis.x), len(analysis.fit.numbers)
    if is_ordered(analysis.prepared_table):
        rows = evenly_spread(n, min(MOST_CURVES, MOST_POINTS // len(downsample(analysis.x[0]))))
        before, after = (_curves(analysis, values, rows) for values in _tables(analysis, rows))
        return before, after, 300
    tables = _tables(analysis, evenly_spread(n, max(50, MOST_CELLS // p)))
    shown = evenly_spread(p, MOST_VARIABLES)
    caption = style.sentences(_of_all(len(shown), p, "variables"), _of_all(len(tables[0]), n))
    names = [analysis.variables[column] for column in shown]
    before, after = (_histograms(values[:, shown], names, caption) for values in tables)
    return before, after, 50 + 28 * len(shown)


def _of_all(shown: int, n: int, noun: str = "samples") -> str:
    return f"{shown:,} of {n:,} {noun}, evenly spread." if shown < n else ""


def _tables(analysis: Analysis, rows: Indices) -> tuple[Matrix, Matrix]:
    """Return these rows as they were read, and as they are prepared. Estimated cells are NaN in both."""
    prepared = analysis.prepared
    as_read = analysis.table.values[np.ix_(prepared.rows[rows], prepared.columns)]
    return as_read, analysis.prepared_table.measured(rows)[:, : len(prepared.columns)]


def _joined_with_gaps(lines: Matrix) -> np.ndarray:
    """Join the rows into one line with a gap after each, which draws far quicker than a trace for each."""
    return np.column_stack([lines, np.full(len(lines), np.nan)]).ravel()


def _curves(analysis: Analysis, values: Matrix, rows: Indices) -> go.Figure:
    """Draw each of these fitted rows as a curve along the variables, in its group's colour."""
    at, axis = along_variables(analysis)
    groups = colour_groups(analysis, analysis.prepared.rows)
    drawn = downsample(np.nan_to_num(values).mean(axis=0))
    opacity = float(np.clip(12 / len(rows), 0.25, 0.9))
    traces = []
    looks = zip(groups.levels, groups.colours, strict=True) if groups else [("", style.ACCENT)]
    for code, (level, colour) in enumerate(looks):
        some = (values[groups.codes[rows] == code] if groups else values)[:, drawn]
        if len(some) and not (groups and level in analysis.view.hide):
            x, y = _joined_with_gaps(np.broadcast_to(at[drawn], some.shape)), _joined_with_gaps(some)
            line = style.line(x, y, style.tint(colour, opacity), 1, name=style.text(level, 30))
            traces.append(line | {"showlegend": bool(groups)})
    legend = {"itemclick": False, "itemdoubleclick": False, "itemsizing": "constant"}
    caption = _of_all(len(rows), len(analysis.x))
    return style.figure(traces, caption=caption, xaxis=axis, yaxis=style.titled("Value"), legend=legend)


def _histograms(values: Matrix, names: list[str], caption: str) -> go.Figure:
    """Draw each column's histogram, one under the other, each from its own lowest value to its highest."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    places = (values - low) / np.where(high > low, high - low, 1)
    counts = np.array([np.histogram(column[~np.isnan(column)], BINS, (0, 1))[0] for column in places.T])
    rows = np.arange(len(names))
    # Each histogram is one outline, which has two corners for each bin and starts and ends at zero.
    relative = counts / counts.max(axis=1, keepdims=True).clip(1)
    heights = np.pad(np.repeat(relative, 2, axis=1), ((0, 0), (1, 1)))
    edges = np.broadcast_to(np.repeat(np.linspace(0, 1, BINS + 1), 2), heights.shape)
    outlines = _joined_with_gaps(edges), _joined_with_gaps(rows[:, None] + 0.4 - 0.8 * heights)

    def beside(x: float, words: list[str], position: str) -> style.Trace:
        return style.labels([x] * len(rows), rows + 0.2, words, style.font(10), textposition=position)

    traces = [
        style.line(*outlines, style.ACCENT, 1, fill="toself", fillcolor=style.PALE),
        beside(-0.01, [number(value, 3) for value in low], "middle left"),
        beside(1.01, [number(value, 3) for value in high], "middle right"),
        beside(1.45, [fixed(value, 1) for value in skewness(values)], "middle left"),
    ]
    ticks = {"tickvals": [0, 1, 1.39], "ticktext": ["Lowest", "Highest", "Skew"], "tickangle": 0}
    across = {"range": [-0.22, 1.46], "side": "top", "showgrid": False, "zeroline": False, "fixedrange": True}
    return style.figure(
        traces,
        caption=caption,
        meta={"rows": len(names)},
        xaxis=across | ticks,
        yaxis=style.row_axis(names),
        showlegend=False,
    )
