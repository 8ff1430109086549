"""Results about the components themselves: their sizes, their reliability, their rotation and stability."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_dashboard.advice import interpretation
from pca_dashboard.messages import component
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.variables import questionnaire
from pca_dashboard.results.labelled import by_component, by_variable


def eigenvalues(analysis: Analysis) -> pd.DataFrame:
    """Return every unrotated component's eigenvalue, share of the variance and cumulative share."""
    model = analysis.fit.model
    names = analysis.components.unrotated.names(range(model.rank))
    values = np.column_stack([model.eigenvalues, model.explained_ratio, model.explained_ratio.cumsum()])
    return by_component(names, values, ["Eigenvalue", "Share", "Cumulative share"])


def variances(analysis: Analysis) -> pd.DataFrame:
    """Return the variance that each kept component explains, and its share, after any rotation."""
    shown, k = analysis.components, analysis.require_k()
    values = np.column_stack([shown.variances[:k], shown.shares[:k]])
    return by_component(shown.names(shown.kept), values, ["Variance", "Share"])


def alphas(analysis: Analysis) -> pd.Series:
    """Return Cronbach's α of each kept component, or NaN where it cannot be read as a sum of items."""
    shown = analysis.components
    names = pd.Index(shown.names(shown.kept), name="Component")
    return pd.Series(questionnaire.alphas(shown), names, name="Cronbach's alpha")


def correlations(analysis: Analysis) -> pd.DataFrame:
    """Return the correlations between the kept components, which only an oblique rotation makes nonzero."""
    shown = analysis.components
    names = shown.names(shown.kept)
    return by_component(names, shown.intercorrelations(shown.kept), names)


def rotation_matrix(analysis: Analysis) -> pd.DataFrame:
    """Return the k×k matrix that takes the unrotated loadings to the rotated ones, before any flip.

    Without a rotation it is the identity.
    """
    shown = analysis.components
    matrix = shown.rotation.matrix if shown.rotation else np.eye(shown.k)
    return by_component([component(j) for j in shown.kept], matrix, [shown.code(j) for j in shown.kept])


@dataclass(frozen=True)
class Stability:
    """The ends of the kept components' 95% bootstrap intervals, and what they show."""

    loadings_low: pd.DataFrame
    loadings_high: pd.DataFrame
    shares: pd.DataFrame  # a row for each component, with the columns "Low" and "High"
    interchangeable: list[list[int]]  # runs of components that cannot be told apart, counted from 0
    sentences: list[str]


def stability(analysis: Analysis) -> Stability:
    """Return the bootstrap intervals. Raise `CannotAnalyse` if the table's rows do not allow any."""
    shown, k = analysis.components, analysis.require_k()
    found = shown.intervals(k)
    names = shown.names(shown.kept)
    shares = np.column_stack([found.ratio_low[:k], found.ratio_high[:k]])
    return Stability(
        loadings_low=by_variable(analysis.variables, found.loadings_low[:, :k], names),
        loadings_high=by_variable(analysis.variables, found.loadings_high[:, :k], names),
        shares=by_component(names, shares, ["Low", "High"]),
        interchangeable=shown.interchangeable(),
        sentences=list(interpretation.stability_sentences(analysis, found)),
    )
