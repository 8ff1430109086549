"""What a tab, a card or an export can need of a dataset. Each is offered only if its need is met."""

from collections.abc import Callable

from pca_dashboard.model.analysis import Analysis
from pca_dashboard.view import Tab, View

Need = Callable[[Analysis], bool]


def nothing(analysis: Analysis) -> bool:
    """Return True, since any table that could be read will do."""
    return True


def variables(analysis: Analysis) -> bool:
    """Return True if the samples are described by variables, as a PCA needs. A distance matrix has none."""
    return analysis.has_fit


def categories(analysis: Analysis) -> bool:
    """Return True if any group takes part in the fit as a category."""
    return bool(analysis.categories)


def categorical_groups(analysis: Analysis) -> bool:
    """Return True if there is a group with levels, be it a column, the clusters or the selections."""
    return bool(analysis.columns.categorical)


def rotation(analysis: Analysis) -> bool:
    """Return True if the view rotates the kept components."""
    return bool(analysis.view.rotated)


def oblique_rotation(analysis: Analysis) -> bool:
    """Return True if the view asks for a rotation that lets the components correlate."""
    return analysis.view.rotation in ("promax", "oblimin")


def clusters(analysis: Analysis) -> bool:
    """Return True if the view divides the samples into clusters."""
    return bool(analysis.view.clusters)


def new_rows(analysis: Analysis) -> bool:
    """Return True if the view names a table of new rows to project."""
    return bool(analysis.view.new_rows_id)


def map_of_its_own(analysis: Analysis) -> bool:
    """Return True if there is a map of distances to give besides any PCA.

    A distance matrix always has one. A table's Euclidean map repeats its scores, so the view must have asked
    for a map, by its tab or by another distance, and the table must be short enough to be mapped.
    """
    if not variables(analysis):
        return True
    view = analysis.view
    is_asked_for = view.tab == "distances" or view.distance != "euclidean"
    return is_asked_for and len(analysis.table.values) <= analysis.origin.limits.distance_items


# What each tab needs, in the order of the tab bar. It is here because the server too must know which tab a
# link opens on.
TABS: dict[Tab, Need] = {
    "overview": variables,
    "components": variables,
    "variables": variables,
    "samples": variables,
    "groups": variables,
    "distances": nothing,
    "steps": variables,
    "data": nothing,
}


def offered_tabs(analysis: Analysis) -> list[Tab]:
    """Return the tabs whose needs the dataset meets, in the order of the tab bar."""
    return [tab for tab, need in TABS.items() if need(analysis)]


def view_on_an_offered_tab(analysis: Analysis) -> View:
    """Return the view, moved to the first offered tab if the dataset does not offer the one that it names."""
    offered = offered_tabs(analysis)
    view = analysis.view
    return view if view.tab in offered else view.changed(tab=offered[0])
