"""Splitting text into rows of cells: CSV, TSV and columns that are separated by blanks.

The CSV readers of pandas and Arrow need rows of one length, which files with titles, footers or triangles of
distances do not have.
"""

import csv
import re
import unicodedata
from _csv import Reader
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TextIO, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.errors import TooLarge, Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.reading.arrays import matches
from pca_dashboard.reading.formats.aligned import split_aligned
from pca_dashboard.reading.formats.chosen_lines import chosen_lines
from pca_dashboard.reading.formats.encoding import choose_encoding
from pca_dashboard.reading.formats.input_file import Decimal, InputFile, RowBatch, RowBatches, row_batch
from pca_dashboard.reading.formats.refusals import SAVE_AS
from pca_dashboard.reading.formats.separator import choose_separator
from pca_dashboard.table import Reading

_PIECE = 1 << 20  # how many characters are split at a time: about a million
_THREADS = 2  # how many pieces are split at once
_HEAD_PIECES = 2  # how many pieces are examined to choose the separator and the decimal mark
# A line may have this many characters for each column that the limits allow. The bound keeps a file without
# line breaks from being held in memory whole.
_CHARACTERS_PER_COLUMN = 200
# The most characters in a quoted cell. A remark of several million is read, but a quotation mark that is
# never closed does not swallow the whole of a large file.
_LONGEST_QUOTATION = 10 * _PIECE
# A quoted cell may hold line breaks. It is taken for a stray quotation mark if each of its lines has as many
# separators as a full row. With two columns, a single comma in each line of a remark would be enough for
# that.
_FEWEST_CELLS_TO_DOUBT_QUOTATION = 3
_END = "\0"  # a line that no text holds, which shows whether the last quotation was closed
_CLOSE_QUOTATION = "Remove or close it and upload the file again."

# Binary data is recognised by the first characters of the file. The shares are rules of thumb.
_CHARACTERS_EXAMINED = 4000
_CONTROL_CHARACTER = re.compile("[\1-\x08\x0e-\x19]")  # tabs, line breaks and the escape are ordinary text
_MOST_CONTROL_SHARE = 0.02  # in arbitrary bytes, 8% are such characters
_MOST_NULL_SHARE = 0.3  # in UTF-16 without a byte-order mark, half of the bytes of Latin text are null

# The decimal mark is chosen from about this many characters, in lines spread over the head of the file.
_SAMPLE_CHARACTERS = 60_000
# Only so many characters of each line count, which saves time on a table with thousands of columns.
_SAMPLE_LINE_CHARACTERS = 20_000

csv.field_size_limit(_LONGEST_QUOTATION + 2 * _PIECE)


def open_text(path: Path, reading: Reading, limits: Limits) -> InputFile:
    """Open a text file, and choose its encoding and separator unless `reading` gives them."""
    encoding = choose_encoding(path, reading.encoding)
    size = path.stat().st_size
    with path.open(encoding=encoding.codec_info.name, errors="replace") as file:
        _refuse_binary(file.read(_CHARACTERS_EXAMINED))
        file.seek(0)
        head = "".join(islice(_pieces(file, limits), _HEAD_PIECES))
    lines = head.split("\n")
    # The header shows the separator too, and it lies above the first row.
    with_header = chosen_lines(lines, reading.model_copy(update={"first_row": None}))
    separator = reading.separator or choose_separator(with_header)
    if separator in '"\r\n\0':
        raise Unreadable("A quotation mark or a line break cannot be the separator. Choose another one.")

    def read(_: Decimal) -> RowBatches:
        if size <= _PIECE and (rows := split_aligned(_tidy_blanks(head, separator), separator)):
            yield row_batch(rows), 1.0
            return
        with path.open(encoding=encoding.codec_info.name, errors="replace") as file:
            for batch in _split(_pieces(file, limits), separator, reading.last_row):
                yield batch, cast(BinaryIO, file.buffer).tell() / size

    chosen = {"encoding": encoding.name, "separator": separator, "sheet": None}
    typed = _sample_rows(chosen_lines(lines, reading), separator)
    return InputFile(read, reading.model_copy(update=chosen), typed)


def _refuse_binary(text: str) -> None:
    """Raise `Unreadable` if the start of a file has too many control characters or nulls to be text."""
    if len(_CONTROL_CHARACTER.findall(text)) > _MOST_CONTROL_SHARE * len(text):
        raise Unreadable(f"The file holds binary data, not a table. {SAVE_AS}")
    if text.count("\0") > _MOST_NULL_SHARE * len(text):
        raise Unreadable(
            "The file holds binary data, or text in UTF-16 without its usual first bytes. "
            "Choose UTF-16 as the encoding, or save the table as CSV or xlsx."
        )


def _pieces(file: TextIO, limits: Limits) -> Iterator[str]:
    """Yield the text in pieces that each end with a line break.

    Accents are composed with their letters, so that names which look equal also compare equal.
    """
    longest = max(_CHARACTERS_PER_COLUMN * limits.columns, _PIECE)
    while text := file.read(_PIECE):
        text += file.readline(longest)
        if len(text) >= _PIECE + longest:
            raise TooLarge(
                f"A line is too long for a table within the limit of {limits.columns:,} columns. "
                "Check that each row is on a line of its own."
            )
        for mark in "\0\x1a\ufeff":  # padding, DOS's end of file, and byte-order marks
            if mark in text:
                text = text.replace(mark, "")
        if not text.endswith("\n"):
            text += "\n"
        yield unicodedata.normalize("NFC", text)


