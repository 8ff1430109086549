"""Reading JSON and JSON Lines as sheets. Nested objects are flattened, and lists of one length are spread."""

import json
import re
import unicodedata
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.notices import Notice
from pca_dashboard.reading.arrays import Strings
from pca_dashboard.reading.formats.blocks import (
    Block,
    nested_name,
    numbered,
    open_blocks,
    row_names_block,
)
from pca_dashboard.reading.formats.encoding import choose_encoding
from pca_dashboard.reading.formats.input_file import InputFile
from pca_dashboard.reading.formats.json_tables import JsonTable, counts_rows, find_tables, is_number
from pca_dashboard.reading.formats.lists import about_uneven_lists
from pca_dashboard.reading.formats.refusals import (
    SAVE_AS,
    check_filled,
    check_json_values,
    check_shape,
    refusing_damage,
)
from pca_dashboard.table import Reading

_PIECE = 1 << 20  # how many bytes are counted at a time
_NO_RECORD: dict[str, Any] = {}  # all missing objects share this one, which saves memory
_BLANKS = re.compile(r"\s*")
# Numbers stay as they were typed, so that none loses digits and a long id stays whole. `strict` would refuse
# a line break within a text.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
# Python raises a RecursionError for deep nesting, and a UnicodeError for an escape that is half a letter.
_refusing_damage = partial(
    refusing_damage, f"The JSON file is nested too deeply, or its text is damaged. {SAVE_AS}"
)


class JsonFile:
    """An open JSON file. `sheets` names its tables by the keys that lead to them, the largest first."""

    def __init__(self, path: Path, encoding: str | None, limits: Limits) -> None:
        self._limits = limits
        _check_size(path, limits)
        self._encoding = choose_encoding(path, encoding)
        text = path.read_text(self._encoding.codec_info.name, "replace").removeprefix("\ufeff")
        with _refusing_damage():
            self._tables = find_tables(_parse(unicodedata.normalize("NFC", text)))
            "".join(self._tables).encode()  # a name with half a letter could not be stored
        if not self._tables:
            raise Unreadable(
                'The JSON file holds no table. Upload a list of records, such as [{"x": 1, "y": 2}, …].'
            )
        self.sheets = sorted(self._tables, key=lambda name: -self._tables[name].size)

    def open(self, name: str, reading: Reading) -> InputFile:
        """Open one of the sheets."""
        table = self._tables[name]
        columns = _Columns(table.height, self._limits)
        with _refusing_damage():
            blocks = columns.of_table(table)
            if table.row_names and not counts_rows(table.row_names):
                blocks.insert(0, row_names_block(_texts(table.row_names)))
        is_bare = table.shape == "rows" and table.header is None
        opened = open_blocks(
            blocks, table.height, reading, self._limits, has_header=not is_bare, notices=columns.notices
        )
        options: dict[str, Any] = {"encoding": self._encoding.name}
        if is_bare:  # the first of the rows may hold the names, as in a text file
            options |= {"skip": reading.skip, "header": reading.header}
        used = opened.used.model_copy(update=options)
        return replace(opened, used=used, may_be_swapped=table.may_be_swapped)


def _check_size(path: Path, limits: Limits) -> None:
    """Raise `TooLarge` before it is parsed if a file has too many values, going by its punctuation."""
    values = containers = 0
    with path.open("rb") as file:
        while piece := file.read(_PIECE):
            values += piece.count(b",")
            containers += piece.count(b"[") + piece.count(b"{")
            check_json_values(values, containers, limits)


def _parse(text: str) -> Any:
    """Return the document in the text or, if several follow one another as in JSON Lines, a list of them."""
    documents: list[Any] = []
    at = _skip_blanks(text, 0)
    try:
        while at < len(text):
            if documents and text[at] not in "[{":
                raise json.JSONDecodeError("Expecting a record", text, at)
            document, end = _DECODER.raw_decode(text, at)
            documents.append(document)
            at = _skip_blanks(text, end)
    except json.JSONDecodeError as error:
        raise Unreadable(
            f"The JSON file is damaged or cut short at line {error.lineno:,}, character {error.colno:,}. "
            "Correct it there, or save it again, and upload that."
        ) from error
    return documents[0] if len(documents) == 1 else documents


