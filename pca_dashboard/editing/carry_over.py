"""Moves a view to another reading of its file: by name, or by place where the same cells have new names."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pca_core.arrays import Indices
from pca_dashboard.editing.naming import clusters_of_rows, follow_clusters, move_names
from pca_dashboard.errors import UserError
from pca_dashboard.lazy import lazy
from pca_dashboard.messages import listing
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.prepare.subtable import sample_names
from pca_dashboard.reading import match_names
from pca_dashboard.source.columns import Columns, levels_of
from pca_dashboard.view import View
from pca_dashboard.view.declarations import ColumnUse, Holds
from pca_dashboard.view.positions import from_indices

COLUMN_IS_LOST = {
    ColumnUse.CHART: "“{name}” is not shown here, so the charts no longer use it.",
    ColumnUse.BATCH: "“{name}” is no group here, so it is no longer adjusted for.",
    ColumnUse.UNIT: "“{name}” is no group or label here, so replicates are looked for afresh.",
}
COMPARED = 20  # variables, by whose values a sample without a name of its own is recognised


def without_positions(view: View) -> View:
    """Return the view without the settings that hold positions of samples or variables."""
    return view.without(*View.settings_that_declare(Holds.POSITIONS))


def carry_over(match: "Match") -> tuple[View, list[str]]:
    """Return the old view as it applies to the new reading, and a sentence for each part that is lost."""
    lost: list[str] = []
    view = without_positions(match.old.view).changed(**carry_columns(match, lost), **_positions(match, lost))
    if view.names:
        nowhere = np.full_like(match.samples, -1), np.full_like(match.variables, -1)
        places = nowhere if match.swapped else (match.samples, match.variables)
        view, said = move_names(match.old, replace(match.new, view=view), places)
        lost += said
    if view.has_cluster_styling:
        view, said = follow_clusters(match.old, replace(match.new, view=view), match.old_clusters)
        lost += said
    return view, lost


@dataclass
class Match:
    """Where the old reading's columns, variables and samples are in the new one; −1 for nowhere."""

    old: Analysis
    new: Analysis
    columns: dict[str, str]  # the new name of each old column that is still there
    same_cells: bool = False  # whether both tables were made from the same cells of one file
    swapped: bool = False  # whether rows and columns have changed places

    @lazy
    def variables(self) -> Indices:
        """Among the new variables or, after a swap, the new samples."""
        old, new = self.old.table, self.new.table
        if self.swapped:
            return _by_place_or_name(pd.Series(old.variables), new.samples)
        return pd.Index(new.variables).get_indexer(pd.Index(old.variables).map(self.columns))

    @lazy
    def samples(self) -> Indices:
        """Among the new samples or, after a swap, the new variables."""
        old, new = self.old.table, self.new.table
        if self.swapped:
            return _by_place_or_name(old.samples, pd.Series(new.variables))
        if self.same_cells and len(old.values) == len(new.values):
            return np.arange(len(old.values))
        named = self.old.columns.labels and self.new.columns.labels
        found = _by_name(old.samples, new.samples) if named else np.full(len(old.values), -1)
        shared = np.flatnonzero(self.variables >= 0)[:COMPARED]
        if not self.same_cells or not len(shared):
            return found
        keys = _row_keys(old.values[:, shared]), _row_keys(new.values[:, self.variables[shared]])
        return np.where(found < 0, keys[1].get_indexer(keys[0]), found)

    def old_clusters(self) -> Indices:
        """The cluster that each new sample was in, or −1."""
        codes, found = np.full(len(self.new.table.values), -1), (self.samples >= 0) & (not self.swapped)
        codes[self.samples[found]] = clusters_of_rows(self.old)[found]
        return codes


def _by_name(old: pd.Series, new: pd.Series) -> Indices:
    """A name that is blank or repeated finds nothing."""
    unique = np.flatnonzero(~new.duplicated(keep=False) & (new != ""))
    found = np.append(unique, -1)[pd.Index(new.iloc[unique]).get_indexer(pd.Index(old))]
    return np.where(old.duplicated(keep=False), -1, found)


def _by_place_or_name(old: pd.Series, new: pd.Series) -> Indices:
    return np.arange(len(old)) if len(old) == len(new) else _by_name(old, new)


