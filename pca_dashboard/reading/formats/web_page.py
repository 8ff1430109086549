"""Reading the tables of a web page as sheets. Many sites save such a page under the name .xls."""

import re
from pathlib import Path

import webencodings
from lxml import etree

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.reading.formats.chosen_lines import chosen_lines
from pca_dashboard.reading.formats.encoding import choose_encoding
from pca_dashboard.reading.formats.html_tables import HtmlTable, TableCollector
from pca_dashboard.reading.formats.input_file import Decimal, InputFile, RowBatches
from pca_dashboard.reading.formats.refusals import SAVE_AS, check_cells, refusing_damage
from pca_dashboard.table import Reading

_PIECE = 1 << 20  # how much of the page is read at a time
_DAMAGED = f"The web page is damaged, or is cut short within a table. {SAVE_AS}"
# <meta charset="euc-kr">, the same within a Content-Type, or the declaration of XHTML.
_DECLARED_ENCODING = re.compile(
    rb"""<(?:meta\s[^<>]{0,200}?charset|\?xml\s[^<>]{0,200}?encoding)\s*=\s*["']?\s*([\w:.-]+)""",
    re.IGNORECASE,
)
# A declaration that can be read as ASCII is wrong if it names UTF-16. The other two are no real encodings.
_IMPOSSIBLE_ENCODINGS = ("utf-16le", "utf-16be", "replacement", "x-user-defined")
_LONGEST_CAPTION = 60  # the most characters of a caption that go into a sheet's name
_TYPED_CELLS = 20_000  # the decimal mark is chosen from about this many of the first cells


class WebPage:
    """An open web page. `sheets` names its tables by their number and caption, the largest first."""

    def __init__(self, path: Path, encoding: str | None, limits: Limits) -> None:
        _check_size(path, limits)
        self._encoding = choose_encoding(path, encoding or _declared_encoding(path))
        tables = [table for table in _parse(path, self._encoding, limits) if table.filled]
        if not tables:
            raise Unreadable(
                "The file is a web page or XML without a table in it. Open it, and save the table as CSV or "
                "xlsx, or copy its cells and paste them here."
            )
        self._tables = {_name(number, table): table for number, table in enumerate(tables, 1)}
        self.sheets = sorted(self._tables, key=lambda name: -self._tables[name].filled)

    def open(self, name: str, reading: Reading) -> InputFile:
        """Open one of the sheets. Its cells are as they were typed, as those of a text file are."""
        table = self._tables[name]

        def read(_: Decimal) -> RowBatches:
            for done, batch in enumerate(table.batches, 1):
                yield batch, done / len(table.batches)

        options: dict[str, object] = {"encoding": self._encoding.name, "separator": None, "sheet": None}
        # A single full row of <th> cells is the header by the page's own word, even if it holds numbers.
        if table.heading_widths == [table.width] and reading.skip is None and reading.header is None:
            options |= {"skip": 0, "header": 1}
        typed = table.batches[0][: _TYPED_CELLS // table.width + 2].to_pylist()
        return InputFile(read, reading.model_copy(update=options), chosen_lines(typed, reading))


def _check_size(path: Path, limits: Limits) -> None:
    """Raise `TooLarge` if a page has too many cells. Counting is a hundred times as quick as parsing."""
    cells = 0
    with path.open("rb") as file:
        while piece := file.read(_PIECE):
            cells += piece.lower().count(b"<td")
            check_cells(cells - limits.columns, limits)  # the header does not count


def _declared_encoding(path: Path) -> str | None:
    """Return the encoding that the start of a page declares, or None if it declares none that is usable."""
    with path.open("rb") as file:
        found = _DECLARED_ENCODING.search(file.read(_PIECE))
    encoding = webencodings.lookup(found[1].decode()) if found else None
    if encoding is None or encoding.name in _IMPOSSIBLE_ENCODINGS:
        return None
    return str(encoding.name)


def _parse(path: Path, encoding: webencodings.Encoding, limits: Limits) -> list[HtmlTable]:
    """Return a page's tables. A parser of HTML knows no external entities, and follows no links."""
    collector = TableCollector(limits)
    # Without huge_tree, the parser would stop in silence at a long text, such as a picture within the page.
    parser = etree.HTMLParser(target=collector, encoding="utf-8", no_network=True, huge_tree=True)
    with (
        refusing_damage(_DAMAGED, etree.LxmlError),
        path.open(encoding=encoding.codec_info.name, errors="replace") as file,
    ):
        while piece := file.read(_PIECE):
            parser.feed(piece.replace("\ufeff", "").encode())
        is_cut_short = collector.is_in_row
        tables: list[HtmlTable] = parser.close()
    if is_cut_short:
        raise Unreadable(_DAMAGED)
    return tables


def _name(number: int, table: HtmlTable) -> str:
    """Return the name of a table's sheet."""
    return f"Table {number}: {table.caption[:_LONGEST_CAPTION]}" if table.caption else f"Table {number}"
