"""Recognising a covariance or correlation matrix, which holds neither samples nor distances."""

import numpy as np

from pca_dashboard.errors import Unreadable
from pca_dashboard.reading.arrays import Floats

# A matrix of two variables cannot be told from a small table.
_FEWEST_VARIABLES = 3
# Correlations that are printed with two decimals may be asymmetric by this much, or exceed 1 by it.
_PRINTING_ERROR = 0.011
# An eigenvalue of rounded or pairwise correlations may lie this far below 0.
_NEGATIVE_EIGENVALUE = 0.1
# A triangle of distances with fewer rows than this may pass for covariances by chance.
_TELLING_TRIANGLE = 5


def refuse_covariances(values: Floats) -> None:
    """Raise `Unreadable` if a square array holds covariances or correlations. One half may be empty."""
    variances = values.diagonal()
    empty = np.isnan(values)
    if len(values) < _FEWEST_VARIABLES or not (variances > 0).all():
        return
    correlations = np.where(empty, values.T, values) / np.sqrt(np.outer(variances, variances))
    if (
        not np.isfinite(correlations).all()
        or not np.allclose(correlations, correlations.T, atol=_PRINTING_ERROR)
        or np.abs(correlations).max() > 1 + _PRINTING_ERROR
    ):
        return
    ones = bool((variances == 1).all())
    # A negative cell rules out distances, however small the triangle is.
    telling = not empty.any() or len(values) >= _TELLING_TRIANGLE or (correlations < 0).any()
    if (ones and (correlations % 1).any()) or (
        telling and np.linalg.eigvalsh(correlations)[0] > -_NEGATIVE_EIGENVALUE
    ):
        kind = "correlation" if ones else "covariance"
        raise Unreadable(
            f"The file is a {kind} matrix: its cells are {kind}s between variables, not samples' values. "
            "Upload the table that it was computed from or, if it is an ordinary table, "
            "choose to read it as one."
        )
