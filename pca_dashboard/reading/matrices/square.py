"""Recognising a square distance matrix."""

import numpy as np

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.messages import count
from pca_dashboard.reading.arrays import Floats
from pca_dashboard.reading.formats.refusals import check_items
from pca_dashboard.reading.matrices.covariance import refuse_covariances
from pca_dashboard.reading.matrices.distance_matrix import DistanceMatrix
from pca_dashboard.reading.roles.column_types import EXAMINED, Contents, take_columns
from pca_dashboard.reading.structure.frame import Frame

GLANCE = 200  # the number of items that are looked at to recognise a matrix
# A matrix with a lost column or a further one is still nearly square. A table whose numbers of rows and of
# numeric columns differ by more than this factor is not examined.
_NEARLY_SQUARE = 2
_NAME_COLUMNS = 5  # the number of text columns that are searched for the items' names
# The names down the side match those along the top if this share of them does, which allows for a lost
# column.
_MATCHED_NAMES = 0.7
_SYMMETRY_TOLERANCE = 0.02  # two mirrored cells agree if they differ by at most this share, as after rounding
# A matrix with a few faulty cells still has more than this share of its diagonal zero, or of its cells
# symmetric.
_MOSTLY = 0.6
# Without matching names, more than this share of the distances must be positive, unlike a table of 0s and 1s.
_POSITIVE_SHARE = 0.8
# Without matching names, a matrix needs this many items, since a table such as "0,1" over "1,0" is symmetric
# too. It needs one more if its zero diagonal is the only evidence.
_FEWEST_UNMATCHED = 3


def find_square(frame: Frame, contents: Contents, limits: Limits, *, certain: bool) -> DistanceMatrix | None:
    """Return the square distance matrix in a table, with its columns in the order of its rows, or None.

    `certain` means that the owner says it is one. Raise `Unreadable` for a covariance matrix, and for a
    distance matrix that has lost a row or a column.
    """
    places = np.flatnonzero(contents.measured)
    n = frame.height
    if not certain and not n / _NEARLY_SQUARE <= len(places) <= _NEARLY_SQUARE * n:
        return None
    beside = list(contents.others.values())
    place_of = {frame.typed[at]: at for at in places.tolist()}
    sides = [
        [" ".join(name.split()) for name in column.cells.to_pylist()] for column in beside[:_NAME_COLUMNS]
    ]
    side = max(sides, key=lambda names: len(place_of.keys() & set(names)), default=[])
    pairs = [(row, place_of[name]) for row, name in enumerate(side) if name and name in place_of]
    matched = len({at for _, at in pairs}) >= max(_MATCHED_NAMES * n, 2)
    if len({at for _, at in pairs}) == n:
        ordered = np.array([at for _, at in pairs])
        beside += take_columns(frame, contents, np.setdiff1d(places, ordered)[:EXAMINED])
        places = ordered
    if len(places) != n or n < 2:
        if certain or (matched and all(frame.grid.values[pair] == 0 for pair in pairs)):
            raise Unreadable(
                f"A distance matrix is a square or a triangle, but this one has {count(n, 'row')} and "
                f"{count(len(places), 'numeric column')}. Check for a lost row or column, "
                "or read it as a table."
            )
        return None
    if not certain:
        corner = frame.grid.values[:GLANCE, places[:GLANCE]]
        refuse_covariances(corner)
        if not _looks_like_distances(corner, matched):
            return None
    check_items(n, limits)
    top = [frame.typed[at] for at in places]
    names = top if all(top) and not matched else side or None
    return DistanceMatrix(frame.grid.values[:, places], names, beside=tuple(beside))


def _looks_like_distances(values: Floats, matched: bool) -> bool:
    """Return True if a square array seems to hold distances. `matched` means that its names agree.

    Faults are tolerated here, so that they are then refused by name rather than analysed as a table.
    """
    n = len(values)
    above, below = values[np.triu_indices(n, 1)], values.T[np.triu_indices(n, 1)]
    zeros = np.mean(np.nan_to_num(values.diagonal()) == 0)
    symmetric = np.isclose(above, below, rtol=_SYMMETRY_TOLERANCE).mean()
    positive = np.mean(np.fmax(above, below) > 0)
    if matched:
        return bool(zeros > _MOSTLY or symmetric > _MOSTLY)
    has_telling_diagonal = n > _FEWEST_UNMATCHED and zeros == 1
    one_sided = not np.nan_to_num(above).any() or not np.nan_to_num(below).any()
    if one_sided:
        return bool(has_telling_diagonal and positive == 1)
    if n < _FEWEST_UNMATCHED or positive <= _POSITIVE_SHARE:
        return False
    return bool(has_telling_diagonal or (zeros > _MOSTLY and symmetric > _MOSTLY))
