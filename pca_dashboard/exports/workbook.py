"""All the tables in one workbook, with the settings and the notes."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from pca_core.arrays import Progress, no_progress
from pca_core.cancellation import checkpoint
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.exports import methods
from pca_dashboard.exports.worksheets import Worksheets
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.results import sheets
from pca_dashboard.results.loadings_table import loadings_table
from pca_dashboard.results.sheet import Sheet

# Excel's own limits on a worksheet.
EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
MOST_CELLS = 3_000_000  # in one worksheet, since writing more takes minutes
WRITING_SHARE = 0.8  # the share of the time that writing the cells takes; the rest goes to compressing them


def write_workbook(analysis: Analysis, path: Path, progress: Progress = no_progress) -> None:
    """Write the offered tables, the loadings as journals print them, the settings and the notes."""
    notes = methods.all_notes(analysis)
    tables, about_the_others = _tables_that_fit(analysis)
    notes += about_the_others
    cells = sum(len(sheet.leading) * len(sheet.header) for sheet in tables.values())
    with _workbook(path) as book:
        pages = Worksheets(book, lambda written: progress(WRITING_SHARE * min(written / max(cells, 1), 1)))
        for name, sheet in tables.items():
            pages.add_sheet(sheets.SHEETS[name].title, sheet)
            if name == "loadings":
                pages.add_loadings_table("Loadings table", loadings_table(analysis.changed(structure=False)))
            if name == "structure" and analysis.components.is_oblique:
                pages.add_loadings_table("Structure table", loadings_table(analysis.changed(structure=True)))
        pages.add_words("Settings", ["Setting", "Value"], methods.settings(analysis), width=40)
        pages.add_words("Notes", ["Note"], [[note] for note in notes], width=120)


def _tables_that_fit(analysis: Analysis) -> tuple[dict[str, Sheet], list[str]]:
    """Return the offered tables that a workbook can hold, by name, and a note for each of the others."""
    tables = {}
    notes = []
    for name in sheets.offered(analysis):
        title = sheets.SHEETS[name].title
        try:
            sheet = sheets.SHEETS[name].make(analysis)
        except CannotAnalyse as reason:
            notes.append(f"There is no sheet “{title}”. {reason}")
            continue
        height = len(sheet.leading) + 1
        width = len(sheet.header)
        if height > EXCEL_ROWS or width > EXCEL_COLUMNS or height * width > MOST_CELLS:
            notes.append(f"“{title}” is too large for a workbook. Export it as CSV.")
        else:
            tables[name] = sheet
    return tables, notes


class _CancellableBuffer(io.BytesIO):
    """A buffer in which every write is a chance to cancel.

    Compressing a large workbook takes seconds, during which xlsxwriter calls no other code of ours.
    """

    def write(self, data: Any, /) -> int:
        checkpoint()
        return super().write(data)

    def close(self) -> None:
        """Stay open, since after a failure xlsxwriter's archive writes its end here when it is collected."""


@contextmanager
def _workbook(path: Path) -> Iterator[xlsxwriter.Workbook]:
    """Yield a new workbook, and save it to the path unless the block fails.

    xlsxwriter's own `with` would compress a workbook that has failed, and would hide why a write failed.
    """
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
