"""Measuring a sheet of an xlsx file, and finding the facts about its cells.

The sheet's XML is searched with regular expressions, which are far quicker than a parser.
"""

import re
import zipfile
from collections.abc import Iterator
from itertools import compress
from pathlib import Path, PurePosixPath
from string import ascii_uppercase

import numpy as np

from pca_dashboard.limits import Limits
from pca_dashboard.reading.formats.refusals import check_bytes, check_cells, refusing_damage
from pca_dashboard.reading.formats.sheet_facts import (
    BUILT_IN_PERCENT_FORMATS,
    Cells,
    SheetFacts,
    Spans,
    as_cells,
    column_letters,
    is_percent_format,
)
from pca_dashboard.reading.formats.workbook_xml import check_rectangle, parse_entry

_CHUNK = 1 << 20  # how many bytes of XML are read at a time
# A longer reference to a column is cut to this many letters, which is still far past any limit.
_MOST_LETTERS = 9

# In all these patterns, a tag may have a namespace prefix, as in <x:c>, and either kind of quotation mark.
# The start of a cell that has content, such as <c r="B7" s="2">, but not <c r="B7"/>. The groups are the
# attributes before the reference, its letters, its digits, and the attributes after it.
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c(\s|\s[^>]*?\s)r=["']([A-Za-z]+)(\d{1,18})["']([^>/]*)>""")
# The number of a cell's style: the 2 of s="2".
_STYLE = re.compile(rb"""\ss=["'](\d{1,9})["']""")
# The number of the shared string that a cell shows: the 12 of t="s"><v>12</v>.
_SHARED_CELL = re.compile(rb"""\st=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")
# The tag and the attributes of <row r="7"> or <col min="2" max="4"/>.
_ROW_OR_COLUMN = re.compile(rb"<(?:\w+:)?(row|col)\b([^>]*)>")
# An attribute that hides a row or a column: hidden="1", hidden="true", ht="0" or width="0".
_UNSEEN = re.compile(rb"""\s(?:hidden=["'](?:1|true)|(?:ht|width)=["']0(?:\.0*)?)["']""")
# The name and the value of an attribute that places a row (r="7") or some columns (min="2", max="4").
_POSITION = re.compile(rb"""\s(r|min|max)=["'](\d{1,9})["']""")
# The start of a cell without a reference, such as <c> or <c t="n">.
_UNPLACED_CELL = re.compile(rb"<(?:\w+:)?c(?:>|\s(?!r=)(?![^>]*\sr=))")
# The tag and the attributes of <row r="7"> or <c t="n">.
_ROW_OR_CELL = re.compile(rb"<(?:\w+:)?(row|c)(?=[\s/>])([^>]*)>")
# The letters and the digits of r="B7".
_REFERENCE = rb"""\sr=["']([A-Za-z]{1,3})(\d{1,9})["']"""
# The start of a formula, such as <f> or <f t="shared" si="0"/>.
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s/>]")
# A cell with a formula, such as <c r="B7"><f>A7*2</f><v>4</v>. The groups are the letters and the digits of
# its reference, its attributes, and the start and the content of its value element, if it has one.
_FORMULA_CELL = re.compile(
    rb"<(?:\w+:)?c(?=[^>]*?%s)([^>]*)>\s*<(?:\w+:)?f\b[^>]*>(?:[^<]*</(?:\w+:)?f>)?\s*"
    rb"(?:(<(?:\w+:)?(?:v|is)\b)[^>]*>\s*([^<\s]*))?" % _REFERENCE
)
# The type of a cell whose result is text, which may rightly be empty.
_TEXT_RESULT = re.compile(rb"""\st=["'](?:str|inlineStr)["']""")


def scan_xlsx(path: Path, name: str, limits: Limits) -> SheetFacts:
    """Return the facts about the named sheet, or raise `TooLarge` if it is too large to load."""
    hidden_rows: Spans = []
    hidden_columns: Spans = []
    percentages = [as_cells()]
    formulas = _Formulas()
    row = 0  # the number of the last row that has been seen
    rows = columns = 0  # up to the last filled cell
    filled = text_bytes = 0
    with refusing_damage(), zipfile.ZipFile(path) as archive:
        # The final 0 is the length of any shared string that is referred to but does not exist.
        lengths = np.array([*_shared_lengths(archive), 0])
        percent_styles = _percent_styles(archive)
        for piece in _pieces(archive, _sheet_entries(archive, name), b"row>"):
            if _UNPLACED_CELL.search(piece):
                piece = _with_references(piece, row)
            formulas.add(piece)
            if cells := _FILLED_CELL.findall(piece):
                letters, digits = [cell[1] for cell in cells], [cell[2] for cell in cells]
                rows = max(rows, *map(int, set(digits)))
                columns = max(columns, *map(_column_number, set(letters)))
                filled += len(cells)
                check_cells(filled - columns, limits)
                if percent_styles:
                    styled = _have_style([cell[0] + cell[3] for cell in cells], percent_styles)
                    percentages.append(
                        _cells_at(list(compress(letters, styled)), list(compress(digits, styled)))
                    )
            # One long text, stored once, is copied into every cell that uses it.
            shared = np.array(_SHARED_CELL.findall(piece), "S9").astype(np.intp)
            text_bytes += int(lengths.take(shared, mode="clip").sum())
            check_bytes(text_bytes, limits, unpacked=True)
            for tag, attributes in _ROW_OR_COLUMN.findall(piece):
                place = {key: int(number) for key, number in _POSITION.findall(attributes)}
                if tag == b"row":
                    row = place.get(b"r", row + 1)  # a row need not state its number
                    if _UNSEEN.search(attributes):
                        hidden_rows.append((row - 1, row))
                elif _UNSEEN.search(attributes):
                    hidden_columns.append((place.get(b"min", 1) - 1, place.get(b"max", 0)))
        uncomputed = formulas.uncomputed(archive)
    check_rectangle(name, rows, columns, filled, limits)
    return SheetFacts(hidden_rows, hidden_columns, np.concatenate(percentages), uncomputed)


class _Formulas:
    """A collector of the formulas that have no result, or only the 0 that XlsxWriter saves instead."""

    def __init__(self) -> None:
        self._empty, self._zero = [as_cells()], [as_cells()]
        self._computed: set[bytes] = set()  # the letters of the columns in which a formula has a result

    def add(self, piece: bytes) -> None:
        """Collect the formulas in one piece of the sheet's XML."""
        if not _FORMULA.search(piece):
            return
        empty, zero = [], []
        for letters, digits, attributes, element, result in _FORMULA_CELL.findall(piece):
            if result == b"0":
                zero.append((letters, digits))
            elif result or (element and _TEXT_RESULT.search(attributes)):
                self._computed.add(letters)
            else:
                empty.append((letters, digits))
        for cells, found in ((self._empty, empty), (self._zero, zero)):
            cells.append(_cells_at([letters for letters, _ in found], [digits for _, digits in found]))

    def uncomputed(self, archive: zipfile.ZipFile) -> Cells:
        """Return the cells whose formulas have no saved result.

        A result of 0 counts as none only in a workbook that asks to be calculated when it is opened.
        """
        asks: list[bool] = []

        def start(tag: str, attributes: dict[str, str]) -> None:
            if tag == "calcPr":
                asks.append(attributes.get("fullCalcOnLoad") in ("1", "true"))

        parse_entry(archive, "xl/workbook.xml", start)
        zeros = np.concatenate(self._zero) if any(asks) else as_cells()
        if self._computed:
            # Some formulas have results, so a 0 is suspect only in a column whose several formulas all give
            # 0.
            columns, counts = np.unique(zeros[:, 1], return_counts=True)
            computed = [_column_number(letters) - 1 for letters in self._computed]
            zeros = zeros[np.isin(zeros[:, 1], np.setdiff1d(columns[counts > 1], computed))]
        return np.concatenate([*self._empty, zeros])


def _percent_styles(archive: zipfile.ZipFile) -> set[int]:
    """Return the numbers of the cell styles that have a percent format."""
    is_percent = dict.fromkeys(map(str, BUILT_IN_PERCENT_FORMATS), True)
    formats: list[str] = []  # the id of each cell style's number format, in the order of the styles
    section = ""

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal section
        if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
            section = tag
        elif tag == "numFmt" and section == "numFmts":
            is_percent[attributes.get("numFmtId", "")] = is_percent_format(attributes.get("formatCode", ""))
        elif tag == "xf" and section == "cellXfs":
            formats.append(attributes.get("numFmtId", "0"))

    for entry in archive.namelist():
        if entry.lower() == "xl/styles.xml":
            parse_entry(archive, entry, start)
    return {at for at, id in enumerate(formats) if is_percent.get(id)}


def _have_style(attributes: list[bytes], styles: set[int]) -> list[bool]:
    """Return, for the attributes of each cell, whether they give it one of these styles."""
    stated = {own: _STYLE.search(own) for own in set(attributes)}  # most cells have the same attributes
    has_style = {own: (int(found[1]) if found else 0) in styles for own, found in stated.items()}
    return [has_style[own] for own in attributes]


def _with_references(piece: bytes, row: int) -> bytes:
    """Return the XML with a reference in every cell, since a file may leave references out.

    `row` is the number of the last row before this piece.
    """
    column = 0

    def place(found: re.Match[bytes]) -> bytes:
        nonlocal row, column
        tag, attributes = found.groups()
        if tag == b"row":
            row = int(dict(_POSITION.findall(attributes)).get(b"r", row + 1))
            column = 0
            return found[0]
        if reference := re.search(_REFERENCE, attributes):
            column = _column_number(reference[1])
            return found[0]
        column += 1
        return b'<c r="%s%d"%s>' % (column_letters(column - 1).encode(), row, attributes)

    return _ROW_OR_CELL.sub(place, piece)


def _cells_at(letters: list[bytes], digits: list[bytes]) -> Cells:
    """Return the cells that these letters and digits refer to."""
    numbers = {one: _column_number(one) for one in set(letters)}
    rows = list(map(int, digits))
    columns = [numbers[one] for one in letters]
    return np.array([rows, columns], np.int64).T - 1


def _column_number(letters: bytes) -> int:
    """Return the number of the column with these letters: 1 for A, and 27 for AA."""
    number = 0
    for letter in letters[:_MOST_LETTERS].upper():
        number = number * len(ascii_uppercase) + letter - ord("A") + 1
    return number


def _shared_lengths(archive: zipfile.ZipFile) -> Iterator[int]:
    """Yield the length of each shared string in bytes, its markup included."""
    entries = [entry for entry in archive.namelist() if entry.lower() == "xl/sharedstrings.xml"]
    for piece in _pieces(archive, entries, b"si>"):
        yield from map(len, re.split(rb"</(?:\w+:)?si>", piece)[:-1])


def _sheet_entries(archive: zipfile.ZipFile, name: str) -> list[str]:
    """Return the entries of the archive that may hold the named sheet's XML."""
    ids: set[str | None] = set()
    files: set[str] = set()

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "sheet" and attributes.get("name") == name:
            ids.add(attributes.get("id"))
        elif tag == "Relationship" and attributes.get("Id") in ids:
            files.add(PurePosixPath(attributes.get("Target", "")).name.lower())

    parse_entry(archive, "xl/workbook.xml", start)
    parse_entry(archive, "xl/_rels/workbook.xml.rels", start)
    return [entry for entry in archive.namelist() if PurePosixPath(entry).name.lower() in files]


def _pieces(archive: zipfile.ZipFile, entries: list[str], ending: bytes) -> Iterator[bytes]:
    """Yield the entries' XML in pieces that end with `ending`, so that no element is cut in two."""
    for entry in entries:
        with archive.open(entry) as stream:
            held: list[bytes] = []
            while chunk := stream.read(_CHUNK):
                whole, found, rest = chunk.rpartition(ending)
                if found:
                    yield b"".join([*held, whole, found])
                    held = []
                held.append(rest)
            yield b"".join(held)
