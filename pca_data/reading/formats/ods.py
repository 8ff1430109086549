"""Measuring the sheets of an ods file, and finding what they hide."""

import zipfile
from pathlib import Path

from pca_data.limits import Limits
from pca_data.reading.formats.refusals import check_bytes, check_cells, refusing_damage
from pca_data.reading.formats.workbook_xml import Spans, check_rectangle, parse_entry


def scan_ods(path: Path, limits: Limits) -> dict[str, tuple[Spans, Spans]]:
    """Each sheet's hidden rows and columns. Raises `TooLarge` if the file must not be loaded.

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
    return {sheet.name: sheet.hidden for sheet in sheets}


class _Sheet:
    def __init__(self, name: str) -> None:
        self.name = name
        self.hidden: tuple[Spans, Spans] = [], []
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
        elif tag == "s":
            self.add_text(int(attributes.get("c", 1)))

    def add_text(self, length: int) -> None:
        self.text += length * self._repeats
