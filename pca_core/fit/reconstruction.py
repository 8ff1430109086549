"""What is lost by keeping k components, for every k from 0 to the rank, with no pass over the data."""

import numpy as np

from pca_core.arrays import Matrix, Vector
from pca_core.decomposition import Decomposition


def error_curve(d: Decomposition) -> Vector:
    """Return the r + 1 relative errors ‖Z − Z_k‖² / ‖Z‖², where Z_k is rebuilt from k components."""
    left = _residual_sums(d.singular_values**2, np.float64(d.total), d.complete)
    return left / left[0]


def variable_residuals(d: Decomposition) -> Matrix:
    """Return what k components leave of each column's sum of squares in Z, as an (r+1)×p matrix."""
    return _residual_sums((d.axes * d.singular_values).T ** 2, d.sum_of_squares, d.complete)


def variable_rmse(d: Decomposition) -> Matrix:
    """Return each variable's root mean squared error, in its own units, as an (r+1)×p matrix."""
    return np.sqrt(variable_residuals(d) / d.n_samples) * d.scale


def overall_rmse(d: Decomposition) -> Vector | None:
    """Return the r + 1 root mean squared errors over all the numeric variables, in their own units.

    Categories have no such error, so the result is None if the table has only those.
    """
    if not d.n_numbers:
        return None
    largest = d.scale[: d.n_numbers].max()
    return largest * np.sqrt(np.mean((variable_rmse(d)[:, : d.n_numbers] / largest) ** 2, axis=1))


def _residual_sums(parts: Matrix, whole: Vector | np.float64, complete: bool) -> Matrix:
    """Return, for each k, the sum of parts[k:] and of what the computed parts leave of the `whole`.

    The parts are added from the small end, since subtracting them from the whole would lose digits.
    """
    left = np.zeros((len(parts) + 1, *parts.shape[1:]))
    left[:-1] = np.cumsum(parts[::-1], axis=0)[::-1]
    if not complete:
        left += np.maximum(whole - left[0], 0)
    return left
