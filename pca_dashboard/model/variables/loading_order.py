"""The one order in which the page, the report and the loadings table list variables by their loadings."""

import numpy as np

from pca_core.arrays import Indices, Matrix


def by_loading(loadings: Matrix, most_rows: int | None = None, most_columns: int | None = None) -> Indices:
    """Return the rows of p×k loadings, grouped by the component on which each loads most, largest first.

    If there are more than `most_rows`, the first `most_columns` components take turns to choose their
    largest. So a short list starts like a long one, and no component goes without.
    """
    sizes = np.abs(loadings)
    rows = np.arange(len(sizes))
    if most_rows is not None and most_rows < len(sizes):
        rankings = np.argsort(-sizes[:, :most_columns], axis=0, kind="stable")[:most_rows]
        in_turn = dict.fromkeys(rankings.ravel().tolist())
        rows = np.sort(list(in_turn)[:most_rows])
    return rows[np.lexsort((-sizes[rows].max(axis=1), sizes[rows].argmax(axis=1)))]
