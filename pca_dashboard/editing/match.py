"""Finds the samples and variables of one table in another: by name, by place, or by their values."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.arrays import Indices
from pca_dashboard.editing.naming import clusters_of_rows
from pca_dashboard.lazy import lazy
from pca_dashboard.model.analysis import Analysis

COMPARED_VARIABLES = 20  # a sample without a name of its own is recognised by its values in this many


@dataclass
class Match:
    """Two analyses, and where the old one's columns, variables and samples are in the new one."""

    old: Analysis
    new: Analysis
    columns: dict[str, str]  # the new name of each old column that is still there
    same_cells: bool = False  # whether both tables were made from the same cells of one file
    swapped: bool = False  # whether rows and columns have changed places

    @lazy
    def variables(self) -> Indices:
        """Each old variable's place among the new variables, or after a swap among the samples; or −1."""
        old, new = self.old.table, self.new.table
        if self.swapped:
            return _by_place_or_name(pd.Series(old.variables), new.samples)
        return pd.Index(new.variables).get_indexer(pd.Index(old.variables).map(self.columns))

    @lazy
    def samples(self) -> Indices:
        """Each old sample's place among the new samples, or after a swap among the variables; or −1."""
        old, new = self.old.table, self.new.table
        if self.swapped:
            return _by_place_or_name(old.samples, pd.Series(new.variables))
        if self.same_cells and len(old.values) == len(new.values):
            return np.arange(len(old.values))
        named = self.old.columns.labels and self.new.columns.labels
        found = _by_name(old.samples, new.samples) if named else np.full(len(old.values), -1)
        shared = np.flatnonzero(self.variables >= 0)[:COMPARED_VARIABLES]
        if not self.same_cells or not len(shared):
            return found
        old_keys = _row_keys(old.values[:, shared])
        new_keys = _row_keys(new.values[:, self.variables[shared]])
        return np.where(found < 0, new_keys.get_indexer(old_keys), found)

    def old_clusters(self) -> Indices:
        """Return the old cluster of each new sample, or −1 if it was in none."""
        codes = np.full(len(self.new.table.values), -1)
        found = (self.samples >= 0) & (not self.swapped)
        codes[self.samples[found]] = clusters_of_rows(self.old)[found]
        return codes


def _by_name(old: pd.Series, new: pd.Series) -> Indices:
    """Return the place of each old name among the new ones. A blank or repeated name gets −1."""
    unique = np.flatnonzero(~new.duplicated(keep=False) & (new != ""))
    found = np.append(unique, -1)[pd.Index(new.iloc[unique]).get_indexer(pd.Index(old))]
    return np.where(old.duplicated(keep=False), -1, found)


def _by_place_or_name(old: pd.Series, new: pd.Series) -> Indices:
    """Return the new place of each old name: the same place if their numbers agree, or else by name."""
    return np.arange(len(old)) if len(old) == len(new) else _by_name(old, new)


def _row_keys(values: np.ndarray) -> pd.MultiIndex:
    """Return a key for each row, from its values and from how many equal rows follow it.

    Equal rows are counted from the end, since another choice of header takes rows from the start.
    """
    hashes = pd.util.hash_pandas_object(pd.DataFrame(values), index=False)
    return pd.MultiIndex.from_arrays([hashes, hashes.groupby(hashes).cumcount(ascending=False)])
