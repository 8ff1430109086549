"""The sign rule, which keeps row order and solver from mirroring a plot."""

import numpy as np

from pca_core.arrays import Matrix, Vector

TIE = 1e-9  # entries equal to nine digits, as docs/definitions.md has it


def signs(columns: Matrix) -> Vector:
    """±1 for each column, such that its entry largest in size turns positive. The first wins a tie."""
    least = np.maximum(columns.max(axis=0), -columns.min(axis=0)) * (1 - TIE)
    leader = ((columns >= least) | (columns <= -least)).argmax(axis=0)
    return np.where(columns[leader, np.arange(columns.shape[1])] < 0, -1.0, 1.0)
