"""A first look at a table's headings and at some of its rows, which spares most tables a longer search."""

from functools import cached_property, partial

import numpy as np
import pandas as pd

from pca_dashboard.reading.arrays import Floats, Mask, matches
from pca_dashboard.reading.cells import vocabulary
from pca_dashboard.reading.cells.keys import Keys
from pca_dashboard.reading.structure.frame import Frame

_ROWS = 1000  # the number of rows that are looked at
_WIDEST_UNASKED = 100  # a table with one column of values is not looked for among more columns than this
_MOST_NUMERIC = 4  # nor among more columns of numbers: the values, and ids or dates
_MOST_WORDED = 20  # the number of columns of words that are looked at
_MOST_SIZED = 12  # the number of columns, evenly spaced, that show how large a row's numbers are
# A dimension repeats itself: it has at most this many different texts for each row.
MOST_DISTINCT = 0.7
FEWEST_PERIODS = 2  # so many headings such as "2015" make a table with a column for each period
OTHER_SIZE = 1  # numbers are of another size if their common logarithms differ by this much
# A year, perhaps with a part of it or a word for it: 2015, 2015-Q1, 2015M01, 2015/16, FY2015 or 2015年度.
YEAR_OR_PART = r"(?:[A-Za-z]{1,2} ?)?(?:19|20)\d\d(?:\D.{0,10})?"


class Headings:
    """What the columns' headings suggest, as a mask of the columns for each part of a long table."""

    def __init__(self, frame: Frame) -> None:
        names = vocabulary.plain_names(frame.typed)
        called = partial(matches, names)
        self.units = called(vocabulary.UNITS)
        self.detail = called(vocabulary.VALUE_DETAIL) & ~self.units
        self.value = called(vocabulary.VALUE) & ~self.detail & ~self.units
        self.variable = called(vocabulary.VARIABLE) & ~self.value & ~self.detail & ~self.units
        self.id = called(vocabulary.ID)
        self.sample = (self.id | called(vocabulary.NAME)) & ~self.variable
        self.time = called("|".join([vocabulary.DATE, vocabulary.YEAR, vocabulary.MONTH, vocabulary.PERIOD]))
        self.period = called(YEAR_OR_PART)  # the heading is itself a period, and the column holds its values
        self.replicate = called(vocabulary.REPLICATE)
        self.private = called(vocabulary.PRIVATE)
        self.say_long = bool(self.value.any() and self.variable.any())


class Glance:
    """A table's headings, and rows that are spread evenly over it."""

    def __init__(self, frame: Frame) -> None:
        self.called = Headings(frame)
        rows = np.linspace(0, frame.height - 1, min(frame.height, _ROWS)).astype(np.intp)
        self.frame = frame.with_rows(rows)
        self.grid = self.frame.grid
        self.keys = Keys(self.grid)
        self.numeric = self.grid.numbers > self.grid.words
        self.worded = np.flatnonzero(self.grid.words > self.grid.numbers)[:_MOST_WORDED].tolist()

    @cached_property
    def is_whole(self) -> Mask:
        """A mask of the columns that have no number with a fraction."""
        return np.asarray(~(self.grid.values % 1 > 0).any(axis=0))

    @cached_property
    def codes(self) -> Mask:
        """A mask of the columns of whole numbers that say the same as the repeating words next to them."""
        codes = np.zeros(len(self.numeric), bool)
        for named in self.worded:
            for at in (named - 1, named + 1):
                if 0 <= at < len(codes) and self.numeric[at] and self.is_whole[at]:
                    count = self.keys.count(named)
                    is_twin = count == self.keys.count(at) == self.keys.count(at, named)
                    codes[at] |= is_twin and count < self.frame.height
        return codes

    def may_be_long(self) -> bool:
        """Return True if the table's headings are those of a long one, or it has few columns of numbers."""
        if len(self.numeric) > _WIDEST_UNASKED:
            return False
        if self.called.say_long:
            return True
        beyond = self.numeric.sum() - _MOST_NUMERIC
        return bool(beyond <= 0 or (beyond <= len(self.worded) and beyond <= self.codes.sum()))

    def may_be_stacked(self) -> bool:
        """Return True if the table's rows could hold different quantities, by its headings or their sizes."""
        if not self.worded or not self.numeric.any():
            return False
        return self._headings_say_stacked or self._sizes.max() - self._sizes.min() >= OTHER_SIZE

    def shows_blocks(self) -> bool:
        """Return True if a column of repeating words could say which quantity each row holds."""
        repeating = [at for at in self.worded if self.keys.count(at) <= MOST_DISTINCT * self.frame.height]
        if self._headings_say_stacked:
            return bool(repeating)
        by_level = (self._sizes.groupby(self.keys.filled(at)).median() for at in repeating)
        return any(sizes.max() - sizes.min() >= OTHER_SIZE for sizes in by_level)

    @property
    def _headings_say_stacked(self) -> bool:
        """True if there is a column for each period, or one of units of measurement."""
        return bool(self.called.period.sum() >= FEWEST_PERIODS or self.called.units[self.worded].any())

    @cached_property
    def _sizes(self) -> "pd.Series[float]":
        """The size of each row's numbers."""
        return pd.Series(row_sizes(self.frame, np.flatnonzero(self.numeric).tolist()))


def cell_sizes(frame: Frame, columns: list[int]) -> Floats:
    """Return the common logarithm of each absolute value in some of these columns, and NaN for a zero."""
    spaced = np.linspace(0, len(columns) - 1, min(len(columns), _MOST_SIZED)).astype(np.intp)
    values = np.abs(frame.grid.values[:, np.array(columns)[spaced]])
    return np.log10(np.where(values > 0, values, np.nan))


def row_sizes(frame: Frame, columns: list[int]) -> Floats:
    """Return the mean of each row's `cell_sizes`, or NaN for a row without any."""
    sizes = cell_sizes(frame, columns)
    return np.asarray(np.nansum(sizes, axis=1) / np.isfinite(sizes).sum(axis=1))