def _skip_blanks(text: str, start: int) -> int:
    """Return the position of the first character from `start` on that is no blank or line break."""
    blanks = _BLANKS.match(text, start)
    return blanks.end() if blanks else start


def _text(value: Any) -> str:
    """Write any value as the text of one cell."""
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]" if value else ""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {_text(part)}' for key, part in value.items())}}}" if value else ""
    if isinstance(value, bool):
        return str(value).lower()
    return value or ""


def _texts(values: list[Any]) -> Strings:
    """Return the values as an array of text."""
    if set(map(type, values)) <= {str, type(None)}:  # a shortcut for numbers and words, which is far quicker
        return pa.array(values, pa.string()).fill_null("")
    return pa.array(list(map(_text, values)), pa.string())


class _Columns:
    """A maker of one table's blocks, which keeps them within the limits."""

    def __init__(self, height: int, limits: Limits) -> None:
        self._height = height
        self._limits = limits
        self._width = 0
        self._cells = 0
        self._filled = 0
        self.notices: list[Notice] = []

    def of_table(self, table: JsonTable) -> list[Block]:
        """Return the blocks of a table of any shape."""
        if table.shape == "records":
            return self._of_records("", table.content)
        if table.shape == "columns":
            self._reserve(len(table.content), self._height * len(table.content))
            return [block for name, cells in table.content.items() for block in self._of_column(name, cells)]
        lengths = list(map(len, table.content))
        self._reserve(max(lengths), sum(lengths))
        return self._of_rows(list(map(_text, table.header or [""] * max(lengths))), table.content)

    def _reserve(self, width: int, filled: int) -> None:
        """Count so many columns, with so many values, and raise `TooLarge` if they are past the limits.

        A column of objects counts as well as the columns that it is spread over, since both are in memory.
        """
        self._cells += self._height * width
        self._filled += filled
        check_shape(self._height, self._width + width, self._limits)
        check_filled(self._cells, self._filled)
        check_json_values(self._cells, 0, self._limits)

    def _block(self, names: list[str], cells: list[Any]) -> Block:
        """Return a block of these cells, which come row by row."""
        width = len(names)
        self._width += width
        texts = _texts(cells)
        return Block(names, lambda start, stop: texts[start * width : stop * width])

    def _of_column(self, name: str, cells: list[Any]) -> list[Block]:
        """Return the blocks of a column, whose cells may be objects or lists."""
        kinds = set(map(type, cells)) - {type(None)}
        if kinds == {dict}:
            return self._of_records(name, [cell or _NO_RECORD for cell in cells])
        if kinds == {list}:
            rows = [cell or [] for cell in cells]
            lengths = set(map(len, rows)) - {0}
            if len(lengths) == 1:
                (width,) = lengths
                self._reserve(width, sum(map(len, rows)))
                return self._of_rows(numbered(name, width), rows)
            if lengths and all(is_number(row[0]) for row in rows if row):
                self.notices.append(about_uneven_lists(name, lengths))
        return [self._block([name], cells)]

    def _of_records(self, name: str, records: list[dict[str, Any]]) -> list[Block]:
        """Return the blocks of objects, with a column for each key that any of them has."""
        keys = list(dict.fromkeys(chain.from_iterable(records)))
        filled = sum(map(len, records))
        self._reserve(len(keys), filled)
        if len(keys) > 1 and filled == len(keys) * len(records):  # a shortcut where no key is absent
            cells = list(chain.from_iterable(map(itemgetter(*keys), records)))
        else:
            cells = [record.get(key) for record in records for key in keys]
        return self._of_cells([nested_name(name, key) for key in keys], cells)

    def _of_rows(self, names: list[str], rows: list[list[Any]]) -> list[Block]:
        """Return the blocks of rows that have a cell for each name. Short rows are filled up with gaps."""
        cells: list[Any] = []
        for row in rows:
            cells += row
            cells += [None] * (len(names) - len(row))
        return self._of_cells(names, cells)

    def _of_cells(self, names: list[str], cells: list[Any]) -> list[Block]:
        """Return the blocks of the named columns, whose cells come row by row."""
        width = len(names)
        if {list, dict}.isdisjoint(map(type, cells)):
            return [self._block(names, cells)] if width else []
        return [block for at, name in enumerate(names) for block in self._of_column(name, cells[at::width])]
