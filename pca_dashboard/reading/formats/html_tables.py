"""Laying out the tables of a web page as rows of text, while lxml reports its tags one by one.

No tree of the page is built, since that would take a hundred times the memory of its cells.
"""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from pca_dashboard.errors import TooLarge, Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.reading.formats.input_file import RowBatch, row_batch
from pca_dashboard.reading.formats.refusals import (
    SAVE_AS,
    check_bytes,
    check_cells,
    check_filled,
    check_objects,
    check_shape,
)

_BATCH_CELLS = 100_000  # how many cells are held as Python's texts before they are packed into a batch
# The largest spans that the HTML standard allows. A rowspan of 0 reaches to the end of its part of the table.
_MOST_COLSPAN = 1000
_MOST_ROWSPAN = 65_534
# Browsers stop nesting at 512 tags. More are allowed here for pages that leave a tag open in every row.
_DEEPEST = 20_000
_LONGEST_CELL = 10_000_000  # characters, as in a text file
_SECTIONS = {"thead", "tbody", "tfoot"}
_UNSHOWN = {"script", "style", "template", "select"}  # the tags whose text is no part of a cell
_BREAKS = {"br", "p", "div", "li", "hr"}  # the tags that part the words on either side of them
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)  # such as the key by which a cell is sorted
# This character, which no text has, marks where raised text follows a digit. A raised 3 after 12 is then
# written 12^3, which is no number, rather than 123. A raised letter stays a flag, as in 12a.
_RAISED = "\ufdd0"
_RAISED_DIGIT = re.compile(rf"{_RAISED} ?(?=[-−+]?\d)")
_OBJECTS_PER_TABLE = 20  # a table without cells takes as much memory as this many small objects
_SPAN = re.compile(r"\s*\+?0*(\d{1,9})")


@dataclass
class _Totals:
    """The size of all of a page's tables together, once their spans are written out."""

    limits: Limits
    cells: int = 0
    typed_cells: int = 0
    repeated_characters: int = 0

    def check(self) -> None:
        """Raise `TooLarge` if the tables are past the limits."""
        check_filled(self.cells, self.typed_cells)
        check_bytes(self.repeated_characters, self.limits, unpacked=True)


class HtmlTable:
    """One table of a page.

    As in a workbook, a cell that spans several columns has its text in the first. A cell that spans several
    rows has it in each.
    """

    def __init__(self, totals: _Totals) -> None:
        self.caption = ""
        self.batches: list[RowBatch] = []
        self.height = 0
        self.width = 0
        self.filled = 0  # the number of cells that were typed with some text
        self.heading_widths: list[int] = []  # the lengths of the first rows that have only <th> cells
        self.text: list[str] | None = None  # the pieces of the open cell or caption
        self.characters = 0  # the length of those pieces together
        self.is_in_row = False
        self._totals = totals
        self._rows: list[list[str]] = []
        self._foot: list[list[str]] = []  # HTML 4 puts these rows before the body
        self._is_in_foot = False
        self._row: list[str] = []
        self._has_data_cell = False
        self._typed = 0  # the number of cells that were typed in this row
        self._spans = (1, 1)  # the columns and rows of the open cell
        self._from_above: dict[int, tuple[str, int]] = {}  # by column, a text and the last row that it spans

    def start_cell(self, tag: str, attributes: Mapping[str, str]) -> None:
        """Begin a <td> or <th> cell, and end any that was left open."""
        if self.text is not None:
            self.end_cell()
        self.text = []
        self.is_in_row = True
        if tag == "td":
            self._has_data_cell = True
        self._spans = (1, 1)
        if attributes:
            columns = min(_span(attributes.get("colspan")) or 1, _MOST_COLSPAN)
            self._spans = (columns, min(_span(attributes.get("rowspan")) or _MOST_ROWSPAN, _MOST_ROWSPAN))

    def end_cell(self) -> None:
        """Put the open cell into the first free place of its row."""
        if self.text is None:
            return
        text = self.take_text()
        row = self._row
        while len(row) in self._from_above:
            self._repeat_from_above()
        columns, rows = self._spans
        self._typed += 1
        if text:
            self.filled += 1
        if rows > 1:
            last = self.height + rows - 1
            self._from_above |= dict.fromkeys(range(len(row), len(row) + columns), ("", last))
            self._from_above[len(row)] = (text, last)
        row.append(text)
        if columns > 1:
            row.extend([""] * (columns - 1))
        if len(row) > self._totals.limits.columns:
            check_shape(0, len(row), self._totals.limits)

    def take_text(self) -> str:
        """Return the text of the open cell or caption as a browser shows it, and close that."""
        text = " ".join("".join(self.text or []).split())
        self.text, self.characters = None, 0
        if text.isascii():
            return text
        text = _RAISED_DIGIT.sub("^", text).replace(_RAISED, "")
        return unicodedata.normalize("NFC", text)

    def end_row(self) -> None:
        """Add the open row, if there is one, to the table."""
        if not self.is_in_row:
            return
        self.end_cell()
        row = self._row
        if self._from_above:
            for _ in range(len(row), max(self._from_above) + 1):
                self._repeat_from_above()
            self._from_above = {at: span for at, span in self._from_above.items() if span[1] > self.height}
        if self._typed and not self._has_data_cell and len(self.heading_widths) == self.height:
            self.heading_widths.append(self._typed)
        (self._foot if self._is_in_foot else self._rows).append(row)
        self.height += 1
        self.width = max(self.width, len(row))
        self._totals.cells += max(len(row), 1)
        self._totals.typed_cells += self._typed
        self._totals.check()
        check_cells(self._totals.cells - self.width, self._totals.limits)  # the header does not count
        check_objects(len(self._foot) * self.width, self._totals.limits)
        self._row, self._typed, self._has_data_cell, self.is_in_row = [], 0, False, False
        if len(self._rows) * max(self.width, 1) >= _BATCH_CELLS:
            self._pack()

    def start_section(self, *, is_foot: bool) -> None:
        """Begin the head, a body or the foot. No cell spans from one of them into the next."""
        self.end_row()
        self._from_above = {}
        self._is_in_foot = is_foot

    def finish(self) -> None:
        """End the table, with the rows of its foot last."""
        self.end_row()
        self._rows += self._foot
        self._foot = []
        self._pack()

    def _repeat_from_above(self) -> None:
        """Fill the row's next place with the text that spans into it from above, or leave it empty."""
        text, _ = self._from_above.get(len(self._row), ("", 0))
        self._totals.repeated_characters += len(text)
        self._row.append(text)

    def _pack(self) -> None:
        """Move the finished rows into a batch."""
        if self._rows:
            self.batches.append(row_batch(self._rows))
            self._rows = []


