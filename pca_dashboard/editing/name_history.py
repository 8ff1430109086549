"""Keeps the names of components and clusters through the edits of a view.

A name that no component or cluster can take is dropped from the link. The page remembers the view that
had it, and the name returns with that view's settings, as after Undo.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from pca_dashboard.editing.naming import follow_clusters, move_names, name_entries, with_flips
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.view import View

MOST_REMEMBERED = 5  # views


@dataclass(frozen=True)
class Past:
    """What the page knows of the views that came before the one that it asks for."""

    last: View | None = None  # the one on the screen; None if a link is being opened
    is_edit: bool = False  # whether a control led from there. Back and links bring a view that is whole.
    dropped: list[View] = field(default_factory=list)  # those with names that were dropped, latest first


def with_names_in_place(analysis: Analysis, past: Past) -> tuple[View, list[str], list[View]]:
    """Return the view with its names where they belong, the sentences that say so, and the next `dropped`."""
    view, last, said = analysis.view, past.last, list[str]()
    if not (last and past.is_edit):
        return view, said, past.dropped
    has_other_components = last.component_settings != view.component_settings
    has_other_clusters = last.cluster_settings != view.cluster_settings
    if view.names and has_other_components:
        view, said = move_names(analysis.changed(**last.component_settings), analysis)
    if view.has_cluster_styling and _of_clusters(last) != _of_clusters(view):
        view, more = follow_clusters(analysis.changed(**_of_clusters(last)), replace(analysis, view=view))
        said += more
    if not (has_other_components or has_other_clusters):
        return view, said, past.dropped
    for earlier in past.dropped:
        if has_other_components and earlier.component_settings == view.component_settings:
            view = _with_component_names_of(earlier, replace(analysis, view=view))
        if has_other_clusters and earlier.cluster_settings == view.cluster_settings:
            view = _with_cluster_names_of(earlier, view)
    dropped = [earlier for earlier in [last, *past.dropped] if not _names_in(earlier) <= _names_in(view)]
    return view, said, dropped[:MOST_REMEMBERED]


def _of_clusters(view: View) -> dict[str, Any]:
    return view.cluster_settings | {"cluster_names": view.cluster_names}


def _names_in(view: View) -> set[str]:
    return {*view.named.values(), *view.named_clusters.values()}


def _missing(earlier: dict[int, str], now: dict[int, str]) -> dict[int, str]:
    """Return the earlier names that are not in use now, and whose place has no other name."""
    return {j: name for j, name in earlier.items() if j not in now and name not in now.values()}


def _with_component_names_of(earlier: View, analysis: Analysis) -> View:
    """Give back the earlier view's names, each with its component facing the way that it did."""
    view = analysis.view
    if not (missing := _missing(earlier.named, view.named)):
        return view
    rank = analysis.components.rank
    flips, places = analysis.source.mask(view.flip, rank), [j for j in missing if j < rank]
    flips[places] = analysis.source.mask(earlier.flip, rank)[places]
    return with_flips(analysis, flips).changed(names=name_entries(view.named | missing))


def _with_cluster_names_of(earlier: View, view: View) -> View:
    """Give back the earlier view's names of clusters, with the colours that were chosen for them."""
    missing = _missing(earlier.named_clusters, view.named_clusters)
    colours = [entry for entry in earlier.colours if entry.partition(":")[2] in missing.values()]
    return view.changed(
        cluster_names=name_entries(view.named_clusters | missing), colours=[*view.colours, *colours]
    )
