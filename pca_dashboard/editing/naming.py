"""Moves the names of components and clusters when a fit changes, since a name is not tied to a number."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pca_core.arrays import Indices, Mask, ratio
from pca_core.groups.between_groups import contingency_table
from pca_dashboard.editing.successors import Places, successors
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.view import View

SAME_MEMBERS = 0.75  # Jaccard's index, from which Hennig (2008) calls a cluster recovered

# Where each of a table's samples, and each of its variables, stands in another reading, or −1.
Moves = tuple[Indices, Indices]


def name_entries(names: dict[int, str]) -> list[str]:
    """Return names, given by their indices from 0, as the entries that a view holds, such as "1:Size"."""
    return [f"{j + 1}:{name}" for j, name in sorted(names.items())]


def with_flips(analysis: Analysis, flips: Mask) -> View:
    """Return the view with these components flipped, and with its distance map facing as it does now."""
    view, flip = analysis.view, analysis.written(flips)
    return view if flip == view.flip else view.changed(flip=flip, map_flip=view.map_flips)


def move_names(old: Analysis, new: Analysis, moves: Moves | None = None) -> tuple[View, list[str]]:
    """Return the new view with each name on its component's successor, which is turned to face as before.

    Also return a sentence for each name that moved or was dropped. `moves` is for another reading.
    """
    try:
        named = {j: name for j, name in old.view.named.items() if j < old.components.rank}
        found = successors(old, new, list(named), _places(old, new, moves))
    except CannotAnalyse:  # nothing is drawn, so no name is wrong
        return new.view, []
    flips = new.source.mask(new.view.flip, new.components.rank)
    names, said = {}, []
    for before, name in named.items():
        successor = found.get(before)
        if not (successor and successor.is_same):
            said.append(f"No component here is like “{name}”, so that name is dropped. Back restores it.")
            continue
        names[successor.index] = name
        flips[successor.index] ^= successor.is_mirrored
        if successor.index != before:
            said.append(f"“{name}” is now {new.components.code(successor.index)}.")
    return with_flips(new, flips).changed(names=name_entries(names)), said


def _places(old: Analysis, new: Analysis, moves: Moves | None) -> Places:
    """Return where the old fit's rows and columns stand in the new fit of the same file."""
    rows, numbers = old.prepared.rows, old.prepared.columns
    if moves:
        rows, numbers = moves[0][rows], moves[1][numbers]
    # Numbers are found by their place in the table, and the levels of categories by their names.
    new_numbers = new.prepared.columns
    levels = _found_in(
        np.array(new.variables[len(new_numbers) :], str), np.array(old.variables[len(numbers) :], str)
    )
    levels[levels >= 0] += len(new_numbers)
    return Places(_found_in(new.prepared.rows, rows), np.append(_found_in(new_numbers, numbers), levels))


def _found_in(among: np.ndarray, sought: np.ndarray) -> Indices:
    """Return the place of each sought value among the others, or −1."""
    _, here, there = np.intersect1d(sought, among, return_indices=True)
    places = np.full(len(sought), -1)
    places[here] = there
    return places


def follow_clusters(
    old: Analysis, new: Analysis, before: Callable[[], Indices] | None = None
) -> tuple[View, list[str]]:
    """Return the new view with each cluster's name and looks on the cluster that has most of its samples.

    Also return a sentence for each name that was dropped. If the new analysis is of another table, `before`
    gives the old cluster of each of its rows, or −1.
    """
    view, old_levels = new.view, old.cluster_levels
    places: dict[int, int] = {}
    if old_levels and view.clusters:
        try:
            places = _cluster_successors(new, before() if before else clusters_of_rows(old))
        except CannotAnalyse:  # nothing is drawn, so no name is wrong
            return view, []
    names, said = {}, []
    for index, name in view.named_clusters.items():
        if index in places:
            names[places[index]] = name
        elif view.clusters and index < len(old_levels):
            said.append(
                f"No cluster here has the samples of “{name}”, so that name is dropped. Back restores it."
            )
    view = view.changed(cluster_names=name_entries(names))
    new_levels = replace(new, view=view).cluster_levels

    def renamed(entries: tuple[str, ...], start: int = 0) -> list[str]:
        """Return the entries with each old cluster's level, which begins at `start`, as its successor's."""
        others, moved = [], []
        for entry in entries:
            prefix, level = entry[:start], entry[start:]
            if level not in old_levels:
                others.append(entry)
            elif old_levels.index(level) in places:
                moved.append(prefix + new_levels[places[old_levels.index(level)]])
        return others + moved

    colours = renamed(view.colours, start=len("1c64a8:"))
    return view.changed(hide=renamed(view.hide), order=renamed(view.order), colours=colours), said


def clusters_of_rows(analysis: Analysis) -> Indices:
    """Return the cluster of each row of the table, or −1 for a row that is not fitted."""
    codes = np.full(len(analysis.table.values), -1)
    codes[analysis.prepared.rows] = analysis.clustering.found.codes
    return codes


def _cluster_successors(new: Analysis, before: Indices) -> dict[int, int]:
    """Return the new cluster for each old one that is recovered. `before` has each row's old cluster."""
    was = before[new.prepared.rows]
    shared = contingency_table(was[was >= 0], new.clustering.found.codes[was >= 0])
    jaccard = ratio(shared, np.add.outer(shared.sum(axis=1), shared.sum(axis=0)) - shared)
    return {int(before): int(now) for before, now in np.argwhere(jaccard >= SAME_MEMBERS)}
