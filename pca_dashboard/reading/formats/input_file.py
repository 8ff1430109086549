"""What every format is turned into: rows of text cells, a batch at a time."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal

import pyarrow as pa

from pca_dashboard.reading.arrays import Indices
from pca_dashboard.table import Reading

RowBatch = Any  # an Arrow list<string> array: an entry for each row, as long as the row is
RowBatches = Generator[tuple[RowBatch, float], None, None]  # each with the share of the file read so far
Decimal = Literal[".", ","]
# What a file may declare a column of numbers to be, other than a measurement.
Meaning = Literal["year", "code", "weight"]


@dataclass(frozen=True)
class InputFile:
    read: Callable[[Decimal], RowBatches]  # a workbook writes its true numbers with this decimal mark
    used: Reading  # with the encoding, separator and sheet filled in, where they apply
    typed: list[list[str]] = field(default_factory=list)  # some rows to tell the decimal mark by
    first_row: int = 1  # the number by which the user's editor knows the first row
    hidden: Callable[[], tuple[Indices, Indices]] | None = None  # rows and columns that the sheet hides
    descriptions: dict[str, str] = field(default_factory=dict)  # the labels that a file has for its columns
    meanings: dict[str, Meaning] = field(default_factory=dict)  # by name

    def batches(self) -> closing[RowBatches]:
        """To use in `with`: Windows cannot remove a file that a reader left open half-way."""
        return closing(self.read(self.used.decimal or "."))

    def head(self) -> Iterator[RowBatch]:
        """The batches that hold the first few hundred rows. A fault is raised after the rows before it."""
        rows = 0
        with self.batches() as batches:
            for batch, share in islice(batches, 4):
                yield batch
                rows += len(batch)
                if rows > 300 and share < 1:  # an open quotation shows only after the last batch
                    break


def row_batch(rows: Sequence[Sequence[str]]) -> RowBatch:
    return pa.array(rows, pa.list_(pa.string()))
