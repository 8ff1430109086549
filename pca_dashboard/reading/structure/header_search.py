"""Searching the first rows of a file for its header."""

import re
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Indices, Mask
from pca_dashboard.reading.cells import vocabulary
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import ACCOUNTING, FLAG, MISSING, NUMBER, PERCENT, TIME, UNIT, WORD
from pca_dashboard.reading.structure.numeric_header import is_numeric_header, is_second_axis

# The first sample's row has at least this share of the usual numbers, and fills this share of the columns. In
# a table of categories, the header fills more than this share, unlike a title of one cell above it.
_FULL_ROW = 0.6
# A row of names with distinct cells for this share of the numeric columns is the whole header. With fewer, as
# in a row of "Year" over and over, the numbers under it may be the real names.
_COMPLETE_NAMES = 0.75
# In a file of only two rows, the first needs this many names such as "900 nm" for them to count as names.
_LONG_ROW = 12
_HEADER_AND_SAMPLE = 2  # the number of rows in such a file
_SHORTEST_HEADER = 2  # a row of words needs this many cells to be a header that is too short, and not a title
_KEY_AND_VALUE = 2  # the number of cells in a setting such as "Model,DPO"

# Telling a first sample whose values are words, such as "S0,lost,lost,lost", from a header.
_NAME_COLUMNS = 5  # the number of text columns in which its name is compared with those below
_NAME_ROWS = 30  # the number of rows that are compared
_SAME_SHAPE = 1 / 4  # it is a sample if more than this share of the names below are written as its own is
# It is a header row, such as "Ticker" above dates, if more than this many different names stand below it, and
# the later ones are all written in one other way.
_SERIES_NAMES = 3

# Answers in words, which are values although they are not numbers.
_ANSWER_COLUMNS = 100  # the number of columns that are searched for them
_FEWEST_ANSWER_COLUMNS = 3
# They fill more than this share of the rows, unlike a few rows of groups above samples in columns.
_ANSWER_ROWS = 0.3
# In a table of categories, the first row is a sample if this share of its words recurs below it.
_RECURRING_WORDS = 0.9

# These only bound the work on a large file.
_SETTINGS_ROWS = 100  # the longest block of settings that may pass for samples
_TRIED_NAME_ROWS = 50  # the rows of words above the first sample that are tried as the header
_SPACING_ROWS = 10  # the rows that show whether a file is double-spaced
_EXAMINED_CELLS = 100  # the cells of a row that are searched for units of measurement or a repeated word
_LONGEST_HEADING = 100  # characters

_DASHES = {"", "-", "–", "—"}
_COMMENT = re.compile(r"#(?!q2:)|//|!|@|sep=")
UNIT_CELL = re.compile(rf"[(\[].*[)\]]|.*[%°/].*|[kcmµμn]?[gmlsLVAWN]|{vocabulary.UNITS_ROW}")


def shape_of(name: str) -> str:
    """Return what the names of one series have in common: S1 and S12 both give S9."""
    return re.sub(r"\d+", "9", name)


