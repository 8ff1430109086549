"""The form into which every format is turned: rows of text cells, a batch at a time."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal

import pyarrow as pa

from pca_dashboard.notices import Notice
from pca_dashboard.reading.arrays import Indices
from pca_dashboard.table import Reading

# An Arrow array of type list<string>, with one list of cells for each row. The rows may differ in length.
RowBatch = Any
# Batches of rows, each with the share of the file that has been read so far.
RowBatches = Generator[tuple[RowBatch, float], None, None]
Decimal = Literal[".", ","]
# What a file may declare a column of numbers to be, other than a measurement.
Meaning = Literal["year", "code", "weight"]

# The preview and the choice of a sheet need only the top of a file. Reading stops once it has more than this
# many rows or, in a wide table whose batches hold few rows, this many batches.
_HEAD_ROWS = 300
_HEAD_BATCHES = 4


@dataclass(frozen=True)
class InputFile:
    """A file, or one sheet of it, that is ready to be read as rows of text.

    Attributes:
        read: Yields the rows from the start. A workbook writes its numeric cells with the given decimal mark.
        used: The reading options, with the encoding, separator and sheet filled in where they apply.
        typed: Some rows as they were typed, from which the decimal mark is chosen.
        first_row: The number by which the user's editor knows the first row.
        hidden: Returns the positions of the rows and of the columns that a sheet hides. It is None for a file
            that is not a workbook.
        descriptions: The labels that the file has for its columns, by column name.
        meanings: What the file declares its columns to be, by column name.
        notices: What the owner is to be told of the file's columns.
        may_be_swapped: True if the format leaves it open which side of the table became the rows.
    """

    read: Callable[[Decimal], RowBatches]
    used: Reading
    typed: list[list[str]] = field(default_factory=list)
    first_row: int = 1
    hidden: Callable[[], tuple[Indices, Indices]] | None = None
    descriptions: dict[str, str] = field(default_factory=dict)
    meanings: dict[str, Meaning] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    may_be_swapped: bool = False

    def batches(self) -> closing[RowBatches]:
        """Return the batches of rows, for use in a `with` statement.

        The statement closes the file. Windows cannot remove a file that a reader has left open half-way.
        """
        return closing(self.read(self.used.decimal or "."))

    def head(self) -> Iterator[RowBatch]:
        """Yield the batches that hold the first few hundred rows.

        A fault in the file is raised only after the rows before it.
        """
        rows = 0
        with self.batches() as batches:
            for batch, share in islice(batches, _HEAD_BATCHES):
                yield batch
                rows += len(batch)
                # At the end of the file, go on: an open quotation is reported only after the last batch.
                if rows > _HEAD_ROWS and share < 1:
                    break


def row_batch(rows: Sequence[Sequence[str]]) -> RowBatch:
    """Return these rows of text as a batch."""
    return pa.array(rows, pa.list_(pa.string()))
