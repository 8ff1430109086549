"""Groups that take part: each level becomes a column of 0 and 1."""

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

MOST_LEVELS = 60
# A level that is a number. "1,000" may be one or a thousand, and "1E5" may be a well, so neither is.
NUMBERED_LEVEL = re.compile(r"[+-]?[0-9]+(\.[0-9]+|,[0-9]{1,2})?(e[+-][0-9]+)?")
MOST_DIGITS = 15  # that a float keeps apart


@dataclass(frozen=True)
class Category:
    name: str
    levels: list[str]  # that the fitted samples have, in natural order

    @property
    def columns(self) -> list[str]:
        return [f"{self.name}: {level}" for level in self.levels]

    @classmethod
    def of(cls, part: Subtable, name: str) -> "Category":
        return cls(name, levels_of(Columns(part.table)[name].take(part.rows))[1])

    def codes(self, part: Subtable, name: str) -> Indices:
        """Each row's level, or −1, from the column `name`. Another file may write North as "north"."""
        codes, levels = levels_of(Columns(part.table)[name].take(part.rows))
        ours, theirs = _level_keys(self.levels), _level_keys(levels)
        exact, uses = {level: place for place, level in enumerate(self.levels)}, Counter(ours)
        loose = {level: place for place, level in enumerate(ours) if uses[level] == 1}
        places = [exact.get(a, loose.get(b, -1)) for a, b in zip(levels, theirs, strict=True)]
        return np.array(places, np.intp)[codes]


def _level_keys(levels: list[str]) -> list[str]:
    """Return what two spellings of a level share, such as "01" and "1.0". The scorers have the same rule."""
    keys = []
    for text in plain_spelling(pa.array(levels, pa.string())).to_pylist():
        is_number = len(text) <= MOST_DIGITS and NUMBERED_LEVEL.fullmatch(text)
        keys.append(f"{float(text.replace(',', '.')):.{MOST_DIGITS}g}" if is_number else text)
    return keys


def unknown_levels(part: Subtable, categories: list[Category], names: Sequence[str]) -> str:
    """Why these rows are not projected."""
    unknown = [
        f"{quoted(level)} in {category.name}"
        for category, name in zip(categories, names, strict=True)
        for level in Category.of(part.keep_rows(category.codes(part, name) < 0), name).levels
    ]
    return f"with a level that no fitted sample has ({listing(unknown)})"


@dataclass(frozen=True)
class FindLevels(Step):
    most_cells: int

    def fit(self, part: Subtable, notices: list[Notice], progress: Progress) -> tuple[Step, Subtable]:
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
    categories: list[Category]

    def apply(self, part: Subtable) -> Subtable:
        counts, (n, start) = tuple(len(one.levels) for one in self.categories), part.values.shape
        values = np.zeros((n, start + sum(counts)))
        values[:, :start] = part.values
        for category, name in zip(self.categories, part.categories, strict=True):
            values[np.arange(n), start + category.codes(part, name)] = 1
            start += len(category.levels)
        return replace(part, values=values, level_counts=counts)

    def usable(self, part: Subtable) -> Mask:
        pairs = zip(self.categories, part.categories, strict=True)
        return np.asarray(np.all([category.codes(part, name) >= 0 for category, name in pairs], axis=0))

    def why_unusable(self, part: Subtable) -> str:
        return unknown_levels(part, self.categories, part.categories)


def short_names(categories: list[Category]) -> list[str]:
    """Of all their levels. One such as "Yes" or "3" says nothing without its category, and keeps it."""
    uses = Counter(level.casefold() for one in categories for level in one.levels)

    def is_clear(level: str) -> bool:
        return uses[level.casefold()] == 1 and len(level) > 3 and not level[0].isdigit() and level != BLANK

    names = []
    for one in categories:
        all_clear = all(map(is_clear, one.levels))
        for level, column in zip(one.levels, one.columns, strict=True):
            repeats_it = one.name.casefold() in level.casefold() and uses[level.casefold()] == 1
            names.append(level if all_clear or repeats_it else column)
    return names
