"""Imputation of missing cells (NaN): with means, by iterative PCA, or from a model that is already fitted."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Matrix, Progress, Vector, no_progress, ratio, row_blocks
from pca_core.decomposition import Decomposition, decompose
from pca_core.fit.lanczos import OVERSAMPLING
from pca_core.fit.moments import moments
from pca_core.fit.reconstruction import error_curve, variable_rmse
from pca_core.fit.standardizing import Scaling, Standardizer, standardizer
from pca_core.inference.rank_rules import filling_rank
from pca_core.prepare.transforms import observed_means

# All of these are rules of thumb, and benchmarks/filling.py measures the result.
MOST_COMPONENTS = 20
# Past this leverage, a dominant variable is a component of its own. An unscaled model cannot predict its
# cells, and guesses wildly, so the filling is done on scaled variables.
MAX_LEVERAGE = 0.9
# The filling has converged once an iteration moves the filled cells by this share of a typical value of Z.
TOLERANCE = 1e-5
# There are as many iterations as can visit CELL_BUDGET cells in all, within these bounds.
CELL_BUDGET = 2e9
MIN_ITERATIONS = 30
MAX_ITERATIONS = 1000
# These floors prevent a division by 0.
MIN_UNFITTED = 1e-6  # on 1 − leverage
MIN_NOISE = 1e-9  # on noise/λ

Gaps = list[tuple[slice, Indices]]  # blocks of rows, each with the flat positions of its missing cells


@dataclass(frozen=True)
class Filled:
    """An n×p table whose missing cells were imputed, and how that went."""

    values: Matrix
    rank: int  # the rank of the model that filled the cells, or 0 if they hold their variable's mean
    converged: bool


def fill_mean(x: Matrix) -> Matrix:
    """Return a copy of an n×p table with each missing cell set to its variable's mean."""
    means, counts = observed_means(x)
    if not counts.all():
        raise ValueError(f"The variable at index {counts.argmin()} has no values to fill its cells from.")
    values = np.empty(x.shape)
    for rows in row_blocks(*x.shape):
        values[rows] = np.where(np.isnan(x[rows]), means, x[rows])
    return values


def fill_iterative(
    x: Matrix,
    *,
    scaling: Scaling = "none",
    level_counts: tuple[int, ...] = (),
    progress: Progress = no_progress,
) -> Filled:
    """Impute the missing cells of a copy of an n×p table by regularised iterative PCA (Josse and Husson).

    The method fits the table, rebuilds the missing cells from the fit, and repeats. Each component is shrunk
    by the share of it that is noise, so that the fit does not chase its own guesses. The axes take one step
    of subspace iteration each time, and converge along with the cells.
    """
    values = fill_mean(x)
    blocks = row_blocks(*x.shape, cells=1 << 19, at_least=32)
    gaps = [(rows, cells) for rows in blocks if len(cells := np.flatnonzero(np.isnan(x[rows])))]
    if not gaps or moments(values).constant.all():
        return Filled(values, 0, True)
    # Means in the gaps look like further components. So a conservative rank comes first, and once its values
    # have replaced the means, a rule that looks for the best prediction may raise it.
    start, rank = _conservative_fit(values, scaling, level_counts)
    if rank and scaling != "unit" and np.sum(start.axes[:, :rank] ** 2, axis=1).max() > MAX_LEVERAGE:
        start, rank = _conservative_fit(values, "unit", level_counts)
    if rank == 0:
        return Filled(values, 0, True)
    converged = _converge(values, gaps, start, rank, lambda done: progress(0.7 * done))
    start = start.refit(values, MOST_COMPONENTS + OVERSAMPLING)
    if (higher := _leave_one_out_rank(start)) > rank:
        rank = higher
        converged = _converge(values, gaps, start, rank, lambda done: progress(0.7 + 0.3 * done))
    progress(1.0)
    return Filled(values, rank, converged)


def _conservative_fit(
    values: Matrix, scaling: Scaling, level_counts: tuple[int, ...]
) -> tuple[Decomposition, int]:
    """Return a fit of the table with means in its gaps, and a cautious rank to start the filling from."""
    d = decompose(
        values, scaling=scaling, level_counts=level_counts, n_components=MOST_COMPONENTS + OVERSAMPLING
    )
    return d, min(max(filling_rank(values, d), 1), MOST_COMPONENTS, d.max_rank - 1)


