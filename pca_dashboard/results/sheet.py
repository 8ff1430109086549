"""A table to export, as blocks of rows so that a million of them need little memory."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Mask, Matrix, Vector, row_blocks

BLOCK_CELLS = 500_000
MEASURED_SHARE, ESTIMATED_CELLS = "Measured share", "Estimated cells"  # headings


@dataclass(frozen=True)
class Sheet:
    leading: pd.DataFrame  # what each row is: names, groups
    headers: list[str]  # of the numbers
    numbers: Callable[[slice], Matrix]
    shares: tuple[int, ...] = ()  # those of the numbers that read best as percentages
    estimated: Mask | None = None  # the numbers that were not measured; a last column then names them

    @property
    def header(self) -> list[str]:
        header = [*map(str, self.leading.columns), *self.headers]
        return header if self.estimated is None else [*header, ESTIMATED_CELLS]

    def blocks(self) -> Iterable[slice]:
        return row_blocks(len(self.leading), len(self.header), cells=BLOCK_CELLS)

    def trailing(self, block: slice) -> list[list[str]]:
        """Return the columns of text after the numbers: none, or the names of each row's estimated cells."""
        if self.estimated is None:
            return []
        estimated = self.estimated[block]
        names = pa.array(self.headers, pa.large_string()).take(np.nonzero(estimated)[1])
        by_row = pa.LargeListArray.from_arrays(np.append(0, estimated.sum(axis=1).cumsum()), names)
        return [pc.binary_join(by_row, pa.scalar("; ", pa.large_string())).to_pylist()]

    def rows(self, block: slice) -> Iterator[list[Any]]:
        leading = self.leading.iloc[block].itertuples(index=False, name=None)
        parts = zip(leading, self.numbers(block).tolist(), *self.trailing(block), strict=True)
        for names, numbers, *trailing in parts:
            yield [*names, *numbers, *trailing]


def with_measured_shares(sheet: Sheet, shares: Vector) -> Sheet:
    """Return a sheet of samples with a last column of how much of each was measured, if any had a gap."""
    if (shares == 1).all():
        return sheet
    return replace(
        sheet,
        headers=[*sheet.headers, MEASURED_SHARE],
        numbers=lambda rows: np.column_stack([sheet.numbers(rows), shares[rows]]),
        shares=(*sheet.shares, len(sheet.headers)),
    )
