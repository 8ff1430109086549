"""Callbacks of the Data tab. What only an owner may do goes through the HTTP API, which reports progress."""

from typing import Any

from dash import ALL, Dash, Input, State

from callbacks.address import Site, parse
from callbacks.wrappers import clientside, each, view_callback
from layouts.context import PageContext
from pca_dashboard.editing import edits
from pca_dashboard.errors import UserError
from pca_dashboard.view import View

TICKED = State({"type": "grid", "name": "columns", "version": ALL}, "selectedRows")


def register(app: Dash, site: Site) -> None:
    """Register the Data tab's callbacks."""
    clientside(app, "setReading", Input(each("reading"), "value"), State(each("reading"), "id"))
    clientside(app, "reread", Input(each("reread"), "n_clicks"), State(each("reread"), "value"))
    # An answer scale's scores are sent by its Apply button, or by Enter in any of its boxes.
    apply, boxes = each("set-scores"), {**each("score"), "place": ALL}
    clientside(app, "setScores", Input(apply, "n_clicks"), Input(boxes, "n_submit"), State(apply, "value"))
    clientside(app, "scoreApart", Input(each("score-apart"), "value"))
    for_columns = each("for-columns")
    clientside(app, "changeColumns", Input(for_columns, "n_clicks"), State(for_columns, "value"), TICKED)
    clientside(app, "dropRows", Input(each("drop-rows"), "n_clicks"))
    clientside(app, "goToCard", Input(each("go-to-card"), "n_clicks"), State(each("go-to-card"), "id"))
    clientside(app, "removeSampleSheet", Input("remove-sample-sheet", "n_clicks"))
    clientside(app, "rename", Input("dataset-name", "value"))
    clientside(app, "copyOwnerLink", Input("copy-owner-link", "n_clicks"))
    clientside(app, "revoke", Input(each("revoke"), "n_clicks"))
    clientside(app, "deleteDataset", Input("delete-dataset", "n_clicks"))

    @view_callback(app, site, Input("take-columns", "n_clicks"), TICKED)
    def take_columns(context: PageContext, _: int, ticked: Any) -> View:
        return edits.take_variables(context.analysis, *_picked_variables(context, ticked))

    @view_callback(app, site, Input("leave-out-columns", "n_clicks"), TICKED)
    def leave_out_columns(context: PageContext, _: int, ticked: Any) -> View:
        return edits.leave_out_variables(context.analysis, *_picked_variables(context, ticked))


def _picked_variables(context: PageContext, ticked: Any) -> tuple[list[int], list[str]]:
    """Return the picked variables' positions and the picked groups' names.

    The picked columns are the ticked ones or, if none is ticked, those that the search finds.
    """
    grids = parse(list[list[dict[str, Any]] | None], ticked)
    # The grid's field "c1" holds the column's name.
    names = context.columns.picked([str(row.get("c1")) for rows in grids for row in rows or []])
    numbers = context.columns.variables_among(names)
    groups = [name for name in names if context.columns.roles[name] == "group"]
    if not (numbers or groups):
        raise UserError("None of these columns is a variable or a group.")
    return numbers, groups
