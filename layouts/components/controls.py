"""Controls. Each says in a data attribute what it changes, and assets/js/controls.js does the rest.

data-setting   a field of the View, set to the control's value
data-set       fields of the View, set on a click
data-edit      a change of view that the server works out (callbacks/edits.py)
data-reading   an option of the Reading, which makes a new dataset
data-command   something that the browser does itself
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

MOST_OPTIONS = 200
Child = Component | str | None


def data(**attributes: Any) -> dict[str, Any]:
    return {
        f"data-{name}": value if isinstance(value, str) else json.dumps(value)
        for name, value in attributes.items()
    }


def aria(**attributes: str) -> dict[str, Any]:
    return {f"aria-{name}": value for name, value in attributes.items()}


def _text(value: object) -> str:
    return "" if value is None else str(int(value) if isinstance(value, bool) else value)


def toggle(name: str, label: str, on: bool, *, kind: str = "setting") -> Component:
    box = dcc.Checklist([{"label": label, "value": "on"}], ["on"] * on, id=name.replace("_", "-"))
    return html.Div(box, className="toggle", **data(**{kind: name}))


def select(
    name: str, label: str, options: Mapping[Any, str], value: object, *, kind: str = "setting"
) -> Component:
    choices = {_text(key): title for key, title in options.items()}
    choices.setdefault(_text(value), _text(value))  # a link may hold a value that the list does not offer
    # As components, a few hundred options would take Dash longer to draw than the charts do.
    menu = html.Select(
        id=f"{kind}-{name}", **data(**{kind: name}, value=_text(value), options=list(choices.items()))
    )
    return html.Div([html.Label(label, htmlFor=f"{kind}-{name}"), menu], className="field")


def entry(
    name: str, label: str, value: object, *, kind: str = "setting", hint: str = "", **more: Any
) -> Component:
    """Text that takes effect on Enter, or on leaving the field."""
    id = f"{'search' if 'list' in more else kind}-{name}"
    box = dcc.Input(_text(value), id=id, placeholder=hint, autoComplete="off", debounce=True, **more)
    return html.Div([html.Label(label, htmlFor=id), box], className="field entry", **data(**{kind: name}))


def variable_picker(name: str, label: str, variables: Sequence[str], value: str) -> Component:
    """A menu or, with too many variables for one, a search that the server answers a page at a time."""
    if len(variables) <= MOST_OPTIONS:
        return select(name, label, {variable: variable for variable in variables}, value)
    search = entry(name, label, value, hint="Type to search", list=f"names-{name}")
    return html.Div([search, html.Datalist(id=f"names-{name}")], **data(names=""))


def slider(id: str, label: str, top: int, value: int, marks: Mapping[int, str]) -> Component:
    """It follows the drag, through a clientside callback."""
    control = dcc.Slider(0, top, 1, marks=dict(marks), value=value, id=id, updatemode="drag")
    return html.Div([html.Span(label), control], className="slider", **data(label=label))


def button(label: str, *, primary: bool = False, disabled: bool = False, **action: Any) -> Component:
    return html.Button(label, className="primary" if primary else "", disabled=disabled, **data(**action))


def file_button(label: str, purpose: str, class_name: str = "button") -> Component:
    """Dash has no file input, so assets/js/uploads.js puts a real one into the empty span."""
    return html.Label([label, html.Span(**data(file=purpose))], className=class_name)


def popover(
    id: str, label: Child | list[Child], children: Sequence[Child], class_name: str = ""
) -> Component:
    panel = html.Div(list(children), className="panel")
    return html.Details([html.Summary(label), panel], id=id, className=f"popover {class_name}")


def more(id: str, children: Sequence[Child], label: str = "More") -> Component:
    return html.Details([html.Summary(label), *children], id=id, className="more")


def hint(text: str) -> Component:
    return html.P(text, className="hint")


def row(*children: Child) -> Component:
    return html.Div(list(children), className="row")
