"""The grids of the columns' roles, and of the variables' measures."""

from collections.abc import Callable

import numpy as np

from layouts.components.grid_source import GridColumn, GridSource, numbers, width_of
from layouts.context import PageContext
from pca_core.arrays import Indices
from pca_dashboard.messages import decimals_for
from pca_dashboard.model.variables.loading_order import by_loading
from pca_dashboard.results.variables import quality

SQUARES_TITLES = {"PCA": "cos²", "FAMD": "cos², η²", "MCA": "η²"}


def columns_grid(context: PageContext) -> GridSource:
    """Return the grid of the columns that the search finds, each with its role."""
    columns = context.columns

    def names(rows: Indices) -> list[str]:
        return [columns.matching[row][1] for row in rows]

    shown = [
        GridColumn("#", lambda rows: [columns.matching[row][0] for row in rows], is_counter=True),
        GridColumn("Column", names, width=min(width_of(name for _, name in columns.matching), 200)),
        GridColumn("Role", lambda rows: list(map(columns.role_in_view, names(rows)))),
    ]
    return GridSource([*shown, *_described(context, names)], len(columns.matching))


def _described(context: PageContext, names: Callable[[Indices], list[str]]) -> list[GridColumn]:
    """Return a list that holds a column of descriptions, or an empty list if the file has none."""
    if not (descriptions := context.analysis.table.descriptions):
        return []
    width = width_of(descriptions.values())
    return [
        GridColumn(
            "Description", lambda rows: [descriptions.get(name, "") for name in names(rows)], width=width
        )
    ]


def variables_grid(context: PageContext) -> GridSource:
    """Return the grid of each variable's loadings, contributions and quality on the plotted components."""
    analysis = context.analysis
    components, plane, variables = analysis.components, analysis.plane, analysis.fit.whole_variables
    wanted = analysis.view.find.strip().casefold()
    # A category has no loading of its own, so its levels' squared loadings are added up.
    sizes = np.sqrt(analysis.fit.model.by_variable(components.loadings(components.kept or plane) ** 2))
    order = np.array([i for i in by_loading(sizes).tolist() if wanted in variables[i].casefold()], np.intp)

    def names(rows: Indices) -> list[str]:
        return [variables[i] for i in order[rows]]

    found = quality(analysis, plane)
    measures = {}  # each measure's table and number of decimals, by its title
    if analysis.fit.numbers:
        measures["Loading"] = found.loadings, decimals_for(np.nanmax(np.abs(found.loadings.to_numpy())), 3)
    measures["Contrib. %"] = found.contributions, decimals_for(found.contributions.to_numpy().max(), 3)
    measures[SQUARES_TITLES[analysis.fit.method]] = found.squares, 3
    measured = [
        numbers(f"{title} {name}", column.to_numpy()[order].take, decimals)
        for title, (table, decimals) in measures.items()
        for name, column in table.items()
    ]
    overall = [numbers(f"Communality, k = {analysis.k}", found.communalities.to_numpy()[order].take, 3)]
    if found.kmo is not None:
        overall.append(numbers("KMO", found.kmo.to_numpy()[order].take, 3))
    named = GridColumn("Variable", names, width=width_of(variables[i] for i in order))
    return GridSource([named, *_described(context, names), *overall, *measured], len(order))
