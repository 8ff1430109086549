"""The forms that results take: numbers together with the labels of their rows and columns.

A result with a row for each variable, component or level is a pandas object. One with a row for each sample
is a `SampleTable`, since a million rows are better made a block at a time, and labelled only on request.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from pca_core.arrays import Indices, Mask, Matrix, Vector
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.source.columns import Columns

EVERY_ROW = slice(None)


@dataclass(frozen=True)
class Samples:
    """The samples that the rows of a result stand for."""

    columns: Columns  # of the table that holds them
    rows: Indices  # their positions in that table
    measured_shares: Callable[[], Vector]  # gives the share of each one's variables that were not imputed

    @classmethod
    def fitted(cls, analysis: Analysis) -> "Samples":
        """Return the samples that take part in the fit."""
        table = analysis.prepared_table
        return cls(analysis.columns, table.prepared.rows, lambda: table.measured_shares)

    @property
    def names(self) -> "pd.Series[str]":
        """The samples' names, which need not be unique."""
        return self.columns.table.names_of(self.rows)

    def names_at(self, places: Indices | Mask) -> "pd.Series[str]":
        """Return the names of the samples at these places in the result."""
        return self.columns.table.names_of(self.rows[places])

    def described(self) -> pd.DataFrame:
        """Return the samples' names, other labels and groups, including any clusters and selections."""
        return self.columns.describing(self.rows)

    def take(self, places: Indices) -> "Samples":
        """Return the samples at these places in the result, in that order."""
        return Samples(self.columns, self.rows[places], lambda: self.measured_shares()[places])


@dataclass(frozen=True)
class SampleTable:
    """A result with a row for each sample."""

    samples: Samples
    headers: list[str]
    numbers: Callable[[slice], Matrix]  # gives a block of rows
    estimated: Mask | None = None  # the numbers that stand in for a missing cell, or None if none does

    @property
    def values(self) -> Matrix:
        """All the numbers at once, samples × headers."""
        return self.numbers(EVERY_ROW)


def by_variable(names: Sequence[str], values: Matrix, headers: Sequence[str]) -> pd.DataFrame:
    """Return a table with a row for each of these variables. The values are not copied."""
    return pd.DataFrame(values, pd.Index(names, name="Variable"), list(headers), copy=False)


def by_component(names: Sequence[str], values: Matrix, headers: Sequence[str]) -> pd.DataFrame:
    """Return a table with a row for each of these components. The values are not copied."""
    return pd.DataFrame(values, pd.Index(names, name="Component"), list(headers), copy=False)
