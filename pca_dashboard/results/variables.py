"""Results with a row for each variable, and mostly a column for each chosen component.

A category has a row for each of its levels, except in `quality` and `category_contributions`.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.arrays import Matrix
from pca_dashboard.messages import component
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import Chosen
from pca_dashboard.model.variables import quality as measures
from pca_dashboard.model.variables.adequacy import adequacy_of
from pca_dashboard.results.labelled import by_variable


def _labelled(analysis: Analysis, values: Matrix, chosen: Chosen) -> pd.DataFrame:
    return by_variable(analysis.variables, values, analysis.components.names(chosen))


def axes(analysis: Analysis, chosen: Chosen) -> pd.DataFrame:
    """Return the weights that take the centred and scaled variables to the scores."""
    return _labelled(analysis, analysis.components.axes(chosen), chosen)


def unrotated_axes(analysis: Analysis) -> pd.DataFrame:
    """Return the kept axes as they were fitted, before any rotation, flip or naming."""
    codes = [component(j) for j in range(analysis.k)]
    return by_variable(analysis.variables, analysis.fit.model.axes[:, : analysis.k], codes)


def loadings(analysis: Analysis, chosen: Chosen) -> pd.DataFrame:
    """Return the loadings, which under an oblique rotation are the pattern matrix."""
    return _labelled(analysis, analysis.components.loadings(chosen), chosen)


def structure(analysis: Analysis, chosen: Chosen) -> pd.DataFrame:
    """Return the structure matrix, which differs from the loadings only under an oblique rotation."""
    return _labelled(analysis, analysis.components.structure(chosen), chosen)


def contributions(analysis: Analysis, chosen: Chosen) -> pd.DataFrame:
    """Return each variable's share of each component, in percent."""
    return _labelled(analysis, analysis.components.contributions(chosen), chosen)


def category_contributions(analysis: Analysis, chosen: Chosen) -> pd.DataFrame:
    """Return each category's share of each component, in percent: the sum over its levels."""
    shown, model = analysis.components, analysis.fit.model
    summed = model.by_variable(shown.contributions(chosen))
    return by_variable(analysis.categories, summed[model.n_numbers :], shown.names(chosen))


def cos2(analysis: Analysis, chosen: Chosen) -> pd.DataFrame:
    """Return each variable's squared correlation with each component."""
    return _labelled(analysis, analysis.components.cos2(chosen), chosen)


def communalities(analysis: Analysis) -> pd.Series:
    """Return the share of each variable that the kept components explain."""
    names = pd.Index(analysis.variables, name="Variable")
    return pd.Series(analysis.components.communalities, names, name="Communality")


def kmo(analysis: Analysis) -> pd.Series | None:
    """Return each variable's Kaiser–Meyer–Olkin measure, or None if the table has no such measure."""
    adequacy = adequacy_of(analysis.fit)
    if adequacy is None:
        return None
    return pd.Series(adequacy.variable_kmo, pd.Index(analysis.variables, name="Variable"), name="KMO")


@dataclass(frozen=True)
class Quality:
    """How much each variable gives to the chosen components, and how well they explain it.

    A category counts as one variable here.
    """

    loadings: pd.DataFrame  # NaN for a category, whose levels have one each
    contributions: pd.DataFrame  # in percent
    squares: pd.DataFrame  # the squared correlation: cos² of a number, η² of a category
    communalities: pd.Series  # over all the kept components; NaN for a constant
    kmo: pd.Series | None


def quality(analysis: Analysis, chosen: Chosen) -> Quality:
    """Return the variables' loadings, contributions, squared correlations, communalities and adequacy."""
    shown = analysis.components
    found = measures.Quality.of(shown, chosen)
    names, headers = analysis.fit.whole_variables, shown.names(chosen)
    whole_loadings = by_variable(names, found.loadings, headers)
    return Quality(
        loadings=whole_loadings,
        contributions=by_variable(names, found.contributions, headers),
        squares=by_variable(names, found.squares, headers),
        communalities=pd.Series(measures.communalities(shown), whole_loadings.index, name="Communality"),
        kmo=kmo(analysis),
    )


def levels(analysis: Analysis, chosen: Chosen) -> pd.DataFrame:
    """Return each level's number of samples and their mean scores, which is where the charts draw it."""
    shown = analysis.components
    found = measures.levels(shown, list(chosen))
    labels = pd.DataFrame({"Variable": found.categories, "Level": found.names}, dtype="str")
    values = np.column_stack([found.sizes, found.means])
    return pd.DataFrame(values, pd.MultiIndex.from_frame(labels), ["Samples", *shown.names(chosen)])
