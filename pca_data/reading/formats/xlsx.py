"""Measuring a sheet of an xlsx file, and finding what it hides. Patterns are far quicker than a parser."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import numpy as np

from pca_data.limits import Limits
from pca_data.reading.formats.refusals import check_bytes, check_cells, refusing_damage
from pca_data.reading.formats.workbook_xml import Spans, check_rectangle, parse_entry

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^>]*?\s)?r=["']([A-Za-z]+)(\d{1,18})["'][^>/]*>""")
_SHARED_CELL = re.compile(rb"""\st=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")
_ROW_OR_COLUMN = re.compile(rb"<(?:\w+:)?(row|col)\b([^>]*)>")
_UNSEEN = re.compile(rb"""\s(?:hidden=["'](?:1|true)|(?:ht|width)=["']0(?:\.0*)?)["']""")
_POSITION = re.compile(rb"""\s(r|min|max)=["'](\d{1,9})["']""")


def scan_xlsx(path: Path, name: str, limits: Limits) -> tuple[Spans, Spans]:
    """The sheet's hidden rows and columns. Raises `TooLarge` if it must not be loaded."""
    hidden: tuple[Spans, Spans] = [], []
    row = rows = columns = filled = text = 0
    with refusing_damage(), zipfile.ZipFile(path) as archive:
        lengths = np.array([*_shared_lengths(archive), 0])
        for piece in _pieces(archive, _sheet_entries(archive, name), b"row>"):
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
            for tag, attributes in _ROW_OR_COLUMN.findall(piece):
                place = {key: int(number) for key, number in _POSITION.findall(attributes)}
                if tag == b"row":
                    row = place.get(b"r", row + 1)  # its number is optional
                    if _UNSEEN.search(attributes):
                        hidden[0].append((row - 1, row))
                elif _UNSEEN.search(attributes):
                    hidden[1].append((place.get(b"min", 1) - 1, place.get(b"max", 0)))
    check_rectangle(name, rows, columns, filled, limits)
    return hidden


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:9].upper())))


def _shared_lengths(archive: zipfile.ZipFile) -> Iterator[int]:
    entries = [entry for entry in archive.namelist() if entry.lower() == "xl/sharedstrings.xml"]
    for piece in _pieces(archive, entries, b"si>"):
        yield from map(len, re.split(rb"</(?:\w+:)?si>", piece)[:-1])


def _sheet_entries(archive: zipfile.ZipFile, name: str) -> list[str]:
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
    """The entries' XML in pieces that end with `ending`, so that no element is cut in two."""
    for entry in entries:
        with archive.open(entry) as stream:
            held: list[bytes] = []
            while chunk := stream.read(1 << 20):
                whole, found, rest = chunk.rpartition(ending)
                if found:
                    yield b"".join([*held, whole, found])
                    held = []
                held.append(rest)
            yield b"".join(held)
