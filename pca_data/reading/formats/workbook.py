"""Sheets of xlsx, xls and ods workbooks as rows of text."""

import datetime
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from pca_data.errors import Unreadable
from pca_data.limits import Limits
from pca_data.reading.cells.numbers import choose_decimal
from pca_data.reading.formats.file_type import SAVE_AS
from pca_data.reading.formats.ods import find_hidden
from pca_data.reading.formats.size_limits import check_shape
from pca_data.reading.formats.source import Blocks, Source, block_of
from pca_data.reading.formats.xlsx import check_ods, check_unpacked, check_xlsx_sheet
from pca_data.table import Reading

_BLOCK_CELLS = 100_000


class Workbook:
    def __init__(self, path: Path, kind: str, limits: Limits) -> None:
        self._path, self._kind, self._limits = path, kind, limits
        if kind != "xls":
            check_unpacked(path, limits)
        if kind == "ods":
            check_ods(path, limits)
        # Given a path, calamine would trust its extension.
        with _calamine(), path.open("rb") as file:
            self._book = CalamineWorkbook.from_filelike(file)
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = [s.name for s in sorted(sheets, key=lambda s: s.visible != SheetVisibleEnum.Visible)]

    def open(self, name: str, reading: Reading) -> Source:
        if self._kind == "xlsx":
            check_xlsx_sheet(self._path, name, self._limits)
        with _calamine():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=self._kind != "ods")
        check_shape(sheet.height - 1, sheet.width, self._limits)
        step = max(_BLOCK_CELLS // max(sheet.width, 1), 1)
        # Only numbers stored as text can tell of a decimal comma. True numbers are then written to match.
        typed = [
            [cell if isinstance(cell, str) else "" for cell in row] for row in islice(_rows(sheet), step)
        ]
        decimal = reading.decimal or choose_decimal(typed, None)
        merged = _merged_down(sheet) if self._kind != "ods" else {}

        def blocks() -> Blocks:
            rows, done = _text_rows(sheet, decimal, merged), 0
            while block := list(islice(rows, step)):
                done += len(block)
                yield block_of(block), min(done / sheet.height, 1.0)

        chosen = {"encoding": None, "separator": None, "decimal": decimal}
        corner = sheet.start or (0, 0)
        hidden = partial(find_hidden, self._path, self._kind, name, corner, (sheet.height, sheet.width))
        return Source(blocks, reading.model_copy(update=chosen), first_row=corner[0] + 1, hidden=hidden)


@contextmanager
def _calamine() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in calamine's Rust code arrives as a BaseException that cannot be imported.
        if (
            not isinstance(error, CalamineError | ValueError | OverflowError | OSError)
            and type(error).__name__ != "PanicException"
        ):
            raise
        raise Unreadable(
            f"The file is a damaged workbook, one with a password, or another kind of document. {SAVE_AS}"
        ) from error


def _rows(sheet: CalamineSheet) -> Iterator[list[object]]:
    """The rows from the first one that holds anything."""
    if sheet.start is not None:
        with _calamine():
            rows: Iterator[Any] = sheet.iter_rows(preserve_errors=True)
            yield from islice(rows, sheet.start[0], None)


def _merged_down(sheet: CalamineSheet) -> dict[int, list[tuple[int, int]]]:
    """By first row, the column and last row of each cell that is merged downwards."""
    top, left = sheet.start or (0, 0)
    merged: dict[int, list[tuple[int, int]]] = {}
    for (first, column), (last, _) in sheet.merged_cell_ranges:
        if last > first and 0 <= column - left < sheet.width:
            merged.setdefault(first - top, []).append((column - left, last - top))
    return merged


def _text_rows(
    sheet: CalamineSheet, decimal: str, merged: dict[int, list[tuple[int, int]]]
) -> Iterator[list[str]]:
    """A name merged over several rows belongs to each. A number does not: it was measured once."""
    spreading: list[tuple[int, int, str]] = []
    for at, row in enumerate(_rows(sheet)):
        cells = [_text(cell, decimal) for cell in row]
        spreading = [entry for entry in spreading if entry[1] >= at]
        spreading += [
            (c, last, cells[c]) for c, last in merged.get(at, ()) if not isinstance(row[c], float | int)
        ]
        if any(cells):
            for column, _, text in spreading:
                cells[column] = text
        yield cells


def _text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell).strip()
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(getattr(cell, "value", cell))  # an error has its text as its value
