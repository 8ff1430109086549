"""The leading variables of Z by the samples, with similar ones of each together."""

from dataclasses import dataclass

import numpy as np

from pca_core import ordering
from pca_core.arrays import Indices, Matrix, row_blocks
from pca_data.analysis.caching import cached
from pca_data.analysis.clustering import plain_scores, tree, tree_cells
from pca_data.analysis.fit import Fit
from pca_data.analysis.variable_order import is_ordered, representative

MOST_VARIABLES, MOST_SAMPLES, BINS = 30, 300, 150


@dataclass(frozen=True)
class HeatMap:
    columns: Indices  # of Z
    bin_of: Indices  # each sample's place; in a long table, several share one
    values: Matrix  # columns × places


@cached("Ordering the table", cells=tree_cells)
def heat_map(fit: Fit, k: int) -> HeatMap:
    model, n, in_order = fit.model, len(fit.x), is_ordered(fit)
    columns = representative(np.sum(model.leading_loadings(k) ** 2, axis=1), MOST_VARIABLES, in_order)
    if not in_order:
        columns = columns[ordering.similarity_order(ordering.correlation_matrix(fit.x, columns), signed=True)]
    places = n if n <= MOST_SAMPLES else BINS
    bin_of = np.argsort(tree(fit, k).order(plain_scores(fit, k)[:, 0])) * places // n
    sums = np.zeros((places, len(columns)))
    for rows in row_blocks(n, len(columns)):
        np.add.at(sums, bin_of[rows], fit.x[rows, columns] - model.origin[columns])
    return HeatMap(columns, bin_of, (sums / np.bincount(bin_of)[:, None] * model.weights[columns]).T)
