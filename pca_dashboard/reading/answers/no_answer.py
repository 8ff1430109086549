"""Numbers that stand for no answer, such as 99 on a rating scale from 1 to 5."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pca_dashboard.reading.arrays import Floats, Indices, Mask
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.decision import Evidence, Weight

# The numbers that surveys customarily use for no answer.
CODES = (77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9999, -7, -8, -9, -66, -77, -88, -98, -99, -999, -9999)
HIGHEST_RATING = 10
# Beside a short rating scale, one of up to seven points, these one-digit numbers can be codes too.
_LOW_DIGIT = -1
_HIGH_DIGITS = (8, 9)
_HIGHEST_SHORT_RATING = 7
_FIRST_ROWS = 10  # a look at this many rows rules out most columns of measurements
_LEAST_ANSWERS = 8  # a column needs this many answers to show that it holds ratings
_LEAST_ITEMS = 3  # this many columns of ratings make a questionnaire
# Counts of rare things are small whole numbers too, but at least this share of them is 0.
_ZEROS_OF_COUNTS = 1 / 3
# Among many columns, such as genes, a few look like ratings by chance. So a table with more than
# `_FEW_COLUMNS` numeric columns has no codes unless one in `_COLUMNS_PER_RATING` holds ratings.
_FEW_COLUMNS = 100
_COLUMNS_PER_RATING = 4
# Ratings from 0 reach the same highest value in at least this share of their columns. Counts do not.
_SHARED_TOP = 0.75

# The next five tell a code such as 9 among ratings from 1 to 5 from a real value, such as 8 in a table of
# engines with 4, 6 or 8 cylinders.
_GLANCE = 5000  # the number of rows that are looked at
_LEAST_POOLED = 60  # the number of answers that show where the rating scale ends
_LEAST_POINTS = 4  # the shortest rating scale
_SHARED_POINT = 0.6  # each point must occur in more than this share of the columns
_RARE_CODES = 0.2  # the codes must be less than this share of the answers


class Ratings(NamedTuple):
    """Columns of ratings, and the codes for no answer that they hold."""

    places: list[int]  # the columns
    codes: list[
        tuple[list[float], list[Evidence]]
    ]  # each set of numbers, with the evidence that they are codes


def find_codes(grid: Grid, free: Mask) -> Iterator[Ratings]:
    """Yield each set of columns, among those marked `free`, that holds ratings with codes for no answer."""
    numeric = grid.numbers > grid.words
    places = np.flatnonzero(free & numeric & _fit_ratings(grid.values[:_FIRST_ROWS]))
    if not len(places) or not _has_code(grid)[places].any():
        return
    values = grid.values[:, places]
    coded = np.isin(values, CODES)
    points = np.where(coded, np.nan, values)
    low, high = np.fmin.reduce(points), np.fmax.reduce(points)
    rating = _fit_ratings(values) & (high > low) & (np.isfinite(points).sum(axis=0) >= _LEAST_ANSWERS)
    rating &= (points == 0).mean(axis=0) < _ZEROS_OF_COUNTS
    if numeric.sum() > max(_FEW_COLUMNS, _COLUMNS_PER_RATING * rating.sum()):
        return
    from_one = rating & (low >= 1)
    is_questionnaire = _in_a_row(places[from_one])
    far = Evidence("far_from_the_ratings", Weight.SIGN)
    side_by_side = Evidence("items_side_by_side", Weight.SIGN)
    narrow = rating & ~np.isin(points, (0, HIGHEST_RATING)).any(axis=0)
    if narrow.sum() >= _LEAST_ITEMS and (digits := _one_digit_codes(points[:, narrow])):
        customary = np.unique(values[coded & narrow]).tolist()
        shared = Evidence("items_share_their_points", Weight.SIGN)
        yield Ratings(places[narrow].tolist(), [(customary, [far, shared]), (digits, [far])])
        rating &= ~narrow
    if not is_questionnaire and not _in_a_row(places[rating]):
        rating &= from_one & (high <= _HIGHEST_SHORT_RATING)
    if codes := np.unique(values[coded & rating]).tolist():
        evidence = [far]
        if is_questionnaire:
            evidence.append(side_by_side)
        elif from_one[rating].all() or np.mean(high[rating] == high[rating].max()) >= _SHARED_TOP:
            evidence.append(Evidence("unlike_counts", Weight.HINT))
        yield Ratings(places[rating].tolist(), [(codes, evidence)])


def _in_a_row(places: Indices) -> bool:
    """Return True if three of these columns stand next to each other, as a questionnaire's items do."""
    span = _LEAST_ITEMS - 1
    return bool((places[span:] - places[:-span] == span).any())


def _has_code(grid: Grid) -> Mask:
    """Return a mask of the columns whose lowest or highest value may be a code.

    A code is always an extreme of its column, so this spares most tables a closer look.
    """
    low, high = grid.extremes
    return np.asarray(
        np.isin(low, (_LOW_DIGIT, *CODES)) | np.isin(high, CODES) | (np.isin(high, _HIGH_DIGITS) & (low != 0))
    )


def _fit_ratings(values: Floats) -> Mask:
    """Return a mask of the columns that hold only whole numbers from −1 to 10, codes and missing values."""
    return np.asarray(
        (np.isnan(values) | np.isin(values, [*range(_LOW_DIGIT, HIGHEST_RATING + 1), *CODES])).all(axis=0)
    )


def _one_digit_codes(points: Floats) -> list[float]:
    """Return those of −1, 8 and 9 that occur, if they seem to be codes for no answer.

    They do if they are rare, and stand apart from a rating scale that most columns use from 1.
    """
    given = points[:_GLANCE][np.isfinite(points[:_GLANCE])]
    used = np.unique(given[(given >= 1) & (given <= _HIGHEST_SHORT_RATING)])
    digits = np.setdiff1d(given, used)
    shared = len(used) >= _LEAST_POINTS and all(
        (points[:_GLANCE] == point).any(axis=0).mean() > _SHARED_POINT for point in range(1, len(used) + 1)
    )
    apart = len(used) + 1 not in digits and np.isin(given, digits).mean() < _RARE_CODES
    return digits.tolist() if shared and apart and len(given) >= _LEAST_POOLED else []
