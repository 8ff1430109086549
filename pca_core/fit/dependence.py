"""Collinearity: variables that add nothing, because they are copies, sums or combinations of others."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_core.arrays import Indices, Matrix, Vector, row_blocks
from pca_core.decomposition import Decomposition
from pca_core.fit.moments import moments_and_scatter

# All of these are rules of thumb.
MAX_VARIABLES = 500  # Among more variables, one that is counted twice does not change the picture.
MAX_REPORTED = 20
# With fewer rows, or fewer values that differ from their median, variables agree by chance.
MIN_SAMPLES = 6
MIN_OFF_MEDIAN = 4
EXACT = 1e-11  # the largest 1 − R² of an exact relation
EXACT_COPY = 1e-7  # A copy is allowed more, since it may have been converted and then rounded.
MIN_COEFFICIENT = 1e-5  # the smallest standardised coefficient that counts as a term
SUM_TOLERANCE = 1e-4  # how near to ±1 the coefficients of a sum must be
# Neighbouring columns that differ by fewer steps of their last digit form a smooth curve. On such a curve,
# every column agrees with a mean of those before it.
MIN_NEIGHBOUR_GAP = 10
MIN_RANGE = 15  # A total must vary by so many times its rounding error, or it could agree by rounding alone.
# Relations are first looked for in about so many evenly spaced rows.
ROWS_FOR_MEDIANS = 2000
ROWS_FOR_TOTALS = 100
MOST_DECIMALS = 6  # Values that need more decimals are taken to be unrounded.


@dataclass(frozen=True)
class Dependence:
    """A `variable` that follows from some `others`.

    A copy may be in other units of measurement. A mean of the others counts as a combination.
    """

    variable: int
    others: tuple[int, ...]
    kind: Literal["copy", "sum", "combination"]


def dependent_variables(x: Matrix, d: Decomposition) -> list[Dependence]:
    """Return the exact linear relations among the variables, and their rounded totals and means.

    `x` is the n×p table of the numbers that `d` was fitted to, without any indicators of levels. A rounded
    total or mean is found only if it directly follows the columns that it is made of.
    """
    n, p = x.shape
    if n < MIN_SAMPLES or p > MAX_VARIABLES:
        return []
    if d.centered and d.complete:
        factor = d.axes[:p] * d.singular_values
        scatter = factor @ factor.T
        scale = d.scale
    elif (measured := moments_and_scatter(x)[1]) is not None:
        scatter = measured
        scale = np.ones(p)
    else:
        return []
    some = x[:: n // ROWS_FOR_MEDIANS + 1]
    varying = np.sum(some != np.median(some, axis=0), axis=0) >= MIN_OFF_MEDIAN
    usable = np.flatnonzero(varying & (scatter.diagonal() > 0))
    spread = np.sqrt(scatter.diagonal()[usable])
    correlation = scatter[np.ix_(usable, usable)] / spread / spread[:, None]
    exact = _exact(correlation, usable, spread * scale[usable], combinations=n - d.absorbed > len(usable) + 1)
    found = {relation.variable: relation for relation in exact}
    explained = [{relation.variable, *relation.others} for relation in found.values()]
    for relation in _rounded_totals(x, usable):
        if {relation.variable, *relation.others} not in explained:
            found.setdefault(relation.variable, relation)
    return [found[variable] for variable in sorted(found)][:MAX_REPORTED]


def _exact(correlation: Matrix, names: Indices, spread: Vector, *, combinations: bool) -> list[Dependence]:
    """Return the exact relations, by regressing each variable on those before it with the sweep operator.

    `names` has each variable's column in the table. Without `combinations`, only copies are looked for.
    """
    swept = correlation.copy()
    kept: list[int] = []
    found = []
    for j in range(len(names)):
        twins = np.flatnonzero(1 - correlation[j, :j] ** 2 < EXACT_COPY)
        if len(twins):
            found.append(Dependence(int(names[j]), (int(names[twins[0]]),), "copy"))
        elif combinations and swept[j, j] < EXACT:
            used = [i for i in kept if abs(swept[i, j]) > MIN_COEFFICIENT]
            terms = np.append(swept[used, j] * spread[j] / spread[used], -1)
            found.append(_classify(names[[*used, j]], terms))
        elif combinations:
            row = swept[j] / swept[j, j]
            swept -= np.outer(swept[:, j], row)
            swept[j] = row
            kept.append(j)
    return found


def _classify(variables: Indices, terms: Vector) -> Dependence:
    """Return the relation Σ terms × variables = constant as a sum if it is one, or else as a combination.

    A total may stand anywhere among its parts.
    """
    for side in terms < 0, terms > 0:
        if side.sum() == 1 and np.allclose(np.abs(terms), 1, rtol=SUM_TOLERANCE):
            return Dependence(int(variables[side][0]), tuple(variables[~side].tolist()), "sum")
    return Dependence(int(variables[-1]), tuple(variables[:-1].tolist()), "combination")


def _rounded_totals(x: Matrix, usable: Indices) -> list[Dependence]:
    """Return the columns that are totals or means of those just before, as a spreadsheet rounds them."""
    some = np.asarray(x[:: len(x) // ROWS_FOR_TOTALS + 1])
    found = []
    for j in usable[usable >= 2].tolist():
        column = some[:, j]
        last_digit = _last_digit(column)
        counts = np.arange(1, j + 1)
        totals = np.cumsum(some[:, j - 1 :: -1], axis=1)
        if np.abs(column - totals[:, 0]).max() < MIN_NEIGHBOUR_GAP * last_digit:
            continue
        for kind, divisors in ("sum", np.ones(j)), ("combination", counts):
            # The total and each of its terms may be off by half a last digit.
            allowed = last_digit * (1 + counts / divisors) / 2 * (1 + 1e-6)
            close = (np.abs(totals / divisors - column[:, None]).max(axis=0) <= allowed) & (counts > 1)
            for i in np.flatnonzero(close & (MIN_RANGE * allowed < np.ptp(column)))[:1].tolist():
                if all(
                    np.abs(x[rows, j - i - 1 : j].sum(axis=1) / divisors[i] - x[rows, j]).max() <= allowed[i]
                    for rows in row_blocks(*x.shape)
                ):
                    others = tuple(range(j - i - 1, j))
                    found.append(Dependence(j, others, "sum" if kind == "sum" else "combination"))
    return found


def _last_digit(column: Vector) -> float:
    """Return the value of the last decimal place that was written, or 0 if the values are unrounded."""
    for decimals in range(MOST_DECIMALS + 1):
        if np.array_equal(column.round(decimals), column):
            return 10.0**-decimals
    return 0.0
