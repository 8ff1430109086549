"""The model fitted without some of its rows, and the Q that those rows then have."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pca_core.arrays import Indices, Matrix, Progress, no_progress, row_blocks
from pca_core.decomposition import Decomposition
from pca_core.fit.moments import moments
from pca_core.groups.replicates import unit_means
from pca_core.inference.resampling import products_of_rows, refit_from_products
from pca_core.outliers.distances import Gauge, Residuals, Rows, batch_growth
from pca_core.prepare.missing import fill_new_rows

# These rules of thumb bound the time of cross-validation. Costs are in multiplications.
# Up to so many rows and this cost, the units are left out one at a time. Otherwise there are FOLDS folds.
LEAVE_ONE_OUT_ROWS = 200
LEAVE_ONE_OUT_COST = 2e9
FOLDS = 10
# A tall table is refitted from p×p cross-products.
TALL_RATIO = 10  # the fewest rows for each column
TALL_ROWS = 200  # the fewest rows in all
TALL_MAX_COLUMNS = 1000
# For other tables, folds are run up to this cost, but until at least MIN_HELD_OUT rows have been held out.
COST_BUDGET = 1e11
MIN_HELD_OUT = 300


@dataclass(frozen=True)
class FittedRows(Rows):
    """The rows of a fit, with the ways in which each of them tells about the others."""

    units: Indices | None = None  # each row's unit, if the rows are replicates
    batches: Indices | None = None  # each row's batch, if the batches' means were removed
    filled_from_components: bool = False  # False if gaps were filled with means


def cross_validated_q(gauge: Gauge, fitted: FittedRows, progress: Progress = no_progress) -> Residuals:
    """Return the Q that each of n rows would have as a new row, from a fit without it and its replicates.

    Means, scales and axes are all fitted again. Where that is slow, only some folds are run, and the rows of
    the others have NaN.
    """
    n, p = fitted.x.shape
    q = np.full(n, np.nan)
    scatter = np.zeros(n)
    units = np.arange(n) if fitted.units is None else fitted.units
    # With fewer than three rows, those that are left have no variation to fit.
    folds = _folds(units, p) if n >= 3 else []
    refits = refits_without(folds, gauge, fitted)
    for done, (fold, refit) in enumerate(zip(folds, refits, strict=True), 1):
        if refit is not None:
            for block in row_blocks(len(fold), p, cells=1 << 20):
                residuals = refit.measure(fitted.take(fold[block]))[1]
                q[fold[block]] = residuals.q
                scatter[fold[block]] = residuals.scatter
        progress(done / len(folds))
    return Residuals(q * batch_growth(gauge.model), scatter)


def _folds(units: Indices, p: int) -> list[Indices]:
    """Return the rows of each fold that is to be run. A fold holds whole units."""
    n = len(units)
    count = int(units.max()) + 1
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


def refits_without(folds: list[Indices], gauge: Gauge, fitted: FittedRows) -> Iterator[Gauge | None]:
    """Yield the gauge of a fit without each fold in turn, or None if the other rows do not vary."""
    d = gauge.model
    k = max(gauge.k, 1)
    x = fitted.x
    if _is_tall(*x.shape):
        in_no_fold = np.delete(np.arange(len(x)), np.concatenate(folds))
        products = [products_of_rows(x, d, rows) for rows in [*folds, in_no_fold]]
        others = (np.sum(products[:i] + products[i + 1 :], axis=0) for i in range(len(folds)))
        refits = (_from_products(d, total, k) for total in others)
    else:
        refits = (_from_rows(d, fitted, np.delete(np.arange(len(x)), fold), k) for fold in folds)
    for refit in refits:
        yield None if refit is None else gauge.with_model(refit)


def _from_rows(d: Decomposition, fitted: FittedRows, kept: Indices, k: int) -> Decomposition | None:
    """Return a fit of the kept rows in which the others have no part, or None if the kept do not vary.

    The others would have a part through their batches' means, and through the estimated cells. In a tall
    table a row has too little say in the axes for that to matter.
    """
    if len(kept) < 2:
        return None
    rest = fitted.take(kept)
    if fitted.batches is not None:
        codes = np.unique(fitted.batches[kept], return_inverse=True)[1]
        numbers = rest.x[:, : d.n_numbers]
        numbers += d.origin[: d.n_numbers] - unit_means(numbers, codes)[codes]
    if moments(rest.x).constant.all():
        return None
    refit = d.refit(rest.x, k)
    if rest.estimated is None or not fitted.filled_from_components:
        return refit
    # Each estimate moves as its expected value does, which is one step of iterating the filling again.
    for block in row_blocks(*rest.x.shape, cells=1 << 19):
        measured = rest.take(block).measured()
        rest.x[block] += fill_new_rows(refit, measured, refit.rank) - fill_new_rows(d, measured, k)
    return d.refit(rest.x, k)


def _from_products(d: Decomposition, products: Matrix, k: int) -> Decomposition | None:
    """Return the fit of the rows whose `sums_and_products` these are, or None if they do not vary.

    The products are those of Z, but the result is a model of X.
    """
    n = int(products[0, 0])
    sums = products[0, 1:]
    squares = products.diagonal()[1:]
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
