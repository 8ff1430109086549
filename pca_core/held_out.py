"""The model fitted without some of its rows, and the Q that those rows then have."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pca_core.arrays import Indices, Matrix, Progress, no_progress, row_blocks
from pca_core.decomposition import Decomposition
from pca_core.distances import Gauge, Residuals, Rows, batch_growth
from pca_core.moments import moments
from pca_core.replicates import unit_means
from pca_core.resampling import products_of_rows, refit_from_products

# Rules of thumb that bound the time of cross-validation. Costs are in multiplications.
LEAVE_ONE_OUT_ROWS, LEAVE_ONE_OUT_COST, FOLDS = 200, 2e9, 10
TALL_RATIO, TALL_ROWS, TALL_MAX_COLUMNS = 10, 200, 1000  # a tall table is refitted from p×p products
COST_BUDGET, MIN_HELD_OUT = 1e11, 300  # folds are run up to this cost, but for at least so many rows


def cross_validated_q(
    gauge: Gauge,
    fitted: Rows,
    units: Indices | None = None,
    batches: Indices | None = None,
    progress: Progress = no_progress,
) -> Residuals:
    """Return the Q that each row would have as a new row, from a fit without it or its unit's other rows.

    Means, scales and axes are all fitted again. Where that is slow, only some folds are run, and the rows
    of the others have NaN.
    """
    n, p = fitted.x.shape
    q, scatter = np.full(n, np.nan), np.zeros(n)
    folds = _folds(np.arange(n) if units is None else units, p) if n >= 3 else []
    refits = refits_without(folds, gauge, fitted.x, batches)
    for done, (fold, refit) in enumerate(zip(folds, refits, strict=True), 1):
        if refit is not None:
            for block in row_blocks(len(fold), p, cells=1 << 20):
                residuals = refit.measure(fitted.take(fold[block]))[1]
                q[fold[block]], scatter[fold[block]] = residuals.q, residuals.scatter
        progress(done / len(folds))
    return Residuals(q * batch_growth(gauge.model), scatter)


def _folds(units: Indices, p: int) -> list[Indices]:
    """Return the rows of each fold that is to be run. A fold holds whole units."""
    n, count = len(units), int(units.max()) + 1
    cost = n * p * min(n, p)
    one_by_one = n <= LEAVE_ONE_OUT_ROWS and count * cost <= LEAVE_ONE_OUT_COST
    shuffled = np.random.default_rng(0).permutation(count)
    parts = np.array_split(shuffled, count if one_by_one else min(count, FOLDS))
    folds = [np.flatnonzero(np.isin(units, part)) for part in parts]
    if _is_tall(n, p):
        return folds
    return folds[: int(max(COST_BUDGET // cost, np.ceil(MIN_HELD_OUT / len(folds[0]))))]


def _is_tall(n: int, p: int) -> bool:
    return n >= max(TALL_RATIO * p, TALL_ROWS) and p <= TALL_MAX_COLUMNS


def refits_without(
    folds: list[Indices], gauge: Gauge, x: Matrix, batches: Indices | None
) -> Iterator[Gauge | None]:
    """Yield the gauge of a fit without each fold in turn, or None if the other rows do not vary."""
    d, k = gauge.model, max(gauge.k, 1)
    if _is_tall(*x.shape):
        in_no_fold = np.delete(np.arange(len(x)), np.concatenate(folds))
        products = [products_of_rows(x, d, rows) for rows in [*folds, in_no_fold]]
        others = (np.sum(products[:i] + products[i + 1 :], axis=0) for i in range(len(folds)))
        refits = (_from_products(d, total, k) for total in others)
    else:
        refits = (_from_rows(d, x, fold, batches, k) for fold in folds)
    for refit in refits:
        yield None if refit is None else gauge.with_model(refit)


def _from_rows(
    d: Decomposition, x: Matrix, without: Indices, batches: Indices | None, k: int
) -> Decomposition | None:
    rest = np.delete(x, without, axis=0)
    if batches is not None:
        # A batch's rows add up to its mean, so the others would give a held-out row away. In a tall table
        # they have too little say in the axes for that to matter.
        codes, numbers = (
            np.unique(np.delete(batches, without), return_inverse=True)[1],
            rest[:, : d.n_numbers],
        )
        numbers += d.origin[: d.n_numbers] - unit_means(numbers, codes)[codes]
    return None if len(rest) < 2 or moments(rest).constant.all() else d.refit(rest, k)


def _from_products(d: Decomposition, products: Matrix, k: int) -> Decomposition | None:
    """Return the fit of the rows whose `sums_and_products` these are, as a model of X and not of Z."""
    n, sums, squares = int(products[0, 0]), products[0, 1:], products.diagonal()[1:]
    if n < 2:
        return None
    refit = refit_from_products(d, products, k)
    rank = int(np.count_nonzero(refit.eigenvalues > 0))
    if not rank or not refit.total_variance > 0:
        return None
    about_origin = np.maximum(squares - 2 * refit.origin * sums + n * refit.origin**2, 0)
    return replace(
        d,
        n_samples=n,
        origin_rounding=d.origin_rounding + refit.origin * d.scale,
        scale=d.scale / np.where(refit.weights > 0, refit.weights, 1),
        constant=refit.weights == 0,
        sum_of_squares=about_origin * refit.weights**2,
        axes=refit.axes[:, :rank],
        singular_values=np.sqrt(refit.eigenvalues[:rank] * (n - d.ddof)),
        complete=False,
    )
