"""The test of whether the fitted rows are a series in time. Rows without dates never are, however sorted."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, evenly_spread, renumbered
from pca_core.inference import series
from pca_dashboard.model.fit import Fit
from pca_dashboard.model.inference.units import MOST_COLUMNS, MOST_ROWS, MOST_VARIABLES, unit_codes
from pca_dashboard.source.caching import cached
from pca_dashboard.source.columns import Columns, levels_of

# A group may account for the resemblance of neighbouring rows, as a step between two halves does. A group of
# many short stretches, such as weeks, would take up a real drift too. So a group is tried only if it has at
# most FEW_LEVELS levels, or at least TIMES_PER_LEVEL dates for each level.
FEW_LEVELS = 3
TIMES_PER_LEVEL = 10


@dataclass(frozen=True)
class Series:
    """Fitted rows that form a series in time, in which each resembles the one before."""

    correlation: float  # the median variable's correlation with its value at the date before
    order: Indices  # the fitted rows by date, with undated ones last
    has_shared_dates: bool  # whether rows share a date, which means several series in one table


@cached("Looking at the dates")
def series_of(fit: Fit) -> Series | None:
    """Return the series, or None if the rows are independent or are units that were followed side by side."""
    if fit.source.table.dates is None:
        return None
    dates = fit.source.table.dates[fit.prepared.rows]
    order = np.argsort(dates, kind="stable")
    dated = order[~np.isnat(dates[order])]
    distinct, times = np.unique(dates[dated], return_inverse=True)
    if len(distinct) < series.FEWEST_TIMES:
        return None
    units = unit_codes(fit)
    if units is not None and series.run_side_by_side(times, renumbered(units[dated])):
        return None
    count = min(len(distinct), MOST_ROWS)
    rows, times = dated[times < count], times[times < count]
    x = fit.x[np.ix_(rows, evenly_spread(fit.width, MOST_VARIABLES))]
    groupings = _groupings(fit, rows, max(FEW_LEVELS, count // TIMES_PER_LEVEL))
    correlation = min(series.serial_correlation(x, times, groups) for groups in groupings)
    return Series(correlation, order, len(distinct) < len(dated)) if correlation else None


def is_series(fit: Fit) -> bool:
    """Return True if each row resembles the one before it, so that no test may take them as independent."""
    return series_of(fit) is not None


def _groupings(fit: Fit, rows: Indices, most_levels: int) -> list[Indices]:
    """Return the codes of these fitted rows as one group, and by each column that has few enough levels."""
    columns = Columns(fit.source.table)
    coded = [
        levels_of(columns[name].take(fit.prepared.rows[rows])) for name in columns.categorical[:MOST_COLUMNS]
    ]
    return [np.zeros(len(rows), np.intp), *(codes for codes, levels in coded if len(levels) <= most_levels)]
