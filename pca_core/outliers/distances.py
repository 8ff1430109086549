"""Hotelling's T² and the squared residual Q, corrected so that one limit serves every row.

A row with gaps is judged by its measured cells, and so has less residual than a complete row. A row that was
adjusted by the mean of a small batch varies less than others if it is in that mean, and more if it is new.
Both effects are taken out here.
"""

from dataclasses import dataclass, replace

import numpy as np

from pca_core.arrays import Indices, Mask, Matrix, Vector, ratio, row_blocks, seeded_rows
from pca_core.decomposition import Decomposition
from pca_core.outliers.control_limits import ScaledChiSquared, robust_fit
from pca_core.prepare.missing import fill_new_rows

ROUNDING = 1e-26  # A Q under this share of the squared scores counts as 0.
RIDGE = 1e-9  # This keeps least squares solvable where the measured cells say nothing about a component.
SAMPLED_ROWS = 2000  # So many rows are enough to tell how Q is shared among the variables.
CORRECTING_ROUNDS = 3  # Correcting Q for gaps and fitting its distribution depend on each other.


@dataclass(frozen=True)
class Rows:
    """An n×p table of prepared rows, with the gaps and the variances in which they differ."""

    x: Matrix
    estimated: Mask | None = None  # the cells that were not measured, whose values in x are ignored
    variances: Vector | None = None  # the variance of each row's numbers, over that which the limits assume

    def __len__(self) -> int:
        return len(self.x)

    def take(self, which: Indices | slice) -> "Rows":
        """Return some of the rows. Indices give a copy, and a slice gives a view."""
        estimated = None if self.estimated is None else self.estimated[which]
        variances = None if self.variances is None else self.variances[which]
        return Rows(self.x[which], estimated, variances)

    def measured(self) -> Matrix:
        """Return the n×p table with NaN in place of every estimated cell."""
        return self.x if self.estimated is None else np.where(self.estimated, np.nan, self.x)


@dataclass(frozen=True)
class Residuals:
    """The Q of n rows, before it is made comparable with that of complete rows."""

    q: Vector  # Q over the share of a complete row's Q that the measured cells hold; NaN if they hold none
    scatter: Vector  # what the gaps add to 1/h, where Q is g·χ²(h); 0 for a complete row

    def as_complete(self, complete: ScaledChiSquared | None) -> Vector:
        """Return the Q that is as rare among complete rows as each row's is among rows with its gaps.

        The cube root of χ²(h)/h is close to normal, with the variance v = 2/(9h) and the mean 1 − v (Wilson
        and Hilferty, 1931). So a row keeps its normal deviate, and takes the h of complete rows.
        """
        if complete is None:
            return self.q
        v = 2 / (9 * complete.h)
        own_v = v + 2 * self.scatter / 9
        deviate = (np.cbrt(self.q / complete.mean) - (1 - own_v)) / np.sqrt(own_v)
        root = np.maximum(1 - v + deviate * np.sqrt(v), 0)
        return np.where(self.scatter > 0, complete.mean * root**3, self.q)

    def distribution(self) -> ScaledChiSquared | None:
        """Return the distribution that Q would have if these rows were complete, or None if it has none."""
        fit = robust_fit(self.q)
        if self.scatter.any():
            for _ in range(CORRECTING_ROUNDS):
                fit = robust_fit(self.as_complete(fit))
        return fit


