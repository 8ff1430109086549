"""The dimensions of a long table: the columns, such as place and indicator, that tell its rows apart."""

from collections.abc import Sequence
from itertools import combinations, islice

import numpy as np
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Mask, matches
from pca_dashboard.reading.cells import vocabulary
from pca_dashboard.reading.cells.keys import Keys, first_rows
from pca_dashboard.reading.roles.column_types import find_contents
from pca_dashboard.reading.shapes.glance import MOST_DISTINCT, YEAR_OR_PART, Glance
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import Reading

_MOST_COLUMNS = 20  # the number of columns that are tried as dimensions
_MOST_DIMENSIONS = 10  # the number of dimensions that are tried together
_FIRST_ROWS = 1000  # the number of rows, or of a column's levels, that show what it holds
# Two columns are crossed, as wells and analytes are, if they have this many times as many combinations as
# either has texts. Two columns that merely name the same thing have no more combinations than texts.
CROSSED = 1.5
# A column is a further dimension, as the date is for a site that was visited twice, if it tells more than
# this many times as many values apart.
_MORE_CELLS = 1.2
# Among more columns of measurements than this, none is taken for a dimension, as a week or a dose may be.
MOST_MEASURED = 3
_CODE = r"[A-Z0-9_.\-]+"  # how a statistics office writes a level's code, such as EUR_HAB
_TOTAL = rf"(?:{vocabulary.TOTAL}|{vocabulary.MEAN}|{vocabulary.EVERYONE})(?: ?[(（].*)?"


