"""Reading the sheets of xlsx, xls and ods workbooks as rows of text."""

import datetime
import re
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from pca_dashboard.limits import Limits
from pca_dashboard.reading.arrays import Indices, Mask
from pca_dashboard.reading.formats.chosen_lines import chosen_lines
from pca_dashboard.reading.formats.input_file import Decimal, InputFile, RowBatches, row_batch
from pca_dashboard.reading.formats.ods import scan_ods
from pca_dashboard.reading.formats.refusals import DAMAGED_WORKBOOK, check_bytes, check_shape, refusing_damage
from pca_dashboard.reading.formats.sheet_facts import Cells, SheetFacts, Spans
from pca_dashboard.reading.formats.xls import scan_xls
from pca_dashboard.reading.formats.xlsx import scan_xlsx
from pca_dashboard.table import Reading

_BATCH_CELLS = 100_000  # how many cells are turned into text at a time
# A duration in an ods file, such as PT26H10M05S. calamine leaves one of more than a day as this text.
_ODS_DURATION = re.compile(r"PT\d{2,5}H\d\dM\d\d(\.\d{1,9})?S")
# A spreadsheet keeps 15 significant digits. With more, 100 × 0.07 would be written as 7.000000000000001.
_SPREADSHEET_DIGITS = 15
_refusing_calamine_errors = partial(refusing_damage, DAMAGED_WORKBOOK, CalamineError, OverflowError)


class Workbook:
    """An open workbook. `sheets` holds the names of its worksheets, with the visible ones first."""

    def __init__(self, path: Path, kind: str, limits: Limits) -> None:
        self._path = path
        self._kind = kind
        self._limits = limits
        if kind != "xls":
            with refusing_damage(), zipfile.ZipFile(path) as archive:
                check_bytes(sum(entry.file_size for entry in archive.infolist()), limits, unpacked=True)
                if archive.testzip():  # this test also finds an entry that is larger than it claims
                    raise zipfile.BadZipFile
        self._ods_facts = scan_ods(path, limits) if kind == "ods" else {}
        # Given a path, calamine would trust its extension.
        with _refusing_calamine_errors(), path.open("rb") as file:
            self._book = CalamineWorkbook.from_filelike(file)
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.sheets = [sheet.name for sheet in sheets]

    def open(self, name: str, reading: Reading) -> tuple[InputFile, Cells]:
        """Return a sheet as an input file, and the cells whose formulas have no saved result."""
        facts = self._facts(name)
        with _refusing_calamine_errors():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=self._kind != "ods")
        check_shape(sheet.height - 1, sheet.width, self._limits)
        step = max(_BATCH_CELLS // max(sheet.width, 1), 1)
        # Only numbers stored as text can reveal a decimal comma. Numeric cells are then written to match.
        typed = [[c if isinstance(c, str) else "" for c in row] for row in islice(_rows(sheet), step)]
        top, left = sheet.start or (0, 0)
        typed = chosen_lines(typed, reading, top + 1)
        merged = sheet.merged_cell_ranges if self._kind != "ods" else []
        percentages = _marked(facts.percentages, sheet)
        uncomputed = _marked(facts.uncomputed, sheet)
        hidden = (
            _positions(facts.hidden_rows, top, sheet.height),
            _positions(facts.hidden_columns, left, sheet.width),
        )

        def read(decimal: Decimal) -> RowBatches:
            rows = _text_rows(sheet, decimal, merged, percentages, uncomputed)
            done = 0
            while batch := list(islice(rows, step)):
                done += len(batch)
                yield row_batch(batch), min(done / sheet.height, 1.0)

        used = reading.model_copy(update={"encoding": None, "separator": None})
        return InputFile(read, used, typed, first_row=top + 1, hidden=lambda: hidden), facts.uncomputed

    def _facts(self, name: str) -> SheetFacts:
        """Return a sheet's facts. For an xlsx file, this also refuses a sheet that is too large to load."""
        if self._kind == "xlsx":
            return scan_xlsx(self._path, name, self._limits)
        if self._kind == "xls":
            return scan_xls(self._path, name)
        return self._ods_facts.get(name, SheetFacts())


def _rows(sheet: CalamineSheet) -> Iterator[list[object]]:
    """Yield a sheet's rows, starting with the first one that holds anything."""
    if sheet.start is not None:
        with _refusing_calamine_errors():
            rows: Iterator[Any] = sheet.iter_rows(preserve_errors=True)
            yield from islice(rows, sheet.start[0], None)


def _text_rows(
    sheet: CalamineSheet, decimal: str, merged: Sequence[Any], percentages: Mask, uncomputed: Mask
) -> Iterator[list[str]]:
    """Yield a sheet's rows as text.

    A name that is merged over several rows is repeated in each of them. A number is not, since it was
    measured only once.
    """
    top, left = sheet.start or (0, 0)
    # The merged areas that have not been reached yet, with the next one last.
    waiting = sorted((area for area in merged if 0 <= area[0][1] - left < sheet.width), reverse=True)
    spreading: list[tuple[int, int, str]] = []  # the column, last row and text of each merged name
    for at, row in enumerate(_rows(sheet), top):
        shown = zip(row, percentages[at - top].tolist(), strict=True)
        cells = [
            _percent(cell, decimal) if is_percent else _text(cell, decimal) for cell, is_percent in shown
        ]
        for column in uncomputed[at - top].nonzero()[0].tolist():
            cells[column] = ""  # the cell may hold a placeholder for the result, such as 0
        spreading = [entry for entry in spreading if entry[1] >= at]
        while waiting and waiting[-1][0][0] <= at:
            (first, column), (last, _) = waiting.pop()
            if first == at and not isinstance(row[column - left], float | int):
                spreading.append((column - left, last, cells[column - left]))
        if any(cells):
            for column, _, text in spreading:
                cells[column] = text
        yield cells


def _percent(cell: object, decimal: str) -> str:
    """Write 0.12 as 12%, as the sheet shows it and as its CSV has it, but without the display's rounding."""
    if isinstance(cell, bool) or not isinstance(cell, float | int):
        return _text(cell, decimal)
    return f"{100 * cell:.{_SPREADSHEET_DIGITS}g}%".replace(".", decimal)


def _text(cell: object, decimal: str) -> str:
    """Write a cell of any type as text, and a number with this decimal mark."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, str) and _ODS_DURATION.fullmatch(cell):
        cell = pd.Timedelta(cell).to_pytimedelta()
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell).strip()
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(cell, datetime.timedelta):  # a format such as [h]:mm, whose hours run past 24
        minutes, seconds = divmod(abs(cell.total_seconds()), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
        return f"-{clock}" if cell.days < 0 else clock
    return str(getattr(cell, "value", cell))  # the value of an error cell is its text, such as #DIV/0!


def _positions(spans: Spans, first: int, length: int) -> Indices:
    """Return the positions that the spans cover among `length` rows or columns, counted from `first`."""
    marked = np.zeros(length, bool)
    for start, stop in spans:
        marked[max(start - first, 0) : max(stop - first, 0)] = True
    return np.flatnonzero(marked)


def _marked(cells: Cells, sheet: CalamineSheet) -> Mask:
    """Return a mask of these cells over the part of the sheet that holds anything."""
    marked = np.zeros((sheet.height, sheet.width), bool)
    places = cells - (sheet.start or (0, 0))
    rows, columns = places[((places >= 0) & (places < marked.shape)).all(axis=1)].T
    marked[rows, columns] = True
    return marked
