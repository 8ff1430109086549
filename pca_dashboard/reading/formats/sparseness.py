"""When a table has too few values for its size to be worth the memory that it would take."""

MOST_SPARSE_CELLS = 10_000_000  # up to which a table may be as empty as it likes
_MOST_CELLS_PER_VALUE = 100


def is_nearly_empty(cells: int, filled: int) -> bool:
    """Return whether a table is large and over 99% empty, so that a small file would take gigabytes."""
    return cells > max(MOST_SPARSE_CELLS, _MOST_CELLS_PER_VALUE * filled)
