"""The two forms that most callbacks here take. Neither has an Output, so a control that is drawn again
does not set them off."""

from collections.abc import Callable
from typing import Any

from dash import MATCH, ClientsideFunction, Dash, Input, Output, State, set_props

from callbacks.address import ADDRESS, Address, Site, parse
from pca_dashboard.errors import UserError
from pca_dashboard.view import View


def each(kind: str) -> dict[str, Any]:
    """The id of each control of this type."""
    return {"type": kind, "name": MATCH}


def clientside(app: Dash, function: str, *dependencies: Input | State, at_start: bool = False) -> None:
    """Runs `pca.<function>` of assets/js/."""
    app.clientside_callback(
        ClientsideFunction("pca", function), *dependencies, prevent_initial_call=not at_start
    )


def view_callback(
    app: Dash, site: Site, *dependencies: Input | State
) -> Callable[[Callable[..., View]], None]:
    """For a change that needs the table: a function from the PageContext and the inputs to the new view."""

    def register(edit: Callable[..., View]) -> None:
        @app.callback(*dependencies, ADDRESS, running=[(Output("editing", "data"), True, False)])
        def change_view(*values: Any) -> None:
            address = parse(Address, values[-1])
            result: dict[str, Any]
            try:
                context = site.context(address)
                # Only the difference, since the address may have moved on meanwhile.
                result = {"changes": edit(context, *values[:-1]).changes_from(context.view)}
            except UserError as error:
                result = {"alert": str(error)}
            set_props("edit-result", {"data": {**result, "path": address.path}})

    return register
