"""The Export menu and other ways out, and the notices under the tabs."""

from dash import Dash, Input, State

from callbacks.address import Site
from callbacks.wrappers import clientside, each


def register(app: Dash, site: Site) -> None:
    export = each("export")
    clientside(app, "export", Input(export, "n_clicks"), State(export, "value"), State("decimal", "value"))
    clientside(app, "copyLoadings", Input("copy-loadings", "n_clicks"))
    clientside(app, "rememberDecimal", Input("decimal", "value"))
    clientside(app, "projectRows", Input("project-rows", "n_clicks"), State("project-rows", "value"))