@dataclass(frozen=True)
class Gauge:
    """A measure of T² within the first k components of a model, and of Q outside them."""

    model: Decomposition
    k: int
    deviations: Vector  # what T² divides the scores by
    residual_shares: Vector  # each column's mean share of a row's Q

    @classmethod
    def of(cls, model: Decomposition, fitted: Rows, k: int) -> "Gauge":
        """Return the gauge of a model that was fitted to these rows."""
        model.check_count(k)
        axes = model.axes[:, :k]
        p = fitted.x.shape[1]
        sampled = seeded_rows(len(fitted), SAMPLED_ROWS)
        shares, counts = np.zeros((2, p))
        of_measured, as_fitted = np.zeros((2, k))  # the sums of the squared scores
        for block in row_blocks(len(sampled), p, cells=1 << 18):
            some = fitted.take(sampled[block])
            z = _standardized(model, k, some)
            of_measured += np.sum((z @ axes) ** 2, axis=0)
            as_fitted += np.sum((_standardized(model, k, replace(some, estimated=None)) @ axes) ** 2, axis=0)
            # Shares are averaged, and not squares, so that one gross error does not decide them.
            squares = _residuals(z, axes, some.estimated) ** 2
            shares += ratio(squares, squares.sum(axis=1, keepdims=True)).sum(axis=0)
            counts += np.sum(~np.isnan(some.measured()), axis=0)
        # Means in the gaps draw the fitted scores in, and complete rows would seem far out beside them.
        stretch = np.sqrt(ratio(of_measured, as_fitted))
        deviations = score_deviations(model, k) * np.where(stretch > 0, stretch, 1)
        shares = ratio(shares, counts) * model.active
        return cls(model, k, deviations, ratio(shares, shares.sum()))

    def with_model(self, refit: Decomposition) -> "Gauge":
        """Return the gauge of a fit to some of the same rows."""
        k = min(self.k, refit.rank)
        return Gauge(refit, k, score_deviations(refit, k), self.residual_shares)

    def t2_and_q(self, rows: Rows) -> tuple[Vector, Vector]:
        """Return each row's T², and its Q as if it were complete, by the distribution of these rows' Q."""
        t2, residuals = self.measure(rows)
        return t2, residuals.as_complete(residuals.distribution())

    def measure(self, rows: Rows) -> tuple[Vector, Residuals]:
        """Return each row's T², and the rows' residuals."""
        axes = np.ascontiguousarray(self.model.axes[:, : self.k])
        t2 = np.zeros(len(rows))
        q = np.zeros(len(rows))
        scatter = np.zeros(len(rows))
        for block in row_blocks(*rows.x.shape, cells=1 << 18, at_least=32):
            part = rows.take(block)
            z = _standardized(self.model, self.k, part)
            scores = z @ axes
            residuals = _residuals(z, axes, part.estimated)
            t2[block] = np.sum((scores / self.deviations) ** 2, axis=1)
            squares = np.einsum("ij,ij->i", residuals, residuals)
            q[block] = np.where(squares > ROUNDING * np.einsum("ij,ij->i", scores, scores), squares, 0)
            if part.estimated is not None:
                held, scatter[block] = self._coverage(part.estimated)
                q[block] /= held
        if rows.variances is not None:
            # A row without variance is the only one in its batch, and so is equal to the batch's mean.
            q[rows.variances == 0] = np.nan
        return t2, Residuals(q, scatter)

    def parts(self, row: Rows) -> Matrix:
        """Return a 2×p matrix of each column's part of one row's T², and of its Q.

        An estimated cell has no part in Q.
        """
        axes = self.model.axes[:, : self.k]
        z = _standardized(self.model, self.k, row)
        of_t2 = z * ((z @ axes / self.deviations**2) @ axes.T)
        return np.vstack([of_t2, _residuals(z, axes, row.estimated) ** 2])

    def _coverage(self, estimated: Mask) -> tuple[Vector, Vector]:
        """Return the share of a complete row's Q that each row's measured cells hold, and its `scatter`.

        With m of p cells measured, m − k of the residual's p − k degrees of freedom are left. If all
        variables are equally noisy, the share is f = (m − k)/(p − k), and Q is g·χ²(h·f). Otherwise each
        cell counts by its variable's share of Q.
        """
        p = self.model.dimensions
        k = self.k
        gaps = np.sum(estimated & (self.residual_shares > 0), axis=1)
        held = np.where(gaps > 0, np.nan, 1.0)
        scatter = np.zeros(len(gaps))
        shares = ~estimated @ self.residual_shares
        judged = (gaps > 0) & (p - gaps > k) & (shares > 0)
        if judged.any():
            m = p - gaps[judged]
            held[judged] = shares[judged] * (1 - k / m) / (1 - k / p)
            scatter[judged] = 1 / (m - k) - 1 / (p - k)
        return held, scatter


def score_deviations(d: Decomposition, k: int) -> Vector:
    """Return the standard deviations of the first k components' scores, always with the divisor n − 1."""
    return d.singular_values[:k] / np.sqrt(d.n_samples - 1)


def _standardized(d: Decomposition, k: int, rows: Rows) -> Matrix:
    """Return Z, with each gap at its expected value and each row's numbers at the common variance."""
    z = d.standardize(rows.x if rows.estimated is None else fill_new_rows(d, rows.measured(), k))
    if rows.variances is not None:
        z[:, : d.n_numbers] = ratio(z[:, : d.n_numbers], np.sqrt(rows.variances)[:, None])
    return z


def _residuals(z: Matrix, axes: Matrix, estimated: Mask | None) -> Matrix:
    """Return what is left of the measured cells once the axes are fitted to them alone, by least squares."""
    if estimated is None:
        return z - (z @ axes) @ axes.T
    p, k = axes.shape
    z = np.where(estimated, 0, z)
    scores = z @ axes
    with_gaps = np.flatnonzero(estimated.any(axis=1))
    for block in row_blocks(len(with_gaps), p * k, cells=1 << 19):
        rows = with_gaps[block]
        products = (axes.T * ~estimated[rows, None, :]) @ axes + RIDGE * np.eye(k)
        scores[rows] = np.linalg.solve(products, scores[rows, :, None])[..., 0]
    return np.where(estimated, 0, z - scores @ axes.T)


def fitted_variances(batches: Indices) -> Vector:
    """Return the variance of each of n fitted rows about its batch's mean, relative to the average row's.

    In a batch of m it is 1 − 1/m of the variance about the true mean.
    """
    variances = 1 - 1 / np.bincount(batches)[batches]
    return variances / variances.mean()


def new_row_variances(d: Decomposition, sizes: Indices) -> Vector:
    """Return a new row's variance in each batch of these sizes, relative to what the limits allow for.

    About the mean of m other rows, it is 1 + 1/m of the variance about the true mean.
    """
    of_fitted_rows = 1 - len(sizes) / sizes.sum()
    return (1 + 1 / sizes) / (of_fitted_rows * batch_growth(d))


def batch_growth(d: Decomposition) -> float:
    """Return the ratio of the variances of new and of fitted rows, once both are adjusted for batches.

    It is (m + 1)/(m − 1) in batches of m, and 1 without batches.
    """
    if not d.absorbed:
        return 1.0
    mean_size = d.n_samples / (d.absorbed + 1)
    return (mean_size + 1) / (mean_size - 1)
