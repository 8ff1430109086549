"""The card that leads the Data tab: the table itself, whose headings are the owner's controls."""

import json
from bisect import bisect_left
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from dash import html
from dash.development.base_component import Component

from layouts.components import cards, grids
from layouts.components.controls import Child, button, hint, row, view_button
from layouts.components.grid_source import GridColumn, GridSource, width_of
from layouts.components.revoking import revoke_offer
from layouts.components.table_grid import COLUMNS_AT_ONCE, table_grid
from layouts.context import PageContext
from layouts.figures.style import text_width
from layouts.tabs import data_headings
from layouts.tabs.data_headings import Menus
from pca_dashboard.messages import count, listing
from pca_dashboard.source.column_summary import ColumnSummary, summarise_columns, summarise_text
from pca_dashboard.table import Role
from pca_server.store.files import digest
from pca_server.store.table_files import load_choices, load_preview

MOST_ROWS = 16
ROWS_FOR_WIDTH = 50
NARROWEST, WIDEST = 112, 176  # pixels of a column
PADDING = 20  # pixels at a heading's sides
LINE_HEIGHT = 15  # pixels of each line of a name
UNDER_NAME = 96  # pixels of a heading that hold the role and the summary
# A click selects text to copy, so a row is ticked only by its box or by the space bar.
TICKS = {
    "rowSelection": {"mode": "multiRow", "headerCheckbox": False},
    "selectionColumnDef": {"headerName": "Tick", "pinned": "left", "width": 46},
}
# These call functions of assets/js/controls/data-table.js.
LISTENERS = {
    "firstDataRendered": ["tableDrawn(params)"],
    "gridSizeChanged": ["tableScrolled(params)"],
    "bodyScroll": ["tableScrolled(params)"],
    "selectionChanged": ["tableTicked(params)"],
}
ABOUT = (
    "The samples' names, two groups and the variables come first, and then the other columns. Each heading "
    "has the column's role, a histogram or its commonest levels, and its number of missing cells. A variable "
    "takes part in the PCA, a label names the samples, and a group colours them. By keyboard, the arrow keys "
    "move through the table, Enter opens a heading's menu, and the space bar ticks a row."
)
FOR_OWNER = "Each heading's menu changes how the file is read, and gives a new link."
FOR_DRAFT = "Each heading's menu changes how the file is read. The summaries are of these first rows alone."


def table_card(context: PageContext, shortcuts: list[Child], repairs: Child) -> Component | None:
    """Draw the table under its headings, or return None for a file that was refused before it had columns.

    `shortcuts` lead to the tab's other cards, and `repairs` lists what the owner has changed.
    """
    source = table_grid(context)
    if len(source.columns) < 2 and context.dataset.error:
        return None
    if context.dataset.error:
        title = "The first rows, as far as they were read"
        parts = [row(hint(FOR_DRAFT), *_more_columns()), repairs, _grid(context, source, can_drop=False)]
    else:
        title = "The table as read"
        can_drop = context.is_owner and not context.analysis.table.is_distances
        census = html.P(_census(context), id="table-census")
        lead = row(census, hint(FOR_OWNER) if context.is_owner else None, *_more_columns())
        under = row(*(_dropping() if can_drop else []), html.Div(className="spacer"), *_pager(context))
        parts = [
            lead,
            repairs,
            _grid(context, source, can_drop=can_drop),
            under,
            revoke_offer(context, "table"),
        ]
    return cards.card(title, *parts, about=ABOUT, id="table", tools=shortcuts, span=12)


def _census(context: PageContext) -> str:
    """Say how many rows the table has, and how many columns of each role."""
    roles = Counter(context.columns.roles.values())
    nouns: dict[Role, str] = {
        "variable": "variable",
        "label": "label",
        "group": "group",
        "ignored": "ignored column",
    }
    columns = listing(count(roles[role], noun) for role, noun in nouns.items() if roles[role])
    return f"{count(len(context.analysis.table.values), 'row')}, with {columns}."


def _more_columns() -> list[Child]:
    """Draw the button that scrolls the table to the right. The browser labels it while there is more."""
    return [html.Div(className="spacer"), html.Button(id="more-columns", className="link")]


def _dropping() -> list[Child]:
    """Draw the button that drops the ticked rows, and the place where the browser counts them."""
    drop = button({"type": "drop-rows", "name": "ticked"}, "Drop the ticked rows")
    return [drop, html.Span(id="ticked-rows", role="status")]


def _pager(context: PageContext) -> list[Child]:
    """Draw the buttons that page through the columns, and the one that ends a search, where they apply."""
    view, parts = context.view, list[Child]()
    positions = [position for position, _ in context.columns.matching]
    total, step = len(positions), COLUMNS_AT_ONCE
    if view.find or view.span:
        everything = view_button("Show all columns", {"find": None, "span": None, "from_column": None})
        parts += [html.Span(f"{count(total, 'column')} found"), everything]
    start = bisect_left(positions, view.from_column)
    if total > step or start:
        before = positions[max(start - step, 0)]
        after = positions[min(start + step, total - 1)]
        parts += [
            view_button("Previous", {"from_column": before}, disabled=not start),
            html.Span(f"Columns {min(start + 1, total):,} to {min(start + step, total):,} of {total:,}"),
            view_button("Next", {"from_column": after}, disabled=start + step >= total),
        ]
    return parts


