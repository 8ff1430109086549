"""A name belongs to a component or a cluster, not to its number. It goes along when the fit changes."""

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
    """Return names, by their places from 0, as a view holds them: “1:Size”."""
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
    flips, names, said = new.source.mask(new.view.flip, new.components.rank), {}, []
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
    """Likewise, a cluster's name and looks go to the one with most of its samples.

    `before` gives the old cluster, or −1, of each row of the new table, if that is another table.
    """
    view, levels = new.view, old.cluster_levels
    try:
        places = (
            _cluster_successors(new, before() if before else clusters_of_rows(old))
            if levels and view.clusters
            else {}
        )
    except CannotAnalyse:
        return view, []
    named, said = {j: name for j, name in view.named_clusters.items() if j < len(levels)}, []
    if view.clusters:
        said = [
            f"No cluster here has the samples of “{name}”, so that name is dropped. Back restores it."
            for j, name in named.items()
            if j not in places
        ]
    names = {places[j]: name for j, name in named.items() if j in places}
    view = view.changed(cluster_names=name_entries(names))
    now = replace(new, view=view).cluster_levels

    def renamed(entries: tuple[str, ...], start: int = 0) -> list[str]:
        """The entries name a level from `start` on."""
        others = [entry for entry in entries if entry[start:] not in levels]
        pairs = ((entry[:start], levels.index(entry[start:])) for entry in entries if entry[start:] in levels)
        return others + [before + now[places[j]] for before, j in pairs if j in places]

    return view.changed(
        hide=renamed(view.hide), order=renamed(view.order), colours=renamed(view.colours, 7)
    ), said


def clusters_of_rows(analysis: Analysis) -> Indices:
    """For each row of the table; −1 if it is not fitted."""
    codes = np.full(len(analysis.table.values), -1)
    codes[analysis.prepared.rows] = analysis.clustering.found.codes
    return codes


def _cluster_successors(new: Analysis, before: Indices) -> dict[int, int]:
    was = before[new.prepared.rows]
    shared = contingency_table(was[was >= 0], new.clustering.found.codes[was >= 0])
    overlap = ratio(shared, np.add.outer(shared.sum(axis=1), shared.sum(axis=0)) - shared)
    return {int(before): int(now) for before, now in np.argwhere(overlap >= SAME_MEMBERS)}
