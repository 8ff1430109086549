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


def find_phylip(grid: Grid, limits: Limits) -> DistanceMatrix | None:
    """A line with the number of items, then each one's name and distances, on one line or several."""
    rows = np.flatnonzero(grid.kinds[:10].any(axis=1))
    if not len(rows) or np.count_nonzero(grid.kinds[rows[0]]) != 1:
        return None
    count = np.fmax.reduce(grid.values[rows[0]])
    if not (2 <= count < len(grid.rows) and count % 1 == 0):
        return None
    n, rows = int(count), np.flatnonzero(grid.kinds.any(axis=1))[1:]
    opening = grid.kinds[rows, (grid.kinds[rows] > 0).argmax(axis=1)]
    starts = np.arange(n) if len(rows) == n else np.flatnonzero(opening & WORD)
    if len(starts) != n or starts[0]:
        return None
    sizes = np.add.reduceat(np.count_nonzero(grid.kinds[rows], axis=1), starts)
    item = np.arange(n)
    # For each form, the first column that an item's distances are for, and how many there are.
    forms = [(np.zeros(n, int), counts) for counts in (np.full(n, n), item + 1, item)]  # square or lower
    forms += [(item, n - item), (item + 1, n - item - 1)]  # upper
    fitting = [form for form in forms if (sizes > form[1]).all() and np.ptp(sizes - form[1]) <= min(3, n - 2)]
    if not fitting:
        return None
    check_items(n, limits)
    values, names = np.full((n, n), np.nan), []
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
    return DistanceMatrix(values, names) if by_name or zeros > 0.8 else None


def find_triangle(grid: Grid, limits: Limits, *, certain: bool) -> DistanceMatrix | None:
    """Rows whose numbers grow by one, or shrink by one, to the end of the file.

    Unless `certain`, names along the top must agree with those down the side: a table of cohorts is a
    triangle too.
    """
    if len(grid.rows) > 2 * len(grid.columns) + 100:
        return None
    grid = grid.take(np.flatnonzero(content_rows(grid)), np.flatnonzero(grid.kinds.any(axis=0)))
    if min(grid.kinds.shape) < 2:
        return None
    triangles = list(_staircases(grid))
    # The same reading as without being told, if there is one.
    for sure in (False, True) if certain else (False,):
        for triangle in triangles:
            if matrix := triangle.matrix(limits, certain=sure):
                return matrix
    return None


def _staircases(grid: Grid) -> Iterator["_Triangle"]:
    for side in (1, 0):  # columns of names
        counts = grid.has(NUMBER)[:, side:].sum(axis=1)
        end = int(np.flatnonzero(counts).max(initial=-1)) + 1
        # The longest row may be a header of numbers, or lack a distance.
        for size, lower in product(int(counts.max()) + np.array([0, -1, 1]), (True, False)):
            if 2 <= size <= end and _is_staircase(counts[end - size : end], lower=lower):
                yield _Triangle(grid, np.arange(end - size, end), side, lower)


