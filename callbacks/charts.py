"""Callbacks for clicking, zooming, outlining and saving any chart, and for the slider of Step by step."""

from dash import Dash, Input, State

from callbacks.address import Site
from callbacks.wrappers import clientside, each

EVENTS = {
    "clickData": "chartClicked",
    "selectedData": "chartOutlined",
    "relayoutData": "chartMoved",
    "restyleData": "legendClicked",
}


def register(app: Dash, site: Site) -> None:
    """Register the charts' callbacks, all of which run in the browser."""
    for event, function in EVENTS.items():
        clientside(app, function, Input(each("chart"), event), State(each("chart"), "id"))
    clientside(app, "saveChart", Input(each("save-chart"), "n_clicks"), State(each("save-chart"), "value"))
    clientside(app, "slide", Input("angle", "drag_value"), Input("angle", "value"), State("angle", "id"))
