"""A result laid out for a file: columns of labels, then numbers, which come a block of rows at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Indices, Mask, Matrix, row_blocks
from pca_dashboard.results.labelled import EVERY_ROW, SampleTable

BLOCK_CELLS = 500_000
# The headings of the two columns that tell imputed values from measured ones.
MEASURED_SHARE = "Measured share"
ESTIMATED_CELLS = "Estimated cells"


@dataclass(frozen=True)
class Sheet:
    """A table as a CSV file, a workbook or the report sets it out."""

    leading: pd.DataFrame  # the columns that say what each row is, such as names and groups
    headers: list[str]  # of the columns of numbers
    numbers: Callable[[slice], Matrix]  # gives a block of rows
    shares: tuple[int, ...] = ()  # the columns of numbers that read best as percentages
    estimated: Mask | None = None  # the numbers that were not measured; a last column then names them

    @classmethod
    def of_frame(cls, frame: pd.DataFrame, shares: tuple[int, ...] = ()) -> "Sheet":
        """Return the sheet of a pandas table, whose index becomes the leading columns."""
        values = frame.to_numpy(np.float64)
        return cls(frame.index.to_frame(index=False), list(frame.columns), values.__getitem__, shares)

    @classmethod
    def of_values(cls, table: SampleTable) -> "Sheet":
        """Return the sheet of samples' values of the variables, in which each imputed cell is named."""
        return cls(table.samples.described(), table.headers, table.numbers, estimated=table.estimated)

    @classmethod
    def of_samples(cls, table: SampleTable) -> "Sheet":
        """Return the sheet of a result about samples. If any had a gap, it ends with the measured shares."""
        sheet = cls(table.samples.described(), table.headers, table.numbers)
        measured = table.samples.measured_shares()
        if (measured == 1).all():
            return sheet
        numbers = table.numbers
        return replace(
            sheet,
            headers=[*table.headers, MEASURED_SHARE],
            numbers=lambda block: np.column_stack([numbers(block), measured[block]]),
            shares=(len(table.headers),),
        )

    @property
    def header(self) -> list[str]:
        """The headings of all the columns, from left to right."""
        header = [*map(str, self.leading.columns), *self.headers]
        return header if self.estimated is None else [*header, ESTIMATED_CELLS]

    def blocks(self) -> Iterable[slice]:
        """Return slices that cover the rows, each of which is small enough to be held as text."""
        return row_blocks(len(self.leading), len(self.header), cells=BLOCK_CELLS)

    def trailing(self, block: slice) -> list[list[str]]:
        """Return the columns of text after the numbers: none, or the names of each row's imputed cells."""
        if self.estimated is None:
            return []
        estimated = self.estimated[block]
        names = pa.array(self.headers, pa.large_string()).take(np.nonzero(estimated)[1])
        by_row = pa.LargeListArray.from_arrays(np.append(0, estimated.sum(axis=1).cumsum()), names)
        return [pc.binary_join(by_row, pa.scalar("; ", pa.large_string())).to_pylist()]

    def rows(self, block: slice) -> Iterator[list[Any]]:
        """Yield each row of a block as a list with a cell for each column of the header."""
        leading = self.leading.iloc[block].itertuples(index=False, name=None)
        parts = zip(leading, self.numbers(block).tolist(), *self.trailing(block), strict=True)
        for names, numbers, *trailing in parts:
            yield [*names, *numbers, *trailing]

    def take(self, order: Indices) -> "Sheet":
        """Return a sheet of these rows, in this order. It computes all the numbers at once."""
        return replace(
            self,
            leading=self.leading.iloc[order],
            numbers=self.numbers(EVERY_ROW)[order].__getitem__,
            estimated=None if self.estimated is None else self.estimated[order],
        )
