"""Numbers that stand for no answer, such as 99 on a scale from 1 to 5."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pca_dashboard.reading.arrays import Floats, Indices, Mask
from pca_dashboard.reading.cells.grid import Grid

CODES = (77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9999, -7, -8, -9, -66, -77, -88, -98, -99, -999, -9999)
HIGHEST_RATING = 10
_LEAST_ANSWERS = 8  # in a column, to tell that it is a rating
_FEW_COLUMNS = 100  # among more, such as genes, a few look like ratings by chance
_GLANCE = 5000  # rows
_LEAST_POOLED = 60  # answers, to tell that a scale ends below a one-digit code


class Ratings(NamedTuple):
    places: list[int]
    codes: list[float]  # that are read as no answer
    sure: bool  # that they are
    doubtful: list[float]  # that may be such codes too, and stay numbers


def find_codes(grid: Grid, free: Mask) -> Iterator[Ratings]:
    """The sets of ratings that have codes, among the `free` columns."""
    numeric = grid.numbers > grid.words
    places = np.flatnonzero(free & numeric & _fit_ratings(grid.values[:10]))
    if not len(places) or not _has_code(grid.values)[places].any():
        return
    values = grid.values[:, places]
    coded = np.isin(values, CODES)
    points = np.where(coded, np.nan, values)
    low, high = np.fmin.reduce(points), np.fmax.reduce(points)
    rating = _fit_ratings(values) & (high > low) & (np.isfinite(points).sum(axis=0) >= _LEAST_ANSWERS)
    # Counts are small whole numbers too, but many of them are 0.
    rating &= (points == 0).mean(axis=0) < 1 / 3
    if numeric.sum() > max(_FEW_COLUMNS, 4 * rating.sum()):
        return
    from_one = rating & (low >= 1)
    sure = _in_a_row(places[from_one])
    narrow = rating & ~np.isin(points, (0, HIGHEST_RATING)).any(axis=0)
    if narrow.sum() >= 3 and (digits := _one_digit_codes(points[:, narrow])):
        yield Ratings(places[narrow].tolist(), np.unique(values[coded & narrow]).tolist(), True, digits)
        rating &= ~narrow
    if not sure and not _in_a_row(places[rating]):
        rating &= from_one & (high <= 7)
    if codes := np.unique(values[coded & rating]).tolist():
        # Counts too may start at 0, but they do not all end at one number.
        missing = sure or from_one[rating].all() or np.mean(high[rating] == high[rating].max()) >= 0.75
        found = places[rating].tolist()
        yield Ratings(found, codes, sure, []) if missing else Ratings(found, [], True, codes)


def _in_a_row(places: Indices) -> bool:
    """Whether three stand next to each other, as a questionnaire's items do."""
    return bool((places[2:] - places[:-2] == 2).any())


def _has_code(values: Floats) -> Mask:
    """A code is its column's lowest or highest value, which spares most tables a closer look."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    return np.asarray(
        np.isin(low, (-1, *CODES)) | np.isin(high, CODES) | (np.isin(high, (8, 9)) & (low != 0))
    )


def _fit_ratings(values: Floats) -> Mask:
    return np.asarray(
        (np.isnan(values) | np.isin(values, [*range(-1, HIGHEST_RATING + 1), *CODES])).all(axis=0)
    )


def _one_digit_codes(points: Floats) -> list[float]:
    """−1, 8 or 9, if they are few, and stand apart from a scale that every column uses from 1."""
    given = points[:_GLANCE][np.isfinite(points[:_GLANCE])]
    scale = np.unique(given[(given >= 1) & (given <= 7)])
    digits = np.setdiff1d(given, scale)
    shared = len(scale) >= 4 and all(
        (points[:_GLANCE] == point).any(axis=0).mean() > 0.6 for point in range(1, len(scale) + 1)
    )
    apart = len(scale) + 1 not in digits and np.isin(given, digits).mean() < 0.2
    return digits.tolist() if shared and apart and len(given) >= _LEAST_POOLED else []
