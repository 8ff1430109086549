"""Principal components: Z = U S Vᵀ, where Z is the table after centring and scaling."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from pca_core.arrays import Indices, Matrix, Vector, as_matrix
from pca_core.errors import CannotDecompose, Cause
from pca_core.fit import solvers
from pca_core.fit.moments import moments, moments_and_scatter
from pca_core.fit.signs import signs
from pca_core.fit.solvers import Solver, Spectrum
from pca_core.fit.standardizing import PRODUCT_TOLERANCE, Scaling, Standardizer, standardizer

LEADING = 50  # So many components are computed where all of them would cost too much.
# By rule of thumb, all the components are cheap within these three bounds.
FULL_FIT_SIDE = 500  # the table's shorter side
FULL_FIT_COST = 6e9  # multiplications
FULL_FIT_CELLS = 5e6  # cells of the axes


@dataclass(frozen=True)
class Decomposition(Standardizer):
    """A fitted model of p variables with r components. It holds nothing that grows with the samples."""

    axes: Matrix  # V, p×r
    singular_values: Vector  # the diagonal of S, descending
    complete: bool  # False if there are, or may be, components after these

    @property
    def rank(self) -> int:
        """The number of components that were computed, r."""
        return len(self.singular_values)

    @property
    def eigenvalues(self) -> Vector:
        """The variance that each of the r components explains."""
        return self.singular_values**2 / (self.n_samples - self.ddof)

    @property
    def explained_ratio(self) -> Vector:
        """Each of the r components' share of the total sum of squares."""
        return self.singular_values**2 / self.total

    @property
    def loadings(self) -> Matrix:
        """The p×r loadings, which are the axes times the roots of their eigenvalues."""
        return self.leading_loadings(self.rank)

    def leading(self, k: int) -> "Decomposition":
        """Return a copy of the model with at most its first k components."""
        complete = self.complete and k >= self.rank
        return replace(
            self, axes=self.axes[:, :k].copy(), singular_values=self.singular_values[:k], complete=complete
        )

    def leading_loadings(self, k: int) -> Matrix:
        """Return the p×k loadings of the first k components."""
        self.check_count(k)
        return self.axes[:, :k] * np.sqrt(self.eigenvalues[:k])

    def scores(self, x: Matrix, components: int | Sequence[int]) -> Matrix:
        """Return the scores Z V of m×p fitted or new rows, with one column for each component.

        `components` is either a number of leading components, or a list of their indices.
        """
        chosen = self._indices(components)
        weakest = self.singular_values[chosen].min(initial=np.inf) / np.sqrt(self.n_samples)
        return self.times(x, self.axes[:, chosen], tolerance=PRODUCT_TOLERANCE * weakest)

    def reconstruct(self, scores: Matrix) -> Matrix:
        """Return the m×p rows, in their own units, that m×k scores on the first k components stand for."""
        self.check_count(scores.shape[1])
        return self.unstandardize(scores @ self.axes[:, : scores.shape[1]].T)

    def refit(self, x: Matrix, n_components: int) -> "Decomposition":
        """Return a new fit of m×p rows, with this model's settings for centring and scaling."""
        return decompose(
            x,
            center=self.centered,
            scaling=self.scaling,
            ddof=self.ddof,
            level_counts=self.level_counts,
            n_components=n_components,
        )

    def check_count(self, k: int) -> None:
        """Raise ValueError unless k is from 0 to the number of components."""
        if not 0 <= k <= self.rank:
            raise ValueError(f"The number of components must be from 0 to {self.rank}, not {k}.")

    def _indices(self, components: int | Sequence[int]) -> Indices:
        """Return the checked indices of the first so many components, or of those that are listed."""
        if isinstance(components, int | np.integer):
            self.check_count(components)
            return np.arange(components)
        for component in components:
            if not 0 <= component < self.rank:
                raise ValueError(f"A component's index must be from 0 to {self.rank - 1}, not {component}.")
        return np.array(components, dtype=np.intp)


def leading_count(n: int, p: int) -> int | None:
    """Return how many components to compute for an n×p table, or None for all if that is cheap."""
    short = min(n, p)
    cheap = short <= FULL_FIT_SIDE and n * p * short <= FULL_FIT_COST and p * short <= FULL_FIT_CELLS
    return None if cheap or short <= 2 * LEADING else LEADING


def decompose(
    x: ArrayLike,
    *,
    center: bool = True,
    scaling: Scaling = "none",
    ddof: int = 1,
    level_counts: tuple[int, ...] = (),
    absorbed: int = 0,
    n_components: int | None = None,
    solver: Solver | None = None,
) -> Decomposition:
    """Return the PCA of an n×p table of finite numbers, with at most `n_components` components.

    `scaling` divides each variable by nothing ("none"), by its standard deviation ("unit") or by the root of
    that ("pareto"). Variances are divided by n − `ddof`.

    The table may end with the 0/1 indicators of categories, and `level_counts` says how many columns each
    category has. If the table was adjusted for a group, `absorbed` is one fewer than that group's levels.
    `solver` overrides the path that is tried first; the result is the same on all of them.

    Raise `NotNumbers`, `NotFinite` or `CannotDecompose` if the table cannot be fitted.
    """
    x = as_matrix(x)
    n, p = x.shape
    if n < 2 or p < 1:
        raise CannotDecompose(Cause.TABLE_TOO_SMALL, shape=x.shape)
    if ddof not in (0, 1):
        raise ValueError(f"ddof must be 0 or 1, not {ddof!r}.")
    if n_components is not None and n_components < 1:
        raise ValueError(f"The number of components must be at least 1, not {n_components}.")
    count = n_components or min(n, p)
    solver = solver or solvers.choose_solver(n, p, count)

    scatter = None
    if solver == "covariance":
        measured, scatter = moments_and_scatter(x)
    else:
        measured = moments(x)
    s = standardizer(
        measured,
        center=bool(center),
        scaling=scaling,
        ddof=ddof,
        level_counts=level_counts,
        absorbed=absorbed,
    )
    count = min(count, s.max_rank)

    # A fast solver returns None if it cannot be accurate, and a slower one then takes over.
    found: Spectrum | None = None
    if solver == "lanczos":
        found = solvers.by_lanczos(x, s, count)
        if not found:
            solver = "covariance" if n >= p else "gram"
            if solver == "covariance":
                _, scatter = moments_and_scatter(x)
    if solver == "gram":
        found = solvers.by_gram(x, s, count)
    elif scatter is not None:
        found = solvers.by_covariance(scatter, measured.mean, s, count)
    if not found and solver != "qr" and solvers.is_worth_deflating(n, p, count):
        found = solvers.by_deflation(x, s, count)
    singular_values, axes, complete = found or solvers.by_qr(x, s, count)

    axes *= signs(axes)
    axes[~s.active] = 0
    return Decomposition(**vars(s), axes=axes, singular_values=singular_values, complete=complete)
