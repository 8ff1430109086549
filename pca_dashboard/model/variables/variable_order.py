"""Variables along a scale, such as wavelengths or maturities; and the matrix of their correlations."""

import re
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Matrix, Vector, evenly_spread
from pca_core.fit import ordering
from pca_dashboard.model.fit import Fit, PreparedTable
from pca_dashboard.model.inference.evidence import values_to_relate
from pca_dashboard.source.caching import cached, table_cells

# Of `ordering.roughness`. Real spectra and curves gave 0 to 0.38; questionnaires, in their blocks, 0.8.
SMOOTH, SMOOTH_IF_NUMBERED = 0.4, 0.7
FEWEST_ORDERED = 6
MOST_ZEROS = 0.5  # of the cells of a curve whose columns are not named by a measure
LOOKED_AT = 300, 2000  # rows, and neighbouring columns
MOST_CORRELATED = 40


@dataclass(frozen=True)
class Numbering:
    """Names such as "900 nm" and "902 nm"."""

    prefix: str
    values: Vector
    suffix: str

    @property
    def is_measure(self) -> bool:
        """And no id, such as "Q12", or a mere count of the columns."""
        return not self.prefix and self.values[0] != 1

    @property
    def is_even(self) -> bool:
        """As years and bins are."""
        steps = np.diff(self.values)
        return np.allclose(steps, steps[0], rtol=0.2)


def numbering(names: list[str]) -> Numbering | None:
    """If the names differ only in a number, which rises or falls throughout."""
    found = [re.fullmatch(r"(\D*?)(\d+(?:[.,]\d+)?)(\D*)", name) for name in names]
    parts = [match.groups() for match in found if match]
    if len(parts) < len(names) or len({(before, after) for before, _, after in parts}) != 1:
        return None
    values = np.array([float(value.replace(",", ".")) for _, value, _ in parts])
    is_monotonic = (np.diff(values) > 0).all() or (np.diff(values) < 0).all()
    return Numbering(parts[0][0].strip(), values, parts[0][2].strip()) if is_monotonic else None


@cached("Preparing the table")
def is_ordered(table: PreparedTable) -> bool:
    """By the values, since gene ids and question numbers rise just as wavelengths do."""
    (n, p), (rows, columns) = table.x.shape, LOOKED_AT
    if p < FEWEST_ORDERED or table.recipe.categories:
        return False
    some = slice(None, None, 1 + n // rows)
    middle = slice(max(p - columns, 0) // 2, (p + columns) // 2)
    rough, numbers = ordering.roughness(table.x[some, middle]), numbering(table.variables[middle])
    if numbers and numbers.is_measure:
        return rough < SMOOTH_IF_NUMBERED or numbers.is_even
    # Rare things are listed as they were found, so those of one sample stand together, and look like a band.
    as_read = table.source.table.values[np.ix_(table.prepared.rows[some], table.prepared.columns[middle])]
    return rough < SMOOTH and float(np.mean(as_read == 0)) <= MOST_ZEROS


def representative(strength: Vector, most: int, in_order: bool) -> Indices:
    """The strongest, in rising order; of ordered ones, whose strongest are neighbours, an even spread."""
    if in_order:
        return evenly_spread(len(strength), most)
    return np.sort(np.argsort(-strength, kind="stable")[:most])


def _correlation_cells(fit: Fit, k: int) -> int:
    """Return the size of correlating the shown variables, where each level is paired with every other."""
    columns_of_each = np.sort(np.bincount(fit.model.variable_of))
    return max(table_cells(fit), int(columns_of_each[-MOST_CORRELATED:].sum()) ** 2)


@cached("Correlating the variables", cells=_correlation_cells)
def correlations(fit: Fit, k: int) -> tuple[Indices, Matrix]:
    """The `representative` variables on k components, and their correlations. Unless they are ordered,
    similar ones stand together. A category counts as one variable."""
    model, in_order = fit.model, is_ordered(fit)
    strength = model.by_variable(model.leading_loadings(k) ** 2).sum(axis=1)
    shown = representative(strength, MOST_CORRELATED, in_order)
    matrix = ordering.association_matrix(values_to_relate(fit), model, shown, fit.prepared.estimated)
    order = np.arange(len(shown)) if in_order else ordering.similarity_order(matrix)
    return shown[order], matrix[np.ix_(order, order)]
