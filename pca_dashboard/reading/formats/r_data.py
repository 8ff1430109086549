"""Reading the data frames and matrices in R's .rds and .RData files as sheets."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from rdata.parser import RObjectType

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.messages import listing, quoted
from pca_dashboard.notices import Notice
from pca_dashboard.reading.formats.blocks import (
    Block,
    column_block,
    nested_name,
    numbered,
    open_blocks,
    row_names_block,
)
from pca_dashboard.reading.formats.columnar import as_text, unpacked_size
from pca_dashboard.reading.formats.input_file import InputFile
from pca_dashboard.reading.formats.lists import about_uneven_lists, list_lengths, lists_as_text, spread
from pca_dashboard.reading.formats.r_parser import parse_r_file
from pca_dashboard.reading.formats.r_vectors import RContext, RValue, native_encoding
from pca_dashboard.reading.formats.refusals import check_bytes, check_cells, check_shape, refusing_damage
from pca_dashboard.table import Reading

_SAVE_TABLE = "Save a data frame or a matrix by itself, with saveRDS or write.csv, and upload that."
_refusing_damage = partial(
    refusing_damage,
    f"The R file is damaged, or holds an object that only R can read. {_SAVE_TABLE}",
    # rdata has no class of its own for errors.
    *(AssertionError, AttributeError, LookupError, TypeError, ArithmeticError, UnboundLocalError),
    pa.ArrowException,
)
# What a refusal calls an object that has no class.
_TYPE_NAMES = {
    RObjectType.VEC: "a list",
    RObjectType.CLO: "a function",
    RObjectType.ENV: "an environment",
    RObjectType.CPLX: "complex numbers",
    RObjectType.NILVALUE: "NULL",
}


class RFile:
    """An open R file. `sheets` names its tables, the largest first, also those within a plain list."""

    def __init__(self, path: Path, limits: Limits) -> None:
        self._limits = limits
        with _refusing_damage():
            parsed = parse_r_file(path, limits)
            top = RValue(parsed.object, RContext(native_encoding(parsed.extra.encoding), limits))
            objects = dict(top.pairs()) or {"": top}  # the one object of an .rds file has no name
            self._tables = dict(found for name, one in objects.items() for found in _tables(name, one))
            self.sheets = sorted(self._tables, key=lambda name: -_cells(self._tables[name]))
            if not self.sheets:
                held = listing([_describe(name, one) for name, one in objects.items()])
                raise Unreadable(f"The R file holds no data frame or matrix, but {held}. {_SAVE_TABLE}")

    def open(self, name: str, reading: Reading) -> InputFile:
        """Open one of the sheets."""
        table = self._tables[name]
        with _refusing_damage():
            height = _height(table)
            check_shape(height, 1, self._limits)
            columns = _Columns(height, self._limits)
            blocks = columns.blocks("", table)
            row_names = _row_names(table)
            if row_names:
                if len(row_names) != height:
                    raise ValueError("The row names do not fit the table.")
                blocks.insert(0, row_names_block(pa.array(row_names, pa.string())))
            has_header = bool(row_names or not table.shape or _dimension_names(table, 1))
        return open_blocks(
            blocks, height, reading, self._limits, has_header=has_header, notices=columns.notices
        )


def _is_frame(value: RValue) -> bool:
    """Return True for a data frame, which a tibble and a data.table are too."""
    return value.is_list and "data.frame" in value.classes


def _is_matrix(value: RValue) -> bool:
    """Return True for a plain array of two dimensions."""
    return value.is_plain and len(value.shape) == 2


def _tables(name: str, value: RValue) -> Iterator[tuple[str, RValue]]:
    """Yield the object if it is a table, or the tables within it if it is a plain list.

    The matrices within a fitted model, such as the result of prcomp, are no data and are left alone.
    """
    if _is_frame(value) or _is_matrix(value):
        yield name, value
    elif value.is_list and not value.classes:
        for inner, item in value.named_items():
            yield from _tables(nested_name(name, inner), item)


def _describe(name: str, value: RValue) -> str:
    """Return the words by which a refusal names an object."""
    if value.classes:
        what = f"an object of the class {quoted(value.classes[0])}"
    elif value.is_plain:
        what = f"an array of {len(value.shape)} dimensions" if len(value.shape) > 2 else "a vector"
    else:
        what = _TYPE_NAMES.get(value.type, "R code")
    return f"{what} named {quoted(name)}" if name else what


def _height(table: RValue) -> int:
    """Return the number of rows in a data frame or a matrix, or the length of a vector."""
    if _is_frame(table):
        return _height(table.items()[0]) if len(table) else 0
    return table.shape[0] if table.shape else len(table)


def _cells(table: RValue) -> int:
    """Return the number of cells in a data frame, a matrix or a vector."""
    return sum(map(_cells, table.items())) if _is_frame(table) else len(table)


def _dimension_names(matrix: RValue, axis: int) -> list[str]:
    """Return the names of a matrix's rows (0) or columns (1), or none if it has none."""
    return matrix.attributes["dimnames"].items()[axis].texts() if "dimnames" in matrix.attributes else []


