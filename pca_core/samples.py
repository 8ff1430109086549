"""What the components say about the samples: their weight, and their distance from the model."""

import numpy as np

from pca_core.arrays import Matrix, Progress, Vector, no_progress, ratio, row_blocks
from pca_core.decomposition import Decomposition
from pca_core.moments import moments
from pca_core.resampling import products_of_rows, refit_from_products

ROUNDING = 1e-26  # a Q under this share of the squared scores is 0
# Rules of thumb that bound the time of cross-validation. Costs are in multiplications.
LEAVE_ONE_OUT_ROWS, LEAVE_ONE_OUT_COST, FOLDS = 200, 2e9, 10
TALL_RATIO, TALL_ROWS, TALL_MAX_COLUMNS = 10, 200, 1000  # a tall table is refitted from p×p products
COST_BUDGET, MIN_HELD_OUT = 1e11, 300  # folds are run up to this cost, but for at least so many rows


def sample_contributions(scores: Matrix) -> Matrix:
    """n×k: each sample's part in each component, in percent."""
    squares = scores**2
    return 100 * ratio(squares, squares.sum(axis=0))


def sample_cos2(d: Decomposition, x: Matrix, weights: Matrix, directions: Matrix) -> Matrix:
    """n×k: the share of each sample's squared distance from the origin that each component holds.

    The scores are Z `weights`, and they rebuild Z along `directions`. Unrotated, both are the axes.
    """
    out = np.empty((len(x), weights.shape[1]))
    for rows in row_blocks(*x.shape, at_least=32):
        z = d.standardize(x[rows])
        out[rows] = ratio((z @ weights) * (z @ directions), np.einsum("ij,ij->i", z, z)[:, None])
    return out


def t2_deviations(d: Decomposition, k: int) -> Vector:
    """What T² divides the first k scores by: their standard deviations over n − 1, whatever the divisor."""
    return d.singular_values[:k] / np.sqrt(d.n_samples - 1)


def t2_and_q(d: Decomposition, x: Matrix, k: int) -> tuple[Vector, Vector]:
    """Hotelling's T² within k components, and the squared residual Q outside them, for any rows."""
    d.check_count(k)
    axes = np.ascontiguousarray(d.axes[:, :k])
    deviations = t2_deviations(d, k)
    t2, q = np.empty(len(x)), np.empty(len(x))
    for rows in row_blocks(*x.shape, at_least=32):
        scores, q[rows] = _project(d.standardize(x[rows]), axes)
        t2[rows] = np.sum((scores / deviations) ** 2, axis=1)
    return t2, q


def _project(z: Matrix, axes: Matrix) -> tuple[Matrix, Vector]:
    """Scores and Q."""
    scores = z @ axes
    residual = z - scores @ axes.T
    q = np.einsum("ij,ij->i", residual, residual)
    return scores, np.where(q > ROUNDING * np.einsum("ij,ij->i", scores, scores), q, 0.0)


def cross_validated_q(x: Matrix, d: Decomposition, k: int, progress: Progress = no_progress) -> Vector:
    """Each row's Q in a model fitted without it: means, scales and axes alike.

    Where refits are slow, only some folds are run, and the rows of the others are left off the result.
    """
    d.check_count(k)
    n, p = x.shape
    if n < 3:
        return np.empty(0)
    cost = n * p * min(n, p)
    count = n if n <= LEAVE_ONE_OUT_ROWS and n * cost <= LEAVE_ONE_OUT_COST else min(n, FOLDS)
    folds = [np.sort(fold) for fold in np.array_split(np.random.default_rng(0).permutation(n), count)]
    q = np.full(n, np.nan)
    if n >= max(TALL_RATIO * p, TALL_ROWS) and p <= TALL_MAX_COLUMNS:
        products = [products_of_rows(x, d, fold) for fold in folds]
        for i, fold in enumerate(folds):
            model = refit_from_products(d, np.sum(products[:i] + products[i + 1 :], axis=0), max(k, 1))
            for rows in row_blocks(len(fold), p):
                z = (d.standardize(x[fold[rows]]) - model.origin) * model.weights
                q[fold[rows]] = _project(z, model.axes[:, :k])[1]
            progress((i + 1) / count)
        return q
    folds = folds[: int(max(COST_BUDGET // cost, np.ceil(MIN_HELD_OUT / len(folds[0]))))]
    for i, fold in enumerate(folds):
        rest = np.delete(x, fold, axis=0)
        if not moments(rest).constant.all():
            refit = d.refit(rest, max(k, 1))
            q[fold] = t2_and_q(refit, x[fold], min(k, refit.rank))[1]
        del rest
        progress((i + 1) / len(folds))
    return q[~np.isnan(q)]
