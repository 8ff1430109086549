"""What scikit-learn expects of a transformer, without depending on it.

Its estimator checks match on the wording of errors, so some phrases here are fixed.
"""

import inspect
import sys
from importlib import import_module
from typing import Any, Self

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike

from pca_core.arrays import Matrix, as_matrix, require_finite

CONTAINERS = ("default", "pandas", "polars")


class NotFittedError(ValueError, AttributeError):
    """A model was used before it was fitted. If scikit-learn is loaded, its own class is raised instead."""


class Transformer:
    """A base class with scikit-learn's conventions for parameters, feature names and output containers."""

    n_features_in_: int
    feature_names_in_: np.ndarray

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's parameters by name. `deep` is ignored, as none of them is an estimator."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        """Set some of the constructor's parameters, and return the model."""
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"{type(self).__name__} has no parameter {min(unknown)!r}.")
        vars(self).update(params)
        return self

    def set_output(self, *, transform: str | None = None) -> Self:
        """Choose whether scores come as an array ("default"), or as a "pandas" or "polars" DataFrame."""
        if transform is not None:
            if transform not in CONTAINERS:
                raise ValueError(f"The output must be one of {CONTAINERS}, not {transform!r}.")
            self._sklearn_output_config = {"transform": transform}  # `clone` copies this attribute.
        return self

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        """Return the names of the output's columns."""
        raise NotImplementedError

    def __repr__(self) -> str:
        params = (f"{name}={value!r}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({', '.join(params)})"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")

    def __sklearn_tags__(self) -> object:
        utils = import_module("sklearn.utils")  # Only scikit-learn calls this method, so it is installed.
        return utils.Tags(
            estimator_type=None,
            target_tags=utils.TargetTags(required=False),
            transformer_tags=utils.TransformerTags(),
        )

    def _require_fit(self) -> None:
        """Raise `NotFittedError` unless the model has been fitted."""
        if not self.__sklearn_is_fitted__():
            error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", NotFittedError)
            raise error(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def _record_features(self, table: object, x: Matrix) -> None:
        """Remember the number and the names of the fitted table's columns."""
        self.n_features_in_ = x.shape[1]
        vars(self).pop("feature_names_in_", None)
        self._columns = _column_names(table)
        if self._columns and all(isinstance(name, str) for name in self._columns):
            self.feature_names_in_ = np.array(self._columns, dtype=object)

    def _checked_like_fit(self, table: ArrayLike) -> Matrix:
        """Return the table as a checked array, and raise ValueError unless it has the columns of the fit."""
        self._require_fit()
        columns = _column_names(table)
        if columns and self._columns and columns != self._columns:
            raise ValueError("The columns must have the same names, in the same order, as in the fit.")
        x = checked_array(table)
        if x.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {x.shape[1]} features, but {type(self).__name__} is expecting {self.n_features_in_} "
                "features as input."
            )
        return x

    def _check_input_features(self, names: ArrayLike | None) -> None:
        """Raise ValueError if names are given that do not match the columns of the fit."""
        self._require_fit()
        if names is None:
            return
        given = np.asarray(names, dtype=object)
        if not np.array_equal(given, getattr(self, "feature_names_in_", given)):
            raise ValueError("input_features is not equal to feature_names_in_.")
        if len(given) != self.n_features_in_:
            raise ValueError(
                f"input_features should have length equal to {self.n_features_in_}, not {len(given)}."
            )

    def _output(self, scores: Matrix, table: object) -> Any:
        """Return the scores in the container that `set_output` or scikit-learn's configuration chose."""
        sklearn = sys.modules.get("sklearn")
        default = sklearn.get_config()["transform_output"] if sklearn else "default"
        container = getattr(self, "_sklearn_output_config", {}).get("transform", default)
        if container == "default":
            return scores
        library = import_module(container)
        names = self.get_feature_names_out()
        if container == "polars":
            return library.DataFrame(scores, schema=names.tolist(), orient="row")
        index = table.index if isinstance(table, library.DataFrame) else None
        return library.DataFrame(scores, index, names)


def checked_array(table: ArrayLike, *, min_samples: int = 1, finite: bool = True) -> Matrix:
    """Return a table as an n×p float64 array, or raise ValueError if it is sparse or too small.

    NaN and infinities are refused too, unless `finite` is False.
    """
    if scipy.sparse.issparse(table):
        raise ValueError("A sparse matrix is not accepted. Convert it with its toarray().")
    x = as_matrix(table)
    for size, least, noun in zip(x.shape, (min_samples, 1), ("sample", "feature"), strict=True):
        if size < least:
            raise ValueError(
                f"Found {size} {noun}(s) (shape={x.shape}) while a minimum of {least} is required."
            )
    if finite:
        require_finite(x)
    return x


def _column_names(table: object) -> list[object]:
    return list(getattr(table, "columns", ()))
