"""Recognising a square distance matrix, and checking that any matrix is one."""

from collections.abc import Callable

import numpy as np

from pca_data.errors import Unreadable
from pca_data.limits import Limits
from pca_data.reading.cells.numbers import Floats, Mask
from pca_data.reading.formats.size_limits import check_items
from pca_data.reading.matrices.triangles import Matrix
from pca_data.reading.notes import Notes, counted, quoted
from pca_data.reading.roles.column_types import EXAMINED, Column, Contents
from pca_data.reading.structure.frame import Frame

_ADVICE = "Correct it or, if the file is an ordinary table, choose to read it as one."
_GLANCE = 200  # items that are looked at to recognise a matrix


def find_square(frame: Frame, contents: Contents, limits: Limits, *, certain: bool) -> Matrix | None:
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
        grid = frame.grid
        for at in np.setdiff1d(places, ordered)[:EXAMINED]:
            beside.append(
                Column(frame.names[at], "measurement", grid.column_text(at), None, False, grid.values[:, at])
            )
        places = ordered
    if len(places) != n or n < 2:
        if certain or (matched and all(frame.grid.values[pair] == 0 for pair in pairs)):
            raise Unreadable(
                f"A distance matrix is a square or a triangle, but this one has {counted(n, 'row')} and "
                f"{counted(len(places), 'numeric column')}. Check for a lost row or column, "
                "or read it as a table."
            )
        return None
    if not certain and not _looks_like_distances(frame.grid.values[:_GLANCE, places[:_GLANCE]], matched):
        return None
    check_items(n, limits)
    top = [frame.typed[at] for at in places]
    names = top if all(top) and not matched else side or None
    return Matrix(frame.grid.values[:, places], names, beside=tuple(beside))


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


def complete(values: Floats, names: list[str], notes: Notes) -> Floats:
    """The full symmetric matrix, or a refusal that names the first cell at fault."""

    def refuse(faults: Mask, describe: Callable[[int, int], str]) -> None:
        if faults.any():
            row, column = divmod(int(faults.argmax()), len(names))
            raise Unreadable(
                f"The file looks like a distance matrix, but the distance from {quoted(names[row])} to "
                f"{quoted(names[column])} {describe(row, column)}. {_ADVICE}"
            )

    diagonal = np.nan_to_num(values.diagonal())
    noise = 1e-7 * np.fmax.reduce(np.abs(values), axis=None, initial=0)
    hint = " (similarities and correlations are not distances)" if (diagonal == 1).all() else ""
    refuse(
        np.diag(np.abs(diagonal) > noise), lambda i, _: f"on the diagonal is {diagonal[i]:g}, not zero{hint}"
    )
    refuse(values < -noise, lambda i, j: f"is negative ({values[i, j]:g})")
    values = np.maximum(values, 0)
    below = np.tri(len(names), k=-1, dtype=bool)
    for half in (below.T, below):
        if not ((values > 0) & half).any():  # left blank, or filled with zeros
            np.copyto(values, values.T.copy(), where=half)
            break
    np.fill_diagonal(values, 0)
    refuse(np.isnan(values), lambda *_: "is missing")
    gap = np.abs(values - values.T)
    if gap.max() > 0:
        refuse(
            gap > np.maximum(_rounding(values), 1e-3 * values) + noise,
            lambda i, j: (
                f"is {values[i, j]:g} one way and {values[j, i]:g} the other, so it is not symmetric"
            ),
        )
        if gap.max() > noise:
            notes.shared.append(
                f"The two halves of the matrix differ by rounding ({gap.max():.2g} at most) and were "
                "averaged."
            )
        values = values / 2 + values.T / 2
    if not values.any():
        raise Unreadable("Every distance is zero, so there is nothing to map. Check the file.")
    return np.ascontiguousarray(values)


def _rounding(values: Floats) -> float:
    """One unit in the last written digit, unless that is a large part of a typical distance."""
    sample = values[:_GLANCE, :_GLANCE]
    step = next((10.0**-digits for digits in range(7) if np.array_equal(sample.round(digits), sample)), 0.0)
    return min(step, 0.05 * float(sample.mean())) * 1.001
