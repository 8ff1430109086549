"""Keeps the names of components and clusters through the edits of a view.

A name that no component or cluster can take is dropped from the link. The page remembers the view that
had it, and the name returns with that view's settings, as after Undo.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from pca_dashboard.editing.naming import follow_clusters, move_names, name_entries, with_flips
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.view import View

MOST_REMEMBERED = 5  # earlier views, which the page sends along with every request


@dataclass(frozen=True)
class Past:
    """What the page knows of the views that came before the one that it asks for."""

    last: View | None = None  # the view on the screen, or None if a link is being opened
    # Whether a control led from that view to this one. Back and links bring views whose names are in place.
    is_edit: bool = False
    dropped: list[View] = field(default_factory=list)  # the views that had names since dropped, latest first


def with_names_in_place(analysis: Analysis, past: Past) -> tuple[View, list[str], list[View]]:
    """Return the view with each name on its component or cluster, after an edit that may have moved them.

    Also return the sentences that tell the user so, and the views to remember as `Past.dropped`.
    """
    view, last = analysis.view, past.last
    said: list[str] = []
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
    """Return the settings that decide what the clusters are, and what they are called."""
    return view.cluster_settings | {"cluster_names": view.cluster_names}


def _names_in(view: View) -> set[str]:
    """Return all the names that a view gives to components and clusters."""
    return {*view.named.values(), *view.named_clusters.values()}


def _missing(earlier: dict[int, str], now: dict[int, str]) -> dict[int, str]:
    """Return the earlier names that are not in use now, and whose place has no other name."""
    return {j: name for j, name in earlier.items() if j not in now and name not in now.values()}


def _with_component_names_of(earlier: View, analysis: Analysis) -> View:
    """Return the view with the earlier one's names back, on components that face as they did then."""
    view = analysis.view
    if not (missing := _missing(earlier.named, view.named)):
        return view
    rank = analysis.components.rank
    flips = analysis.source.mask(view.flip, rank)
    places = [j for j in missing if j < rank]
    flips[places] = analysis.source.mask(earlier.flip, rank)[places]
    return with_flips(analysis, flips).changed(names=name_entries(view.named | missing))


def _with_cluster_names_of(earlier: View, view: View) -> View:
    """Return the view with the earlier one's names of clusters back, and the colours chosen for them."""
    missing = _missing(earlier.named_clusters, view.named_clusters)
    colours = [entry for entry in earlier.colours if entry.partition(":")[2] in missing.values()]
    return view.changed(
        cluster_names=name_entries(view.named_clusters | missing), colours=[*view.colours, *colours]
    )
