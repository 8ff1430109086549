"""How large an input may be."""

from dataclasses import dataclass

MB = 1_000_000
SMALL_CELLS = 1_000_000  # up to this size, work on a table is quick enough to be done at once


@dataclass(frozen=True)
class Limits:
    file_bytes: int = 1000 * MB  # as uploaded, and once unpacked
    cells: int = 100_000_000
    columns: int = 250_000
    distance_items: int = 5000
