"""What a workbook says of a sheet's cells besides their values. calamine gives only the values."""

import re
from dataclasses import dataclass, field
from string import ascii_uppercase

import numpy as np
from numpy.typing import NDArray

Spans = list[tuple[int, int]]  # the start and stop of each run of rows or columns, counted from 0 at A1
Cells = NDArray[np.int64]  # cells × 2: the row and the column of each, counted from 0 at A1

BUILT_IN_PERCENT_FORMATS = (9, 10)  # the ids of 0% and 0.00%, in xls and xlsx alike
# The parts of a number format in which a percent sign does not multiply: quoted text ("%"), a colour or a
# condition in brackets, and a character that is escaped (\%), repeated (*%) or replaced by a blank (_%).
_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\*_].')


def as_cells(places: list[tuple[int, int]] | None = None) -> Cells:
    """Return pairs of a row and a column as an array of cells, which is empty if there are none."""
    return np.array(places or [], np.int64).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class SheetFacts:
    """The hidden rows and columns of a sheet, its percentages, and its formulas without a result."""

    hidden_rows: Spans = field(default_factory=list)
    hidden_columns: Spans = field(default_factory=list)
    percentages: Cells = field(default_factory=as_cells)  # cells that show a hundred times their value
    uncomputed: Cells = field(default_factory=as_cells)  # formulas without a saved result


def column_letters(column: int) -> str:
    """Return the name that a spreadsheet gives to a column: A for 0, and AA for 26."""
    before, last = divmod(column, len(ascii_uppercase))
    if before:
        return column_letters(before - 1) + ascii_uppercase[last]
    return ascii_uppercase[last]


def is_percent_format(code: str) -> bool:
    """Return True if a number format multiplies by 100, as 0.0% does and 0.0"%" does not."""
    return "%" in _LITERAL.sub("", code)
