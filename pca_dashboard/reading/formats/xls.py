"""The facts about a sheet of an xls file. The records' layouts are those of BIFF5 and BIFF8.

xlrd reads the workbook's formats. It does not tell a formula from a constant, and takes far longer to load a
sheet than it takes to pass over the records here.
"""

import io
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import xlrd
from xlrd.compdoc import CompDoc

from pca_dashboard.reading.formats.sheet_facts import SheetFacts, Spans, as_cells, is_percent_format

_FORMULA, _END, _COLUMNS, _SHEET, _NUMBERS = 0x0006, 0x000A, 0x007D, 0x0085, 0x00BD
_CALCULATED_BY, _NUMBER, _ROW, _SHORT_NUMBER, _BEGIN = 0x01C1, 0x0203, 0x0208, 0x027E, 0x0809
_ROW_IS_HIDDEN, _COLUMN_IS_HIDDEN = 0x20, 0x01
_WORKSHEET = 0  # the type of a sheet that is no chart or macro
# What libraries save as a formula's result: the number 0, or an empty text.
_PLACEHOLDERS = (bytes(8), b"\x03\x00\x00\x00\x00\x00\xff\xff")


def scan_xls(path: Path, name: str) -> SheetFacts:
    content, log = path.read_bytes(), io.StringIO()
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
    workbook = list(_records(stream, 0))
    sheets = [struct.unpack_from("<IxB", data) for kind, data in workbook if kind == _SHEET]
    starts = [start for start, sheet_type in sheets if sheet_type == _WORKSHEET]
    is_computed = any(kind == _CALCULATED_BY for kind, _ in workbook)
    hidden_rows: Spans = []
    hidden_columns: Spans = []
    percentages, formulas = [], []
    for kind, data in _records(stream, starts[place]):
        if kind in (_NUMBER, _SHORT_NUMBER, _FORMULA):
            row, column, style = struct.unpack_from("<3H", data)
            if style in percent_styles:
                percentages.append((row, column))
            if kind == _FORMULA:
                formulas.append((row, column))
                is_computed = is_computed or data[6:14] not in _PLACEHOLDERS
        elif kind == _NUMBERS and percent_styles:
            row, first = struct.unpack_from("<2H", data)
            styles = enumerate(struct.iter_unpack("<H4x", data[4:-2]), first)
            percentages += [(row, column) for column, (style,) in styles if style in percent_styles]
        elif kind == _ROW:
            row, flags = struct.unpack_from("<H10xH", data)
            if flags & _ROW_IS_HIDDEN:
                hidden_rows.append((row, row + 1))
        elif kind == _COLUMNS:
            first, last, width, flags = struct.unpack_from("<3H2xH", data)
            if flags & _COLUMN_IS_HIDDEN or not width:
                hidden_columns.append((first, last + 1))
    uncomputed = as_cells([] if is_computed else formulas)
    return SheetFacts(hidden_rows, hidden_columns, as_cells(percentages), uncomputed)


def _records(stream: bytes, start: int) -> Iterator[tuple[int, bytes]]:
    """Yield the kind and data of a part's records, up to its end or to a chart that is embedded in it."""
    at = start
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<2H", stream, at)
        if kind == _END or (kind == _BEGIN and at > start):
            return
        yield kind, stream[at + 4 : at + 4 + size]
        at += 4 + size
