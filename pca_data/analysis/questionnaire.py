"""A table of ratings: its scale, and each component as a sum of items."""

import numpy as np

from pca_core import items
from pca_core.arrays import Vector
from pca_data.analysis.caching import cached
from pca_data.analysis.components import Components
from pca_data.analysis.fit import PreparedTable

MOST_ITEMS, LOOKED_AT = 300, 5000  # columns, and rows


@cached("Preparing the table")
def rating_scale(table: PreparedTable) -> items.RatingScale | None:
    """None unless it is a questionnaire. It is judged by the answers as given, before any were filled."""
    prepared = table.prepared
    if not table.is_as_read or len(prepared.columns) > MOST_ITEMS:
        return None
    rows = prepared.rows[:: len(prepared.rows) // LOOKED_AT + 1]
    return items.rating_scale(table.source.table.values[np.ix_(rows, prepared.columns)])


@cached("Adding up the items")
def alphas(components: Components) -> Vector:
    """Cronbach's α of each kept component, or NaN. Levels are no items, so beside categories it is NaN."""
    if components.fit.recipe.categories or not components.k:
        return np.full(components.k, np.nan)
    return items.cronbach_alphas(components.fit.x, items.scoring_key(components.loadings(components.kept)))
