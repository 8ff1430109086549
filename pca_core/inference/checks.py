"""Finding the one variable, the few samples or the rare levels that make a component by themselves."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Mask, Matrix
from pca_core.decomposition import Decomposition

# These rules of thumb keep the checks silent on the sound tables of tests/pca_core/inference/test_checks.py.

# A dominant variable holds this share of the total sum of squares, and so many times that of the next.
DOMINANT_SHARE = 0.75
DOMINANT_RATIO = 10

MIN_FOR_INFLUENCE = 8  # samples
# "A few samples" are one in SAMPLES_PER_INFLUENTIAL, but at least 1 and at most MAX_INFLUENTIAL.
MAX_INFLUENTIAL = 5
SAMPLES_PER_INFLUENTIAL = 20
INFLUENTIAL_SHARE = 0.5  # the share of a component's variance that they hold together
INFLUENTIAL_SHARE_EACH = 0.05  # the share that each must hold to be named
INFLUENTIAL_SDS = 6  # how far out they lie, in standard deviations of the other samples' scores
COMPONENTS_AT_ONCE = 10  # Scores are computed for so many components at a time, to bound the memory.

RARE_SHARE = 0.02  # A level with less than this share of the samples is rare.
# A level with less than SMALL_SHARE of the samples is rare if it makes LEVEL_CONTRIBUTION of a component.
SMALL_SHARE = 0.05
LEVEL_CONTRIBUTION = 0.25


@dataclass(frozen=True)
class Dominance:
    """A variable that holds most of the total sum of squares, and its share."""

    variable: int
    share_of_total: float


@dataclass(frozen=True)
class Influence:
    """A component that is mostly the work of a few rows."""

    component: int
    rows: tuple[int, ...]  # the most influential first
    share: float  # the share of the component's variance that those rows hold


def dominant_variable(d: Decomposition) -> Dominance | None:
    """Return the variable that holds most of the total, and far more than any other, or None.

    That comes from its units of measurement, so variables that are scaled to a variance of 1 have none.
    """
    if d.scaling == "unit" or d.active.sum() < 2:
        return None
    second, first = np.argsort(d.sum_of_squares)[-2:]
    if d.is_level[first]:
        return None
    share = d.sum_of_squares[first] / d.total
    if share < DOMINANT_SHARE or d.sum_of_squares[first] < DOMINANT_RATIO * d.sum_of_squares[second]:
        return None
    return Dominance(int(first), float(share))


def influential_samples(x: Matrix, d: Decomposition, k: int) -> Influence | None:
    """Return the first of k components that is mostly the work of a few far-out samples, or None.

    `x` is the n×p table that `d` was fitted to.
    """
    d.check_count(k)
    n = len(x)
    if n < MIN_FOR_INFLUENCE:
        return None
    few = int(np.clip(n // SAMPLES_PER_INFLUENTIAL, 1, MAX_INFLUENTIAL))
    for start in range(0, k, COMPONENTS_AT_ONCE):
        components = range(start, min(start + COMPONENTS_AT_ONCE, k))
        for component, scores in zip(components, d.scores(x, components).T, strict=True):
            squares = (scores / d.singular_values[component]) ** 2
            top = np.argpartition(squares, -few)[-few:]
            top = top[np.argsort(-squares[top], kind="stable")]
            held = np.cumsum(squares[top])
            others = np.maximum(1 - held, 0) / (n - 1 - np.arange(1, few + 1))
            fires = np.flatnonzero((held > INFLUENTIAL_SHARE) & (squares[top] > INFLUENTIAL_SDS**2 * others))
            if len(fires):
                count = int(np.sum(squares[top[: fires[-1] + 1]] > INFLUENTIAL_SHARE_EACH))
                return Influence(component, tuple(top[:count].tolist()), float(held[count - 1]))
    return None


def rare_levels(d: Decomposition, k: int) -> Mask:
    """Return a mask of the p columns that are rare levels of categories.

    Such a level has so few samples that it could make a component, or is small and does make much of one of
    the first k.
    """
    makes_one = np.max(d.axes[:, :k] ** 2, axis=1) >= LEVEL_CONTRIBUTION
    shares = d.origin  # The mean of a level's indicator is its share of the samples.
    has_one_sample = shares * d.n_samples < 1.5
    is_rare = (shares < RARE_SHARE) | has_one_sample | (makes_one & (shares < SMALL_SHARE))
    return d.is_level & d.active & is_rare
