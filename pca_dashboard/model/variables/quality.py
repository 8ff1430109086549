"""How much each variable or category gives to the components, and how well they represent it."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Matrix, Vector, ratio
from pca_dashboard.model.components import Chosen, Components
from pca_dashboard.source.caching import cached


@dataclass(frozen=True)
class Quality:
    """Measures with a row for each of `Fit.whole_variables`, and a column for each chosen component."""

    loadings: Matrix  # NaN for a category, whose levels have one each
    contributions: Matrix  # in percent
    squares: Matrix  # the squared correlation: cos² of a number, η² of a category

    @classmethod
    def of(cls, components: Components, chosen: Chosen) -> "Quality":
        """Return the measures on the chosen components, adding up each category's levels."""
        model = components.fit.model
        loadings = model.by_variable(components.loadings(chosen)).copy()
        loadings[model.n_numbers :] = np.nan
        squares = model.by_variable(components.cos2(chosen) * model.correlation_weights[:, None])
        return cls(loadings, model.by_variable(components.contributions(chosen)), squares)


def communalities(components: Components) -> Vector:
    """Return the share of each whole variable that the kept components explain, or NaN for a constant."""
    model = components.fit.model
    whole = model.by_variable(model.sum_of_squares)
    held = model.by_variable(components.communalities * model.sum_of_squares)
    return np.where(whole > 0, ratio(held, whole), np.nan)


@dataclass(frozen=True)
class Levels:
    """The levels of all the categories that take part, with their places among the samples."""

    categories: list[str]  # each level's category
    names: list[str]
    sizes: Vector  # each level's number of samples
    means: Matrix  # levels × components: the mean of the scores of each level's samples


@cached("Placing the levels")
def levels(components: Components, chosen: list[int]) -> Levels:
    """Return each level with its size and its mean scores on the chosen components."""
    fit = components.fit
    pairs = [(one.name, level) for one in fit.prepared.categories for level in one.levels]
    indicators = fit.x[:, fit.model.n_numbers :]
    sizes = indicators.sum(axis=0)
    means = indicators.T @ components.scores(chosen) / sizes[:, None]
    return Levels([name for name, _ in pairs], [level for _, level in pairs], sizes, means)
