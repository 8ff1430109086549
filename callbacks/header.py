"""Callbacks that export results, copy the loadings table, and project a file of new rows."""

from dash import Dash, Input, State

from callbacks.address import Site
from callbacks.wrappers import clientside, each


def register(app: Dash, site: Site) -> None:
    """Register these callbacks, all of which run in the browser."""
    export = each("export")
    clientside(app, "export", Input(export, "n_clicks"), State(export, "value"), State("decimal", "value"))
    clientside(app, "copyLoadings", Input("copy-loadings", "n_clicks"))
    clientside(app, "rememberDecimal", Input("decimal", "value"))
    clientside(app, "projectRows", Input("project-rows", "n_clicks"), State("project-rows", "value"))
