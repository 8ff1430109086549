"""The bar under the header: a button for each tab, and the menu of notes."""

from dash import html
from dash.development.base_component import Component

from layouts.components.controls import Child, aria, popover, view_button
from layouts.tabs.registry import TABS
from pca_dashboard.messages import count
from pca_dashboard.view import Tab


def tab_bar(tabs: list[Tab], open_tab: Tab, notes: list[str]) -> list[Child]:
    """Draw the buttons of these tabs and, if there are any notes, the menu that lists them."""
    buttons = [_tab_button(tab, is_open=tab == open_tab) for tab in tabs]
    return [html.Div(buttons, className="tabs"), _notes_menu(notes) if notes else None]


def _tab_button(tab: Tab, *, is_open: bool) -> Component:
    current = "page" if is_open else "false"
    return view_button(TABS[tab].title, {"tab": tab}, name=f"tab-{tab}", **aria(current=current))


def _notes_menu(notes: list[str]) -> Component:
    return popover("notes", count(len(notes), "note"), [html.Ul([html.Li(note) for note in notes])], "menu")