def _tidy_blanks(text: str, separator: str) -> str:
    """Return the text with its blanks made regular, if blanks are the separator."""
    if separator != " ":
        return text
    text = text.replace("\u3000", " ")  # the blank of Japanese and Chinese keyboards
    # NumPy and gnuplot write the header as a comment, "# x y z". The mark must not count as a name.
    return re.sub(r"(?m)^# +", "#", text) if "#" in text else text


def _sample_rows(lines: list[str], separator: str) -> list[list[str]]:
    """Return some rows from all over the head of the file. Each line is split on its own."""
    step = max(sum(len(line) + 1 for line in lines) // _SAMPLE_CHARACTERS, 1)
    rows = []
    # The two lines under the first are always taken, since in a wide table the steps may find only the
    # header.
    for line in [*lines[1:3], *lines[::step]]:
        cells = next(_records([line[:_SAMPLE_LINE_CHARACTERS]], separator), [])
        rows.append([cell.strip() for cell in cells])
    return rows


def _records(lines: Iterable[str], separator: str, *, strict: bool = False) -> Reader:
    """Return a CSV reader of the lines. Where blanks are the separator, tabs count as blanks."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _split(pieces: Iterator[str], separator: str, last_row: int | None) -> Iterator[RowBatch]:
    """Yield a batch of rows for each piece of text.

    A faulty quotation raises `Unreadable`, but only after the rows before it, which the preview shows.
    One below the table's `last_row` merely ends the file.
    """
    done = 0
    rest = ""  # the text from the row of an open quotation onwards
    for piece, batch in _split_in_threads(pieces, separator):
        text = rest + piece
        if rest or batch is None:
            batch, rest = _split_quoted(text, separator)
        may_be_padded = not text.isascii() or any(mark in text for mark in ' \t"'.replace(separator, ""))
        if may_be_padded:
            batch = pa.ListArray.from_arrays(batch.offsets, pc.utf8_trim_whitespace(batch.values))
        done += len(batch)
        yield batch
        if rest and last_row and done >= last_row:
            return
        if len(rest) > _LONGEST_QUOTATION:
            raise Unreadable(
                f'Row {done + 1:,} opens a quotation mark (") that is not closed within '
                f"{_LONGEST_QUOTATION // _PIECE} million characters. {_CLOSE_QUOTATION}"
            )
    if rest:
        raise Unreadable(
            f'Row {done + 1:,} opens a quotation mark (") that is not closed in its cell. {_CLOSE_QUOTATION}'
        )


def _split_in_threads(pieces: Iterator[str], separator: str) -> Iterator[tuple[str, RowBatch | None]]:
    """Yield each piece with the result of `_split_plain`.

    Arrow releases the GIL, so threads split some pieces while the next one is read.
    """
    waiting: deque[tuple[str, Future[RowBatch | None]]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for piece in pieces:
            text = _tidy_blanks(piece, separator)
            waiting.append((text, pool.submit(_split_plain, text, separator)))
            if len(waiting) > _THREADS:
                text, split = waiting.popleft()
                yield text, split.result()
        for text, split in waiting:
            yield text, split.result()


def _split_plain(text: str, separator: str) -> RowBatch | None:
    """Split the text at every separator, which is several times faster than the `csv` module.

    Return None if a quoted cell holds a separator, a line break or a quotation mark, or is not closed.
    """
    lines = pc.split_pattern(pa.array([text[:-1]], pa.string()), "\n").values
    if separator == " ":
        batch = pc.ascii_split_whitespace(pc.utf8_trim_whitespace(lines))
    else:
        batch = pc.split_pattern(lines, separator)
    if '"' not in text:
        return batch
    cells = pc.utf8_trim_whitespace(batch.values)
    opened = np.asarray(pc.starts_with(cells, '"'))
    if not matches(cells.filter(opened), '"[^"]*"').all():
        return None
    unquoted = pc.replace_with_mask(cells, opened, pc.ascii_trim(cells.filter(opened), '"'))
    return pa.ListArray.from_arrays(batch.offsets, unquoted)


def _split_quoted(text: str, separator: str) -> tuple[RowBatch, str]:
    """Return the rows before the first quotation that is faulty or still open, and the remaining text."""
    lines = [line + "\n" for line in text.split("\n")[:-1]]
    records = _records([*lines, _END], separator)
    rows = []
    start = 0  # the first line that is in none of the rows yet
    with suppress(csv.Error):
        for row in records:
            if records.line_num > len(lines):
                break
            own_lines = lines[start : records.line_num]
            if len(own_lines) > 1:
                # A stray quotation mark swallows whole rows. Then either a strict reading raises csv.Error,
                # or each of the lines is a full row.
                list(_records(own_lines, separator, strict=True))
                are_full_rows = all(line.count(separator) == len(row) - 1 for line in own_lines)
                if are_full_rows and len(row) >= _FEWEST_CELLS_TO_DOUBT_QUOTATION:
                    break
            rows.append(row)
            start = records.line_num
    return row_batch(rows), "".join(lines[start:])
