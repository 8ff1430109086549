"""The first lines of a file without those that its owner has left out, from which its dialect is guessed."""

from typing import TypeVar

from pca_dashboard.table import Reading

Line = TypeVar("Line")


def chosen_lines(lines: list[Line], reading: Reading, start: int = 1) -> list[Line]:
    """Return the lines that are neither skipped, dropped nor outside the first and the last row.

    `start` is the number of the first line. If the table begins after these lines, all are returned.
    """
    first = max(start + (reading.skip or 0), reading.first_row or 0)
    last = reading.last_row or start + len(lines)
    dropped = set(reading.drop_rows)
    chosen = [line for row, line in enumerate(lines, start) if first <= row <= last and row not in dropped]
    return chosen if any(chosen) else lines
