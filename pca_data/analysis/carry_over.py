"""Moves a view to another reading of its file: by name, or by place where the same cells have new names."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pca_core.arrays import Indices
from pca_data.analysis import Analysis
from pca_data.analysis.columns import Columns, levels_of
from pca_data.analysis.naming import clusters_of_rows, follow_clusters, move_names
from pca_data.analysis.projection import match_groups, match_variables
from pca_data.analysis.recipe import Recipe
from pca_data.analysis.sharing import shareable_view
from pca_data.analysis.subtable import sample_names
from pca_data.errors import UserError
from pca_data.lazy import lazy
from pca_data.messages import listing
from pca_data.reading import match_names
from pca_data.store.records import Dataset
from pca_data.uploads import options, rereading
from pca_data.view import View
from pca_data.view.positions import from_indices

COLUMN_SETTINGS = ("colour", "shape", "label", "first", "second")
POSITIONS = ("without_rows", "without_variables", "selected", "sample", "zoom", "selections")
FINDING_STAYS = (
    "The finding stays with the reading that it was written for. To have it here too, save this view as a "
    "finding."
)
COMPARED = 20  # variables, by whose values a sample without a name of its own is recognised


def carry_over(analysis: Analysis, dataset: Dataset) -> tuple[View, list[str]]:
    """The view for `dataset`, and a sentence for each part that could not go along."""
    view = analysis.view.changed(finding="")
    if dataset.error:  # it waits in the draft's link, unchanged
        return view.changed(tab="data"), []
    cleared = view.changed(**{name: View.model_fields[name].default for name in POSITIONS})
    origin = rereading.last_readable(analysis.services, analysis.dataset)
    if origin is None:
        return shareable_view(replace(analysis, dataset=dataset, view=cleared)), []
    match = Match(replace(analysis, dataset=origin), replace(analysis, dataset=dataset))
    lost = [FINDING_STAYS] * bool(analysis.view.finding)
    view = cleared.changed(**carry_columns(match, lost), **_positions(match, lost))
    if view.names:
        nowhere = np.full_like(match.samples, -1), np.full_like(match.variables, -1)
        places = nowhere if match.swapped else (match.samples, match.variables)
        view, said = move_names(match.old, replace(match.new, view=view), places)
        lost += said
    if view.dresses_clusters:
        view, said = follow_clusters(match.old, replace(match.new, view=view), match.old_clusters)
        lost += said
    if view.rows:
        view = view.changed(rows=_new_rows(match, view, lost))
    return shareable_view(replace(match.new, view=view)), list(dict.fromkeys(lost))


@dataclass
class Match:
    """Where the old reading's columns, variables and samples are in the new one; −1 for nowhere."""

    old: Analysis
    new: Analysis

    @lazy
    def same_cells(self) -> bool:
        return rereading.same_cells(self.old.services, self.old.dataset, self.new.dataset.reading)

    @property
    def swapped(self) -> bool:
        return self.old.dataset.reading.transpose != self.new.dataset.reading.transpose

    @lazy
    def columns(self) -> dict[str, str]:
        old, new = (list(one.services.report(one.dataset).roles) for one in (self.old, self.new))
        renamed = rereading.renames_columns(self.old.services, self.old.dataset, self.new.dataset.reading)
        return match_names(old, new) | (options.renamed(old, new) if renamed else {})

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


def carry_columns(match: Match, lost: list[str]) -> dict[str, Any]:
    """The changes to the settings that name a column or a level. What cannot go along is added to `lost`."""
    view, shown = match.old.view, match.new.columns.roles
    changes: dict[str, Any] = {} if match.same_cells else {"span": "", "from_column": 1}
    derived = dict(zip(match.old.derived_names, match.new.derived_names, strict=True))

    def move(setting: str, offered: Collection[str], otherwise: str) -> None:
        if not (name := getattr(view, setting)):
            return
        if match.columns.get(name) in offered:
            changes[setting] = match.columns[name]
        elif name in derived:
            changes[setting] = derived[name]
        else:
            changes[setting] = View.model_fields[setting].default
            lost.append(f"“{name}” is {otherwise}.")

    for setting in COLUMN_SETTINGS:
        move(setting, shown, "not shown here, so the charts no longer use it")
    move("adjust", match.new.columns.categorical, "no group here, so it is no longer adjusted for")
    possible_units = [*match.new.columns.categorical, *match.new.columns.labels]
    move("unit", possible_units, "no group or label here, so replicates are looked for afresh")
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


def _new_rows(match: Match, view: View, lost: list[str]) -> str:
    """Return the id of the projected file, read with the new roles for the columns that it shows.

    A column that only the old reading has is ignored, and one that the file already ignores stays so.
    """
    services, new = match.new.services, match.new
    with suppress(UserError):
        rows, roles = services.store.get(view.rows), services.report(new.dataset).roles
        shown, before = Columns(services.table(rows)).roles, services.report(match.old.dataset).roles
        gone = before.keys() - match_names(before, roles).keys()
        roles = roles | dict.fromkeys(gone, "ignored")
        changes = {
            theirs: roles[name]
            for name, theirs in match_names(roles, shown).items()
            if roles[name] not in (before.get(name), shown[theirs])
        }
        if rows.upload.parent in {one.id for one in services.store.readings_of(new.dataset.upload)}:
            rows = rereading.reread(services, rows, {"roles": changes}) if changes else rows
        elif "ignored" in changes.values():  # another's file, which would go on showing that column
            raise UserError
        match_variables(
            new.table, np.flatnonzero(~new.variable_mask(view.without_variables)), services.table(rows)
        )
        match_groups(Recipe.of(view, new.source), services.table(rows))
        return rows.id
    lost.append("The new rows do not fit this reading, so they are no longer shown. Project them again.")
    return ""
