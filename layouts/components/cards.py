"""The boxes that charts, tables and messages stand in."""

from collections.abc import Sequence

import plotly.graph_objects as go
from dash import dcc, html
from dash.development.base_component import Component

from layouts.components.controls import Child, aria, button
from layouts.figures.style import CONFIG


def card(
    title: str, *children: Child, about: str = "", id: str, tools: Sequence[Child] = (), span: int = 6
) -> Component:
    """`span` is its width, in twelfths."""
    guide = html.Details(
        [
            html.Summary("?", title="How to read this", **aria(label=f"How to read this: {title}")),
            html.P(about, className="panel"),
        ],
        className="popover guide",
    )
    top = html.Div([html.H2(title), *tools, guide if about else None], className="card-top")
    return html.Section([top, *children], id=f"{id}-card", className=f"card span-{span}")


def graph(id: str, title: str, figure: go.Figure, height: int | None) -> Component:
    meta = figure.layout.meta
    still = not (meta.get("chart") or meta.get("turns"))
    plot = dcc.Graph(
        id={"type": "chart", "name": id},
        figure=figure,
        config=CONFIG | {"displayModeBar": False if still else "hover"},
        responsive=True,
        style={"height": "100%"},
    )
    frame = html.Div(
        plot,
        id=id,
        className="plot",
        role="figure",
        style={"height": height} if height else None,
        **aria(label=title),
    )
    return html.Div(
        [frame, html.P(meta["caption"], className="caption")],
        className="chart fixed" if height else "chart",
    )


def save_buttons(id: str, title: str) -> list[Child]:
    return [
        button(
            {"type": "save-chart", "name": f"{id}-{kind}"},
            kind.upper(),
            {"chart": id, "format": kind},
            className="save",
            title=f"Save {title} as {kind.upper()}",
        )
        for kind in ("svg", "png")
    ]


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
) -> Component:
    body = graph(id, title, figure, height)
    return card(title, above, body, below, about=about, id=id, tools=save_buttons(id, title), span=span)


def halves(*parts: tuple[str, str, Component]) -> Component:
    """Charts side by side in one card: each one's id, title and graph."""
    tops = [
        html.Div([html.H3(title), *save_buttons(id, title)], className="card-top") for id, title, _ in parts
    ]
    return html.Div(
        [html.Div([top, part[2]], className="half") for top, part in zip(tops, parts, strict=True)],
        className="halves",
    )


def table(header: Sequence[str], rows: Sequence[Sequence[Child]], label: str) -> Component:
    head = html.Thead(html.Tr([html.Th(name, scope="col") for name in header]))
    body = html.Tbody([html.Tr([html.Td(cell) for cell in cells]) for cells in rows])
    return scrolling(html.Table([head, body]), label)


def scrolling(child: Child, label: str) -> Component:
    return html.Div(child, className="scrolling", tabIndex=0, role="group", **aria(label=label))


def message(text: str, *actions: Child) -> Component:
    return html.Div([html.P(text), *actions], id="message", className="message", role="status")


def board(id: str, *cards: Child) -> Component:
    return html.Div([card for card in cards if card is not None], id=id, className="board")
