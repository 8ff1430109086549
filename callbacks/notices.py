"""Callbacks for the buttons above the tab: accepting the reading, answering a question, fixing a check."""

from dash import Dash, Input, State
from pydantic import Json

from callbacks.address import Site, parse
from callbacks.wrappers import clientside, each, view_callback
from layouts.context import PageContext
from pca_dashboard.editing import edits
from pca_dashboard.notices import Fix
from pca_dashboard.view import View


def register(app: Dash, site: Site) -> None:
    """Register the callbacks of the line about the reading, and of the list of things to know."""
    accept = each("accept-reading")
    clientside(app, "acceptReading", Input(accept, "n_clicks"), State(accept, "value"))
    clientside(app, "answer", Input(each("answer"), "n_clicks"), State(each("answer"), "value"))

    @view_callback(app, site, Input(each("fix"), "n_clicks"), State(each("fix"), "value"))
    def apply_fix(context: PageContext, _: int, fix: str) -> View:
        return edits.apply_fix(context.analysis, parse(Json[Fix], fix))
