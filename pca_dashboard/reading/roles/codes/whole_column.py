"""A column of whole numbers, with the facts about it that the evidence is drawn from."""

from functools import cached_property

import numpy as np

from pca_dashboard.reading.arrays import Floats, Indices
from pca_dashboard.reading.cells.vocabulary import is_called
from pca_dashboard.reading.structure.frame import Frame

# Of a long table, so many stretches of rows are looked at. They lie apart, since the table may be sorted, and
# their rows are neighbours, since a count shows only from one row to the next.
_STRETCHES = 8
_STRETCH_ROWS = 500
_ROWS_PER_LEVEL = 2  # the levels of a code repeat: on average, each has at least this many rows
_MOST_CLASSES = 12  # the most levels that count as few; months have this many
# Levels are numbered if this share of the steps between them is 1, which allows for a few that dropped out.
_STEPS_OF_ONE = 0.75
_NEARLY_ALL = 0.9  # the same share for the steps from row to row, in a count of the rows


def rows_to_examine(height: int) -> Indices:
    """Return the rows that are looked at: all of them, or stretches from the top to the bottom."""
    if height <= _STRETCHES * _STRETCH_ROWS:
        return np.arange(height)
    starts = np.linspace(0, height - _STRETCH_ROWS, _STRETCHES).astype(np.intp)
    return (starts[:, None] + np.arange(_STRETCH_ROWS)).ravel()


def is_whole(values: Floats) -> bool:
    """Return True if there are numbers, and none has decimals. NaN is allowed."""
    return bool(np.isfinite(values).any() and not (np.abs(values - np.rint(values)) > 0).any())


class WholeColumn:
    """One of a frame's columns, in the rows that are examined.

    Attributes:
        given: The numbers in their order, without the gaps.
        steps: The difference between each of those numbers and the next.
        levels: The distinct numbers, rising.
        sizes: The number of rows that have each level.
        codes: Each row's level as a position among `levels`, or −1 for a gap.
    """

    def __init__(self, frame: Frame, at: int, values: Floats) -> None:
        self.at = at
        self.heading = frame.typed[at]
        self.height = frame.height
        is_given = np.isfinite(values)
        self.given = values[is_given]
        self.steps = np.diff(self.given)
        self.levels, codes, self.sizes = np.unique(self.given, return_inverse=True, return_counts=True)
        self.codes = np.full(len(values), -1)
        self.codes[is_given] = codes
        self.low, self.high = float(self.levels[0]), float(self.levels[-1])

    def is_called(self, *patterns: str) -> bool:
        """Return True if the heading fits any of the patterns."""
        return is_called(self.heading, *patterns)

    @property
    def span(self) -> float:
        """The count of the whole numbers from the lowest to the highest."""
        return self.high - self.low + 1

    @property
    def is_constant(self) -> bool:
        """True if there is only one number."""
        return len(self.levels) == 1

    @property
    def is_distinct(self) -> bool:
        """True if no number occurs twice."""
        return len(self.levels) == len(self.given)

    @property
    def repeats(self) -> bool:
        """True if there are several levels, which several rows share."""
        return not self.is_constant and len(self.given) >= _ROWS_PER_LEVEL * len(self.levels)

    @property
    def has_few_levels(self) -> bool:
        """True if the levels repeat, and are as few as classes are."""
        return self.repeats and len(self.levels) <= _MOST_CLASSES

    @property
    def is_consecutive(self) -> bool:
        """True if each number is one more than the one before, or each one less, but for a rare gap."""
        steps = self.steps if self.given[0] < self.given[-1] else -self.steps
        return not self.is_constant and bool((steps > 0).all() and np.mean(steps == 1) >= _NEARLY_ALL)

    @cached_property
    def has_consecutive_levels(self) -> bool:
        """True if nearly every level is one more than the one before."""
        return not self.is_constant and bool(np.mean(np.diff(self.levels) == 1) >= _STEPS_OF_ONE)

    @property
    def is_numbered(self) -> bool:
        """True if the levels are 1, 2, 3…, or start at 0, 101 or 1001 as numberings also do."""
        return self.has_consecutive_levels and (self.low in (0, 1) or (self.low > 0 and self.low % 100 == 1))
