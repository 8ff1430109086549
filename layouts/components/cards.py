"""The boxes that charts, tables and messages stand in."""

from collections.abc import Sequence

import plotly.graph_objects as go
from dash import dcc, html
from dash.development.base_component import Component

from layouts.components.controls import Child, aria, button, row
from layouts.components.webgl import NeedsWebGl
from layouts.figures.style import CONFIG


def card(
    title: str, *children: Child, about: str = "", id: str, tools: Sequence[Child] = (), span: int = 6
) -> Component:
    """`span` is its width, in twelfths."""
    opener = html.Summary("?", title="How to read this", **aria(label=f"How to read this: {title}"))
    guide = html.Details([opener, html.P(about, className="panel")], className="popover guide")
    top = html.Div([html.H2(title), *tools, guide if about else None], className="card-top")
    return html.Section([top, *children], id=f"{id}-card", className=f"card span-{span}")


def graph(id: str, title: str, figure: go.Figure, height: int | None) -> Component:
    meta = figure.layout.meta
    still = not (meta.get("chart") or meta.get("turns"))
    config, name = CONFIG | {"displayModeBar": False if still else "hover"}, {"type": "chart", "name": id}
    plot = dcc.Graph(id=name, figure=figure, config=config, responsive=True, style={"height": "100%"})
    size = {"height": height} if height else None
    frame = html.Div(plot, id=id, className="plot", role="figure", style=size, **aria(label=title))
    caption = html.P(meta["caption"], id=f"{id}-caption", className="caption")
    return html.Div([frame, caption], className="chart fixed" if height else "chart")


def _save_button(id: str, title: str) -> Component:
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
    body = graph(id, title, figure, height)
    body = scrolling(body, title) if scrolls else body
    body = NeedsWebGl(body) if figure.layout.meta.get("turns") else body
    return card(title, above, body, below, about=about, id=id, tools=[_save_button(id, title)], span=span)


def half(id: str, title: str, figure: go.Figure, height: int | None, scrolls: bool = False) -> Component:
    """One of two charts that stand side by side in a card, in `halves`."""
    top = html.Div([html.H3(title), _save_button(id, title)], className="card-top")
    body = graph(id, title, figure, height)
    return html.Div([top, scrolling(body, title) if scrolls else body], className="half")


def halves(*parts: Component) -> Component:
    return html.Div(list(parts), className="halves")


def toolbar(id: str, *controls: Child) -> Component:
    return html.Div(row(*controls), id=id, className="toolbar")


def table(
    header: Sequence[str], rows: Sequence[Sequence[Child]], label: str, words: int | None = None
) -> Component:
    """The columns after the first `words` hold numbers."""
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
    return html.Div(child, className="scrolling", tabIndex=0, role="group", **aria(label=label))


def message(text: str, *actions: Child) -> Component:
    return html.Div([html.P(text), *actions], id="message", className="message", role="status")


def board(id: str, *cards: Child) -> Component:
    return html.Div([card for card in cards if card is not None], id=id, className="board")
