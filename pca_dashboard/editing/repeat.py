"""Repeats a view on another file that was read like the first, and compares the two files' components."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pca_core.arrays import Indices, row_blocks
from pca_dashboard.editing.carry_over import carry_columns, without_positions
from pca_dashboard.editing.match import Match
from pca_dashboard.editing.naming import follow_clusters, name_entries
from pca_dashboard.editing.sharing import shareable_view
from pca_dashboard.editing.successors import Places, successors
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.messages import count, listing
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.samples.projection import match_variables
from pca_dashboard.reading import match_names
from pca_dashboard.source.columns import Columns
from pca_dashboard.table import Table
from pca_dashboard.view import View
from pca_dashboard.view.declarations import Holds
from pca_dashboard.view.positions import from_indices


@dataclass(frozen=True)
class ComparedComponent:
    """An earlier component beside its successor in the new file. The API gives these fields as they are."""

    earlier: str  # such as "PC2"
    name: str | None  # the name that the user gave it
    earlier_share: float
    # The next three are None if the new fit has no component left to pair it with.
    now: str | None = None
    share: float | None = None
    congruence: float | None = None
    alike: bool = False  # whether the congruence was enough for the name and the axis to go along


@dataclass(frozen=True)
class Repeated:
    """A view as it applies to another file, and what differs between the two files."""

    view: View
    added: list[str]  # the columns that only the new file has, which are ignored
    missing: list[str]  # the columns that only the earlier file has
    components: list[ComparedComponent]
    lost: list[str]  # a sentence for each part of the view that could not go along


def _matching_columns(old: Table, new: Table) -> dict[str, str]:
    """Return the new file's name for each old column. Columns match as those of new rows do."""
    found = match_names(Columns(old).roles, Columns(new).roles)
    with suppress(CannotAnalyse):  # files without headers match by position
        places = match_variables(old, np.arange(len(old.variables)), new)[0]
        found |= {name: new.variables[place] for name, place in zip(old.variables, places, strict=True)}
    return found


def repeat(old: Analysis, other: Analysis, known: Collection[str]) -> Repeated:
    """Repeat the old view on the other analysis's table. No sample is taken for an earlier one.

    `known` are the earlier file's columns, as far as the caller may know of them.
    """
    match = Match(old, replace(other, view=old.view), _matching_columns(old.table, other.table))
    lost: list[str] = []
    if match.new.table.is_distances:
        raise CannotAnalyse("The new file is a distance matrix. Choose a table with the same variables.")
    old.check_columns()
    view = _settings(match, lost)
    new = replace(match.new, view=view)
    earlier = _compared(old)
    try:
        view, components = _follow_components(match, new, earlier, lost)
        if view.has_cluster_styling:
            view, said = follow_clusters(old, replace(new, view=view), partial(_nearest_clusters, match, new))
            lost += said
    except CannotAnalyse as error:
        view, components = view.changed(cluster_names=()), []
        lost.append(f"The components could not be compared, so no name goes along. {error}")
    roles = other.origin.report.roles
    matched = {*match.columns.values(), *match_names(known, roles).values()}
    missing = [name for name in Columns(old.table).roles if name not in match.columns]
    view = shareable_view(replace(new, view=view))
    added = [name for name in roles if name not in matched]
    return Repeated(view, added, missing, components, lost)


def _settings(match: Match, lost: list[str]) -> View:
    """Return the old view with its columns moved to the new file, and without all that is about one file."""
    old, new, view = match.old, match.new, match.old.view
    out = match.variables[old.variable_mask(view.without_variables)]
    changes = carry_columns(match, lost)
    changes["without_variables"] = new.written(from_indices(len(new.table.variables), out))
    if rows := int(old.row_mask(view.without_rows).sum()):
        lost.append(f"Every sample takes part here; the earlier analysis left out {count(rows, 'sample')}.")
    if view.selections:
        lost.append(f"Named selections stay with the earlier file: {listing(view.named_selections)}.")
    cleared = without_positions(view).without(*View.settings_that_declare(Holds.ONE_FILES_STATE))
    return cleared.changed(**changes, tab="overview" if view.tab == "data" else view.tab)


def _compared(old: Analysis) -> list[int]:
    """Return the earlier components that are kept, plotted or named."""
    named = (j for j in old.view.named if j < old.components.rank)
    return sorted({*old.components.kept, *old.plane, *named})


def _follow_components(
    match: Match, new: Analysis, earlier: list[int], lost: list[str]
) -> tuple[View, list[ComparedComponent]]:
    """Return the new view with the names, axes and signs of the old one, and the comparison behind it."""
    old, shown = match.old, new.components
    no_rows = np.full(len(old.x), -1)
    found = successors(old, new, earlier, Places(no_rows, _places(match, new)))
    flips = np.zeros(shown.rank, bool)
    moves: dict[int, int] = {}
    compared = []
    for before in earlier:
        name = old.view.named.get(before)
        one = ComparedComponent(old.components.code(before), name, float(old.components.shares[before]))
        if successor := found.get(before):
            now, share = successor.index, float(shown.shares[successor.index])
            one = replace(
                one,
                now=shown.code(now),
                share=share,
                congruence=successor.congruence,
                alike=successor.is_same,
            )
            flips[now] = successor.is_mirrored
            if successor.is_same:
                moves[before] = now
        if name and before not in moves:
            lost.append(f"No component here is like “{name}”, so that name is dropped.")
        compared.append(one)
    names = {moves[before]: name for before, name in old.view.named.items() if before in moves}
    axes = {}
    for axis in View.settings_that_declare(Holds.AXIS):
        if number := old.view.value_of(axis):
            axes[axis] = moves.get(number - 1, number - 1) + 1
    return new.view.changed(names=name_entries(names), flip=new.written(flips), **axes), compared


def _places(match: Match, new: Analysis) -> Indices:
    """Return where each variable or level of the earlier fit stands in the new one, or −1."""
    names = [match.columns.get(name, "") for name in match.old.fit.numbers]
    for one in match.old.prepared.categories:
        names += replace(one, name=match.columns.get(one.name, "")).columns
    # A name that is spelled exactly comes before one that differs in its letter case.
    places = {name.casefold(): place for place, name in enumerate(new.variables)}
    places |= {name: place for place, name in enumerate(new.variables)}
    return np.array([places.get(name, places.get(name.casefold(), -1)) for name in names])


def _nearest_clusters(match: Match, new: Analysis) -> Indices:
    """Return the earlier cluster whose centre is nearest to each new sample, or −1 if it is not fitted.

    Distances are measured on the variables that both fits have.
    """
    model, clustering = match.old.fit.model, match.old.clustering
    there = _places(match, new)
    shared = there >= 0
    codes = np.full(len(new.table.values), -1)
    centres = clustering.found.centres @ model.axes[shared, : clustering.k].T
    for rows in row_blocks(*new.x.shape):
        z = (new.x[rows, there[shared]] - model.origin[shared]) * model.weights[shared]
        # |z − c|² = |z|² − 2 z·c + |c|², and |z|² is the same for every centre.
        codes[new.prepared.rows[rows]] = (np.sum(centres**2, axis=1) - 2 * z @ centres.T).argmin(axis=1)
    return codes
