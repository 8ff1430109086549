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

GLANCE = 200  # items that are looked at to recognise a matrix


def find_square(frame: Frame, contents: Contents, limits: Limits, *, certain: bool) -> DistanceMatrix | None:
    """The matrix with its columns in the order of its rows, if the table is one or is said to be."""
    places, n = np.flatnonzero(contents.measured), frame.height
    if not certain and not 0.5 * n <= len(places) <= 2 * n:
        return None
    beside = list(contents.others.values())
    place_of = {frame.typed[at]: at for at in places.tolist()}
    sides = [[" ".join(name.split()) for name in column.cells.to_pylist()] for column in beside[:5]]
    side = max(sides, key=lambda names: len(place_of.keys() & set(names)), default=[])
    pairs = [(row, place_of[name]) for row, name in enumerate(side) if name and name in place_of]
    matched = len({at for _, at in pairs}) >= max(0.7 * n, 2)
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
        refuse_covariances(frame.grid.values[:GLANCE, places[:GLANCE]])
    if not certain and not _looks_like_distances(frame.grid.values[:GLANCE, places[:GLANCE]], matched):
        return None
    check_items(n, limits)
    top = [frame.typed[at] for at in places]
    names = top if all(top) and not matched else side or None
    return DistanceMatrix(frame.grid.values[:, places], names, beside=tuple(beside))


def _looks_like_distances(values: Floats, matched: bool) -> bool:
    """Generous with faults, which are then refused by name rather than analysed as a table."""
    n = len(values)
    above, below = values[np.triu_indices(n, 1)], values.T[np.triu_indices(n, 1)]
    zeros = np.mean(np.nan_to_num(values.diagonal()) == 0)
    symmetric = np.isclose(above, below, rtol=0.02).mean()
    positive = np.mean(np.fmax(above, below) > 0)
    if matched:
        return bool(zeros > 0.6 or symmetric > 0.6)
    one_sided = not np.nan_to_num(above).any() or not np.nan_to_num(below).any()
    if one_sided:
        return bool(n >= 4 and zeros == 1 and positive == 1)
    return bool(n >= 3 and positive > 0.8 and ((zeros > 0.6 and symmetric > 0.6) or (n >= 4 and zeros == 1)))
