"""The share of a sample that was measured. Imputed cells help to place a sample, but are no evidence."""

import math

import numpy as np

from pca_core.arrays import Vector
from pca_dashboard.model.samples.projection import Projected

ROUNDING = 1e-9  # so that 29 of 100 is not rounded down to 28%


def measured_shares(projected: Projected) -> Vector:
    """Return the share of each projected row's variables that were measured."""
    if projected.estimated is None:
        return np.ones(len(projected.rows))
    return 1 - projected.estimated.sum(axis=1) / len(projected.components.fit.whole_variables)


def measured_percent(share: float) -> str:
    """Write a share in whole percent, rounded down, so that only a complete sample reads "100%"."""
    return f"{math.floor(100 * share + ROUNDING)}%"
