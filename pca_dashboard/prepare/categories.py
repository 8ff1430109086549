"""Categories, which are the groups that take part in the fit. Each level becomes a column of 0 and 1."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from pca_core.arrays import Indices, Mask, Progress
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.messages import count, listing, quoted
from pca_dashboard.notices import Notice, note
from pca_dashboard.prepare.steps import Step
from pca_dashboard.prepare.subtable import Subtable
from pca_dashboard.reading import plain_spelling
from pca_dashboard.source.columns import BLANK, Columns, levels_of

MOST_LEVELS = 60  # in one category
LONGEST_UNCLEAR = 3  # letters; a level as short as "Yes" says nothing without its category
# This matches a level that is a number. "1,000" may be one or a thousand, and "1E5" may be a well
# of a plate, so neither counts as one.
NUMBERED_LEVEL = re.compile(r"[+-]?[0-9]+(\.[0-9]+|,[0-9]{1,2})?(e[+-][0-9]+)?")
MOST_DIGITS = 15  # the number of significant digits that a float is sure to keep


@dataclass(frozen=True)
class Category:
    """A group with the levels that the fit knows."""

    name: str
    levels: list[str]  # the levels that the fitted samples have, in natural order

    @property
    def columns(self) -> list[str]:
        """The names of the levels' columns, such as "site: north"."""
        return [f"{self.name}: {level}" for level in self.levels]

    @classmethod
    def of(cls, part: Subtable, name: str) -> "Category":
        """Return the group of this name, with the levels that these rows have."""
        return cls(name, levels_of(Columns(part.table)[name].take(part.rows))[1])

    def codes(self, part: Subtable, name: str) -> Indices:
        """Return each row's level in the column `name`, or −1 if it is none of this category's levels.

        Levels also match in another spelling, since a second file may write "North" as "north".
        """
        codes, levels = levels_of(Columns(part.table)[name].take(part.rows))
        ours, theirs = _level_keys(self.levels), _level_keys(levels)
        exact = {level: place for place, level in enumerate(self.levels)}
        # Another spelling matches only if no two of our levels share its key.
        uses = Counter(ours)
        loose = {key: place for place, key in enumerate(ours) if uses[key] == 1}
        places = [exact.get(level, loose.get(key, -1)) for level, key in zip(levels, theirs, strict=True)]
        return np.array(places, np.intp)[codes]


def _level_keys(levels: list[str]) -> list[str]:
    """Return a key for each level that its other spellings share, as "01" and "1.0" do.

    The exported scorers have the same rule.
    """
    keys = []
    for text in plain_spelling(pa.array(levels, pa.string())).to_pylist():
        is_number = len(text) <= MOST_DIGITS and NUMBERED_LEVEL.fullmatch(text)
        keys.append(f"{float(text.replace(',', '.')):.{MOST_DIGITS}g}" if is_number else text)
    return keys


def unknown_levels(part: Subtable, categories: list[Category], names: Sequence[str]) -> str:
    """Return the phrase for rows with levels that the fit does not know, which names those levels.

    `names` has the name of each category's column in the rows' own table.
    """
    unknown = [
        f"{quoted(level)} in {category.name}"
        for category, name in zip(categories, names, strict=True)
        for level in Category.of(part.keep_rows(category.codes(part, name) < 0), name).levels
    ]
    return f"with a level that no fitted sample has ({listing(unknown)})"


@dataclass(frozen=True)
class FindLevels(Step):
    """The step that expands categories before it is fitted. Fitting it gives an `Indicators`."""

    most_cells: int

    def fit(self, part: Subtable, notices: list[Notice], progress: Progress) -> tuple[Step, Subtable]:
        """Find each category's levels and add their columns, unless that makes too many levels or cells."""
        found = [Category.of(part, name) for name in part.categories]
        for category in found:
            if len(category.levels) > MOST_LEVELS:
                raise CannotAnalyse(
                    f"{quoted(category.name)} has {len(category.levels):,} levels, and a category can have "
                    f"at most {MOST_LEVELS}. Merge some in the file, or do without it."
                )
        width = len(part.columns) + sum(len(category.levels) for category in found)
        if len(part.rows) * width > self.most_cells:
            raise CannotAnalyse(
                f"With a column for each level, the table has {count(len(part.rows) * width, 'cell')}, and "
                f"the limit is {self.most_cells:,}. Choose fewer categories."
            )
        if blank := [category.name for category in found if category.levels[-1] == BLANK]:
            wording = "Took the empty cells of {names} for a level of their own, {level}."
            notices.append(note("blank_level", wording, names=listing(blank), level=BLANK))
        step = Indicators(found)
        return step, step.apply(part)


@dataclass(frozen=True)
class Indicators(Step):
    """The fitted step that adds a column of 0 and 1 for each level of each category."""

    categories: list[Category]

    def apply(self, part: Subtable) -> Subtable:
        """Return the rows with the levels' columns after their numbers."""
        counts = tuple(len(one.levels) for one in self.categories)
        n, start = part.values.shape
        values = np.zeros((n, start + sum(counts)))
        values[:, :start] = part.values
        for category, name in zip(self.categories, part.categories, strict=True):
            values[np.arange(n), start + category.codes(part, name)] = 1
            start += len(category.levels)
        return replace(part, values=values, level_counts=counts)

    def usable(self, part: Subtable) -> Mask:
        """Return which rows have a known level in every category."""
        pairs = zip(self.categories, part.categories, strict=True)
        return np.asarray(np.all([category.codes(part, name) >= 0 for category, name in pairs], axis=0))

    def why_unusable(self, part: Subtable) -> str:
        """Return the phrase that names these rows' unknown levels."""
        return unknown_levels(part, self.categories, part.categories)


def short_names(categories: list[Category]) -> list[str]:
    """Return a name for each level of these categories, without the category's name where that is clear.

    A level such as "Yes" or "3" says nothing alone, so it keeps its category's name.
    """
    uses = Counter(level.casefold() for one in categories for level in one.levels)

    def is_clear(level: str) -> bool:
        is_word = len(level) > LONGEST_UNCLEAR and not level[0].isdigit() and level != BLANK
        return is_word and uses[level.casefold()] == 1

    names = []
    for one in categories:
        all_clear = all(map(is_clear, one.levels))
        for level, column in zip(one.levels, one.columns, strict=True):
            names_category = one.name.casefold() in level.casefold() and uses[level.casefold()] == 1
            names.append(level if all_clear or names_category else column)
    return names
