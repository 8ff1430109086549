"""Whether the variables go together: the Kaiser–Meyer–Olkin measure, and Bartlett's test of sphericity."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, digamma, polygamma

from pca_core.arrays import Indices, Mask, Matrix, Vector, ratio
from pca_core.cancellation import checkpoint
from pca_core.decomposition import decompose
from pca_core.fit.moments import moments
from pca_core.inference import pairwise

# All of these are rules of thumb.
MAX_VARIABLES = 2000  # KMO inverts the whole correlation matrix, and nobody reads it for more variables.
SINGULAR_RATIO = 1e-14  # A matrix is singular if its last eigenvalue is under this share of its first.
ROUNDING = 1e-12  # A smaller correlation counts as 0.
# Bartlett's statistic is referred to plain χ² while its mean exceeds χ²'s by fewer standard deviations than
# this. At that point, a test at 5% rejects 6% of the time.
MAX_EXCESS = 0.1


@dataclass(frozen=True)
class Correlations:
    """The invertible correlation matrix of those variables of a table that vary, on n rows."""

    n: int
    varies: Mask  # whether each variable of the table varies, and so is in the matrix
    axes: Matrix  # the matrix's eigenvectors
    eigenvalues: Vector
    is_smoothed: bool  # whether gaps made it necessary to raise the smallest eigenvalues
    log_determinant: float  # for Bartlett's test
    related_pairs: int  # how many pairs of variables have a correlation


@dataclass(frozen=True)
class Kmo:
    """The Kaiser–Meyer–Olkin measure of sampling adequacy, for the whole table and for each variable."""

    overall: float
    by_variable: Vector  # NaN for a variable that is constant, or correlated with no other


@dataclass(frozen=True)
class Sphericity:
    """Bartlett's test of sphericity: its statistic, its degrees of freedom and its p-value."""

    chi2: float
    df: int
    p: float


def correlations(x: Matrix, estimated: Mask | None = None) -> Correlations | None:
    """Return the correlations of an n×p table's measured cells.

    The result is None unless at least two variables vary, and none is a combination of the others.
    """
    n = len(x)
    p = int((~moments(x).constant).sum())
    if not 2 <= p < n or p > MAX_VARIABLES:
        return None
    d = decompose(x, scaling="unit")
    if d.rank < p or d.eigenvalues[-1] < SINGULAR_RATIO * d.eigenvalues[0]:
        return None
    if estimated is not None:
        return _pair_by_pair(x, d.active, estimated)
    log_determinant = float(np.log(d.eigenvalues).sum())
    return Correlations(
        n, d.active, d.axes[d.active], d.eigenvalues, False, log_determinant, p * (p - 1) // 2
    )


def _pair_by_pair(x: Matrix, varies: Mask, estimated: Mask) -> Correlations:
    """Return the pairwise correlations, with 0 for two variables that were not measured together.

    Each rests on different rows, so together they may contradict each other, which shows as eigenvalues near
    or below 0. Those are raised to a floor (Knol and Berger, 1991). The floor here is the typical size of the
    error that the gaps add to the matrix, since a smaller eigenvalue is chance, and would dominate the
    inverse.
    """
    n = len(x)
    found = pairwise.pairs(x, np.flatnonzero(varies), estimated)
    r = np.nan_to_num(found.correlations)
    counts = np.maximum(found.counts, 1)
    np.fill_diagonal(r, 1)
    added_variances = (1 - r**2) ** 2 * (1 / counts - 1 / n)
    floor = max(np.sqrt(added_variances.sum() / len(r)), SINGULAR_RATIO)
    eigenvalues, axes = np.linalg.eigh(r)

    # Between unrelated variables, r on m rows has the variance 1/(m − 1). These weights bring each to the
    # 1/(n − 1) that Bartlett's test expects, which no single n could do for gaps of unequal extent.
    weighted = r * np.sqrt((counts - 1) / (n - 1))
    np.fill_diagonal(weighted, 1)
    tested = np.linalg.eigvalsh(weighted)
    return Correlations(
        n=n,
        varies=varies,
        axes=axes,
        eigenvalues=np.maximum(eigenvalues, floor),
        is_smoothed=bool(eigenvalues.min() < floor),
        log_determinant=float(np.log(np.where(tested > 0, tested, floor)).sum()),
        related_pairs=int(np.triu(~np.isnan(found.correlations), 1).sum()),
    )


