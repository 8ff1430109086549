"""Distance matrices written as a triangle, or in PHYLIP's form."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from pca_dashboard.limits import Limits
from pca_dashboard.reading.arrays import Floats, Indices
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import NUMBER, WORD
from pca_dashboard.reading.formats.refusals import check_items
from pca_dashboard.reading.matrices.covariance import refuse_covariances
from pca_dashboard.reading.matrices.distance_matrix import DistanceMatrix
from pca_dashboard.reading.matrices.square import GLANCE
from pca_dashboard.reading.structure.layout import content_rows

_PHYLIP_START = 10  # PHYLIP's line with the number of items is looked for among this many rows
# Blanks split a PHYLIP name such as "Homo sap" into cells. One name may have this many more cells than
# another.
_FURTHER_NAME_CELLS = 3
# Without names in words, a file counts as PHYLIP only if more than this share of its diagonal is zero.
_ZERO_DIAGONAL = 0.8
# A file with more rows than twice its columns, plus this many for titles and footers, holds no triangle.
_SURROUNDING_ROWS = 100
_ROWS_PER_GAP = 5  # about one row in this many may lack distances, and the triangle is still recognised
# This share of the names must stand both along the top and down the side. In a table of cohorts, with "Jan"
# and "Feb" beside "m1" and "m2", none does.
_AGREEING_NAMES = 0.8
_MOSTLY_ZERO = 0.5  # a triangle's long edge is the diagonal if more than this share of it is zero
_WORDED_NAMES = 0.5  # a first column holds names if this share of it is words
_NUMBERS_IN_TITLE = 2  # more numbers above a triangle than a title would hold make it the end of a table
_FEWEST_ITEMS = 3  # a smaller triangle is read as one only if the owner says so


def find_phylip(grid: Grid, limits: Limits) -> DistanceMatrix | None:
    """Return the distance matrix of a file in PHYLIP's form, or None.

    That form has a line with the number of items, and then each item's name and distances, on one line or
    several.
    """
    rows = np.flatnonzero(grid.kinds[:_PHYLIP_START].any(axis=1))
    if not len(rows) or np.count_nonzero(grid.kinds[rows[0]]) != 1:
        return None
    count = np.fmax.reduce(grid.values[rows[0]])
    if not (2 <= count < len(grid.rows) and count % 1 == 0):
        return None
    n = int(count)
    rows = np.flatnonzero(grid.kinds.any(axis=1))[1:]
    opening = grid.kinds[rows, (grid.kinds[rows] > 0).argmax(axis=1)]
    starts = np.arange(n) if len(rows) == n else np.flatnonzero(opening & WORD)
    if len(starts) != n or starts[0]:
        return None
    sizes = np.add.reduceat(np.count_nonzero(grid.kinds[rows], axis=1), starts)
    item = np.arange(n)
    # For each form, the first column that an item's distances are for, and how many there are.
    forms = [
        (np.zeros(n, int), np.full(n, n)),  # a square
        (np.zeros(n, int), item + 1),  # a lower triangle with its diagonal
        (np.zeros(n, int), item),  # a lower triangle without it
        (item, n - item),  # an upper triangle with its diagonal
        (item + 1, n - item - 1),  # an upper triangle without it
    ]
    most_further = min(_FURTHER_NAME_CELLS, n - 2)
    fitting = [form for form in forms if (sizes > form[1]).all() and np.ptp(sizes - form[1]) <= most_further]
    if not fitting:
        return None
    check_items(n, limits)
    values = np.full((n, n), np.nan)
    names = []
    # A name with a blank in it adds a cell, so several forms may fit. The shortest names are right.
    firsts, counts = min(fitting, key=lambda form: int((sizes - form[1]).sum()))
    for at, lines in enumerate(np.split(rows, starts[1:])):
        down, across = np.nonzero(grid.kinds[lines])
        cut = len(down) - counts[at]
        names.append(" ".join(grid.text(lines[down[:cut]], across[:cut]).to_pylist()))
        values[at, firsts[at] : firsts[at] + counts[at]] = grid.values[lines[down[cut:]], across[cut:]]
    # The first line of a bare triangle may happen to be the number of lines under it.
    by_name = (opening[starts] & WORD).any() and (sizes - counts).min() == 1
    zeros = np.mean(np.nan_to_num(values.diagonal()) == 0)
    return DistanceMatrix(values, names) if by_name or zeros > _ZERO_DIAGONAL else None


def find_triangle(grid: Grid, limits: Limits, *, certain: bool) -> DistanceMatrix | None:
    """Return the distance matrix of a file that ends in a triangle of numbers, or None.

    Each row of a triangle has one number more, or one fewer, than the last. Unless the owner is `certain`,
    names along the top must agree with those down the side, since a table of cohorts is a triangle too.
    """
    if len(grid.rows) > 2 * len(grid.columns) + _SURROUNDING_ROWS:
        return None
    grid = grid.take(np.flatnonzero(content_rows(grid)), np.flatnonzero(grid.kinds.any(axis=0)))
    if min(grid.kinds.shape) < 2:
        return None
    triangles = list(_staircases(grid))
    # Even if the owner says that it is a matrix, prefer the one that would be found unasked.
    attempts = (False, True) if certain else (False,)
    for sure in attempts:
        for triangle in triangles:
            if matrix := triangle.matrix(limits, certain=sure):
                return matrix
    return None


def _staircases(grid: Grid) -> Iterator["_Triangle"]:
    """Yield each way of reading the last rows with numbers as a triangle."""
    for side in (1, 0):  # the number of columns of names
        counts = grid.has(NUMBER)[:, side:].sum(axis=1)
        end = int(np.flatnonzero(counts).max(initial=-1)) + 1
        # The longest row may be a header of numbers, or lack a distance.
        for size, lower in product(int(counts.max()) + np.array([0, -1, 1]), (True, False)):
            if 2 <= size <= end and _is_staircase(counts[end - size : end], lower=lower):
                yield _Triangle(grid, np.arange(end - size, end), side, lower)


def _is_staircase(counts: Indices, *, lower: bool) -> bool:
    """Return True if these counts of numbers run 1, 2, 3… for a lower triangle, or the reverse.

    A few missing distances must not hide the shape, so that the refusal can name them. Each row must have
    about half of its numbers.
    """
    steps = np.arange(1, len(counts) + 1)[:: 1 if lower else -1]
    close = (counts <= steps) & (2 * counts >= steps - 1)
    return bool(close.all() and (counts != steps).sum() <= (len(counts) + 1) // _ROWS_PER_GAP)


@dataclass(frozen=True)
class _Triangle:
    """Rows of a grid that have the shape of a triangle, and may be a distance matrix."""

    grid: Grid
    rows: Indices
    side: int  # 1 if the first column holds names, and otherwise 0
    lower: bool  # True if the rows grow, and False if they shrink

    def matrix(self, limits: Limits, *, certain: bool) -> DistanceMatrix | None:
        """Return the distance matrix, or None if the names or the surrounding rows speak against one."""
        grid, size = self.grid, len(self.rows)
        top, down, spare = self._names()
        worded = (grid.kinds[self.rows, 0] & WORD).sum() > size // 2
        if self.side and not self._is_named(top, down):
            return None
        if not self.side and worded:
            return None
        cells = self._cells()
        if np.isfinite(cells).sum() != grid.has(NUMBER)[self.rows, self.side :].sum():
            return None  # the rows have the right counts, but with their numbers scattered
        if not certain:
            refuse_covariances(cells[:GLANCE, :GLANCE])
        zeros = np.mean(cells.diagonal() == 0) > _MOSTLY_ZERO
        # What follows an upper triangle may be a footer rather than its last item.
        if zeros or (top and not self.lower and spare not in top):
            spare = ""
        # A row for every name means that the diagonal is there, even if it is not zero as it should be.
        diagonal = zeros or (not spare and bool(down) and top in (down, []))
        n = size if diagonal else size + 1
        names = self._all_names(top, down, spare, n)
        agree = not (top and down) or len(set(top) & set(down)) >= max(size - 1, 1) * _AGREEING_NAMES
        is_large = size >= _FEWEST_ITEMS
        told = spare or (top and down) or (len(top) == n and (zeros or is_large)) or (is_large and not top)
        first, last = int(self.rows[0]), int(self.rows[-1])
        if spare and self.lower:
            first -= 1
        elif spare:
            last += 1
        if top:
            first -= 1
        # The last rows of an ordinary table may thin out like a triangle.
        alone = (grid.kinds[:first] & NUMBER).sum() <= _NUMBERS_IN_TITLE and (
            bool(top) or not self._under_header(first)
        )
        if not certain and not (agree and told and alone and n >= _FEWEST_ITEMS):
            return None
        check_items(n, limits)
        values = np.full((n, n), np.nan)
        values[n - size :, :size] = cells if self.lower else cells.T
        lines = range(grid.rows[first], grid.rows[last] + 1)
        return DistanceMatrix(values if self.lower else values.T, names, lines)

    def _under_header(self, first: int) -> bool:
        """Return True if the row right above row `first` has enough cells to be a table's header."""
        cells = np.count_nonzero(self.grid.kinds[first - 1] & (NUMBER | WORD))
        return bool(first and self.grid.follows(first) and cells >= len(self.rows))

    def _is_named(self, top: list[str], down: list[str]) -> bool:
        """Return True if the first column holds names. Numbers are names if they count or head columns."""
        first = self.grid.values[self.rows, 0]
        if np.isfinite(first).sum() <= len(first) // 2:
            return bool((self.grid.kinds[self.rows, 0] == WORD).mean() >= _WORDED_NAMES) and all(down)
        counting = first[0] in (1, 2) and (np.diff(first) == 1).all()
        return bool(counting or len(set(top) & set(down)) >= max(len(down) - 1, 2))

    def _names(self) -> tuple[list[str], list[str], str]:
        """Return the names along the top, the names down the side, and a spare name.

        The spare name is that of an item whose row has no distances, as in a triangle without its diagonal.
        Each of the three is empty if the file lacks it.
        """
        grid, size = self.grid, len(self.rows)
        beside = self.rows[0] - 1 if self.lower else self.rows[-1] + 1
        spare = ""
        above = self.rows[0] - 1
        if 0 <= beside < len(grid.rows):
            rest = grid.kinds[beside, self.side :]
            if not (rest & (NUMBER | WORD)).any() and (not self.side or grid.kinds[beside, 0]):
                spare = grid.cell(beside, 0) if self.side else ""
                if self.lower:
                    above -= 1
        down = grid.text(self.rows, 0).to_pylist() if self.side else []
        top = [name for name in grid.row_text(above) if name] if above >= 0 else []
        # A first cell such as "City" is the heading of the names. In R's print-out it is the first item.
        printed = self.lower and not spare and top[1:] == down[:-1]
        if self.side and top and grid.kinds[above, 0] and top[0] not in (*down, spare) and not printed:
            top = top[1:]
        return (top if len(top) in (size, size + 1) else []), down, spare

    def _cells(self) -> Floats:
        """Return the triangle with its long edge on the diagonal, whether or not the file pads short rows."""
        size = len(self.rows)
        values = self.grid.values[self.rows][:, self.side :]
        starts = np.isfinite(values).argmax(axis=1)
        # If an upper triangle is padded, each row starts one column further right than the one before it.
        is_padded = not self.lower and starts[-1] > starts[0]
        indents = np.arange(size) if is_padded else np.zeros(size, int)
        origin = max(int(np.median(starts - indents)), 0)
        cells = np.full((size, size), np.nan)
        for at, start in enumerate((origin + indents).tolist()):
            first, length = (0, at + 1) if self.lower else (at, size - at)
            row = values[at, start : start + length]
            cells[at, first : first + len(row)] = row
        return cells

    def _all_names(self, top: list[str], down: list[str], spare: str, n: int) -> list[str] | None:
        """Return the names of all `n` items, from the side or else the top, or None if there are none."""
        if len(down) == n:
            return down
        if down:
            absent = spare or next((name for name in top if name not in down), "")
            return [absent, *down] if self.lower else [*down, absent]
        return top if len(top) == n else None
