"""The leading eigenpairs of a symmetric operator, by block Lanczos with full reorthogonalisation."""

from collections.abc import Callable

import numpy as np

from pca_core.arrays import EPSILON, Matrix, Vector

# A residual ‖Av − λv‖ bounds the error in λ, and, divided by the gap to its neighbour, that in v.
TOLERANCE, ROUNDING = 1e-10, 100 * EPSILON  # of that eigenvalue; of the largest
OVERSAMPLING = 2  # the vectors followed beyond those asked for, by rule of thumb


def leading_eigenpairs(
    times: Callable[[Matrix], Matrix], size: int, count: int, *, steps: int
) -> tuple[Vector, Matrix] | None:
    """The `count` largest eigenvalues and their vectors, or None if `steps` products will not do.

    The block is wider than `count`, so repeated eigenvalues are all found.
    """
    width = count + OVERSAMPLING
    steps = min(steps, size // width)
    block = np.linalg.qr(np.random.default_rng(0).standard_normal((size, width))).Q
    basis, images = np.empty((2, size, 0))
    last_excess = np.inf
    for step in range(steps):
        image = times(block)
        basis, images = np.hstack([basis, block]), np.hstack([images, image])
        values, rotation = np.linalg.eigh(basis.T @ images)
        values, rotation = values[: -count - 1 : -1], rotation[:, : -count - 1 : -1]
        vectors = basis @ rotation
        allowed = TOLERANCE * np.abs(values) + ROUNDING * values[0] + np.finfo(float).tiny
        excess = np.linalg.norm((images @ rotation - vectors * values) / allowed, axis=0).max()
        if excess <= 1:
            return values, vectors
        # Give up early when the present rate cannot get there in the steps that are left.
        if step >= 2 and np.log(excess) > (steps - step - 1) * np.log(last_excess / excess):
            return None
        last_excess = excess
        block = image
        for _ in range(2):  # once leaves it short of orthogonal when little of it is new
            block = np.linalg.qr(block - basis @ (basis.T @ block)).Q
    return None
