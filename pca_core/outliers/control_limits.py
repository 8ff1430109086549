"""Control limits for Hotelling's T² and for Q, the squared prediction error, under k components.

A limit that is undefined is None. A Q of NaN is that of a row with no residual to judge by, and takes no
part.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, chdtri, fdtri, ndtr, stdtrit

from pca_core.arrays import Indices, Vector
from pca_core.decomposition import Decomposition

ControlLimits = tuple[float | None, float | None]  # the limit of T², and the limit of Q

FAMILYWISE_ERROR_RATE = 0.01  # the share of normal tables that may name an outlier
# Rows are set aside at this multiple of the largest Q to expect from a fit to the quartiles, which is rough
# when rows are few. Without it, over 5% of small normal tables name an outlier (benchmarks/alarms.py).
TRIMMING_MARGIN = 1.5
# Q is skewed, so m of its values have (m − 1)/(2 + 3/h) degrees of freedom: chosen with benchmarks/alarms.py.
VALUES_PER_DF = 2
SKEW_PENALTY = 3
MIN_DF = 2
# Smaller spreads of Q are only rounding.
CONSTANT_CV2 = 1e-20  # the variance over the squared mean
TIED_IQR = 1e-9  # the interquartile range over the median
SMALLEST_TAIL = 1e-300  # A tail probability of 0 would give an infinite limit.


@dataclass(frozen=True)
class ScaledChiSquared:
    """Box's approximation g·χ²(h) to the distribution of Q, from n values."""

    g: float
    h: float
    n: int

    @property
    def mean(self) -> float:
        return self.g * self.h

    def upper_quantile(self, tail: float, skew_df: float = np.inf) -> float:
        """Return the value that is exceeded with the probability `tail`.

        If χ²(`skew_df`) is more skewed than χ²(h), its shape is used at the same mean and variance (Pearson's
        three-moment approximation).
        """
        h = min(self.h, skew_df)
        return float(self.g * (self.h + (chdtri(h, tail) - h) * np.sqrt(self.h / h)))


def fitted_limits(d: Decomposition, q: Vector, k: int, confidence: float) -> ControlLimits:
    """Return the T² and Q that a share `confidence` of the fitted rows stay under, given their n Qs."""
    _check(d, k, confidence)
    fit = _fitted_q(d, q, k)
    return _fitted_t2(d, k, confidence), fit.upper_quantile(1 - confidence) if fit else None


def outlier_limits(d: Decomposition, q: Vector, k: int) -> ControlLimits:
    """Return the T² and Q that all n fitted rows stay under in 99% of normal tables, given their n Qs.

    The error rate is shared among the rows and the two limits (Bonferroni).
    """
    d.check_count(k)
    # This far out, a few large residual eigenvalues make the tail of Q longer than Box's.
    rest = d.explained_ratio[k:] / d.explained_ratio[k:].max(initial=0)
    skew_df = np.sum(rest**2) ** 3 / np.sum(rest**3) ** 2 if len(rest) else np.inf
    tail = FAMILYWISE_ERROR_RATE / (2 * d.n_samples)
    fit = _fitted_q(d, q, k, skew_df)
    return _fitted_t2(d, k, 1 - tail), fit.upper_quantile(tail, skew_df) if fit else None


def new_row_limits(
    d: Decomposition, cv_q: Vector, k: int, confidence: float, units: Indices | None = None
) -> ControlLimits:
    """Return the T² and Q that a share `confidence` of new rows stay under.

    `cv_q` has the n values of Q from `held_out.cross_validated_q`, and `units` has the unit of each row.
    """
    _check(d, k, confidence)
    n, free = d.n_samples, d.free_samples
    t2_limit = None
    if d.centered and 0 < k <= free:
        means = n - free  # the overall mean, or one for each batch
        factor = k * (n - 1) * (n + means) / (n * (free - k + 1))
        t2_limit = float(factor * fdtri(k, free - k + 1, confidence))
    # Fitted rows that span fewer directions than they could leave no residual to measure.
    exhausted = d.complete and k == d.rank and (k < free or k == d.dimensions)
    fit = robust_fit(cv_q) if d.centered and not exhausted else None
    if fit is None:
        return t2_limit, None
    # A new row had no part in g and h, and from few rows they are rough. As in a prediction interval,
    # Student's t allows for that.
    values = fit.n if units is None else fit.n / _design_effect(cv_q, units)
    df = max((values - 1) / (VALUES_PER_DF + SKEW_PENALTY / fit.h), MIN_DF)
    tail = ndtr(-stdtrit(df, confidence) * np.sqrt(1 + 1 / values))
    return t2_limit, fit.upper_quantile(max(float(tail), SMALLEST_TAIL))


def _design_effect(q: Vector, units: Indices) -> float:
    """Return how many replicates are worth one independent value of Q (Kish's design effect)."""
    known = ~np.isnan(q)
    deviations = q[known] / q[known].mean() - 1
    of_units = np.bincount(units[known], deviations)
    return max(float(np.sum(of_units**2) / np.sum(deviations**2)), 1.0)


def _fitted_t2(d: Decomposition, k: int, confidence: float) -> float | None:
    """Return the limit of T² for fitted rows, which follow a beta distribution, or None if undefined."""
    n, free = d.n_samples, d.free_samples
    if not d.centered or not 0 < k < free:
        return None
    return float((n - 1) * free / n * betaincinv(k / 2, (free - k) / 2, confidence))


def _fitted_q(d: Decomposition, q: Vector, k: int, skew_df: float = np.inf) -> ScaledChiSquared | None:
    """Return the distribution of the fitted rows' Q, or None if uncentred or if no residual is left."""
    if not d.centered or (d.complete and k == d.rank):
        return None
    return robust_fit(q, skew_df)


def robust_fit(q: Vector, skew_df: float = np.inf) -> ScaledChiSquared | None:
    """Return the g·χ²(h) with the mean and variance of the ordinary ones among n values of Q.

    Far values are set aside first, since one gross error would be nearly all the variance. The result is None
    if fewer than two values are left, or if they do not vary.
    """
    q = q[~np.isnan(q)]
    if len(q) > 1 and (rough := _fit_to_quartiles(q)):
        q = q[q <= TRIMMING_MARGIN * rough.upper_quantile(FAMILYWISE_ERROR_RATE / len(q), skew_df)]
    if len(q) < 2 or not (mean := q.mean()) > 0:
        return None
    relative_variance = float(np.var(q / mean, ddof=1))
    if relative_variance < CONSTANT_CV2:
        return None
    return ScaledChiSquared(mean * relative_variance / 2, 2 / relative_variance, len(q))


def _fit_to_quartiles(q: Vector) -> ScaledChiSquared | None:
    """Return a rough distribution from the quartiles of Q, or None if ties make them useless.

    The interquartile range over the median gives h, and the median then gives g.
    """
    lower, median, upper = np.quantile(q, [0.25, 0.5, 0.75])
    if not upper - lower > TIED_IQR * median > 0:
        return None
    candidates = np.geomspace(1e6, 0.5, 100)  # In this order the relative range rises, as np.interp needs.
    ranges = (chdtri(candidates, 0.25) - chdtri(candidates, 0.75)) / chdtri(candidates, 0.5)
    h = float(np.interp((upper - lower) / median, ranges, candidates))
    return ScaledChiSquared(median / chdtri(h, 0.5), h, len(q))


def _check(d: Decomposition, k: int, confidence: float) -> None:
    d.check_count(k)
    if not 0 < confidence < 1:
        raise ValueError(f"The confidence must be between 0 and 1, not {confidence}.")
