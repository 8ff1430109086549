"""Cross-validation by cells: a model fitted without a row predicts some of its cells from the others.

This is the eigenvector method of Bro, Kjeldahl, Smilde and Kiers (2008), with blocks of columns held out.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Mask, Matrix, Vector, ratio, row_blocks
from pca_core.decomposition import Decomposition

# The numbers of folds are rules of thumb, and benchmarks/cross_validation.py measures the result.
ROW_FOLDS = 7
COLUMN_FOLDS = 12
# On real spectra the error curve goes on as a rough plateau, whose lowest dip is chance. So the curve ends
# once PATIENCE components in a row have not lowered it, but not before FEWEST_TRIED components.
PATIENCE = 5
FEWEST_TRIED = 10
RIDGE = 1e-10  # Added to the diagonal of VᵀV, it keeps a score finite if known cells say nothing about it.


@dataclass(frozen=True)
class Fold:
    """One split of the rows, or of the columns, into those that are held out and those that are known."""

    held: Mask  # the rows or columns that are predicted
    known: Mask  # the rows or columns that they are predicted from


def folds(places: Indices, count: int, reach: int = 0) -> list[Fold]:
    """Split m rows or columns at random into up to `count` folds, given the place of each.

    Those that share a place, as a category's levels do, stay together. If places up to `reach` apart share a
    measurement, each fold is instead a stretch of neighbours, with a margin of that width that is neither
    held out nor known.
    """
    distinct = np.unique(places)
    order = distinct if reach else np.random.default_rng(0).permutation(distinct)
    found = []
    for some in np.array_split(order, min(count, len(distinct))):
        held = np.isin(places, some)
        near = (places >= some[0] - reach) & (places <= some[-1] + reach) if reach else held
        found.append(Fold(held, ~near))
    return found


def squared_errors(
    d: Decomposition, x: Matrix, columns: Sequence[Fold], weights: Vector, *, closed: bool = False
) -> Vector:
    """Return the r + 1 errors with which 0, 1, …, r components predict the cells of m×p new rows.

    Each is the sum of (weight × error)² over the cells that are not NaN, with one of the p `weights` for each
    column. The cells of each fold of `columns` are predicted from that fold's known ones.

    In a `closed` table, a held-out cell has entered the rest of its row through their total. So the scores
    are then fitted along with a shift of the whole row, which takes no part in the prediction.
    """
    shift = np.where(d.is_level, 0, d.weights)
    predictors = targets = d.axes
    if closed:
        predictors = np.column_stack([ratio(shift, float(np.linalg.norm(shift))), d.axes])
        targets = np.column_stack([np.zeros(len(d.axes)), d.axes])
    size = predictors.shape[1]
    errors = np.zeros(d.rank + 1)
    error_weights = np.where(d.weights > 0, d.scale, 0) * weights
    for rows in row_blocks(len(x), max(x.shape[1], size) * size, cells=1 << 22):
        seen = ~np.isnan(x[rows])
        z = np.where(seen, d.standardize(x[rows]), 0)
        wanted = np.where(seen, (x[rows] - d.origin - d.origin_rounding) * weights, 0)
        errors[0] += np.sum(wanted**2)
        for fold in columns:
            # With G = LLᵀ, the least squares on the first k axes use the first k rows of L⁻¹.
            inverse = np.linalg.inv(np.linalg.cholesky(_grams(predictors[fold.known], seen[:, fold.known])))
            scores = (inverse @ (z[:, fold.known] @ predictors[fold.known])[:, :, None])[:, :, 0]
            steps = scores[:, :, None] * (inverse @ (targets[fold.held] * error_weights[fold.held, None]).T)
            missed = (wanted[:, None, fold.held] - steps.cumsum(axis=1)) * seen[:, None, fold.held]
            errors[1:] += np.einsum("ikj,ikj->k", missed, missed)[-d.rank :]
    return errors


def curve_end(errors: Vector) -> int | None:
    """Return the last k to report of the errors for k = 0, 1, …, or None if they have not yet turned up."""
    ends = (k for k in range(FEWEST_TRIED, len(errors)) if errors[: k + 1].argmin() <= k - PATIENCE)
    return next(ends, None)


def _grams(axes: Matrix, seen: Mask) -> Matrix:
    """Return the k×k matrix VᵀV over the cells that each row has, or just one if no row has a gap."""
    whole = axes.T @ axes + RIDGE * np.eye(axes.shape[1])
    if seen.all():
        return whole[None]
    return np.array([whole - axes[~row].T @ axes[~row] for row in seen])
