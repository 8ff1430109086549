"""A heat map of Z's leading variables by the samples, with similar variables and similar samples together."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Mask, Matrix, row_blocks
from pca_core.fit import ordering
from pca_core.inference import pairwise
from pca_dashboard.model.fit import Fit
from pca_dashboard.model.groups.clustering import plain_scores, tree, tree_cells
from pca_dashboard.model.variables.variable_order import is_ordered, representative
from pca_dashboard.source.caching import cached

MOST_VARIABLES = 30
MOST_SAMPLES = 300  # up to this many, each sample has a place of its own
BINS = 150  # the places among which more samples are shared out


@dataclass(frozen=True)
class HeatMap:
    """The cells of the heat map, in the order in which they are drawn."""

    columns: Indices  # the columns of Z that are shown
    bin_of: Indices  # each sample's place; in a long table, several share one
    values: Matrix  # columns × places: means of measured cells, or else of estimates
    is_estimate: Mask  # which of those values have no measured cell behind them


@cached("Ordering the table", cells=tree_cells)
def heat_map(fit: Fit, k: int) -> HeatMap:
    """Return the heat map of the variables that represent the first k components."""
    model = fit.model
    n = len(fit.x)
    in_order = is_ordered(fit)
    columns = representative(np.sum(model.leading_loadings(k) ** 2, axis=1), MOST_VARIABLES, in_order)
    estimated = fit.prepared.estimated
    if not in_order:
        correlations = pairwise.pairs(fit.x, columns, estimated).correlations
        columns = columns[ordering.similarity_order(correlations, signed=True)]
    places = n if n <= MOST_SAMPLES else BINS
    bin_of = np.argsort(tree(fit, k).order(plain_scores(fit, k)[:, 0])) * places // n
    counted = np.ones((n, len(columns)), bool) if estimated is None else ~estimated[:, columns]
    measured = np.column_stack([np.bincount(bin_of, column) for column in counted.T])
    counted |= (measured == 0)[bin_of]  # imputed cells count only where a place has no measured one
    sums = np.zeros((places, len(columns)))
    for rows in row_blocks(n, len(columns)):
        np.add.at(sums, bin_of[rows], (fit.x[rows, columns] - model.origin[columns]) * counted[rows])
    means = sums / np.where(measured > 0, measured, np.bincount(bin_of)[:, None])
    return HeatMap(columns, bin_of, (means * model.weights[columns]).T, measured.T == 0)
