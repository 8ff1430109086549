"""The cells of a file: their values and kinds in two arrays, and their text on demand."""

import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Protocol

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

_IN_MEMORY = 100 * MB  # so much of a file's text is held in memory, and the rest is kept on disk
# A file that is to be swapped is refused early if it has more rows than a table may have columns. This many
# further rows are allowed, for titles, headers and footers.
_ROWS_AROUND_TABLE = 2000
_CELLS_AT_ONCE = 2_000_000  # how many cells' text is fetched at a time, which bounds the memory needed
_QUOTED_CELLS = 12  # how many cells of a row are quoted in a message
# One number that needs the other decimal mark settles at most this many ambiguous ones in its column. So a
# column of 1,5 and 1,234 is read with decimal commas, but a long column with a single 1,5 is not.
_AMBIGUOUS_PER_EVIDENT = 20
# A column is expected to need the slow parser if, in the last batch, more than one in so many of its cells
# was not a plain number. This affects only the speed, as for a column of names beside many of numbers.
_ROWS_PER_ODD_CELL = 2000
_THREADS = 2  # how many batches are parsed at once
# The shares of the progress bar for splitting the text and for parsing the cells.
_SPLITTING_SHARE = 0.5
_PARSING_SHARE = 0.4
_SCHEMA = pa.schema([("cells", pa.list_(pa.string()))])


class Texts(Protocol):
    """The text of the cells of a file, or of a table that was made from them."""

    def at(self, rows: Indices, columns: Indices) -> Strings:
        """Return the text at each pair of a row and a column."""

    def place(self, row: int) -> str:
        """Return the words by which the user finds this row in the file."""

    def numbers(self, rows: Indices) -> Indices:
        """Return a number for each of these rows, which is that of a row in the file, counted from 1."""


class CellTexts:
    """The text of all of a file's cells, in batches of rows.

    Few cells' text is ever needed again, but which ones is known only when the whole file has been read.
    """

    def __init__(self, folder: Path, first_row: int = 1) -> None:
        self.first_row = first_row
        self.starts = [0]  # the first row of each batch, and then the number of rows
        self.width = 0  # the length of the longest row
        self.table_rows = 0  # the number of rows that have more than one cell
        self.cells = 0  # the number of cells in all rows, empty ones included
        self._folder = folder
        self._size = 0
        self._batches: list[RowBatch | Path] = []

    def append(self, batch: RowBatch) -> None:
        """Add the next batch of rows. Once the memory allowed is used up, batches are written to disk."""
        self.starts.append(self.starts[-1] + len(batch))
        lengths = batch.value_lengths().to_numpy()
        self.width = max(self.width, int(lengths.max()))
        self.table_rows += int(np.count_nonzero(lengths > 1))
        self.cells += int(lengths.sum())
        self._size += batch.nbytes
        if self._size > _IN_MEMORY:
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
                file.write(pa.record_batch([batch], _SCHEMA).serialize())
            batch = Path(file.name)
        self._batches.append(batch)

    def batch(self, at: int) -> RowBatch:
        """Return the batch at this position, from memory or from disk."""
        batch = self._batches[at]
        if isinstance(batch, Path):
            return pa.ipc.read_record_batch(pa.py_buffer(batch.read_bytes()), _SCHEMA).column(0)
        return batch

    def at(self, rows: Indices, columns: Indices) -> Strings:
        """Return the text at each pair of a row and a column. Past the end of a short row it is empty."""
        if (rows[1:] < rows[:-1]).any():
            order = np.argsort(rows, kind="stable")
            return self.at(rows[order], columns[order]).take(np.argsort(order, kind="stable"))
        bounds = np.searchsorted(rows, self.starts)
        parts = [pa.array([], pa.large_string())]
        for at in np.flatnonzero(np.diff(bounds)).tolist():
            batch = self.batch(at)
            wanted = slice(bounds[at], bounds[at + 1])
            offsets = batch.offsets.to_numpy()
            inside = rows[wanted] - self.starts[at]
            places = offsets[inside] + columns[wanted]
            cells = batch.values.take(pa.array(places, mask=places >= offsets[inside + 1]))
            parts.append(cells.fill_null("").cast(pa.large_string()))
        cells = pa.concat_arrays(parts)
        return pc.replace_substring(cells, "\xa0", " ")  # a no-break space would make equal names differ

    def place(self, row: int) -> str:
        """Return the words by which the user finds this row in the file, such as "row 12"."""
        return f"row {row + self.first_row:,}"

    def numbers(self, rows: Indices) -> Indices:
        """Return the numbers that these rows have in the file."""
        return rows + self.first_row


