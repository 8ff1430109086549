"""Text to rows of cells: CSV, TSV and columns set apart by blanks.

The CSV readers of pandas and Arrow need rows of one length, which titles, footers and triangles do not have.
"""

import csv
import re
import unicodedata
from _csv import Reader
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice, repeat
from pathlib import Path
from typing import BinaryIO, TextIO, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.errors import TooLarge, Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.reading.arrays import matches
from pca_dashboard.reading.formats.aligned import split_aligned
from pca_dashboard.reading.formats.encoding import choose_encoding
from pca_dashboard.reading.formats.input_file import Decimal, InputFile, RowBatch, RowBatches, row_batch
from pca_dashboard.reading.formats.refusals import SAVE_AS
from pca_dashboard.reading.formats.separator import choose_separator
from pca_dashboard.table import Reading

_PIECE = 1 << 20  # characters that are split at a time
_LONGEST_CELL = 200  # characters, on average over a line with the most columns allowed
_LONGEST_QUOTATION = 10 * _PIECE  # characters
_END = "\0"  # a line that no text holds, to tell whether the last quotation was closed

csv.field_size_limit(_LONGEST_QUOTATION + 2 * _PIECE)


def open_text(path: Path, reading: Reading, limits: Limits) -> InputFile:
    encoding, size = choose_encoding(path, reading.encoding), path.stat().st_size
    with path.open(encoding=encoding.codec_info.name, errors="replace") as file:
        _refuse_binary(file.read(4000))
        file.seek(0)
        head = "".join(islice(_pieces(file, limits), 2))
    separator = reading.separator or choose_separator(head.split("\n")[reading.skip or 0 :])
    if separator in '"\r\n\0':
        raise Unreadable("A quotation mark or a line break cannot be the separator. Choose another one.")

    def read(_: Decimal) -> RowBatches:
        if size <= _PIECE and (rows := split_aligned(_tidy(head, separator), separator)):
            yield row_batch(rows), 1.0
            return
        with path.open(encoding=encoding.codec_info.name, errors="replace") as file:
            for batch in _split(_pieces(file, limits), separator):
                yield batch, cast(BinaryIO, file.buffer).tell() / size

    chosen = {"encoding": encoding.name, "separator": separator, "sheet": None}
    return InputFile(read, reading.model_copy(update=chosen), _sample(head, separator))


def _refuse_binary(text: str) -> None:
    if len(re.findall("[\1-\x08\x0e-\x19]", text)) > 0.02 * len(text):
        raise Unreadable(f"The file holds binary data, not a table. {SAVE_AS}")
    if text.count("\0") > 0.3 * len(text):
        raise Unreadable(
            "The file holds binary data, or text in UTF-16 without its usual first bytes. "
            "Choose UTF-16 as the encoding, or save the table as CSV or xlsx."
        )


def _pieces(file: TextIO, limits: Limits) -> Iterator[str]:
    """The text in pieces that end with a line, with accents composed so that equal names compare equal."""
    longest = max(_LONGEST_CELL * limits.columns, _PIECE)
    while text := file.read(_PIECE):
        text += file.readline(longest)
        if len(text) >= _PIECE + longest:
            raise TooLarge(
                f"A line is too long for a table within the limit of {limits.columns:,} columns. "
                "Check that each row is on a line of its own."
            )
        for mark in "\0\x1a\ufeff":  # padding, DOS's end of file, and byte-order marks
            text = text.replace(mark, "") if mark in text else text
        yield unicodedata.normalize("NFC", text if text.endswith("\n") else text + "\n")


def _tidy(text: str, separator: str) -> str:
    if separator != " ":
        return text
    text = text.replace("\u3000", " ")  # the blank of Japanese and Chinese keyboards
    # NumPy and gnuplot write the header as a comment, "# x y z". The mark must not count as a name.
    return re.sub(r"(?m)^# +", "#", text) if "#" in text else text


def _sample(head: str, separator: str) -> list[list[str]]:
    """Some rows from all over the start of the file, roughly split."""
    lines = head.split("\n")
    lines = [*lines[1:3], *lines[:: max(len(head) // 60_000, 1)]]
    return [[cell.strip() for cell in next(_records([line[:20_000]], separator), [])] for line in lines]


def _records(lines: Iterable[str], separator: str, *, strict: bool = False) -> Reader:
    if separator == " ":
        lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _split(pieces: Iterator[str], separator: str) -> Iterator[RowBatch]:
    """The rows before a faulty quotation are still given, for the preview."""
    done, rest = 0, ""
    for piece, batch in _split_in_pairs(pieces, separator):
        text = rest + piece
        if rest or batch is None:
            batch, rest = _split_quoted(text, separator)
        if not text.isascii() or any(blank in text for blank in ' \t"'.replace(separator, "")):
            batch = pa.ListArray.from_arrays(batch.offsets, pc.utf8_trim_whitespace(batch.values))
        done += len(batch)
        yield batch
        if len(rest) > _LONGEST_QUOTATION:
            break
    if rest:
        where = (
            f"within {_LONGEST_QUOTATION // _PIECE} million characters"
            if len(rest) > _LONGEST_QUOTATION
            else "in its cell"
        )
        raise Unreadable(
            f'Row {done + 1:,} opens a quotation mark (") that is not closed {where}. '
            "Remove or close it and upload the file again."
        )


def _split_in_pairs(pieces: Iterator[str], separator: str) -> Iterator[tuple[str, RowBatch | None]]:
    """Each piece with its plain split. Arrow lets go of the interpreter, so two are split at a time."""
    with ThreadPoolExecutor(2) as pool:
        while texts := [_tidy(piece, separator) for piece in islice(pieces, 2)]:
            yield from zip(texts, pool.map(_split_plain, texts, repeat(separator)), strict=False)


def _split_plain(text: str, separator: str) -> RowBatch | None:
    """Split at every separator, several times faster than `csv`. None if a quotation forbids that."""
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
    """The rows up to the first quotation that is faulty or still open, and the text from there on."""
    lines = [line + "\n" for line in text.split("\n")[:-1]]
    records, rows, start = _records([*lines, _END], separator), [], 0
    with suppress(csv.Error):
        for row in records:
            if records.line_num > len(lines):
                break
            if len(own := lines[start : records.line_num]) > 1:
                # A stray mark swallows whole rows: it fails a strict reading, or each line is a full row.
                list(_records(own, separator, strict=True))
                if len(row) > 2 and all(line.count(separator) == len(row) - 1 for line in own):
                    break
            rows.append(row)
            start = records.line_num
    return row_batch(rows), "".join(lines[start:])
