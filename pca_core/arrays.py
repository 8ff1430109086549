"""The array types of the package, and helpers that check a table and walk through it in blocks."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pca_core.cancellation import checkpoint
from pca_core.errors import Cause, NotFinite, NotNumbers

Matrix = NDArray[np.float64]
Vector = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
Progress = Callable[[float], None]  # It is called with the fraction of the work that is done.

EPSILON = float(np.finfo(np.float64).eps)
# Half a megabyte: a block and its result stay in the processor's cache between operations.
BLOCK_CELLS = 1 << 16


def no_progress(fraction: float) -> None:
    """Ignore a report of progress. This is the default `Progress`."""


def row_blocks(n: int, p: int, *, cells: int = BLOCK_CELLS, at_least: int = 1) -> Iterator[slice]:
    """Yield slices that cover the rows of an n×p table, each of about `cells` cells.

    Every slice but the last has `at_least` rows or more. Each is a checkpoint, so any pass over a table can
    be cancelled.
    """
    step = max(at_least, cells // max(p, 1))
    for start in range(0, n, step):
        checkpoint()
        yield slice(start, min(start + step, n))


def seeded_rows(n: int, most: int) -> Indices:
    """Return up to `most` of n positions in rising order, chosen at random but the same each time."""
    if n <= most:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, most, replace=False))


def evenly_spread(n: int, most: int) -> Indices:
    """Return up to `most` of n positions, evenly spaced from the first to the last."""
    return np.linspace(0, n - 1, min(n, most)).round().astype(np.intp)


def renumbered(codes: Indices) -> Indices:
    """Return n codes that count from 0, renumbered in the same order so that no number is left out."""
    return (np.cumsum(np.bincount(codes) > 0) - 1)[codes]


def as_matrix(x: ArrayLike) -> Matrix:
    """Return `x` as a two-dimensional float64 array, without a copy if it already is one."""
    try:
        matrix = np.asarray(x)
        if not np.iscomplexobj(matrix):
            matrix = matrix.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise NotNumbers(f"The table must hold only numbers: {error}.") from None
    if np.iscomplexobj(matrix):
        raise ValueError("Complex data not supported: the table must hold real numbers.")
    if matrix.ndim != 2:
        raise ValueError(
            f"Reshape your data: a table has rows and columns, but this has the shape {matrix.shape}."
        )
    return matrix


def first_cell(x: Matrix, test: Callable[[Matrix], Mask]) -> tuple[int, int] | None:
    """Return the row and column of the first cell, in reading order, that passes `test`, or None.

    `test` takes a block of rows of the n×p table, and returns a mask of the same shape.
    """
    for rows in row_blocks(*x.shape):
        found = test(x[rows])
        if found.any():
            row, column = divmod(int(found.argmax()), x.shape[1])
            return rows.start + row, column
    return None


def require_finite(x: Matrix) -> None:
    """Raise `NotFinite` for the first cell of an n×p table that is NaN or infinite."""
    if cell := first_cell(x, lambda block: ~np.isfinite(block)):
        raise NotFinite(Cause.NOT_FINITE, row=cell[0], column=cell[1], value=float(x[cell]))


def ratio(numerator: Matrix, denominator: Matrix | float) -> Matrix:
    """Divide elementwise, with broadcasting, and return 0 wherever the denominator is 0."""
    out = np.zeros(np.broadcast_shapes(numerator.shape, np.shape(denominator)))
    return np.divide(numerator, denominator, out=out, where=np.not_equal(denominator, 0))
