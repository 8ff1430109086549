"""A name belongs to a pattern of loadings, not to a place. When the fit changes, it goes with its pattern."""

import numpy as np

from pca_core.arrays import Indices
from pca_core.variables import congruence
from pca_data.analysis import Analysis
from pca_data.errors import CannotAnalyse
from pca_data.messages import component
from pca_data.view import View

SIMILAR = 0.85  # the customary bound on Tucker's congruence for "fairly similar"
REACH = 3  # how many places past the last named component its successor is looked for


def move_names(old: Analysis, new: Analysis, variables: Indices | None = None) -> tuple[View, list[str]]:
    """The new view, with each name on the component most like its old one and facing the same way; and a
    sentence for each name that moved or was dropped.

    `variables` has the new table's place for each of the old one's, or −1; by default they are the same.
    """
    try:
        named = {j: name for j, name in old.view.named.items() if j < old.components.rank}
        alike = _congruences(old, new, list(named), variables) if named else np.empty((0, 0))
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
            said.append(f"“{name}” is now {component(now)}.")
    view = new.view.changed(names=[f"{j + 1}:{name}" for j, name in sorted(names.items())])
    if (flip := new.written(flips)) != view.flip:
        view = view.changed(flip=flip, map_flip=view.map_flips)
    return view, said


def _congruences(old: Analysis, new: Analysis, named: list[int], variables: Indices | None) -> np.ndarray:
    """Named × candidates. Of correlations, which a change of units leaves alone."""
    candidates = range(min(new.components.rank, max(named) + 1 + REACH))
    before = old.prepared.columns if variables is None else variables[old.prepared.columns]
    _, here, there = np.intersect1d(before, new.prepared.columns, return_indices=True)
    if len(here) < min(2, len(before)):
        return np.zeros((len(named), len(candidates)))
    return congruence(
        old.components.correlations(named)[here], new.components.correlations(candidates)[there]
    )
