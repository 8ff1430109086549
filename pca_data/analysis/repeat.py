"""A view repeated on another file, which was read like the first; and what has changed between the two."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pca_core.arrays import Indices, Matrix, ratio, row_blocks
from pca_data.analysis import Analysis
from pca_data.analysis.carry_over import POSITIONS, Match, carry_columns
from pca_data.analysis.columns import Columns
from pca_data.analysis.naming import REACH, SIMILAR, follow_clusters
from pca_data.analysis.projection import match_variables
from pca_data.analysis.sharing import shareable_view
from pca_data.errors import CannotAnalyse
from pca_data.lazy import lazy
from pca_data.messages import count, listing
from pca_data.reading import match_names
from pca_data.store.records import Dataset
from pca_data.view import View
from pca_data.view.positions import from_indices

LEFT_BEHIND = (*POSITIONS, "sample_is_new", "show_left_out", "rows", "finding", "names", "flip", "map_flip")
AXES = ("x", "y", "z", "rank_by")
LEAST_SHARED = 0.5  # of a component's squared loadings; on less, its congruence is marked down
FEWEST_SHARED = 2  # variables; on one, any two components are congruent


@dataclass(frozen=True)
class Successor:
    """An earlier component, and the one most like it now. The later fields are None if none is left."""

    earlier: str
    name: str | None  # that the user gave it
    earlier_share: float
    now: str | None = None
    share: float | None = None
    congruence: float | None = None
    alike: bool = False  # whether the name and the place on the axes went along


@dataclass(frozen=True)
class Repeated:
    view: View
    added: list[str]  # columns, which are ignored
    missing: list[str]
    components: list[Successor]
    lost: list[str]  # a sentence for each part of the view that could not go along


@dataclass
class OtherFile(Match):
    """Columns match as those of new rows do. No sample is taken for an earlier one."""

    same_cells = swapped = False

    @lazy
    def columns(self) -> dict[str, str]:
        old, new = self.old.table, self.new.table
        found = match_names(Columns(old).roles, Columns(new).roles)
        with suppress(CannotAnalyse):  # without headers, by position
            places = match_variables(old, np.arange(len(old.variables)), new)[0]
            found |= {name: new.variables[place] for name, place in zip(old.variables, places, strict=True)}
        return found


def repeat(old: Analysis, dataset: Dataset, known: Collection[str]) -> Repeated:
    """`known` are the earlier file's columns, as far as the caller may know of them."""
    match, lost = OtherFile(old, replace(old, dataset=dataset)), list[str]()
    if match.new.table.is_distances:
        raise CannotAnalyse("The new file is a distance matrix. Choose a table with the same variables.")
    old.check_columns()
    view = _settings(match, lost)
    new = replace(match.new, view=view)
    earlier = _compared(old)
    try:
        view, components = _follow_components(match, new, earlier, lost)
        if view.dresses_clusters:
            view, said = follow_clusters(old, replace(new, view=view), partial(_nearest_clusters, match, new))
            lost += said
    except CannotAnalyse as error:
        view, components = view.changed(cluster_names=()), []
        lost.append(f"The components could not be compared, so no name goes along. {error}")
    roles = old.services.report(dataset).roles
    matched = {*match.columns.values(), *match_names(known, roles).values()}
    missing = [name for name in Columns(old.table).roles if name not in match.columns]
    view = shareable_view(replace(new, view=view))
    return Repeated(view, [name for name in roles if name not in matched], missing, components, lost)


def _settings(match: OtherFile, lost: list[str]) -> View:
    old, new, view = match.old, match.new, match.old.view
    out = match.variables[old.variable_mask(view.without_variables)]
    changes = {name: View.model_fields[name].default for name in LEFT_BEHIND} | carry_columns(match, lost)
    changes["without_variables"] = new.written(from_indices(len(new.table.variables), out))
    if rows := int(old.row_mask(view.without_rows).sum()):
        lost.append(f"Every sample takes part here; the earlier analysis left out {count(rows, 'sample')}.")
    if view.selections:
        lost.append(f"Named selections stay with the earlier file: {listing(view.named_selections)}.")
    return view.changed(**changes, tab="overview" if view.tab == "data" else view.tab)


