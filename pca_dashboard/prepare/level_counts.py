"""The size that a table will have with a column for each level, found without making those columns."""

from pca_dashboard.prepare.categories import MOST_LEVELS
from pca_dashboard.source.caching import cached
from pca_dashboard.source.columns import Columns, levels_of
from pca_dashboard.source.source import Source


def expanded_cells(source: Source, categories: tuple[str, ...]) -> int:
    """Return the most cells that preparing the table with these categories can go through."""
    levels = _count_levels(source, categories) if categories else 0
    rows, numbers = source.table.values.shape
    return int(max(source.table.cells, rows * (numbers + levels)))


@cached("Preparing the table")
def _count_levels(source: Source, categories: tuple[str, ...]) -> int:
    """Count the levels, up to the most that a category may have: one with more is never expanded."""
    columns = Columns(source.table)
    return sum(min(len(levels_of(columns[name])[1]), MOST_LEVELS) for name in categories)
