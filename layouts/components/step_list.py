"""The side bar's list of steps, in the order in which they apply. Each button holds the view's change."""

import json
from typing import Any

from dash import html
from dash.development.base_component import Component

from layouts.components import settings
from layouts.components.controls import Child, action_menu, aria, hint, row, view_button
from pca_dashboard.prepare.transforms import TRANSFORMS, Savgol
from pca_dashboard.view import View
from pca_dashboard.view.field_types import MOST_TRANSFORMS

DERIVATIVES = {0: "None", 1: "First", 2: "Second"}
USUAL_TOP = 500  # variables that the step "Most variable" keeps at first, unless that is over half of them


def step_list(view: View, n_variables: int) -> list[Child]:
    """Draw the steps in force and the menu that adds one. `n_variables` numeric variables take part."""
    items = [_transform(view, place) for place in range(len(view.transforms))]
    if view.top:
        remove = _tool("×", "Remove Most variable", {"top": None}, "remove top")
        items.append(
            _item("Most variable", [remove], settings.entry(view, "top", "Keep the N most variable"))
        )
    effect = view_button("Before and after…", {"tab": "steps"}, className="link")
    return [
        html.Ol(items, id="step-list", **aria(label="Steps")) if items else None,
        action_menu("add-step", "+ Add a step", _additions(view, n_variables)),
        effect if view.transforms and view.tab != "steps" else None,
    ]


def _chain(names: list[str]) -> dict[str, Any]:
    """Return the changes that set these transforms. Without Savitzky–Golay, its two options are reset."""
    unused = {} if Savgol.name in names else {"window": None, "derivative": None}
    return {"transform": ",".join(names) or None, **unused}


def _transform(view: View, place: int) -> Component:
    """Draw the transform at this place in the list, with its buttons and options."""
    names = view.transforms
    title = TRANSFORMS[names[place]].title
    before, after = names[:place], names[place + 1 :]
    # The buttons are named for the step and not for its place, so that the focus follows a step that moves.
    key = f"{names[place]} {before.count(names[place])}"
    tools = [_tool("×", f"Remove {title}", _chain(before + after), f"remove {key}")]
    if before:
        earlier = _chain([*before[:-1], names[place], before[-1], *after])
        tools.insert(0, _tool("↑", f"Move {title} up", earlier, f"move {key}"))
    if names[place] != Savgol.name:
        return _item(title, tools)
    if Savgol.name in before:
        return _item(title, tools, hint("With the window and derivative above"))
    window = settings.entry(view, "window", "Window", str(View().window))
    return _item(title, tools, row(window, settings.menu(view, "derivative", "Derivative", DERIVATIVES)))


def _item(title: str, tools: list[Component], options: Child = None) -> Component:
    return html.Li([html.Div([html.Span(title), *tools], className="step"), options])


def _tool(sign: str, label: str, changes: dict[str, Any], name: str) -> Component:
    return view_button(sign, changes, name=name, title=label, **aria(label=label))


def _additions(view: View, n_variables: int) -> dict[str, str]:
    """Return the options of "+ Add a step": each one's label, by its changes of the view as JSON."""
    choices = {}
    addable = TRANSFORMS if len(view.transforms) < MOST_TRANSFORMS else {}
    for name, kind in addable.items():
        changes = _chain([*view.transforms, name])
        if kind is Savgol and view.window > n_variables:
            # The window shrinks to the largest odd number of variables that the table has.
            changes["window"] = max(3, n_variables - 1 + n_variables % 2)
        choices[json.dumps(changes)] = f"{kind.title}, for {kind.use}"
    if not view.top and n_variables > 2:
        top = min(USUAL_TOP, (n_variables + 1) // 2)
        choices[json.dumps({"top": top})] = "Most variable, for wide tables"
    return choices
