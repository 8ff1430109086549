"""A workbook's sheets, with widths that fit their text and decimals that fit their numbers."""

import math
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
import xlsxwriter

from pca_core.cancellation import checkpoint
from pca_dashboard.messages import decimals_for
from pca_dashboard.results.loadings_table import Cell, LoadingsTable
from pca_dashboard.results.sheet import Sheet

MEASURED = 200  # rows
NARROWEST, WIDEST = 11, 60  # in letters
PERCENT = "0.0%"
ESTIMATE = {"italic": True, "bg_color": "#FDEBD9"}  # the look of a cell that was not measured


class Worksheets:
    def __init__(self, book: xlsxwriter.Workbook, report: Callable[[int], None]) -> None:
        """`report` is told how many cells have been written."""
        self._book, self._report, self._written = book, report, 0
        self._formats: dict[frozenset[Any], Any] = {}

    def add_sheet(self, title: str, sheet: Sheet) -> None:
        page, first, leading = self._add(title), slice(MEASURED), len(sheet.leading.columns)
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
        page = self._add(title)
        page.set_column(0, len(header) - 1, width, self._format(text_wrap=True, valign="top"))
        self._write_header(page, header, len(header))
        self._write_rows(page, rows)

    def add_loadings_table(self, title: str, table: LoadingsTable) -> None:
        page, row = self._add(title), 0
        page.hide_gridlines(2)
        for column, name in enumerate(table.header):
            words = table.words[column] if column < len(table.words) else []
            page.set_column(
                column,
                column,
                _width([name, *islice(words, MEASURED), *(line[column].text for line in table.footer)]),
            )
        self._write_header(page, table.header, len(table.words), top=1)
        for row, cells in enumerate(table.body(), 1):
            self._write_cells(page, row, cells)
        for cells in table.footer:
            row += 1
            self._write_cells(
                page, row, cells, top=int(cells is table.footer[0]), bottom=int(cells is table.footer[-1])
            )
        page.write_string(row + 1, 0, table.note)

    def _add(self, title: str) -> Any:
        page = self._book.add_worksheet(title)
        page.freeze_panes(1, 1)
        return page

    def _format(self, **properties: object) -> Any:
        if (key := frozenset(properties.items())) not in self._formats:
            self._formats[key] = self._book.add_format(properties)
        return self._formats[key]

    def _write_header(self, page: Any, header: list[str], words: int, top: int = 0) -> None:
        for column, name in enumerate(header):
            look = self._format(bold=True, bottom=1, top=top, align="left" if column < words else "right")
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
                if isinstance(cell, str):  # never `write`, which makes formulas and links of text
                    page.write_string(row, column, cell)
                elif math.isfinite(cell):
                    page.write_number(row, column, cell, own_looks.get(column))

    def _write_cells(self, page: Any, row: int, cells: list[Cell], **borders: int) -> None:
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
    known = np.abs(values[np.isfinite(values)])
    if not known.any() or (known.max() < 1e9 and (known == known.round()).all()):
        return "0"
    return _number_format(decimals_for(float(np.quantile(known[known > 0], 0.9))))


def _number_format(decimals: int | None) -> str:
    return "0.000E+00" if decimals is None else f"0.{'0' * decimals}".rstrip(".")


def _width(texts: Sequence[object]) -> int:
    widths = (
        sum(1 + (unicodedata.east_asian_width(one) in "WF") for one in str(text)[:WIDEST]) for text in texts
    )
    return min(max(max(widths) + 2, NARROWEST), WIDEST)
