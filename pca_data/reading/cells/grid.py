"""Every cell of a file: its value and kind in two matrices, and its text on demand."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_data.errors import Unreadable
from pca_data.limits import MB, Limits
from pca_data.reading.cells.numbers import NUMBER, WORD, Decimal, Floats, Indices, Kinds, Mask, parse
from pca_data.reading.formats.size_limits import check_shape
from pca_data.reading.formats.source import Block, Strings

_IN_MEMORY = 100 * MB  # of text; the rest waits on disk
_SCHEMA = pa.schema([("cells", pa.list_(pa.string()))])


class Text:
    """The text of all cells. Few are ever asked for again, but which ones is known only at the end."""

    def __init__(self, folder: Path, first_row: int = 1) -> None:
        self.first_row = first_row
        self.starts = [0]  # the first row of each block, and then the number of rows
        self.width = 0
        self._folder, self._size = folder, 0
        self._blocks: list[Block | Path] = []

    def append(self, block: Block) -> None:
        self.starts.append(self.starts[-1] + len(block))
        self.width = max(self.width, pc.max(block.value_lengths()).as_py())
        self._size += block.nbytes
        if self._size > _IN_MEMORY:
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
                file.write(pa.record_batch([block], _SCHEMA).serialize())
            block = Path(file.name)
        self._blocks.append(block)

    def block(self, at: int) -> Block:
        block = self._blocks[at]
        if isinstance(block, Path):
            return pa.ipc.read_record_batch(pa.py_buffer(block.read_bytes()), _SCHEMA).column(0)
        return block

    def at(self, rows: Indices, columns: Indices) -> Strings:
        """The cell at each (row, column); "" past the end of a short row."""
        order = np.argsort(rows, kind="stable")
        bounds = np.searchsorted(rows[order], self.starts)
        parts = [pa.array([], pa.large_string())]
        for at in np.flatnonzero(np.diff(bounds)).tolist():
            block, wanted = self.block(at), order[bounds[at] : bounds[at + 1]]
            offsets, inside = block.offsets.to_numpy(), rows[wanted] - self.starts[at]
            places = offsets[inside] + columns[wanted]
            cells = block.values.take(pa.array(places, mask=places >= offsets[inside + 1]))
            parts.append(cells.fill_null("").cast(pa.large_string()))
        cells = pa.concat_arrays(parts).take(np.argsort(order, kind="stable"))
        return pc.replace_substring(cells, "\xa0", " ")  # a no-break space would make equal names differ


@dataclass(frozen=True, eq=False)
class Grid:
    values: Floats  # NaN where a cell holds no number
    kinds: Kinds
    lengths: Indices  # for each row of the file, how many cells it has there, empty ones included
    rows: Indices  # where each row and column is in the file
    columns: Indices
    source: Text
    swapped: bool = False  # then `rows` counts the file's columns, and `columns` its rows

    def take(self, rows: Indices | None = None, columns: Indices | None = None) -> "Grid":
        down, across = _as_slice(rows), _as_slice(columns)
        both = (
            np.ix_(down, across)
            if isinstance(down, np.ndarray) and isinstance(across, np.ndarray)
            else (down, across)
        )
        return replace(
            self,
            values=self.values[both],
            kinds=self.kinds[both],
            rows=self.rows[down],
            columns=self.columns[across],
        )

    def swap(self) -> "Grid":
        return Grid(
            self.values.T, self.kinds.T, self.lengths, self.columns, self.rows, self.source, not self.swapped
        )

    def has(self, kind: int) -> Mask:
        if not np.bitwise_or.reduce(self.kinds, axis=None) & kind:  # most kinds occur nowhere
            return np.zeros(self.kinds.shape, bool)
        bits = self.kinds & kind
        return np.not_equal(bits, 0, out=bits.view(bool))

    def count(self, kind: int) -> Indices:
        """For each column, how many cells are of this kind."""
        found = self.has(kind)
        return (found if found.any() else found[:0]).sum(axis=0, dtype=np.int32).astype(np.intp)

    @cached_property
    def numbers(self) -> Indices:
        return self.count(NUMBER)

    @cached_property
    def words(self) -> Indices:
        return self.count(WORD)

    def text(self, rows: Indices | int, columns: Indices | int) -> Strings:
        """The cells at these places, which broadcast like an index in NumPy."""
        down, across = (part.ravel() for part in np.broadcast_arrays(self.rows[rows], self.columns[columns]))
        return self.source.at(across, down) if self.swapped else self.source.at(down, across)

    def cell(self, row: int, column: int) -> str:
        return str(self.text(row, column)[0].as_py())

    def column_text(self, column: int) -> Strings:
        return self.text(np.arange(len(self.rows)), column)

    def row_text(self, row: int) -> list[str]:
        return list(self.text(row, np.arange(len(self.columns))).to_pylist())

    def line(self, row: int) -> str:
        """The start of a row, to quote."""
        return " ".join(self.text(row, np.flatnonzero(self.kinds[row])[:12]).to_pylist())

    def place(self, row: int) -> str:
        """Where the user finds this row in the file."""
        if self.swapped:
            return f"column {self.rows[row] + 1:,}"
        return f"row {self.rows[row] + self.source.first_row:,}"


def _as_slice(indices: Indices | None) -> slice | Indices:
    """A run of indices as a slice, which spares a copy of the table."""
    if indices is None:
        return slice(None)
    if len(indices) and (np.diff(indices) == 1).all():
        return slice(indices[0], indices[-1] + 1)
    return indices


def read_grid(
    blocks: Iterable[tuple[Block, float]],
    text: Text,
    decimal: Decimal,
    missing_codes: Sequence[str],
    limits: Limits,
    progress: Callable[[float], None],
) -> Grid:
    """All text is split and counted before the matrices are allocated, so a refusal costs little memory."""
    anything = False
    for block, share in blocks:
        if len(block):
            text.append(block)
            check_shape(text.starts[-1] - 1, text.width, limits)
            anything = anything or bool(pc.max(pc.binary_length(block.values)).as_py())
        progress(0.5 * share)
    if not anything:
        raise Unreadable("The file is empty. Upload a table with a row for each sample.")
    height, width = text.starts[-1], text.width
    values, kinds = np.empty((height, width)), np.zeros((height, width), np.uint8)
    lengths = np.empty(height, np.intp)
    odd = np.zeros(width, bool)  # columns that have held more than plain numbers

    def fill(at: int) -> None:
        block, rows = text.block(at), slice(text.starts[at], text.starts[at + 1])
        lengths[rows] = block.value_lengths().to_numpy()
        present = np.arange(width) < lengths[rows, None]
        found = parse(block.values, decimal, missing_codes, (present & odd)[present] if odd.any() else None)
        if present.all():
            values[rows], kinds[rows] = (part.reshape(-1, width) for part in found)
        else:
            values[rows] = np.nan
            values[rows][present], kinds[rows][present] = found
        odd[:] = (kinds[rows][1:] > NUMBER).sum(axis=0) > len(block) // 2000

    with ThreadPoolExecutor(2) as pool:
        for at, _ in enumerate(pool.map(fill, range(len(text.starts) - 1))):
            progress(0.5 + 0.4 * text.starts[at + 1] / height)
    return Grid(values, kinds, lengths, np.arange(height), np.arange(width), text)
