"""Clicks, zooms, lassos and legends of any chart; saving one; and the slider of Step by step."""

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
    for event, function in EVENTS.items():
        clientside(app, function, Input(each("chart"), event), State(each("chart"), "id"))
    clientside(app, "saveChart", Input(each("save-chart"), "n_clicks"), State(each("save-chart"), "value"))
    clientside(app, "slide", Input("angle", "drag_value"), Input("angle", "value"), State("angle", "id"))
