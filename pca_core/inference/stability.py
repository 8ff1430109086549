"""How much the components would change with another draw of samples: a bootstrap over the rows."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from scipy.special import chdtri, stdtrit

from pca_core.arrays import Indices, Mask, Matrix, Progress, Vector, no_progress, ratio, row_blocks
from pca_core.decomposition import Decomposition
from pca_core.fit.lanczos import OVERSAMPLING
from pca_core.fit.matching import pair_components
from pca_core.fit.rotation import Rotation, rotate_like
from pca_core.inference.resampling import (
    Refit,
    products_of_rows,
    refit_from_products,
    refit_nearby,
    sums_and_products,
)

# Beyond these two bounds, the intervals' coverage leaves the range of 90 to 99% in benchmarks/intervals.py.
MIN_SAMPLES = 10
MAX_VARIABLES_PER_SAMPLE = 2
# These two are conventions.
CONFIDENCE = 0.95
EQUALITY_SIGNIFICANCE = 0.01
# The rest are rules of thumb that bound time and memory.
MAX_COVARIANCE_CELLS = 2_000_000
REPLICATES = 400
WIDE_REPLICATES = 200  # for a table with more than WIDE_VARIABLES
WIDE_VARIABLES = 100
# A table with more rows or more variables is resampled in bundles of rows.
MAX_DIRECT_ROWS = 2000
MAX_DIRECT_VARIABLES = 320
MIN_BUNDLES = 100
MAX_BUNDLES = 500
BUNDLE_CELLS = 1e7  # The bundles' cross-products may hold so many cells, or half as many as the table.
# Where those would not fit, as many resamples are made as COST_BUDGET operations allow.
COST_BUDGET = 2e10
MIN_REPLICATES = 30


@dataclass(frozen=True)
class Stability:
    """The bootstrap's 95% intervals for the loadings and the explained variance of k components."""

    loadings_low: Matrix  # p×k
    loadings_high: Matrix
    ratio_low: Vector  # the k shares of explained variance
    ratio_high: Vector
    unrotated_ratios: Matrix  # 2×k: the low and the high ends, as a scree plot needs them
    replicates: int  # the number of resamples
    loadings_covariance: Matrix | None  # p×k×k, or None if that would be too large


class Obstacle(Enum):
    """Why the bootstrap's intervals cannot be trusted for a table."""

    TOO_FEW_SAMPLES = auto()  # fewer than MIN_SAMPLES
    TOO_MANY_VARIABLES = auto()  # more than MAX_VARIABLES_PER_SAMPLE for each sample


def obstacle_to_intervals(n: int, p: int) -> Obstacle | None:
    """Return why intervals from n independent samples or units could not be trusted, or None if they can."""
    if n < MIN_SAMPLES:
        return Obstacle.TOO_FEW_SAMPLES
    if p > MAX_VARIABLES_PER_SAMPLE * n:
        return Obstacle.TOO_MANY_VARIABLES
    return None


