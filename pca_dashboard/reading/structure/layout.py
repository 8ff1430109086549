"""Where the table starts: the lines above it, and its header rows."""

import re
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Indices, Mask, matches
from pca_dashboard.reading.cells import vocabulary
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import ACCOUNTING, FLAG, MISSING, NUMBER, PERCENT, TIME, UNIT, WORD
from pca_dashboard.reading.structure.gct import Gct, find_gct
from pca_dashboard.reading.structure.numeric_header import is_numeric_header, is_second_scale
from pca_dashboard.table import Reading

_SEARCHED = 1200  # rows
_MOST_SKIPPED = 1000  # these two are what a `Reading` can hold
_MOST_HEADER_ROWS = 20
_LONG_ROW = 12  # cells, from which a single row under a header is evidence enough
_ANSWER_COLUMNS = 100  # that are searched for answers in words
_DASHES = {"", "-", "–", "—"}
_COMMENT = re.compile(r"#(?!q2:)|//|!|@|sep=")
_UNIT = re.compile(r"[(\[].*[)\]]|.*[%°/].*|[kcmµμn]?[gmlsLVAWN]|units?|einheit|unité|단위|単位")


@dataclass(frozen=True)
class Layout:
    skip: int
    header: list[int]  # the header's rows
    gct: Gct | None = None  # if the file declares its layout

    def fill_in(self, reading: Reading) -> Reading:
        skip = self.skip if self.skip <= _MOST_SKIPPED else None
        return reading.model_copy(update={"skip": skip, "header": len(self.header)})


def find_layout(grid: Grid, reading: Reading) -> Layout:
    gct = find_gct(grid)
    if gct and reading.skip in (None, gct.header) and reading.header in (None, 1):
        return Layout(gct.header, [gct.header], gct)
    start = reading.skip or 0
    top = grid.take(np.arange(start, min(start + _SEARCHED, len(grid.rows))))
    content = np.flatnonzero(content_rows(top))
    if not len(content):
        return Layout(start, [])
    top = top.take(content)
    if reading.skip is not None and reading.header is not None:
        return Layout(start, top.rows[: reading.header].tolist())
    begin, end = _HeaderFinder(top, blanks=reading.separator == " ").find_header()
    if reading.skip is not None:
        begin, end = 0, end if end > begin else 0
    if reading.header is not None:
        # Rows that are asked for beyond those found are the ones that passed for titles, if there are any.
        while begin < end < begin + reading.header and begin and top.follows(begin):
            begin -= 1
        end = begin + reading.header
    skip = int(top.rows[begin]) if reading.skip is None else start
    return Layout(skip, top.rows[begin : min(end, begin + _MOST_HEADER_ROWS)].tolist())


def content_rows(grid: Grid) -> Mask:
    """Rows that are neither blank nor a mere rule, such as ----- or the fence of a code block."""
    kinds = np.bitwise_or.reduce(grid.kinds, axis=1)
    content = np.asarray(kinds > 0)
    wordy = np.flatnonzero(content & (kinds & NUMBER == 0))
    opening = grid.text(wordy, (grid.kinds[wordy] > 0).argmax(axis=1))
    content[wordy[matches(opening, r"[-=_:+|─━ ]{3,}|```\w*")]] = False
    return content


def shape_of(name: str) -> str:
    """What the names of one series have in common: S1 and S12 are both S9."""
    return re.sub(r"\d+", "9", name)


