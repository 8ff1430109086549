"""Tests of whether groups differ in one variable at a time. None takes their spreads to be equal."""

import numpy as np
from scipy.special import fdtrc

from pca_core.arrays import Matrix, Vector, ratio
from pca_core.groups.between_groups import FEWEST_FOR_SPREAD
from pca_core.groups.group_means import GroupMeans

SOME_FREEDOM = 0.5  # Total degrees of freedom are whole but for rounding, so this tells 0 from 1.


def v_tests(found: GroupMeans) -> Matrix:
    """Return Lebart's v of each group on each variable, as a matrix of groups × p.

    For a group of m among n samples, v = (its mean − the overall mean) / √(s²/m · (n − m)/(n − 1)).
    """
    n = found.counts.sum(axis=0)
    present = np.count_nonzero(found.counts, axis=0)
    between = found.between * found.efficiencies
    variance = ratio(np.sum(found.squares + between, axis=0), found.freedoms.sum(axis=0) + present - 1)
    return np.sign(found.means - found.overall) * np.sqrt(
        ratio(between, variance * (1 - ratio(found.counts, n)))
    )


def anova_p_values(found: GroupMeans) -> Vector:
    """Return, for each of the p variables, the p-value of the hypothesis that all groups have one mean.

    The test is Brown and Forsythe's (1974), with Mehrotra's degrees of freedom (1997). For two groups it is
    Welch's t-test. Welch's own ANOVA rejects too often among many small groups.
    """
    shares = ratio(found.counts, found.counts.sum(axis=0))
    is_own = found.counts >= FEWEST_FOR_SPREAD
    pooled_freedom = found.freedoms.sum(axis=0)
    is_present = found.counts > 0
    variances = np.where(is_own, ratio(found.squares, found.freedoms), found.pooled_variances) * is_present
    expected = np.sum((1 - shares) * variances, axis=0)
    variances = ratio(variances, expected)
    # Satterthwaite's degrees of freedom, of the groups' own variances and of the pooled one.
    parts = (1 - shares) * variances
    unsteadiness = np.sum(ratio(parts**2, found.freedoms) * is_own, axis=0) + ratio(
        np.sum(parts * ~is_own, axis=0) ** 2, pooled_freedom
    )
    within = ratio(np.ones(len(expected)), unsteadiness)
    between = np.sum((1 - 2 * shares) * variances**2, axis=0) + np.sum(shares * variances, axis=0) ** 2
    observed = np.sum(found.between * found.efficiencies, axis=0)
    p = _p_values(observed, expected, ratio(np.ones(len(between)), between), within)
    return np.where(pooled_freedom >= SOME_FREEDOM, p, 1)


def level_p_values(found: GroupMeans) -> Matrix:
    """Return the p-value of each group against the rest in each variable, as a matrix of groups × p.

    It is the larger of the p-values of two t-tests. Student's rejects too often for a small group that is
    wider than the rest. Welch's does so for a group that is narrower by chance, as when a few rows all have 0
    in a rare count.
    """
    n = found.counts.sum(axis=0)
    size = found.counts
    others = n - size
    contrast = found.between * ratio(n * np.ones(size.shape), others)
    rest_squares = np.maximum(np.sum(found.squares + found.between, axis=0) - found.squares - contrast, 0)
    rest_freedom = found.freedoms.sum(axis=0) - found.freedoms + np.count_nonzero(size, axis=0) - 2
    freedom = found.freedoms + rest_freedom
    observed = contrast * found.efficiencies
    student = _p_values(observed, ratio(found.squares + rest_squares, freedom), 1, freedom)
    own = ratio(found.squares, found.freedoms) * ratio(others, n)
    rest = ratio(rest_squares, rest_freedom) * ratio(size, n)
    part = ratio(own, own + rest)
    welch_freedom = ratio(
        np.ones(size.shape), ratio(part**2, found.freedoms) + ratio((1 - part) ** 2, rest_freedom)
    )
    welch = _p_values(observed, own + rest, 1, welch_freedom)
    have_spreads = np.minimum(size, others) >= FEWEST_FOR_SPREAD
    return np.where(freedom >= SOME_FREEDOM, np.maximum(student, welch * have_spreads), 1)


def false_discovery_rates(p: Vector) -> Vector:
    """Return m p-values adjusted for their number, by Benjamini and Hochberg's method. NaN stays NaN."""
    # Nothing else needs scipy.stats, and importing it at the top would add 0.2 s to every start.
    from scipy.stats import false_discovery_control

    # scipy refuses NaN, which a variable gets if its squares overflow. It still counts among the m tests.
    is_missing = np.isnan(p)
    return np.where(is_missing, np.nan, false_discovery_control(np.where(is_missing, 0, p)))


def _p_values(observed: Matrix, expected: Matrix, between: Matrix | float, within: Matrix) -> Matrix:
    """Return the upper tail of F at observed/expected, with `between` and `within` degrees of freedom.

    Where no variation is expected, the p-value is 0 for any difference, and 1 for none.
    """
    varies = (expected > 0) & (within > 0)
    tail = fdtrc(np.where(varies, between, 1), np.where(varies, within, 1), ratio(observed, expected))
    return np.where(varies, tail, observed == 0)
