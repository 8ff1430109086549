"""The first stage of an analysis: a table, where it came from, and how its results are computed."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress
from urllib.parse import urlencode

import numpy as np

from pca_core.arrays import Mask
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.messages import quoted
from pca_dashboard.source.columns import Columns, levels_of
from pca_dashboard.source.origin import Origin
from pca_dashboard.source.runner import Runner
from pca_dashboard.table import Table
from pca_dashboard.view import positions

LONGEST_CATEGORIES = 2000  # bytes; names of categories that take more of a link than this are stored
STORED_LIST = re.compile("~[0-9a-f]{32}")  # what a link then has in place of those names


@dataclass(frozen=True)
class Source:
    """What every computation starts from. Its origin's id stands for it in a cache key."""

    table: Table
    runner: Runner
    origin: Origin

    @property
    def source(self) -> "Source":
        """The source itself, so that `@cached` can take it like any later stage."""
        return self

    def new_rows(self, rows_id: str) -> "Source":
        """Return the source of the new rows that a view names."""
        table, origin = self.origin.new_rows(rows_id)
        return Source(table, self.runner, origin)

    def mask(self, text: str, length: int) -> Mask:
        """Return the mask of this length that a setting such as "3,7-9" marks."""
        return positions.read(text, length, self.origin)

    def row_mask(self, text: str) -> Mask:
        """Return the mask of the table's rows that a setting marks."""
        return self.mask(text, len(self.table.values))

    def variable_mask(self, text: str) -> Mask:
        """Return the mask of the table's variables that a setting marks."""
        return self.mask(text, len(self.table.variables))

    def categories(self, setting: tuple[str, ...]) -> tuple[str, ...]:
        """Return the groups that take part under the setting `category`, in the table's order.

        In a table without numbers, all groups with levels take part by default.
        """
        columns = Columns(self.table)
        if len(setting) == 1 and STORED_LIST.fullmatch(setting[0]):
            return tuple(compress(columns.groups, self.mask(setting[0], len(columns.groups))))
        for name in setting:
            columns.require_group(name, "take part as a category")
        if not setting and not self.table.variables:
            return tuple(columns.categorical)
        wanted = set(setting)
        return tuple(name for name in columns.groups if name in wanted)

    def written_categories(self, names: Collection[str]) -> tuple[str, ...]:
        """Return the setting `category` under which these groups take part.

        A survey's headings can be too long for a link, and are then stored as a list.
        """
        groups = Columns(self.table).groups
        chosen = np.array([name in names for name in groups], bool)
        if (setting := tuple(compress(groups, chosen))) == self.categories(()):
            return ()
        if len(urlencode({"category": setting}, doseq=True)) <= LONGEST_CATEGORIES:
            return setting
        return (positions.write_stored(chosen, self.origin),)

    def chosen_levels(self, only: tuple[str, ...]) -> dict[str, list[str]]:
        """Return the levels that the setting `only` names, by their group. Refuse a level that is unknown."""
        columns = Columns(self.table)
        chosen: dict[str, list[str]] = {}
        found: set[str] = set()
        for name in columns.categorical:
            if any(entry.startswith(f"{name}: ") for entry in only):
                levels = [level for level in levels_of(columns[name])[1] if f"{name}: {level}" in only]
                chosen[name] = levels
                found.update(f"{name}: {level}" for level in levels)
        if unknown := [entry for entry in only if entry not in found]:
            raise CannotAnalyse(
                f"There is no level {quoted(unknown[0])}. Write it as its group, a colon and a blank, and "
                "the level."
            )
        return {name: levels for name, levels in chosen.items() if levels}

    def fitted_rows(self, without_rows: str, only: tuple[str, ...]) -> Mask:
        """Return the mask of the rows that are not left out, and whose levels are among the chosen ones."""
        kept = ~self.row_mask(without_rows)
        for name, chosen in self.chosen_levels(only).items():
            codes, levels = levels_of(Columns(self.table)[name])
            kept &= np.isin(levels, chosen)[codes]
        return kept
