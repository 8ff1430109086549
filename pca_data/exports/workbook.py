"""All the tables in one workbook, with the settings and the notes."""

import io
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from pca_core.cancellation import checkpoint
from pca_data.analysis import Analysis
from pca_data.errors import CannotAnalyse
from pca_data.exports import methods, sheets

EXCEL_ROWS, EXCEL_COLUMNS = 1_048_576, 16_384
MOST_CELLS = 3_000_000  # a sheet; writing more takes minutes


def write_workbook(analysis: Analysis, path: Path) -> None:
    notes = methods.all_notes(analysis)
    with _workbook(path) as book:
        bold = book.add_format({"bold": True})

        def add(title: str, header: list[str], rows: Iterable[Iterable[Any]], width: int = 14) -> None:
            page = book.add_worksheet(title)
            page.freeze_panes(1, 1)
            page.set_column(0, len(header) - 1, width)
            for column, name in enumerate(header):
                page.write_string(0, column, name, bold)
            for row, cells in enumerate(rows, 1):
                checkpoint()
                for column, cell in enumerate(cells):
                    if isinstance(cell, str):  # never `write`, which makes formulas and links of text
                        page.write_string(row, column, cell)
                    elif math.isfinite(cell):
                        page.write_number(row, column, cell)

        for name in sheets.offered(analysis):
            title, make = sheets.SHEETS[name]
            try:
                sheet = make(analysis)
            except CannotAnalyse as reason:
                notes.append(f"There is no sheet “{title}”. {reason}")
                continue
            height, width = len(sheet.leading) + 1, len(sheet.header)
            if height > EXCEL_ROWS or width > EXCEL_COLUMNS or height * width > MOST_CELLS:
                notes.append(f"“{title}” is too large for a workbook. Export it as CSV.")
                continue
            add(title, sheet.header, (row for block in sheet.blocks() for row in sheet.rows(block)))
        add("Settings", ["Setting", "Value"], methods.settings(analysis), 40)
        add("Notes", ["Note"], [[note] for note in notes], 120)


class _CancellableBuffer(io.BytesIO):
    """Packing a large workbook takes seconds, and calls nothing else of ours."""

    def write(self, data: Any, /) -> int:
        checkpoint()
        return super().write(data)

    def close(self) -> None:
        """After a failure, xlsxwriter's archive still writes its end here when it is collected."""


@contextmanager
def _workbook(path: Path) -> Iterator[xlsxwriter.Workbook]:
    """xlsxwriter's own `with` would pack a workbook that has failed, and hide why a write did."""
    packed = _CancellableBuffer()
    book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": str(path.parent)})
    try:
        yield book
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None
    finally:
        for sheet in book.worksheets():
            with suppress(OSError):
                sheet.row_data_fh.close()
    path.write_bytes(packed.getbuffer())
