"""Part of a table on its way through a recipe, and the names of its samples and variables."""

from dataclasses import dataclass, replace

import numpy as np

from pca_core.arrays import Indices, Mask, Matrix
from pca_core.errors import DataError
from pca_core.prepare import rounding
from pca_dashboard import core_wording
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.messages import listing
from pca_dashboard.table import Table


@dataclass(frozen=True)
class Subtable:
    """Some rows and columns of a table, with their values as the steps so far have left them."""

    table: Table
    values: Matrix
    rows: Indices  # the table's row behind each row here
    columns: Indices  # the table's variable behind each column here; any further columns are levels
    categories: tuple[str, ...] = ()  # the table's groups that take part
    batch: str = ""  # the group that is adjusted for
    level_counts: tuple[int, ...] = ()  # each category's number of levels, once those are columns
    # Gives bounds on the rounding errors in the numbers. It is None while the numbers are the file's own.
    bounds: rounding.Bounds | None = None

    @classmethod
    def whole(cls, table: Table, categories: tuple[str, ...] = (), batch: str = "") -> "Subtable":
        """Return all of a table, without copying its values."""
        n, p = table.values.shape
        return cls(table, table.values, np.arange(n), np.arange(p), categories, batch)

    def errors(self, positions: Indices) -> Matrix:
        """Return bounds on the rounding errors in the numbers of the rows at these positions."""
        if self.bounds is None:
            return rounding.as_read(self.values[positions, : len(self.columns)])
        return self.bounds(positions)

    def keep_rows(self, keep: Mask | Indices) -> "Subtable":
        """Return the rows that a mask marks, or those at these positions in that order."""
        if keep.dtype == bool and keep.all():
            return self
        kept = replace(self, values=self.values[keep], rows=self.rows[keep])
        if (bounds := self.bounds) is None:
            return kept
        chosen = np.arange(len(self.rows))[keep]
        return replace(kept, bounds=lambda positions: bounds(chosen[positions]))

    def keep_columns(self, keep: Mask | Indices) -> "Subtable":
        """Return the variables that a mask marks, or those at these positions in that order."""
        if keep.dtype == bool and keep.all():
            return self
        chosen = np.arange(len(self.columns))[keep]
        kept = replace(self, values=self.values.take(chosen, axis=1), columns=self.columns[chosen])
        if (bounds := self.bounds) is None:
            return kept
        return replace(kept, bounds=lambda positions: bounds(positions).take(chosen, axis=1))

    def sample_names(self, which: Mask) -> str:
        """List the names of the marked rows, for a sentence."""
        return sample_names(self.table, self.rows[which])

    def variable_names(self, which: Mask) -> str:
        """List the names of the marked variables, for a sentence."""
        columns = self.columns[which]
        return listing((self.table.variables[column] for column in columns), len(columns))

    def located(self, error: DataError) -> str:
        """Word the core's refusal of these values, and name the column and the sample that it concerns."""
        reason = core_wording.refusal(error)
        places = []
        if error.column is not None:
            places.append(f"column “{self.table.variables[self.columns[error.column]]}”")
        if error.row is not None:
            places.append(f"sample “{sample_name(self.table, self.rows[error.row])}”")
        return f"In {', '.join(places)}: {reason}" if places else reason

    def require_enough(self, when: str = "") -> "Subtable":
        """Return this subtable, or raise `CannotAnalyse` if it has no variable or fewer than 2 samples.

        `when` ends the refusal's sentence, as "after taking differences" does.
        """
        n, p = self.values.shape
        if p == 0 and not self.categories:
            raise CannotAnalyse(f"No variable is left {when}".rstrip() + ".")
        if n < 2:
            raise CannotAnalyse(f"PCA needs at least 2 samples, and has {n} {when}".rstrip() + ".")
        return self


def sample_name(table: Table, row: int | np.intp) -> str:
    """Return a sample's name for a sentence, or a text such as "row 3" if it has none."""
    name = table.labels.iloc[int(row), 0] if len(table.labels.columns) else ""
    return str(name) or f"row {row + 1}"


def sample_names(table: Table, rows: Indices) -> str:
    """List the names of the samples in these rows of a table, for a sentence."""
    return listing((sample_name(table, row) for row in rows), len(rows))
