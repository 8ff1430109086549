"""Telling a header of numbers, such as years or wavelengths, from a first sample."""

import re

import numpy as np

from pca_dashboard.reading.arrays import Floats, Mask, is_sorted
from pca_dashboard.reading.cells import vocabulary
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import NUMBER, WORD

_COMPARED = 100  # the number of rows that the first one is compared with
_FEWEST_COMPARED = 3  # with fewer rows, their range and any pattern down the first column mean nothing

# A header such as 2019, 2020, 2021. Neighbours are at most `_YEARS_APART` apart, unlike a first sample of
# 1900 and 2050.
EARLIEST_YEAR = 1800
LATEST_YEAR = 2100
_YEARS_APART = 10

# How much the first cell looks like a heading, counted in signs. "plot" above S1 and S2 is a clear heading.
_NO_HEADING = 0
_POSSIBLE_HEADING = 1
_CLEAR_HEADING = 2

# The number of signs that make a header of a row that rises or falls, and of one that does not, such as ids.
_SIGNS_IF_ORDERED = 2
_SIGNS_IF_UNORDERED = 3
# A sample may rise by chance, as 1, 2, 3 does, but the longer a run is, the less likely that is.
_SHORTEST_RUN = 3  # a shorter run is a header only beside a clear heading
_SUPPORTING_RUN = 5  # a run this long is a sign together with even steps, or with a possible heading
_TELLING_RUN = 6  # a run this long is a sign by itself
_AXIS_RUN = 12  # a run this long may be an ordered axis, such as wavelengths
_RUN_WITH_TIES = 20  # in a run of this many steps, rounding may make up to half of the neighbours equal
_AXIS_ROWS = 5  # with this many rows below, it is a further sign if such an axis lies outside their range
_ORDERED_SAMPLES = 0.2  # if this share of the rows below rises or falls too, a run is no sign
_EVEN_STEPS = 0.02  # steps are even if they differ by at most this share

# A row is far out if `_FAR_SHARE` of it lies outside the range of the rows below, by `_FAR_RANGES` times that
# range, as 400, 500, 600 does above absorbances.
_FAR_SHARE = 0.75
_FAR_RANGES = 2
# A row of whole numbers stands out if more than this share of the values below it have decimals.
_FRACTIONAL_SHARE = 0.7


def is_numeric_header(grid: Grid, numeric: Mask, row: int) -> bool:
    """Return True if a row of numbers names the columns. `numeric` marks the columns of numbers.

    One sign is seldom enough, since a sample may rise steadily, lie far out, or have an odd name.
    """
    own, below = _numbers(grid, numeric, row)
    if not len(below) or not len(own) or mirrors_first_column(grid.values[row:]):
        return False
    if _years(own, below) or _is_ordered_axis(own, below[1:]):
        return True
    corner = _corner_signs(grid, numeric, row)
    has_heading = corner == _CLEAR_HEADING
    whole = bool((own % 1 == 0).all())
    far = _far_out(own, below)
    if not _ordered(own):  # the row may hold ids
        if not whole:
            return False
        n_signs = corner + sum([far, _fractional(below)])
        return n_signs >= _SIGNS_IF_UNORDERED or (has_heading and _far_out(own, below, margin=0))
    if has_heading or len(own) < _SHORTEST_RUN:
        return has_heading
    steps = np.diff(own)
    unusual = np.mean([_ordered(other) for other in below]) < _ORDERED_SAMPLES
    is_long = len(own) >= _SUPPORTING_RUN
    signs = [
        (corner and (is_long or far)) or (grid.kinds[row, numeric] & WORD).any(),
        far,
        unusual and np.allclose(steps, steps[0], rtol=_EVEN_STEPS) and (own[0] in (0, 1) or is_long),
        unusual and len(own) >= _TELLING_RUN,
        unusual and len(own) >= _AXIS_RUN and len(below) >= _AXIS_ROWS and _far_out(own, below, margin=0),
        whole and _fractional(below),
    ]
    return sum(map(bool, signs)) >= _SIGNS_IF_ORDERED


