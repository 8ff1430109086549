"""Controls. The type in a control's id says which callback of callbacks/ answers it."""

import json
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from dash import dcc, html, stringify_id
from dash.development.base_component import Component

from layouts.components.text_box import TextBox

MOST_OPTIONS = 200
SEARCH_FROM = 12  # options
Child = Component | str | None
Id = str | dict[str, Any]


def aria(**attributes: str) -> dict[str, Any]:
    return {f"aria-{name}": value for name, value in attributes.items()}


def _text(value: object) -> str:
    """In a menu, "*" stands for None."""
    return "*" if value is None else str(int(value) if isinstance(value, bool) else value)


def toggle(id: dict[str, Any], label: str, on: bool) -> Component:
    box = dcc.Checklist([{"label": label, "value": "on"}], ["on"] * on, id=id)
    return html.Div(box, id=id["name"], className="toggle")


def options_of(choices: Mapping[Any, str], value: object) -> list[Any]:
    titles = {_text(key): title for key, title in choices.items()}
    titles.setdefault(_text(value), _text(value))  # a link may hold a value that the list does not offer
    return [{"value": key, "label": title} for key, title in titles.items()]


def select(id: Id, label: str, choices: Mapping[Any, str], value: object) -> Component:
    menu = dcc.Dropdown(
        options_of(choices, value),
        _text(value),
        id=id,
        clearable=False,
        searchable=len(choices) >= SEARCH_FROM,
        search_order="original",
        optionHeight=30,
        maxHeight=320,
    )
    return _menu_field(id, label, menu)


def action_menu(name: str, label: str, choices: Mapping[str, str]) -> Component:
    """A choice is JSON with changes of the view. The menu keeps none, and goes on showing its label."""
    menu = dcc.Dropdown(
        dict(choices),
        None,
        id={"type": "changes", "name": name},
        placeholder=label,
        clearable=False,
        searchable=False,
        optionHeight=30,
        maxHeight=360,
    )
    return html.Div(menu, id=name, className="field action-menu", role="group", **aria(label=label))


def select_several(
    id: Id, label: str, names: Sequence[str], chosen: Sequence[str], hint: str = "Automatic"
) -> Component:
    """Takes effect when the menu closes."""
    menu = dcc.Dropdown(
        list(names),
        list(chosen),
        id=id,
        multi=True,
        debounce=True,
        closeOnSelect=False,
        clearable=False,
        searchable=False,
        placeholder=hint,
    )
    return _menu_field(id, label, menu)


def _menu_field(id: Id, label: str, menu: Component) -> Component:
    # A dropdown names itself by its value, so the group carries the label.
    title = html.Label(label, htmlFor=stringify_id(id))
    return html.Div([title, menu], className="field", role="group", **aria(label=label))


def column_choices(names: Sequence[str], search: str = "") -> dict[str, str]:
    found = (name for name in names if search.casefold() in name.casefold())
    return {name: name or "Nothing" for name in islice(found, MOST_OPTIONS)}


def entry(
    id: Id, label: str, value: object, *, hint: str = "", debounce: bool = True, **more: Any
) -> Component:
    """Text that takes effect on Enter or on leaving the field; without `debounce`, as it is typed."""
    text = "" if value is None else str(value)
    return _text_field(id, label, TextBox(id=id, value=text, placeholder=hint, live=not debounce, **more))


def draft_entry(id: Id, label: str, text: str, *, hint: str = "", **more: Any) -> Component:
    """Text that waits for a button. What is typed stays through redraws."""
    return _text_field(id, label, TextBox(id=id, draft=text, placeholder=hint, **more))


def _text_field(id: Id, label: str, box: Component) -> Component:
    return html.Div([html.Label(label, htmlFor=stringify_id(id)), box], className="field entry")


def slider(id: str, label: str, top: int, value: int, marks: Mapping[int, str]) -> Component:
    control = dcc.Slider(0, top, 1, marks=dict(marks), value=value, id=id)
    return html.Div([html.Span(label), control], className="slider", role="group", **aria(label=label))


def button(id: Id, label: str, value: object = None, **more: Any) -> Component:
    """Its callback gets `value` as JSON."""
    return html.Button(label, id=id, value=json.dumps(value), **more)


def view_button(label: str, changes: Mapping[str, Any], *, name: str = "", **more: Any) -> Component:
    """Sets fields of the view; None is a field's default. Buttons with the same label need a `name`."""
    return button({"type": "view-button", "name": name or label}, label, changes, **more)


def reread_button(name: str, label: str, changes: Mapping[str, Any]) -> Component:
    return button({"type": "reread", "name": name}, label, changes)


def export_button(file: str, label: str) -> Component:
    return button({"type": "export", "name": label}, label, file)


def file_input(purpose: str) -> Component:
    """dcc.Upload would send the file through a callback; assets/js/uploads.js streams it instead."""
    return dcc.Input(type="file", name=purpose, className="file")  # type: ignore[arg-type]


def file_button(label: str, purpose: str) -> Component:
    return html.Label([label, file_input(purpose)], className="button")


def popover(
    id: str, label: Child | list[Child], children: Sequence[Child], class_name: str = ""
) -> Component:
    panel = html.Div(list(children), className="panel")
    return html.Details([html.Summary(label), panel], id=id, className=f"popover {class_name}")


def more(id: str, children: Sequence[Child], label: str) -> Component:
    return html.Details([html.Summary(label), *children], id=id, className="more")


def with_action(text: str, action: Component) -> Component:
    """A line about what is in force, with the button that acts on it."""
    return html.Div([text, action], className="left-out")


def hint(text: str) -> Component:
    return html.P(text, className="hint")


def row(*children: Child) -> Component:
    return html.Div(list(children), className="row")
