"""The bar under the header, with a button for each tab."""

from dash import html
from dash.development.base_component import Component

from layouts.components.controls import Child, aria, view_button
from layouts.tabs.registry import TABS
from pca_dashboard.view import Tab


def tab_bar(tabs: list[Tab], open_tab: Tab) -> list[Child]:
    """Draw the buttons of these tabs."""
    buttons = [_tab_button(tab, is_open=tab == open_tab) for tab in tabs]
    return [html.Div(buttons, className="tabs")]


def _tab_button(tab: Tab, *, is_open: bool) -> Component:
    current = "page" if is_open else "false"
    return view_button(TABS[tab].title, {"tab": tab}, name=f"tab-{tab}", **aria(current=current))
