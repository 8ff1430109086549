"""The columns and the cells of the Data tab's table: those as read, or the start of a refused file."""

from collections.abc import Callable
from functools import partial
from itertools import islice

import numpy as np

from layouts.components.grid_source import GridColumn, GridSource
from layouts.context import PageContext
from pca_server.store.table_files import load_choices

COLUMNS_AT_ONCE = 50  # the table has buttons for the next ones
# The samples' names and this many groups lead the table, which leaves half of a laptop's screen for numbers.
LEADING_GROUPS = 2
LEADING_VARIABLES = 5  # these are brought forward if the table's first columns hold no variable


def shown_columns(context: PageContext) -> list[str]:
    """Return the columns to show: a label and a few groups, then a stretch of the others, variables first."""
    columns, view = context.columns, context.view
    in_table = context.analysis.columns
    leading = [*in_table.labels[:1], *in_table.stored_groups[:LEADING_GROUPS]]
    later = (name for position, name in columns.matching if position >= view.from_column)
    stretch = list(islice(later, COLUMNS_AT_ONCE))
    variables = [name for name in stretch if columns.roles[name] == "variable"]
    if not (variables or view.find or view.span or view.from_column > 1):
        variables = context.analysis.table.variables[:LEADING_VARIABLES]
    # Whoever searches for a column wants to see it at once, and not behind the groups.
    if view.find or view.span:
        leading = in_table.labels[:1]
    return list(dict.fromkeys([*leading, *variables, *stretch]))


def table_grid(context: PageContext) -> GridSource:
    """Return the grid of the table as read or, for the owner of a refused file, of its first rows."""
    counter = GridColumn("#", lambda rows: rows + 1, is_counter=True)
    if context.dataset.error and context.is_owner:
        start = load_choices(context.dataset.folder).start
        typed = [GridColumn(name, _cells_of(cells)) for name, cells in start.items()]
        return GridSource([counter, *typed], max(map(len, start.values()), default=0))
    analysis, columns = context.analysis, context.columns
    shown = [
        GridColumn(name, partial(columns.cells, name), is_number=columns.roles[name] == "variable")
        for name in shown_columns(context)
    ]
    selected = analysis.row_mask(analysis.view.selected)
    return GridSource([counter, *shown], len(selected), selected.take)


def _cells_of(cells: list[str]) -> Callable[[np.ndarray], list[str]]:
    """Return a function that gives these cells in any rows."""
    return lambda rows: [cells[row] for row in rows]
