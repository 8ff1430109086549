"""The array types of the package, and how a large table is walked through."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pca_core.cancellation import checkpoint
from pca_core.errors import Cause, DataError, NotFinite, NotNumbers

Matrix = NDArray[np.float64]
Vector = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
Progress = Callable[[float], None]

EPSILON = float(np.finfo(np.float64).eps)
# Half a megabyte: a block and its result stay in the processor's cache between operations.
BLOCK_CELLS = 1 << 16


def no_progress(fraction: float) -> None:
    """The default `Progress`."""


def row_blocks(n: int, p: int, *, cells: int = BLOCK_CELLS, at_least: int = 1) -> Iterator[slice]:
    """Slices that cover the rows of an n×p table, about `cells` cells and `at_least` rows at a time.

    Each is a checkpoint, so any pass over a table can be cancelled.
    """
    step = max(at_least, cells // max(p, 1))
    for start in range(0, n, step):
        checkpoint()
        yield slice(start, min(start + step, n))


def seeded_rows(n: int, most: int) -> Indices:
    """At most so many of n positions, at random but the same each time, in rising order."""
    return np.arange(n) if n <= most else np.sort(np.random.default_rng(0).choice(n, most, replace=False))


def evenly_spread(n: int, most: int) -> Indices:
    """At most so many of n positions, from the first to the last."""
    return np.linspace(0, n - 1, min(n, most)).round().astype(np.intp)


def renumbered(codes: Indices) -> Indices:
    """Return codes that count from 0, renumbered in the same order so that none is left out."""
    return (np.cumsum(np.bincount(codes) > 0) - 1)[codes]


def as_matrix(x: ArrayLike) -> Matrix:
    """`x` as a two-dimensional float64 array, without a copy if it already is one."""
    try:
        matrix = np.asarray(x)
        matrix = matrix if np.iscomplexobj(matrix) else matrix.astype(np.float64, copy=False)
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
    """Row and column of the first cell, in reading order, that passes `test`."""
    for rows in row_blocks(*x.shape):
        found = test(x[rows])
        if found.any():
            row, column = divmod(int(found.argmax()), x.shape[1])
            return rows.start + row, column
    return None


def require_finite(x: Matrix) -> None:
    if cell := first_cell(x, lambda block: ~np.isfinite(block)):
        raise NotFinite(Cause.NOT_FINITE, row=cell[0], column=cell[1], value=float(x[cell]))


def ratio(numerator: Matrix, denominator: Matrix | float) -> Matrix:
    """Elementwise division in which a share of nothing is 0."""
    out = np.zeros(np.broadcast_shapes(numerator.shape, np.shape(denominator)))
    return np.divide(numerator, denominator, out=out, where=np.not_equal(denominator, 0))


CellError = DataError
