"""The loadings table on the page. Its styles are inline, since those are what a word processor keeps."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from pca_dashboard.results.loadings_table import Cell, LoadingsTable

RULE = "1px solid black"


def journal_table(table: LoadingsTable) -> Component:
    """Draw the loadings table as journals print it, with horizontal rules only."""

    def line(tag: Any, cells: list[Cell], **rules: str) -> Component:
        drawn = []
        for place, cell in enumerate(cells):
            style = {"textAlign": "left" if place < len(table.words) else "right", **rules}
            if cell.bold:
                style["fontWeight"] = "bold"
            drawn.append(tag(cell.text, style=style))
        return html.Tr(drawn)

    head = line(html.Th, list(map(Cell, table.header)), borderTop=RULE, borderBottom=RULE)
    body = [line(html.Td, cells) for cells in table.body()]
    first, *middle, last = table.footer
    footer = [
        line(html.Td, first, borderTop=RULE),
        *(line(html.Td, cells) for cells in middle),
        line(html.Td, last, borderBottom=RULE),
    ]
    return html.Table([html.Thead(head), html.Tbody([*body, *footer])], id="loadings-table")
