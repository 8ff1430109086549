"""The samples' weight in the components, and how well the components represent them."""

import numpy as np

from pca_core.arrays import Matrix, ratio, row_blocks
from pca_core.decomposition import Decomposition


def sample_contributions(scores: Matrix) -> Matrix:
    """Return each sample's contribution to each component in percent, given the n×k scores."""
    squares = scores**2
    return 100 * ratio(squares, squares.sum(axis=0))


def sample_cos2(d: Decomposition, x: Matrix, weights: Matrix, directions: Matrix) -> Matrix:
    """Return the n×k shares of each sample's squared distance from the origin that each component holds.

    `x` is n×p. The scores are Z times the p×k `weights`, and they rebuild Z along the p×k `directions`.
    Without a rotation, both matrices are the axes.
    """
    out = np.empty((len(x), weights.shape[1]))
    for rows in row_blocks(*x.shape, at_least=32):
        z = d.standardize(x[rows])
        out[rows] = ratio((z @ weights) * (z @ directions), np.einsum("ij,ij->i", z, z)[:, None])
    return out
