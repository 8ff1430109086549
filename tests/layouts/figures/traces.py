"""Ways to look into a figure."""

import numpy as np


def samples_of(figure):
    """Each drawn sample's row, and its x and y."""
    traces = [trace for trace in figure.data if trace.type != "heatmap" and trace.customdata is not None]
    rows, x, y = (np.concatenate([trace[name] for trace in traces]) for name in ("customdata", "x", "y"))
    return np.sort(rows), np.column_stack([x, y])[np.argsort(rows)]


def trace_of(figure, kind):
    return next(trace for trace in figure.data if trace.type == kind)


def legend_of(figure, legend=None):
    entries = [trace for trace in figure.data if trace.showlegend and trace.legend == legend]
    return {trace.name: trace.marker.color for trace in entries}
