"""Finding the tables in a JSON document, by the shapes in which programs write them.

Numbers are held as the texts that were typed, so the values here are texts, booleans, None, lists and dicts.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Literal

from pca_dashboard.reading.formats.blocks import NUMBER_PATTERN, nested_name

_EXAMINED = 50  # how many rows and columns of an object of objects are examined for the types of their values
# The members of an object are the rows or columns of a table if they have, on average, this share of all the
# keys that occur in them. {"meta": {…}, "data": {…}} has half at most.
_SHARED_KEYS = 0.5
# Of an object of objects with no other clue, the longer side is taken for the samples. The owner is asked
# unless it is this many times as long as the other, as with 150 flowers and 4 measurements.
_CLEARLY_LONGER = 3
_NUMBER = re.compile(NUMBER_PATTERN)


@dataclass(frozen=True)
class JsonTable:
    """A table within a document."""

    # "records" is a list of dicts, "columns" a dict of lists, and "rows" a list of lists.
    shape: Literal["records", "columns", "rows"]
    content: Any
    height: int
    row_names: list[Any] | None = None
    header: list[Any] | None = None  # the names of the columns of "rows", if the document gives them
    may_be_swapped: bool = False  # True if the document does not show which side holds the samples

    @property
    def size(self) -> int:
        """The number of cells, before any nested ones are spread."""
        parts = self.content.values() if self.shape == "columns" else self.content
        return sum(map(len, parts))


def find_tables(document: Any) -> dict[str, JsonTable]:
    """Return the tables by the keys that lead to them. A document without any is a single record."""
    if tables := dict(_search("", document)):
        return tables
    records = document if isinstance(document, list) else [document]
    if records and _are_all(records, dict):
        return {"": JsonTable("records", records, len(records))}
    return {}


def _search(path: str, value: Any) -> Iterator[tuple[str, JsonTable]]:
    """Yield the value if it is a table, and otherwise the tables within it."""
    if isinstance(value, list) and value:
        table = _list_table(value)
        parts: Iterable[tuple[Any, Any]] = enumerate(value, 1)
    elif isinstance(value, dict):
        table = _named_rows(value) or _columns(value) or _keyed_table(value)
        parts = value.items()
    else:
        return
    if table:
        yield path, table
        return
    for key, part in parts:
        if isinstance(part, list | dict):
            yield from _search(nested_name(path, str(key)), part)


def _are_all(values: Iterable[Any], kind: type) -> bool:
    """Return True if there are values, and all are of this type."""
    return set(map(type, values)) == {kind}


def _is_flat(value: Any) -> bool:
    """Return True for a list that holds single values, and at least one."""
    return isinstance(value, list) and bool(value) and {list, dict}.isdisjoint(map(type, value))


def _is_records(value: Any) -> bool:
    """Return True for a list of several objects."""
    return isinstance(value, list) and len(value) > 1 and _are_all(value, dict)


def _list_table(items: list[Any]) -> JsonTable | None:
    """Return the table of a list of records or of rows. A lone record that wraps further records is none."""
    items = [item for item in items if item is not None]
    if _are_all(items, dict):
        if len(items) == 1 and any(map(_is_records, items[0].values())):
            return None
        return JsonTable("records", items, len(items))
    if _are_all(items, list) and not any(map(_is_records, items)):
        return JsonTable("rows", items, len(items))
    return None


def _named_rows(members: dict[str, Any]) -> JsonTable | None:
    """Return the table of rows whose columns are named beside them, as in pandas' "split" orientation."""
    tables = [value for value in members.values() if isinstance(value, list) and _are_all(value, list)]
    if not tables:
        return None
    rows = max(tables, key=len)
    height, width = len(rows), len(rows[0])
    lists = {key: value for key, value in members.items() if _is_flat(value)}
    header = lists.pop("columns", None)
    if header is None and height != width:
        header = next((names for names in lists.values() if len(names) == width), None)
    if header is None or any(len(row) != len(header) for row in rows):
        return None
    beside = {key: value for key, value in lists.items() if len(value) == height and value is not header}
    row_names = beside.pop("index", None)
    # Further lists with a value for each row, such as the classes of the samples, are columns too.
    if beside:
        rows = [[*row, *more] for row, *more in zip(rows, *beside.values(), strict=True)]
    return JsonTable("rows", rows, height, row_names, [*header, *beside])


def _columns(members: dict[str, Any]) -> JsonTable | None:
    """Return the table of an object whose lists all have one length, and so are its columns."""
    columns = {key: value for key, value in members.items() if isinstance(value, list) and value}
    lengths = set(map(len, columns.values()))
    if len(columns) < 2 or len(lengths) > 1 or not any(map(_is_flat, columns.values())):
        return None
    return JsonTable("columns", columns, lengths.pop())


def _keyed_table(members: dict[str, Any]) -> JsonTable | None:
    """Return the table of an object of like objects, as in pandas' "columns" and "index" orientations."""
    parts = list(members.values())
    if len(parts) < 2 or not _are_all(parts, dict):
        return None
    outer, inner = list(members), list(dict.fromkeys(chain.from_iterable(parts)))
    if sum(map(len, parts)) <= _SHARED_KEYS * len(outer) * len(inner):
        return None
    if any(map(_is_records, parts[0].values())):
        return None
    are_rows = _are_rows(parts, outer, inner)
    in_doubt = False
    if are_rows is None:
        are_rows = len(outer) > len(inner)
        in_doubt = max(len(outer), len(inner)) < _CLEARLY_LONGER * min(len(outer), len(inner))
    if are_rows:
        return JsonTable("records", parts, len(outer), outer, may_be_swapped=in_doubt)
    columns = {key: list(map(part.get, inner)) for key, part in members.items()}
    return JsonTable("columns", columns, len(inner), inner, may_be_swapped=in_doubt)


def _are_rows(parts: list[dict[str, Any]], outer: list[str], inner: list[str]) -> bool | None:
    """Return True if the objects are rows, False if they are columns, and None if nothing shows which.

    A column's values have one type, and rows without names are numbered.
    """
    corner = [[part.get(key) for key in inner[:_EXAMINED]] for part in islice(parts, _EXAMINED)]
    are_mixed = any(map(_has_several_types, corner))
    if are_mixed != any(map(_has_several_types, zip(*corner, strict=True))):
        return are_mixed
    if counts_rows(outer) != counts_rows(inner):
        return counts_rows(outer)
    return None


def _has_several_types(values: Iterable[Any]) -> bool:
    """Return True if the values mix numbers, words, booleans, lists or objects."""
    return len({float if is_number(value) else type(value) for value in values if value is not None}) > 1


def is_number(value: Any) -> bool:
    """Return True if a value is a number, whether or not it was written within quotation marks."""
    return isinstance(value, str) and bool(_NUMBER.fullmatch(value))


def counts_rows(names: list[Any]) -> bool:
    """Return True if the names are 0, 1, 2 and so on, as pandas numbers rows that have none."""
    return all(name == str(at) for at, name in enumerate(names))
