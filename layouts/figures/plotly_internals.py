"""What the Python code assumes about Plotly beyond its documented interface.

The browser's side is in assets/js/arrange/plotly-internals.js. tests/browser/test_internals.py checks both.
"""

from typing import Any

import plotly.graph_objects as go


def unchecked_figure(traces: list[dict[str, Any]], layout: dict[str, Any]) -> go.Figure:
    """Return a figure without Plotly's check of each property.

    That check would take most of a redraw's time, so the tests make it instead.
    """
    return go.Figure(traces, layout, _validate=False)
