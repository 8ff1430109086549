"""A name belongs to a component or a cluster, not to its number. It goes along when the fit changes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pca_core.arrays import Indices, Mask, Matrix, ratio
from pca_core.groups import contingency_table
from pca_core.variables import congruence
from pca_data.analysis import Analysis
from pca_data.errors import CannotAnalyse
from pca_data.view import View

SIMILAR = 0.85  # the customary bound on Tucker's congruence for "fairly similar"
SAME_MEMBERS = 0.75  # Jaccard's index, from which Hennig (2008) calls a cluster recovered
REACH = 3  # how many places past the last named component its successor is looked for
FEWEST_SHARED = 10  # samples; on fewer, some candidate would correlate by chance

# In another reading, where each of the table's samples and variables stands, or −1.
Places = tuple[Indices, Indices] | None


def name_entries(names: dict[int, str]) -> list[str]:
    """Return names, by their places from 0, as a view holds them: “1:Size”."""
    return [f"{j + 1}:{name}" for j, name in sorted(names.items())]


def with_flips(analysis: Analysis, flips: Mask) -> View:
    """Return the view with these components flipped, and with its distance map facing as it does now."""
    view, flip = analysis.view, analysis.written(flips)
    return view if flip == view.flip else view.changed(flip=flip, map_flip=view.map_flips)


def move_names(old: Analysis, new: Analysis, places: Places = None) -> tuple[View, list[str]]:
    """The new view, with each name on the component most like its old one and facing the same way; and a
    sentence for each name that moved or was dropped."""
    try:
        named = {j: name for j, name in old.view.named.items() if j < old.components.rank}
        alike = _likeness(old, new, list(named), places) if named else np.empty((0, 0))
    except CannotAnalyse:  # nothing is drawn, so no name is wrong
        return new.view, []
    flips, names, said = new.source.mask(new.view.flip, new.components.rank), {}, []
    for row, (before, name) in enumerate(named.items()):
        now = int(np.abs(alike[row]).argmax())
        if abs(alike[row, now]) < SIMILAR or np.abs(alike[:, now]).argmax() != row:
            said.append(f"No component here is like “{name}”, so that name is dropped. Back restores it.")
            continue
        names[now] = name
        flips[now] ^= alike[row, now] < 0
        if now != before:
            said.append(f"“{name}” is now {new.components.code(now)}.")
    return with_flips(new, flips).changed(names=name_entries(names)), said


def _likeness(old: Analysis, new: Analysis, named: list[int], places: Places) -> Matrix:
    """Named × candidates. A component is the same if it orders the samples alike, as it does among other
    variables; or if it has the same loadings, as it does among other samples or after differences."""
    candidates = list(range(min(new.components.rank, max(max(named) + 1 + REACH, new.components.rotated))))
    rows, columns = old.prepared.rows, old.prepared.columns
    if places:
        rows, columns = places[0][rows], places[1][columns]

    _, here, there = np.intersect1d(rows, new.prepared.rows, return_indices=True)
    by_scores = np.zeros((len(named), len(candidates)))
    if len(here) >= FEWEST_SHARED:
        a, b = old.components.scores(named)[here], new.components.scores(candidates)[there]
        by_scores = congruence(a - a.mean(axis=0), b - b.mean(axis=0))

    # Of correlations, which units leave alone. A variable that one side lacks has 0 there.
    _, here, there = np.intersect1d(columns, new.prepared.columns, return_indices=True)
    ours, theirs = (np.array(one.variables[len(one.prepared.columns) :], str) for one in (old, new))
    _, our_levels, their_levels = np.intersect1d(ours, theirs, return_indices=True)
    here = np.append(here, len(columns) + our_levels)
    there = np.append(there, len(new.prepared.columns) + their_levels)
    a, b = old.components.correlations(named), new.components.correlations(candidates)
    by_loadings = ratio(a[here].T @ b[there], np.outer(np.linalg.norm(a, axis=0), np.linalg.norm(b, axis=0)))
    return np.where(np.abs(by_scores) > np.abs(by_loadings), by_scores, by_loadings)


def follow_clusters(
    old: Analysis, new: Analysis, before: Callable[[], Indices] | None = None
) -> tuple[View, list[str]]:
    """Likewise, a cluster's name and looks go to the one with most of its samples.

    `before` gives the old cluster, or −1, of each row of the new table, if that is another table.
    """
    view, levels = new.view, old.cluster_levels
    try:
        places = (
            _successors(new, before() if before else clusters_of_rows(old))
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


def _successors(new: Analysis, before: Indices) -> dict[int, int]:
    was = before[new.prepared.rows]
    shared = contingency_table(was[was >= 0], new.clustering.found.codes[was >= 0])
    overlap = ratio(shared, np.add.outer(shared.sum(axis=1), shared.sum(axis=0)) - shared)
    return {int(before): int(now) for before, now in np.argwhere(overlap >= SAME_MEMBERS)}