def _row_names(table: RValue) -> list[str]:
    """Return the names of a table's rows, or none if they merely count the rows from 1."""
    names = table.texts_of("row.names") if _is_frame(table) else _dimension_names(table, 0)
    is_compact = len(names) == 2 and not names[0] and _is_frame(table)  # NA and the number of rows
    if is_compact or all(name == str(at) for at, name in enumerate(names, 1)):
        return []
    return names


class _Columns:
    """A maker of one table's blocks, which keeps them within the limits."""

    def __init__(self, height: int, limits: Limits) -> None:
        self._height = height
        self._limits = limits
        self._width = 0
        self._list_bytes = 0
        self.notices: list[Notice] = []

    def blocks(self, name: str, value: RValue) -> list[Block]:
        """Return the blocks of a table or of one of its columns, which may itself be a table or a list."""
        if _is_frame(value):
            parts = value.named_items()
            return [block for inner, part in parts for block in self.blocks(nested_name(name, inner), part)]
        if _is_matrix(value):
            return [self._matrix(name, value)]
        if value.is_plain and len(value) == self._height:
            return [self._vector(name, value)]
        is_plain_list = value.is_list and "POSIXlt" not in value.classes and len(value) == self._height
        if is_plain_list and all(one.is_plain or one.type is RObjectType.NILVALUE for one in value.items()):
            return [self._lists(name, value)]
        raise Unreadable(
            f"Column {quoted(name)} holds {_describe('', value)}, not single values or vectors. "
            "Convert it or leave it out, and upload the table again."
        )

    def _count(self, width: int) -> None:
        """Count further columns, and raise `TooLarge` if the table is then past the limits."""
        self._width += width
        check_shape(self._height, self._width, self._limits)

    def _vector(self, name: str, vector: RValue) -> Block:
        """Return the block of an ordinary column. A factor is no variable, even if its levels are numbers."""
        self._count(1)
        cells = column_block(name, vector.values()).cells
        description = " ".join(" ".join(vector.texts_of("label")).split())
        return Block([name], cells, "code" if "factor" in vector.classes else None, description)

    def _matrix(self, name: str, matrix: RValue) -> Block:
        """Return the block of a matrix, which R stores column by column."""
        height, width = matrix.shape
        self._count(width)
        inner = _dimension_names(matrix, 1)
        if height != self._height or len(matrix) != height * width or len(inner) not in (0, width):
            raise ValueError("The matrix does not have the size that it claims.")
        if name and (width == 1 or not inner):  # scale(x) gives a column that is a matrix of one column
            names = numbered(name, width)
        else:
            names = [nested_name(name, one) for one in inner] or [""] * width
        values = matrix.values()

        def cells(start: int, stop: int) -> pa.Array:
            return values.take((np.arange(start, stop)[:, None] + height * np.arange(width)).ravel())

        return Block(names, cells)

    def _lists(self, name: str, column: RValue) -> Block:
        """Return the block of a column that has a vector in each cell."""
        items = column.items()
        check_cells(sum(map(len, items)), self._limits)
        vectors = [item.values() for item in items if item.is_plain]
        self._list_bytes += sum(map(unpacked_size, vectors))
        check_bytes(self._list_bytes, self._limits, unpacked=True)
        texts = pa.chunked_array(map(as_text, vectors), pa.string()).combine_chunks()
        lists = pa.LargeListArray.from_arrays(np.cumsum([0, *map(len, items)]), texts)
        lengths = list_lengths(lists)
        if len(lengths) == 1:
            (width,) = lengths
            self._count(width)
            return Block(numbered(name, width), lambda start, stop: spread(lists[start:stop], width))
        self._count(1)
        if lengths and any(item.type is RObjectType.REAL for item in items):
            self.notices.append(about_uneven_lists(name, lengths))
        return column_block(name, lists_as_text(lists))
