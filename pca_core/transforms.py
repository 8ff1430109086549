"""Transforms applied before the fit. Each returns a new table and leaves missing cells missing."""

from collections.abc import Callable

import numpy as np

from pca_core.arrays import CellError, Indices, Mask, Matrix, Vector, first_cell, ratio, row_blocks


class CannotTransform(CellError):
    """The transform is undefined at `row` and `column`, for this `reason`."""


def log(x: Matrix) -> Matrix:
    """The natural logarithm."""
    if cell := first_cell(x, lambda block: block <= 0):
        reason = f"The logarithm needs values above 0, but this one is {x[cell]:g}."
        raise CannotTransform(reason, row=cell[0], column=cell[1])
    return np.log(np.asarray(x))


def inverse_log(x: Matrix) -> Matrix:
    return np.exp(x)


def log_cpm(x: Matrix) -> Matrix:
    """log2(counts per million + 1), with each sample's total taken over the counts that it has."""
    if cell := first_cell(x, lambda block: block < 0):
        reason = f"Counts cannot be negative, but this one is {x[cell]:g}."
        raise CannotTransform(reason, row=cell[0], column=cell[1])
    out = np.empty(x.shape)
    for rows in row_blocks(*x.shape):
        block = x[rows]
        totals = np.nansum(block, axis=1)
        if (empty := (totals == 0) & ~np.isnan(block).all(axis=1)).any():
            reason = "Counts per million need a total above 0, but all of this sample's counts are 0."
            raise CannotTransform(reason, row=rows.start + int(empty.argmax()))
        out[rows] = np.log2(block / totals[:, None] * 1e6 + 1)
    return out


def snv(x: Matrix) -> Matrix:
    """Standard normal variate: each sample less its own mean, over its own standard deviation."""
    out = np.empty(x.shape)
    for rows in row_blocks(*x.shape):
        block = x[rows]
        low, high = np.fmin.reduce(block, axis=1), np.fmax.reduce(block, axis=1)
        if (flat := low == high).any():
            reason = "SNV divides by a sample's standard deviation, but all of this one's values are equal."
            raise CannotTransform(reason, row=rows.start + int(flat.argmax()))
        block = (block - low[:, None]) / (high - low)[:, None]
        counts = np.sum(~np.isnan(block), axis=1, keepdims=True)
        block -= ratio(np.nansum(block, axis=1, keepdims=True), counts)
        out[rows] = block / np.sqrt(ratio(np.nansum(block**2, axis=1, keepdims=True), counts - 1))
    return out


def undefined_rows(transform: Callable[[Matrix], Matrix], x: Matrix) -> Mask:
    """The rows for which `log`, `log_cpm` or `snv` would refuse the table."""
    low, high = np.fmin.reduce(x, axis=1), np.fmax.reduce(x, axis=1)
    undefined: dict[object, Mask] = {log: low <= 0, log_cpm: (low < 0) | (high == 0), snv: low == high}
    return undefined[transform]


def differences(x: Matrix) -> Matrix:
    """Each row less the one before it: n − 1 rows."""
    if len(x) < 2:
        raise CannotTransform(f"Differences need at least 2 samples, but there are {len(x)}.")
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
