"""What one can colour, label, compare or export by. Nothing else in an analysis reads `table.groups`."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.arrays import Indices
from pca_data.errors import UserError
from pca_data.table import Role, Table

DIGITS = re.compile(r"\d+")
BLANK = "(blank)"  # the level of empty cells


@dataclass(frozen=True)
class Columns:
    table: Table

    @property
    def labels(self) -> list[str]:
        return list(map(str, self.table.labels))

    @property
    def groups(self) -> list[str]:
        return list(map(str, self.table.groups))

    @property
    def categorical(self) -> list[str]:
        """The groups that have levels; the others are measured outcomes."""
        return [name for name in self.groups if not is_numeric(self[name])]

    @property
    def roles(self) -> dict[str, Role]:
        """Every column that the link shows."""
        parts: dict[Role, list[str]] = {"label": self.labels, "group": self.groups}
        parts["variable"] = self.table.variables
        return {name: role for role, names in parts.items() for name in names}

    def __getitem__(self, name: str) -> pd.Series:
        """A group, a label or a variable, with a row for each of the table's."""
        table = self.table
        for frame in (table.groups, table.labels):
            if name in frame.columns:
                return frame[name]
        if name in table.variables and not table.is_distances:
            return pd.Series(table.values[:, table.variables.index(name)], name=name)
        raise UserError(f"This dataset has no column called “{name[:60]}”.")

    def describing(self, rows: Indices) -> pd.DataFrame:
        """These samples' names, other labels and groups, as they lead an exported table."""
        table = self.table
        labels = table.labels if self.labels else table.samples.to_frame("Sample")
        return pd.concat([part.take(rows).reset_index(drop=True) for part in (labels, table.groups)], axis=1)


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind == "f"


def codes_of(column: pd.Series) -> tuple[Indices, list[str]]:
    """Each row's level as a number, −1 where it is blank, and the levels' names in natural order."""
    codes, found = pd.factorize(column)
    names = [str(name) for name in found]
    as_numbers = pd.to_numeric(pd.Series(names, dtype="str"), errors="coerce").fillna(np.inf).tolist()
    order = sorted(
        (i for i, name in enumerate(names) if name), key=lambda i: (as_numbers[i], _padded(names[i]))
    )
    renumbered = np.full(len(names) + 1, -1)
    renumbered[order] = np.arange(len(order))
    return renumbered[codes], [names[index] for index in order]


def _padded(name: str) -> str:
    """So that "day 2" sorts before "day 10"."""
    return DIGITS.sub(lambda digits: digits[0].zfill(20), name.casefold())