def _converge(values: Matrix, gaps: Gaps, start: Decomposition, rank: int, progress: Progress) -> bool:
    """Refill the gaps in place until they settle. Return False if the iterations ran out first."""
    n_missing = sum(len(cells) for _, cells in gaps)
    basis = start.axes[:, : rank + OVERSAMPLING]
    most = int(np.clip(CELL_BUDGET / values.size, MIN_ITERATIONS, MAX_ITERATIONS))
    done = 0.0
    for finished in range(most):
        s = standardizer(
            moments(values), center=True, scaling=start.scaling, ddof=1, level_counts=start.level_counts
        )
        image = s.scatter_times(values, basis)
        squares, rotation = np.linalg.eigh(basis.T @ image)
        squares = squares[::-1]
        rotation = rotation[:, ::-1]
        shrinkage = _shrinkage(s, squares[:rank], observed=1 - n_missing / values.size)
        moved = _rebuild(values, gaps, s, basis @ rotation[:, :rank], shrinkage)
        change = np.sqrt(moved / n_missing / (s.total / values.size))
        if change <= TOLERANCE:
            return True
        basis = np.linalg.qr(image @ rotation).Q * s.active[:, None]
        done = max(done, finished / most, float(np.log(change) / np.log(TOLERANCE)))
        progress(done)
    return False


def _leave_one_out_rank(d: Decomposition) -> int:
    """Return the rank at the first minimum of a cell's leave-one-out error, as leverages approximate it.

    A component that is mostly one variable fits that variable's cells but cannot predict them.
    """
    most = min(d.rank, d.max_rank - 1, MOST_COMPONENTS)
    residuals = (variable_rmse(d)[1 : most + 1] / d.scale) ** 2
    leverages = np.cumsum(d.axes[:, :most].T ** 2, axis=0)
    errors = np.sum(residuals / np.maximum(1 - leverages, MIN_UNFITTED) ** 2, axis=1)
    errors /= (d.free_samples - np.arange(1, most + 1)) ** 2
    return int(np.argmax(np.append(np.diff(errors) >= 0, True))) + 1


def _shrinkage(s: Standardizer, squares: Vector, observed: float) -> Vector:
    """Return the share of each squared singular value that is not noise.

    Noise shows only in measured cells, and `observed` is their share of the table.
    """
    n = s.free_samples
    p = s.dimensions
    k = len(squares)
    noise = max(s.total - squares.sum(), 0) / ((n - k) * (p - k) * observed) * max(n, p)
    return ratio(np.maximum(squares - noise, 0), squares)


def _rebuild(values: Matrix, gaps: Gaps, s: Standardizer, axes: Matrix, shrinkage: Vector) -> float:
    """Overwrite the missing cells with the model's values, and return the sum of their squared moves in Z."""
    weights = s.weights
    weighted = axes * weights[:, None] * shrinkage
    axes = axes * s.active[:, None]
    moved = 0.0
    for rows, cells in gaps:
        block = values[rows]
        columns = cells % values.shape[1]
        z = (((block - s.origin) @ weighted) @ axes.T).ravel()[cells]
        rebuilt = z * s.scale[columns] + s.origin[columns]
        moved += float(np.sum(((rebuilt - block.ravel()[cells]) * weights[columns]) ** 2))
        block.ravel()[cells] = rebuilt
    return moved


def filling_factor(d: Decomposition, k: int) -> Matrix:
    """Return the p×k factor A = V √(1 − noise/λ) of probabilistic PCA (Tipping and Bishop).

    The model has k components, and equal noise in all other directions. If the components leave no other
    direction, the last is taken for the noise, and A has one column fewer.
    """
    d.check_count(k)
    p = d.dimensions
    k = min(k, p - 1)  # With all p components, the last serves as the noise. The covariance is the same.
    noise = error_curve(d)[k] / (p - k)
    return d.axes[:, :k] * np.sqrt(np.clip(1 - noise / d.explained_ratio[:k], 0, 1 - MIN_NOISE))


def fill_new_rows(d: Decomposition, x: Matrix, k: int) -> Matrix:
    """Return a copy of m×p rows with each missing cell at its expected value, given the rest of its row.

    With the `filling_factor` A of k components, the missing part of a row of Z is A_m (I − A_mᵀA_m)⁻¹ A_oᵀ
    z_o, where m marks the missing columns and o the observed ones.
    """
    a = filling_factor(d, k)
    k = a.shape[1]
    values = np.array(x, dtype=np.float64)
    for rows in row_blocks(len(x), max(x.shape[1], k) * max(k, 1), cells=1 << 22):
        block = values[rows]
        missing = np.isnan(block)
        counts = missing.sum(axis=1)
        known = np.where(missing, 0, d.standardize(block)) @ a
        for count in np.unique(counts[counts > 0]):  # Rows with equally many gaps are solved together.
            which = np.flatnonzero(counts == count)
            columns = np.nonzero(missing[which])[1].reshape(len(which), count)
            part = a[columns]
            z = part @ np.linalg.solve(np.eye(k) - part.mT @ part, known[which, :, None])
            block[which[:, None], columns] = z[..., 0] * d.scale[columns] + d.origin[columns]
    return values