class HeaderFinder:
    """A search for the header among the first rows of a file that have content.

    `blanks` is True if blanks separate the file's cells. The search goes by these attributes: `filled`,
    `number` and `word` are masks of the cells. `numeric` marks the columns in which samples have numbers, and
    `used` those that most samples fill. `numbers` and `words` count each row's cells in the numeric columns.
    `lengths` has each row's number of cells in the file, and `length` that of a typical sample.
    """

    def __init__(self, grid: Grid, *, blanks: bool) -> None:
        self.grid = grid
        self.blanks = blanks
        self.lengths = grid.lengths[grid.rows]
        self.filled = grid.kinds > 0
        number, word = grid.has(NUMBER), grid.has(WORD)
        # "10 kg" or "(1)" above a column of plain numbers is a name, and so is "3M" in the first full row.
        sizes = self.filled.sum(axis=1)
        at_top = np.arange(len(sizes)) <= np.argmax(sizes >= _typical(sizes) - 1)
        naming = _odd_ones(grid.has(UNIT | ACCOUNTING), number)
        naming |= _odd_ones(grid.has(FLAG | TIME), number) & at_top[:, None]
        naming[_percentages_under_names(grid, naming)] = False
        if len(grid.rows) > _HEADER_AND_SAMPLE or naming.sum() >= _LONG_ROW:
            number, word = number & ~naming, word | naming
        answers = _answers(grid)
        number, word = number | answers, word & ~answers
        # In a first row without numbers, marks such as "Na" and "Nd", or "<18" and ">65", are names.
        marks = np.flatnonzero(grid.kinds[0] & MISSING)
        if not number[0].any() and len(set(grid.text(0, marks).to_pylist())) == len(marks) > 1:
            word[0, marks] = True
        self.number, self.word = number, word
        counts = number.sum(axis=1)
        body = (counts > 0) & (counts >= _FULL_ROW * _typical(counts))
        self.numeric = number[body].sum(axis=0) > word[body].sum(axis=0)
        if not body.any():
            body = sizes >= _typical(sizes)
        self.used = 2 * self.filled[body].sum(axis=0) >= body.sum()
        self.length = _typical(self.lengths[body])
        self.numbers = number[:, self.numeric].sum(axis=1)
        self.words = word[:, self.numeric].sum(axis=1)

    def find_header(self) -> tuple[int, int]:
        """Return the header's first row, and the row after its last. Without a header, the two are equal."""
        cover = self.filled[:, self.used].sum(axis=1) / max(self.used.sum(), 1)
        if not self.numeric.any():
            first = int(np.argmax((cover > _FULL_ROW) | (cover == cover.max())))
            if self._has_levels(first):
                return first, first
            return first, first + 1
        first = self._first_full_row(cover)
        above = self._names_above(first)
        complete = above is not None and self._distinct(above) >= _COMPLETE_NAMES * self.numeric.sum()
        if not complete and is_numeric_header(self.grid, self.numeric, first):
            end = first + 1
            if is_second_axis(self.grid, self.numeric, end):
                end += 1
            return self._with_groups(first), self._with_units(end)
        if above is None and self._is_short_header(first - 1):
            return first - 1, first
        if above is None:
            first = self._with_sparse_samples(first)
            return first, first
        main = above
        while main and self._goes_on(main) and self._is_names(main - 1) and self._is_annotation(main):
            main -= 1
        return self._with_groups(main), self._with_units(main + 1)

    def _has_levels(self, row: int) -> bool:
        """Return True if a row of categories holds levels that recur below, and so is a sample."""
        below = np.arange(row + 1, len(self.lengths))
        columns = np.flatnonzero(self.used)[:_ANSWER_COLUMNS]
        own = self.grid.text(row, columns).to_pylist()
        cells = [self.grid.text(below, at).to_pylist() for at in columns]
        others = [one for one in zip(*cells, strict=True) if list(one) != own]  # a header may be repeated
        recurs = []
        for name, column in zip(own, map(set, zip(*others, strict=True)), strict=False):
            if len(column) <= len(others) / 2:
                recurs.append(name in column)
            elif not name or vocabulary.is_called(name, vocabulary.NAME, vocabulary.ID):
                return False
        return len(recurs) > 1 and sum(recurs) >= _RECURRING_WORDS * len(recurs)

    def _goes_on(self, row: int) -> bool:
        """Return True if a row may continue the one above.

        A gap ends a preamble, unless the file is double-spaced.
        """
        double_spaced = (np.diff(self.grid.rows[row - 1 : row + _SPACING_ROWS]) > 1).all()
        return bool(self.grid.follows(row) or double_spaced or self.grid.cell(row, 0).startswith("{"))

    def _first_full_row(self, cover: Indices) -> int:
        """Return the first row that has a sample's numbers.

        `cover` has, for each row, the share of the used columns that it fills.
        """
        known = self.numbers + self.grid.has(MISSING)[:, self.numeric].sum(axis=1)
        has_values = (self.numbers > self.words) & (known >= _FULL_ROW * _typical(self.numbers))
        full = has_values & (cover >= _FULL_ROW)
        rows = (row for row in np.flatnonzero(full).tolist() if not self._is_comment(row))
        first = next(rows, int(np.argmax(self.numbers > 0)))
        # Settings such as "Gain,10" pass for samples, until the real header follows.
        later = (self.words == self.numeric.sum()) & (cover == 1)
        for row in np.flatnonzero(later[:_SETTINGS_ROWS]).tolist():
            if row > first and full[:row].sum() < full[row:].sum() and self._ends_settings(first, row, full):
                return int(row + np.argmax(full[row:]))
        return first

    def _ends_settings(self, first: int, row: int, full: Mask) -> bool:
        """Return True if a row of words is the header, although numbers start above it, at `first`."""
        # Rows that number the samples in the columns are blank above the names of the variables.
        is_blank_above = ~self.filled[first:row].any(axis=0) & self.filled[row:][full[row:]].all(axis=0)
        if is_blank_above.any() and self._distinct(row) >= _COMPLETE_NAMES * self.used.sum():
            return True
        apart = not self.grid.follows(row) or self.lengths[row - 1] != self.length
        above = self._names_above(first)
        if above is None:
            return bool(apart or (self.numeric.sum() > 1 and not self._is_sample(row)))
        # With a key and a value on each line, "Model,DPO" passes for the header of a table of two columns.
        keyed = self.used.sum() <= _KEY_AND_VALUE
        return bool(apart and keyed and self.grid.row_text(row) != self.grid.row_text(above))

    def _names_above(self, row: int) -> int | None:
        """Return the nearest row of names above this row, or None.

        A first sample with words for values looks like a row of names, so such rows are the last resort.
        """
        rows = list(islice((at for at in range(row - 1, -1, -1) if self._is_names(at)), _TRIED_NAME_ROWS))
        fallback = next((at for at in rows[::-1] if not (self.grid.values[at] % 1 > 0).any()), None)
        return next((at for at in rows if not self._is_sample(at)), fallback)

    def _is_sample(self, row: int) -> bool:
        """Return True if a row is a sample: it has numbers, is named like those below, or repeats a word."""
        if self.numbers[row] >= self.words[row]:
            return True
        texts = np.flatnonzero(self.used & ~self.numeric & self.filled[row])[:_NAME_COLUMNS]
        compared = np.arange(row, min(row + _NAME_ROWS, len(self.lengths)))
        for column in texts:
            own, *below = self.grid.text(compared, column).to_pylist()
            if sum(shape_of(name) == shape_of(own) for name in below) > _SAME_SHAPE * len(below):
                return True
            later_shapes = set(map(shape_of, below[-len(below) // 2 :]))
            if len(later_shapes) == 1 and len(set(below)) > _SERIES_NAMES:
                return False
        said = self.grid.text(
            row, np.flatnonzero(self.word[row] & self.numeric)[:_EXAMINED_CELLS]
        ).to_pylist()
        return bool(len(texts) and len(set(said)) == 1 < len(said) and not self._has_units(row))

    def _is_names(self, row: int) -> bool:
        """Return True if a row has words where samples have numbers, and spans the table, unlike a title."""
        shortest = self.length if self._is_comment(row) else self.length - 1
        if self.blanks and not shortest <= self.lengths[row] <= self.length:
            return False
        short = self.lengths[row] == self.length - 1  # R leaves out the name of its row names
        words = self.word[row].sum() if short else self.words[row]
        filled = self.filled[row].sum()
        cornerless = not self.filled[row, 0] and filled + 1 >= self.used.sum()
        across = cornerless or 2 * filled > self.used.sum()
        return bool(words and words >= self.numbers[row] and across)

    def _is_short_header(self, row: int) -> bool:
        """Return True if a row is a header with too few names, so that the rows under it are refused.

        That happens when commas are both the separator and the decimal mark.
        """
        if row < 0 or self.blanks or not self.grid.follows(row + 1) or self._is_comment(row):
            return False
        return bool(_SHORTEST_HEADER <= self.word[row].sum() == self.lengths[row])

    def _is_annotation(self, row: int) -> bool:
        """Return True if a row under the names describes the columns, as units of measurement do."""
        if row + 1 >= len(self.lengths):
            return False
        if not self.words[row] > self.numbers[row]:
            return vocabulary.is_called(self.grid.cell(row, 0)[:_LONGEST_HEADING], vocabulary.HEADER_ROW)
        if self.blanks:
            return self._has_units(row) and not self._is_comment(row - 1)
        if self._is_sample(row):
            return False
        return bool(self.words[row] > 1 or self._has_units(row))

    def _has_units(self, row: int) -> bool:
        """Return True if any of a row's cells looks like a unit of measurement, such as "kg" or "(%)"."""
        return any(UNIT_CELL.fullmatch(cell) for cell in self.grid.row_text(row)[:_EXAMINED_CELLS])

    def _with_units(self, end: int) -> int:
        """Return the end of the header, moved down past any rows that describe the columns."""
        while self._is_annotation(end) or self._is_filler(end):
            end += 1
        return end

    def _is_filler(self, row: int) -> bool:
        """Return True for a header row of mere dashes, or the row on which pandas names its index."""
        if row + 1 >= len(self.lengths) or (self.grid.kinds[row, 1:] & (NUMBER | WORD)).any():
            return False
        opening, *rest = self.grid.row_text(row)
        return set(rest) <= _DASHES and (opening in _DASHES or vocabulary.is_heading(opening))

    def _with_groups(self, row: int) -> int:
        """Return the start of the header, moved up past any rows that name groups of columns."""
        while row and self.grid.follows(row) and not self.blanks and not self._is_comment(row - 1):
            places = np.flatnonzero(self.filled[row - 1])
            if places[-1] <= 1 or self.lengths[row - 1] < self.length - 1:
                break
            row -= 1
        return row

    def _with_sparse_samples(self, row: int) -> int:
        """Return the start of a table without a header, moved up past any samples that have few values."""
        while row and self.grid.follows(row) and self.lengths[row - 1] == self.length:
            known = self.numbers[row - 1] or self.grid.has(MISSING)[row - 1].any()
            if not known or self.words[row - 1] > self.numbers[row - 1] or self._is_comment(row - 1):
                break
            row -= 1
        return row

    def _distinct(self, row: int) -> int:
        """Return the number of different texts in a row."""
        return len(set(self.grid.text(row, np.flatnonzero(self.filled[row])).to_pylist()))

    def _is_comment(self, row: int) -> bool:
        """Return True for a comment, but not for a sample named #2 or @kim, or a column named #."""
        opening = self.grid.cell(row, 0)
        if self.numbers[row] > self.words[row] and self.lengths[row] == self.length:
            return opening.startswith("!")
        return bool(_COMMENT.match(opening)) and not self.grid.kinds[row, 0] & MISSING


def _odd_ones(cells: Mask, number: Mask) -> Mask:
    """Return those of the `cells` that are alone in their column, and are most of their row's numbers."""
    if not cells.any():
        return cells
    return np.asarray(
        cells & (cells.sum(axis=0) == 1) & (2 * cells.sum(axis=1) > number.sum(axis=1))[:, None]
    )


def _percentages_under_names(grid: Grid, naming: Mask) -> list[int]:
    """Return the rows whose percentages are values, since each has a name of its own right above it."""
    percentages = naming & grid.has(PERCENT)
    rows = []
    for row in (np.flatnonzero(percentages[1:].any(axis=1)) + 1).tolist():
        columns = np.flatnonzero(percentages[row])
        are_words = (grid.kinds[row - 1, columns] & WORD).all()
        if are_words and grid.follows(row) and len(pc.unique(grid.text(row - 1, columns))) == len(columns):
            rows.append(row)
    return rows


def _answers(grid: Grid) -> Mask:
    """Return a mask of the words that recur down and across the table, as a questionnaire's answers do."""
    found = np.zeros(grid.kinds.shape, bool)
    rows, columns = np.nonzero(grid.kinds[:, :_ANSWER_COLUMNS] & WORD)
    # A column's only word is its name, even if it is a level elsewhere, as above each class's probability.
    has_several = np.bincount(columns) > 1
    if np.count_nonzero(has_several) < _FEWEST_ANSWER_COLUMNS:
        return found
    rows, columns = rows[has_several[columns]], columns[has_several[columns]]
    words = pc.dictionary_encode(pc.utf8_lower(grid.text(rows, columns))).indices.to_numpy()
    spread = pd.DataFrame({"row": rows, "column": columns}).groupby(words).nunique().to_numpy()[words]
    shared = (spread > 1).all(axis=1)
    n_rows, n_columns = len(np.unique(rows[shared])), len(np.unique(columns[shared]))
    if n_rows > _ANSWER_ROWS * len(grid.rows) and n_columns >= _FEWEST_ANSWER_COLUMNS:
        recurring = (spread[:, 0] > 1) & np.isin(columns, columns[shared])
        found[rows[recurring], columns[recurring]] = True
    return found


def _typical(counts: Indices) -> int:
    """Return the median of the counts, each weighted by itself, so that many short lines count for little."""
    ordered = np.sort(counts)
    return int(ordered[np.searchsorted(np.cumsum(ordered), ordered.sum() / 2)])
