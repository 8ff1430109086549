"""Values below or above what an instrument can measure."""

import numpy as np
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Indices, matches
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import LIMIT, MISSING, NUMBER, parse
from pca_dashboard.reading.cells.vocabulary import BELOW_LIMIT
from pca_dashboard.reading.formats.input_file import Decimal

_NUMBER = r"(?P<number>-?[\d.,]*\d(?:e[+-]?\d+)?)"


def substitute_limits(grid: Grid, decimal: Decimal, variables: Indices | None = None) -> None:
    """<0.05 becomes half the limit, <LOD half its variable's smallest measured value, and >200 the limit.

    A column is a variable, unless `variables` numbers the one that each row of a long table belongs to.
    """
    if not (limited := grid.count(LIMIT) > 0).any():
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
        texts, codes = pc.utf8_lower(found.dictionary), found.indices.to_numpy()
        stated = pc.extract_regex(texts, _NUMBER).flatten()[0].fill_null("")
        limits, below = parse(stated, decimal)[0][codes], matches(texts, BELOW_LIMIT)[codes]
        limits = np.where(below & np.isnan(limits), smallest[rows, columns], limits)
        # Half of a negative limit would lie above it.
        values = np.where(below, np.minimum(limits, limits / 2), limits)
        waiting = np.isfinite(values) & (grid.kinds[rows, columns] & MISSING > 0)
        grid.write(rows[waiting], columns[waiting], values[waiting], NUMBER | LIMIT)
