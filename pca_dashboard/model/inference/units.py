"""The table's unit: the column, such as the animal or the site, whose rows are replicates of each other."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.arrays import Indices, evenly_spread, renumbered, seeded_rows
from pca_core.groups import replicates
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.messages import quoted
from pca_dashboard.model.fit import Fit, PreparedTable
from pca_dashboard.source.caching import cached
from pca_dashboard.source.columns import Columns, is_numeric

# Rules of thumb for finding the unit.
MOST_COLUMNS = 20  # this many groups are tried, and as many labels
MOST_OFFERED = 50  # this many groups are offered in the menu, and as many labels
FEWEST_NESTED = 4  # levels of a unit that lies within a group: two groups of two
FEWEST_UNNESTED = 8  # levels of any other unit, which must also have more levels than each level has rows
REPEATED_SHARE = 1 / 3  # at least this share of the rows must have their unit in common with another row
# A group's effect is removed before the units are compared, unless the group has more levels than this share
# of the number of units. Removing its means would then also remove the resemblance within the units.
MOST_REMOVED_SHARE = 1 / 4
ALIKE_ON_A_DATE = 0.3  # rows of one date are always a little alike; replicates correlate more than this
MOST_ROWS, MOST_VARIABLES = 5000, 200  # the part of a large table that is looked at


@dataclass(frozen=True)
class Units:
    """The units of the fitted rows, each of which is a set of replicates."""

    name: str  # the name of the column
    codes: Indices  # each fitted row's unit, from 0. A row with an empty cell is a unit by itself.

    @property
    def count(self) -> int:
        """The number of units."""
        return int(self.codes.max()) + 1

    @property
    def description(self) -> str:
        """The units in words, such as "12 units (animal), 3 rows each"."""
        sizes = np.bincount(self.codes)
        fewest, most = int(sizes.min()), int(sizes.max())
        rows = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
        return f"{self.count:,} units ({self.name}), {rows} rows each"


@cached("Looking for replicates")
def units_of(fit: Fit) -> Units | None:
    """Return the units of the fitted rows, as chosen or as found, or None if each row stands alone."""
    if fit.unit is None:
        return _found(fit)
    if not fit.unit:
        return None
    columns = Columns(fit.source.table)
    if is_numeric(columns[fit.unit]):
        raise CannotAnalyse(
            f"{quoted(fit.unit)} is measured, so it cannot say which rows are replicates. Choose a group or "
            "a label."
        )
    units = Units(fit.unit, _codes(fit, fit.unit))
    return units if 1 < units.count < len(units.codes) else None


def unit_codes(fit: Fit) -> Indices | None:
    """Return each fitted row's unit, or None if each row stands alone."""
    units = units_of(fit)
    return None if units is None else units.codes


@cached("Looking for replicates")
def possible_units(table: PreparedTable) -> list[str]:
    """Return the columns that the user could choose as the unit: several levels, of which some repeat."""
    columns = Columns(table.source.table)
    names = [*columns.categorical[:MOST_OFFERED], *columns.labels[:MOST_OFFERED]]
    return [name for name in names if FEWEST_NESTED <= _codes(table, name).max() + 1 < len(table.x)]


def _codes(table: PreparedTable, name: str) -> Indices:
    """Return each fitted row's level of a column, giving every empty cell a level of its own."""
    cells = Columns(table.source.table)[name].take(table.prepared.rows)
    codes = np.asarray(pd.factorize(cells.mask(cells == ""))[0], np.intp)
    blank = codes < 0
    codes[blank] = codes.max() + 1 + np.arange(blank.sum())
    return codes


def _found(table: PreparedTable) -> Units | None:
    """Return the finest column whose levels repeat and hold rows that resemble each other, or None.

    Its levels must also lie within those of a group, or else be many and small.
    """
    columns = Columns(table.source.table)
    groups = {name: _codes(table, name) for name in columns.categorical[:MOST_COLUMNS]}
    labels = {name: _codes(table, name) for name in columns.labels[:MOST_COLUMNS]}
    # A category's rows are alike because it takes part, and a batch's because their means were removed.
    passed_over = {*table.recipe.categories, table.recipe.batch}
    candidates = [Units(name, codes) for name, codes in (groups | labels).items() if name not in passed_over]
    for units in sorted(filter(_repeats, candidates), key=lambda units: -units.count):
        coarser = [codes for codes in groups.values() if 1 < codes.max() + 1 < units.count]
        outer = [codes for codes in coarser if replicates.is_nested(units.codes, codes)]
        crossing = [codes for codes in coarser if not replicates.is_nested(units.codes, codes)]
        has_many_small_levels = units.count >= max(FEWEST_UNNESTED, np.sqrt(len(units.codes)))
        if not outer and not has_many_small_levels:
            continue
        finest_outer = max(outer, key=np.max, default=np.zeros_like(units.codes))
        least = ALIKE_ON_A_DATE if _is_the_date(table, units) else 0
        if _resemblance(table, units, finest_outer, crossing) > least:
            return units
    return None


def _repeats(units: Units) -> bool:
    """Return True if there are enough units, and enough of the rows have a replicate."""
    sizes = np.bincount(units.codes)
    return units.count >= FEWEST_NESTED and sizes[sizes > 1].sum() >= REPEATED_SHARE * len(units.codes)


def _is_the_date(table: PreparedTable, units: Units) -> bool:
    """Return True if the units are the table's dates."""
    if table.source.table.dates is None:
        return False
    days = np.unique(table.source.table.dates[table.prepared.rows], return_inverse=True)[1]
    return days.max() + 1 <= units.count and replicates.is_nested(days, units.codes)


def _resemblance(table: PreparedTable, units: Units, outer: Indices, crossing: list[Indices]) -> float:
    """Return how much a unit's rows resemble each other, beyond what the groups that they share explain.

    `outer` has the codes of the finest group that the units lie within, and `crossing` those of the groups
    that cut across the units.
    """
    n, p = table.x.shape
    some_units = seeded_rows(units.count, max(units.count * MOST_ROWS // n, MOST_VARIABLES))
    rows = np.flatnonzero(np.isin(units.codes, some_units))
    rows = rows[seeded_rows(len(rows), MOST_ROWS)]
    inner, around, *others = (renumbered(one[rows]) for one in (units.codes, outer, *crossing))
    values = table.x[np.ix_(rows, evenly_spread(p, MOST_VARIABLES))]
    for codes in others:
        if codes.max() < MOST_REMOVED_SHARE * units.count:
            values = values - replicates.unit_means(values, codes)[codes]
    return replicates.resemblance(values, inner, around)
