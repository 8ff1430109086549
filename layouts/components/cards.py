"""The boxes that charts, tables and messages stand in."""

from collections.abc import Sequence

import plotly.graph_objects as go
from dash import dcc, html
from dash.development.base_component import Component

from layouts.components.controls import Child, aria, button, row
from layouts.components.popover import button_with_panel
from layouts.components.webgl import NeedsWebGl
from layouts.figures.style import CONFIG


def card(
    title: str, *children: Child, about: str = "", id: str, tools: Sequence[Child] = (), span: int = 6
) -> Component:
    """Return a titled box, with `tools` at its top right and a "?" that opens the text `about`.

    `span` is the card's width, in twelfths of the board.
    """
    guide = _guide(id, title, about) if about else None
    top = html.Div([html.H2(title), *tools, guide], className="card-top")
    return html.Section([top, *children], id=f"{id}-card", className=f"card span-{span}")


def _guide(id: str, title: str, about: str) -> Component:
    """Return the "?" button that opens a card's text on how to read it."""
    name = f"How to read this: {title}"
    return button_with_panel(
        f"{id}-guide", "?", [html.P(about)], "guide", name=name, title="How to read this"
    )


def graph(id: str, title: str, figure: go.Figure, height: int | None) -> Component:
    """Return a figure with its caption. If `height` is None, the style sheet sets the height."""
    meta = figure.layout.meta
    # Only the charts of samples, and those that turn in 3D, have a use for Plotly's tools.
    has_tools = meta.get("chart") or meta.get("turns")
    config = CONFIG | {"displayModeBar": "hover" if has_tools else False}
    graph_id = {"type": "chart", "name": id}
    plot = dcc.Graph(id=graph_id, figure=figure, config=config, responsive=True, style={"height": "100%"})
    size = {"height": height} if height else None
    frame = html.Div(plot, id=id, className="plot", role="figure", style=size, **aria(label=title))
    caption = html.P(meta["caption"], id=f"{id}-caption", className="caption")
    return html.Div([frame, caption], className="chart fixed" if height else "chart")


def _save_button(id: str, title: str) -> Component:
    """Return the button that opens the Save dialog for the chart with this id."""
    tip = f"Save {title}"
    return button(
        {"type": "save-chart", "name": id}, "Save", id, className="save", title=tip, **aria(label=tip)
    )


def chart(
    id: str,
    title: str,
    figure: go.Figure,
    about: str,
    *,
    height: int | None = 380,
    span: int = 6,
    above: Child = None,
    below: Child = None,
    scrolls: bool = False,
) -> Component:
    """Return a card with one figure, its Save button, and any controls above or below it."""
    body = graph(id, title, figure, height)
    if scrolls:
        body = scrolling(body, title)
    if figure.layout.meta.get("turns"):
        body = NeedsWebGl(body)
    return card(title, above, body, below, about=about, id=id, tools=[_save_button(id, title)], span=span)


def half(id: str, title: str, figure: go.Figure, height: int | None, scrolls: bool = False) -> Component:
    """Return one of the two titled charts that `halves` sets side by side in a card."""
    top = html.Div([html.H3(title), _save_button(id, title)], className="card-top")
    body = graph(id, title, figure, height)
    if scrolls:
        body = scrolling(body, title)
    return html.Div([top, body], className="half")


def halves(*parts: Component) -> Component:
    """Return two charts side by side or, on a phone, one above the other."""
    return html.Div(list(parts), className="halves")


def toolbar(id: str, *controls: Child) -> Component:
    """Return a row of controls that spans the whole board."""
    return html.Div(row(*controls), id=id, className="toolbar")


def table(
    header: Sequence[str], rows: Sequence[Sequence[Child]], label: str, words: int | None = None
) -> Component:
    """Return a plain table in a box that scrolls.

    The columns after the first `words` hold numbers, and are aligned right. If `words` is None, none is.
    """
    kinds = [None if words is None or place < words else "number" for place in range(len(header))]
    head = html.Tr(
        [html.Th(name, scope="col", className=kind) for name, kind in zip(header, kinds, strict=True)]
    )
    body = [
        html.Tr([html.Td(cell, className=kind) for cell, kind in zip(cells, kinds, strict=True)])
        for cells in rows
    ]
    return scrolling(html.Table([html.Thead(head), html.Tbody(body)]), label)


def scrolling(child: Child, label: str) -> Component:
    """Return a labelled box that scrolls, and that the keyboard can reach."""
    return html.Div(child, className="scrolling", tabIndex=0, role="group", **aria(label=label))


def message(text: str, *actions: Child) -> Component:
    """Return a message that stands in place of results, with any buttons that act on it."""
    return html.Div([html.P(text), *actions], id="message", className="message", role="status")


def board(id: str, *cards: Child) -> Component:
    """Return a tab's grid of cards, leaving out any that is None."""
    return html.Div([card for card in cards if card is not None], id=id, className="board")
