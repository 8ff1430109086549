"""The toggles, menus and buttons of the side bar and the tabs. Each writes its value into the address."""

from typing import Any

from dash import Dash, Input, Output, State

from callbacks.address import ADDRESS, Address, Site, parse
from callbacks.wrappers import clientside, each
from layouts.components.controls import column_choices, options_of
from layouts.page.sidebar import colour_names


def register(app: Dash, site: Site) -> None:
    # Centre, Scale, Transform and every other control of layouts/components/settings.py.
    for id in (each("setting"), each("column-search")):
        clientside(app, "setSetting", Input(id, "value"), State(id, "id"))
    clientside(app, "setAxis", Input(each("axis"), "value"))
    clientside(app, "setFlips", Input(each("flips"), "value"), State(each("flips"), "id"))
    clientside(app, "setVariables", Input("taking-part", "value"), State("taking-part", "options"))
    # The tabs, and every other `view_button`.
    clientside(app, "setView", Input(each("view-button"), "n_clicks"), State(each("view-button"), "value"))

    menu = each("column-search")

    @app.callback(
        Output(menu, "options"), Input(menu, "search_value"), State(menu, "value"), State(menu, "id"), ADDRESS
    )
    def search_columns(search: str | None, value: str, id: dict[str, str], address: Any) -> list[Any]:
        analysis = site.context(parse(Address, address)).analysis
        names = colour_names(analysis) if id["name"] == "colour" else analysis.variables
        return options_of(column_choices(names, search or ""), value)
