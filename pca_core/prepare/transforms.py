"""Transforms that are applied before the fit.

Unless it says otherwise, each takes an n×p table, returns a new one of that shape, and leaves missing cells
(NaN) missing. It raises `CannotTransform` where it is undefined.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from pca_core.arrays import Indices, Mask, Matrix, Vector, first_cell, ratio, row_blocks
from pca_core.errors import CannotTransform, Cause

ROUNDING = 1e-14  # A covariance counts as 0 if relative errors of this size in the values could give it.
PRIOR_COUNT = 2  # It is added before the logarithm of counts at equal depth, to damp the noise of small ones.


def log(x: Matrix) -> Matrix:
    """Return the natural logarithm of each cell, which must be above 0."""
    _refuse_cells(x, lambda block: block <= 0, Cause.LOG_DOMAIN)
    return np.log(np.asarray(x))


def inverse_log(x: Matrix) -> Matrix:
    """Return the exponential of each cell, which undoes `log`."""
    return np.exp(x)


def log1p(x: Matrix) -> Matrix:
    """Return ln(1 + x) of each cell, which must be above −1."""
    _refuse_cells(x, lambda block: block <= -1, Cause.LOG1P_DOMAIN)
    return np.log1p(np.asarray(x))


def zeros_as_missing(x: Matrix) -> Matrix:
    """Return the table with NaN in place of every 0."""
    return np.where(x == 0, np.nan, x)


def log_cpm(x: Matrix) -> Matrix:
    """Return log2(counts per million + 1), with each sample's total taken over the counts that it has."""
    return _of_shares(x, lambda shares: np.log2(shares * 1e6 + 1), Cause.CPM_ZERO_TOTAL)


def log_depth(x: Matrix, depth: float) -> Matrix:
    """Return log2(share × depth + 2), the logarithm of each count as if its sample's total were `depth`.

    Among counts per million, a single count lies far above 0, and the farther the shallower its sample. So
    the zeros give away each sample's depth. At the smallest depth, a single count is close to 0 everywhere.
    """
    return _of_shares(x, lambda shares: np.log2(shares * depth + PRIOR_COUNT), Cause.DEPTH_ZERO_TOTAL)


def hellinger(x: Matrix) -> Matrix:
    """Return the root of each value's share of its sample's total (Legendre and Gallagher, 2001)."""
    return _of_shares(x, np.sqrt, Cause.HELLINGER_ZERO_TOTAL)


def _of_shares(x: Matrix, function: Callable[[Matrix], Matrix], zero_total: Cause) -> Matrix:
    """Return a function of each cell's share of its row. A row of zeros is refused with `zero_total`."""
    _refuse_cells(x, lambda block: block < 0, Cause.NEGATIVE_COUNT)
    out = np.empty(x.shape)
    for rows in row_blocks(*x.shape):
        block = x[rows]
        totals = np.nansum(block, axis=1)
        if (empty := (totals == 0) & ~np.isnan(block).all(axis=1)).any():
            raise CannotTransform(zero_total, row=rows.start + int(empty.argmax()))
        out[rows] = function(block / totals[:, None])
    return out


def clr(x: Matrix, zero: float) -> Matrix:
    """Return Aitchison's centred log-ratio, ln x less its sample's mean. `zero` takes the place of each 0."""
    _refuse_cells(x, lambda block: block < 0, Cause.NEGATIVE_PART)
    out = np.empty(x.shape)
    for rows in row_blocks(*x.shape):
        logs = np.log(np.where(x[rows] == 0, zero, x[rows]))
        out[rows] = logs - row_means(logs)
    return out


def snv(x: Matrix) -> Matrix:
    """Return the standard normal variate: each sample less its own mean, over its own standard deviation."""
    out = np.empty(x.shape)
    for rows in row_blocks(*x.shape):
        block = x[rows]
        low = np.fmin.reduce(block, axis=1)
        high = np.fmax.reduce(block, axis=1)
        if (flat := low == high).any():
            raise CannotTransform(Cause.SNV_CONSTANT_ROW, row=rows.start + int(flat.argmax()))
        block = (block - low[:, None]) / (high - low)[:, None]
        counts = np.sum(~np.isnan(block), axis=1, keepdims=True)
        block -= row_means(block)
        out[rows] = block / np.sqrt(ratio(np.nansum(block**2, axis=1, keepdims=True), counts - 1))
    return out


def msc(x: Matrix, reference: Vector) -> Matrix:
    """Return the multiplicative scatter correction of each sample against a `reference` of p values.

    The sample is fitted as a + b·reference, and becomes (x − a)/b.
    """
    out = np.empty(x.shape)
    for rows in row_blocks(*x.shape):
        intercepts, slopes = _regressed(x[rows], reference)
        if (flat := slopes == 0).any():
            raise CannotTransform(Cause.MSC_ZERO_SLOPE, row=rows.start + int(flat.argmax()))
        out[rows] = (x[rows] - intercepts) / slopes
    return out


