"""The top left corner of a file as it is split, for an owner who corrects its reading."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pca_dashboard.errors import UserError
from pca_dashboard.limits import MB, Limits
from pca_dashboard.reading.cells.grid import read_grid
from pca_dashboard.reading.formats.input_file import RowBatch
from pca_dashboard.reading.opening import Opener
from pca_dashboard.reading.structure.layout import find_layout
from pca_dashboard.table import Reading

_SIZE = 30  # the number of rows that are shown, and of cells in each
_LONGEST_CELL = 200  # characters
_UNPACKED_BYTES = 4 * MB  # only this much of a packed text file is unpacked


@dataclass(frozen=True)
class RawPreview:
    """The first cells of a file as text, and the options with which they were split."""

    rows: list[list[str]]  # the file's first rows, padded to one length; none if it cannot be split
    used: Reading  # the options, filled in as far as the reader got
    sheets: list[str]
    options: list[str]  # the reading options that apply to the file's format; none for a picture


def raw_preview(path: Path, reading: Reading, *, limits: Limits = Limits()) -> RawPreview:  # noqa: B008 (frozen)
    """Return a file's preview. No file is refused: an option that cannot be found out stays as asked."""
    batches: list[RowBatch] = []
    with tempfile.TemporaryDirectory(dir=path.parent) as folder, np.errstate(all="ignore"):
        opener = Opener(Path(folder), limits, enough=_UNPACKED_BYTES)
        with suppress(UserError):
            input_file = opener.open(path, reading)
            reading = input_file.used
            with suppress(UserError):  # the rows before a fault are shown all the same
                batches.extend(input_file.head())
            start = replace(input_file, read=lambda _: ((batch, 1.0) for batch in batches))
            reading = find_layout(read_grid(start, Path(folder), limits), reading).fill_in(reading)
    rows = [row.values[:_SIZE].to_pylist() for batch in batches for row in batch[:_SIZE]][:_SIZE]
    width = max(map(len, rows), default=0)
    rows = [[cell[:_LONGEST_CELL] for cell in row] + [""] * (width - len(row)) for row in rows]
    return RawPreview(rows, reading, opener.sheets, sorted(opener.options))
