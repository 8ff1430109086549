"""What one can colour, label, compare or export by. Nothing else in an analysis reads `table.groups`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pca_core.arrays import Indices
from pca_dashboard.errors import CannotAnalyse, UserError
from pca_dashboard.messages import quoted
from pca_dashboard.table import Role, Table

DIGITS = re.compile(r"\d+")
BLANK = "(blank)"  # the level of empty cells


@dataclass(frozen=True)
class Columns:
    table: Table
    # Groups that the view makes: clusters and selections. Listing them must not wait for a fit.
    derived: Mapping[str, Callable[[], pd.Series]] = field(default_factory=dict)

    @property
    def labels(self) -> list[str]:
        return list(map(str, self.table.labels))

    @property
    def stored_groups(self) -> list[str]:
        return list(map(str, self.table.groups))

    @property
    def groups(self) -> list[str]:
        return [*self.derived, *self.stored_groups]

    @property
    def categorical(self) -> list[str]:
        """The groups that have levels; the others are measured outcomes."""
        return [name for name in self.groups if name in self.derived or not is_numeric(self[name])]

    @property
    def roles(self) -> dict[str, Role]:
        """Every column of the file that the link shows."""
        parts: dict[Role, list[str]] = {"label": self.labels, "group": self.stored_groups}
        parts["variable"] = self.table.variables
        return {name: role for role, names in parts.items() for name in names}

    def __getitem__(self, name: str) -> pd.Series:
        """A group, a label or a variable, with a row for each of the table's."""
        table = self.table
        if name in self.derived:
            return self.derived[name]().rename(name)
        for frame in (table.groups, table.labels):
            if name in frame.columns:
                return frame[name]
        if name in table.variables and not table.is_distances:
            return pd.Series(table.values[:, table.variables.index(name)], name=name)
        raise UserError(f"This dataset has no column called “{name[:60]}”.")

    def require_group(self, name: str, use: str) -> None:
        """`use` ends the sentence "only a group can …"."""
        if name not in self.groups:
            self[name]  # refuses one that the link does not show
            raise CannotAnalyse(
                f"{quoted(name)} is a {self.roles[name]}, and only a group can {use}. Its role is set on the "
                "Data tab."
            )

    def unused(self, name: str) -> str:
        """For a derived group: the name, or a longer one if the file has such a column."""
        table = self.table
        while name in table.groups.columns or name in table.labels.columns or name in table.variables:
            name = f"{name} (new)"
        return name

    def describing(self, rows: Indices) -> pd.DataFrame:
        """These samples' names, other labels and groups, as they lead an exported table."""
        table = self.table
        labels = table.labels if self.labels else table.samples.to_frame("Sample")
        parts: list[Any] = [labels, table.groups, *(self[name] for name in self.derived)]
        return pd.concat([part.take(rows).reset_index(drop=True) for part in parts], axis=1)


def coded_column(codes: Indices, levels: list[str]) -> pd.Series:
    """A derived group, whose levels keep this order whatever they are called. Code −1 is blank."""
    return pd.Series(pd.Categorical.from_codes(codes + 1, pd.Index(["", *levels], dtype="str")))


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind == "f"


def codes_of(column: pd.Series) -> tuple[Indices, list[str]]:
    """Each row's level as a number, −1 where it is blank, and the levels' names in natural order."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.cat.remove_unused_categories()
        names = [name for name in column.cat.categories if name]
        blanks = len(column.cat.categories) - len(names)
        return np.asarray(column.cat.codes, np.intp) - blanks, names
    codes, found = pd.factorize(column)
    names = [str(name) for name in found]
    as_numbers = pd.to_numeric(pd.Series(names, dtype="str"), errors="coerce").fillna(np.inf).tolist()
    order = sorted(
        (i for i, name in enumerate(names) if name), key=lambda i: (as_numbers[i], _padded(names[i]))
    )
    renumbered = np.full(len(names) + 1, -1)
    renumbered[order] = np.arange(len(order))
    return renumbered[codes], [names[index] for index in order]


def levels_of(column: pd.Series) -> tuple[Indices, list[str]]:
    """As `codes_of`, but the empty cells are a last level of their own."""
    codes, levels = codes_of(column.mask(column == BLANK))
    return (
        (np.where(codes < 0, len(levels), codes), [*levels, BLANK]) if (codes < 0).any() else (codes, levels)
    )


def _padded(name: str) -> str:
    """So that "day 2" sorts before "day 10"."""
    return DIGITS.sub(lambda digits: digits[0].zfill(20), name.casefold())
