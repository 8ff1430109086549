"""Whether variables or samples stand in a meaningful order, and an order that puts similar ones together."""

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from pca_core.arrays import Indices, Mask, Matrix, ratio
from pca_core.fit.standardizing import Standardizer
from pca_core.inference import pairwise

ROUNDING = 1e-9
SERIAL_SDS, SERIAL_R = 3, 0.1  # a serial correlation counts beyond so many standard errors, and this size


def roughness(x: Matrix) -> float:
    """The mean of 1 − r over neighbouring variables, over its mean for all pairs (von Neumann's ratio).

    It is near 1 when the order of the variables is arbitrary, and near 0 along a spectrum or a curve.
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
    """Whether some column of an n×m table goes with its value in the row before: a drift, a run or a step."""
    z = values - values.mean(axis=0)
    r = ratio(np.sum(z[1:] * z[:-1], axis=0), np.sum(z**2, axis=0))
    return bool(r.max() > max(SERIAL_SDS / np.sqrt(len(values)), SERIAL_R))


def similarity_order(correlations: Matrix, *, signed: bool = False) -> Indices:
    """The leaves of an average-linkage tree on 1 − |r| or 1 − r, turned so that neighbours are most alike."""
    if len(correlations) < 3:
        return np.arange(len(correlations))
    known = np.nan_to_num(correlations)  # a pair that was not measured together counts as unrelated
    distances = squareform(1 - (known if signed else np.abs(known)), checks=False)
    return leaves_list(linkage(distances, "average", optimal_ordering=True)).astype(np.intp)


def association_matrix(
    x: Matrix, d: Standardizer, variables: Indices, estimated: Mask | None = None
) -> Matrix:
    """Between these variables, in rising order: r for two numbers, η with a category, Cramér's V for two.

    Each is the root of a sum over the correlations of their columns, a level's weighted by 1 − its share.
    The `estimated` cells take no part, and two variables that were not measured together get NaN.
    """
    columns = np.flatnonzero(np.isin(d.variable_of, variables))
    starts = np.flatnonzero(np.diff(d.variable_of[columns], prepend=-1))
    found = pairwise.pairs(x, columns, estimated)
    r, weights = found.correlations, np.where(d.is_level[columns, None], 1 - found.means, 1)
    squares = np.add.reduceat(np.add.reduceat(r**2 * weights * weights.T, starts), starts, axis=1)
    sizes = np.sqrt(ratio(squares, np.minimum.outer(d.freedoms[variables], d.freedoms[variables])))
    is_number = variables < d.n_numbers
    return np.where(np.outer(is_number, is_number), r[np.ix_(starts, starts)], sizes.clip(0, 1))
