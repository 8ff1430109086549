"""Finds which component of a new fit is each component of an earlier one, by their congruence.

The fits may be of one table under two views, of two readings of a file, or of two files.
"""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Matrix, ratio
from pca_core.fit.matching import congruence, pair_components
from pca_dashboard.model.analysis import Analysis

SAME_COMPONENT = 0.85  # the customary bound on Tucker's congruence for "fairly similar"
REACH = 3  # a successor is looked for up to this many places past the last earlier component
FEWEST_SAMPLES = 10  # on fewer shared samples, some component's scores would agree by chance
FEWEST_VARIABLES = 2  # on a single shared variable, any two components are congruent
LEAST_SHARED = 0.5  # if the shared variables hold less of a component's squared loadings, it is marked down


@dataclass(frozen=True)
class Places:
    """The place of each row and each column of the earlier fit in the new fit, or −1 if it is not there."""

    rows: Indices
    columns: Indices


@dataclass(frozen=True)
class Successor:
    """The new component that was paired with an earlier one."""

    index: int
    congruence: float  # from 0 to 1
    is_mirrored: bool  # whether it faces the other way
    is_same: bool  # whether the congruence is high, and neither of the two has a better match


def successors(old: Analysis, new: Analysis, earlier: list[int], places: Places) -> dict[int, Successor]:
    """Return the successor of each of these earlier components. If the new fit has fewer, some get none."""
    if not earlier:
        return {}
    shown = new.components
    candidates = list(range(min(shown.rank, max(max(earlier) + 1 + REACH, shown.rotated))))
    by_loadings = _congruence_of_loadings(old, new, earlier, candidates, places.columns)
    by_scores = _congruence_of_scores(old, new, earlier, candidates, places.rows)
    # Loadings stay the same among other samples, and scores among other variables, so either will do.
    congruences = np.where(np.abs(by_scores) > np.abs(by_loadings), by_scores, by_loadings)
    sizes, found = np.abs(congruences), {}
    # Squared, one strong match outweighs two weak ones.
    for row, column, sign in zip(*pair_components(congruences * sizes), strict=True):
        size = float(sizes[row, column])
        is_same = size >= max(SAME_COMPONENT, sizes[row].max(), sizes[:, column].max())
        found[earlier[row]] = Successor(int(column), size, bool(sign < 0), bool(is_same))
    return found


def _congruence_of_scores(
    old: Analysis, new: Analysis, earlier: list[int], candidates: list[int], rows: Indices
) -> Matrix:
    """Return the congruences of the centred scores on the shared samples, as earlier × candidates."""
    shared = rows >= 0
    if shared.sum() < FEWEST_SAMPLES:
        return np.zeros((len(earlier), len(candidates)))
    before, now = old.components.scores(earlier)[shared], new.components.scores(candidates)[rows[shared]]
    return congruence(before - before.mean(axis=0), now - now.mean(axis=0))


def _congruence_of_loadings(
    old: Analysis, new: Analysis, earlier: list[int], candidates: list[int], columns: Indices
) -> Matrix:
    """Return the congruences of the loadings on the shared variables, as earlier × candidates."""
    shared = columns >= 0
    if shared.sum() < min(FEWEST_VARIABLES, len(columns)):
        return np.zeros((len(earlier), len(candidates)))
    if (old.view.scaling, old.view.transform) == (new.view.scaling, new.view.transform):
        before, now = old.components.loadings(earlier), new.components.loadings(candidates)
    else:  # the variables have other units in the two fits, so take the loadings as correlations
        before, now = old.components.correlations(earlier), new.components.correlations(candidates)
    markdowns = np.outer(_markdowns(before, np.flatnonzero(shared)), _markdowns(now, columns[shared]))
    return (congruence(before[shared], now[columns[shared]]) * markdowns).clip(-1, 1)


def _markdowns(loadings: Matrix, shared: Indices) -> Matrix:
    """Return a factor for each component, which is under 1 if the shared variables hold too little of it."""
    share = ratio(np.sum(loadings[shared] ** 2, axis=0), np.sum(loadings**2, axis=0))
    return np.sqrt(np.minimum(share / LEAST_SHARED, 1))
