"""What the components say about the variables, and about columns that took no part in the fit."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc

from pca_core.arrays import Matrix, Vector, ratio
from pca_core.decomposition import Decomposition


def correlations(d: Decomposition, k: int) -> Matrix:
    """p×k: each variable's correlation with each component; without centring, the cosine."""
    d.check_count(k)
    return ratio(d.axes[:, :k] * d.singular_values[:k], np.sqrt(d.sum_of_squares)[:, None]).clip(-1, 1)


def communalities(d: Decomposition, k: int) -> Vector:
    """The share of each column that the first k components hold together."""
    return np.minimum(np.sum(correlations(d, k) ** 2, axis=1), 1)


def supplementary_correlations(values: Vector, scores: Matrix) -> Vector:
    """A numeric column's correlation with each component, over the samples that have it; 0 if constant."""
    known = np.isfinite(values)
    if known.sum() < 2 or not (span := np.ptp(values[known])):
        return np.zeros(scores.shape[1])
    column = (values[known] - values[known][0]) / span
    column -= column.mean()
    centered = _centered(scores[known])
    return ratio(column @ centered, np.linalg.norm(column) * np.linalg.norm(centered, axis=0)).clip(-1, 1)


def eta_squared(codes: NDArray[np.integer], scores: Matrix) -> Vector:
    """η²: the share of each component's variance that lies between the groups. Code −1 is no group."""
    known = codes >= 0
    if not known.any():
        return np.zeros(scores.shape[1])
    codes, centered = codes[known], _centered(scores[known])
    sizes = np.maximum(np.bincount(codes), 1)
    between = np.array([np.sum(np.bincount(codes, column) ** 2 / sizes) for column in centered.T])
    return np.minimum(ratio(between, np.sum(centered**2, axis=0)), 1)


def share_p_value(share: float, n: int, groups: int) -> float:
    """The p-value of one-way ANOVA, from its η². With two groups, it is also that of a correlation's r²."""
    return float(betainc((n - groups) / 2, (groups - 1) / 2, 1 - share)) if n > groups else 1.0


def _centered(scores: Matrix) -> Matrix:
    shifted = scores - scores[0]
    return shifted - shifted.mean(axis=0)
