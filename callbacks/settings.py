"""Callbacks for the toggles, menus and buttons of the view. Each writes its value into the address."""

from typing import Any

from dash import Dash, Input, Output, State
from pydantic import BaseModel, Field

from callbacks.address import ADDRESS, Address, Site, parse
from callbacks.wrappers import clientside, each, view_callback
from layouts.components.controls import column_choices, options_of
from layouts.context import PageContext
from layouts.page.plot_settings import colour_names
from layouts.tabs import steps
from pca_dashboard.editing import edits
from pca_dashboard.view import View


class ChosenVariables(BaseModel):
    """The choice made in the dialog "Variables…", with 1 for a column that takes part and 0 for any other."""

    ticks: str = Field(pattern="^[01]+$")  # a digit for each of the table's variables, then for each group


def register(app: Dash, site: Site) -> None:
    """Register the callbacks of the view's controls, and the search within long menus of columns."""
    # Centre, Scale and every other control of layouts/components/settings.py.
    for id in (each("setting"), each("column-search")):
        clientside(app, "setSetting", Input(id, "value"), State(id, "id"))
    clientside(app, "setChanges", Input(each("changes"), "value"))
    clientside(app, "setFlips", Input(each("flips"), "value"), State(each("flips"), "id"))
    clientside(app, "setSeveral", Input(each("several"), "value"), State(each("several"), "id"))
    for id in (each("component-name"), each("cluster-name")):
        clientside(app, "setName", Input(id, "value"), State(id, "id"))
    # The tabs, and every other `view_button`.
    clientside(app, "setView", Input(each("view-button"), "n_clicks"), State(each("view-button"), "value"))

    clientside(app, "chooseVariables", Input("choose-variables", "n_clicks"))

    @view_callback(app, site, Input("chosen-variables", "data"))
    def keep_variables(context: PageContext, chosen: Any) -> View:
        return edits.keep_variables(context.analysis, parse(ChosenVariables, chosen).ticks)

    menu = each("column-search")

    @app.callback(
        Output(menu, "options"), Input(menu, "search_value"), State(menu, "value"), State(menu, "id"), ADDRESS
    )
    def search_columns(search: str | None, value: str, id: dict[str, str], address: Any) -> list[Any]:
        analysis = site.context(parse(Address, address)).analysis
        names = colour_names(analysis) if id["name"] == "colour" else steps.choices(analysis, id["name"])
        return options_of(column_choices(names, search or ""), value)
