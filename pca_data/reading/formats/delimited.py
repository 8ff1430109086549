"""Text to rows of cells: CSV, TSV and columns set apart by blanks."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_data.errors import TooLarge, Unreadable
from pca_data.limits import Limits
from pca_data.reading.cells.numbers import choose_decimal, flags, matches
from pca_data.reading.formats.aligned import split_aligned
from pca_data.reading.formats.encoding import CHUNK, choose_encoding, decode
from pca_data.reading.formats.file_type import SAVE_AS
from pca_data.reading.formats.separator import choose_separator
from pca_data.reading.formats.size_limits import check_cells
from pca_data.reading.formats.source import Block, Blocks, Source, block_of
from pca_data.table import Reading

if TYPE_CHECKING:
    from _csv import Reader

_LONGEST_CELL = 200  # characters, on average over a line with the most columns allowed
_END = "\0"  # a line that no text holds, to tell whether the last quotation was closed


def open_text(path: Path, reading: Reading, limits: Limits) -> Source:
    encoding = choose_encoding(path, reading)
    _refuse_binary(next(decode(path, encoding), "")[:4000])
    head = "".join(islice(_whole_lines(decode(path, encoding), limits), 2))
    separator = reading.separator or choose_separator(head.split("\n")[reading.skip or 0 :])
    if separator in '"\r\n\0':
        raise Unreadable("A quotation mark or a line break cannot be the separator. Choose another one.")
    size = max(path.stat().st_size, 1)

    def blocks() -> Blocks:
        if size <= CHUNK and (rows := split_aligned(_tidy(head, separator), separator)):
            yield block_of(rows), 1.0
            return
        splitter, done = _Splitter(separator), 0
        for text in _whole_lines(decode(path, encoding), limits):
            done += CHUNK
            yield splitter.split(_tidy(text, separator)), min(done / size, 1.0)
            if done == CHUNK and size > limits.cells:
                _count_cells(decode(path, encoding), separator, limits)
        splitter.finish()

    decimal = reading.decimal or choose_decimal(_sample(head, separator), separator)
    chosen = {"encoding": encoding, "separator": separator, "decimal": decimal, "sheet": None}
    return Source(blocks, reading.model_copy(update=chosen))


def _refuse_binary(text: str) -> None:
    if len(re.findall("[\1-\x08\x0e-\x19]", text)) > 0.02 * len(text):
        raise Unreadable(f"The file holds binary data, not a table. {SAVE_AS}")
    if text.count("\0") > 0.3 * len(text):
        raise Unreadable(
            "The file holds binary data, or text in UTF-16 without its usual first bytes. "
            "Choose UTF-16 as the encoding, or save the table as CSV or xlsx."
        )


def _whole_lines(pieces: Iterable[str], limits: Limits) -> Iterator[str]:
    """The same text in pieces that end with a line, and with one kind of line end."""
    rest = ""
    for piece in pieces:
        text = rest + piece
        for mark in "\0\x1a\ufeff":  # padding, DOS's end of file, and the start of a file that was appended
            text = text.replace(mark, "") if mark in text else text
        held = "\r" if text.endswith("\r") else ""  # its \n may open the next piece
        if "\r" in text:
            text = text.removesuffix(held).replace("\r\n", "\n").replace("\r", "\n")
        end = text.rfind("\n") + 1
        rest = text[end:] + held
        if len(rest) > max(_LONGEST_CELL * limits.columns, CHUNK):
            raise TooLarge(
                f"A line is too long for a table within the limit of {limits.columns:,} columns. "
                "Check that each row is on a line of its own."
            )
        if end:
            yield text[:end]
    if rest:
        yield rest.removesuffix("\r") + "\n"


def _tidy(text: str, separator: str) -> str:
    if separator != " ":
        return text
    text = text.replace("\u3000", " ")  # the blank of Japanese and Chinese keyboards
    # NumPy and gnuplot write the header as a comment, "# x y z". The mark must not count as a name.
    return re.sub(r"(?m)^# +", "#", text) if "#" in text else text


def _sample(head: str, separator: str) -> list[list[str]]:
    """Some rows from all over the start of the file, roughly split."""
    lines = head.split("\n")
    step = max(len(head) // 60_000, 1)
    return [_cells(line[:20_000], separator) for line in [*lines[1:3], *lines[::step]]]


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(_records([line], separator), [])]


def _records(lines: Iterable[str], separator: str, *, strict: bool = False) -> "Reader":
    if separator == " ":
        lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _count_cells(pieces: Iterable[str], separator: str, limits: Limits) -> None:
    """Refuse a file with too many cells in a fraction of the time that splitting it would take."""
    count, inside = -limits.columns, 0  # the header does not count
    for piece in pieces:
        parts = piece.split('"')
        outside = np.frombuffer("".join(parts[inside::2]).encode(), np.uint8)
        inside = (inside + len(parts) - 1) % 2
        ends = (outside == ord(separator)) | (outside == ord("\n"))
        count += int(np.count_nonzero(ends[1:] & ~ends[:-1]))
        check_cells(count, limits)


@dataclass
class _Splitter:
    """Splits pieces of text. A quotation that is open at the end of one is carried into the next."""

    separator: str
    rows_done: int = 0
    carried: str = ""
    broken: bool = False  # the rows before a faulty quotation are still given, for the preview

    def split(self, text: str) -> Block:
        if self.broken:
            self.finish()
        text, self.carried = self.carried + text, ""
        block = self._split_plain(text)
        if block is None:
            block = block_of(self._split_quoted(text))
        self.rows_done += len(block)
        if text.isascii() and not any(blank in text for blank in ' \t"'.replace(self.separator, "")):
            return block
        return pa.ListArray.from_arrays(block.offsets, pc.utf8_trim_whitespace(block.values))

    def finish(self) -> None:
        if self.carried or self.broken:
            raise Unreadable(
                f'Row {self.rows_done + 1:,} opens a quotation mark (") that is not closed in its cell. '
                "Remove or close it and upload the file again."
            )

    def _split_plain(self, text: str) -> Block | None:
        """Split at every separator, which is several times faster. None if a quotation forbids that."""
        lines = pc.split_pattern(pa.array([text[:-1]], pa.string()), "\n").values
        if self.separator == " ":
            block = pc.ascii_split_whitespace(pc.utf8_trim_whitespace(lines))
        else:
            block = pc.split_pattern(lines, self.separator)
        if '"' not in text:
            return block
        cells = pc.utf8_trim_whitespace(block.values)
        opened = flags(pc.starts_with(cells, '"'))
        if not matches(cells.filter(opened), '"[^"]*"').all():
            return None
        unquoted = pc.replace_with_mask(cells, opened, pc.ascii_trim(cells.filter(opened), '"'))
        return pa.ListArray.from_arrays(block.offsets, unquoted)

    def _split_quoted(self, text: str) -> list[list[str]]:
        lines = [line + "\n" for line in text.split("\n")[:-1]]
        rows: list[list[str]] = []
        records, start = _records([*lines, _END], self.separator), 0
        try:
            for row in records:
                if records.line_num > len(lines):
                    self.carried = "".join(lines[start:])
                    break
                if records.line_num > start + 1:
                    self._check_line_breaks(lines[start : records.line_num], len(row))
                rows.append(row)
                start = records.line_num
        except csv.Error:
            self.broken = True
        return rows

    def _check_line_breaks(self, lines: list[str], width: int) -> None:
        """Tell a cell with line breaks from a stray quotation mark that swallowed whole rows."""
        list(_records(lines, self.separator, strict=True))
        if width > 2 and all(line.count(self.separator) == width - 1 for line in lines):
            raise csv.Error
