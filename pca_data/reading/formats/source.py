"""What every format is turned into: rows of text cells, a block at a time."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from pca_data.table import Reading

Block = Any  # an Arrow list<string> array: an entry for each row, as long as the row is
Blocks = Generator[tuple[Block, float], None, None]  # each with the share of the file read so far
Strings = Any  # an Arrow string array


@dataclass(frozen=True)
class Hidden:
    """The positions, among a source's rows and columns, of those that its spreadsheet does not show."""

    rows: np.ndarray
    columns: np.ndarray


@dataclass(frozen=True)
class Source:
    blocks: Callable[[], Blocks]
    used: Reading  # with the encoding, separator, decimal mark and sheet filled in, where they apply
    sheets: list[str] = field(default_factory=list)
    first_row: int = 1  # the number by which the user's editor knows the first row
    hidden: Callable[[], Hidden] | None = None


def block_of(rows: Sequence[Sequence[str]]) -> Block:
    return pa.array(rows, pa.list_(pa.string()))
