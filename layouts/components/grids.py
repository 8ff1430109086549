"""Tables of any length. The browser asks for the rows in view, and `GridSource.rows` answers."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import dash_ag_grid
import numpy as np
import pandas as pd
from dash import dcc, html
from dash.development.base_component import Component

from layouts.context import PageContext
from pca_core.arrays import Indices, Mask
from pca_data.analysis import outliers, projection
from pca_data.messages import number

COLUMNS_AT_ONCE = 50
ROW_HEIGHT = 28
OPTIONS: Any = {
    "rowHeight": ROW_HEIGHT,
    "headerHeight": 32,
    "suppressMovableColumns": True,
    "maxBlocksInCache": 20,
}
TICKS = {
    "mode": "multiRow",
    "headerCheckbox": False,
    "enableClickSelection": True,
    "enableSelectionWithoutKeys": True,
}


@dataclass(frozen=True)
class GridSource:
    header: list[str]
    length: int
    cells: Callable[[Indices], list[Any]]  # a column for each of the header's names
    selected: Callable[[Indices], Any] = np.zeros_like
    digits: int = 4
    long_text: str | None = None  # the heading of a column that needs room, and a tooltip

    def rows(self, start: int, stop: int) -> dict[str, Any]:
        page = np.arange(max(start, 0), min(stop, self.length, start + 200))
        columns = [[self._shown(cell) for cell in pd.Series(column).tolist()] for column in self.cells(page)]
        rows = [
            {"selected": bool(selected), **{f"c{index}": cell for index, cell in enumerate(cells)}}
            for selected, cells in zip(self.selected(page), zip(*columns, strict=True), strict=True)
        ]
        return {"rowData": rows, "rowCount": self.length}

    def _shown(self, cell: object) -> str:
        if not isinstance(cell, float):
            return str(cell)
        return number(cell, self.digits) if self.digits < 10 or np.isnan(cell) else f"{cell:.{self.digits}g}"


def table_grid(context: PageContext) -> GridSource:
    """The table as read: names and groups, then a stretch of the other columns."""
    analysis, columns = context.analysis, context.columns
    first = [*analysis.columns.labels[:1], *analysis.columns.groups[:3]]
    others = [
        name
        for position, name in columns.matching
        if position >= analysis.view.from_column and name not in first
    ]
    names, selected = first + others[:COLUMNS_AT_ONCE], analysis.row_mask(analysis.view.selected)
    header = [
        name if columns.roles[name] == "variable" else f"{name} ({columns.roles[name]})" for name in names
    ]
    return GridSource(
        ["#", *header],
        len(analysis.table.values),
        lambda rows: [rows + 1, *(columns.cells(name, rows) for name in names)],
        lambda rows: selected[rows],
        digits=15,
    )


def columns_grid(context: PageContext) -> GridSource:
    analysis, columns = context.analysis, context.columns
    out = analysis.variable_mask(analysis.view.without_variables)

    def role(name: str) -> str:
        left_out = columns.roles[name] == "variable" and out[columns.variable_index[name]]
        return "variable, left out" if left_out else columns.roles[name]

    def cells(rows: Indices) -> list[Any]:
        page = [columns.matching[row] for row in rows]
        names = [name for _, name in page]
        return [[place for place, _ in page], names, list(map(role, names)), *_described(context, names)]

    header = ["#", "Column", "Role", *["Description"] * bool(analysis.table.descriptions)]
    return GridSource(header, len(columns.matching), cells, long_text="Description")


def _described(context: PageContext, names: list[str]) -> list[list[str]]:
    """A column of the variables' descriptions, if the file has any."""
    descriptions = context.analysis.table.descriptions
    return [[descriptions.get(name, "") for name in names]] if descriptions else []


def variables_grid(context: PageContext) -> GridSource:
    analysis = context.analysis
    components, plane, names = analysis.components, analysis.plane, analysis.variables
    wanted = analysis.view.find.strip().casefold()
    measures = {
        "Loading": components.loadings,
        "Contrib. %": components.contributions,
        "cos²": components.cos2,
    }
    numbers = {
        f"{title} {name}": values
        for title, measure in measures.items()
        for name, values in zip(components.names(plane), measure(plane).T, strict=True)
    }
    kept = numbers[f"Communality, k = {analysis.k}"] = components.communalities
    order = np.array(
        [i for i in np.argsort(-kept, kind="stable").tolist() if wanted in names[i].casefold()], np.intp
    )
    return GridSource(
        ["Variable", *["Description"] * bool(analysis.table.descriptions), *numbers],
        len(order),
        lambda rows: [
            page := [names[i] for i in order[rows]],
            *_described(context, page),
            *(values[order[rows]].round(12) for values in numbers.values()),
        ],
        digits=3,
        long_text="Description",
    )


