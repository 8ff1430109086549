"""The table itself: the samples' rows, with a name for each column."""

from collections import Counter
from dataclasses import dataclass, field, replace

from pca_dashboard.reading.arrays import Indices
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.formats.input_file import Meaning
from pca_dashboard.reading.structure.gct import Gct


@dataclass(frozen=True, eq=False)
class Frame:
    grid: Grid
    names: list[str]  # unique
    typed: list[str]  # the names as the file has them: "" for none, and maybe repeated
    # The header's rows, the one with the names first, each with a cell for every column of the file.
    header: list[list[str]] = field(default_factory=list)
    header_length: int = 0  # cells in the longest of them
    descriptions: dict[str, str] = field(default_factory=dict)  # by name: a question's text, or a unit
    meanings: dict[str, Meaning] = field(default_factory=dict)  # by name, where the file declares one
    gct: Gct | None = None  # if the file declares which rows and columns are annotations

    @property
    def height(self) -> int:
        return len(self.grid.rows)

    def with_rows(self, rows: Indices) -> "Frame":
        return replace(self, grid=self.grid.take(rows))

    def with_columns(self, columns: Indices) -> "Frame":
        at = columns.tolist()
        names, typed = [self.names[i] for i in at], [self.typed[i] for i in at]
        return replace(self, grid=self.grid.take(None, columns), names=names, typed=typed)


def unique_names(typed: list[str]) -> list[str]:
    """V3 for a third column without a name, and "x (2)" for the second one called x."""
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
