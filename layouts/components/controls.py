"""The page's controls. The type in a control's id says which callback of callbacks/ answers it."""

import json
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from dash import dcc, html, stringify_id
from dash.development.base_component import Component

from layouts.components.popover import button_with_panel
from layouts.components.text_box import TextBox

MOST_OPTIONS = 200  # in a menu of columns; the others are found by searching
SEARCH_FROM = 12  # a menu with this many options gets a search field
Child = Component | str | None
Id = str | dict[str, Any]


def aria(**attributes: str) -> dict[str, Any]:
    """Return ARIA attributes as keyword arguments for an HTML component."""
    return {f"aria-{name}": value for name, value in attributes.items()}


def _option_value(value: object) -> str:
    """Return a value as a menu holds it: as text, with "*" for None and "1" or "0" for a truth value."""
    if value is None:
        return "*"
    if isinstance(value, bool):
        return str(int(value))
    return str(value)


def toggle(id: dict[str, Any], label: str, on: bool) -> Component:
    """Return a labelled checkbox. The box around it takes the name in `id` as its own id."""
    box = dcc.Checklist([{"label": label, "value": "on"}], ["on"] if on else [], id=id)
    return html.Div(box, id=id["name"], className="toggle")


def options_of(choices: Mapping[Any, str], value: object) -> list[Any]:
    """Return a menu's options from each choice's title, with the current value always among them."""
    titles = {_option_value(key): title for key, title in choices.items()}
    # A link may hold a value that the list does not offer.
    titles.setdefault(_option_value(value), _option_value(value))
    return [{"value": key, "label": title} for key, title in titles.items()]


def select(id: Id, label: str, choices: Mapping[Any, str], value: object) -> Component:
    """Return a labelled menu for choosing one value. `choices` has the title of each."""
    menu = dcc.Dropdown(
        options_of(choices, value),
        _option_value(value),
        id=id,
        clearable=False,
        searchable=len(choices) >= SEARCH_FROM,
        search_order="original",
        optionHeight=30,
        maxHeight=320,
    )
    return _menu_field(id, label, menu)


def action_menu(name: str, label: str, choices: Mapping[str, str]) -> Component:
    """Return a menu of actions, which keeps no choice and goes on showing its label.

    Each key of `choices` is JSON with the changes to make to the view.
    """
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
    """Return a labelled menu for choosing several names, which takes effect when it closes."""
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
    """Return the first names that contain the search text, each with its title for a menu."""
    found = (name for name in names if search.casefold() in name.casefold())
    return {name: name or "Nothing" for name in islice(found, MOST_OPTIONS)}


def entry(
    id: Id, label: str, value: object, *, hint: str = "", debounce: bool = True, **more: Any
) -> Component:
    """Return a labelled text field that takes effect on Enter or when it is left.

    Without `debounce`, it takes effect after each letter.
    """
    text = "" if value is None else str(value)
    return _text_field(id, label, TextBox(id=id, value=text, placeholder=hint, live=not debounce, **more))


def draft_entry(id: Id, label: str, text: str, *, hint: str = "", **more: Any) -> Component:
    """Return a labelled text field that waits for a button. What is typed stays through redraws."""
    return _text_field(id, label, TextBox(id=id, draft=text, placeholder=hint, **more))


def _text_field(id: Id, label: str, box: Component) -> Component:
    return html.Div([html.Label(label, htmlFor=stringify_id(id)), box], className="field entry")


def slider(id: str, label: str, top: int, value: int, marks: Mapping[int, str]) -> Component:
    """Return a labelled slider for a whole number from 0 to `top`."""
    control = dcc.Slider(0, top, 1, marks=dict(marks), value=value, id=id)
    return html.Div([html.Span(label), control], className="slider", role="group", **aria(label=label))


def button(id: Id, label: str, value: object = None, **more: Any) -> Component:
    """Return a button whose callback gets `value` as JSON."""
    return html.Button(label, id=id, value=json.dumps(value), **more)


def view_button(label: str, changes: Mapping[str, Any], *, name: str = "", **more: Any) -> Component:
    """Return a button that changes settings of the view, where None is a setting's default.

    Buttons with the same label each need their own `name`.
    """
    return button({"type": "view-button", "name": name or label}, label, changes, **more)


def reread_button(name: str, label: str, changes: Mapping[str, Any]) -> Component:
    """Return a button that has the file read again, with these changes to how it is read."""
    return button({"type": "reread", "name": name}, label, changes)


def export_button(file: str, label: str) -> Component:
    """Return a button that downloads the export with this file name."""
    return button({"type": "export", "name": label}, label, file)


def file_input(purpose: str) -> Component:
    """Return an invisible file chooser that covers the box around it.

    The scripts of assets/js/datasets/ stream the file to the API for this purpose. dcc.Upload would send it
    through a callback instead.
    """
    return dcc.Input(type="file", name=purpose, className="file")  # type: ignore[arg-type]


def file_button(label: str, purpose: str) -> Component:
    """Return a button that opens the file chooser, to upload a file for this purpose."""
    return html.Label([label, file_input(purpose)], className="button")


def popover(
    id: str, label: Child | list[Child], children: Sequence[Child], class_name: str = ""
) -> Component:
    """Return a button with this label that opens a panel of `children` over the page."""
    return button_with_panel(id, label, list(children), class_name)


def more(id: str, children: Sequence[Child], label: str) -> Component:
    """Return a section that is folded away under its label until the user opens it."""
    return html.Details([html.Summary(label), *children], id=id, className="more")


def with_action(text: str, action: Component) -> Component:
    """Return a line about what is in force, with the button that acts on it."""
    return html.Div([text, action], className="left-out")


def hint(text: str) -> Component:
    """Return a paragraph of small, grey text."""
    return html.P(text, className="hint")


def row(*children: Child) -> Component:
    """Return controls side by side, which wrap when there is no room."""
    return html.Div(list(children), className="row")
