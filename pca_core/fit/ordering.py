"""Whether variables or samples stand in a meaningful order, and an order that puts similar ones together."""

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from pca_core.arrays import Indices, Mask, Matrix, ratio
from pca_core.fit.standardizing import Standardizer
from pca_core.inference import pairwise

ROUNDING = 1e-9  # A mean of 1 − r under this is taken for 0.
# A serial correlation counts if it is beyond so many standard errors, and also above this size.
SERIAL_SDS = 3
SERIAL_R = 0.1


def roughness(x: Matrix) -> float:
    """Return von Neumann's ratio for the order of the variables of an n×p table.

    This is the mean of 1 − r over neighbouring variables, divided by its mean over all pairs. It is near 1
    when the order of the variables is arbitrary, and near 0 along a spectrum or a curve.
    """
    z = ratio(x - x[0], np.ptp(x, axis=0))
    z = z[:, z.any(axis=0)]
    z -= z.mean(axis=0)
    z /= np.linalg.norm(z, axis=0)
    p = z.shape[1]
    if p < 3:
        return 1.0
    between_all = 1 - (np.sum(z.sum(axis=1) ** 2) - p) / (p * (p - 1))
    between_neighbours = 1 - np.sum(z[:, 1:] * z[:, :-1]) / (p - 1)
    return float(between_neighbours / between_all) if between_all > ROUNDING else 1.0


def is_serial(values: Matrix) -> bool:
    """Return True if some column of an n×m table is correlated with its value in the row before.

    A drift, a run or a step has that effect.
    """
    z = values - values.mean(axis=0)
    r = ratio(np.sum(z[1:] * z[:-1], axis=0), np.sum(z**2, axis=0))
    return bool(r.max() > max(SERIAL_SDS / np.sqrt(len(values)), SERIAL_R))


def similarity_order(correlations: Matrix, *, signed: bool = False) -> Indices:
    """Return an order of p variables that puts similar ones together, given their p×p correlations.

    It is the optimal order of the leaves of an average-linkage tree on 1 − |r|, or on 1 − r if `signed`.
    """
    if len(correlations) < 3:
        return np.arange(len(correlations))
    known = np.nan_to_num(correlations)  # A pair that was not measured together counts as unrelated.
    distances = squareform(1 - (known if signed else np.abs(known)), checks=False)
    return leaves_list(linkage(distances, "average", optimal_ordering=True)).astype(np.intp)


def association_matrix(
    x: Matrix, d: Standardizer, variables: Indices, estimated: Mask | None = None
) -> Matrix:
    """Return the m×m associations between m `variables` of an n×p table, which are given in rising order.

    The association is r between two numbers, η between a number and a category, and Cramér's V between two
    categories. The last two come from the squared correlations of the variables' columns, in which a level is
    weighted by 1 − its share.

    The `estimated` cells take no part, and two variables that were not measured together get NaN.
    """
    columns = np.flatnonzero(np.isin(d.variable_of, variables))
    starts = np.flatnonzero(np.diff(d.variable_of[columns], prepend=-1))
    found = pairwise.pairs(x, columns, estimated)
    r = found.correlations
    weights = np.where(d.is_level[columns, None], 1 - found.means, 1)
    squares = np.add.reduceat(np.add.reduceat(r**2 * weights * weights.T, starts), starts, axis=1)
    sizes = np.sqrt(ratio(squares, np.minimum.outer(d.freedoms[variables], d.freedoms[variables])))
    is_number = variables < d.n_numbers
    return np.where(np.outer(is_number, is_number), r[np.ix_(starts, starts)], sizes.clip(0, 1))
