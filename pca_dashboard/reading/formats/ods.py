"""Measuring the sheets of an ods file, and finding the facts about their cells."""

import zipfile
from pathlib import Path

import numpy as np

from pca_dashboard.limits import Limits
from pca_dashboard.reading.formats.refusals import check_bytes, check_cells, refusing_damage
from pca_dashboard.reading.formats.sheet_facts import Cells, SheetFacts, Spans
from pca_dashboard.reading.formats.workbook_xml import check_rectangle, parse_entry

_Area = tuple[int, int, int, int]  # a cell with its repeats: the top row, left column, height and width


def scan_ods(path: Path, limits: Limits) -> dict[str, SheetFacts]:
    """Return each sheet's facts by its name, or raise `TooLarge` if the file is too large to load.

    All sheets are measured, since an ods file is loaded whole. It may repeat a row or a cell any number of
    times, so a small file can stand for a huge table.
    """
    sheets = [_Sheet("")]  # a stand-in that takes the elements before the first sheet

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "table":
            sheets.append(_Sheet(attributes.get("name", "")))
        sheets[-1].start(tag, attributes)

    with refusing_damage(), zipfile.ZipFile(path) as archive:
        parse_entry(archive, "content.xml", start, lambda text: sheets[-1].add_text(len(text)))
    for sheet in sheets:
        check_rectangle(sheet.name, sheet.rows, sheet.columns, sheet.filled, limits)
    check_cells(sum((sheet.rows - 1) * sheet.columns for sheet in sheets), limits)
    check_bytes(sum(sheet.characters for sheet in sheets), limits, unpacked=True)
    return {sheet.name: sheet.facts() for sheet in sheets}


def _cells_of(areas: list[_Area]) -> Cells:
    """Return the row and the column of every cell in these areas."""
    top, left, height, width = np.array(areas, np.int64).reshape(-1, 4).clip(min=0).T
    sizes = height * width
    area = np.repeat(np.arange(len(areas)), sizes)
    within = np.arange(len(area)) - (np.cumsum(sizes) - sizes)[area]
    down, across = np.divmod(within, width[area])
    return np.column_stack([top[area] + down, left[area] + across])


class _Sheet:
    """The size of one sheet and the facts about its cells, gathered while its XML is parsed."""

    def __init__(self, name: str) -> None:
        self.name = name
        # The number of rows and of columns up to the last filled cell.
        self.rows = self.columns = 0
        # The number of filled cells and the length of all text, with every repeat counted.
        self.filled = self.characters = 0
        self._hidden_rows: Spans = []
        self._hidden_columns: Spans = []
        self._percentages: list[_Area] = []
        self._uncomputed: list[_Area] = []
        # How many rows, cells of the current row, and declarations of columns the parser has met.
        self._row = self._column = self._declared_columns = 0
        # How many rows the current row stands for, and how many cells the current cell stands for.
        self._row_repeats = self._repeats = 1
        self._awaits_result = False  # True inside a formula's cell that has no value attribute

    def facts(self) -> SheetFacts:
        """Return the facts that have been gathered."""
        return SheetFacts(
            self._hidden_rows, self._hidden_columns, _cells_of(self._percentages), _cells_of(self._uncomputed)
        )

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        """Take note of an XML element that has just opened."""
        across = int(attributes.get("number-columns-repeated", 1))
        hidden = attributes.get("visibility") in ("collapse", "filter")
        if tag == "table-column":
            self._declared_columns += across
            if hidden:
                self._hidden_columns.append((self._declared_columns - across, self._declared_columns))
        elif tag == "table-row":
            self._row_repeats = int(attributes.get("number-rows-repeated", 1))
            self._row += self._row_repeats
            self._column = 0
            if hidden:
                self._hidden_rows.append((self._row - self._row_repeats, self._row))
        elif tag in ("table-cell", "covered-table-cell"):
            self._start_cell(attributes, across)
        elif tag == "p" and self._awaits_result:
            # A paragraph, even an empty one, is the result of a formula that gives text.
            self._uncomputed.pop()
            self._awaits_result = False
        elif tag == "s":
            # This element stands for a run of blanks, and its attribute c says how many.
            self.add_text(int(attributes.get("c", 1)))

    def _start_cell(self, attributes: dict[str, str], across: int) -> None:
        """Take note of a cell that stands for `across` columns."""
        self._column += across
        self._repeats = across * self._row_repeats
        if any("value" in key or key == "formula" for key in attributes):
            self.rows = self._row
            self.columns = max(self.columns, self._column)
            self.filled += self._repeats
        area = self._row - self._row_repeats, self._column - across, self._row_repeats, across
        if attributes.get("value-type") == "percentage":
            self._percentages.append(area)
        self._awaits_result = "formula" in attributes and not any(key.endswith("value") for key in attributes)
        if self._awaits_result:
            self._uncomputed.append(area)

    def add_text(self, length: int) -> None:
        """Count so many characters of the current cell, once for each of its repeats."""
        self.characters += length * self._repeats
