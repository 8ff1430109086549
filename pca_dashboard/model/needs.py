"""What a tab, a card or an export can need of a dataset. Each is offered only if its need is met."""

from collections.abc import Callable

from pca_dashboard.model.analysis import Analysis

Need = Callable[[Analysis], bool]


def nothing(analysis: Analysis) -> bool:
    """Return True, since any table that could be read will do."""
    return True


def variables(analysis: Analysis) -> bool:
    """Return True if the samples are described by variables, as a PCA needs. A distance matrix has none."""
    return not analysis.table.is_distances
