"""What a workbook says of a sheet's cells besides their values, which is all that calamine gives."""

import re
from dataclasses import dataclass, field
from string import ascii_uppercase

import numpy as np
from numpy.typing import NDArray

Spans = list[tuple[int, int]]  # of rows or columns: start and stop, counted from 0 at A1
Cells = NDArray[np.int64]  # cells × 2: the row and the column of each, counted from 0 at A1

BUILT_IN_PERCENT_FORMATS = (9, 10)  # the ids of 0% and 0.00%, in xls and xlsx alike
# Quoted text, a colour or condition in brackets, and a character to escape, repeat or leave blank.
_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\*_].')


def as_cells(places: list[tuple[int, int]] | None = None) -> Cells:
    return np.array(places or [], np.int64).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class SheetFacts:
    hidden_rows: Spans = field(default_factory=list)
    hidden_columns: Spans = field(default_factory=list)
    percentages: Cells = field(default_factory=as_cells)  # shown as a hundred times their value
    uncomputed: Cells = field(default_factory=as_cells)  # formulas without a saved result


def column_letters(column: int) -> str:
    """Return the name that a spreadsheet gives to a column: A for 0, and AA for 26."""
    before, last = divmod(column, len(ascii_uppercase))
    return (column_letters(before - 1) if before else "") + ascii_uppercase[last]


def is_percent_format(code: str) -> bool:
    """Return True if a number format multiplies by 100, as 0.0% does and 0.0"%" does not."""
    return "%" in _LITERAL.sub("", code)
