"""The rows of a file that its owner is shown, in order to mark the table among them."""

from collections.abc import Iterable

import numpy as np

from pca_dashboard.reading.arrays import Indices
from pca_dashboard.reading.cells.grid import CellTexts, Grid
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.table import FileExcerpt

_WHOLE_ROWS = 200  # a file of at most this many rows is shown whole
_WHOLE_CELLS = 2_000_000  # unless it has more cells than this, whose text may have to come back from disk
_TOP_ROWS = 30  # of a larger one, the first so many are shown
_AROUND = 10  # and so many on each side of its end and of each place that matters
_MOST_PLACES = 20  # the number of interruptions of the table, such as dropped rows, that are such places
_CELLS = 30  # in each row
_LONGEST_CELL = 60  # characters


def excerpt_of(texts: CellTexts, places: Iterable[int] = ()) -> FileExcerpt:
    """Return the start and the end of a file, and the rows around these positions, with none marked."""
    height = texts.starts[-1]
    if height <= _WHOLE_ROWS and texts.cells <= _WHOLE_CELLS:
        rows = np.arange(height)
    else:
        around = np.array([height - 1, *places])[:, None] + np.arange(-_AROUND, _AROUND + 1)
        rows = np.union1d(np.arange(_TOP_ROWS), around.clip(0, height - 1))
    width = min(texts.width, _CELLS)
    cells = texts.at(np.repeat(rows, width), np.tile(np.arange(width), len(rows))).to_pylist()
    by_number = {
        row + texts.first_row: [cell[:_LONGEST_CELL] for cell in cells[at * width : (at + 1) * width]]
        for at, row in enumerate(rows.tolist())
    }
    end = texts.first_row + height - 1
    return FileExcerpt(start=texts.first_row, end=end, width=texts.width, cells=by_number)


def excerpt_of_table(texts: CellTexts, header: list[int], samples: Indices, cited: int | None) -> FileExcerpt:
    """Return an excerpt that shows where a table starts, is interrupted and ends.

    `header` and `samples` are positions in the file. `cited` is the number of a row that was refused.
    """
    before_gaps = samples[:-1][np.diff(samples) > 1][:_MOST_PLACES]
    places = [*header[:1], *samples[:1], *before_gaps, *samples[-1:]]
    if cited is not None:
        places.append(cited - texts.first_row)
    excerpt = excerpt_of(texts, places)
    excerpt.header = [row + texts.first_row for row in header]
    excerpt.cited = cited
    _mark(excerpt, samples)
    return excerpt


def mark_rows_read(grid: Grid, log: ReadingLog) -> None:
    """Mark in the excerpt only the rows that are left in this grid, after totals and the like have gone.

    A table that was pivoted or joined no longer has the file's rows, so its marks stay as they are.
    """
    if log.choices.excerpt and isinstance(grid.texts, CellTexts):
        _mark(log.choices.excerpt, grid.columns if grid.swapped else grid.rows)


def _mark(excerpt: FileExcerpt, samples: Indices) -> None:
    """Mark the rows at these positions in the file as those that are read."""
    numbers = samples + excerpt.start
    excerpt.samples = numbers[np.isin(numbers, list(excerpt.cells))].tolist()
    excerpt.span = (int(numbers.min()), int(numbers.max())) if len(numbers) else None
