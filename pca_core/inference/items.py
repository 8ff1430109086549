"""A questionnaire's items: which variables are ratings, and how well they add up to summed scores."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Mask, Matrix, Vector, ratio, row_blocks
from pca_core.decomposition import Decomposition
from pca_core.inference import pairwise
from pca_core.prepare.table_kinds import has_uneven_totals

# Howard's (2016) rule: an item loads 0.40 or more, and any other loading is under 0.30 or 0.20 below that.
PRIMARY = 0.4
SECONDARY = 0.3
GAP = 0.2
# These rules of thumb say what is taken for a questionnaire.
LOWEST = -5  # the lowest answer on a rating scale
HIGHEST = 11  # the highest answer on a rating scale
SLIDER = 100  # the highest answer instead, if half of the variables end exactly here
FEWEST_ITEMS = 3
ITEM_SHARE = 0.6  # the share of all the variables that must be items
WHOLE_SHARE = 0.9  # So many of an item's answers are whole numbers. Others may be means that filled gaps.
MOST_PAIRED = 1000  # With gaps, every pair of a sum's items is looked at. No real sum has this many items.
CANCELLED = 1e-12  # A sum whose variance is under this share of its items' is constant.


@dataclass(frozen=True)
class RatingScale:
    """The lowest and the highest answer of a rating scale, and the variables that are items."""

    low: float
    high: float
    is_item: Mask  # whether each variable is an item


def rating_scale(x: Matrix) -> RatingScale | None:
    """Return the rating scale on which most variables of an n×p table are answers, or None.

    Items on a second rating scale are items too. A lone 0/1 or 1/2 column among longer rating scales is a
    code, and no item. NaN is allowed.
    """
    if has_uneven_totals(x):  # In a table of counts, the rare things would pass for items scored 0 or 1.
        return None
    low, high = np.fmin.reduce(x), np.fmax.reduce(x)
    whole = (x % 1 == 0).sum(axis=0) >= WHOLE_SHARE * np.isfinite(x).sum(axis=0)
    highest = SLIDER if 2 * np.sum(high == SLIDER) >= len(high) else HIGHEST
    is_item = whole & (low >= LOWEST) & (high <= highest)
    if is_item.sum() < max(FEWEST_ITEMS, ITEM_SHARE * len(high)):
        return None
    bottom, _ = _commonest(low[is_item])
    top, reaching = _commonest(high[is_item])
    if 2 * reaching < is_item.sum():  # Small counts have no common top.
        return None
    binary_among_longer = (high - low == 1) & (top - bottom > 2)
    out_of_range = (low < bottom - 1) | (high > top + 1)
    for unusual in binary_among_longer, out_of_range:
        # Enough such variables are items on a second rating scale. Fewer are something else.
        if np.sum(unusual & is_item) < FEWEST_ITEMS:
            is_item &= ~unusual
    return RatingScale(bottom, top, is_item)


def _commonest(values: Vector) -> tuple[float, int]:
    """Return the commonest value, and how often it occurs."""
    found, counts = np.unique(values, return_counts=True)
    return float(found[counts.argmax()]), int(counts.max())


def scoring_key(loadings: Matrix) -> Matrix:
    """Return the p×k scoring key of p×k loadings.

    Each variable has the sign of its loading under the component on which it loads most, and 0 elsewhere.
    """
    is_largest = np.abs(loadings).argmax(axis=1)[:, None] == np.arange(loadings.shape[1])
    return np.asarray(np.sign(loadings) * is_largest)


def cronbach_alphas(x: Matrix, key: Matrix, estimated: Mask | None = None) -> Vector:
    """Return Cronbach's (1951) α of each of the k sums that a p×k `key` makes of an n×p table.

    For m items with the mean variance v and the mean covariance c, it is m·c / (v + (m − 1)·c). It is NaN for
    fewer than two items, and for a sum that is constant. The `estimated` cells take no part.
    """
    m = np.abs(key).sum(axis=0)
    if estimated is None:
        variances, covariances = _mean_moments(x, key)
    else:
        variances, covariances = np.transpose([_mean_measured_moments(x, one, estimated) for one in key.T])
    of_sums = variances + (m - 1) * covariances
    # Covariances that rest on different rows can exceed the variances, as those of complete rows cannot.
    alphas = np.minimum(ratio(m * covariances, of_sums), 1)
    return np.where((m > 1) & (of_sums > CANCELLED * variances), alphas, np.nan)


def _mean_moments(x: Matrix, key: Matrix) -> tuple[Vector, Vector]:
    """Return the mean variance and the mean covariance of each sum's items, without a p×p matrix.

    The covariance follows from the variance of the sum.
    """
    mean = x.mean(axis=0)
    of_items = np.zeros(len(key))
    of_sums = np.zeros(key.shape[1])
    for rows in row_blocks(*x.shape):
        centered = x[rows] - mean
        of_items += np.sum(centered**2, axis=0) / (len(x) - 1)
        of_sums += np.sum((centered @ key) ** 2, axis=0) / (len(x) - 1)
    m = np.abs(key).sum(axis=0)
    variances = of_items @ np.abs(key)
    return ratio(variances, m), ratio(of_sums - variances, m * (m - 1))


def _mean_measured_moments(x: Matrix, signs: Vector, estimated: Mask) -> tuple[float, float]:
    """Return the mean variance of one sum's items, and their mean covariance over the pairs that have one."""
    columns = np.flatnonzero(signs)
    if not 2 <= len(columns) <= MOST_PAIRED:
        return np.nan, np.nan
    covariances = pairwise.pairs(x, columns, estimated).covariances * np.outer(signs[columns], signs[columns])
    between = covariances[np.triu_indices(len(columns), 1)]
    if np.isnan(between).all():
        return np.nan, np.nan
    return float(np.nanmean(covariances.diagonal())), float(np.nanmean(between))


def measured_loadings(x: Matrix, estimated: Mask, d: Decomposition, k: int) -> Matrix | None:
    """Return the p×k loadings that an n×p table's measured cells give, each over its item's spread.

    Imputation strengthens an item's loadings, the more so the more often it was skipped. These loadings come
    from the pairwise correlations instead. They are turned to face the fit's own (orthogonal Procrustes), so
    that the fit's rotation applies to them. The result is None if two items were not measured together.
    """
    found = pairwise.pairs(x, np.arange(x.shape[1]), estimated)
    deviations = np.sqrt(found.covariances.diagonal().clip(0))
    means = found.means.diagonal()
    products = found.correlations * np.outer(deviations, deviations)
    if not d.centered:
        products += np.outer(means, means)
    if np.isnan(products).any():
        return None
    spreads = np.sqrt(products.diagonal().clip(0))
    weights = ratio(d.active.astype(float), spreads) if d.scaling == "unit" else d.weights
    eigenvalues, axes = np.linalg.eigh(products * np.outer(weights, weights))
    loadings = axes[:, -k:] * np.sqrt(eigenvalues[-k:].clip(0))
    left, _, right = np.linalg.svd(loadings.T @ d.leading_loadings(k))
    return ratio(loadings @ left @ right, (spreads * weights)[:, None])


def misfits(loadings: Matrix) -> tuple[Indices, Indices]:
    """Return the variables that load on no component, and those that load on two, by Howard's rule.

    The p×k loadings must be standardised.
    """
    sizes = np.sort(np.abs(np.pad(loadings, [(0, 0), (1, 0)])), axis=1)
    first, second = sizes[:, -1], sizes[:, -2]
    twice = (first >= PRIMARY) & (second >= SECONDARY) & (first - second < GAP)
    return np.flatnonzero(first < PRIMARY), np.flatnonzero(twice)
