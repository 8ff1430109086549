"""A questionnaire's items: which variables are ratings, and how well they add up to scales."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Mask, Matrix, Vector, ratio, row_blocks

# Howard's (2016) rule: an item loads 0.40 or more, and any other loading is under 0.30 or 0.20 below that.
PRIMARY, SECONDARY, GAP = 0.4, 0.3, 0.2
# Rules of thumb for what is taken for a questionnaire.
LOWEST, HIGHEST, SLIDER = -5, 11, 100  # the ends of rating scales
FEWEST_ITEMS, ITEM_SHARE = 3, 0.6  # the last: of all the variables
WHOLE_SHARE = 0.9  # of an item's answers; some gaps may have been filled with a mean


@dataclass(frozen=True)
class RatingScale:
    low: float
    high: float
    is_item: Mask  # for each variable


def rating_scale(x: Matrix) -> RatingScale | None:
    """The scale that most variables of an n×p table are answers on, if there is one. NaN is allowed.

    Items on a second scale of ratings are items too. A lone 0/1 or 1/2 column among longer scales is a code.
    """
    low, high = np.fmin.reduce(x), np.fmax.reduce(x)
    whole = (x % 1 == 0).sum(axis=0) >= WHOLE_SHARE * np.isfinite(x).sum(axis=0)
    highest = SLIDER if 2 * np.sum(high == SLIDER) >= len(high) else HIGHEST
    is_item = whole & (low >= LOWEST) & (high <= highest)
    if is_item.sum() < max(FEWEST_ITEMS, ITEM_SHARE * len(high)):
        return None
    (bottom, _), (top, reaching) = _commonest(low[is_item]), _commonest(high[is_item])
    if 2 * reaching < is_item.sum():  # small counts have no common top
        return None
    for unusual in (high - low == 1) & (top - bottom > 2), (low < bottom - 1) | (high > top + 1):
        if np.sum(unusual & is_item) < FEWEST_ITEMS:
            is_item &= ~unusual
    return RatingScale(bottom, top, is_item)


def _commonest(values: Vector) -> tuple[float, int]:
    found, counts = np.unique(values, return_counts=True)
    return float(found[counts.argmax()]), int(counts.max())


def scoring_key(loadings: Matrix) -> Matrix:
    """p×k: ±1 under the component on which each variable loads most, and 0 elsewhere."""
    return np.sign(loadings) * (np.abs(loadings).argmax(axis=1)[:, None] == np.arange(loadings.shape[1]))


def cronbach_alphas(x: Matrix, key: Matrix) -> Vector:
    """Of the sum that each column of the `key` makes of an n×p table; NaN for fewer than two items."""
    mean, of_items, of_sums = x.mean(axis=0), np.zeros(len(key)), np.zeros(key.shape[1])
    for rows in row_blocks(*x.shape):
        centered = x[rows] - mean
        of_items += np.sum(centered**2, axis=0)
        of_sums += np.sum((centered @ key) ** 2, axis=0)
    m = np.abs(key).sum(axis=0)
    alphas = ratio(m, m - 1) * (1 - ratio(of_items @ np.abs(key), of_sums))
    return np.where((m > 1) & (of_sums > 0), alphas, np.nan)


def misfits(loadings: Matrix) -> tuple[Indices, Indices]:
    """The variables that load on no component, and those that load on two. Loadings are standardised."""
    sizes = np.sort(np.abs(np.pad(loadings, [(0, 0), (1, 0)])), axis=1)
    first, second = sizes[:, -1], sizes[:, -2]
    twice = (first >= PRIMARY) & (second >= SECONDARY) & (first - second < GAP)
    return np.flatnonzero(first < PRIMARY), np.flatnonzero(twice)
