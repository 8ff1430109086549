"""Numbers that stand for no answer, such as 99 on a scale from 1 to 5."""

from collections.abc import Iterator

import numpy as np

from pca_data.reading.arrays import Floats, Mask
from pca_data.reading.cells.grid import Grid

CODES = (77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9999, -7, -8, -9, -66, -77, -88, -98, -99, -999, -9999)
HIGHEST_RATING = 10
_LEAST_ANSWERS = 8  # in a column, to tell that it is a rating
_LEAST_POOLED = 60  # answers, to tell that a scale ends below a one-digit code


def find_codes(grid: Grid, free: Mask) -> Iterator[tuple[list[int], list[float], bool]]:
    """Each set of ratings with codes among the `free` columns: its columns, its codes, and if it is sure."""
    numeric = grid.numbers > grid.words
    places = np.flatnonzero(free & numeric & _fit_ratings(grid.values[:100]))
    values = grid.values[:, places]
    coded = np.isin(values, CODES)
    points = np.where(coded, np.nan, values)
    low, high = np.fmin.reduce(points), np.fmax.reduce(points)
    rating = _fit_ratings(values) & (high > low) & (np.isfinite(points).sum(axis=0) >= _LEAST_ANSWERS)
    # Counts are small whole numbers too, but many of them are 0.
    rating &= (points == 0).mean(axis=0) < 1 / 3
    short = rating & (low >= 1) & (high <= 7)
    sure = bool(short.sum() >= 3 or rating.sum() >= max(3, numeric.sum() / 2))
    chosen = rating if sure else short
    narrow = rating & ~np.isin(points, (0, HIGHEST_RATING)).any(axis=0)
    if narrow.sum() >= 3 and (digits := _one_digit_codes(points[:, narrow])):
        yield places[narrow].tolist(), [*digits, *np.unique(values[coded & narrow])], False
        chosen = chosen & ~narrow
    if codes := np.unique(values[coded & chosen]).tolist():
        yield places[chosen].tolist(), codes, sure


def _fit_ratings(values: Floats) -> Mask:
    return np.asarray(
        (np.isnan(values) | np.isin(values, [*range(-1, HIGHEST_RATING + 1), *CODES])).all(axis=0)
    )


def _one_digit_codes(points: Floats) -> list[float]:
    """−1, 8 or 9, if there is a gap between them and a full scale from 1."""
    given = points[np.isfinite(points)]
    present = set(np.unique(given).tolist())
    scale = present - {-1, 8, 9}
    full = len(scale) >= 4 and scale == set(range(1, len(scale) + 1))
    return (
        sorted(present - scale)
        if full and len(given) >= _LEAST_POOLED and len(scale) + 1 not in present
        else []
    )
