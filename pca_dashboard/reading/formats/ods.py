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
    """Return each sheet's facts. Raises `TooLarge` if the file must not be loaded.

    An ods file is loaded whole, and may repeat a row or a cell any number of times.
    """
    sheets = [_Sheet("")]  # for whatever precedes the first

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "table":
            sheets.append(_Sheet(attributes.get("name", "")))
        sheets[-1].start(tag, attributes)

    with refusing_damage(), zipfile.ZipFile(path) as archive:
        parse_entry(archive, "content.xml", start, lambda text: sheets[-1].add_text(len(text)))
    for sheet in sheets:
        check_rectangle(sheet.name, sheet.rows, sheet.columns, sheet.filled, limits)
    check_cells(sum((sheet.rows - 1) * sheet.columns for sheet in sheets), limits)
    check_bytes(sum(sheet.text for sheet in sheets), limits, unpacked=True)
    return {
        sheet.name: SheetFacts(*sheet.hidden, _cells_of(sheet.percentages), _cells_of(sheet.uncomputed))
        for sheet in sheets
    }


def _cells_of(areas: list[_Area]) -> Cells:
    top, left, height, width = np.array(areas, np.int64).reshape(-1, 4).clip(min=0).T
    sizes = height * width
    area = np.repeat(np.arange(len(areas)), sizes)
    within = np.arange(len(area)) - (np.cumsum(sizes) - sizes)[area]
    down, across = np.divmod(within, width[area])
    return np.column_stack([top[area] + down, left[area] + across])


class _Sheet:
    def __init__(self, name: str) -> None:
        self.name = name
        self.hidden: tuple[Spans, Spans] = [], []
        self.percentages: list[_Area] = []
        self.uncomputed: list[_Area] = []
        self._awaits_result = False  # the parser is in a formula's cell that has no value
        self.rows = self.columns = 0  # up to the last filled cell
        self.filled = self.text = 0
        self._row = self._column = self._declared_columns = 0  # where the parser is
        self._row_repeats = self._repeats = 1

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        across = int(attributes.get("number-columns-repeated", 1))
        hidden = attributes.get("visibility") in ("collapse", "filter")
        if tag == "table-column":
            self._declared_columns += across
            if hidden:
                self.hidden[1].append((self._declared_columns - across, self._declared_columns))
        elif tag == "table-row":
            self._row_repeats = int(attributes.get("number-rows-repeated", 1))
            self._row, self._column = self._row + self._row_repeats, 0
            if hidden:
                self.hidden[0].append((self._row - self._row_repeats, self._row))
        elif tag in ("table-cell", "covered-table-cell"):
            self._column, self._repeats = self._column + across, across * self._row_repeats
            if any("value" in key or key == "formula" for key in attributes):
                self.rows, self.columns = self._row, max(self.columns, self._column)
                self.filled += self._repeats
            area = self._row - self._row_repeats, self._column - across, self._row_repeats, across
            if attributes.get("value-type") == "percentage":
                self.percentages.append(area)
            self._awaits_result = "formula" in attributes and not any(
                key.endswith("value") for key in attributes
            )
            if self._awaits_result:
                self.uncomputed.append(area)
        elif tag == "p" and self._awaits_result:  # a result that is text, even an empty one
            self.uncomputed.pop()
            self._awaits_result = False
        elif tag == "s":
            self.add_text(int(attributes.get("c", 1)))

    def add_text(self, length: int) -> None:
        self.text += length * self._repeats
