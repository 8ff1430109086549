"""Substituting numbers for values that are below or above what an instrument can measure."""

import numpy as np
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Indices, matches
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import LIMIT, MISSING, NUMBER, parse
from pca_dashboard.reading.cells.vocabulary import BELOW_LIMIT
from pca_dashboard.reading.formats.input_file import Decimal

# The number within a cell such as "<0.05 u", "nd (<0,1)" or "≤1e-2".
_NUMBER = r"(?P<number>-?[\d.,]*\d(?:e[+-]?\d+)?)"


def substitute_limits(grid: Grid, decimal: Decimal, variables: Indices | None = None) -> None:
    """Write a number into each cell of the grid that gives only a limit.

    <0.05 becomes half the limit, <LOD half its variable's smallest measured value, and >200 the limit itself.
    Each column is a variable, unless `variables` gives the number of the variable in each row of a long
    table.
    """
    limited = grid.count(LIMIT) > 0
    if not limited.any():
        return
    measured = grid.kinds & (NUMBER | LIMIT) == NUMBER
    if variables is None:
        smallest = np.fmin.reduce(grid.values, where=measured, initial=np.nan)
    else:
        by_variable = np.full((variables.max() + 1, len(limited)), np.nan)
        np.fmin.at(by_variable, variables, np.where(measured, grid.values, np.nan))
        smallest = by_variable[variables]
    smallest = np.broadcast_to(smallest, grid.values.shape)
    for rows, columns, cells in grid.cells_of(LIMIT, np.flatnonzero(limited)):
        found = pc.dictionary_encode(cells)
        texts = pc.utf8_lower(found.dictionary)
        codes = found.indices.to_numpy()
        stated = pc.extract_regex(texts, _NUMBER).flatten()[0].fill_null("")
        limits = parse(stated, decimal)[0][codes]
        below = matches(texts, BELOW_LIMIT)[codes]
        limits = np.where(below & np.isnan(limits), smallest[rows, columns], limits)
        # Half of a negative limit would lie above the limit, so a negative limit is used as it is.
        values = np.where(below, np.minimum(limits, limits / 2), limits)
        waiting = np.isfinite(values) & (grid.kinds[rows, columns] & MISSING > 0)
        grid.write(rows[waiting], columns[waiting], values[waiting], NUMBER | LIMIT)
