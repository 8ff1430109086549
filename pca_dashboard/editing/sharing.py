"""Clears a view of all text about columns that its link does not show.

Text stays only if it is found in what the link shows. Nothing here looks at the ignored columns, so a
viewer cannot find out their names by trying them.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from pca_dashboard.errors import UserError
from pca_dashboard.lazy import lazy
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.source.columns import BLANK, Columns, is_numeric
from pca_dashboard.source.source import STORED_LIST
from pca_dashboard.view import View
from pca_dashboard.view.declarations import Text
from pca_dashboard.view.view import TEXT_SETTINGS

# Legend entries and columns of the ranking that the page itself names.
OWN_LEVELS = re.compile(rf"New rows|Left out|{re.escape(BLANK)}|\([\d,]+ others\)")
OWN_SORT_KEYS = re.compile(r"rank|sample|measured|score:\d+")


def shareable_view(analysis: Analysis) -> View:
    """Return the view without any column name, level or search that its link does not show."""
    shown = _Shown(analysis)
    changes = {}
    for name, kind in TEXT_SETTINGS.items():
        value = analysis.view.value_of(name)
        if isinstance(value, tuple):
            changes[name] = tuple(entry for entry in value if shown.has(kind, entry))
        elif value and not shown.has(kind, value):
            changes[name] = View.default_of(name)
    return analysis.view.changed(**changes)


@dataclass
class _Shown:
    """The names and levels that a link shows. None of them needs a fit."""

    analysis: Analysis

    def has(self, kind: Text, text: str) -> bool:
        """Return True if a setting's text, which stands for this kind of thing, is found in what is shown."""
        match kind:
            case Text.COLUMN:  # among the variables of a fit, a category's levels are columns too
                return text in self._columns or bool(STORED_LIST.fullmatch(text)) or self._has_level(text)
            case Text.LEVEL:
                return self._has_level(text)
            case Text.COLOURED_LEVEL:
                return self._has_level(text.partition(":")[2])
            case Text.SORT_KEY:
                key = text.removeprefix("-")
                return bool(OWN_SORT_KEYS.fullmatch(key)) or key.removeprefix("group:") in self._columns
            case Text.SEARCH:
                return self._finds(text.strip())
            case Text.OWN_WORDS:
                return True

    @lazy
    def _columns(self) -> set[str]:
        """The names of the columns that are shown, with those of the derived groups."""
        return {*self.analysis.columns.roles, *self.analysis.derived_names}

    @lazy
    def _levels(self) -> dict[str, set[str]]:
        """The levels of each group, and of any label that gives the samples their colours or shapes."""
        analysis, columns = self.analysis, self.analysis.columns
        clusters = analysis.derived_names[0]
        labels = [name for name in columns.labels if name in (analysis.view.colour, analysis.view.shape)]
        levels = {
            name: set(columns[name].unique()) for name in [*columns.categorical, *labels] if name != clusters
        }
        return levels | {clusters: set(analysis.cluster_levels)}

    def _has_level(self, text: str) -> bool:
        """Return True if the text is a level that is shown, alone or as in "site: north"."""
        for name, levels in self._levels.items():
            level = text.removeprefix(f"{name}: ")
            if text in levels or level in levels or OWN_LEVELS.fullmatch(level):
                return True
        return False

    def _finds(self, search: str) -> bool:
        """Return True if this search finds anything that is shown."""
        return any(texts.str.contains(search, case=False, regex=False).any() for texts in self._searched())

    def _searched(self) -> Iterator[pd.Series]:
        """Yield all the text that a tab's search can find, with the quickest to look through first."""
        analysis = self.analysis
        levels = [level for some in self._levels.values() for level in some]
        yield pd.Series([*self._columns, *levels, "New", "Left out"], dtype="str")
        yield analysis.table.samples
        if analysis.view.new_rows_id:
            with suppress(UserError):  # a link outlives its new rows
                new = analysis.origin.new_rows(analysis.view.new_rows_id)[0]
                yield new.samples
                groups = (Columns(new)[name] for name in Columns(new).groups)
                yield from (group for group in groups if not is_numeric(group))
