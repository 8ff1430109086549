"""Tables of any length. The browser asks for the rows in view, and `GridSource.rows` answers."""

import secrets
from collections.abc import Callable
from typing import Any

import dash_ag_grid
from dash import dcc, html
from dash.development.base_component import Component

from layouts.components import column_grids, sample_grids
from layouts.components.controls import hint
from layouts.components.grid_source import GridColumn, GridSource
from layouts.components.table_grid import table_grid
from layouts.context import PageContext
from pca_server.store.files import digest

ROW_HEIGHT = 28
SCROLL_BAR = 18  # pixels under the rows, for a scroll bar and the borders
OPTIONS: Any = {
    "rowHeight": ROW_HEIGHT,
    "headerHeight": 32,
    "suppressMovableColumns": True,
    "maxBlocksInCache": 20,
    # dash-ag-grid remembers only its latest request, so two at once could get each other's rows.
    "maxConcurrentDatasourceRequests": 1,
    # Tab leaves the grid, in which the arrow keys move. It would otherwise stop at every cell.
    "tabToNextCell": {"function": "false"},
    "tabToNextHeader": {"function": "false"},
    # Without this, a grid far down the page is blank in a screenshot of the whole page.
    "suppressContentVisibilityAuto": True,
}
TICKS = {
    "mode": "multiRow",
    "headerCheckbox": False,
    "enableClickSelection": True,
    "enableSelectionWithoutKeys": True,
}
SORTED = {"sortChanged": ["gridSorted(params)"]}  # calls a function of the page's scripts
GRIDS: dict[str, Callable[[PageContext], GridSource]] = {
    "table": table_grid,
    "columns": column_grids.columns_grid,
    "variables": column_grids.variables_grid,
    "ranking": sample_grids.ranking_grid,
    "samples": sample_grids.samples_grid,
    "new-rows": sample_grids.new_rows_grid,
}


def grid(
    context: PageContext, name: str, *, most_rows: int = 12, ticks: bool = False, hide_empty: bool = False
) -> Component | None:
    """Draw the named grid, tall enough for `most_rows` lines. The browser then asks for its rows.

    With `ticks`, each line has a tick box. With `hide_empty`, a grid without lines gives None.
    """
    source = GRIDS[name](context)
    if hide_empty and not source.length:
        return None
    columns = [
        {"field": f"c{index}", **definition(column, source.length, context.view.sort)}
        for index, column in enumerate(source.columns)
    ]
    selecting: dict[str, Any] = {"enableCellTextSelection": not source.samples}
    if ticks:
        selecting = {"rowSelection": TICKS, "selectionColumnDef": {"headerName": "Tick"}}
    of_samples: dict[str, Any] = {"getRowId": "params.data.sample", "eventListeners": SORTED}
    more = of_samples if source.samples else {}
    return grid_box(context, name, source, columns, selecting, most_rows, **more)


def grid_box(
    context: PageContext,
    name: str,
    source: GridSource,
    columns: list[dict[str, Any]],
    options: dict[str, Any],
    most_rows: int,
    **properties: Any,
) -> Component:
    """Draw the named grid in its box, with these definitions of its columns and these options of AG Grid."""
    id = {"type": "grid", "name": name, "version": _version(context, source)}
    options = OPTIONS | options
    n_rows = min(max(source.unfiltered or source.length, 1), most_rows)
    table = dash_ag_grid.AgGrid(
        id=id,
        columnDefs=columns,
        defaultColDef={"sortable": False, "cellDataType": False, "flex": 1},
        rowModelType="infinite",
        rowClassRules={"selected-row": "params.data && params.data.selected"},
        dashGridOptions=options,
        style={"height": options["headerHeight"] + ROW_HEIGHT * n_rows + SCROLL_BAR},
        **properties,
    )
    status = dcc.Store({**id, "type": "grid-status"})  # tells the browser why no rows have come
    parts = [table, status, hint(source.note)] if source.note else [table, status]
    return html.Div(parts, id=f"{name}-grid", className="grid of-samples" if source.samples else "grid")


def definition(column: GridColumn, length: int, sort: str) -> dict[str, Any]:
    """Return AG Grid's definition of a column, in a grid of `length` lines whose order is `sort`."""
    if column.is_counter:
        return {
            "headerName": column.title,
            "flex": 0,
            "width": 44 + 8 * len(str(length)),
            "cellClass": "faint",
        }
    width = max(column.width, min(220, 40 + 7 * max(len(column.title), 6)))
    definition = {"headerName": column.title, "headerTooltip": column.title, "minWidth": width, "flex": width}
    if column.is_number:
        definition["type"] = "rightAligned"
    elif column.width:
        definition["tooltipValueGetter"] = {"function": "params.value"}
    if column.key:
        # Clicks on the heading go through both directions, and then back to the usual order.
        starts_high = column.key.startswith("score:") or column.key == "rank"
        turns = ["desc", "asc", None] if starts_high else ["asc", "desc", None]
        now = {column.key: "asc", f"-{column.key}": "desc"}.get(sort)
        definition |= {"colId": column.key, "sortable": True, "sortingOrder": turns, "initialSort": now}
    return definition


def _version(context: PageContext, source: GridSource) -> str:
    """Return the part of a grid's id that decides whether the browser keeps the grid or mounts a new one.

    A new grid asks for its rows afresh and has no ticks left over, so most grids get a random version. A grid
    of samples keeps its version when a sample is clicked, and so stays where it is scrolled to.
    """
    if not source.samples:
        return secrets.token_hex(4)
    analysis = context.analysis
    listed = analysis.view.selected if sample_grids.lists_the_selection(analysis) else ""
    rest = analysis.view.changed(selected=listed, sample=None, sample_is_new=False, sort="", find="", zoom="")
    return digest(f"{analysis.origin.id} {rest.query()}")[:8]
