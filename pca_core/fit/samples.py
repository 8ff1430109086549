"""The samples' weight in the components, and how well the components represent them."""

import numpy as np

from pca_core.arrays import Matrix, ratio, row_blocks
from pca_core.decomposition import Decomposition


def sample_contributions(scores: Matrix) -> Matrix:
    """n×k: each sample's part in each component, in percent."""
    squares = scores**2
    return 100 * ratio(squares, squares.sum(axis=0))


def sample_cos2(d: Decomposition, x: Matrix, weights: Matrix, directions: Matrix) -> Matrix:
    """n×k: the share of each sample's squared distance from the origin that each component holds.

    The scores are Z `weights`, and they rebuild Z along `directions`. Unrotated, both are the axes.
    """
    out = np.empty((len(x), weights.shape[1]))
    for rows in row_blocks(*x.shape, at_least=32):
        z = d.standardize(x[rows])
        out[rows] = ratio((z @ weights) * (z @ directions), np.einsum("ij,ij->i", z, z)[:, None])
    return out
