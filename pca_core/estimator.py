"""The estimator `PCA`, which offers the decomposition under the names that scikit-learn uses."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from pca_core.arrays import Matrix, Vector
from pca_core.decomposition import Decomposition, decompose
from pca_core.transformer import Transformer, checked_array


class PCA(Transformer):
    """Principal component analysis of an array or a DataFrame, with samples in rows.

    `n_components` is the most components to keep, or a share of the variance that they are to exceed.
    Components that are only rounding noise are never kept. `center` subtracts each variable's mean, and
    `scale` divides each variable by its standard deviation. `whiten` divides each component's scores by their
    standard deviation. With `ddof=0`, variances are divided by n instead of n − 1.
    """

    def __init__(
        self,
        n_components: int | float | None = None,
        *,
        center: bool = True,
        scale: bool = False,
        whiten: bool = False,
        ddof: int = 1,
    ) -> None:
        self.n_components = n_components
        self.center = center
        self.scale = scale
        self.whiten = whiten
        self.ddof = ddof

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Fit the model to an n×p table, and return the model. `y` is ignored."""
        self._fit(X)
        return self

    def transform(self, X: ArrayLike) -> Any:
        """Return the m×k scores of m×p rows, in the container that `set_output` chose."""
        return self._output(self._scores(self._checked_like_fit(X)), X)

    def fit_transform(self, X: ArrayLike, y: object = None) -> Any:
        """Fit the model to an n×p table, and return the table's n×k scores. `y` is ignored."""
        return self._output(self._scores(self._fit(X)), X)

    def inverse_transform(self, X: ArrayLike) -> Matrix:
        """Return the m×p rows, in their own units, that m×k scores stand for."""
        self._require_fit()
        scores = checked_array(X)
        return self.decomposition_.reconstruct(scores * self._deviations()[: scores.shape[1]])

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        """Return the names of the k columns of scores: "pca0", "pca1" and so on."""
        self._check_input_features(input_features)
        return np.array([f"pca{i}" for i in range(self.n_components_)], dtype=object)

    def _fit(self, X: ArrayLike) -> Matrix:
        """Fit the model, set its attributes, and return the table as a checked array."""
        # The fit finds NaN and infinities in its own pass over the table, so a second pass is not needed.
        x = checked_array(X, min_samples=2, finite=False)
        self.decomposition_ = d = self._decompose(x)
        self.components_ = d.axes.T
        self.explained_variance_ = d.eigenvalues
        self.explained_variance_ratio_ = d.explained_ratio
        self.singular_values_ = d.singular_values
        self.mean_ = d.mean
        self.scale_ = d.scale
        self.n_components_ = d.rank
        self.n_samples_ = len(x)
        self._record_features(X, x)
        return x

    def _decompose(self, x: Matrix) -> Decomposition:
        """Return the decomposition with as many components as `n_components` asks for."""
        wanted: Any = self.n_components
        is_share = isinstance(wanted, Real) and 0 < float(wanted) < 1
        is_count = isinstance(wanted, Integral) and 1 <= int(wanted) <= min(x.shape)
        if not (is_share or is_count or wanted is None):
            raise ValueError(
                f"n_components must be a whole number from 1 to {min(x.shape)}, or a share between 0 and 1, "
                f"not {wanted!r}. The table has n_samples={len(x)} and n_features={x.shape[1]}."
            )
        d = decompose(
            x,
            center=self.center,
            scaling="unit" if self.scale else "none",
            ddof=self.ddof,
            n_components=None if is_share else wanted,
        )
        if not is_share:
            return d
        return d.leading(int(np.searchsorted(d.explained_ratio.cumsum(), wanted, "right")) + 1)

    def _deviations(self) -> Vector:
        """Return what each component's scores are divided by, which is 1 without whitening."""
        return np.sqrt(self.explained_variance_) if self.whiten else np.ones(self.n_components_)

    def _scores(self, x: Matrix) -> Matrix:
        scores = self.decomposition_.scores(x, self.n_components_)
        return scores / self._deviations() if self.whiten else scores
