"""Bounds on the rounding error of transformed cells, and the removal of variation that is within them.

0.4 − 0.3 and 0.5 − 0.4 differ in their last digits, and scaling would make a variable of that. The result
alone cannot tell it from a real variable with very small values. So each transform has a function here that
takes its input `x`, the bounds `error` on that input and its result `y`, and returns first-order bounds on
`y`. All four are n×p.
"""

from collections.abc import Callable

import numpy as np

from pca_core.arrays import EPSILON, Indices, Matrix, Vector, ratio, row_blocks, seeded_rows
from pca_core.prepare import transforms

# A function that returns the bounds for the rows at given positions. Most tables need only a few rows'.
Bounds = Callable[[Indices], Matrix]

WRITTEN = 5e-15  # the relative error of a number that is written with 15 digits, as Excel and R do
LARGEST_EXACT = 2.0**53  # Up to here, a float holds every whole number.
ARITHMETIC = 8 * EPSILON  # the relative error of a step's own few operations
SAMPLED_ROWS = 15  # So many rows decide whether a column is worth a pass over all the rows.


def as_read(x: Matrix) -> Matrix:
    """Return the n×p bounds on a file's n×p numbers, of which the whole ones are exact."""
    size = np.abs(x)
    return np.where((x == np.rint(x)) & (size <= LARGEST_EXACT), 0, WRITTEN * size)


def unchanged(x: Matrix, error: Matrix, y: Matrix) -> Matrix:
    """Return the bounds after a step that computes nothing."""
    return error


def log(x: Matrix, error: Matrix, y: Matrix) -> Matrix:
    """Return the bounds on ln x, whose derivative is 1/x."""
    return error / x + ARITHMETIC * np.abs(y)


def log1p(x: Matrix, error: Matrix, y: Matrix) -> Matrix:
    """Return the bounds on ln(1 + x)."""
    return log(1 + x, error, y)


def log_cpm(x: Matrix, error: Matrix, y: Matrix) -> Matrix:
    """Return the bounds on log₂(10⁶ · share + 1)."""
    shares, share_error = _shares(x, error)
    return share_error / (shares + 1e-6) / np.log(2) + ARITHMETIC * (1 + y)


def log_depth(x: Matrix, error: Matrix, y: Matrix, depth: float) -> Matrix:
    """Return the bounds on log₂(depth · share + 2). The depth's own error moves all rows equally."""
    shares, share_error = _shares(x, error)
    return share_error / (shares + transforms.PRIOR_COUNT / depth) / np.log(2) + ARITHMETIC * (1 + y)


def hellinger(x: Matrix, error: Matrix, y: Matrix) -> Matrix:
    """Return the bounds on the root of a share. It has no derivative at 0, so a difference is taken."""
    shares, share_error = _shares(x, error)
    return np.sqrt(shares + share_error) - np.sqrt(shares) + ARITHMETIC * y


def _shares(x: Matrix, error: Matrix) -> tuple[Matrix, Matrix]:
    """Return each cell's share of its row's total, and the bounds on those shares."""
    totals = np.nansum(x, axis=1, keepdims=True)
    shares = x / totals
    return shares, (error + shares * np.nansum(error, axis=1, keepdims=True)) / totals


def clr(x: Matrix, error: Matrix, y: Matrix, zero: float) -> Matrix:
    """Return the bounds on a logarithm less its row's mean."""
    positive = np.where(x == 0, zero, x)
    of_logs = log(positive, error, np.log(positive))
    return of_logs + transforms.row_means(of_logs)


def snv(x: Matrix, error: Matrix, y: Matrix) -> Matrix:
    """Return the bounds on a row that is shifted and scaled to a standard deviation of 1."""
    return _rescaled(x, error, y, deviation=1.0)


def msc(x: Matrix, error: Matrix, y: Matrix, reference: Vector) -> Matrix:
    """Return the bounds on a row that is shifted and scaled to match the reference."""
    return _rescaled(x, error, y, deviation=float(np.std(reference)))


