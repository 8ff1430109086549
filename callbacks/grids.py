"""Callbacks that send a grid its rows as it scrolls."""

from typing import Any, Literal

from dash import MATCH, Dash, Input, Output, State, no_update, set_props
from pydantic import BaseModel

from callbacks.address import ADDRESS, WAIT_SECONDS, Address, Site, parse
from callbacks.wrappers import clientside
from layouts.components.grids import GRIDS
from layouts.page.frame import progress_of
from pca_dashboard.errors import UserError
from pca_dashboard.source.runner import Pending
from pca_server.errors import Busy

GRID = {"type": "grid", "name": MATCH, "version": MATCH}


class Sort(BaseModel):
    """A grid's order, as AG Grid sends it with a request for rows. The address gets it a moment later."""

    colId: str
    sort: Literal["asc", "desc"]

    @property
    def setting(self) -> str:
        """The value of the view's setting `sort`: the column's id, after a minus if the order descends."""
        return self.colId if self.sort == "asc" else f"-{self.colId}"


def register(app: Dash, site: Site) -> None:
    """Register the grids' callbacks."""

    @app.callback(Output(GRID, "getRowsResponse"), Input(GRID, "getRowsRequest"), State(GRID, "id"), ADDRESS)
    def send_rows(request: dict[str, Any] | None, id: dict[str, str], sent: Any) -> Any:
        if not request:
            return no_update
        address = parse(Address, sent)
        if address.path == "/":  # The user left the page just as the grid finished loading.
            return no_update
        status: dict[str, Any]
        try:
            context = site.context(address)
            sorts = parse(list[Sort], request.get("sortModel") or [])
            context = context.changed(sort=sorts[0].setting if sorts else "").within(WAIT_SECONDS)
            return GRIDS[id["name"]](context).rows(int(request["startRow"]), int(request["endRow"]))
        except (Pending, Busy) as waiting:
            status = {"pending": progress_of(waiting), "request": request}
        except UserError as error:
            status = {"alert": str(error)}
        # An empty answer would look like an empty table, so the grid keeps loading and the page says why.
        set_props({**id, "type": "grid-status"}, {"data": {**status, "grid": id}})
        return no_update

    clientside(app, "filterSamples", Input("filter-samples", "value"))
    clientside(app, "gridStatus", Input({**GRID, "type": "grid-status"}, "data"))
