"""The table itself: the samples' rows, with a name for each column."""

from collections import Counter
from dataclasses import dataclass, field, replace

from pca_dashboard.reading.arrays import Indices
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.formats.input_file import Meaning
from pca_dashboard.reading.structure.gct import Gct


@dataclass(frozen=True, eq=False)
class Frame:
    """The cells of a table without what surrounds it in the file, and the names of its columns."""

    grid: Grid
    names: list[str]  # the columns' names, which are unique
    typed: list[str]  # the names as the file has them, which may be empty or repeated
    # The header's rows, the one with the names first, each with a cell for every column of the file.
    header: list[list[str]] = field(default_factory=list)
    header_length: int = 0  # the number of cells in the longest header row
    # By column name, a description such as a question's text or the units of measurement.
    descriptions: dict[str, str] = field(default_factory=dict)
    meanings: dict[str, Meaning] = field(default_factory=dict)  # what the file declares a column to be
    gct: Gct | None = None  # set if the file declares which rows and columns are annotations

    @property
    def height(self) -> int:
        """The number of rows, not counting the header."""
        return len(self.grid.rows)

    def with_rows(self, rows: Indices) -> "Frame":
        """Return a frame of these rows only."""
        return replace(self, grid=self.grid.take(rows))

    def with_columns(self, columns: Indices) -> "Frame":
        """Return a frame of these columns only."""
        at = columns.tolist()
        names = [self.names[i] for i in at]
        typed = [self.typed[i] for i in at]
        return replace(self, grid=self.grid.take(None, columns), names=names, typed=typed)


def unique_names(typed: list[str]) -> list[str]:
    """Return a distinct name for each column: "V3" for a nameless third one, and "x (2)" for a second x."""
    names = [name or f"V{at}" for at, name in enumerate(typed, 1)]
    taken = set(names)
    if len(taken) == len(names):
        return names
    seen: Counter[str] = Counter()
    for at, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            names[at] = f"{name} ({seen[name]})"
            taken.add(names[at])
    return names
