"""Collinearity: variables that add nothing, because they are copies, sums or combinations of others."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_core.arrays import Indices, Matrix, Vector, row_blocks
from pca_core.decomposition import Decomposition
from pca_core.fit.moments import moments_and_scatter

# All rules of thumb.
MAX_VARIABLES = 500  # among more, one that is counted twice does not change the picture
MAX_REPORTED = 20
MIN_SAMPLES, MIN_OFF_MEDIAN = 6, 4  # with fewer rows, or values off their median, variables agree by chance
EXACT, EXACT_COPY = 1e-11, 1e-7  # the largest 1 − R²; a copy in other units may have been rounded
MIN_COEFFICIENT, SUM_TOLERANCE = 1e-5, 1e-4  # a standardised term that counts; how near ±1 those of a sum are
MIN_NEIGHBOUR_GAP = 10  # in last digits: closer neighbours are a smooth curve, on which any mean agrees
MIN_RANGE = 15  # times its rounding error, so that a total agrees by more than rounding


@dataclass(frozen=True)
class Dependence:
    variable: int
    others: tuple[int, ...]
    kind: Literal["copy", "sum", "combination"]  # a copy may be in other units; a mean is a combination


def dependent_variables(x: Matrix, d: Decomposition) -> list[Dependence]:
    """Exact linear relations, and totals or means of neighbouring columns up to their rounding.

    `x` holds the fit's numbers, without any levels.
    """
    n, p = x.shape
    if n < MIN_SAMPLES or p > MAX_VARIABLES:
        return []
    if d.centered and d.complete:
        factor = d.axes[:p] * d.singular_values
        scatter, scale = factor @ factor.T, d.scale
    elif (measured := moments_and_scatter(x)[1]) is not None:
        scatter, scale = measured, np.ones(p)
    else:
        return []
    some = x[:: n // 2000 + 1]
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
    """Regress each variable on those before it, with the sweep operator on the correlation matrix."""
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
    """From Σ terms × variables = constant. A total may stand anywhere among its parts."""
    for side in terms < 0, terms > 0:
        if side.sum() == 1 and np.allclose(np.abs(terms), 1, rtol=SUM_TOLERANCE):
            return Dependence(int(variables[side][0]), tuple(variables[~side].tolist()), "sum")
    return Dependence(int(variables[-1]), tuple(variables[:-1].tolist()), "combination")


def _rounded_totals(x: Matrix, usable: Indices) -> list[Dependence]:
    """Totals and means of the columns just before, as a spreadsheet would have added and rounded them."""
    some = np.asarray(x[:: len(x) // 100 + 1])
    found = []
    for j in usable[usable >= 2].tolist():
        column = some[:, j]
        unit = _last_digit(column)
        counts = np.arange(1, j + 1)
        totals = np.cumsum(some[:, j - 1 :: -1], axis=1)
        if np.abs(column - totals[:, 0]).max() < MIN_NEIGHBOUR_GAP * unit:
            continue
        for kind, divisors in ("sum", np.ones(j)), ("combination", counts):
            allowed = unit * (1 + counts / divisors) / 2 * (1 + 1e-6)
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
    """The place of the last decimal that the values were written with, or 0 if they were not rounded."""
    for decimals in range(7):
        if np.array_equal(column.round(decimals), column):
            return 10.0**-decimals
    return 0.0