def _grid(context: PageContext, source: GridSource, *, can_drop: bool) -> Component:
    """Draw the grid, with a summary in each heading and, for the owner, a menu."""
    counter, *columns = source.columns
    names = [column.title for column in columns]
    menus = _menus(context) if context.is_owner else None
    definitions = [{"field": "c0", **grids.definition(counter, source.length, "")}]
    n_lines = 1
    for index, (column, (role, in_words, summary)) in enumerate(
        zip(columns, _described(context, names, menus), strict=True), 1
    ):
        name = column.title
        heading = {"name": name, "role": in_words, **data_headings.summary_fields(summary, role)}
        width = _width(column, source.length, heading)
        heading["title"] = data_headings.shortened(name, width - PADDING)
        menu = menus.of(name, role, summary) if menus else None
        definitions.append(
            {"field": f"c{index}", **_definition(column, role, width, heading | {"menu": menu})}
        )
        n_lines = max(n_lines, data_headings.lines_needed(name, width - PADDING))
    options = {
        "headerHeight": UNDER_NAME + LINE_HEIGHT * n_lines,
        "enableCellTextSelection": True,
        "infiniteInitialRowCount": source.length,  # so that the browser can scroll back to any row at once
        "blockLoadDebounceMillis": 50,  # so that dragging the scroll bar does not fetch every row on the way
        "context": _for_scripts(context, menus),
        **(TICKS if can_drop else {}),
    }
    return grids.grid_box(
        context,
        "table",
        source,
        definitions,
        options,
        MOST_ROWS,
        getRowId="params.data.c0",
        eventListeners=LISTENERS,
    )


def _menus(context: PageContext) -> Menus:
    """Return what the owner's menus are made from."""
    dataset = context.dataset
    choices = load_choices(dataset.folder)
    if dataset.error:
        return Menus(load_preview(dataset.folder).used, choices, is_draft=True)
    used = context.services.report(dataset).used
    return Menus(used, choices, is_draft=False, is_distances=context.analysis.table.is_distances)


def _described(
    context: PageContext, names: list[str], menus: Menus | None
) -> list[tuple[Role | None, str, ColumnSummary]]:
    """Return each column's role, that role in words, and its summary."""
    if menus and menus.is_draft:
        roles, start = menus.choices.roles | menus.used.roles, menus.choices.start
        summaries = [summarise_text(pd.Series(start[name], dtype="str"), menus.used) for name in names]
        in_words = [roles.get(name, "no role yet") for name in names]
    else:
        roles = context.columns.roles
        summaries = summarise_columns(context.analysis.source, tuple(names))
        in_words = [context.columns.role_in_view(name) for name in names]
    return list(zip(map(roles.get, names), in_words, summaries, strict=True))


def _width(column: GridColumn, length: int, heading: dict[str, Any]) -> int:
    """Return the pixels that a column needs for its first cells and its heading, with two lines of name."""
    cells = pd.Series(column.cells(np.arange(min(length, ROWS_FOR_WIDTH)))).tolist()
    for_name = text_width(column.title[:200], data_headings.FONT_SIZE) / 2 + PADDING
    for_role = text_width(heading["role"], data_headings.FONT_SIZE) + 2 * PADDING
    for_extent = text_width(heading["extent"], data_headings.SMALL_FONT_SIZE) + PADDING
    needed = max(width_of(map(column.shown, cells)), for_name, for_role, for_extent, NARROWEST)
    return int(min(needed, WIDEST))


def _definition(column: GridColumn, role: Role | None, width: int, heading: dict[str, Any]) -> dict[str, Any]:
    """Return AG Grid's definition of a column that has this heading."""
    definition = {
        "colId": f"column:{column.title}",
        "headerName": column.title,
        "headerComponent": "ColumnHeading",
        # dash-ag-grid looks for functions to evaluate in any object here, but leaves text alone.
        "headerComponentParams": {"heading": json.dumps(heading, ensure_ascii=False)},
        "minWidth": width,
        "flex": width,
    }
    if column.is_number:
        return definition | {"cellClass": "ag-right-aligned-cell", "headerClass": "of-numbers"}
    definition["tooltipValueGetter"] = {"function": "params.value"}
    return definition | {"cellClass": "faint"} if role == "ignored" else definition


def _for_scripts(context: PageContext, menus: Menus | None) -> str:
    """Return, as JSON, what the scripts need to know of the whole table.

    The browser keeps its place in the table for as long as `place` stays the same. A change of one column's
    filter or split must repeat those of the other columns, so the owner gets them too.
    """
    view, dataset = context.view, context.dataset
    file = dataset.upload.folder if menus else dataset.id
    known: dict[str, Any] = {"place": digest(f"{file} {view.from_column} {view.span} {view.find}")}
    if menus:
        known |= menus.used.model_dump(include={"keep_values", "split"})
    return json.dumps(known)
