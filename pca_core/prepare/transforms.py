"""Transforms applied before the fit. Each returns a new table and leaves missing cells missing."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pca_core.arrays import Indices, Mask, Matrix, Vector, first_cell, ratio, row_blocks
from pca_core.errors import CannotTransform as CannotTransform
from pca_core.errors import Cause

ROUNDING = 1e-14  # relative: a covariance is 0 if errors of this size in the values could account for it
PRIOR_COUNT = 2  # added before the logarithm of counts at equal depth, to damp the noise of small counts


def log(x: Matrix) -> Matrix:
    """The natural logarithm."""
    _refuse_cells(x, lambda block: block <= 0, Cause.LOG_DOMAIN)
    return np.log(np.asarray(x))


def inverse_log(x: Matrix) -> Matrix:
    return np.exp(x)


def log1p(x: Matrix) -> Matrix:
    """ln(1 + x)."""
    _refuse_cells(x, lambda block: block <= -1, Cause.LOG1P_DOMAIN)
    return np.log1p(np.asarray(x))


def zeros_as_missing(x: Matrix) -> Matrix:
    return np.where(x == 0, np.nan, x)


def log_cpm(x: Matrix) -> Matrix:
    """log2(counts per million + 1), with each sample's total taken over the counts that it has."""
    return _of_shares(x, lambda shares: np.log2(shares * 1e6 + 1), Cause.CPM_ZERO_TOTAL)


def log_depth(x: Matrix, depth: float) -> Matrix:
    """Return log2(share × depth + 2), the logarithm of each count as if its sample's total were `depth`.

    Among counts per million, a single count lies far above 0, and the farther the shallower its sample. So
    the zeros give away each sample's depth. At the smallest depth, a single count is close to 0 everywhere.
    """
    return _of_shares(x, lambda shares: np.log2(shares * depth + PRIOR_COUNT), Cause.DEPTH_ZERO_TOTAL)


def hellinger(x: Matrix) -> Matrix:
    """The root of each value over its sample's total (Legendre and Gallagher, 2001)."""
    return _of_shares(x, np.sqrt, Cause.HELLINGER_ZERO_TOTAL)


def _of_shares(x: Matrix, function: Callable[[Matrix], Matrix], zero_total: Cause) -> Matrix:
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
    """Aitchison's centred log-ratio: ln x less its sample's mean. `zero` takes the place of each 0."""
    _refuse_cells(x, lambda block: block < 0, Cause.NEGATIVE_PART)
    out = np.empty(x.shape)
    for rows in row_blocks(*x.shape):
        logs = np.log(np.where(x[rows] == 0, zero, x[rows]))
        out[rows] = logs - row_means(logs)
    return out


def snv(x: Matrix) -> Matrix:
    """Standard normal variate: each sample less its own mean, over its own standard deviation."""
    out = np.empty(x.shape)
    for rows in row_blocks(*x.shape):
        block = x[rows]
        low, high = np.fmin.reduce(block, axis=1), np.fmax.reduce(block, axis=1)
        if (flat := low == high).any():
            raise CannotTransform(Cause.SNV_CONSTANT_ROW, row=rows.start + int(flat.argmax()))
        block = (block - low[:, None]) / (high - low)[:, None]
        counts = np.sum(~np.isnan(block), axis=1, keepdims=True)
        block -= row_means(block)
        out[rows] = block / np.sqrt(ratio(np.nansum(block**2, axis=1, keepdims=True), counts - 1))
    return out


def msc(x: Matrix, reference: Vector) -> Matrix:
    """Multiplicative scatter correction: each sample is fitted as a + b·reference, and becomes (x − a)/b."""
    out = np.empty(x.shape)
    for rows in row_blocks(*x.shape):
        intercepts, slopes = _regressed(x[rows], reference)
        if (flat := slopes == 0).any():
            raise CannotTransform(Cause.MSC_ZERO_SLOPE, row=rows.start + int(flat.argmax()))
        out[rows] = (x[rows] - intercepts) / slopes
    return out


def _regressed(x: Matrix, reference: Vector) -> tuple[Matrix, Matrix]:
    """Each row's intercept and slope, as columns, from the cells that it has. An empty row's slope is NaN."""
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
    """The Savitzky–Golay filter along each sample, of degree 2. It crosses a gap on a straight line."""
    from scipy.signal import savgol_filter  # it would add a quarter to every start of the program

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
    """The rows for which a transform of this module would refuse the table."""
    if transform is msc:
        return _regressed(x, **parameters)[1][:, 0] == 0
    low, high = np.fmin.reduce(x, axis=1), np.fmax.reduce(x, axis=1)
    undefined: dict[object, Mask] = {log: low <= 0, log1p: low <= -1, clr: low < 0, snv: low == high}
    undefined |= dict.fromkeys([log_cpm, log_depth, hellinger], (low < 0) | (high == 0))
    return undefined.get(transform, np.zeros(len(x), bool))


def _refuse_cells(x: Matrix, test: Callable[[Matrix], Mask], cause: Cause) -> None:
    if cell := first_cell(x, test):
        raise CannotTransform(cause, row=cell[0], column=cell[1], value=float(x[cell]))


def row_means(x: Matrix) -> Matrix:
    """Return a column of each row's mean over the cells that it has, with 0 for an empty row."""
    return ratio(np.nansum(x, axis=1, keepdims=True), np.sum(~np.isnan(x), axis=1, keepdims=True))


def differences(x: Matrix) -> Matrix:
    """Each row less the one before it: n − 1 rows."""
    if len(x) < 2:
        raise CannotTransform(Cause.TOO_FEW_TO_DIFFERENCE, shape=x.shape)
    return np.diff(np.asarray(x), axis=0)


def most_variable(x: Matrix, count: int) -> Indices:
    """The `count` variables with the largest variance, in file order. The earlier wins a tie."""
    if count < 1:
        raise ValueError(f"The number of variables to keep must be at least 1, not {count}.")
    return np.sort(np.argsort(-_deviations(x), kind="stable")[:count])


def observed_means(x: Matrix) -> tuple[Vector, Vector]:
    """Each variable's mean over the values that it has, exact for a constant, and how many those are."""
    shift = np.fmin.reduce(x, axis=0)
    sums, counts = np.zeros((2, x.shape[1]))
    for rows in row_blocks(*x.shape):
        block = x[rows] - shift
        counts += np.sum(block >= 0, axis=0)
        sums += np.fmax(block, 0).sum(axis=0)  # nothing is below the minimum, so this only zeroes NaN
    return np.asarray(shift + ratio(sums, counts)), counts


def _deviations(x: Matrix) -> Vector:
    means, counts = observed_means(x)
    unit = np.fmax(np.fmax.reduce(x) - np.fmin.reduce(x), np.finfo(float).tiny)  # keeps squares in range
    squares = np.zeros(x.shape[1])
    for rows in row_blocks(*x.shape):
        squares += np.fmax(((x[rows] - means) / unit) ** 2, 0).sum(axis=0)
    return unit * np.sqrt(ratio(squares, np.maximum(counts - 1, 0)))
