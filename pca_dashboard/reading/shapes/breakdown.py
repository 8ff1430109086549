"""A long table's breakdowns: dimensions such as sex or age, of which one level is the total of the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_dashboard.reading.arrays import Floats, Mask
from pca_dashboard.reading.cells.keys import Keys
from pca_dashboard.reading.decision import Evidence, Proposal, Weight
from pca_dashboard.reading.shapes.dimensions import Dimensions

_MOST_LEVELS = 30  # among more levels than this, a total is known only by its name
_MOST_CELLS = 2000  # the number of cells whose levels are compared
_FEWEST_CELLS = 6  # in fewer cells than this, a level could lie between two others by chance
_MOSTLY = 0.9  # a total agrees with its parts in this share of the cells
_ROUNDING = 0.01  # the share by which a sum of rounded parts may miss their total


@dataclass(frozen=True)
class Total:
    """The level of a dimension that covers its other levels."""

    column: int
    level: int  # as `Keys` numbers it


def propose_total(
    dimensions: Dimensions, at: int, samples: Sequence[int], variables: Sequence[int], value: int
) -> Proposal[Total] | None:
    """Return the proposal to read only the total of the dimension `at`, or None if it has no total.

    `samples` and `variables` are the table's other dimensions. The first evidence that is found is the only
    one, since no amount of it shows that the owner has no use for the other levels.
    """

    def proposal(level: int, kind: str) -> Proposal[Total]:
        return Proposal(Total(at, level), [Evidence(kind, Weight.SIGN)], dimensions.frame.names[at])

    if (level := dimensions.named_total(at)) is not None:
        return proposal(level, "named_total")
    keys = dimensions.keys
    if keys.count(at) > _MOST_LEVELS or dimensions.is_time(at):
        return None
    table = _by_level(keys, at, [*samples, *variables], value)
    # A total stands before its parts or after them. A level in the middle lies between the others whenever
    # the values rise from level to level.
    for level in (0, int(keys.filled(at).max())):
        if level in table:
            own, parts = table[level].to_numpy(), table.drop(columns=level).to_numpy()
            if _is_sum(own, parts):
                return proposal(level, "sum_of_the_others")
            if _is_between(own, parts):
                return proposal(level, "between_the_others")
        if variables and _alone_has_every_variable(keys, Total(at, level), variables):
            return proposal(level, "alone_has_every_variable")
    return None


def _by_level(keys: Keys, at: int, others: list[int], value: int) -> pd.DataFrame:
    """Return the first values, with a column for each level of `at` and a row for each cell of `others`."""
    cells = keys.combined(*others)
    rows = np.flatnonzero(cells < _MOST_CELLS)
    values = pd.Series(keys.grid.values[rows, value])
    return values.groupby([cells[rows], keys.filled(at)[rows]]).mean().unstack()


def _is_sum(own: Floats, parts: Floats) -> bool:
    """Return True if a level's values are the sums of the other levels' values."""
    return _mostly(np.isclose(own, np.nansum(parts, axis=1), rtol=_ROUNDING), own, parts)


def _is_between(own: Floats, parts: Floats) -> bool:
    """Return True if a level's values lie between the others', as a rate of all people does for the sexes."""
    # Among many parts, any value is likely to lie between the least and the greatest.
    low = np.fmin.reduce(parts, axis=1, initial=np.nan)
    high = np.fmax.reduce(parts, axis=1, initial=np.nan)
    return parts.shape[1] == 2 and _mostly((low <= own) & (own <= high) & (low < high), own, parts)


def _mostly(agrees: Mask, own: Floats, parts: Floats) -> bool:
    """Return True if nearly all the cells agree that have a value for the level and for two others."""
    compared = np.isfinite(own) & (own != 0) & (np.isfinite(parts).sum(axis=1) >= 2)
    return bool(compared.sum() >= _FEWEST_CELLS and agrees[compared].mean() >= _MOSTLY)


def _alone_has_every_variable(keys: Keys, total: Total, variables: Sequence[int]) -> bool:
    """Return True if every variable has this level, and some have no other, while others have two more."""
    levels = pd.Series(keys.filled(total.column))
    variable = keys.combined(*variables)
    counts = levels.groupby(variable).nunique()
    return bool(
        (levels == total.level).groupby(variable).any().all() and counts.min() == 1 and counts.max() > 2
    )


def rows_of_totals(keys: Keys, totals: Sequence[Total], variables: Sequence[int]) -> Mask:
    """Return a mask of the rows at the total of each breakdown.

    A variable that has a single level, such as births for women alone, keeps its rows.
    """
    kept = np.ones(len(keys.grid.rows), bool)
    for total in totals:
        levels = pd.Series(keys.filled(total.column))
        has_one_level = levels.groupby(keys.combined(*variables)).transform("nunique") == 1
        kept &= ((levels == total.level) | has_one_level).to_numpy()
    return kept
