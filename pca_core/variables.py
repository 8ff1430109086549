"""What the components say about the variables, and about columns that took no part in the fit."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, chdtrc

from pca_core.arrays import Matrix, Vector, ratio
from pca_core.decomposition import Decomposition, decompose
from pca_core.moments import moments

# All rules of thumb.
MAX_KMO_VARIABLES = 2000  # KMO inverts the whole correlation matrix, and nobody reads it for more
SINGULAR_RATIO = 1e-14  # of the last eigenvalue to the first
ROUNDING = 1e-12  # a correlation that counts as 0


@dataclass(frozen=True)
class Adequacy:
    kmo: float
    variable_kmo: Vector  # NaN for a constant one, or one that is correlated with no other
    bartlett_chi2: float
    bartlett_df: int
    bartlett_p: float


def correlations(d: Decomposition, k: int) -> Matrix:
    """p×k: each variable's correlation with each component; without centring, the cosine."""
    d.check_count(k)
    return ratio(d.axes[:, :k] * d.singular_values[:k], np.sqrt(d.sum_of_squares)[:, None]).clip(-1, 1)


def communalities(d: Decomposition, k: int) -> Vector:
    """The share of each column that the first k components hold together."""
    return np.minimum(np.sum(correlations(d, k) ** 2, axis=1), 1)


def congruence(a: Matrix, b: Matrix) -> Matrix:
    """Tucker's coefficient, the cosine, between each column of `a` and each in `b`."""
    return ratio(a.T @ b, np.outer(np.linalg.norm(a, axis=0), np.linalg.norm(b, axis=0)))


def adequacy(x: Matrix) -> Adequacy | None:
    """The Kaiser–Meyer–Olkin measure and Bartlett's test of sphericity, constant variables aside.

    None unless the correlation matrix of at least two variables can be inverted.
    """
    p = int((~moments(x).constant).sum())
    n = len(x)
    if not 2 <= p < n or p > MAX_KMO_VARIABLES:
        return None
    d = decompose(x, scaling="unit")
    if d.rank < p or d.eigenvalues[-1] < SINGULAR_RATIO * d.eigenvalues[0]:
        return None
    axes = d.axes[d.active]
    correlation, inverse = (axes * d.eigenvalues) @ axes.T, (axes / d.eigenvalues) @ axes.T
    partial = inverse / np.sqrt(np.outer(inverse.diagonal(), inverse.diagonal()))
    plain_squares, partial_squares = (
        np.sum((m - np.diag(m.diagonal())) ** 2, axis=0) for m in (correlation, partial)
    )
    if plain_squares.sum() < ROUNDING**2:  # uncorrelated variables make the measure 0/0
        return None
    chi2 = max(float(-(n - 1 - (2 * p + 5) / 6) * np.log(d.eigenvalues).sum()), 0.0)
    df = p * (p - 1) // 2
    both, each = plain_squares + partial_squares, np.full(x.shape[1], np.nan)
    each[d.active] = np.where(plain_squares < ROUNDING**2, np.nan, ratio(plain_squares, both))
    return Adequacy(float(plain_squares.sum() / both.sum()), each, chi2, df, float(chdtrc(df, chi2)))


def supplementary_correlations(values: Vector, scores: Matrix) -> Vector:
    """A numeric column's correlation with each component, over the samples that have it; 0 if constant."""
    known = np.isfinite(values)
    if known.sum() < 2 or not (span := np.ptp(values[known])):
        return np.zeros(scores.shape[1])
    column = (values[known] - values[known][0]) / span
    column -= column.mean()
    centered = _centered(scores[known])
    return ratio(column @ centered, np.linalg.norm(column) * np.linalg.norm(centered, axis=0)).clip(-1, 1)


def group_shares(codes: NDArray[np.integer], scores: Matrix) -> Vector:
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