class Dimensions:
    """What a table's columns could be in a long table.

    Columns that map one to one, such as a code and a name, are one dimension. It goes by the position of the
    column that has its words.

    Attributes:
        twins: For each dimension, all of its columns.
        measured: A mask of the columns of numbers that could be analysed.
        hidden: A mask of the columns whose texts must not become names, since the link shows those.
    """

    def __init__(self, frame: Frame, glance: Glance, reading: Reading) -> None:
        self.frame = frame
        self.glance = glance
        self.called = called = glance.called
        self.keys = Keys(frame.grid)
        top = frame.with_rows(np.arange(min(frame.height, _FIRST_ROWS)))
        self.contents = find_contents(top, reading.language)
        ignored = {*reading.ignore, *(name for name, role in reading.roles.items() if role == "ignored")}
        self.hidden = called.private | self.contents.bookkeeping | [name in ignored for name in frame.names]
        self.measured = self.contents.measured & (frame.grid.numbers > 0)
        self.measured &= ~(called.variable | called.detail | called.units | called.replicate)
        self.twins: dict[int, list[int]] = {}

    def find(self, values: Sequence[int]) -> None:
        """Fill in `twins` from the columns but `values`, and take codes and years out of `measured`."""
        possible = (
            (self.glance.is_whole | self.called.variable) & ~self.called.detail & ~self.called.replicate
        )
        possible[list(values)] = False
        if (self.measured & ~self.glance.codes).sum() > MOST_MEASURED + 1:  # one of them may be the year
            possible &= ~self.measured | self.glance.codes
        most = MOST_DISTINCT * self.frame.height
        repeating = (at for at in np.flatnonzero(possible).tolist() if 2 <= self.keys.count(at) <= most)
        groups: list[list[int]] = []
        for at in islice(repeating, _MOST_COLUMNS):
            if twins := next((group for group in groups if self._are_twins(group[0], at)), None):
                twins.append(at)
            else:
                groups.append([at])
        self.twins = {max(group, key=self._wordiness): group for group in groups[:_MOST_DIMENSIONS]}
        for at, group in self.twins.items():
            if not self.measured[group].all() or self.has_years(at):
                self.measured[group] = False

    def _are_twins(self, one: int, other: int) -> bool:
        """Return True if two columns map one to one."""
        return self.keys.count(one) == self.keys.count(other) and self.keys.follows_from(one, other)

    def _wordiness(self, at: int) -> tuple[float, ...]:
        """Return a key by which the column that best names a dimension's levels is the greatest."""
        levels = self.keys.levels(at)[:_FIRST_ROWS]
        return (
            not self.hidden[at],
            not self.called.units[at],
            not self.glance.numeric[at],
            not self.called.id[at],
            self.called.variable[at],
            not matches(levels, _CODE).all(),
            pc.mean(pc.utf8_length(levels)).as_py(),
        )

    def columns_of(self, at: int) -> list[int]:
        """Return all the columns of the dimension that this column belongs to."""
        return next((group for group in self.twins.values() if at in group), [at])

    def is_called(self, at: int, headings: Mask) -> bool:
        """Return True if any column of a dimension has one of these headings."""
        return bool(headings[self.columns_of(at)].any())

    def names_variables(self, at: int) -> bool:
        """Return True if a dimension's heading says that it names variables or units of measurement."""
        return self.is_called(at, self.called.variable | self.called.units)

    def is_code(self, at: int) -> bool:
        """Return True if a column numbers the names next to it, in rising order and with a fixed width.

        A town's population maps one to one onto its name too, but is not written so.
        """
        if not self.glance.codes[at]:
            return False
        numbers = self.frame.grid.values[first_rows(self.keys.written(at)), at]
        widths = pc.unique(pc.utf8_length(self.keys.levels(at)))
        return len(widths) == 1 and bool((np.diff(numbers) > 0).all())

    def is_date(self, at: int) -> bool:
        """Return True if a dimension's levels are dates."""
        others = self.contents.others
        return any(own in others and others[own].content == "date" for own in self.columns_of(at))

    def is_time(self, at: int) -> bool:
        """Return True if a dimension's levels are dates, years or other periods."""
        return self.is_date(at) or self.is_called(at, self.called.time) or self.has_years(at)

    def has_years(self, at: int) -> bool:
        """Return True if a dimension's levels are years, or parts of years."""
        return any(matches(self.keys.levels(own), YEAR_OR_PART).all() for own in self.columns_of(at))

    def named_total(self, at: int) -> int | None:
        """Return the number of a dimension's first level that is named like a total, or None."""
        for own in self.columns_of(at):
            named = matches(pc.utf8_lower(self.keys.levels(own)), _TOTAL)
            if named.any() and not named.all():
                row = np.argmax(self.keys.written(own) == np.argmax(named))
                return int(self.keys.filled(at)[row])
        return None

    def telling_apart(self, given: Sequence[int]) -> list[int]:
        """Return the fewest dimensions that tell the rows apart together with the `given` columns.

        Numbers that could be measurements are tried only where words and dates leave rows alike.
        """
        free = [at for at in self.twins if at not in given]
        plain = [at for at in free if not self.measured[at]]
        found = [] if given else self._best_pair(plain) or self._best_pair(free)
        if not given and not found:
            return []
        for candidates in (plain, free):
            while (further := self._further([*given, *found], candidates)) is not None:
                found.append(further)
        for at in sorted(found, key=self.keys.count):
            others = [other for other in found if other != at]
            if self.keys.follows_from(at, *given, *others):
                found = others
        return sorted(found)

    def _best_pair(self, candidates: list[int]) -> list[int]:
        """Return the two crossed dimensions that tell the most rows apart, or none if no two are crossed."""
        count = self.keys.count

        def rank(pair: tuple[int, int]) -> tuple[int, ...]:
            is_called = any(self.is_called(at, self.called.variable) for at in pair)
            return is_called, count(*pair), -count(pair[0]) * count(pair[1])

        pairs = [
            pair for pair in combinations(candidates, 2) if count(*pair) >= CROSSED * max(map(count, pair))
        ]
        return list(max(pairs, key=rank, default=()))

    def _further(self, key: list[int], candidates: list[int]) -> int | None:
        """Return the dimension that tells the most rows apart which are alike in `key`, or None.

        A breakdown with a total counts even if only a few of the variables have it.
        """
        count = self.keys.count
        cells = count(*key)
        if cells == self.frame.height:
            return None
        further = [
            at
            for at in candidates
            if count(*key, at) > _MORE_CELLS * cells
            or (count(*key, at) > cells and self.named_total(at) is not None)
        ]
        return max(further, key=lambda at: (count(*key, at), -count(at)), default=None)