def _compared(old: Analysis) -> list[int]:
    """Those that are kept, plotted or named."""
    named = (j for j in old.view.named if j < old.components.rank)
    return sorted({*old.components.kept, *old.plane, *named})


def _follow_components(
    match: Match, new: Analysis, earlier: list[int], lost: list[str]
) -> tuple[View, list[Successor]]:
    old, shown = match.old, new.components
    alike = _congruences(match, new, earlier, list(range(min(shown.rank, earlier[-1] + 1 + REACH))))
    sizes, pairs = np.abs(alike), _pairs(np.abs(alike))
    flips, moves, found = np.zeros(shown.rank, bool), dict[int, int](), []
    for row, before in enumerate(earlier):
        one = Successor(
            old.components.code(before), old.view.named.get(before), float(old.components.shares[before])
        )
        if (now := pairs.get(row)) is not None:
            size = float(sizes[row, now])
            is_alike = bool(size >= max(SIMILAR, sizes[row].max(), sizes[:, now].max()))
            one = replace(
                one, now=shown.code(now), share=float(shown.shares[now]), congruence=size, alike=is_alike
            )
            flips[now] = alike[row, now] < 0
            moves |= {before: now} if is_alike else {}
        if one.name and not one.alike:
            lost.append(f"No component here is like “{one.name}”, so that name is dropped.")
        found.append(one)
    names = [
        f"{now + 1}:{old.view.named[before]}" for before, now in moves.items() if before in old.view.named
    ]
    axes = {axis: moves.get(at - 1, at - 1) + 1 for axis in AXES if (at := getattr(old.view, axis))}
    return new.view.changed(names=sorted(names), flip=new.written(flips), **axes), found


def _places(match: Match, new: Analysis) -> Indices:
    """Where each variable or level of the earlier fit stands in the new one, or −1."""
    names = [match.columns.get(name, "") for name in match.old.fit.numbers]
    for one in match.old.prepared.categories:
        names += replace(one, name=match.columns.get(one.name, "")).columns
    places = {name.casefold(): place for place, name in enumerate(new.variables)}
    places |= {name: place for place, name in enumerate(new.variables)}
    return np.array([places.get(name, places.get(name.casefold(), -1)) for name in names])


def _nearest_clusters(match: Match, new: Analysis) -> Indices:
    """Each new sample's earlier cluster, or −1: that of the nearest centre, on the variables of both fits."""
    model, clustering, there = match.old.fit.model, match.old.clustering, _places(match, new)
    codes, shared = np.full(len(new.table.values), -1), there >= 0
    centres = clustering.found.centres @ model.axes[shared, : clustering.k].T
    for rows in row_blocks(*new.x.shape):
        z = (new.x[rows, there[shared]] - model.origin[shared]) * model.weights[shared]
        codes[new.prepared.rows[rows]] = (np.sum(centres**2, axis=1) - 2 * z @ centres.T).argmin(axis=1)
    return codes


def _congruences(match: Match, new: Analysis, earlier: list[int], candidates: list[int]) -> Matrix:
    """Tucker's, of the loadings on the variables and levels that both fits have."""
    old, there = match.old, _places(match, new)
    if np.sum(there >= 0) < min(FEWEST_SHARED, len(there)):
        return np.zeros((len(earlier), len(candidates)))

    def directions(loadings: Matrix, shared: Indices) -> Matrix:
        whole = np.sqrt(LEAST_SHARED) * np.linalg.norm(loadings, axis=0)
        return ratio(loadings[shared], np.maximum(np.linalg.norm(loadings[shared], axis=0), whole))

    before = directions(old.components.loadings(earlier), np.flatnonzero(there >= 0))
    return (before.T @ directions(new.components.loadings(candidates), there[there >= 0])).clip(-1, 1)


def _pairs(sizes: Matrix) -> dict[int, int]:
    """A column for each row while any is left, from the most alike down."""
    pairs: dict[int, int] = {}
    left = sizes.copy()
    for _ in range(min(sizes.shape)):
        row, column = divmod(int(left.argmax()), sizes.shape[1])
        pairs[row], left[row], left[:, column] = column, -1, -1
    return pairs
