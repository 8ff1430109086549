"""A button that opens a panel over the page, as the browser's own popover.

Dash's HTML components cannot carry the attributes for that, so assets/js/components/popover.js draws both.
"""

from typing import Any

from dash import html
from dash.development.base_component import Component

from layouts.dash_internals import OwnComponent

# For a popover's id, the parts of the page that can be clicked without closing it. The interpretation
# follows k, which the slider and the charts set.
STAYS_OPEN_FOR = {"interpretation": ".slider, .chart"}


class PopoverButton(OwnComponent):
    """The button that opens the `panel` with this id. It may have a `title`, and a `name` to be read out."""


class PopoverPanel(OwnComponent):
    """The panel of a popover. A click on the parts that `staysFor` selects does not close it."""


def button_with_panel(id: str, label: Any, children: list[Any], class_name: str, **button: str) -> Component:
    """Return a box with this id that holds a popover's button, and its panel with the id `ID-panel`."""
    opener = PopoverButton(children=label, panel=f"{id}-panel", **button)
    panel = PopoverPanel(children=children, id=f"{id}-panel", staysFor=STAYS_OPEN_FOR.get(id))
    return html.Div([opener, panel], id=id, className=f"popover {class_name}", disable_n_clicks=True)
