"""Callbacks that save, edit and delete findings through the HTTP API, which checks the owner's token."""

from dash import Dash, Input, State

from callbacks.address import Site
from callbacks.wrappers import clientside, each


def register(app: Dash, site: Site) -> None:
    """Register the findings' callbacks, all of which run in the browser."""
    actions = {
        "new": "writeFinding",
        "edit": "writeFinding",
        "delete": "deleteFinding",
        "copy": "copyFinding",
    }
    for action, function in actions.items():
        button = each(f"finding-{action}")
        clientside(app, function, Input(button, "n_clicks"), State(button, "value"))
