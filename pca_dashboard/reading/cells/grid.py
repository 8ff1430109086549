"""Every cell of a file: its value and kind in two arrays, and its text on demand."""

import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.errors import TooLarge, Unreadable
from pca_dashboard.limits import MB, Limits
from pca_dashboard.reading.arrays import Floats, Indices, Mask, Strings
from pca_dashboard.reading.cells.numbers import (
    AMBIGUOUS,
    GROUPED,
    MISSING,
    NUMBER,
    OTHER_MARK,
    WORD,
    Kinds,
    parse,
)
from pca_dashboard.reading.formats.input_file import InputFile, RowBatch
from pca_dashboard.reading.formats.refusals import check_shape
from pca_dashboard.reading.formats.sparseness import is_nearly_empty
from pca_dashboard.table import Reading

_IN_MEMORY = 100 * MB  # of text; the rest waits on disk
_AROUND = 2000  # rows allowed for titles, headers and footers
_CELLS_AT_ONCE = 2_000_000
_SCHEMA = pa.schema([("cells", pa.list_(pa.string()))])


class CellTexts:
    """The text of all cells. Few are ever asked for again, but which ones is known only at the end."""

    def __init__(self, folder: Path, first_row: int = 1) -> None:
        self.first_row = first_row
        self.starts = [0]  # the first row of each batch, and then the number of rows
        self.width = self.table_rows = 0  # a row of a table has more than one cell
        self.cells = 0  # that the rows have, empty ones included
        self._folder, self._size = folder, 0
        self._batches: list[RowBatch | Path] = []

    def append(self, batch: RowBatch) -> None:
        self.starts.append(self.starts[-1] + len(batch))
        self.width = max(self.width, pc.max(batch.value_lengths()).as_py())
        self.table_rows += int(np.count_nonzero(batch.value_lengths().to_numpy() > 1))
        self.cells += pc.sum(batch.value_lengths()).as_py()
        self._size += batch.nbytes
        if self._size > _IN_MEMORY:
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
                file.write(pa.record_batch([batch], _SCHEMA).serialize())
            batch = Path(file.name)
        self._batches.append(batch)

    def batch(self, at: int) -> RowBatch:
        batch = self._batches[at]
        if isinstance(batch, Path):
            return pa.ipc.read_record_batch(pa.py_buffer(batch.read_bytes()), _SCHEMA).column(0)
        return batch

    def at(self, rows: Indices, columns: Indices) -> Strings:
        """The cell at each (row, column); "" past the end of a short row."""
        order = np.argsort(rows, kind="stable")
        bounds = np.searchsorted(rows[order], self.starts)
        parts = [pa.array([], pa.large_string())]
        for at in np.flatnonzero(np.diff(bounds)).tolist():
            batch, wanted = self.batch(at), order[bounds[at] : bounds[at + 1]]
            offsets, inside = batch.offsets.to_numpy(), rows[wanted] - self.starts[at]
            places = offsets[inside] + columns[wanted]
            cells = batch.values.take(pa.array(places, mask=places >= offsets[inside + 1]))
            parts.append(cells.fill_null("").cast(pa.large_string()))
        cells = pa.concat_arrays(parts).take(np.argsort(order, kind="stable"))
        return pc.replace_substring(cells, "\xa0", " ")  # a no-break space would make equal names differ

    def place(self, row: int) -> str:
        return f"row {row + self.first_row:,}"


@dataclass(frozen=True, eq=False)
class MovedTexts:
    """The text of cells that `Grid.gather` has moved."""

    texts: "CellTexts | MovedTexts"
    rows: Indices  # for each cell, where it came from; −1 for nowhere
    columns: Indices

    def at(self, rows: Indices, columns: Indices) -> Strings:
        down, across = self.rows[rows, columns], self.columns[rows, columns]
        return pc.if_else(down < 0, "", self.texts.at(down.clip(0), across))

    def place(self, row: int) -> str:
        return f"the sample of {self.texts.place(int(self.rows[row][self.rows[row] >= 0].min()))}"


