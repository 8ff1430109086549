"""A table to export, as blocks of rows so that a million of them need little memory."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from pca_core.arrays import Matrix, row_blocks

BLOCK_CELLS = 500_000


@dataclass(frozen=True)
class Sheet:
    leading: pd.DataFrame  # what each row is: names, groups
    headers: list[str]  # of the numbers
    numbers: Callable[[slice], Matrix]
    shares: tuple[int, ...] = ()  # those of the numbers that read best as percentages

    @property
    def header(self) -> list[str]:
        return [*map(str, self.leading.columns), *self.headers]

    def blocks(self) -> Iterable[slice]:
        return row_blocks(len(self.leading), len(self.header), cells=BLOCK_CELLS)

    def rows(self, block: slice) -> Iterator[list[Any]]:
        leading = self.leading.iloc[block].itertuples(index=False, name=None)
        for names, numbers in zip(leading, self.numbers(block).tolist(), strict=True):
            yield [*names, *numbers]
