"""Finding the footer under a table, such as "Source: field book" or "Rows,5"."""

import re

import numpy as np

from pca_dashboard.reading.arrays import Indices
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import MISSING, WORD
from pca_dashboard.reading.cells.vocabulary import FOOTNOTE
from pca_dashboard.reading.structure.header_search import shape_of
from pca_dashboard.reading.structure.row_counts import USUAL_ROWS, RowCounts

_LONGEST_FOOTER = 200  # rows
_SERIES_ROWS = 200  # the number of first rows that show how the samples' names are written
_SAMPLE_CELLS = 3  # a row with a number is a sample if it has this many cells, or as many as usual
_REMARK_CELLS = 2  # a row without values is a remark, whatever it says, if it has at most this many cells

# A remark opens with the mark of a footnote, has a colon or an equals sign, or has four words or more.
_REMARK = re.compile(rf"{FOOTNOTE}|.*[:：=]|(?:\S+ ){{3}}")


def footer_start(grid: Grid, rows: Indices, counts: RowCounts, *, blanks: bool) -> int:
    """Return the row after the last sample, searching upwards from the last of `rows`.

    `blanks` is True if blanks separate the file's cells.
    """
    if not len(rows):
        return 0
    numeric, numbers, words = counts.numeric, counts.numbers, counts.words
    usual = np.median(np.count_nonzero(grid.kinds[rows[:USUAL_ROWS]], axis=1))
    length = np.median(grid.lengths[grid.rows[rows[:USUAL_ROWS]]])
    first = int(np.argmax(grid.kinds[rows[0]] > 0))
    series = {
        shape_of(name) for name in grid.text(rows[: min(len(rows) // 2, _SERIES_ROWS)], first).to_pylist()
    }
    end = int(rows[-1]) + 1
    for at in range(len(rows) - 1, max(len(rows) - _LONGEST_FOOTER, 0), -1):
        row = int(rows[at])
        filled = np.flatnonzero(grid.kinds[row])
        opening = grid.cell(row, int(filled[0]))
        # Where blanks separate the cells, a sentence is a row of words that has an unusual length.
        prose = blanks and grid.lengths[grid.rows[row]] != length and (words[row] > 0 or not numbers[row])
        if not grid.kinds[row, filled[0]] & WORD or (shape_of(opening) in series and not prose):
            break
        if not prose and numbers[row] and len(filled) >= min(usual, _SAMPLE_CELLS):
            break
        remark = bool(_REMARK.match(opening))
        valueless = numeric.any() and not numbers[row] and not (grid.kinds[row, numeric] & MISSING).any()
        apart = rows[at - 1] < row - 1
        sparse = len(filled) < usual
        if (
            prose
            or (sparse and (remark or apart))
            or (valueless and (remark or len(filled) <= _REMARK_CELLS))
        ):
            end = int(rows[at - 1]) + 1
    return end
