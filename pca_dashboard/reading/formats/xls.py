"""Finding the facts about a sheet of an xls file, whose records are laid out as in BIFF5 or BIFF8.

xlrd reads only the workbook's number formats. It does not tell a formula from a constant, and it takes far
longer to load a sheet than this module takes to pass over the records.
"""

import io
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import xlrd
from xlrd.compdoc import CompDoc

from pca_dashboard.reading.formats.sheet_facts import SheetFacts, Spans, as_cells, is_percent_format

# The types of record, under their names in Microsoft's specification of the format, [MS-XLS].
_FORMULA = 0x0006
_EOF = 0x000A  # the end of a substream: the workbook's globals, a sheet or a chart
_COL_INFO = 0x007D  # the width and the flags of a run of columns
_BOUND_SHEET = 0x0085  # where a sheet starts, and its type
_MUL_RK = 0x00BD  # several short numbers in one row
_RECALC_ID = 0x01C1  # names the program that last calculated the workbook
_NUMBER = 0x0203
_ROW = 0x0208
_RK = 0x027E  # one short number
_BOF = 0x0809  # the beginning of a substream

_RECORD_HEADER_BYTES = 4  # the type and the size that precede each record's data
_FORMULA_VALUE = slice(6, 14)  # where a Formula record holds its saved result
_ROW_IS_HIDDEN = 0x20  # the flag fDyZero of a Row record
_COLUMN_IS_HIDDEN = 0x01  # the flag fHidden of a ColInfo record
_WORKSHEET = 0  # the type, in a BoundSheet record, of a sheet that is not a chart or a macro
# What libraries save as a formula's result: the number 0, or an empty text.
_PLACEHOLDERS = (bytes(8), b"\x03\x00\x00\x00\x00\x00\xff\xff")


def scan_xls(path: Path, name: str) -> SheetFacts:
    """Return the facts about the named sheet, which are empty if they cannot be read."""
    content = path.read_bytes()
    log = io.StringIO()  # keeps xlrd from printing its warnings
    # Programs other than Excel write files whose cells calamine reads, and whose formats xlrd does not.
    with (
        suppress(Exception),
        xlrd.open_workbook(file_contents=content, formatting_info=True, on_demand=True, logfile=log) as book,
    ):
        formats = {key for key, one in book.format_map.items() if is_percent_format(one.format_str or "")}
        styles = {at for at, style in enumerate(book.xf_list) if style.format_key in formats}
        document = CompDoc(content, logfile=log)
        stream = document.get_named_stream("Workbook") or document.get_named_stream("Book")
        return _scan_sheet(stream, book.sheet_names().index(name), styles)
    return SheetFacts()


def _scan_sheet(stream: bytes, place: int, percent_styles: set[int]) -> SheetFacts:
    """Return the facts about the worksheet at position `place` in the workbook's stream.

    The formulas count as uncomputed only if all their results are placeholders, and nothing says that a
    program has calculated the workbook.
    """
    workbook = list(_records(stream, 0))
    sheets = [struct.unpack_from("<IxB", data) for kind, data in workbook if kind == _BOUND_SHEET]
    starts = [start for start, sheet_type in sheets if sheet_type == _WORKSHEET]
    is_computed = any(kind == _RECALC_ID for kind, _ in workbook)
    hidden_rows: Spans = []
    hidden_columns: Spans = []
    percentages, formulas = [], []
    for kind, data in _records(stream, starts[place]):
        if kind in (_NUMBER, _RK, _FORMULA):
            row, column, style = struct.unpack_from("<3H", data)
            if style in percent_styles:
                percentages.append((row, column))
            if kind == _FORMULA:
                formulas.append((row, column))
                is_computed = is_computed or data[_FORMULA_VALUE] not in _PLACEHOLDERS
        elif kind == _MUL_RK and percent_styles:
            row, first = struct.unpack_from("<2H", data)
            # Each cell has a style and a number of four bytes. The record ends with the last column.
            styles = enumerate(struct.iter_unpack("<H4x", data[4:-2]), first)
            percentages += [(row, column) for column, (style,) in styles if style in percent_styles]
        elif kind == _ROW:
            row, flags = struct.unpack_from("<H10xH", data)
            if flags & _ROW_IS_HIDDEN:
                hidden_rows.append((row, row + 1))
        elif kind == _COL_INFO:
            first, last, width, flags = struct.unpack_from("<3H2xH", data)
            if flags & _COLUMN_IS_HIDDEN or not width:
                hidden_columns.append((first, last + 1))
    uncomputed = as_cells([] if is_computed else formulas)
    return SheetFacts(hidden_rows, hidden_columns, as_cells(percentages), uncomputed)


def _records(stream: bytes, start: int) -> Iterator[tuple[int, bytes]]:
    """Yield the type and the data of each record of a substream, up to its end or to an embedded chart."""
    at = start
    while at + _RECORD_HEADER_BYTES <= len(stream):
        kind, size = struct.unpack_from("<2H", stream, at)
        if kind == _EOF or (kind == _BOF and at > start):
            return
        at += _RECORD_HEADER_BYTES
        yield kind, stream[at : at + size]
        at += size
