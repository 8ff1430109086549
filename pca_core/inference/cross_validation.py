"""Cross-validation by cells: a model fitted without a row predicts some of its cells from the others.

This is the eigenvector method of Bro, Kjeldahl, Smilde and Kiers (2008), with blocks of columns held out.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Mask, Matrix, Vector, ratio, row_blocks
from pca_core.decomposition import Decomposition

ROW_FOLDS, COLUMN_FOLDS = 7, 12  # rules of thumb; benchmarks/validation.py measures the result
# On real spectra the curve goes on as a rough plateau, whose lowest dip is chance. So it ends once so many
# components in a row have not lowered it, if it has reached the second number.
PATIENCE, FEWEST_TRIED = 5, 10
RIDGE = 1e-10  # of a unit axis: keeps a score finite when the known cells say nothing about it


@dataclass(frozen=True)
class Fold:
    held: Mask  # what is predicted
    known: Mask  # what it is predicted from


def folds(places: Indices, count: int, reach: int = 0) -> list[Fold]:
    """Splits rows or columns at random. Those in one place, as a category's levels are, stay together.

    If places up to `reach` apart share a measurement, each fold is a stretch with a margin that wide.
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
    """For k from 0 to the rank, the sum over the cells of m×p new rows of (weight × error)². NaN is skipped.

    In a `closed` table, a held-out cell has entered the rest of its row through their total. So the
    scores are then fitted along with a shift of the whole row, which takes no part in the prediction.
    """
    shift = np.where(d.is_level, 0, d.weights)
    predictors = np.column_stack([ratio(shift, float(np.linalg.norm(shift))), d.axes]) if closed else d.axes
    targets = np.column_stack([np.zeros(len(d.axes)), d.axes]) if closed else d.axes
    size, errors = predictors.shape[1], np.zeros(d.rank + 1)
    units = np.where(d.weights > 0, d.scale, 0) * weights
    for rows in row_blocks(len(x), max(x.shape[1], size) * size, cells=1 << 22):
        seen = ~np.isnan(x[rows])
        z = np.where(seen, d.standardize(x[rows]), 0)
        wanted = np.where(seen, (x[rows] - d.origin - d.origin_rounding) * weights, 0)
        errors[0] += np.sum(wanted**2)
        for fold in columns:
            # With G = LLᵀ, the least squares on the first k axes use the first k rows of L⁻¹.
            inverse = np.linalg.inv(np.linalg.cholesky(_grams(predictors[fold.known], seen[:, fold.known])))
            scores = (inverse @ (z[:, fold.known] @ predictors[fold.known])[:, :, None])[:, :, 0]
            steps = scores[:, :, None] * (inverse @ (targets[fold.held] * units[fold.held, None]).T)
            missed = (wanted[:, None, fold.held] - steps.cumsum(axis=1)) * seen[:, None, fold.held]
            errors[1:] += np.einsum("ikj,ikj->k", missed, missed)[-d.rank :]
    return errors


def curve_end(errors: Vector) -> int | None:
    """The last k to report, or None if the curve has not turned by its end."""
    ends = (k for k in range(FEWEST_TRIED, len(errors)) if errors[: k + 1].argmin() <= k - PATIENCE)
    return next(ends, None)


def _grams(axes: Matrix, seen: Mask) -> Matrix:
    """VᵀV over the cells that each row has; one for all rows if none has a gap."""
    whole = axes.T @ axes + RIDGE * np.eye(axes.shape[1])
    if seen.all():
        return whole[None]
    return np.array([whole - axes[~row].T @ axes[~row] for row in seen])