def _is_staircase(counts: Indices, *, lower: bool) -> bool:
    """A missing distance or two must not hide the shape, so that they can be named in the refusal."""
    steps = np.arange(1, len(counts) + 1)[:: 1 if lower else -1]
    close = (counts <= steps) & (2 * counts >= steps - 1)
    return bool(close.all() and (counts != steps).sum() <= (len(counts) + 1) // 5)


@dataclass(frozen=True)
class _Triangle:
    grid: Grid
    rows: Indices
    side: int
    lower: bool

    def matrix(self, limits: Limits, *, certain: bool) -> DistanceMatrix | None:
        grid, size = self.grid, len(self.rows)
        top, down, spare = self._names()
        worded = (grid.kinds[self.rows, 0] & WORD).sum() > size // 2
        if not self._is_named(top, down) if self.side else worded:
            return None
        cells = self._cells()
        if np.isfinite(cells).sum() != grid.has(NUMBER)[self.rows, self.side :].sum():
            return None  # the rows have the right counts, but with their numbers scattered
        if not certain:
            refuse_covariances(cells[:GLANCE, :GLANCE])
        zeros = np.mean(cells.diagonal() == 0) > 0.5
        # What follows an upper triangle may be a footer rather than its last item.
        spare = "" if zeros or (top and not self.lower and spare not in top) else spare
        # A row for every name means that the diagonal is there, even if it is not zero as it should be.
        diagonal = zeros or (not spare and bool(down) and top in (down, []))
        n = size + (not diagonal)
        names = self._all_names(top, down, spare, n)
        agree = not (top and down) or len(set(top) & set(down)) >= max(size - 1, 1) * 0.8
        told = spare or (top and down) or (len(top) == n and (zeros or size > 2)) or (size >= 3 and not top)
        first = int(self.rows[0]) - bool(spare and self.lower) - bool(top)
        # The last rows of an ordinary table may thin out like a triangle.
        alone = (grid.kinds[:first] & NUMBER).sum() <= 2 and (bool(top) or not self._under_header(first))
        if not certain and not (agree and told and alone and n >= 3):
            return None
        check_items(n, limits)
        values = np.full((n, n), np.nan)
        values[n - size :, :size] = cells if self.lower else cells.T
        last = self.rows[-1] + bool(spare and not self.lower)
        lines = range(grid.rows[first], grid.rows[last] + 1)
        return DistanceMatrix(values if self.lower else values.T, names, lines)

    def _under_header(self, first: int) -> bool:
        cells = np.count_nonzero(self.grid.kinds[first - 1] & (NUMBER | WORD))
        return bool(first and self.grid.follows(first) and cells >= len(self.rows))

    def _is_named(self, top: list[str], down: list[str]) -> bool:
        """Whether the first column holds names. Numbers do if they count, or the header has them."""
        first = self.grid.values[self.rows, 0]
        if np.isfinite(first).sum() <= len(first) // 2:
            return bool((self.grid.kinds[self.rows, 0] == WORD).mean() >= 0.5) and all(down)
        counting = first[0] in (1, 2) and (np.diff(first) == 1).all()
        return bool(counting or len(set(top) & set(down)) >= max(len(down) - 1, 2))

    def _names(self) -> tuple[list[str], list[str], str]:
        """The names along the top, those down the side, and that of an item whose row has no distances."""
        grid, size = self.grid, len(self.rows)
        beside = self.rows[0] - 1 if self.lower else self.rows[-1] + 1
        spare, above = "", self.rows[0] - 1
        if 0 <= beside < len(grid.rows):
            rest = grid.kinds[beside, self.side :]
            if not (rest & (NUMBER | WORD)).any() and (not self.side or grid.kinds[beside, 0]):
                spare = grid.cell(beside, 0) if self.side else ""
                above -= self.lower
        down = grid.text(self.rows, 0).to_pylist() if self.side else []
        top = [name for name in grid.row_text(above) if name] if above >= 0 else []
        # A first cell such as "City" is the heading of the names. In R's print-out it is the first item.
        printed = self.lower and not spare and top[1:] == down[:-1]
        if self.side and top and grid.kinds[above, 0] and top[0] not in (*down, spare) and not printed:
            top = top[1:]
        return (top if len(top) in (size, size + 1) else []), down, spare

    def _cells(self) -> Floats:
        """The triangle with its long edge on the diagonal, whether the file pads short rows or not."""
        size, values = len(self.rows), self.grid.values[self.rows][:, self.side :]
        starts = np.isfinite(values).argmax(axis=1)
        cells = np.full((size, size), np.nan)
        padded = not self.lower and starts[-1] > starts[0]
        origin = max(int(np.median(starts - np.arange(size) * padded)), 0)
        for at in range(size):
            start = origin + at * padded
            row = values[at, start : start + (at + 1 if self.lower else size - at)]
            cells[at, (0 if self.lower else at) :][: len(row)] = row
        return cells

    def _all_names(self, top: list[str], down: list[str], spare: str, n: int) -> list[str] | None:
        if len(down) == n:
            return down
        if down:
            absent = spare or next((name for name in top if name not in down), "")
            return [absent, *down] if self.lower else [*down, absent]
        return top if len(top) == n else None
