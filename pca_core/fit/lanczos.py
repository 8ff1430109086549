"""The leading eigenpairs of a symmetric operator, by block Lanczos with full reorthogonalisation."""

from collections.abc import Callable

import numpy as np

from pca_core.arrays import EPSILON, Matrix, Vector
from pca_core.cancellation import checkpoint

Operator = Callable[[Matrix], Matrix]
Eigenpairs = tuple[Vector, Matrix]

# A residual ‖Av − λv‖ bounds the error in λ, and, divided by the gap to its neighbour, that in v.
# The residual that is allowed is the sum of these two parts.
TOLERANCE = 1e-10  # times its own eigenvalue
ROUNDING = 100 * EPSILON  # times the largest eigenvalue
EQUAL = 1000  # Eigenvalues within so many allowed residuals of each other may be copies of one.
NEGLIGIBLE = 1e-8  # Under this share of the largest, an eigenvalue has too few digits to be called a copy.
# These rules of thumb affect only the speed.
OVERSAMPLING = 2  # the number of vectors that are followed beyond those asked for
NARROW_BLOCK = 10  # the number of vectors in a narrow block
GROWTH = 1.15  # the factor by which the space grows between two tests of convergence


class KrylovSpace:
    """An orthonormal basis of B, AB, A²B, … for a seeded block B of `width` vectors."""

    def __init__(self, times: Operator, size: int, width: int, steps: int) -> None:
        self._times = times
        self.dimension = 0
        self._block = np.linalg.qr(np.random.default_rng(0).standard_normal((size, width))).Q
        # Vectors are rows, so that the room not yet used takes no memory.
        self._basis, self._images = np.empty((2, steps * width, size))
        self._projected = np.zeros((steps * width, steps * width))

    def extend(self) -> None:
        """Add the next block to the basis, which costs one product with the operator."""
        checkpoint()
        new = slice(self.dimension, self.dimension + self._block.shape[1])
        image = self._times(self._block)
        self._basis[new] = self._block.T
        self._images[new] = image.T
        self.dimension = new.stop
        basis = self._basis[: new.stop]
        along = self._projected[new, : new.stop] = image.T @ basis.T
        block = np.linalg.qr(image - (along @ basis).T).Q
        # When little of the block is new, one pass does not make it orthogonal to the basis. A second does.
        self._block = np.linalg.qr(block - (block.T @ basis.T @ basis).T).Q

    def ritz_pairs(self, count: int) -> tuple[Vector, Matrix, float]:
        """Return the best `count` leading eigenvalues within the space, their vectors, and their excess.

        The vectors are size × count. The excess is the worst ratio of a residual to what is allowed, so the
        pairs have converged once it is 1 or less.
        """
        used = slice(self.dimension)
        values, rotation = np.linalg.eigh(self._projected[used, used], UPLO="L")
        values = values[: -count - 1 : -1]
        rotation = rotation[:, : -count - 1 : -1].T
        vectors = (rotation @ self._basis[used]).T
        residuals = (rotation @ self._images[used]).T - vectors * values
        return values, vectors, float(np.linalg.norm(residuals / _allowed(values), axis=0).max())


def _allowed(values: Vector) -> Vector:
    """Return the residual that is allowed for each of these descending eigenvalues."""
    return TOLERANCE * np.abs(values) + ROUNDING * values[0] + np.finfo(float).tiny


def leading_eigenpairs(times: Operator, size: int, count: int, *, steps: int) -> Eigenpairs | None:
    """Return the `count` largest eigenvalues and their size × count vectors, or None.

    The result is None if `steps` products with the operator are not enough. This suits eigenvalues that stand
    clear of the rest. The block is wider than `count`, so all the copies of a repeated eigenvalue are found.
    """
    width = count + OVERSAMPLING
    steps = min(steps, size // width)
    space = KrylovSpace(times, size, width, steps)
    last_excess = np.inf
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
    """Return the `count` largest eigenvalues and their size × count vectors, even if they lie close.

    The result is None if a space of so many `vectors` is not enough.

    Eigenvalues as close as those of noise need a polynomial of high degree, which a narrow block reaches in
    far fewer vectors. But a block finds no more copies of an eigenvalue than it is wide. So if it finds that
    many, the search starts again with a wide block.
    """
    found = _converged(times, size, count, NARROW_BLOCK, vectors)
    if found and count > NARROW_BLOCK:
        first = found[0][: 1 - NARROW_BLOCK]
        last = found[0][NARROW_BLOCK - 1 :]
        are_equal = first - last <= EQUAL * _allowed(found[0])[: len(first)]
        if (are_equal & (first > NEGLIGIBLE * first[0])).any():
            return _converged(times, size, count, count + OVERSAMPLING, vectors)
    return found


def _converged(times: Operator, size: int, count: int, width: int, most: int) -> Eigenpairs | None:
    """Return the eigenpairs that blocks of this `width` find within `most` vectors, or None."""
    steps = most // width
    space = KrylovSpace(times, size, width, steps)
    due = float(count)
    for step in range(1, steps + 1):
        space.extend()
        if space.dimension >= due or step == steps:
            values, vectors, excess = space.ritz_pairs(count)
            if excess <= 1:
                return values, vectors
            due = GROWTH * space.dimension
    return None
