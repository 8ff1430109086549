"""A table that is held in memory as blocks of typed cells, such as a data frame of R or a matrix.

A block may have many columns, so that a matrix or a column of embeddings is turned into text in one step.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.messages import quoted
from pca_dashboard.notices import Notice
from pca_dashboard.reading.arrays import Strings, matches
from pca_dashboard.reading.formats.columnar import (
    BATCH_CELLS,
    COLUMNAR_OPTIONS,
    as_rows,
    as_text,
    unpacked_size,
)
from pca_dashboard.reading.formats.input_file import Decimal, InputFile, Meaning, RowBatches, row_batch
from pca_dashboard.reading.formats.refusals import SAVE_AS, check_bytes, check_shape, refusing_damage
from pca_dashboard.table import Reading

NUMBER_PATTERN = r"-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?"  # a number as a program writes it
# The first batch has at most this many rows, which is enough for a preview and for the choice of a sheet.
_FIRST_ROWS = 400
# A name is cut to this many characters before it is repeated, since it may begin 250,000 other names.
_LONGEST_PREFIX = 200
_DAMAGED = f"The file is damaged: some of its cells cannot be read. {SAVE_AS}"


@dataclass(frozen=True)
class Block:
    """One or more neighbouring columns of the same type."""

    names: list[str]
    cells: Callable[[int, int], pa.Array]  # returns the cells from one row up to another, row by row
    meaning: Meaning | None = None  # what the file declares these columns to be
    description: str = ""


def column_block(name: str, column: pa.Array) -> Block:
    """Return a block of one column."""
    return Block([name], lambda start, stop: column[start:stop])


def matrix_block(names: list[str], matrix: NDArray[Any]) -> Block:
    """Return a block of a NumPy array that has a column for each of the names."""
    return Block(names, lambda start, stop: from_numpy(matrix[start:stop].ravel()))


def row_names_block(names: Strings) -> Block:
    """Return the block that names the rows. Names that are numbers are declared to be codes."""
    if matches(names, f"{NUMBER_PATTERN}|").all():
        return Block(["row name"], lambda start, stop: names[start:stop], "code")
    return column_block("", names)


def from_numpy(values: NDArray[Any]) -> pa.Array:
    """Return a flat NumPy array as an Arrow array, with null for NaN."""
    values = values.astype(values.dtype.newbyteorder("="), copy=False)
    if values.dtype == np.float16:  # Arrow would write 0.1 as 0.0999755859375
        values = values.astype(str).astype(np.float32)
    elif values.dtype == np.longdouble:
        values = values.astype(np.float64)
    return pa.array(values, from_pandas=True)


def numbered(name: str, width: int) -> list[str]:
    """Return the names of the columns over which one column is spread, such as "x_1" and "x_2"."""
    if width == 1:
        return [name]
    return [f"{name[:_LONGEST_PREFIX]}_{at}" for at in range(1, width + 1)]


def nested_name(outer: str, inner: str) -> str:
    """Return the name of a part of something, such as "size.width", or the part's own name at the top."""
    return f"{outer[:_LONGEST_PREFIX]}.{inner}" if outer else inner


def open_blocks(
    blocks: Sequence[Block],
    height: int,
    reading: Reading,
    limits: Limits,
    *,
    has_header: bool = True,
    notices: Sequence[Notice] = (),
) -> InputFile:
    """Open the table that these blocks form side by side. Its first row holds their names, if it has any."""
    names = [name for block in blocks for name in block.names]
    check_shape(height, len(names), limits)
    if not names:
        raise Unreadable("The table is empty: it has no columns. Upload one with a column for each variable.")
    step = max(BATCH_CELLS // len(names), 1)

    def read(_: Decimal) -> RowBatches:
        if has_header:
            with refusing_damage(_DAMAGED):
                header = row_batch([names])
            yield header, 0.0
        start = size = 0
        while start < height:
            stop = min(start + (step if start else min(step, _FIRST_ROWS)), height)
            with refusing_damage(_DAMAGED, pa.ArrowException):
                parts = [block.cells(start, stop) for block in blocks]
                size += sum(map(unpacked_size, parts))
                check_bytes(size, limits, unpacked=True)
                batch = as_rows([_with_missing_marks(part) for part in parts], stop - start)
            yield batch, stop / height
            start = stop

    options = COLUMNAR_OPTIONS | {"encoding": None, "header": int(has_header)}
    return InputFile(
        read,
        reading.model_copy(update=options),
        first_row=0 if has_header else 1,
        descriptions={one.names[0]: one.description for one in blocks if one.description and one.names},
        meanings={name: block.meaning for block in blocks if block.meaning for name in block.names},
        notices=list(notices),
    )


def _with_missing_marks(cells: pa.Array) -> Strings:
    """Return the cells as text, with NA for a missing number. An empty cell might be taken for a zero."""
    text = as_text(cells)
    if cells.null_count and (pa.types.is_floating(cells.type) or pa.types.is_integer(cells.type)):
        return pc.if_else(cells.is_null(), "NA", text)
    return text


def open_matrix(name: str, matrix: NDArray[Any], reading: Reading, limits: Limits) -> InputFile:
    """Open an array whose rows and columns have no names. An array of one dimension is one column."""
    if matrix.ndim > 2:
        matrix = matrix.squeeze()
    if matrix.ndim > 2:
        raise too_many_dimensions(name, matrix.shape)
    if matrix.ndim < 2:
        matrix = matrix.reshape(-1, 1)
    height, width = matrix.shape
    check_shape(height, width, limits)
    return open_blocks([matrix_block([""] * width, matrix)], height, reading, limits, has_header=False)


def too_many_dimensions(name: str, shape: Sequence[int]) -> Unreadable:
    """Return the refusal of an array that has more than two dimensions. `name` may be empty."""
    array = f"The array {quoted(name)}" if name else "The array"
    return Unreadable(
        f"{array} has {len(shape)} dimensions ({' × '.join(map(str, shape))}), but a table has two. "
        "Reshape it to a row for each sample and upload it again."
    )


def labelled(codes: Strings, labels: Strings) -> Strings:
    """Write each code with its label, as in "1 = North", or alone where the label is empty."""
    return pc.if_else(pc.equal(labels, ""), codes, pc.binary_join_element_wise(codes, labels, " = "))
