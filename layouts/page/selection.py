"""The line above the charts that says how the selected samples differ, and keeps them as a group."""

from dash import html

from layouts.components.controls import Child, entry, view_button
from pca_dashboard.advice import group_summary
from pca_dashboard.model import needs
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.groups.comparison import Comparison
from pca_dashboard.view.field_types import LONGEST_NAME

MOST_TRAITS = 4  # variables that the line names
TABS_WITH_THE_LINE = ("overview", "components", "samples", "groups", "distances")  # they plot samples
TABS_WITH_SELECTION_TOOLS = ("samples", "distances")  # they have a Clear button of their own


def selection_line(analysis: Analysis) -> Child:
    """Draw the line about the selection, or return None unless two or more fitted samples are selected."""
    view = analysis.view
    if not (view.selected and view.tab in TABS_WITH_THE_LINE and needs.variables(analysis)):
        return None
    size = int(analysis.row_mask(view.selected)[analysis.prepared.rows].sum())
    if size < 2:
        return None
    text = "All the samples are selected."
    if comparison := Comparison.of_selection(analysis):
        traits = group_summary.in_a_sentence(group_summary.traits(comparison, MOST_TRAITS)[0])
        text = f"The {size:,} selected are {traits}. Being picked from these data, they get no p-value."
    name = entry("name-selection", "Keep as a group", "", hint="Name, then Enter", maxLength=LONGEST_NAME)
    clear = None
    if view.tab not in TABS_WITH_SELECTION_TOOLS:
        clear = view_button("Clear", {"selected": None, "sample": None})
    return html.Div([html.P(text), name, clear], id="selection", className="notice")
