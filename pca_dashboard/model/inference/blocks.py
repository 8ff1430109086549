"""Blocks of rows that resampling and cross-validation must keep together, as they are not independent."""

import numpy as np

from pca_core.arrays import Indices
from pca_dashboard.model.fit import Fit
from pca_dashboard.model.inference.series import series_of
from pca_dashboard.model.inference.units import unit_codes

FEWEST_STRETCHES = 5


def independent_blocks(fit: Fit) -> Indices | None:
    """Return each fitted row's unit or its stretch of the series, or None if each row stands alone."""
    if not (series := series_of(fit)):
        return unit_codes(fit)
    n, r = len(series.order), series.correlation
    # For its mean, a series is worth n(1 − r)/(1 + r) independent rows. A stretch holds several of those.
    stretches = max(FEWEST_STRETCHES, int(n * (1 - r) / (1 + r) / 3))
    return np.argsort(series.order) * stretches // n
