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

LONGEST_CATEGORIES = 2000  # bytes of a link
STORED_LIST = re.compile("~[0-9a-f]{32}")  # in place of the names of the categories


@dataclass(frozen=True)
class Source:
    """What every computation starts from. Its origin's id stands for it in a cache key."""

    table: Table
    runner: Runner
    origin: Origin

    @property
    def source(self) -> "Source":
        return self

    def new_rows(self, rows_id: str) -> "Source":
        """Return the source of the new rows that a view names."""
        table, origin = self.origin.new_rows(rows_id)
        return Source(table, self.runner, origin)

    def mask(self, text: str, length: int) -> Mask:
        """The positions that a link's setting marks."""
        return positions.read(text, length, self.origin)

    def row_mask(self, text: str) -> Mask:
        return self.mask(text, len(self.table.values))

    def variable_mask(self, text: str) -> Mask:
        return self.mask(text, len(self.table.variables))

    def categories(self, setting: tuple[str, ...]) -> tuple[str, ...]:
        """The groups that take part, in the table's order. In a table without numbers, all do by default."""
        columns = Columns(self.table)
        if len(setting) == 1 and STORED_LIST.fullmatch(setting[0]):
            return tuple(compress(columns.groups, self.mask(setting[0], len(columns.groups))))
        for name in setting:
            columns.require_group(name, "take part as a category")
        wanted = set(setting if setting or self.table.variables else columns.categorical)
        return tuple(name for name in columns.groups if name in wanted)

    def written_categories(self, names: Collection[str]) -> tuple[str, ...]:
        """The setting for these groups. A survey's headings can be too long for a link."""
        groups = Columns(self.table).groups
        chosen = np.array([name in names for name in groups], bool)
        if (setting := tuple(compress(groups, chosen))) == self.categories(()):
            return ()
        if len(urlencode({"category": setting}, doseq=True)) <= LONGEST_CATEGORIES:
            return setting
        return (positions.write_stored(chosen, self.origin),)

    def chosen_levels(self, only: tuple[str, ...]) -> dict[str, list[str]]:
        """Of a link's entries such as "site: north": the levels, by their group."""
        columns, chosen, found = Columns(self.table), {}, set[str]()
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
        """Those that are neither left out nor filtered away."""
        kept = ~self.row_mask(without_rows)
        for name, chosen in self.chosen_levels(only).items():
            codes, levels = levels_of(Columns(self.table)[name])
            kept &= np.isin(levels, chosen)[codes]
        return kept
