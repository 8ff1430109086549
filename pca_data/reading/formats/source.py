"""What every format is turned into: rows of text cells, a batch at a time."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal

import pyarrow as pa

from pca_data.errors import UserError
from pca_data.reading.arrays import Indices
from pca_data.table import Reading

RowBatch = Any  # an Arrow list<string> array: an entry for each row, as long as the row is
RowBatches = Generator[tuple[RowBatch, float], None, None]  # each with the share of the file read so far
Decimal = Literal[".", ","]


@dataclass(frozen=True)
class Source:
    read: Callable[[Decimal], RowBatches]  # a workbook writes its true numbers with this decimal mark
    used: Reading  # with the encoding, separator and sheet filled in, where they apply
    typed: list[list[str]] = field(default_factory=list)  # some rows to tell the decimal mark by
    first_row: int = 1  # the number by which the user's editor knows the first row
    hidden: Callable[[], tuple[Indices, Indices]] | None = None  # rows and columns that the sheet hides

    def batches(self) -> closing[RowBatches]:
        """To use in `with`: Windows cannot remove a file that a reader left open half-way."""
        return closing(self.read(self.used.decimal or "."))

    def head(self) -> list[RowBatch]:
        """The batches that hold the first few hundred rows, or those before a fault."""
        found: list[RowBatch] = []
        with suppress(UserError), self.batches() as batches:
            for batch, _ in islice(batches, 4):
                found.append(batch)
                if sum(map(len, found)) > 300:
                    break
        return found


def row_batch(rows: Sequence[Sequence[str]]) -> RowBatch:
    return pa.array(rows, pa.list_(pa.string()))