def kmo(found: Correlations) -> Kmo | None:
    """Return the Kaiser–Meyer–Olkin measure, or None if a pair has no correlation or if all are 0.

    It is Σr² / (Σr² + Σa²) over the pairs of variables, where a is their partial correlation.
    """
    axes = found.axes
    p = len(found.axes)
    plain = _off_diagonal_squares((axes * found.eigenvalues) @ axes.T)
    partial = _off_diagonal_squares((axes / found.eigenvalues) @ axes.T)
    if found.related_pairs < p * (p - 1) // 2 or plain.sum() < ROUNDING**2:
        return None
    by_variable = np.full(len(found.varies), np.nan)
    by_variable[found.varies] = np.where(plain < ROUNDING**2, np.nan, ratio(plain, plain + partial))
    return Kmo(float(plain.sum() / (plain + partial).sum()), by_variable)


def _off_diagonal_squares(matrix: Matrix) -> Vector:
    """Scale a symmetric matrix to a diagonal of 1, and return each column's sum of squares without it."""
    scaled = matrix / np.sqrt(np.outer(matrix.diagonal(), matrix.diagonal()))
    np.fill_diagonal(scaled, 0)
    return np.sum(scaled**2, axis=0)


def sphericity(found: Correlations, absorbed: int = 0) -> Sphericity | None:
    """Return Bartlett's (1951) test that no two variables are correlated, or None if the rows are too few.

    `absorbed` is the number of degrees of freedom that were used up before, as by removing batches' means.
    """
    n = found.n - absorbed
    p = len(found.axes)
    df = found.related_pairs
    if n <= p or not df:
        return None
    factor = n - 1 - (2 * p + 5) / 6
    chi2 = max(-factor * found.log_determinant, 0.0)

    # With few rows for each variable, the statistic outgrows χ². The determinant is a product of independent
    # beta variables (Anderson, 2003, section 9.3), which gives the exact moments to match a scaled χ² to.
    halves = (n - np.arange(2, p + 1)) / 2
    whole = (n - 1) / 2
    related = df / (p * (p - 1) / 2)
    mean = related * factor * np.sum(digamma(whole) - digamma(halves))
    variance = related * factor**2 * np.sum(polygamma(1, halves) - polygamma(1, whole))
    if mean - df < MAX_EXCESS * np.sqrt(2 * df):
        return Sphericity(chi2, df, float(chdtrc(df, chi2)))
    return Sphericity(chi2, df, float(chdtrc(2 * mean**2 / variance, chi2 * 2 * mean / variance)))


def correlations_of_units(x: Matrix, units: Indices, estimated: Mask | None = None) -> Correlations | None:
    """Return the correlations between the units' means in an n×p table, over their measured cells.

    `units` has each row's unit. The result is None in the same cases as for `correlations`.
    """
    whole = moments(x)
    count = int(units.max()) + 1
    means = np.zeros((count, x.shape[1]))
    for column in np.flatnonzero(~whole.constant):
        checkpoint()
        rows = slice(None) if estimated is None else ~estimated[:, column]
        values = (x[rows, column] - whole.mean[column]) / whole.spread[column]
        means[:, column] = _evened_means(values, units[rows], count)
    is_empty = np.isnan(means)
    means[is_empty] = 0
    return correlations(means, is_empty if is_empty.any() else None)


def _evened_means(values: Vector, units: Indices, count: int) -> Vector:
    """Return each unit's centred mean over its standard deviation, or NaN for a unit without a value.

    A mean of few rows is noisier than one of many, and rows of unequal noise look correlated to Bartlett's
    test. The deviations are those of a one-way random-effects model, with moment estimates of its variances.
    """
    all_sizes = np.bincount(units, minlength=count)
    all_means = np.bincount(units, values, count) / np.maximum(all_sizes, 1)
    present = np.flatnonzero(all_sizes)
    sizes, means = all_sizes[present], all_means[present]
    evened = np.full(count, np.nan)
    if np.ptp(means) < ROUNDING:
        evened[present] = 0
        return evened
    within = np.sum((values - all_means[units]) ** 2) / max(len(values) - len(present), 1)
    between = max(means.var(ddof=1) - np.mean(within / sizes), 0)
    evened[present] = (means - means.mean()) / np.sqrt(between + within / sizes)
    return evened
