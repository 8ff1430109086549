"""What stands above the open tab: what was read, the things to know, the open finding and the selection."""

from dash import html

from layouts.components.controls import Child, button
from layouts.context import PageContext
from layouts.page import findings
from layouts.page.outcome import Outcome
from layouts.page.reading_summary import reading_line
from layouts.page.to_know import LIST_ID, to_know


def notices(context: PageContext, outcome: Outcome, selection: Child) -> list[Child]:
    """Draw everything that stands between the tab bar and the tab."""
    return [
        reading_line(context),
        html.Div(to_know(context, outcome), id=LIST_ID),
        _offer_to_project(context) if context.is_owner else None,
        findings.banner(context),
        selection,
    ]


def _offer_to_project(context: PageContext) -> Child:
    """Draw the button that projects this file on the dataset whose new rows it holds, if there is one."""
    parent = context.dataset.upload.parent
    if not parent:
        return None
    text = html.P(f"These are new rows for {context.services.store.get(parent).upload.name}.")
    project = button("project-rows", "Project them as read here", parent, className="primary")
    return html.Div([text, project], className="notice")
