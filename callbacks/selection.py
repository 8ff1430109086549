"""Callbacks that select samples, and that name a selection, leave it out or keep only some groups."""

from typing import Annotated, Any

from dash import Dash, Input, State
from pydantic import Json

from callbacks.address import Site, parse
from callbacks.wrappers import view_callback
from layouts.context import PageContext
from layouts.figures.lasso import Lasso, select_outline
from pca_dashboard.editing import edits
from pca_dashboard.view import View

SHOWN: Any = Annotated[tuple[str, list[str]], Json()]  # a group's name, and its levels that are shown


def register(app: Dash, site: Site) -> None:
    """Register the selection's callbacks, each of which needs the table and so runs on the server."""

    @view_callback(app, site, Input("lasso", "data"))
    def select_lasso(context: PageContext, lasso: Any) -> View:
        return select_outline(context.analysis, parse(Lasso, lasso))

    @view_callback(app, site, Input("select-by-name", "value"))
    def select_by_name(context: PageContext, name: Any) -> View:
        return edits.select_named(context.analysis, parse(str, name))

    @view_callback(app, site, Input("select-outliers", "n_clicks"))
    def select_outliers(context: PageContext, _: int) -> View:
        return edits.select_outliers(context.analysis)

    @view_callback(app, site, Input("leave-out-selection", "n_clicks"))
    def leave_out_selection(context: PageContext, _: int) -> View:
        return edits.leave_out_selection(context.analysis)

    @view_callback(app, site, Input("name-selection", "value"))
    def name_selection(context: PageContext, name: Any) -> View:
        return edits.name_selection(context.analysis, parse(str, name))

    @view_callback(app, site, Input("only-these", "n_clicks"), State("only-these", "value"))
    def keep_levels(context: PageContext, _: int, shown: Any) -> View:
        return edits.keep_levels(context.analysis, *parse(SHOWN, shown))
