"""The side bar's list of groups, where each gets its colour and its place in the legend."""

from dash import dcc, html

from layouts.components.controls import Child, aria, row, view_button
from layouts.figures.groups import Grouping
from pca_dashboard.view import View

REMEMBERED = (
    48  # The link keeps the order of this many levels of other columns, for when they are shown again.
)


def group_colours(view: View, groups: Grouping | None) -> Child:
    """Draw a colour picker and a button "up" for each group, or return None if there are no groups."""
    if not groups:
        return None
    levels = [level for level in groups.levels if level != groups.others]
    elsewhere = [level for level in view.order if level not in levels][:REMEMBERED]
    lines = []
    for place, level in enumerate(levels):
        # A swatch has no callback. The page's scripts listen for its change.
        swatch = dcc.Input(groups.colours[place], type="color", name=level, disabled=view.grey)
        raised = levels.copy()
        raised.insert(max(place - 1, 0), raised.pop(place))
        label = aria(label=f"Move {level} up")
        up = view_button("↑", {"order": raised + elsewhere}, name=f"up {level}", disabled=not place, **label)
        lines.append(html.Li([html.Label([swatch, html.Span(level, title=level)]), up]))
    reset = view_button("Reset", {"colours": None, "order": None}, className="link")
    top = row(html.Span("Colours and order", className="hint"), reset if view.colours or view.order else None)
    return html.Div([top, html.Ul(lines)], id="group-colours")
