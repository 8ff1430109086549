"""Finds which component of a new fit is each component of an earlier one, by their congruence.

The fits may be of one table under two views, of two readings of a file, or of two files.
"""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Mask, Matrix, Vector, ratio
from pca_core.fit.matching import congruence, pair_components
from pca_dashboard.model.analysis import Analysis

SAME_COMPONENT = 0.85  # the customary bound on Tucker's congruence for "fairly similar"
REACH = 3  # a successor is looked for up to this many places past the last earlier component
FEWEST_SAMPLES = 10  # on fewer shared samples, some component's scores would agree by chance
FEWEST_VARIABLES = 2  # on a single shared variable, any two components are congruent
# A congruence is marked down if the shared variables hold less than this share of a component's squared
# loadings. Among the same samples every variable counts, since any that differ were changed on purpose.
LEAST_SHARED = 1.0
LEAST_SHARED_BETWEEN_FILES = 0.5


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
    by_loadings = _congruence_of_loadings(old, new, earlier, candidates, places)
    by_scores = _congruence_of_scores(old, new, earlier, candidates, places.rows)
    # Loadings stay the same among other samples, and scores among other variables, so either will do.
    congruences = np.where(np.abs(by_scores) > np.abs(by_loadings), by_scores, by_loadings)
    sizes = np.abs(congruences)
    best = np.maximum(sizes.max(axis=1, keepdims=True), sizes.max(axis=0))
    is_same = (sizes >= SAME_COMPONENT) & (sizes == best)
    # Two components that are the same must stay a pair, so they outweigh all the other pairs together.
    agreement = np.where(is_same, 2 * len(earlier) * congruences, congruences)
    found = {}
    for row, column, sign in zip(*pair_components(agreement), strict=True):
        pair = row, column
        found[earlier[row]] = Successor(int(column), float(sizes[pair]), bool(sign < 0), bool(is_same[pair]))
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
    old: Analysis, new: Analysis, earlier: list[int], candidates: list[int], places: Places
) -> Matrix:
    """Return the congruences of the loadings on the shared variables, as earlier × candidates."""
    columns = places.columns
    shared = columns >= 0
    if shared.sum() < min(FEWEST_VARIABLES, len(columns)):
        return np.zeros((len(earlier), len(candidates)))
    if (places.rows >= 0).any():
        # An edit can change the variables' scaling, which leaves their correlations comparable.
        before, now = old.components.correlations(earlier), new.components.correlations(candidates)
        least = LEAST_SHARED
    else:
        before, now = old.components.loadings(earlier), new.components.loadings(candidates)
        least = LEAST_SHARED_BETWEEN_FILES
    markdowns = np.outer(_markdowns(before, shared, least), _markdowns(now, columns[shared], least))
    return (congruence(before[shared], now[columns[shared]]) * markdowns).clip(-1, 1)


def _markdowns(loadings: Matrix, shared: Mask | Indices, least: float) -> Vector:
    """Return a factor for each component, which is under 1 if the shared variables hold too little of it."""
    share = ratio(np.sum(loadings[shared] ** 2, axis=0), np.sum(loadings**2, axis=0))
    return np.sqrt(np.minimum(share / least, 1))
