"""Recognising a covariance or correlation matrix, whose rows are no samples and whose cells no distances."""

import numpy as np

from pca_dashboard.errors import Unreadable
from pca_dashboard.reading.arrays import Floats

_ROUNDING = 0.1  # how far below 0 an eigenvalue of rounded or pairwise correlations may lie


def refuse_covariances(values: Floats) -> None:
    """`values` is square. One of its halves may be empty."""
    variances, empty = values.diagonal(), np.isnan(values)
    if len(values) < 3 or not (variances > 0).all():
        return
    scaled = np.where(empty, values.T, values) / np.sqrt(np.outer(variances, variances))
    if (
        not np.isfinite(scaled).all()
        or not np.allclose(scaled, scaled.T, atol=0.011)
        or np.abs(scaled).max() > 1.011
    ):
        return
    ones = bool((variances == 1).all())
    # A small triangle of distances may fit by chance, but has no negative cell.
    telling = not empty.any() or len(values) >= 5 or (scaled < 0).any()
    if (ones and (scaled % 1).any()) or (telling and np.linalg.eigvalsh(scaled)[0] > -_ROUNDING):
        kind = "correlation" if ones else "covariance"
        raise Unreadable(
            f"The file is a {kind} matrix: its cells are {kind}s between variables, not samples' values. "
            "Upload the table that it was computed from or, if it is an ordinary table, "
            "choose to read it as one."
        )
