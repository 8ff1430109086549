"""Blocks of rows that resampling and cross-validation must keep together, as they are not independent."""

import numpy as np

from pca_core.arrays import Indices
from pca_dashboard.model.fit import Fit
from pca_dashboard.model.inference.series import series_of
from pca_dashboard.model.inference.units import unit_codes

FEWEST_STRETCHES = 5  # a series is cut into at least this many
ROWS_PER_STRETCH = 3  # how many independent rows a stretch is worth


def independent_blocks(fit: Fit) -> Indices | None:
    """Return each fitted row's unit or its stretch of the series, or None if each row stands alone."""
    if not (series := series_of(fit)):
        return unit_codes(fit)
    n = len(series.order)
    r = series.correlation
    # For its mean, a series is worth n(1 − r)/(1 + r) independent rows.
    stretches = max(FEWEST_STRETCHES, int(n * (1 - r) / (1 + r) / ROWS_PER_STRETCH))
    return np.argsort(series.order) * stretches // n