def bootstrap(
    x: Matrix,
    d: Decomposition,
    k: int,
    *,
    rotation: Rotation | None = None,
    units: Indices | None = None,
    estimated: Mask | None = None,
    progress: Progress = no_progress,
) -> Stability:
    """Return 95% intervals for the shares and the loadings of the first k components of an n×p table.

    `obstacle_to_intervals` says where they can be trusted. With a `rotation` of the first few components,
    those of every resample are rotated too, and matched to them. The rows of one of the `units` are drawn
    together, and the `estimated` cells count for less than the measured ones.

    An interval is the estimate ± t times the resamples' root mean squared distance from it. Unlike
    percentiles, that needs few resamples, and does not double the bias of a leading eigenvalue.
    """
    if not 1 <= k <= d.rank:
        raise ValueError(f"The number of components must be from 1 to {d.rank}, not {k}.")
    p = x.shape[1]
    rotated = len(rotation.matrix) if rotation else 0
    # A few more components are followed, since a resample may put them in another order.
    followed = min(max(k, rotated) + OVERSAMPLING, d.rank)
    resampled = x if estimated is None else _with_noise_in_estimates(x, d, estimated)
    if units is None:
        units = np.arange(len(x))
    drawn, count, refit_for = _resampler(resampled, d, followed, units)
    rng = np.random.default_rng(0)
    original = d.leading_loadings(rotated)

    def measured(plain: Matrix, kept: Matrix, turn: Rotation | None, total: float) -> tuple[Matrix, Matrix]:
        """Return the p×k loadings as they are shown, and 2×k shares: as shown, and unrotated.

        `plain` has the k unrotated loadings, and `kept` has those that the rotation `turn` applies to.
        """
        shown = plain.copy()
        variances = np.tile(np.sum(plain**2, axis=0), (2, 1))
        if turn:
            shown[:, :rotated] = kept @ turn.matrix[:, :k]
            variances[0, :rotated] = turn.variances(kept)[:k]
        return shown, ratio(variances, total)

    loadings, shares = measured(d.leading_loadings(k), original, rotation, d.total / (d.n_samples - d.ddof))
    sums = np.zeros((p, k))
    squares = np.zeros((p, k))
    share_squares = np.zeros((2, k))
    products = np.zeros((p, k, k)) if p * k * k <= MAX_COVARIANCE_CELLS else None
    for i in range(count):
        refit = refit_for(np.bincount(rng.integers(drawn, size=drawn), minlength=drawn).astype(float))
        every = refit.axes * np.sqrt(refit.eigenvalues) * d.active[:, None]
        overlap = d.axes[:, :followed].T @ refit.axes
        # Components are paired by the variance that they share, which is the square of their congruence.
        _, match, signs = pair_components(overlap * np.abs(overlap))
        matched = every[:, match[:k]] * signs[:k]
        kept = every[:, :rotated]
        turn = rotate_like(kept, original, rotation) if rotation else None
        new_loadings, new_shares = measured(matched, kept, turn, refit.total_variance)
        error = new_loadings - loadings
        sums += error
        squares += error**2
        share_squares += (new_shares - shares) ** 2
        if products is not None:
            products += error[:, :, None] * error[:, None, :]
        progress((i + 1) / count)

    # Resampling n units understates a variance by (n − 1)/n, and counts their estimated cells as evidence.
    width = stdtrit(min(drawn, count) - 1, (1 + CONFIDENCE) / 2) * np.sqrt(drawn / (drawn - 1) / count)
    known = np.ones(p) if estimated is None else 1 - estimated.mean(axis=0)
    margin = width * np.sqrt(squares / known[:, None])
    share_margin = width * np.sqrt(share_squares / known.mean())
    are_correlations = d.centered and d.scaling == "unit" and not (rotation and rotation.is_oblique)
    bound = 1.0 if are_correlations else np.inf
    low = np.maximum(shares - share_margin, 0)
    high = np.maximum(np.minimum(shares + share_margin, 1), shares)
    if products is not None:
        products = (products - sums[:, :, None] * sums[:, None, :] / count) / (count - 1)
        products /= known[:, None, None]
    return Stability(
        loadings_low=np.minimum(np.maximum(loadings - margin, -bound), loadings),
        loadings_high=np.maximum(np.minimum(loadings + margin, bound), loadings),
        ratio_low=low[0],
        ratio_high=high[0],
        unrotated_ratios=np.array([low[1], high[1]]),
        replicates=count,
        loadings_covariance=products,
    )


def _with_noise_in_estimates(x: Matrix, d: Decomposition, estimated: Mask) -> Matrix:
    """Return a copy in which each variable's estimated cells vary as much as its measured ones.

    Estimates lie on the components, and make them look stronger. Resamples of this copy lie about where the
    complete table's would, so an interval reaches that far.
    """
    rng = np.random.default_rng(2)
    noisy = x.copy()
    of_all, of_estimates = np.zeros((2, x.shape[1]))
    centre, gaps = x.mean(axis=0), estimated.sum(axis=0)
    for rows in row_blocks(*x.shape):
        squares = ((x[rows] - centre) / d.scale) ** 2
        of_all += squares.sum(axis=0)
        of_estimates += np.sum(squares, axis=0, where=estimated[rows])
    lacking = ratio(of_all - of_estimates, len(x) - gaps) - ratio(of_estimates, gaps)
    deviations = np.sqrt(np.maximum(lacking, 0)) * d.scale
    for rows in row_blocks(*x.shape):
        block = noisy[rows]
        cells = np.nonzero(estimated[rows])
        block[cells] += rng.standard_normal(len(cells[0])) * deviations[cells[1]]
    return noisy


