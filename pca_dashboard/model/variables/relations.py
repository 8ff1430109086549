"""How the columns outside the fit relate to the components."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Matrix, Vector
from pca_core.fit import variables
from pca_core.prepare import rounding
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.prepare.subtable import Subtable
from pca_dashboard.prepare.transforms import Transform
from pca_dashboard.source.columns import codes_of

MOST_COLUMNS = 20  # at most this many columns are related to the components


@dataclass(frozen=True)
class Relations:
    """A measure of how each of some columns relates to each chosen component."""

    names: list[str]
    values: Matrix  # columns × components


def eta_squared(analysis: Analysis, chosen: list[int]) -> Relations:
    """Return the share of each chosen component that lies between the levels of each group (η²)."""
    columns, rows = analysis.columns, analysis.prepared.rows
    coded = {name: codes_of(columns[name].take(rows)) for name in outside_first(analysis)[:MOST_COLUMNS]}
    # One level explains nothing, and a level for each sample explains anything.
    names = [name for name, (codes, levels) in coded.items() if 1 < len(levels) < (codes >= 0).sum()]
    scores = analysis.components.scores(chosen) if names else np.empty((0, 0))
    shares = [variables.eta_squared(coded[name][0], scores) for name in names]
    return Relations(names, np.reshape(shares, (len(names), len(chosen))))


def outside_first(analysis: Analysis) -> list[str]:
    """Return the groups that have levels, ending with those that took part or were adjusted for."""
    inside = {*analysis.categories, analysis.prepared_table.recipe.batch}
    return sorted(analysis.columns.categorical, key=inside.__contains__)


def supplementary(analysis: Analysis, chosen: list[int]) -> Relations:
    """Return the components' correlations with numeric groups, and with variables that were left out."""
    columns, rows = analysis.columns, analysis.prepared.rows
    categorical = {*columns.categorical, *analysis.categories}
    outside = {name: columns[name].to_numpy()[rows] for name in columns.groups if name not in categorical}
    for index in np.flatnonzero(analysis.variable_mask(analysis.view.without_variables))[:MOST_COLUMNS]:
        outside[analysis.table.variables[index]] = _like_the_fit(analysis, int(index))
    scores = analysis.components.scores(chosen)
    found = {name: variables.supplementary_correlations(cells, scores) for name, cells in outside.items()}
    names = [name for name, row in found.items() if row.any()][:MOST_COLUMNS]
    return Relations(names, np.reshape([found[name] for name in names], (len(names), len(chosen))))


def _like_the_fit(analysis: Analysis, index: int) -> Vector:
    """Return a left-out variable on the fitted rows, after the transforms that work on a column alone."""
    part = Subtable.whole(analysis.table).keep_columns(np.array([index]))
    part = part.keep_rows(analysis.prepared_table.recipe.first_rows(analysis.source))
    left_out = analysis.row_mask(analysis.view.without_rows)
    for step in analysis.prepared.steps:
        if isinstance(step, Transform) and not step.across_variables:
            # A step may refuse the variable, which is often the very reason that it was left out.
            with suppress(CannotAnalyse):
                part = step.apply(part.keep_rows(step.usable(part) | ~left_out[part.rows]))
    cells = np.full(len(analysis.table.values), np.nan)
    cells[part.rows] = rounding.without_rounding(part.values, part.errors)[:, 0]
    return cells[analysis.prepared.rows]