@dataclass(frozen=True, eq=False)
class Grid:
    values: Floats  # NaN where a cell holds no number
    kinds: Kinds
    lengths: Indices  # for each row of the file, how many cells it has there, empty ones included
    rows: Indices  # where each row and column is in the file
    columns: Indices
    texts: "CellTexts | MovedTexts"
    swapped: bool = False  # then `rows` counts the file's columns, and `columns` its rows

    def take(self, rows: Indices | None = None, columns: Indices | None = None) -> "Grid":
        down, across = _as_slice(rows), _as_slice(columns)
        if columns is None and isinstance(down, slice) and len(self.rows[down]) == len(self.rows):
            return self  # with what it has counted
        values, kinds = self.values[down][:, across], self.kinds[down][:, across]
        return replace(self, values=values, kinds=kinds, rows=self.rows[down], columns=self.columns[across])

    def top(self, rows: int, columns: Indices | None = None) -> "Grid":
        """The first rows, for a check that need not see them all."""
        return self.take(np.arange(min(len(self.rows), rows)), columns)

    def swap(self) -> "Grid":
        turned = replace(self, values=self.values.T, kinds=self.kinds.T, swapped=not self.swapped)
        return replace(turned, rows=self.columns, columns=self.rows)

    def gather(self, rows: Indices, columns: Indices) -> "Grid":
        """A new table of the cells at these places, which broadcast. Row −1 gives an empty cell."""
        absent = rows < 0
        values, kinds = self.values[rows, columns], self.kinds[rows, columns]
        values[absent], kinds[absent] = np.nan, 0
        down = self.rows.astype(np.int32)[rows]  # half the memory, for a table that may be mostly gaps
        down[absent] = -1
        places = np.broadcast_arrays(down, self.columns[columns])
        height, width = values.shape
        moved = MovedTexts(self.texts, *places)
        return Grid(values, kinds, np.full(height, width), np.arange(height), np.arange(width), moved)

    def write(
        self, rows: Indices, columns: Indices | int, values: Floats | float, kinds: Kinds | int
    ) -> None:
        """Read these cells anew. Their text stays."""
        self.values[rows, columns], self.kinds[rows, columns] = values, kinds
        self._forget_counts()

    def fill(self, cells: Mask, value: float, kind: int) -> None:
        """Write one value into the cells of a mask, which takes far less memory than their indices."""
        self.values[cells], self.kinds[cells] = value, kind
        self._forget_counts()

    def _forget_counts(self) -> None:
        for cached in ("_present", "numbers", "words"):
            vars(self).pop(cached, None)

    def has(self, kind: int) -> Mask:
        if not self._present & kind:  # most kinds occur nowhere
            return np.zeros(self.kinds.shape, bool)
        # Cast while it is computed, which spares a copy of the kinds.
        return np.bitwise_and(self.kinds, kind, out=np.empty_like(self.kinds, bool), casting="unsafe")

    def count(self, kind: int) -> Indices:
        """For each column, how many cells are of this kind."""
        found = self.has(kind)
        return (found if self._present & kind else found[:0]).sum(axis=0, dtype=np.int32).astype(np.intp)

    @cached_property
    def _present(self) -> int:
        return int(np.bitwise_or.reduce(self.kinds, axis=None))

    @cached_property
    def numbers(self) -> Indices:
        return self.count(NUMBER)

    @cached_property
    def words(self) -> Indices:
        return self.count(WORD)

    def text(self, rows: Indices | int, columns: Indices | int) -> Strings:
        """The cells at these places, which broadcast like an index in NumPy."""
        down, across = (part.ravel() for part in np.broadcast_arrays(self.rows[rows], self.columns[columns]))
        return self.texts.at(across, down) if self.swapped else self.texts.at(down, across)

    def cell(self, row: int, column: int) -> str:
        return str(self.text(row, column)[0].as_py())

    def column_text(self, column: int, kind: int | None = None) -> Strings:
        """A column's cells, or those of one kind."""
        rows = np.flatnonzero(self.kinds[:, column] & kind) if kind else np.arange(len(self.rows))
        return self.text(rows, column)

    def column_texts(self, columns: Indices) -> Iterator[Strings]:
        """Far quicker than one by one on a wide table."""
        height = len(self.rows)
        step = max(_CELLS_AT_ONCE // height, 1)
        for start in range(0, len(columns), step):
            cells = self.text(np.arange(height), columns[start : start + step, None])
            yield from (cells.slice(at, height) for at in range(0, len(cells), height))

    def cells_of(
        self, kind: int, columns: Indices | None = None
    ) -> Iterator[tuple[Indices, Indices, Strings]]:
        """The row, column and text of the cells of a kind: column by column, and many columns at a time."""
        columns = np.flatnonzero(self.count(kind)) if columns is None else columns
        step = max(_CELLS_AT_ONCE // len(self.rows), 1)
        for start in range(0, len(columns), step):
            across, rows = np.nonzero(self.kinds[:, columns[start : start + step]].T & kind)
            yield rows, columns[start + across], self.text(rows, columns[start + across])

    def row_text(self, row: int) -> list[str]:
        return list(self.text(row, np.arange(len(self.columns))).to_pylist())

    def line(self, row: int) -> str:
        """The start of a row, to quote."""
        return " ".join(self.text(row, np.flatnonzero(self.kinds[row])[:12]).to_pylist())

    def follows(self, row: int) -> bool:
        """Whether, in the file, a row comes right after the one before it here."""
        return bool(self.rows[row] == self.rows[row - 1] + 1)

    def place(self, row: int) -> str:
        """Where the user finds this row in the file."""
        if self.swapped:
            return f"column {self.rows[row] + 1:,}"
        return self.texts.place(int(self.rows[row]))

    def fix_decimal_marks(self) -> None:
        """In a column with the other decimal mark, such as 1,5 in a file of points, 1,234 is 1.234."""
        if (other := self.count(OTHER_MARK)).any():
            columns = (other > 0) & (20 * other >= self.count(AMBIGUOUS)) & (self.count(GROUPED) == 0)
            at = np.nonzero(self.has(AMBIGUOUS) & columns)
            self.write(
                at[0], at[1], self.values[at] / 1000, self.kinds[at] ^ np.uint16(AMBIGUOUS | OTHER_MARK)
            )


def unmatched_codes(grid: Grid, reading: Reading) -> list[str]:
    """The owner's missing codes that no cell has."""
    if not reading.missing_codes:
        return []
    found = [pc.unique(cells) for _, _, cells in grid.cells_of(MISSING)]
    marks, codes = (
        pa.chunked_array(found, pa.large_string()).combine_chunks(),
        pa.array([code.strip() for code in reading.missing_codes], pa.large_string()),
    )
    values, code_values = (parse(cells, reading.decimal or ".")[0] for cells in (marks, codes))
    return list(
        codes.filter(~(np.asarray(pc.is_in(codes, marks)) | np.isin(code_values, values))).to_pylist()
    )


def _as_slice(indices: Indices | None) -> slice | Indices:
    """A run of indices as a slice, which spares a copy of the table."""
    if indices is None:
        return slice(None)
    if len(indices) and (np.diff(indices) == 1).all():
        return slice(indices[0], indices[-1] + 1)
    return indices


def read_grid(
    source: InputFile, folder: Path, limits: Limits, progress: Callable[[float], None] = lambda share: None
) -> Grid:
    """All text is split and counted before the arrays are allocated, so a refusal costs little memory."""
    text, used, anything = CellTexts(folder, source.first_row), source.used, False
    with source.batches() as batches:
        for batch, share in batches:
            if len(batch):
                text.append(batch)
                check_shape(text.starts[-1] - 1, text.width, limits)
                anything = anything or bool(pc.max(pc.binary_length(batch.values)).as_py())
            if used.transpose and text.table_rows > limits.columns + _AROUND:
                raise TooLarge(
                    f"Swapped, the table would have more than the limit of {limits.columns:,} columns. "
                    "Leave out some rows, or do not swap it."
                )
            progress(0.5 * share)
    if not anything:
        raise Unreadable("The file is empty. Upload a table with a row for each sample.")
    height, width = text.starts[-1], text.width
    if is_nearly_empty(height * width, text.cells):
        raise TooLarge(
            f"The file has {height:,} rows, and its longest has {width:,} cells, but most have far fewer, so "
            "the table would be over 99% empty. Check the separator, and delete any stray line."
        )
    values, kinds = np.empty((height, width)), np.zeros((height, width), np.uint16)
    lengths = np.empty(height, np.intp)
    odd = np.zeros(width, bool)  # columns that have held more than plain numbers

    def fill(at: int) -> None:
        batch, rows = text.batch(at), slice(text.starts[at], text.starts[at + 1])
        lengths[rows] = batch.value_lengths().to_numpy()
        present = np.arange(width) < lengths[rows, None]
        odd_cells = (present & odd)[present] if odd.any() else None
        found = parse(batch.values, used.decimal or ".", used.missing_codes, odd_cells)
        if present.all():
            values[rows], kinds[rows] = (part.reshape(-1, width) for part in found)
        else:
            values[rows] = np.nan
            values[rows][present], kinds[rows][present] = found
        odd[:] = (kinds[rows][1:] > NUMBER).sum(axis=0) > len(batch) // 2000

    with ThreadPoolExecutor(2) as pool:
        for at, _ in enumerate(pool.map(fill, range(len(text.starts) - 1))):
            progress(0.5 + 0.4 * text.starts[at + 1] / height)
    return Grid(values, kinds, lengths, np.arange(height), np.arange(width), text)
