"""The rows and columns that a spreadsheet hides, by hand or through a filter. Calamine does not tell."""

import io
import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
import xlrd

from pca_data.reading.formats.file_type import unpacking
from pca_data.reading.formats.source import Hidden
from pca_data.reading.formats.workbook_xml import parse_entry, pieces, sheet_entries

Spans = list[tuple[int, int]]  # start and stop, counted from 0 at A1

_ROW_OR_COLUMN = re.compile(rb"<(?:\w+:)?(row|col)\b([^>]*)>")
_UNSEEN = re.compile(rb"""\s(?:hidden=["'](?:1|true)|(?:ht|width)=["']0(?:\.0*)?)["']""")
_POSITION = re.compile(rb"""\s(r|min|max)=["'](\d{1,9})["']""")


def find_hidden(path: Path, kind: str, sheet: str, corner: tuple[int, int], shape: tuple[int, int]) -> Hidden:
    """Among the cells of this `shape`, whose top left one lies at `corner`."""
    rows, columns = {"xlsx": _in_xlsx, "ods": _in_ods, "xls": _in_xls}[kind](path, sheet)
    return Hidden(_positions(rows, corner[0], shape[0]), _positions(columns, corner[1], shape[1]))


def _positions(spans: Spans, first: int, length: int) -> np.ndarray:
    marked = np.zeros(length, bool)
    for start, stop in spans:
        marked[max(start - first, 0) : max(stop - first, 0)] = True
    return np.flatnonzero(marked)


def _in_xlsx(path: Path, sheet: str) -> tuple[Spans, Spans]:
    rows: Spans = []
    columns: Spans = []
    row = 0
    with unpacking(), zipfile.ZipFile(path) as archive:
        for piece in pieces(archive, sheet_entries(archive, sheet), b"row>"):
            for tag, attributes in _ROW_OR_COLUMN.findall(piece):
                place = {name: int(number) for name, number in _POSITION.findall(attributes)}
                if tag == b"row":
                    row = place.get(b"r", row + 1)  # its number is optional
                    rows += [(row - 1, row)] * bool(_UNSEEN.search(attributes))
                elif _UNSEEN.search(attributes):
                    columns.append((place.get(b"min", 1) - 1, place.get(b"max", 0)))
    return rows, columns


def _in_ods(path: Path, sheet: str) -> tuple[Spans, Spans]:
    spans: dict[str, Spans] = {"row": [], "column": []}
    reached: dict[str, int] = {}  # empty outside the sheet

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal reached
        if tag == "table":
            reached = dict.fromkeys(spans, 0) if attributes.get("name") == sheet else {}
        elif (kind := tag.removeprefix("table-")) in reached:
            first = reached[kind]
            reached[kind] += int(attributes.get(f"number-{kind}s-repeated", 1))
            if attributes.get("visibility") in ("collapse", "filter"):
                spans[kind].append((first, reached[kind]))

    with unpacking(), zipfile.ZipFile(path) as archive:
        if any(b"visibility=" in piece for piece in pieces(archive, ["content.xml"], b">")):  # far quicker
            parse_entry(archive, "content.xml", start)
    return spans["row"], spans["column"]


def _in_xls(path: Path, sheet: str) -> tuple[Spans, Spans]:
    def spans(positions: Iterable[int]) -> Spans:
        return [(at, at + 1) for at in positions]

    options = {"formatting_info": True, "on_demand": True, "ragged_rows": True, "logfile": io.StringIO()}
    # Programs other than Excel write files whose cells calamine reads, and whose formats xlrd does not.
    with suppress(Exception), xlrd.open_workbook(file_contents=path.read_bytes(), **options) as book:
        found = book.sheet_by_name(sheet)
        return (
            spans(at for at, row in found.rowinfo_map.items() if row.hidden),
            spans(at for at, column in found.colinfo_map.items() if column.hidden or not column.width),
        )
    return [], []
