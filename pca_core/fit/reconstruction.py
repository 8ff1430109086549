"""What is lost by keeping k components, for every k from 0 to the rank, with no pass over the data."""

import numpy as np

from pca_core.arrays import Matrix, Vector
from pca_core.decomposition import Decomposition


def error_curve(d: Decomposition) -> Vector:
    """‖Z − Z_k‖² / ‖Z‖²."""
    left = _residual_sums(d.singular_values**2, np.float64(d.total), d.complete)
    return left / left[0]


def variable_residuals(d: Decomposition) -> Matrix:
    """(r+1)×p: what is left of each column's sum of squares in Z."""
    return _residual_sums((d.axes * d.singular_values).T ** 2, d.sum_of_squares, d.complete)


def variable_rmse(d: Decomposition) -> Matrix:
    """(r+1)×p: each variable's root mean squared error, in its own units."""
    return np.sqrt(variable_residuals(d) / d.n_samples) * d.scale


def overall_rmse(d: Decomposition) -> Vector | None:
    """The root mean squared error over all the numbers, in original units. Levels have none."""
    if not d.n_numbers:
        return None
    unit = d.scale[: d.n_numbers].max()
    return unit * np.sqrt(np.mean((variable_rmse(d)[:, : d.n_numbers] / unit) ** 2, axis=1))


def _residual_sums(parts: Matrix, whole: Vector | np.float64, complete: bool) -> Matrix:
    """The sum of parts[k:] and of what was not computed. Adding from the small end cancels nothing."""
    left = np.zeros((len(parts) + 1, *parts.shape[1:]))
    left[:-1] = np.cumsum(parts[::-1], axis=0)[::-1]
    if not complete:
        left += np.maximum(whole - left[0], 0)
    return left
