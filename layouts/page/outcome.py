"""What the header, the side bar and the tab bar need to know of an analysis, whichever tab is open."""

from contextlib import suppress
from dataclasses import dataclass

from pca_dashboard.errors import CannotAnalyse, TooLarge
from pca_dashboard.model import needs
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.distance_map import distance_map
from pca_dashboard.model.samples import projection

MOST_AXES_BEFORE_FIT = 50  # as many components as are computed for a large table


@dataclass(frozen=True)
class Outcome:
    """The size of what is analysed, the axes that can be plotted, and the notes."""

    n_samples: int
    n_variables: int
    n_axes: int  # components or, where the map of distances is shown, its dimensions
    notes: list[str]
    highest_k: int | None = None  # the link's k is cut to this; None if nothing has been fitted
    is_partial: bool = False  # True if only the first few components have been computed so far


def outcome_before_fit(analysis: Analysis) -> Outcome:
    """Return what the table alone tells, for a page whose fit is pending or has failed."""
    table = analysis.table
    n_samples = len(table.values)
    n_variables = len(table.variables) + len(analysis.categories)
    return Outcome(n_samples, n_variables, min(n_samples, n_variables, MOST_AXES_BEFORE_FIT), table.notes)


def fitted_outcome(analysis: Analysis) -> Outcome:
    """Fit the PCA, or the map of a distance matrix, and return its outcome."""
    return _of_pca(analysis) if needs.variables(analysis) else _of_distance_matrix(analysis)


def _of_distance_matrix(analysis: Analysis) -> Outcome:
    """Return the outcome of the map. The matrix has a row and a column for each item."""
    found = distance_map(analysis)
    n_items, n_axes = len(found.rows), found.coordinates.shape[1]
    return Outcome(n_items, n_items, n_axes, found.notes, highest_k=n_axes)


def _of_pca(analysis: Analysis) -> Outcome:
    """Return the outcome of the PCA. On the Distances tab, the axes and the notes are those of the map."""
    n_axes = analysis.components.rank
    notes = [*analysis.notes, *projection.notes(analysis)]
    if analysis.view.clusters:
        # The clusters are found on every tab, so that a number that is refused undoes the change at once.
        analysis.clustering  # noqa: B018
    if analysis.view.tab == "distances":
        with suppress(CannotAnalyse, TooLarge):  # The tab itself says why there is no map.
            found = distance_map(analysis)
            n_axes, notes = found.coordinates.shape[1], found.notes
    return Outcome(
        n_samples=len(analysis.x),
        n_variables=len(analysis.fit.whole_variables),
        n_axes=n_axes,
        notes=notes,
        highest_k=max(n_axes, analysis.components.rank),  # A map of few dimensions must not lower k.
        is_partial=bool(analysis.fit.first),
    )
