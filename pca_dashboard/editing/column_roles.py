"""The table's columns as a list to search and pick from. Only its owner is told of ignored ones."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.arrays import Mask
from pca_dashboard.errors import UserError
from pca_dashboard.lazy import lazy
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.table import Role
from pca_dashboard.view import positions


@dataclass
class ColumnRoles:
    """The columns that one visitor may know of, with their roles."""

    analysis: Analysis
    is_owner: bool

    @lazy
    def roles(self) -> dict[str, Role]:
        """Each column's role, by its name. Only the owner's has the ignored columns."""
        analysis = self.analysis
        return analysis.origin.report.roles if self.is_owner else analysis.columns.roles

    @lazy
    def variable_index(self) -> dict[str, int]:
        """Each variable's index in the table, by its name."""
        return {name: index for index, name in enumerate(self.analysis.table.variables)}

    @lazy
    def matching(self) -> list[tuple[int, str]]:
        """The number, from 1, and the name of each column within the view's search and range."""
        view = self.analysis.view
        wanted = view.find.strip().casefold()
        in_range = positions.from_ranges(view.span or f"1-{len(self.roles)}", len(self.roles))
        return [
            (i + 1, name) for i, name in enumerate(self.roles) if in_range[i] and wanted in name.casefold()
        ]

    @lazy
    def _is_left_out(self) -> Mask:
        """The mask of the variables that the view leaves out."""
        return self.analysis.variable_mask(self.analysis.view.without_variables)

    @lazy
    def _taking_part(self) -> set[str]:
        """The groups that take part as categories. A view that is refused for its categories has none."""
        try:
            return set(self.analysis.categories)
        except UserError:
            return set()

    def role_in_view(self, name: str) -> str:
        """Return a column's role in words, which also say if this view leaves it out or lets it take part."""
        if name in self._taking_part:
            return "group, takes part"
        if self.roles[name] == "variable" and self._is_left_out[self.variable_index[name]]:
            return "variable, left out"
        return self.roles[name]

    def picked(self, ticked: list[str]) -> list[str]:
        """Return the ticked columns or, if none is ticked, all that the search and the range find."""
        if unknown := [name for name in ticked if name not in self.roles]:
            raise UserError(f"This dataset has no column called “{unknown[0][:60]}”.")
        if not (ticked or self.analysis.view.find or self.analysis.view.span):
            raise UserError("Tick some columns first, or find them by name or range.")
        return ticked or [name for _, name in self.matching]

    def variables_among(self, names: list[str]) -> list[int]:
        """Return the indices of the variables among these columns."""
        return [self.variable_index[name] for name in names if self.roles[name] == "variable"]

    def cells(self, name: str, rows: np.ndarray) -> pd.Series:
        """Return a column's cells in these rows."""
        analysis, table = self.analysis, self.analysis.table
        if self.roles[name] == "variable":
            return pd.Series(table.values[rows, self.variable_index[name]])
        if self.roles[name] == "ignored":
            ignored = analysis.origin.report.ignored
            return ignored[name].take(rows) if name in ignored.columns else pd.Series([""] * len(rows))
        return analysis.columns[name].take(rows)
