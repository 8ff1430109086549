"""The sign rule, which keeps row order and solver from mirroring a plot."""

import numpy as np

from pca_core.arrays import Matrix, Vector

TIE = 1e-9  # Entries that agree to nine digits are tied, as docs/definitions.md says.


def signs(columns: Matrix) -> Vector:
    """Return the k signs, ±1, that make the entry of largest size positive in each column of a p×k matrix.

    Among tied entries, the first decides.
    """
    least = np.maximum(columns.max(axis=0), -columns.min(axis=0)) * (1 - TIE)
    leader = ((columns >= least) | (columns <= -least)).argmax(axis=0)
    return np.where(columns[leader, np.arange(columns.shape[1])] < 0, -1.0, 1.0)
