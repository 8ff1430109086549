"""A questionnaire's rating scale, and its components as sum scales, each of which adds up some items."""

import numpy as np

from pca_core.arrays import Matrix, Vector
from pca_core.inference import items
from pca_dashboard.model.components import Components
from pca_dashboard.model.fit import PreparedTable
from pca_dashboard.model.inference.evidence import values_to_relate
from pca_dashboard.source.caching import cached

MOST_ITEMS = 300  # a table with more variables is not taken for a questionnaire
MOST_ROWS = 5000  # at most this many rows are looked at to find the rating scale


@cached("Preparing the table")
def rating_scale(table: PreparedTable) -> items.RatingScale | None:
    """Return the table's rating scale, or None if it is no questionnaire.

    It is judged by the answers as they were given, before any were imputed.
    """
    prepared = table.prepared
    if not table.is_as_read or len(prepared.columns) > MOST_ITEMS:
        return None
    rows = prepared.rows[:: len(prepared.rows) // MOST_ROWS + 1]
    return items.rating_scale(table.source.table.values[np.ix_(rows, prepared.columns)])


def has_sum_scales(components: Components) -> bool:
    """Return True if the components can be read as sum scales: they are rotated, or there is only one.

    Unrotated components mix unrelated sum scales, and then have so many items that α is high by their number
    alone.
    """
    return not components.fit.recipe.categories and (components.k == 1 or bool(components.rotated))


def shows_alpha(components: Components) -> bool:
    """Return True if tables and sentences give α, which they do for a questionnaire's sum scales."""
    return has_sum_scales(components) and rating_scale(components.fit) is not None


@cached("Adding up the items")
def alphas(components: Components) -> Vector:
    """Return Cronbach's α of each kept component from the measured answers, or NaN if it is no sum scale."""
    if not has_sum_scales(components):
        return np.full(components.k, np.nan)
    fit = components.fit
    key = items.scoring_key(components.loadings(components.kept))
    return items.cronbach_alphas(values_to_relate(fit), key, fit.prepared.estimated)


@cached("Checking the items")
def item_loadings(components: Components) -> Matrix | None:
    """Return the standardised, rotated loadings by which items are judged: those of the measured answers.

    The result is None without a rotation, since nearly every item then loads twice.
    """
    fit, rotation = components.fit, components.rotation
    if rotation is None:
        return None
    if fit.prepared.estimated is None:
        return components.standardized(components.loadings(components.kept))
    unrotated = items.measured_loadings(
        values_to_relate(fit), fit.prepared.estimated, fit.model, components.k
    )
    return None if unrotated is None else unrotated @ rotation.matrix
