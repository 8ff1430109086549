"""Moves a view to another reading of its file, where columns and samples may have other names or places."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from pca_core.arrays import Indices
from pca_dashboard.editing.match import Match
from pca_dashboard.editing.naming import follow_clusters, move_names
from pca_dashboard.errors import UserError
from pca_dashboard.messages import listing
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


def without_positions(view: View) -> View:
    """Return the view without the settings that hold positions of samples or variables."""
    return view.without(*View.settings_that_declare(Holds.POSITIONS))


def carry_over(match: Match) -> tuple[View, list[str]]:
    """Return the old view as it applies to the new reading, and a sentence for each part that is lost."""
    lost: list[str] = []
    view = without_positions(match.old.view).changed(**carry_columns(match, lost), **_positions(match, lost))
    if view.names:
        nowhere = np.full_like(match.samples, -1), np.full_like(match.variables, -1)
        moves = nowhere if match.swapped else (match.samples, match.variables)
        view, said = move_names(match.old, replace(match.new, view=view), moves)
        lost += said
    if view.has_cluster_styling:
        view, said = follow_clusters(match.old, replace(match.new, view=view), match.old_clusters)
        lost += said
    return view, lost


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
    """Return the new values of the settings that name a column or a level. Losses are added to `lost`."""
    view, shown = match.old.view, match.new.columns.roles
    changes: dict[str, Any] = {}
    if not match.same_cells:  # the Data tab's range counts the file's columns, which are now others
        changes = {"span": "", "from_column": 1}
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
    """Return the setting `only` for the new table, without the levels that it lacks."""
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
    """Return the groups that took part in the old view, or none if that view is refused."""
    with suppress(UserError):  # a link may name a column that is no group
        return match.old.categories
    return ()


def _positions(match: Match, lost: list[str]) -> dict[str, Any]:
    """Return the settings that hold positions, renumbered for the new table. Losses are added to `lost`."""
    view, new = match.old.view, match.new
    n, p = new.table.values.shape
    variables = _left_out_variables(match, lost)
    rows = _moved_samples(match, view.without_rows, lost, "Not found here, so no longer left out: {samples}.")
    if match.swapped:
        rows, variables = variables, rows

    def selected(positions: str, wording: str, **values: str) -> str:
        # After a swap the samples are variables, which can be left out but not selected.
        found = _moved_samples(match, positions, lost, wording, can_move=not match.swapped, **values)
        return new.written(from_indices(n, found))

    changes: dict[str, Any] = {
        "without_rows": new.written(from_indices(n, rows)),
        "without_variables": new.written(from_indices(p, variables)),
        "selected": selected(view.selected, "Not found here, so no longer selected: {samples}."),
        "sample": _focused_sample(match),
        "selections": [],
    }
    for name, positions in view.named_selections.items():
        if now := selected(positions, "Not found here, so no longer in “{name}”: {samples}.", name=name):
            changes["selections"].append(f"{now}:{name}")
    return changes


def _left_out_variables(match: Match, lost: list[str]) -> Indices:
    """Return where each variable that was left out now stands, or −1."""
    old = match.old
    left_out = np.flatnonzero(old.variable_mask(old.view.without_variables))
    unfound = [old.table.variables[index] for index in left_out[match.variables[left_out] < 0]]
    # A variable that has taken another role is still out of the fit, so nothing is lost.
    if gone := [name for name in unfound if name not in match.columns]:
        lost.append(f"Not found here, so no longer left out: {listing(gone)}.")
    return match.variables[left_out]


def _moved_samples(
    match: Match, positions: str, lost: list[str], wording: str, *, can_move: bool = True, **values: str
) -> Indices:
    """Return where the samples at these old positions now stand, or −1. `wording` reports the unfound."""
    marked = np.flatnonzero(match.old.row_mask(positions))
    # Matching the samples of a large table takes time, so it is not done for an empty setting.
    found = match.samples[marked] if can_move and len(marked) else np.full(len(marked), -1)
    if len(unfound := marked[found < 0]):
        lost.append(wording.format(samples=sample_names(match.old.table, unfound), **values))
    return found


def _focused_sample(match: Match) -> int | None:
    """Return the new number of the sample whose profile is shown, or None if it is not there."""
    view = match.old.view
    if view.sample is None or view.sample_is_new:  # the new rows keep their numbers
        return view.sample
    if match.swapped or view.sample > len(match.samples):
        return None
    now = int(match.samples[view.sample - 1])
    return now + 1 if now >= 0 else None
