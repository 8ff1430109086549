"""`PCA`: the decomposition behind the names that scikit-learn uses."""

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
    Those that are only rounding noise are never kept. `scale` divides each variable by its standard
    deviation, and `whiten` each score by its own. `ddof=0` divides by n, not n − 1.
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
        self._fit(X)
        return self

    def transform(self, X: ArrayLike) -> Any:
        return self._output(self._scores(self._checked_like_fit(X)), X)

    def fit_transform(self, X: ArrayLike, y: object = None) -> Any:
        return self._output(self._scores(self._fit(X)), X)

    def inverse_transform(self, X: ArrayLike) -> Matrix:
        self._require_fit()
        scores = checked_array(X)
        return self.decomposition_.reconstruct(scores * self._deviations()[: scores.shape[1]])

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        self._check_input_features(input_features)
        return np.array([f"pca{i}" for i in range(self.n_components_)], dtype=object)

    def _fit(self, X: ArrayLike) -> Matrix:
        x = checked_array(X, min_samples=2, finite=False)  # the fit's own pass finds what is not finite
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
        wanted: Any = self.n_components
        is_share = isinstance(wanted, Real) and 0 < float(wanted) < 1
        if not (
            is_share or wanted is None or (isinstance(wanted, Integral) and 1 <= int(wanted) <= min(x.shape))
        ):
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
        return (
            d.leading(int(np.searchsorted(d.explained_ratio.cumsum(), wanted, "right")) + 1)
            if is_share
            else d
        )

    def _deviations(self) -> Vector:
        return np.sqrt(self.explained_variance_) if self.whiten else np.ones(self.n_components_)

    def _scores(self, x: Matrix) -> Matrix:
        scores = self.decomposition_.scores(x, self.n_components_)
        return scores / self._deviations() if self.whiten else scores