def _resampler(
    x: Matrix, d: Decomposition, k: int, units: Indices
) -> tuple[int, int, Callable[[Vector], Refit]]:
    """Return the number of units or bundles to draw from, the number of resamples, and a function.

    The function takes how often each was drawn, and returns the fit of k components to that resample.
    """
    n, p = x.shape
    unit_count = int(units.max()) + 1
    count = REPLICATES if p <= WIDE_VARIABLES else WIDE_REPLICATES
    if n <= MAX_DIRECT_ROWS and p <= MAX_DIRECT_VARIABLES:
        z = d.standardize(x)
        return (
            unit_count,
            count,
            lambda counts: refit_from_products(d, sums_and_products(z, counts[units]), k),
        )
    # Units are dealt at random into bundles, and the bundles resampled: their sums vary as the units' do.
    bundles = int(min(max(BUNDLE_CELLS, x.size / 2) / p**2, MAX_BUNDLES, unit_count))
    if bundles >= min(MIN_BUNDLES, unit_count):
        bundle_of = np.empty(unit_count, np.intp)
        for i, bundle in enumerate(np.array_split(np.random.default_rng(1).permutation(unit_count), bundles)):
            bundle_of[bundle] = i
        members = np.split(
            np.argsort(bundle_of[units], kind="stable"), np.bincount(bundle_of[units]).cumsum()
        )
        products = np.empty((bundles, p + 1, p + 1))
        for i in range(bundles):
            products[i] = products_of_rows(x, d, members[i])
        return bundles, count, lambda counts: refit_from_products(d, np.tensordot(counts, products, 1), k)
    count = int(np.clip(COST_BUDGET / (x.size * (k + 10)), MIN_REPLICATES, count))
    return unit_count, count, lambda counts: refit_nearby(x, d, counts[units], k)


def interchangeable(
    x: Matrix, d: Decomposition, k: int, *, units: Indices | None = None, measured_share: float = 1.0
) -> list[list[int]]:
    """Return the runs of components, among the first k + 1, in which no eigenvalue can be told from the next.

    This is Anderson's test that two eigenvalues are equal, at a significance of 1%. It is weakened where the
    n×p table has heavy tails, where the rows of one of the `units` repeat each other, and where only a
    `measured_share` of the cells was measured.
    """
    if k == d.rank and not d.complete:
        d = d.refit(x, k + 1)
    count = min(k + 1, d.rank)
    shares = d.explained_ratio[:count]
    scores = d.scores(x, count) / d.singular_values[:count]
    a = shares[:-1]
    b = shares[1:]
    inflation = [_inflation(scores[:, j], scores[:, j + 1], units) for j in range(count - 1)]
    evidence = d.free_samples * measured_share**2 / np.maximum(inflation, 1)
    statistic = evidence * np.log1p((a - b) ** 2 / (4 * a * b))
    runs: list[list[int]] = []
    for i in np.flatnonzero(statistic < chdtri(2, EQUALITY_SIGNIFICANCE)).tolist():
        if runs and runs[-1][-1] == i:
            runs[-1].append(i + 1)
        else:
            runs.append([i, i + 1])
    return runs


def _inflation(first: Vector, second: Vector, units: Indices | None) -> float:
    """Return how much more two components' covariance matrix varies than that of independent normal rows.

    The scores have length 1. Squared as a complex number, a row is what it adds to that matrix's departure
    from a circle, so rows that repeat each other add up.
    """
    departures = (first + 1j * second) ** 2
    of_rows = float(np.sum(np.abs(departures) ** 2))
    if units is None:
        return len(first) * of_rows / 8
    of_units = np.bincount(units, departures.real) ** 2 + np.bincount(units, departures.imag) ** 2
    return len(first) * max(of_rows, of_units.sum() * len(of_units) / (len(of_units) - 1)) / 8
