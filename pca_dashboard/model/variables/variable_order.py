"""Variables along an ordered axis, such as wavelengths or maturities, and the matrix of correlations."""

import re
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Matrix, Vector, evenly_spread
from pca_core.fit import ordering
from pca_dashboard.model.fit import Fit, PreparedTable
from pca_dashboard.model.inference.evidence import values_to_relate
from pca_dashboard.source.caching import cached, table_cells

# Limits on `ordering.roughness`. Real spectra and curves gave 0 to 0.38. Questionnaires, whose items stand in
# blocks, gave 0.8.
SMOOTH = 0.4
SMOOTH_IF_NUMBERED = 0.7  # for columns that are named by a measurement
EVEN_TOLERANCE = 0.2  # steps that differ from the first by at most this share of it count as even
FEWEST_ORDERED = 6  # variables
MOST_ZEROS = 0.5  # the share of zeros that a curve may have, unless its columns are named by a measurement
MOST_ROWS, MOST_NEIGHBOURS = 300, 2000  # the rows, and the neighbouring columns, that are looked at
MOST_CORRELATED = 40  # variables in the matrix of correlations


@dataclass(frozen=True)
class Numbering:
    """The parts of names that differ only in a number, such as "900 nm" and "902 nm"."""

    prefix: str
    values: Vector
    suffix: str

    @property
    def is_measure(self) -> bool:
        """Whether the names are measurements, and neither ids such as "Q12" nor a count from 1."""
        return not self.prefix and self.values[0] != 1

    @property
    def is_even(self) -> bool:
        """Whether the numbers are evenly spaced, as years and bins are."""
        steps = np.diff(self.values)
        return np.allclose(steps, steps[0], rtol=EVEN_TOLERANCE)


def numbering(names: list[str]) -> Numbering | None:
    """Return the names' numbering, or None unless they differ only in a number that always rises or falls."""
    found = [re.fullmatch(r"(\D*?)(\d+(?:[.,]\d+)?)(\D*)", name) for name in names]
    parts = [match.groups() for match in found if match]
    if len(parts) < len(names) or len({(before, after) for before, _, after in parts}) != 1:
        return None
    values = np.array([float(value.replace(",", ".")) for _, value, _ in parts])
    is_monotonic = (np.diff(values) > 0).all() or (np.diff(values) < 0).all()
    return Numbering(parts[0][0].strip(), values, parts[0][2].strip()) if is_monotonic else None


@cached("Preparing the table")
def is_ordered(table: PreparedTable) -> bool:
    """Return True if the variables lie along an ordered axis.

    The values must be smooth along it, unless the names are evenly spaced measurements. A rising number alone
    is not enough, since gene ids and question numbers rise just as wavelengths do.
    """
    n, p = table.x.shape
    if p < FEWEST_ORDERED or table.recipe.categories:
        return False
    some = slice(None, None, 1 + n // MOST_ROWS)
    middle = slice(max(p - MOST_NEIGHBOURS, 0) // 2, (p + MOST_NEIGHBOURS) // 2)
    rough = ordering.roughness(table.x[some, middle])
    numbers = numbering(table.variables[middle])
    if numbers and numbers.is_measure:
        return rough < SMOOTH_IF_NUMBERED or numbers.is_even
    # Rare species are often listed in the order in which they were found. Those of one sample then stand
    # together and look like a band of a spectrum, but the table's many zeros give it away.
    as_read = table.source.table.values[np.ix_(table.prepared.rows[some], table.prepared.columns[middle])]
    return rough < SMOOTH and float(np.mean(as_read == 0)) <= MOST_ZEROS


def representative(strength: Vector, most: int, in_order: bool) -> Indices:
    """Return the indices of up to `most` variables to show, in rising order.

    They are the strongest. But on an ordered axis the strongest are all neighbours, so there they are spread
    evenly.
    """
    if in_order:
        return evenly_spread(len(strength), most)
    return np.sort(np.argsort(-strength, kind="stable")[:most])


def _correlation_cells(fit: Fit, k: int) -> int:
    """Return the size of correlating the shown variables, where each level is paired with every other."""
    columns_of_each = np.sort(np.bincount(fit.model.variable_of))
    return max(table_cells(fit), int(columns_of_each[-MOST_CORRELATED:].sum()) ** 2)


@cached("Correlating the variables", cells=_correlation_cells)
def correlations(fit: Fit, k: int) -> tuple[Indices, Matrix]:
    """Return the variables that represent the first k components, and the matrix of their correlations.

    Similar variables stand together, unless they lie along an ordered axis. A category counts as one
    variable.
    """
    model = fit.model
    in_order = is_ordered(fit)
    strength = model.by_variable(model.leading_loadings(k) ** 2).sum(axis=1)
    shown = representative(strength, MOST_CORRELATED, in_order)
    matrix = ordering.association_matrix(values_to_relate(fit), model, shown, fit.prepared.estimated)
    order = np.arange(len(shown)) if in_order else ordering.similarity_order(matrix)
    return shown[order], matrix[np.ix_(order, order)]
