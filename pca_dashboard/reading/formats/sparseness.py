"""Recognising a table that has too few values to be worth the memory that it would take."""

# A table of up to this many cells is read however empty it is.
MOST_SPARSE_CELLS = 10_000_000
# A larger table needs one value in this many cells. That refuses a sheet with a stray cell far from the
# table, and a text file with one very long line among many short ones.
_MOST_CELLS_PER_VALUE = 100


def is_nearly_empty(cells: int, filled: int) -> bool:
    """Return True if a table is large and over 99% empty, so that a small file would take gigabytes."""
    return cells > max(MOST_SPARSE_CELLS, _MOST_CELLS_PER_VALUE * filled)
