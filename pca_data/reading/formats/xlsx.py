"""Measuring a workbook before calamine loads it.

Calamine holds a sheet as a full rectangle, so one far-away cell in a file of 5 kB can ask for terabytes.
"""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pca_data.errors import TooLarge
from pca_data.limits import Limits
from pca_data.reading.formats.file_type import unpacking
from pca_data.reading.formats.size_limits import check_bytes, check_cells
from pca_data.reading.formats.workbook_xml import parse_entry, pieces, sheet_entries
from pca_data.reading.notes import quoted

_SPARSE = 10_000_000  # a rectangle larger than this must be at least a hundredth full
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^>]*?\s)?r=["']([A-Za-z]+)(\d{1,18})["'][^>/]*>""")
_SHARED_CELL = re.compile(rb"""\st=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")


def check_unpacked(path: Path, limits: Limits) -> None:
    with unpacking(), zipfile.ZipFile(path) as archive:
        check_bytes(sum(entry.file_size for entry in archive.infolist()), limits, unpacked=True)
        if archive.testzip():  # also fails if an entry is larger than it claims
            raise zipfile.BadZipFile


def check_xlsx_sheet(path: Path, name: str, limits: Limits) -> None:
    rows = columns = filled = text = 0
    with unpacking(), zipfile.ZipFile(path) as archive:
        lengths = np.array([*_shared_lengths(archive), 0])
        for piece in pieces(archive, sheet_entries(archive, name), b"row>"):
            if cells := _FILLED_CELL.findall(piece):
                letters, digits = zip(*cells, strict=True)
                rows = max(rows, *map(int, set(digits)))
                columns = max(columns, *map(_column_number, set(letters)))
                filled += len(cells)
                check_cells(filled - columns, limits)
            # One long text, stored once, is copied into every cell that uses it.
            shared = np.array(_SHARED_CELL.findall(piece), "S9").astype(np.intp)
            text += int(lengths.take(shared, mode="clip").sum())
            check_bytes(text, limits, unpacked=True)
    _check_rectangle(name, rows, columns, filled, limits)


def check_ods(path: Path, limits: Limits) -> None:
    """An ods file is loaded whole, and may repeat a row or a cell any number of times."""
    sheets: list[_OdsSheet] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "table":
            sheets.append(_OdsSheet(attributes.get("name", "")))
        elif sheets:
            sheets[-1].start(tag, attributes)

    with unpacking(), zipfile.ZipFile(path) as archive:
        parse_entry(
            archive, "content.xml", start, lambda text: sheets[-1].add_text(len(text)) if sheets else None
        )
    for sheet in sheets:
        _check_rectangle(sheet.name, sheet.rows, sheet.columns, sheet.filled, limits)
    check_cells(sum((sheet.rows - 1) * sheet.columns for sheet in sheets), limits)
    check_bytes(sum(sheet.text for sheet in sheets), limits, unpacked=True)


@dataclass
class _OdsSheet:
    name: str
    rows: int = 0  # up to the last filled cell
    columns: int = 0
    filled: int = 0
    text: int = 0
    row: int = 0  # where the parser is
    column: int = 0
    row_repeats: int = 1
    repeats: int = 1

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table-row":
            self.row_repeats = int(attributes.get("number-rows-repeated", 1))
            self.row, self.column = self.row + self.row_repeats, 0
        elif tag in ("table-cell", "covered-table-cell"):
            across = int(attributes.get("number-columns-repeated", 1))
            self.column, self.repeats = self.column + across, across * self.row_repeats
            if any("value" in key or key == "formula" for key in attributes):
                self.rows, self.columns = self.row, max(self.columns, self.column)
                self.filled += self.repeats
        elif tag == "s":
            self.add_text(int(attributes.get("c", 1)))

    def add_text(self, length: int) -> None:
        self.text += length * self.repeats


def _check_rectangle(name: str, rows: int, columns: int, filled: int, limits: Limits) -> None:
    cells = (rows - 1) * columns
    if cells > limits.cells or cells > max(_SPARSE, 100 * filled):
        limit = (
            f"{limits.cells:,} cells"
            if cells > limits.cells
            else f"{_SPARSE:,} cells for a nearly empty sheet"
        )
        raise TooLarge(
            f"Sheet {quoted(name)} reaches to row {rows:,} and column {columns:,}, "
            f"past the limit of {limit}. "
            "Delete any stray cell far from the table, or copy the table into a new workbook."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:9].upper())))


def _shared_lengths(archive: zipfile.ZipFile) -> Iterator[int]:
    entries = [entry for entry in archive.namelist() if entry.lower() == "xl/sharedstrings.xml"]
    for piece in pieces(archive, entries, b"si>"):
        yield from map(len, re.split(rb"</(?:\w+:)?si>", piece)[:-1])
