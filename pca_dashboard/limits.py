"""The limits on the size of an input."""

from dataclasses import dataclass

MB = 1_000_000
SMALL_CELLS = 1_000_000  # up to this size, work on a table is quick enough to be done at once


@dataclass(frozen=True)
class Limits:
    """The sizes past which a file or an analysis is refused."""

    file_bytes: int = 1000 * MB  # this holds for the file as it is uploaded, and again once it is unpacked
    cells: int = 100_000_000
    columns: int = 250_000
    distance_items: int = 5000  # the rows of a distance matrix, or the samples on a map of distances
