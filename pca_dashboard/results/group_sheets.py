"""The tables of clusters and of compared groups."""

import numpy as np
import pandas as pd

from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.groups.clustering import silhouettes
from pca_dashboard.model.groups.comparison import compared, differences
from pca_dashboard.results.sheet import Sheet, with_measured_shares


def members(analysis: Analysis) -> Sheet:
    """The fitted samples by their cluster. In a long table, only some have a silhouette."""
    order, widths = (
        np.argsort(analysis.clustering.found.codes, kind="stable"),
        np.full((len(analysis.x), 1), np.nan),
    )
    measured, found = silhouettes(analysis.clustering)
    widths[measured, 0] = found
    leading = analysis.columns.describing(analysis.prepared.rows[order])
    sheet = Sheet(leading, ["Silhouette"], widths[order].__getitem__)
    return with_measured_shares(sheet, analysis.fit.measured_shares[order])


def group_differences(analysis: Analysis) -> Sheet:
    """Of the group that is compared: each level on every variable, from its largest v-test."""
    if not (comparison := compared(analysis)):
        raise CannotAnalyse("There is no group to compare.")
    found, adjusted, (means, _) = differences(comparison), comparison.adjusted_p(), comparison.means()
    level, column = (
        np.indices(found.v.shape)[0].ravel(),
        np.argsort(-np.abs(found.v), axis=1, kind="stable").ravel(),
    )
    names = {"Level": np.array(comparison.levels)[level], "Variable": np.array(analysis.variables)[column]}
    measures = {
        "Samples": comparison.sizes[level],
        "Mean": means[level, column],
        "Overall mean": means[-1, column],
        "v-test": found.v[level, column],
    }
    if adjusted is not None:
        measures["Adjusted p"] = adjusted[level, column]
    leading = pd.DataFrame({"Group": comparison.name, **names}, dtype="str")
    return Sheet(leading, list(measures), np.column_stack(list(measures.values())).__getitem__)
