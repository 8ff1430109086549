"""Which component of one fit is which of another: Tucker's congruence, and the best pairing by it."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from pca_core.arrays import Indices, Matrix, Vector, ratio


def congruence(a: Matrix, b: Matrix) -> Matrix:
    """Return Tucker's congruence, which is the cosine, between each column of `a` and each column of `b`.

    `a` is p×k and `b` is p×m, and the result is k×m. A column of zeros has a congruence of 0 with any other.
    """
    return ratio(a.T @ b, np.outer(np.linalg.norm(a, axis=0), np.linalg.norm(b, axis=0)))


def pair_components(agreement: Matrix) -> tuple[Indices, Indices, Vector]:
    """Pair the k components of one fit with the m of another, so that they agree most in total.

    `agreement` is k×m, such as their congruences. Its signs do not count, since a component may face either
    way. Return the row and the column of each of the min(k, m) pairs, in the order of the rows, and the sign
    that turns the column's component to face like the row's.
    """
    rows, columns = linear_sum_assignment(np.abs(agreement), maximize=True)
    return rows, columns, np.where(agreement[rows, columns] < 0, -1.0, 1.0)
