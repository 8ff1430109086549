"""What the components say about the variables, and about columns that took no part in the fit."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc

from pca_core.arrays import Matrix, Vector, ratio
from pca_core.decomposition import Decomposition


def correlations(d: Decomposition, k: int) -> Matrix:
    """Return the p×k correlations of the columns with the first k components, or cosines if uncentred."""
    d.check_count(k)
    return ratio(d.axes[:, :k] * d.singular_values[:k], np.sqrt(d.sum_of_squares)[:, None]).clip(-1, 1)


def communalities(d: Decomposition, k: int) -> Vector:
    """Return the share of each of the p columns' sum of squares that the first k components hold together."""
    return np.minimum(np.sum(correlations(d, k) ** 2, axis=1), 1)


def supplementary_correlations(values: Vector, scores: Matrix) -> Vector:
    """Return the k correlations of a column of n numbers with the n×k scores.

    Samples that lack a value take no part. A constant column has correlations of 0.
    """
    known = np.isfinite(values)
    if known.sum() < 2 or not (span := np.ptp(values[known])):
        return np.zeros(scores.shape[1])
    column = (values[known] - values[known][0]) / span
    column -= column.mean()
    centered = _centered(scores[known])
    return ratio(column @ centered, np.linalg.norm(column) * np.linalg.norm(centered, axis=0)).clip(-1, 1)


def eta_squared(codes: NDArray[np.integer], scores: Matrix) -> Vector:
    """Return η² for each column of n×k scores, which is the share of its variance between the groups.

    `codes` has the group of each of the n samples, or −1 for none.
    """
    known = codes >= 0
    if not known.any():
        return np.zeros(scores.shape[1])
    codes = codes[known]
    centered = _centered(scores[known])
    sizes = np.maximum(np.bincount(codes), 1)
    between = np.array([np.sum(np.bincount(codes, column) ** 2 / sizes) for column in centered.T])
    return np.minimum(ratio(between, np.sum(centered**2, axis=0)), 1)


def share_p_value(share: float, n: int, groups: int) -> float:
    """Return the p-value of a one-way ANOVA on n samples, given its η².

    With two groups, this is also the p-value of a correlation, given its r².
    """
    return float(betainc((n - groups) / 2, (groups - 1) / 2, 1 - share)) if n > groups else 1.0


def _centered(scores: Matrix) -> Matrix:
    shifted = scores - scores[0]
    return shifted - shifted.mean(axis=0)
