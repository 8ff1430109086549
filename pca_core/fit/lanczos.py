"""The leading eigenpairs of a symmetric operator, by block Lanczos with full reorthogonalisation."""

from collections.abc import Callable

import numpy as np

from pca_core.arrays import EPSILON, Matrix, Vector
from pca_core.cancellation import checkpoint

Operator = Callable[[Matrix], Matrix]
Eigenpairs = tuple[Vector, Matrix]

# A residual ‖Av − λv‖ bounds the error in λ, and, divided by the gap to its neighbour, that in v.
TOLERANCE, ROUNDING = 1e-10, 100 * EPSILON  # of that eigenvalue; of the largest
EQUAL = 1000  # tolerances, within which eigenvalues may be copies of one
NEGLIGIBLE = 1e-8  # of the largest: a smaller eigenvalue has too few digits to tell copies from neighbours
# Rules of thumb for speed alone.
OVERSAMPLING = 2  # the vectors followed beyond those asked for
NARROW_BLOCK, GROWTH = 10, 1.15  # its width; by which the space grows between two tests of convergence


class KrylovSpace:
    """An orthonormal basis of B, AB, A²B, … for a seeded block B of `width` vectors."""

    def __init__(self, times: Operator, size: int, width: int, steps: int) -> None:
        self._times, self.dimension = times, 0
        self._block = np.linalg.qr(np.random.default_rng(0).standard_normal((size, width))).Q
        # Vectors are rows, so that the room not yet used takes no memory.
        self._basis, self._images = np.empty((2, steps * width, size))
        self._projected = np.zeros((steps * width, steps * width))

    def extend(self) -> None:
        checkpoint()
        new = slice(self.dimension, self.dimension + self._block.shape[1])
        image = self._times(self._block)
        self._basis[new], self._images[new], self.dimension = self._block.T, image.T, new.stop
        basis = self._basis[: new.stop]
        along = self._projected[new, : new.stop] = image.T @ basis.T
        block = np.linalg.qr(image - (along @ basis).T).Q
        # Once leaves it short of orthogonal when little of it is new.
        self._block = np.linalg.qr(block - (block.T @ basis.T @ basis).T).Q

    def ritz_pairs(self, count: int) -> tuple[Vector, Matrix, float]:
        """The best leading eigenpairs within the space, and their worst residual over what is allowed."""
        used = slice(self.dimension)
        values, rotation = np.linalg.eigh(self._projected[used, used], UPLO="L")
        values, rotation = values[: -count - 1 : -1], rotation[:, : -count - 1 : -1].T
        vectors = (rotation @ self._basis[used]).T
        residuals = (rotation @ self._images[used]).T - vectors * values
        return values, vectors, float(np.linalg.norm(residuals / _allowed(values), axis=0).max())


def _allowed(values: Vector) -> Vector:
    return TOLERANCE * np.abs(values) + ROUNDING * values[0] + np.finfo(float).tiny


def leading_eigenpairs(times: Operator, size: int, count: int, *, steps: int) -> Eigenpairs | None:
    """The `count` largest eigenvalues and their vectors, or None if `steps` products will not do.

    For those that stand clear of the rest. The block is wider than `count`, so repeated ones are all found.
    """
    width = count + OVERSAMPLING
    steps = min(steps, size // width)
    space, last_excess = KrylovSpace(times, size, width, steps), np.inf
    for step in range(steps):
        space.extend()
        values, vectors, excess = space.ritz_pairs(count)
        if excess <= 1:
            return values, vectors
        # Give up early when the present rate cannot get there in the steps that are left.
        if step >= 2 and np.log(excess) > (steps - step - 1) * np.log(last_excess / excess):
            return None
        last_excess = excess
    return None


def crowded_eigenpairs(times: Operator, size: int, count: int, *, vectors: int) -> Eigenpairs | None:
    """The same for eigenvalues that lie as close as those of noise, or None if so many `vectors` will not do.

    They need a polynomial of high degree, which a narrow block reaches in far fewer vectors. But a block
    finds no more copies of an eigenvalue than it is wide, so if it finds as many, a wide one starts again.
    """
    found = _converged(times, size, count, NARROW_BLOCK, vectors)
    if found and count > NARROW_BLOCK:
        first, last = found[0][: 1 - NARROW_BLOCK], found[0][NARROW_BLOCK - 1 :]
        are_equal = first - last <= EQUAL * _allowed(found[0])[: len(first)]
        if (are_equal & (first > NEGLIGIBLE * first[0])).any():
            return _converged(times, size, count, count + OVERSAMPLING, vectors)
    return found


def _converged(times: Operator, size: int, count: int, width: int, most: int) -> Eigenpairs | None:
    steps = most // width
    space, due = KrylovSpace(times, size, width, steps), float(count)
    for step in range(1, steps + 1):
        space.extend()
        if space.dimension >= due or step == steps:
            values, vectors, excess = space.ritz_pairs(count)
            if excess <= 1:
                return values, vectors
            due = GROWTH * space.dimension
    return None
