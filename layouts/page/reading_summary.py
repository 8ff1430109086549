"""The line that shows a file's owner what was read, until they accept it."""

from dash import html
from dash.development.base_component import Component

from layouts.components.controls import button, view_button
from layouts.context import PageContext
from pca_dashboard.advice.reading_summary import reading_summary
from pca_dashboard.model import needs
from pca_dashboard.notices import texts


def reading_line(context: PageContext) -> Component:
    """Draw the line's box. It is empty but for an owner who has yet to accept the reading.

    The line stands on the tab that a file opens on, which for a distance matrix is not the Overview.
    """
    analysis = context.analysis
    is_first_tab = context.view.tab == needs.offered_tabs(analysis)[0]
    if not (context.is_owner and context.is_reading_new and is_first_tab):
        return html.Div(id="reading-summary")
    sentences = reading_summary(analysis.table, analysis.origin.report, analysis.categories)
    buttons = [
        view_button("Change", {"tab": "data"}, name="change-reading", title="Change how the file is read"),
        button({"type": "accept-reading", "name": "summary"}, "Looks right", context.dataset.id),
    ]
    text = html.P(" ".join(texts(sentences)))
    return html.Div([text, html.Div(buttons, className="buttons")], id="reading-summary")
