"""The line above the charts that says how the selected samples differ, and keeps them as a group."""

from dash import html

from layouts.components.controls import Child, entry, view_button
from pca_dashboard.advice import group_summary
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.groups.comparison import Comparison
from pca_dashboard.view.view import LONGEST_NAME

MOST_TRAITS = 4


def selection_line(analysis: Analysis) -> Child:
    view = analysis.view
    if not view.selected or view.tab in ("variables", "steps", "data") or analysis.table.is_distances:
        return None
    if (size := int(analysis.row_mask(view.selected)[analysis.prepared.rows].sum())) < 2:
        return None
    text = "All the samples are selected."
    if comparison := Comparison.of_selection(analysis):
        traits = group_summary.in_a_sentence(group_summary.traits(comparison, MOST_TRAITS)[0])
        text = f"The {size:,} selected are {traits}. Being picked from these data, they get no p-value."
    name = entry("name-selection", "Keep as a group", "", hint="Name, then Enter", maxLength=LONGEST_NAME)
    has_own_tools = view.tab in ("samples", "distances")
    clear = None if has_own_tools else view_button("Clear", {"selected": None, "sample": None})
    return html.Div([html.P(text), name, clear], id="selection", className="notice")
