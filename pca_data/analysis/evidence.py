"""The values from which variables are related to each other, which owe nothing to the estimated cells."""

from pca_core import pairwise
from pca_core.arrays import Matrix
from pca_data.analysis.columns import Columns, levels_of
from pca_data.analysis.fit import PreparedTable


def values_to_relate(table: PreparedTable) -> Matrix:
    """Return x, for use with `Prepared.estimated`, so that its measured cells are free of the estimates.

    Only an adjustment mixes the two: the batches' means were taken after filling, so some of the batch
    effect stays in the measured cells, and would make unrelated variables correlate.
    """
    batch, estimated = table.recipe.batch, table.prepared.estimated
    if not batch or estimated is None:
        return table.x
    codes = levels_of(Columns(table.source.table)[batch].take(table.prepared.rows))[0]
    return pairwise.with_equal_means(table.x, estimated, codes)