def _rescaled(x: Matrix, error: Matrix, y: Matrix, deviation: float) -> Matrix:
    """Return the bounds on y = (x − a)/b, where a and b are fitted to the row.

    The cell and a each carry the row's error. The error of b counts the more, the further the cell is from
    the row's mean, in units of the `deviation` of what the row is fitted to.
    """
    largest = np.fmax.reduce(error + ARITHMETIC * np.abs(x), axis=1, keepdims=True)
    distance = np.abs(y - transforms.row_means(y)) / deviation
    return 2 * (1 + distance) * largest * ratio(_row_ranges(y), _row_ranges(x)) + ARITHMETIC * np.abs(y)


def _row_ranges(x: Matrix) -> Matrix:
    return np.fmax.reduce(x, axis=1, keepdims=True) - np.fmin.reduce(x, axis=1, keepdims=True)


def savgol(x: Matrix, error: Matrix, y: Matrix, window: int, derivative: int) -> Matrix:
    """Return the bounds on a weighted sum: the largest error within reach, times the weights' total size."""
    # Importing these at the top would make every start of the program a quarter longer.
    from scipy.ndimage import maximum_filter1d
    from scipy.signal import savgol_coeffs

    gain = max(np.abs(savgol_coeffs(window, 2, derivative, pos=at)).sum() for at in (0, window // 2))
    # The filter works on the heights above the row's lowest value. Its weights come from a least-squares
    # fit, whose condition number grows with the square of the window.
    heights = x - np.fmin.reduce(x, axis=1, keepdims=True)
    of_terms = transforms.bridged(error + window**2 * EPSILON * heights)
    reach = 2 * window - 1  # The result at either end of a row comes from a whole window to one side.
    return gain * maximum_filter1d(of_terms, reach, axis=1) + ARITHMETIC * np.abs(y)


@np.errstate(all="ignore")
def without_rounding(x: Matrix, bounds: Bounds) -> Matrix:
    """Return an n×p table with exactly equal cells wherever a column is mostly one value, but for rounding.

    It is not enough to find the constant columns. A column that varies in a few rows is constant in a
    resample, or a fold, that lacks those rows. The table is not copied unless a cell changes.
    """
    columns, typical, typical_error = _mostly_constant(x, bounds)
    if not len(columns):
        return x
    exact = np.where(np.abs(typical) <= typical_error, 0, typical)
    out = x
    for rows in row_blocks(*x.shape):
        cells = x[rows].take(columns, axis=1)
        errors = bounds(np.arange(rows.start, rows.stop)).take(columns, axis=1)
        is_rounded = (np.abs(cells - typical) <= errors + typical_error) & (cells != exact)
        if is_rounded.any():
            if out is x:
                out = x.copy()
            out[rows, columns] = np.where(is_rounded, exact, cells)
    return out


def _mostly_constant(x: Matrix, bounds: Bounds) -> tuple[Indices, Vector, Vector]:
    """Return the columns in which most sampled cells are one value, those values, and the bounds on them."""
    rows = seeded_rows(len(x), SAMPLED_ROWS)
    errors = bounds(rows)
    cells = x[rows, : errors.shape[1]]  # Any further columns are the levels of categories.
    is_known = ~np.isnan(cells)
    # If most cells are within the median bound of the true value, then so is their median.
    typical = _medians(cells)
    typical_error = _medians(np.where(is_known, errors, np.nan))
    agrees = np.abs(cells - typical) <= errors + typical_error
    columns = np.flatnonzero(2 * agrees.sum(axis=0) > is_known.sum(axis=0))
    return columns, typical[columns], typical_error[columns]


def _medians(x: Matrix) -> Vector:
    """Return each column's middle value among those that it has, or the higher of the middle two."""
    middle = np.sum(~np.isnan(x), axis=0) // 2
    return np.sort(x, axis=0)[middle, np.arange(x.shape[1])]  # NaN is sorted last.