def _row_keys(values: np.ndarray) -> pd.MultiIndex:
    """Equal rows are counted from the end, since a header takes rows from the start."""
    hashes = pd.util.hash_pandas_object(pd.DataFrame(values), index=False)
    return pd.MultiIndex.from_arrays([hashes, hashes.groupby(hashes).cumcount(ascending=False)])


def _columns_for(use: ColumnUse, columns: Columns) -> Collection[str]:
    """Return the names of the columns that can be put to this use."""
    match use:
        case ColumnUse.CHART:
            return columns.roles
        case ColumnUse.BATCH:
            return columns.categorical
        case ColumnUse.UNIT:
            return [*columns.categorical, *columns.labels]


def carry_columns(match: Match, lost: list[str]) -> dict[str, Any]:
    """The changes to the settings that name a column or a level. What cannot go along is added to `lost`."""
    view, shown = match.old.view, match.new.columns.roles
    changes: dict[str, Any] = {} if match.same_cells else {"span": "", "from_column": 1}
    derived = dict(zip(match.old.derived_names, match.new.derived_names, strict=True))
    for use in ColumnUse:
        for setting in View.settings_that_declare(use):
            if not (name := view.value_of(setting)):
                continue
            if match.columns.get(name) in _columns_for(use, match.new.columns):
                changes[setting] = match.columns[name]
            elif name in derived:
                changes[setting] = derived[name]
            else:
                changes[setting] = View.default_of(setting)
                lost.append(COLUMN_IS_LOST[use].format(name=name))
    changes["only"] = _only(match, lost)
    if view.category:
        now = {name: match.columns.get(name, "") for name in _old_categories(match)}
        changes["category"] = match.new.source.written_categories(now.values())
        if gone := [name for name in now if shown.get(now[name]) not in ("group", "variable")]:
            lost.append(f"Not a group here, so no longer taking part: {listing(gone)}.")
    return changes


def _only(match: Match, lost: list[str]) -> list[str]:
    kept = []
    with suppress(UserError):
        for name, levels in match.old.source.chosen_levels(match.old.view.only).items():
            now = match.columns.get(name, "")
            present = levels_of(match.new.columns[now])[1] if now in match.new.columns.categorical else []
            found = match_names(levels, present)
            kept += [f"{now}: {level}" for level in found.values()]
            if gone := [level for level in levels if level not in found]:
                lost.append(
                    f"Not a level of {name} here, so the samples are no longer narrowed to it: "
                    f"{listing(gone)}."
                )
    return kept


def _old_categories(match: Match) -> tuple[str, ...]:
    with suppress(UserError):  # a link may name any column
        return match.old.categories
    return ()


def _positions(match: Match, lost: list[str]) -> dict[str, Any]:
    old, new, view = match.old, match.new, match.old.view

    def moved(setting: str, state: str, can_move: bool = True) -> Indices:
        marked = np.flatnonzero(old.row_mask(setting))
        found = match.samples[marked] if can_move and len(marked) else np.full(len(marked), -1)
        if len(missing := marked[found < 0]):
            lost.append(f"Not found here, so no longer {state}: {sample_names(old.table, missing)}.")
        return found

    out = np.flatnonzero(old.variable_mask(view.without_variables))
    # A variable that has taken another role is still out of the fit.
    gone = [old.table.variables[i] for i in out[match.variables[out] < 0]]
    if gone := [name for name in gone if name not in match.columns]:
        lost.append(f"Not found here, so no longer left out: {listing(gone)}.")
    rows, variables = moved(view.without_rows, "left out"), match.variables[out]
    if match.swapped:
        rows, variables = variables, rows
    selected, sample = moved(view.selected, "selected", can_move=not match.swapped), view.sample
    if sample and not view.sample_is_new:
        is_there = not match.swapped and sample <= len(match.samples) and match.samples[sample - 1] >= 0
        sample = int(match.samples[sample - 1]) + 1 if is_there else None
    n, p = new.table.values.shape
    marks = {"without_rows": (n, rows), "without_variables": (p, variables), "selected": (n, selected)}
    named = {
        name: new.written(from_indices(n, moved(rows, f"in “{name}”", can_move=not match.swapped)))
        for name, rows in view.named_selections.items()
    }
    selections = [f"{rows}:{name}" for name, rows in named.items() if rows]
    written = {name: new.written(from_indices(*mark)) for name, mark in marks.items()}
    return written | {"sample": sample, "selections": selections}