def _span(attribute: str | None) -> int:
    """Return the number in a colspan or rowspan attribute, or 1 if it has none."""
    found = _SPAN.match(attribute or "")
    return int(found[1]) if found else 1


class TableCollector:
    """The target of lxml's parser, which calls `start`, `data`, `end` and at last `close`."""

    def __init__(self, limits: Limits) -> None:
        self._totals = _Totals(limits)
        self._tables: list[HtmlTable] = []
        self._open: list[HtmlTable] = []  # a table may lie within a cell of another
        self._depth = 0
        self._unshown_depth: int | None = None  # the depth of the open tag whose text is not shown

    @property
    def is_in_row(self) -> bool:
        """True if a row has begun and not ended. At the end of a file, that means that it is cut short."""
        return any(table.is_in_row for table in self._open[-1:])

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        """Take note of an opening tag."""
        self._depth += 1
        if self._depth > _DEEPEST:
            raise Unreadable(f"The web page is nested too deeply to be read. {SAVE_AS}")
        if self._unshown_depth is not None:
            return
        if tag == "table":
            self._open.append(HtmlTable(self._totals))
            self._tables.append(self._open[-1])
            check_objects(len(self._tables) * _OBJECTS_PER_TABLE, self._totals.limits)
        elif self._open:
            self._start_within(self._open[-1], tag, attributes)

    def _start_within(self, table: HtmlTable, tag: str, attributes: Mapping[str, str]) -> None:
        """Take note of an opening tag within a table."""
        if tag in ("td", "th"):
            table.start_cell(tag, attributes)
        elif tag == "tr":
            table.end_row()
            table.is_in_row = True
        elif tag in _SECTIONS:
            table.start_section(is_foot=tag == "tfoot")
        elif tag == "caption":
            table.end_row()
            table.text = []
        elif table.text is None:
            return
        elif tag in _UNSHOWN or _HIDDEN.search(attributes.get("style", "")):
            self._unshown_depth = self._depth
        elif tag in _BREAKS:
            table.text.append(" ")
        elif tag == "sup" and table.text and table.text[-1][-1:].isdigit():
            table.text.append(_RAISED)

    def data(self, text: str) -> None:
        """Add a piece of text to the open cell, if there is one."""
        if self._open and self._unshown_depth is None and (pieces := self._open[-1].text) is not None:
            pieces.append(text)
            self._open[-1].characters += len(text)
            if self._open[-1].characters > _LONGEST_CELL:
                raise TooLarge(f"A cell has more than the limit of {_LONGEST_CELL:,} characters. {SAVE_AS}")

    def end(self, tag: str) -> None:
        """Take note of a closing tag. The parser also reports those that the page leaves out."""
        self._depth -= 1
        if self._unshown_depth is not None:
            if self._depth < self._unshown_depth:
                self._unshown_depth = None
            return
        if not self._open:
            return
        table = self._open[-1]
        if tag in ("td", "th"):
            table.end_cell()
        elif tag == "tr":
            table.end_row()
        elif tag in _SECTIONS:
            table.start_section(is_foot=False)
        elif tag == "caption":
            table.caption = table.take_text()
        elif tag == "table":
            self._open.pop().finish()
        elif tag in _BREAKS and table.text is not None:
            table.text.append(" ")

    def close(self) -> list[HtmlTable]:
        """Return the page's tables in their order."""
        return self._tables
