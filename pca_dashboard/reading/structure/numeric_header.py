"""Telling a header of numbers, such as years or wavelengths, from a first sample."""

import re

import numpy as np

from pca_dashboard.reading.arrays import Floats, Mask, is_sorted
from pca_dashboard.reading.cells import vocabulary
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import NUMBER, WORD

_COMPARED = 100  # rows


def is_numeric_header(grid: Grid, numeric: Mask, row: int) -> bool:
    """One sign is seldom enough: a sample may rise steadily, lie far out, or have an odd name."""
    own, below = _numbers(grid, numeric, row)
    if not len(below) or not len(own) or mirrors_first_column(grid.values[row:]):
        return False
    if re.fullmatch(vocabulary.NOT_A_SAMPLE, grid.cell(row, 0).lower()):
        return False
    if _years(own, below) or _is_scale(own, below[1:]):
        return True
    corner = _corner_signs(grid, numeric, row)
    whole, far = bool((own % 1 == 0).all()), _far_out(own, below)
    if not _ordered(own):  # ids, perhaps
        return whole and (corner + far + _fractional(below) >= 3 or (corner == 2 and _far_out(own, below, 0)))
    if corner == 2 or len(own) < 3:
        return corner == 2
    steps = np.diff(own)
    unusual = np.mean([_ordered(other) for other in below]) < 0.2
    signs = [
        (corner and (len(own) >= 5 or far)) or (grid.kinds[row, numeric] & WORD).any(),
        far,
        unusual and np.allclose(steps, steps[0], rtol=0.02) and (own[0] in (0, 1) or len(own) >= 5),
        unusual and len(own) >= 6,
        unusual and len(own) >= 12 and len(below) >= 5 and _far_out(own, below, 0),
        whole and _fractional(below),
    ]
    return sum(map(bool, signs)) >= 2


def is_second_scale(grid: Grid, numeric: Mask, row: int) -> bool:
    """Whether a row repeats a numeric header in other units, such as wavenumbers under wavelengths."""
    return row + 3 < len(grid.rows) and _is_scale(*_numbers(grid, numeric, row))


def _is_scale(own: Floats, below: Floats) -> bool:
    """A long, steady run far from the values under it, as wavelengths are from absorbances."""
    return len(own) >= 12 and _ordered(own) and _far_out(own, below) and not any(map(_ordered, below))


def mirrors_first_column(values: Floats) -> bool:
    """As in a distance matrix, whose first row may well run 0, 1, 2…"""
    size = min(values.shape)
    return size > 2 and values[0, 0] == 0 and np.array_equal(values[0, :size], values[:size, 0])


def _numbers(grid: Grid, numeric: Mask, row: int) -> tuple[Floats, Floats]:
    columns = np.flatnonzero(numeric & (grid.kinds[row] & NUMBER > 0))
    return grid.values[row, columns], grid.values[row + 1 : row + 1 + _COMPARED][:, columns]


def _corner_signs(grid: Grid, numeric: Mask, row: int) -> int:
    """How much the first cell looks like a heading for the column under it, from 0 to 2."""
    rows = np.arange(row, min(row + _COMPARED, len(grid.rows)))
    column = int(np.argmax(grid.kinds[rows].any(axis=0)))
    own, *below = grid.text(rows, column).to_pylist()
    kinds = grid.kinds[rows[1:], column]
    if not own:
        if numeric[column]:
            return 2 if len(below) > 2 and (np.diff(grid.values[rows[1:], column]) == 1).all() else 0
        return 2 if len(set(below)) == len(below) and kinds.all() and grid.kinds[row, numeric].all() else 0
    if not grid.kinds[row, column] & WORD or own in below:
        return 0
    if vocabulary.is_heading(own) and not _like(own, below):
        return 2
    return int(not re.search(r"\d", own) and all(re.search(r"\d", cell) for cell in below if cell))


def _like(own: str, below: list[str]) -> bool:
    """Whether the names below end as this one does, as in a list of trade names."""
    return sum(cell[-2:] == own[-2:] for cell in below) > len(below) // 3


def _ordered(numbers: Floats) -> bool:
    """Rising or falling. In a long run, rounding may make neighbours equal."""
    steps = np.diff(numbers)
    ties = int(np.count_nonzero(steps == 0)) <= (len(steps) // 2 if len(steps) >= 20 else 0)
    return len(numbers) >= 2 and ties and is_sorted(numbers)


def _years(own: Floats, below: Floats) -> bool:
    def are_years(numbers: Floats) -> Mask:
        return (numbers % 1 == 0) & (numbers >= 1800) & (numbers <= 2100)

    close = len(own) >= 2 and np.abs(np.diff(own)).max() <= 10 and len(set(own)) > 1
    return bool(close and are_years(own).all() and are_years(below).mean() < 0.5)


def _fractional(below: Floats) -> bool:
    return bool((below % 1 > 0).mean() > 0.7)


def _far_out(own: Floats, below: Floats, margin: float = 2) -> bool:
    """Whether nearly all of the row lies far outside the range of the rows below."""
    if len(below) < 3 or not len(own):
        return False
    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    reach = margin * (high - low)
    return bool(((own < low - reach) | (own > high + reach)).mean() >= 0.75)