def _regressed(x: Matrix, reference: Vector) -> tuple[Matrix, Matrix]:
    """Return each row's intercept and slope against the reference, as two n×1 columns.

    Missing cells take no part, and an empty row's slope is NaN.
    """
    known = np.where(np.isnan(x), np.nan, reference)
    known_means, means = row_means(known), row_means(x)
    across, up = known - known_means, x - means
    covariances = row_means(across * up)
    rounding = ROUNDING * row_means(np.abs(across * x) + np.abs(known * up))
    covariances[np.abs(covariances) <= rounding] = 0
    slopes = ratio(covariances, row_means(across**2))
    slopes[np.isnan(x).all(axis=1)] = np.nan
    return means - slopes * known_means, slopes


def savgol(x: Matrix, window: int, derivative: int) -> Matrix:
    """Apply the Savitzky–Golay filter of degree 2 along each sample, bridging gaps with straight lines."""
    # Importing this at the top would make every start of the program a quarter longer.
    from scipy.signal import savgol_filter

    if window > x.shape[1]:
        raise CannotTransform(Cause.WINDOW_TOO_WIDE, value=window, shape=x.shape)
    out = np.empty(x.shape)
    for rows in row_blocks(*x.shape, cells=1 << 19):
        block = bridged(x[rows])
        # Without its lowest value a row loses no digits to its offset, and a flat one stays exactly flat.
        lowest = block.min(axis=1, keepdims=True)
        block -= lowest
        filtered = savgol_filter(block, window, 2, derivative, mode="interp")
        if derivative == 0:
            filtered += lowest
        out[rows] = np.where(np.isnan(x[rows]), np.nan, filtered)
    return out


def bridged(x: Matrix) -> Matrix:
    """Return a copy in which each row crosses its gaps on straight lines. An empty row becomes zeros."""
    gaps = np.isnan(x)
    out = np.where(gaps, 0, x)
    for row in np.flatnonzero(gaps.any(axis=1) & ~gaps.all(axis=1)):
        known = np.flatnonzero(~gaps[row])
        out[row] = np.interp(np.arange(x.shape[1]), known, out[row, known])
    return out


def undefined_rows(transform: Callable[..., Matrix], x: Matrix, **parameters: Any) -> Mask:
    """Return a mask of the n rows for which a transform of this module would refuse the table."""
    if transform is msc:
        return _regressed(x, **parameters)[1][:, 0] == 0
    low, high = np.fmin.reduce(x, axis=1), np.fmax.reduce(x, axis=1)
    undefined: dict[object, Mask] = {log: low <= 0, log1p: low <= -1, clr: low < 0, snv: low == high}
    undefined |= dict.fromkeys([log_cpm, log_depth, hellinger], (low < 0) | (high == 0))
    return undefined.get(transform, np.zeros(len(x), bool))


def _refuse_cells(x: Matrix, test: Callable[[Matrix], Mask], cause: Cause) -> None:
    """Raise `CannotTransform` for the first cell that passes `test`, if there is one."""
    if cell := first_cell(x, test):
        raise CannotTransform(cause, row=cell[0], column=cell[1], value=float(x[cell]))


def row_means(x: Matrix) -> Matrix:
    """Return an n×1 column of each row's mean over the cells that it has, with 0 for an empty row."""
    return ratio(np.nansum(x, axis=1, keepdims=True), np.sum(~np.isnan(x), axis=1, keepdims=True))


def differences(x: Matrix) -> Matrix:
    """Return each row less the one before it, as an (n−1)×p table."""
    if len(x) < 2:
        raise CannotTransform(Cause.TOO_FEW_TO_DIFFERENCE, shape=x.shape)
    return np.diff(np.asarray(x), axis=0)


def most_variable(x: Matrix, count: int) -> Indices:
    """Return the indices of the `count` variables with the largest variance, in rising order.

    The earlier variable wins a tie.
    """
    if count < 1:
        raise ValueError(f"The number of variables to keep must be at least 1, not {count}.")
    return np.sort(np.argsort(-_deviations(x), kind="stable")[:count])


def observed_means(x: Matrix) -> tuple[Vector, Vector]:
    """Return each of the p variables' mean over the values that it has, and the number of those values.

    The mean of a constant variable is exact.
    """
    shift = np.fmin.reduce(x, axis=0)
    sums, counts = np.zeros((2, x.shape[1]))
    for rows in row_blocks(*x.shape):
        block = x[rows] - shift
        counts += np.sum(block >= 0, axis=0)
        sums += np.fmax(block, 0).sum(axis=0)  # Nothing is below the minimum, so fmax only turns NaN into 0.
    return np.asarray(shift + ratio(sums, counts)), counts


def _deviations(x: Matrix) -> Vector:
    """Return each variable's standard deviation over the values that it has."""
    means, counts = observed_means(x)
    # Dividing by the span keeps the squares from overflowing or underflowing.
    span = np.fmax(np.fmax.reduce(x) - np.fmin.reduce(x), np.finfo(float).tiny)
    squares = np.zeros(x.shape[1])
    for rows in row_blocks(*x.shape):
        squares += np.fmax(((x[rows] - means) / span) ** 2, 0).sum(axis=0)
    return span * np.sqrt(ratio(squares, np.maximum(counts - 1, 0)))
