"""The values from which variables are related to each other, which owe nothing to the imputed cells."""

from pca_core.arrays import Matrix
from pca_core.inference import pairwise
from pca_dashboard.model.fit import PreparedTable


def values_to_relate(table: PreparedTable) -> Matrix:
    """Return x, for use with `Prepared.estimated`, so that its measured cells are free of the estimates.

    Only an adjustment mixes the two: the batches' means were taken after filling, so some of the batch
    effect stays in the measured cells, and would make unrelated variables correlate.
    """
    batches, estimated = table.batch_codes(), table.prepared.estimated
    if batches is None or estimated is None:
        return table.x
    return pairwise.with_equal_means(table.x, estimated, batches)
