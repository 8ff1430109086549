"""What the components say about the variables, and about columns that took no part in the fit."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, chdtrc

from pca_core.arrays import Matrix, Vector, ratio
from pca_core.decomposition import Decomposition, decompose
from pca_core.moments import moments
from pca_core.signs import signs

# All rules of thumb.
MAX_KMO_VARIABLES = 2000  # KMO inverts the whole correlation matrix, and nobody reads it for more
SINGULAR_RATIO = 1e-14  # of the last eigenvalue to the first
ROUNDING = 1e-12  # a correlation, or a row of loadings against the longest, that counts as 0
VARIMAX_TOLERANCE, FLAT_CRITERION = 1e-9, 1e-14  # in radians; a criterion that varies less gives no angle
COST_BUDGET, MIN_SWEEPS, MAX_SWEEPS, MAX_GRADIENT_STEPS = 3e7, 2, 200, 100


@dataclass(frozen=True)
class Adequacy:
    kmo: float
    bartlett_chi2: float
    bartlett_df: int
    bartlett_p: float


def contributions(d: Decomposition, k: int) -> Matrix:
    """p×k: each variable's part in each component, in percent."""
    d.check_count(k)
    return 100 * d.axes[:, :k] ** 2


def correlations(d: Decomposition, k: int) -> Matrix:
    """p×k: each variable's correlation with each component; without centring, the cosine."""
    d.check_count(k)
    return ratio(d.axes[:, :k] * d.singular_values[:k], np.sqrt(d.sum_of_squares)[:, None]).clip(-1, 1)


def cos2(d: Decomposition, k: int) -> Matrix:
    """p×k: the share of each variable that each component holds."""
    return correlations(d, k) ** 2


def communalities(d: Decomposition, k: int) -> Vector:
    """The share of each variable that the first k components hold together."""
    return np.minimum(cos2(d, k).sum(axis=1), 1)


def congruence(a: Matrix, b: Matrix) -> Matrix:
    """Tucker's coefficient, the cosine, between each column of `a` and each in `b`."""
    return ratio(a.T @ b, np.outer(np.linalg.norm(a, axis=0), np.linalg.norm(b, axis=0)))


def varimax(loadings: Matrix) -> Matrix:
    """The varimax rotation with Kaiser normalisation, sorted by variance and signed by the sign rule.

    Gradient steps do most of the work. They can stall, as on the unrotated loadings of two scaled
    variables, so it has converged only when no pair of columns gains by a rotation.
    """
    if not loadings.any():
        return loadings.copy()
    length = np.linalg.norm(loadings, axis=1)
    used = length > ROUNDING * length.max()
    normalized = loadings[used] / length[used, None]
    p, k = normalized.shape
    rotation: Matrix = np.eye(k)
    for _ in range(int(np.clip(COST_BUDGET / (p * k * k), MIN_SWEEPS, MAX_SWEEPS))):
        rotation = _gradient_ascent(normalized, rotation)
        if _jacobi_sweep(normalized, rotation) < VARIMAX_TOLERANCE:
            break
    rotated = loadings @ rotation
    rotated = rotated[:, np.argsort(-np.sum(rotated**2, axis=0), kind="stable")]
    return rotated * signs(rotated)


def _gradient_ascent(normalized: Matrix, rotation: Matrix) -> Matrix:
    """Move to the rotation nearest the criterion's gradient, for as long as that raises the criterion."""
    best, reached = rotation, -1.0
    for _ in range(MAX_GRADIENT_STEPS):
        rotated = normalized @ rotation
        excess = rotated * rotated
        excess -= excess.mean(axis=0)
        if (criterion := float(np.vdot(excess, excess))) <= reached:
            break
        best, reached = rotation, criterion
        u, _, vt = np.linalg.svd(normalized.T @ (rotated * excess))
        rotation = u @ vt
    return best


def _jacobi_sweep(normalized: Matrix, rotation: Matrix) -> float:
    """Rotate each pair of the rotation's columns in place by Kaiser's angle. Returns the largest angle."""
    columns = rotation.T @ normalized.T
    largest = 0.0
    for left, right in _round_robin(len(rotation)):
        w = (columns[left] + 1j * columns[right]) ** 2
        pull = np.mean(w * w, axis=1) - np.mean(w, axis=1) ** 2
        angle = np.where(np.abs(pull) > FLAT_CRITERION, np.angle(pull) / 4, 0)[:, None]
        for turned in columns, rotation.T:
            a, b = turned[left], turned[right]
            turned[left] = a * np.cos(angle) + b * np.sin(angle)
            turned[right] = b * np.cos(angle) - a * np.sin(angle)
        largest = max(largest, np.abs(angle).max())
    return largest


def _round_robin(k: int) -> list[tuple[list[int], list[int]]]:
    """Every pair of k columns once, in rounds within which no column appears twice."""
    rounds = []
    for total in range(k):
        if left := [i for i in range(k) if i < (total - i) % k]:
            rounds.append((left, [(total - i) % k for i in left]))
    return rounds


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
    plain_squares, partial_squares = (np.sum(np.triu(m, 1) ** 2) for m in (correlation, partial))
    if plain_squares < ROUNDING**2:  # uncorrelated variables make the measure 0/0
        return None
    chi2 = max(float(-(n - 1 - (2 * p + 5) / 6) * np.log(d.eigenvalues).sum()), 0.0)
    df = p * (p - 1) // 2
    kmo = float(plain_squares / (plain_squares + partial_squares))
    return Adequacy(kmo, chi2, df, float(chdtrc(df, chi2)))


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
