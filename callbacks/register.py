"""The Dash callbacks: three that the server answers, and the clientside ones of assets/."""

from dataclasses import replace
from typing import Any

from dash import MATCH, ClientsideFunction, Dash, Input, Output, State, ctx, no_update, set_props

from callbacks.pages import PATIENCE, Address, Page, Pages, progress_of
from layouts.components.grids import GRIDS
from layouts.page.frame import REGIONS
from pca_data.errors import SERVER_FAULT, Busy, UserError
from pca_data.jobs.runner import Pending


def register_callbacks(app: Dash, pages: Pages) -> None:
    @app.callback(
        [*(Output(region, "children") for region in REGIONS), Output("shown", "data")],
        Input("address", "data"),
    )
    def show_page(sent: dict[str, Any]) -> list[Any]:
        address = Address.model_validate(sent)
        try:
            page = pages.page(address)
        except Exception:  # unanswered, the page would stay dimmed without a word
            app.server.logger.exception("A page could not be drawn")
            page = Page([no_update] * len(REGIONS), {"failed": SERVER_FAULT})
        return [*page.regions, {**page.shown, "serial": address.serial}]

    @app.callback(Output("late-parts", "data"), Input("late-request", "data"))
    def show_late_parts(sent: dict[str, Any]) -> dict[str, Any]:
        address = Address.model_validate(sent)
        return {**pages.late_parts(address), "serial": address.serial}

    grid = {"grid": MATCH, "version": MATCH}

    @app.callback(
        Output(grid, "getRowsResponse"),
        Input(grid, "getRowsRequest"),
        State("shown", "data"),
        State("address", "data"),
    )
    def show_rows(request: dict[str, Any] | None, shown: dict[str, Any], sent: dict[str, Any]) -> Any:
        if not request or "path" not in shown:
            return no_update
        id = ctx.outputs_list["id"]
        status: dict[str, Any]
        try:
            context = pages.context(Address(path=shown["path"], query=shown["query"], token=sent["token"]))
            context = replace(context, analysis=context.analysis.within(PATIENCE))
            return GRIDS[id["grid"]](context).rows(int(request["startRow"]), int(request["endRow"]))
        except (Pending, Busy) as waiting:
            status = {"pending": progress_of(waiting), "request": request}
        except UserError as error:
            status = {"alert": str(error)}
        except Exception:
            app.server.logger.exception("A table's rows could not be given")
            status = {"alert": SERVER_FAULT}
        # No rows would pass for an answer, so the grid is left loading and the page says why.
        set_props({**id, "part": "status"}, {"data": {**status, "grid": id}})
        return no_update

    def clientside(function: str, source: Input, *, at_start: bool = False) -> None:
        app.clientside_callback(
            ClientsideFunction("pca", function), source, prevent_initial_call=not at_start
        )

    clientside("shown", Input("shown", "data"), at_start=True)
    clientside("lateParts", Input("late-parts", "data"))
    clientside("gridStatus", Input({**grid, "part": "status"}, "data"))
    clientside("followK", Input("k", "value"))
    clientside("turnAxis", Input("angle", "value"))
