"""A workbook's sheets, with widths that fit their text and decimals that fit their numbers."""

import math
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import xlsxwriter

from pca_core.cancellation import checkpoint
from pca_dashboard.messages import decimals_for
from pca_dashboard.results.loadings_table import Cell, LoadingsTable
from pca_dashboard.results.sheet import Sheet

SAMPLED_ROWS = 200  # the first rows, from which a column's width and decimals are chosen
NARROWEST, WIDEST = 11, 60  # a column's width, in characters
LARGEST_PLAIN_NUMBER = 1e9  # larger whole numbers get an exponent, as in `decimals_for`
TYPICAL_QUANTILE = 0.9  # a column's decimals suit the size at this quantile, so one outlier does not set them
PERCENT = "0.0%"
NO_RULE, THIN_RULE = 0, 1  # xlsxwriter's codes for a cell's border
ESTIMATE = {"italic": True, "bg_color": "#FDEBD9"}  # the look of a cell that was not measured


class Worksheets:
    """A writer that adds worksheets to a workbook, and shares the cells' formats between them."""

    def __init__(self, book: xlsxwriter.Workbook, report: Callable[[int], None]) -> None:
        """Start on a workbook. Before each row, `report` is told how many cells have been written."""
        self._book = book
        self._report = report
        self._written = 0
        self._formats: dict[frozenset[Any], Any] = {}

    def add_sheet(self, title: str, sheet: Sheet) -> None:
        """Add a worksheet with a table, in which any imputed cell is shaded and in italics."""
        page = self._add(title)
        first = slice(SAMPLED_ROWS)
        leading = len(sheet.leading.columns)
        for column, (name, cells) in enumerate(sheet.leading.iloc[first].items()):
            page.set_column(column, column, _width([name, *cells]))
        digits = [
            PERCENT if index in sheet.shares else _number_format_of(values)
            for index, values in enumerate(sheet.numbers(first).T)
        ]
        for column, (name, shown) in enumerate(zip(sheet.headers, digits, strict=True), leading):
            page.set_column(column, column, _width([name]), self._format(num_format=shown))
        for column, texts in enumerate(sheet.trailing(first), leading + len(digits)):
            page.set_column(column, column, _width([sheet.header[column], *texts]))
        self._write_header(page, sheet.header, leading)

        def looks(row: int) -> dict[int, Any]:
            marked = [] if sheet.estimated is None else np.flatnonzero(sheet.estimated[row]).tolist()
            return {leading + index: self._format(num_format=digits[index], **ESTIMATE) for index in marked}

        self._write_rows(page, (row for block in sheet.blocks() for row in sheet.rows(block)), looks)

    def add_words(self, title: str, header: list[str], rows: Iterable[Sequence[str]], width: int) -> None:
        """Add a worksheet of text, which wraps in columns of this width in characters."""
        page = self._add(title)
        page.set_column(0, len(header) - 1, width, self._format(text_wrap=True, valign="top"))
        self._write_header(page, header, len(header))
        self._write_rows(page, rows)

    def add_loadings_table(self, title: str, table: LoadingsTable) -> None:
        """Add a worksheet with the loadings as journals print them, with rules and a note."""
        page = self._add(title)
        page.hide_gridlines(2)
        for column, name in enumerate(table.header):
            words = table.words[column] if column < len(table.words) else []
            footer = [line[column].text for line in table.footer]
            page.set_column(column, column, _width([name, *words[:SAMPLED_ROWS], *footer]))
        self._write_header(page, table.header, len(table.words), top=THIN_RULE)
        row = 0
        for cells in table.body():
            row += 1
            self._write_cells(page, row, cells)
        for cells in table.footer:
            row += 1
            top = THIN_RULE if cells is table.footer[0] else NO_RULE
            bottom = THIN_RULE if cells is table.footer[-1] else NO_RULE
            self._write_cells(page, row, cells, top=top, bottom=bottom)
        page.write_string(row + 1, 0, table.note)

    def _add(self, title: str) -> Any:
        """Add an empty worksheet whose first row and column stay in view."""
        page = self._book.add_worksheet(title)
        page.freeze_panes(1, 1)
        return page

    def _format(self, **properties: object) -> Any:
        """Return the workbook's one format with these properties."""
        key = frozenset(properties.items())
        if key not in self._formats:
            self._formats[key] = self._book.add_format(properties)
        return self._formats[key]

    def _write_header(self, page: Any, header: list[str], words: int, top: int = NO_RULE) -> None:
        """Write the first row. The first `words` headings stand over text, and so align to the left."""
        for column, name in enumerate(header):
            align = "left" if column < words else "right"
            look = self._format(bold=True, bottom=THIN_RULE, top=top, align=align)
            page.write_string(0, column, name, look)

    def _write_rows(
        self, page: Any, rows: Iterable[Sequence[Any]], looks: Callable[[int], dict[int, Any]] | None = None
    ) -> None:
        """Write rows under the header. `looks` gives the formats of a row's numbers that have their own."""
        for row, cells in enumerate(rows, 1):
            checkpoint()
            self._report(self._written)
            self._written += len(cells)
            own_looks = looks(row - 1) if looks else {}
            for column, cell in enumerate(cells):
                # xlsxwriter's general `write` would turn some text into formulas and links.
                if isinstance(cell, str):
                    page.write_string(row, column, cell)
                elif math.isfinite(cell):
                    page.write_number(row, column, cell, own_looks.get(column))

    def _write_cells(self, page: Any, row: int, cells: list[Cell], **borders: int) -> None:
        """Write one row of the loadings table, with these borders on each cell."""
        checkpoint()
        for column, cell in enumerate(cells):
            if cell.value == "":
                page.write_blank(row, column, None, self._format(**borders))
            elif isinstance(cell.value, str):
                page.write_string(row, column, cell.value, self._format(**borders))
            else:
                digits = PERCENT if cell.is_share else _number_format(cell.decimals)
                page.write_number(
                    row, column, cell.value, self._format(num_format=digits, bold=cell.bold, **borders)
                )


def _number_format_of(values: np.ndarray) -> str:
    """Return the Excel number format that suits a column of these values."""
    known = np.abs(values[np.isfinite(values)])
    if not known.any() or (known.max() < LARGEST_PLAIN_NUMBER and (known == known.round()).all()):
        return "0"
    return _number_format(decimals_for(float(np.quantile(known[known > 0], TYPICAL_QUANTILE))))


def _number_format(decimals: int | None) -> str:
    """Return the Excel number format with so many decimals, or with an exponent for None."""
    return "0.000E+00" if decimals is None else f"0.{'0' * decimals}".rstrip(".")


def _width(texts: Sequence[object]) -> int:
    """Return the width of a column that fits these texts, with a margin and within the bounds."""
    widest = max(_text_width(str(text)[:WIDEST]) for text in texts)
    return min(max(widest + 2, NARROWEST), WIDEST)


def _text_width(text: str) -> int:
    """Return the width of a text in characters, where a wide East Asian one counts as two."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
