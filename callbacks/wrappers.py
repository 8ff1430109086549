"""The two forms that most callbacks take.

Neither form has an Output, so drawing a control again does not set its callback off.
"""

from collections.abc import Callable
from typing import Any

from dash import MATCH, ClientsideFunction, Dash, Input, Output, State, set_props

from callbacks.address import ADDRESS, Address, Site, parse
from pca_dashboard.errors import UserError
from pca_dashboard.view import View


def each(kind: str) -> dict[str, Any]:
    """Return the pattern that matches the id of each control of this type."""
    return {"type": kind, "name": MATCH}


def clientside(app: Dash, function: str, *dependencies: Input | State, at_start: bool = False) -> None:
    """Register `pca.<function>` of assets/js/ as a callback. With `at_start`, it also runs on loading."""
    app.clientside_callback(
        ClientsideFunction("pca", function), *dependencies, prevent_initial_call=not at_start
    )


def view_callback(
    app: Dash, site: Site, *dependencies: Input | State
) -> Callable[[Callable[..., View]], None]:
    """Return a decorator that registers a change of the view which needs the table.

    The decorated function takes the `PageContext` and the values of the dependencies, and returns the new
    view. If it raises a `UserError`, the browser shows an alert.
    """

    def register(edit: Callable[..., View]) -> None:
        @app.callback(*dependencies, ADDRESS, running=[(Output("editing", "data"), True, False)])
        def change_view(*values: Any) -> None:
            address = parse(Address, values[-1])
            result: dict[str, Any]
            try:
                context = site.context(address)
                # Only the difference is sent, since the address may have changed in the meantime.
                result = {"changes": edit(context, *values[:-1]).changes_from(context.view)}
            except UserError as error:
                result = {"alert": str(error)}
            set_props("edit-result", {"data": {**result, "path": address.path}})

    return register