def is_second_axis(grid: Grid, numeric: Mask, row: int) -> bool:
    """Return True if a row gives a header's ordered axis again, as wavenumbers under wavelengths do."""
    return row + _FEWEST_COMPARED < len(grid.rows) and _is_ordered_axis(*_numbers(grid, numeric, row))


def _is_ordered_axis(own: Floats, below: Floats) -> bool:
    """Return True for a long, steady run far from the values below, as wavelengths are from absorbances."""
    return len(own) >= _AXIS_RUN and _ordered(own) and _far_out(own, below) and not any(map(_ordered, below))


def mirrors_first_column(values: Floats) -> bool:
    """Return True if the first row starts at 0 and equals the first column, as in a distance matrix.

    Such a row may well run 0, 1, 2…, and is still neither a header nor a count.
    """
    size = min(values.shape)
    return (
        size >= _FEWEST_COMPARED and values[0, 0] == 0 and np.array_equal(values[0, :size], values[:size, 0])
    )


def _numbers(grid: Grid, numeric: Mask, row: int) -> tuple[Floats, Floats]:
    """Return a row's numbers in the numeric columns, and the values of the next rows in the same columns."""
    columns = np.flatnonzero(numeric & (grid.kinds[row] & NUMBER > 0))
    return grid.values[row, columns], grid.values[row + 1 : row + 1 + _COMPARED][:, columns]


def _corner_signs(grid: Grid, numeric: Mask, row: int) -> int:
    """Return how much the row's first cell looks like a heading for the column under it, from 0 to 2."""
    rows = np.arange(row, min(row + _COMPARED, len(grid.rows)))
    column = int(np.argmax(grid.kinds[rows].any(axis=0)))
    own, *below = grid.text(rows, column).to_pylist()
    kinds = grid.kinds[rows[1:], column]
    if not own:
        # An empty corner heads row numbers, as pandas writes them, or a full column of distinct names.
        if numeric[column]:
            is_index = len(below) >= _FEWEST_COMPARED and (np.diff(grid.values[rows[1:], column]) == 1).all()
        else:
            is_index = len(set(below)) == len(below) and kinds.all() and grid.kinds[row, numeric].all()
        return _CLEAR_HEADING if is_index else _NO_HEADING
    if not grid.kinds[row, column] & WORD or own in below:
        return _NO_HEADING
    if vocabulary.is_heading(own):
        return _CLEAR_HEADING
    if not re.search(r"\d", own) and all(re.search(r"\d", cell) for cell in below if cell):
        return _POSSIBLE_HEADING
    return _NO_HEADING


def _ordered(numbers: Floats) -> bool:
    """Return True if the numbers rise throughout, or fall throughout."""
    steps = np.diff(numbers)
    most_ties = len(steps) // 2 if len(steps) >= _RUN_WITH_TIES else 0
    return len(numbers) >= 2 and int(np.count_nonzero(steps == 0)) <= most_ties and is_sorted(numbers)


def _years(own: Floats, below: Floats) -> bool:
    """Return True if a row holds years that are close together, and most values below are not years."""

    def are_years(numbers: Floats) -> Mask:
        return (numbers % 1 == 0) & (numbers >= EARLIEST_YEAR) & (numbers <= LATEST_YEAR)

    close = len(own) >= 2 and np.abs(np.diff(own)).max() <= _YEARS_APART and len(set(own)) > 1
    return bool(close and are_years(own).all() and 2 * are_years(below).sum() < below.size)


def _fractional(below: Floats) -> bool:
    """Return True if the values mostly have decimals."""
    return bool((below % 1 > 0).mean() > _FRACTIONAL_SHARE)


def _far_out(own: Floats, below: Floats, margin: float = _FAR_RANGES) -> bool:
    """Return True if most of a row lies outside the range of the rows below, by `margin` times that range."""
    if len(below) < _FEWEST_COMPARED or not len(own):
        return False
    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    reach = margin * (high - low)
    return bool(((own < low - reach) | (own > high + reach)).mean() >= _FAR_SHARE)
