"""What the header, the side bar and the list of things to know need of an analysis, on any tab."""

from contextlib import suppress
from dataclasses import dataclass

from pca_dashboard.advice.checks.fit_checks import run_checks
from pca_dashboard.errors import CannotAnalyse, TooLarge
from pca_dashboard.model import needs
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.distance_map import distance_map
from pca_dashboard.model.samples import projection
from pca_dashboard.notices import Notice
from pca_dashboard.source.runner import Pending

MOST_AXES_BEFORE_FIT = 50  # as many components as are computed for a large table


@dataclass(frozen=True)
class Outcome:
    """The size of what is analysed, the axes that can be plotted, and the checks and notes."""

    n_samples: int
    n_variables: int
    n_axes: int  # components or, where the map of distances is shown, its dimensions
    notices: list[Notice]
    highest_k: int | None = None  # the link's k is cut to this; None if nothing has been fitted
    is_partial: bool = False  # True if only the first few components have been computed so far
    is_checking: bool = False  # True if the checks of the fit are still to come


def outcome_before_fit(analysis: Analysis) -> Outcome:
    """Return what the table alone tells, for a page whose fit is pending or has failed."""
    table = analysis.table
    n_samples = len(table.values)
    n_variables = len(table.variables) + len(analysis.categories)
    n_axes = min(n_samples, n_variables, MOST_AXES_BEFORE_FIT)
    return Outcome(n_samples, n_variables, n_axes, table.notices)


def fitted_outcome(analysis: Analysis) -> Outcome:
    """Fit the PCA, or the map of a distance matrix, and return its outcome."""
    return _of_pca(analysis) if needs.variables(analysis) else _of_distance_matrix(analysis)


def _of_distance_matrix(analysis: Analysis) -> Outcome:
    """Return the outcome of the map. The matrix has a row and a column for each item."""
    found = distance_map(analysis)
    n_items, n_axes = len(found.rows), found.coordinates.shape[1]
    return Outcome(n_items, n_items, n_axes, found.notices, highest_k=n_axes)


def _of_pca(analysis: Analysis) -> Outcome:
    """Return the outcome of the PCA. On the Distances tab, the axes and the notes are those of the map."""
    n_axes = analysis.components.rank
    projected = projection.notices(analysis)
    notices = [*analysis.notices, *projected]
    if analysis.view.clusters:
        # The clusters are found on every tab, so that a number that is refused undoes the change at once.
        analysis.clustering  # noqa: B018
    if analysis.view.tab == "distances":
        with suppress(CannotAnalyse, TooLarge):  # The tab itself says why there is no map.
            found = distance_map(analysis)
            n_axes = found.coordinates.shape[1]
            notices = [*found.notices, *(one for one in projected if one.category == "check")]
    checks = _checks_if_ready(analysis)
    return Outcome(
        n_samples=len(analysis.x),
        n_variables=len(analysis.fit.whole_variables),
        n_axes=n_axes,
        notices=[*notices, *(checks or [])],
        highest_k=max(n_axes, analysis.components.rank),  # A map of few dimensions must not lower k.
        is_partial=bool(analysis.fit.first),
        is_checking=checks is None,
    )


def _checks_if_ready(analysis: Analysis) -> list[Notice] | None:
    """Return the checks of the fit, or None while they are being computed.

    Unlike `Analysis.if_ready`, this postpones nothing, since no tab has to be drawn again for the checks.
    """
    try:
        return run_checks(analysis)
    except Pending:
        return None