class _HeaderFinder:
    """Looks for the header among the first rows of a file that have content."""

    def __init__(self, grid: Grid, *, blanks: bool) -> None:
        self.grid, self.blanks = grid, blanks
        self.lengths = grid.lengths[grid.rows]
        self.filled = grid.kinds > 0
        number, word = grid.has(NUMBER), grid.has(WORD)
        # "10 kg" or "(1)" above a column of plain numbers is a name, and so is "3M" in the first full row.
        sizes = self.filled.sum(axis=1)
        at_top = np.arange(len(sizes)) <= np.argmax(sizes >= _typical(sizes) - 1)
        naming = _odd_ones(grid.has(UNIT | ACCOUNTING), number)
        naming |= _odd_ones(grid.has(FLAG | TIME), number) & at_top[:, None]
        naming[_percentages_under_names(grid, naming)] = False
        if len(grid.rows) > 2 or naming.sum() >= _LONG_ROW:
            number, word = number & ~naming, word | naming
        answers = _answers(grid)
        number, word = number | answers, word & ~answers
        # So are "Na" and "Nd", or "<18" and ">65", in a first row without numbers.
        marks = np.flatnonzero(grid.kinds[0] & MISSING)
        if not number[0].any() and len(set(grid.text(0, marks).to_pylist())) == len(marks) > 1:
            word[0, marks] = True
        self.number, self.word = number, word
        counts = number.sum(axis=1)
        body = (counts > 0) & (counts >= 0.6 * _typical(counts))
        self.numeric = number[body].sum(axis=0) > word[body].sum(axis=0)
        body = body if body.any() else self.filled.sum(axis=1) >= _typical(self.filled.sum(axis=1))
        self.used = 2 * self.filled[body].sum(axis=0) >= body.sum()
        self.length = _typical(self.lengths[body])
        self.numbers = number[:, self.numeric].sum(axis=1)
        self.words = word[:, self.numeric].sum(axis=1)

    def find_header(self) -> tuple[int, int]:
        """The header's first row, and the row after its last."""
        cover = self.filled[:, self.used].sum(axis=1) / max(self.used.sum(), 1)
        if not self.numeric.any():
            first = int(np.argmax((cover > 0.6) | (cover == cover.max())))
            return first, first + (not self._has_levels(first))
        first = self._first_full_row(cover)
        above = self._names_above(first)
        complete = above is not None and self._distinct(above) >= 0.75 * self.numeric.sum()
        if not complete and self._names_numbers(first):
            end = first + 1 + is_second_scale(self.grid, self.numeric, first + 1)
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
        """In a table of categories, whether a row holds the answers of those below it, and so is a sample."""
        below, recurs = np.arange(row + 1, len(self.lengths)), []
        columns = np.flatnonzero(self.used)[:_ANSWER_COLUMNS]
        own, cells = (
            self.grid.text(row, columns).to_pylist(),
            [self.grid.text(below, at).to_pylist() for at in columns],
        )
        others = [one for one in zip(*cells, strict=True) if list(one) != own]  # a header may be repeated
        for name, column in zip(own, map(set, zip(*others, strict=True)), strict=False):
            if len(column) <= len(others) / 2:
                recurs.append(name in column)
            elif not name or vocabulary.is_called(name, vocabulary.NAME, vocabulary.ID):
                return False
        return len(recurs) > 1 and sum(recurs) >= 0.9 * len(recurs)

    def _goes_on(self, row: int) -> bool:
        """Whether a row may go on from the one above. A gap ends a preamble, unless every row has one."""
        double_spaced = (np.diff(self.grid.rows[row - 1 : row + 10]) > 1).all()
        return bool(self.grid.follows(row) or double_spaced or self.grid.cell(row, 0).startswith("{"))

    def _first_full_row(self, cover: Indices) -> int:
        known = self.numbers + self.grid.has(MISSING)[:, self.numeric].sum(axis=1)
        full = (self.numbers > self.words) & (known >= 0.6 * _typical(self.numbers)) & (cover >= 0.6)
        if self.blanks:
            full &= self.lengths >= self.length - 1
        rows = (row for row in np.flatnonzero(full).tolist() if not self._is_comment(row))
        first = next(rows, int(np.argmax(self.numbers > 0)))
        # Settings such as "Gain,10" pass for samples, until the real header follows.
        later = (self.words == self.numeric.sum()) & (cover == 1)
        for row in np.flatnonzero(later[:100]).tolist():
            if row > first and full[:row].sum() < full[row:].sum() and self._ends_settings(first, row, full):
                return int(row + np.argmax(full[row:]))
        return first

    def _ends_settings(self, first: int, row: int, full: Mask) -> bool:
        """Whether a row of words is the header, although rows with numbers start above it, at `first`."""
        apart = not self.grid.follows(row) or self.lengths[row - 1] != self.length
        above = self._names_above(first)
        if above is None:
            return bool(apart or (self.numeric.sum() > 1 and not self._is_sample(row)))
        # With a key and a value on each line, "Model,DPO" passes for the header of a table of two columns.
        keyed = self.used.sum() <= 2 and self._distinct(row) == 2 and not self._is_sample(row)
        near = row - above < 2 * full[row:].sum()
        return bool(apart and keyed and near and self.grid.row_text(row) != self.grid.row_text(above))

    def _names_above(self, row: int) -> int | None:
        """The nearest row of names. A first sample with words for values looks like one, so it comes last."""
        rows = list(islice((at for at in range(row - 1, -1, -1) if self._is_names(at)), 50))
        fallback = next((at for at in rows[::-1] if not (self.grid.values[at] % 1 > 0).any()), None)
        return next((at for at in rows if not self._is_sample(at)), fallback)

    def _is_sample(self, row: int) -> bool:
        """Whether a row with words among the numbers is named like a sample, or repeats one word."""
        if self.numbers[row] >= self.words[row]:
            return True
        texts = np.flatnonzero(self.used & ~self.numeric & self.filled[row])[:5]
        if self.lengths[row] == self.length - 1:
            return False
        for column in texts:
            own, *below = self.grid.text(np.arange(row, min(row + 30, len(self.lengths))), column).to_pylist()
            if sum(shape_of(name) == shape_of(own) for name in below) > len(below) // 4:
                return True
            if (
                len(below) > 2
                and len(set(map(shape_of, below[-len(below) // 2 :]))) == 1 < len(set(below)) / 3
            ):
                return False  # such as "Ticker" above a column of dates
        said = self.grid.text(row, np.flatnonzero(self.word[row] & self.numeric)[:100]).to_pylist()
        return bool(len(texts) and len(set(said)) == 1 < len(said) and not self._has_units(row))

    def _is_names(self, row: int) -> bool:
        """Whether a row has words where the samples have numbers, and across the table, unlike a title."""
        comment = self._is_comment(row)
        if self.blanks and not self.length - (not comment) <= self.lengths[row] <= self.length:
            return False
        if comment and self.lengths[row] < self.length:
            return False
        short = self.lengths[row] == self.length - 1  # R leaves out the name of its row names
        words = self.word[row].sum() if short else self.words[row]
        filled = self.filled[row].sum()
        cornerless = not self.filled[row, 0] and filled + 1 >= self.used.sum()
        across = cornerless or 2 * filled > self.used.sum() or 2 * words > self.numeric.sum() > 2
        return bool(words and words >= self.numbers[row] and across)

    def _is_short_header(self, row: int) -> bool:
        """Too few names, as when commas are both separator and decimal mark. The rows are then refused."""
        if row < 0 or self.blanks or not self.grid.follows(row + 1) or self._is_comment(row):
            return False
        return bool(2 <= self.word[row].sum() == self.lengths[row])

    def _names_numbers(self, row: int) -> bool:
        if self.lengths[row] == self.length - 1 and not self.numeric[0] and self.number[row, 0]:
            return bool((self.lengths[row + 1 : row + 4] == self.length).all())
        return is_numeric_header(self.grid, self.numeric, row)

    def _is_annotation(self, row: int) -> bool:
        """Whether a row under the names tells of the columns, such as their units, and is no sample."""
        if row + 1 >= len(self.lengths):
            return False
        if not self.words[row] > self.numbers[row]:
            return vocabulary.is_called(self.grid.cell(row, 0)[:100], vocabulary.HEADER_ROW)
        if self.blanks:
            return self._has_units(row) and not self._is_comment(row - 1)
        if row and self._is_comment(row - 1) and self._distinct(row) >= self._distinct(row - 1):
            return False
        if self._is_sample(row):
            return False
        texts = np.flatnonzero(self.used & ~self.numeric)
        named = self.filled[row, texts].any()
        if self.words[row] == 1 and (named or not len(texts)):
            return self._has_units(row)
        return True

    def _has_units(self, row: int) -> bool:
        return any(_UNIT.fullmatch(cell) for cell in self.grid.row_text(row)[:100])

    def _with_units(self, end: int) -> int:
        while self._is_annotation(end) or self._is_filler(end):
            end += 1
        return end

    def _is_filler(self, row: int) -> bool:
        """A row of units in which no column has one, or the row on which pandas names its index."""
        if row + 1 >= len(self.lengths) or (self.grid.kinds[row, 1:] & (NUMBER | WORD)).any():
            return False
        opening, *rest = self.grid.row_text(row)
        return set(rest) <= _DASHES and (opening in _DASHES or vocabulary.is_heading(opening))

    def _with_groups(self, row: int) -> int:
        """Take in rows of group names, which stand over some of the columns."""
        while row and self.grid.follows(row) and not self.blanks and not self._is_comment(row - 1):
            places = np.flatnonzero(self.filled[row - 1])
            spread = places[-1] > 1 or (places[0] > 0 and self._distinct(row) < self.numeric.sum())
            if not spread or self.lengths[row - 1] < self.length - 1:
                break
            row -= 1
        return row

    def _with_sparse_samples(self, row: int) -> int:
        """Without a header, the first samples may be ones with few values."""
        while row and self.grid.follows(row) and self.lengths[row - 1] == self.length:
            known = self.numbers[row - 1] or self.grid.has(MISSING)[row - 1].any()
            if not known or self.words[row - 1] > self.numbers[row - 1] or self._is_comment(row - 1):
                break
            row -= 1
        return row

    def _distinct(self, row: int) -> int:
        return len(set(self.grid.text(row, np.flatnonzero(self.filled[row])).to_pylist()))

    def _is_comment(self, row: int) -> bool:
        """A row labelled #2 or @kim is none, and neither is a header that starts with a column named #."""
        opening = self.grid.cell(row, 0)
        if self.numbers[row] > self.words[row] and self.lengths[row] == self.length:
            return opening.startswith("!")
        return bool(_COMMENT.match(opening)) and not self.grid.kinds[row, 0] & MISSING


def _odd_ones(cells: Mask, number: Mask) -> Mask:
    """Those of the cells that are alone in their column, and most of the numbers in their row."""
    if not cells.any():
        return cells
    return np.asarray(
        cells & (cells.sum(axis=0) == 1) & (2 * cells.sum(axis=1) > number.sum(axis=1))[:, None]
    )


def _percentages_under_names(grid: Grid, naming: Mask) -> list[int]:
    """Return the rows whose percentages are values, since each has a name of its own right above it."""
    percentages, rows = naming & grid.has(PERCENT), []
    for row in (np.flatnonzero(percentages[1:].any(axis=1)) + 1).tolist():
        columns = np.flatnonzero(percentages[row])
        are_words = (grid.kinds[row - 1, columns] & WORD).all()
        if are_words and grid.follows(row) and len(pc.unique(grid.text(row - 1, columns))) == len(columns):
            rows.append(row)
    return rows


def _answers(grid: Grid) -> Mask:
    """Words that recur down and across the table, as the answers to a questionnaire do. They are values."""
    found = np.zeros(grid.kinds.shape, bool)
    rows, columns = np.nonzero(grid.kinds[:, :_ANSWER_COLUMNS] & WORD)
    if np.count_nonzero(np.bincount(columns) > 1) < 3:
        return found
    words = pc.dictionary_encode(pc.utf8_lower(grid.text(rows, columns))).indices.to_numpy()
    spread = pd.DataFrame({"row": rows, "column": columns}).groupby(words).nunique().to_numpy()[words]
    shared = (spread > 1).all(axis=1)
    # Not so a few rows of groups above the samples' columns.
    if len(np.unique(rows[shared])) > 0.3 * len(grid.rows) and len(np.unique(columns[shared])) >= 3:
        recurring = (spread[:, 0] > 1) & np.isin(columns, columns[shared])
        found[rows[recurring], columns[recurring]] = True
    return found


def _typical(counts: Indices) -> int:
    """The median by weight: many short lines above a table count for little."""
    ordered = np.sort(counts)
    return int(ordered[np.searchsorted(np.cumsum(ordered), ordered.sum() / 2)])