@dataclass(frozen=True, eq=False)
class MovedTexts:
    """The text of cells that `Grid.gather` has moved."""

    texts: Texts
    rows: Indices  # the row that each cell came from, or −1 for a cell that was added empty
    columns: Indices  # the column that each cell came from

    def at(self, rows: Indices, columns: Indices) -> Strings:
        """Return the text of the cell that was moved to each pair of a row and a column."""
        down, across = self.rows[rows, columns], self.columns[rows, columns]
        return pc.if_else(down < 0, "", self.texts.at(down.clip(0), across))

    def place(self, row: int) -> str:
        """Return words that point to the first row of the file from which this row has a cell."""
        origins = self.rows[row]
        first = int(origins[origins >= 0].min())
        return f"the sample of {self.texts.place(first)}"

    def numbers(self, rows: Indices) -> Indices:
        """Return the number of the last row in the file from which each of these rows has a cell.

        The first would not tell pivoted samples apart, since they may share the cell that names their group.
        """
        return self.texts.numbers(self.rows.max(axis=1)[rows])


@dataclass(frozen=True, eq=False)
class Grid:
    """A rectangle of a file's cells, which remembers where each of them is in the file.

    Attributes:
        values: The number in each cell, or NaN where there is none.
        kinds: The kind of each cell, in the bits that numbers.py defines.
        lengths: The number of cells in each row of the file, empty ones included. Its index is the row's
            position in the file, and not in this grid.
        rows: The position in the file of each of the grid's rows.
        columns: The position in the file of each of the grid's columns.
        texts: The text of the file's cells.
        swapped: If True, `rows` refers to the file's columns, and `columns` to its rows.
    """

    values: Floats
    kinds: Kinds
    lengths: Indices
    rows: Indices
    columns: Indices
    texts: Texts
    swapped: bool = False

    def take(self, rows: Indices | None = None, columns: Indices | None = None) -> "Grid":
        """Return the grid of these rows and columns, where None means all. The arrays may be shared."""
        down, across = _as_slice(rows), _as_slice(columns)
        if columns is None and isinstance(down, slice) and len(self.rows[down]) == len(self.rows):
            return self  # nothing is left out, and this grid has its counts cached
        values, kinds = self.values[down][:, across], self.kinds[down][:, across]
        return replace(self, values=values, kinds=kinds, rows=self.rows[down], columns=self.columns[across])

    def top(self, rows: int, columns: Indices | None = None) -> "Grid":
        """Return the grid of the first so many rows, for a check that need not see them all."""
        return self.take(np.arange(min(len(self.rows), rows)), columns)

    def swap(self) -> "Grid":
        """Return the grid with its rows and columns exchanged."""
        turned = replace(self, values=self.values.T, kinds=self.kinds.T, swapped=not self.swapped)
        return replace(turned, rows=self.columns, columns=self.rows)

    def gather(self, rows: Indices, columns: Indices) -> "Grid":
        """Return a new grid of the cells at these rows and columns, which broadcast to its shape.

        A row of −1 gives an empty cell.
        """
        absent = rows < 0
        values, kinds = self.values[rows, columns], self.kinds[rows, columns]
        values[absent], kinds[absent] = np.nan, 0
        down = self.rows.astype(np.int32)[rows]  # int32 halves the memory of a table that is mostly gaps
        down[absent] = -1
        places = np.broadcast_arrays(down, self.columns[columns])
        height, width = values.shape
        moved = MovedTexts(self.texts, *places)
        return Grid(values, kinds, np.full(height, width), np.arange(height), np.arange(width), moved)

    def write(
        self, rows: Indices, columns: Indices | int, values: Floats | float, kinds: Kinds | int
    ) -> None:
        """Give these cells new values and kinds. Their text stays as it is."""
        self.values[rows, columns], self.kinds[rows, columns] = values, kinds
        self._forget_counts()

    def fill(self, cells: Mask, value: float, kind: int) -> None:
        """Give all cells of a mask one value and kind. A mask takes far less memory than their indices."""
        self.values[cells], self.kinds[cells] = value, kind
        self._forget_counts()

    def _forget_counts(self) -> None:
        for cached in ("_present", "_universal", "numbers", "words", "extremes"):
            vars(self).pop(cached, None)

    def has(self, kind: int) -> Mask:
        """Return a mask of the cells that have any of the bits of `kind`."""
        if not self._present & kind:  # a shortcut, since most kinds occur nowhere in a file
            return np.zeros(self.kinds.shape, bool)
        # The result is cast while it is computed, which saves a copy of the kinds.
        return np.bitwise_and(self.kinds, kind, out=np.empty_like(self.kinds, bool), casting="unsafe")

    def count(self, kind: int) -> Indices:
        """Return, for each column, the number of cells that have any of the bits of `kind`."""
        if not self._present & kind:
            return np.zeros(self.kinds.shape[1], np.intp)
        if self._universal & kind:
            return np.full(self.kinds.shape[1], len(self.rows), np.intp)
        return self.has(kind).sum(axis=0, dtype=np.int32).astype(np.intp)

    @cached_property
    def _present(self) -> int:
        """The bits of all the kinds that occur anywhere in the grid."""
        return int(np.bitwise_or.reduce(self.kinds, axis=None))

    @cached_property
    def _universal(self) -> int:
        """The bits that every cell has, as `NUMBER` in a table of numbers without gaps."""
        return int(np.bitwise_and.reduce(self.kinds, axis=None))

    @cached_property
    def numbers(self) -> Indices:
        """The count of the cells that hold a number, for each column."""
        return self.count(NUMBER)

    @cached_property
    def words(self) -> Indices:
        """The count of the cells that hold a word, for each column."""
        return self.count(WORD)

    @cached_property
    def extremes(self) -> tuple[Floats, Floats]:
        """The lowest and the highest number of each column, which are NaN if it has none."""
        return np.fmin.reduce(self.values, initial=np.nan), np.fmax.reduce(self.values, initial=np.nan)

    def text(self, rows: Indices | int, columns: Indices | int) -> Strings:
        """Return, as a flat array, the text at these rows and columns, which broadcast as in NumPy."""
        down, across = (part.ravel() for part in np.broadcast_arrays(self.rows[rows], self.columns[columns]))
        return self.texts.at(across, down) if self.swapped else self.texts.at(down, across)

    def cell(self, row: int, column: int) -> str:
        """Return the text of one cell."""
        return str(self.text(row, column)[0].as_py())

    def column_text(self, column: int, kind: int | None = None) -> Strings:
        """Return the text of a column's cells, or only of those of one kind."""
        rows = np.flatnonzero(self.kinds[:, column] & kind) if kind else np.arange(len(self.rows))
        return self.text(rows, column)

    def column_texts(self, columns: Indices) -> Iterator[Strings]:
        """Yield the text of each of these columns. On a wide table this is far quicker than `column_text`."""
        height = len(self.rows)
        step = max(_CELLS_AT_ONCE // height, 1)
        for start in range(0, len(columns), step):
            cells = self.text(np.arange(height), columns[start : start + step, None])
            yield from (cells.slice(at, height) for at in range(0, len(cells), height))

    def cells_of(
        self, kind: int, columns: Indices | None = None
    ) -> Iterator[tuple[Indices, Indices, Strings]]:
        """Yield the rows, the columns and the text of the cells of a kind, for many columns at a time.

        The cells come column by column. If `columns` is None, all columns are searched.
        """
        columns = np.flatnonzero(self.count(kind)) if columns is None else columns
        step = max(_CELLS_AT_ONCE // len(self.rows), 1)
        for start in range(0, len(columns), step):
            across, rows = np.nonzero(self.kinds[:, columns[start : start + step]].T & kind)
            yield rows, columns[start + across], self.text(rows, columns[start + across])

    def row_text(self, row: int) -> list[str]:
        """Return the text of every cell in a row."""
        return list(self.text(row, np.arange(len(self.columns))).to_pylist())

    def line(self, row: int) -> str:
        """Return the first filled cells of a row, joined by blanks, for quoting in a message."""
        return " ".join(self.text(row, np.flatnonzero(self.kinds[row])[:_QUOTED_CELLS]).to_pylist())

    def follows(self, row: int) -> bool:
        """Return True if this row and the grid's previous row are also neighbours in the file."""
        return bool(self.rows[row] == self.rows[row - 1] + 1)

    def place(self, row: int) -> str:
        """Return the words by which the user finds this row in the file, such as "row 12" or "column 3"."""
        if self.swapped:
            return f"column {self.rows[row] + 1:,}"
        return self.texts.place(int(self.rows[row]))

    def places(self) -> Indices:
        """Return each row's number in the file or, after a swap, the number of the column that it was."""
        return self.rows + 1 if self.swapped else self.texts.numbers(self.rows)

    def fix_decimal_marks(self) -> None:
        """Read ambiguous numbers again in the columns that evidently use the other decimal mark.

        In a file of decimal points, 1,234 is usually 1234. In a column that also has 1,5, it becomes 1.234.
        """
        other = self.count(OTHER_MARK)
        if not other.any():
            return
        enough = _AMBIGUOUS_PER_EVIDENT * other >= self.count(AMBIGUOUS)
        settled = (other > 0) & enough & (self.count(GROUPED) == 0)
        rows, columns = np.nonzero(self.has(AMBIGUOUS) & settled)
        # The mark was read as grouping three digits. Each cell loses the bit AMBIGUOUS and gains OTHER_MARK.
        values = self.values[rows, columns] / 1000
        kinds = self.kinds[rows, columns] ^ np.uint16(AMBIGUOUS | OTHER_MARK)
        self.write(rows, columns, values, kinds)


def unmatched_codes(grid: Grid, reading: Reading) -> list[str]:
    """Return the owner's missing codes that match no cell, either by text or by value."""
    if not reading.missing_codes:
        return []
    found = [pc.unique(cells) for _, _, cells in grid.cells_of(MISSING)]
    marks = pa.chunked_array(found, pa.large_string()).combine_chunks()
    codes = pa.array([code.strip() for code in reading.missing_codes], pa.large_string())
    values, _ = parse(marks, reading.decimal or ".")
    code_values, _ = parse(codes, reading.decimal or ".")
    matched = np.asarray(pc.is_in(codes, marks)) | np.isin(code_values, values)
    return list(codes.filter(~matched).to_pylist())


def _as_slice(indices: Indices | None) -> slice | Indices:
    """Return evenly rising indices, or None for all, as a slice, which saves a copy of the table."""
    if indices is None:
        return slice(None)
    step = indices[1] - indices[0] if len(indices) > 1 else 1
    if len(indices) and step > 0 and (np.diff(indices) == step).all():
        return slice(indices[0], indices[-1] + 1, step)
    return indices


def read_grid(
    input_file: InputFile,
    folder: Path,
    limits: Limits,
    progress: Callable[[float], None] = lambda share: None,
) -> Grid:
    """Read all the cells of a file, or raise `Unreadable` or `TooLarge`.

    All the text is split and counted before the arrays are allocated, so a refusal costs little memory. Text
    that does not fit in memory is kept in `folder`. `progress` is called with the share of the work that is
    done.
    """
    text = CellTexts(folder, input_file.first_row)
    used = input_file.used
    has_content = False
    with input_file.batches() as batches:
        for batch, share in batches:
            if len(batch):
                text.append(batch)
                check_shape(text.starts[-1] - 1, text.width, limits)
                has_content = has_content or bool(pc.max(pc.binary_length(batch.values)).as_py())
            if used.transpose and text.table_rows > limits.columns + _ROWS_AROUND_TABLE:
                raise TooLarge(
                    f"Swapped, the table would have more than the limit of {limits.columns:,} columns. "
                    "Leave out some rows, or do not swap it."
                )
            progress(_SPLITTING_SHARE * share)
    if not has_content:
        raise Unreadable("The file is empty. Upload a table with a row for each sample.")
    height, width = text.starts[-1], text.width
    if is_nearly_empty(height * width, text.cells):
        raise TooLarge(
            f"The file has {height:,} rows, and its longest has {width:,} cells, but most have far fewer, so "
            "the table would be over 99% empty. Check the separator, and delete any stray line."
        )
    values = np.empty((height, width))
    kinds = np.zeros((height, width), np.uint16)
    lengths = np.empty(height, np.intp)
    odd = np.zeros(width, bool)  # columns that have held more than plain numbers

    def fill(at: int) -> None:
        """Parse one batch into its rows of the arrays."""
        batch = text.batch(at)
        rows = slice(text.starts[at], text.starts[at + 1])
        lengths[rows] = batch.value_lengths().to_numpy()
        present = np.arange(width) < lengths[rows, None]
        odd_cells = (present & odd)[present] if odd.any() else None
        found = parse(batch.values, used.decimal or ".", used.missing_codes, odd_cells)
        if present.all():
            values[rows], kinds[rows] = (part.reshape(-1, width) for part in found)
        else:
            values[rows] = np.nan
            values[rows][present], kinds[rows][present] = found
        # The first row is left out, since it may be the header.
        odd[:] = (kinds[rows][1:] > NUMBER).sum(axis=0) > len(batch) // _ROWS_PER_ODD_CELL

    with ThreadPoolExecutor(_THREADS) as pool:
        for at, _ in enumerate(pool.map(fill, range(len(text.starts) - 1))):
            progress(_SPLITTING_SHARE + _PARSING_SHARE * text.starts[at + 1] / height)
    return Grid(values, kinds, lengths, np.arange(height), np.arange(width), text)
