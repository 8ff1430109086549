"""The loadings table on the page. Its styles are inline, since those are what a word processor keeps."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from pca_dashboard.results.loadings_table import Cell, LoadingsTable

RULE = "1px solid black"


def journal_table(table: LoadingsTable) -> Component:
    def line(kind: Any, cells: list[Cell], **rules: str) -> Component:
        styles = [
            {"textAlign": "left" if place < len(table.words) else "right"} for place in range(len(cells))
        ]
        return html.Tr(
            [
                kind(cell.text, style=style | rules | ({"fontWeight": "bold"} if cell.bold else {}))
                for cell, style in zip(cells, styles, strict=True)
            ]
        )

    first, *middle, last = table.footer
    footer = [line(html.Td, first, borderTop=RULE), *(line(html.Td, cells) for cells in middle)]
    return html.Table(
        [
            html.Thead(line(html.Th, list(map(Cell, table.header)), borderTop=RULE, borderBottom=RULE)),
            html.Tbody(
                [
                    *(line(html.Td, cells) for cells in table.body()),
                    *footer,
                    line(html.Td, last, borderBottom=RULE),
                ]
            ),
        ],
        id="loadings-table",
    )
