"""How columns outside the fit relate to the components."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core import variables
from pca_core.arrays import Indices, Matrix, Progress
from pca_data.analysis import Analysis
from pca_data.analysis.recipe import Subtable, transform
from pca_data.errors import CannotAnalyse

MOST_COLUMNS = 20


@dataclass(frozen=True)
class Relations:
    names: list[str]
    values: Matrix  # columns × components


def codes_of(column: pd.Series) -> tuple[Indices, list[str]]:
    """Each row's group as a number, −1 where it is blank, and the groups' names in natural order."""
    codes, found = pd.factorize(column)
    names = [str(name) for name in found]
    as_numbers = pd.to_numeric(pd.Series(names, dtype="str"), errors="coerce").fillna(np.inf).tolist()
    order = sorted(
        (i for i, name in enumerate(names) if name), key=lambda i: (as_numbers[i], names[i].casefold())
    )
    renumbered = np.full(len(names) + 1, -1)
    renumbered[order] = np.arange(len(order))
    return renumbered[codes], [names[index] for index in order]


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind == "f"


def group_shares(analysis: Analysis, components: list[int]) -> Relations:
    """The share of each component that lies between the groups of each column (η²)."""
    groups, rows = analysis.table.groups, analysis.prepared.rows
    names = [str(name) for name in groups if not is_numeric(groups[name])][:MOST_COLUMNS]
    if not names:
        return Relations([], np.empty((0, len(components))))
    scores = analysis.scores(components)

    def run(_: Progress) -> Relations:
        coded = {name: codes_of(groups[name].take(rows)) for name in names}
        # One group explains nothing, and a group for each sample explains anything.
        kept = [name for name, (codes, levels) in coded.items() if 1 < len(levels) < (codes >= 0).sum()]
        shares = [variables.group_shares(coded[name][0], scores) for name in kept]
        return Relations(kept, np.reshape(shares, (len(kept), len(components))))

    return analysis.compute(f"group shares {components}", "Comparing groups", run)


def supplementary(analysis: Analysis, components: list[int]) -> Relations:
    """Correlations of the components with numeric groups, and with variables that the user left out."""
    table, rows = analysis.table, analysis.prepared.rows
    columns = {str(name): cells.to_numpy()[rows] for name, cells in table.groups.items() if is_numeric(cells)}
    for index in np.flatnonzero(analysis.variable_mask(analysis.view.without_variables))[:MOST_COLUMNS]:
        columns[table.variables[index]] = _like_the_fit(analysis, int(index))
    scores = analysis.scores(components)
    found = {name: variables.supplementary_correlations(cells, scores) for name, cells in columns.items()}
    names = [name for name, row in found.items() if row.any()][:MOST_COLUMNS]
    return Relations(names, np.reshape([found[name] for name in names], (len(names), len(components))))


def _like_the_fit(analysis: Analysis, index: int) -> np.ndarray:
    """A variable on the fitted rows, under the fit's transform where that works on a column alone."""
    block = Subtable.whole(analysis.table).keep_columns(np.array([index]))
    block = block.keep_rows(~analysis.row_mask(analysis.view.without_rows))
    if analysis.view.transform in ("log", "differences"):
        with suppress(CannotAnalyse):  # often the very reason that it was left out
            block = transform(block, analysis.view.transform, [])
    cells = np.full(len(analysis.table.values), np.nan)
    cells[block.rows] = block.values[:, 0]
    return cells[analysis.prepared.rows]


def adequacy(analysis: Analysis) -> variables.Adequacy | None:
    x = analysis.x
    return analysis.compute("adequacy", "Testing the correlations", lambda _: variables.adequacy(x))


def varimax(analysis: Analysis) -> Matrix:
    loadings = analysis.unflipped.leading_loadings(analysis.require_k())
    return analysis.compute(f"varimax {analysis.k}", "Rotating", lambda _: variables.varimax(loadings))
