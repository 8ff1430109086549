"""The columns that one can colour, label, compare or export by. An analysis reads its groups only here."""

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
    """A table's labels, groups and variables by name, with the groups that a view derives."""

    table: Table
    # The groups that the view makes, of clusters and of selections. Each is a function that makes its
    # column, since listing the groups must not wait for a fit.
    derived: Mapping[str, Callable[[], pd.Series]] = field(default_factory=dict)

    @property
    def labels(self) -> list[str]:
        """The names of the columns that name or describe single samples."""
        return list(map(str, self.table.labels))

    @property
    def stored_groups(self) -> list[str]:
        """The names of the groups that are in the table itself."""
        return list(map(str, self.table.groups))

    @property
    def groups(self) -> list[str]:
        """The names of all groups: first the derived ones, and then the table's."""
        return [*self.derived, *self.stored_groups]

    @property
    def categorical(self) -> list[str]:
        """The names of the groups that have levels. The other groups are measured outcomes."""
        return [name for name in self.groups if name in self.derived or not is_numeric(self[name])]

    @property
    def roles(self) -> dict[str, Role]:
        """The role of every column of the file that a link shows, by its name."""
        parts: dict[Role, list[str]] = {
            "label": self.labels,
            "group": self.stored_groups,
            "variable": self.table.variables,
        }
        return {name: role for role, names in parts.items() for name in names}

    def __getitem__(self, name: str) -> pd.Series:
        """Return a group, a label or a variable, with a cell for each row of the table."""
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
        """Refuse a column that is not a group. `use` ends the sentence "only a group can …"."""
        if name not in self.groups:
            self[name]  # a column that the link does not show is refused as unknown
            raise CannotAnalyse(
                f"{quoted(name)} is a {self.roles[name]}, and only a group can {use}. Its role is set on the "
                "Data tab."
            )

    def unused(self, name: str) -> str:
        """Return a name for a derived group: this one, or a longer one if the file has such a column."""
        table = self.table
        while name in table.groups.columns or name in table.labels.columns or name in table.variables:
            name = f"{name} (new)"
        return name

    def describing(self, rows: Indices) -> pd.DataFrame:
        """Return these samples' names, other labels and groups, which lead an exported table."""
        table = self.table
        labels = table.labels if self.labels else table.samples.to_frame("Sample")
        parts: list[Any] = [labels, table.groups, *(self[name] for name in self.derived)]
        return pd.concat([part.take(rows).reset_index(drop=True) for part in parts], axis=1)


def coded_column(codes: Indices, levels: list[str]) -> pd.Series:
    """Return a derived group from its codes, of which −1 is blank. Its levels keep the order given."""
    return pd.Series(pd.Categorical.from_codes(codes + 1, pd.Index(["", *levels], dtype="str")))


def is_numeric(column: pd.Series) -> bool:
    """Return True if a column holds numbers, and not levels."""
    return column.dtype.kind == "f"


def codes_of(column: pd.Series) -> tuple[Indices, list[str]]:
    """Return each row's level as a code, or −1 where it is blank, and the levels' names in natural order."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.cat.remove_unused_categories()
        names = [name for name in column.cat.categories if name]
        blanks = len(column.cat.categories) - len(names)
        return np.asarray(column.cat.codes, np.intp) - blanks, names
    codes, found = pd.factorize(column)
    names = [str(name) for name in found]
    as_numbers = pd.to_numeric(pd.Series(names, dtype="str"), errors="coerce").fillna(np.inf).tolist()
    not_blank = [index for index, name in enumerate(names) if name]
    order = sorted(not_blank, key=lambda index: (as_numbers[index], _padded(names[index])))
    # The extra last entry is for the −1 that `factorize` gives to a missing number.
    renumbered = np.full(len(names) + 1, -1)
    renumbered[order] = np.arange(len(order))
    return renumbered[codes], [names[index] for index in order]


def levels_of(column: pd.Series) -> tuple[Indices, list[str]]:
    """Return each row's level as a code, and the levels' names. Blank cells are a last level of their own."""
    codes, levels = codes_of(column.mask(column == BLANK))
    if (codes < 0).any():
        return np.where(codes < 0, len(levels), codes), [*levels, BLANK]
    return codes, levels


def _padded(name: str) -> str:
    """Return a key for sorting in which numbers have leading zeros, so that "day 2" precedes "day 10"."""
    return DIGITS.sub(lambda digits: digits[0].zfill(20), name.casefold())