def samples_grid(context: PageContext) -> GridSource:
    """The selected samples or, with no selection, those beyond a limit: the farthest out first."""
    analysis, view = context.analysis, context.analysis.view
    found, rows = outliers.fitted_distances(analysis, view.level), analysis.prepared.rows
    is_outlier = outliers.outlier_mask(analysis)
    chosen = analysis.row_mask(view.selected)[rows] if view.selected else (found.excess > 1) | is_outlier
    return _distances_grid(found, chosen, lambda at: analysis.table.names_of(rows[at]), is_outlier)


def new_rows_grid(context: PageContext) -> GridSource:
    projected = projection.new_rows(context.analysis)
    found = outliers.projected_distances(context.analysis, projected, context.analysis.view.level)
    return _distances_grid(found, found.excess > 1, lambda at: projected.table.names_of(projected.rows[at]))


def _distances_grid(
    found: outliers.Distances, chosen: Mask, names: Callable[[Indices], Any], is_outlier: Mask | None = None
) -> GridSource:
    order = np.flatnonzero(chosen)
    order = order[np.argsort(-found.excess[order], kind="stable")]
    if is_outlier is not None:
        order = order[np.argsort(~is_outlier[order], kind="stable")]

    def cells(page: Indices) -> list[Any]:
        at = order[page]
        t2, q = found.t2[at], found.q[at]
        beyond = (t2 > (found.t2_limit or np.inf)) + 2 * (q > (found.q_limit or np.inf))
        verdicts = [] if is_outlier is None else [np.where(is_outlier[at], "Yes", "No")]
        return [names(at), t2, q, np.array(["", "T²", "Q", "T² and Q"])[beyond], *verdicts]

    return GridSource(
        ["Sample", "T²", "Q", "Beyond", *["Outlier"] * (is_outlier is not None)], len(order), cells
    )


GRIDS: dict[str, Callable[[PageContext], GridSource]] = {
    "table": table_grid,
    "columns": columns_grid,
    "variables": variables_grid,
    "samples": samples_grid,
    "new-rows": new_rows_grid,
}


def grid(
    context: PageContext, name: str, *, most_rows: int = 12, ticks: bool = False, hide_empty: bool = False
) -> Component | None:
    source = GRIDS[name](context)
    if hide_empty and not source.length:
        return None
    columns: list[dict[str, Any]] = [
        {
            "field": f"c{index}",
            "headerName": title,
            "headerTooltip": title,
            "minWidth": min(220, 50 + 7 * max(len(title), 5)),
        }
        for index, title in enumerate(source.header)
    ]
    if source.header[0] == "#":
        columns[0] |= {
            "flex": 0,
            "width": 44 + 8 * len(str(source.length)),
            "minWidth": 50,
            "cellClass": "faint",
        }
    if source.long_text in source.header:
        described = columns[source.header.index(source.long_text)]
        described |= {"flex": 3, "tooltipField": described["field"]}
    if ticks:
        columns[1]["flex"] = 2
    # A new id mounts a new grid, which asks for its rows afresh and has no ticks left over.
    id = {"type": "grid", "name": name, "version": secrets.token_hex(4)}
    table = dash_ag_grid.AgGrid(
        id=id,
        columnDefs=columns,
        defaultColDef={"sortable": False, "cellDataType": False, "flex": 1},
        rowModelType="infinite",
        rowClassRules={"selected-row": "params.data && params.data.selected"},
        dashGridOptions=OPTIONS | ({"rowSelection": TICKS} if ticks else {"enableCellTextSelection": True}),
        style={"height": 50 + ROW_HEIGHT * min(max(source.length, 1), most_rows)},
    )
    status = dcc.Store({**id, "type": "grid-status"})  # why no rows have come
    return html.Div([table, status], id=f"{name}-grid", className="grid")
