"""From a file of any format to its rows: unpack it, and choose the sheet or member that holds a table."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from pca_data.errors import Unreadable, UserError
from pca_data.limits import Limits
from pca_data.messages import quote_list, quoted
from pca_data.reading.cells.numbers import NUMBER, choose_decimal, parse
from pca_data.reading.formats.delimited import open_text
from pca_data.reading.formats.file_type import find_format, members, unpack
from pca_data.reading.formats.refusals import check_bytes
from pca_data.reading.formats.source import Source
from pca_data.table import Reading

_DEPTH = 3  # archives within archives
_TRIED = 20  # sheets that are searched for a table
_TABLE = 3  # rows of numbers that make one
_LAYOUT = {"decimal", "skip", "header", "kind"}


@dataclass
class Opener:
    folder: Path  # for unpacked files
    limits: Limits
    enough: int | None = None  # bytes of packed text to unpack, for a preview
    sheets: list[str] = field(default_factory=list)  # known even if opening then fails
    options: set[str] = field(default_factory=set)  # the reading options that apply to its format, likewise

    def open(self, path: Path, reading: Reading, depth: int = 0) -> Source:
        check_bytes(path.stat().st_size, self.limits)
        if depth > _DEPTH:
            raise Unreadable(
                "The file is an archive within several archives. Unpack it and upload the table."
            )
        match kind := find_format(path):
            case "text":
                self.options |= {"encoding", "separator", *_LAYOUT}
                return _with_decimal(open_text(path, reading, self.limits))
            case "parquet":
                from pca_data.reading.formats.parquet import open_parquet

                self.options.add("kind")
                return open_parquet(path, reading, self.limits)
            case "sav" | "dta" | "sas7bdat" | "xpt":
                from pca_data.reading.formats.statistical import open_statistical

                self.options |= {"encoding", "kind"}
                return open_statistical(path, kind, reading, self.limits)
            case "xlsx" | "xls" | "ods":
                from pca_data.reading.formats.workbook import Workbook

                book = Workbook(path, kind, self.limits)
                self.options |= _LAYOUT
                return self._choose(book.sheets, reading, lambda one: _with_decimal(book.open(one, reading)))
            case "zip":
                return self._open_zip(path, reading, depth + 1)
            case _:
                unpacked = unpack(path, None, self.folder, self.limits, self.enough)
                return self.open(unpacked, reading, depth + 1)

    def _open_zip(self, path: Path, reading: Reading, depth: int) -> Source:
        def open_member(name: str, sheet: str | None = None) -> Source:
            spent = sum(file.stat().st_size for file in self.folder.iterdir())
            check_bytes(spent, self.limits, unpacked=True)
            member = unpack(path, name, self.folder, self.limits, self.enough)
            return self.open(member, reading.model_copy(update={"sheet": sheet}), depth)

        names = members(path)
        if len(names) == 1:  # then `sheet` is free to name a sheet of the workbook inside
            return open_member(names[0], None if reading.sheet == names[0] else reading.sheet)
        return self._choose(names, reading, open_member)

    def _choose(self, names: list[str], reading: Reading, open_one: Callable[[str], Source]) -> Source:
        self.sheets = self.sheets or names
        if not names:
            raise Unreadable("The file is empty: it holds no sheet or table. Upload one that does.")
        if (name := reading.sheet) is None:
            name, source = _first_table(names, open_one) if len(names) > 1 else (names[0], open_one(names[0]))
        elif name in names:
            source = open_one(name)
        else:
            raise Unreadable(f"There is no sheet {quoted(name)}. Choose one of {quote_list(names, 10)}.")
        return replace(source, used=source.used.model_copy(update={"sheet": name}))


def _with_decimal(source: Source) -> Source:
    decimal = source.used.decimal or choose_decimal(source.typed, source.used.separator)
    return replace(source, used=source.used.model_copy(update={"decimal": decimal}))


def _first_table(names: list[str], open_one: Callable[[str], Source]) -> tuple[str, Source]:
    """The first that holds a table of numbers, or else the one that comes closest."""
    tried: list[tuple[tuple[int, int, int], str, Source]] = []
    refusals: list[UserError] = []
    for name in names[:_TRIED]:
        try:
            source = open_one(name)
            score = _table_score(source)
        except Unreadable as error:
            refusals.append(error)
            continue
        if score[0] >= _TABLE:
            return name, source
        tried.append((score, name, source))
    if not tried:
        raise refusals[0]
    return max(tried, key=lambda entry: entry[0])[1:]


def _table_score(source: Source) -> tuple[int, int, int]:
    """Near the top: how many rows have several numbers, any number, and several cells."""
    rows = [row.values for batch in source.head() for row in batch[:200]][:200]
    kinds = [parse(row[:200], source.used.decimal or ".")[1] for row in rows]
    numbers = [int((row & NUMBER).sum()) for row in kinds]
    several_cells = sum(int((row > 0).sum()) > 1 for row in kinds)
    return sum(n > 1 for n in numbers), sum(n > 0 for n in numbers), several_cells
