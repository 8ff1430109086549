"""Clusters of the fitted samples, found on the unrotated scores so that no flip or rotation changes them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pca_core.arrays import Indices, Matrix, Progress, Vector, no_progress
from pca_core.groups import cluster_count, clusters
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.messages import count
from pca_dashboard.model.components import Components
from pca_dashboard.model.fit import Fit
from pca_dashboard.model.inference.series import is_series
from pca_dashboard.model.inference.units import units_of
from pca_dashboard.source.caching import cached, table_cells
from pca_dashboard.source.columns import coded_column
from pca_dashboard.source.source import Source
from pca_dashboard.table import Table

TIE_DIGITS = 9  # equal samples may differ in their scores' last digits


@dataclass(frozen=True)
class Clustering:
    """A division of the fitted samples into clusters."""

    fit: Fit
    k: int  # the number of components that are clustered
    count: int  # the number of clusters
    found: clusters.Clusters = field(compare=False)

    @classmethod
    def of(cls, fit: Fit, k: int, count: int) -> "Clustering":
        """Divide the samples into `count` clusters on the first k components, or on one if k is 0."""
        k = max(k, 1)
        tree(fit, k)  # the tree is a job of its own, so that it serves every number of clusters
        return cls(fit, k, count, _clusters(fit, k, count))

    @property
    def source(self) -> Source:
        """The source of the fit, with whose dataset cached results are kept."""
        return self.fit.source

    def column(self, levels: list[str]) -> pd.Series:
        """Return the clusters as a column of the whole table, with these names as its levels."""
        return cluster_column(self.source.table, self.fit.prepared.rows, self.found.codes, levels)

    def nearest(self, rows: Matrix) -> Indices:
        """Return the nearest cluster of each of some prepared rows."""
        return self.found.nearest(self.fit.model.scores(rows, self.k))


def cluster_column(table: Table, rows: Indices, codes: Indices, levels: list[str]) -> pd.Series:
    """Return a column of the table that names the cluster of each of `rows`, and is blank elsewhere."""
    every = np.full(len(table.values), -1)
    every[rows] = codes
    return coded_column(every, levels)


def cluster_levels(number: int, named: dict[int, str]) -> list[str]:
    """Return the name of each cluster, adding its number to any name that two clusters would share."""
    names = [named.get(index, f"Cluster {index + 1}") for index in range(number)]
    while len(set(names)) < number:
        names = [
            f"{name} #{index + 1}" if names.count(name) > 1 else name for index, name in enumerate(names)
        ]
    return names


def plain_scores(fit: Fit, k: int) -> Matrix:
    """Return the fitted samples' scores on the first k components, neither rotated nor flipped."""
    return Components(fit, k, ()).scores(range(k))


def tree_cells(fit: Fit, k: int) -> int:
    """Return the size of growing the tree, which holds the distance of every pair of its leaves."""
    leaves = len(fit.x) if len(fit.x) <= clusters.MOST_EXACT else clusters.LEAVES
    return max(table_cells(fit), leaves * (leaves - 1) // 2)


@cached("Clustering", cells=tree_cells)
def tree(fit: Fit, k: int) -> clusters.Tree:
    """Return Ward's tree of the samples on the first k components."""
    return clusters.ward_tree(plain_scores(fit, k))


@cached("Clustering")
def _clusters(fit: Fit, k: int, number: int) -> clusters.Clusters:
    """Return the clusters, or raise `CannotAnalyse` if the samples have fewer distinct places than that."""
    scores = plain_scores(fit, k)
    found = clusters.find_clusters(scores, tree(fit, k), number)
    distinct = np.unique((found.centres / np.abs(scores).max()).round(TIE_DIGITS), axis=0)
    if len(distinct) < number:
        raise CannotAnalyse(
            f"On {count(k, 'component')}, these samples do not divide into {number} clusters. Ask for fewer."
        )
    return found


@cached("Measuring the clusters")
def silhouettes(clustering: Clustering) -> tuple[Indices, Vector]:
    """Return the rows whose silhouettes were measured, and their silhouette widths."""
    return clusters.silhouettes(plain_scores(clustering.fit, clustering.k), clustering.found.codes)


@dataclass(frozen=True)
class Advice:
    """A suggested number of clusters, with the sentences that say what was found."""

    count: int  # 0 if none is suggested
    text: str


@cached("Looking for clusters", optional=True)
def advice(fit: Fit, k: int, progress: Progress = no_progress) -> Advice:
    """Return how many clusters there are, or why no number is suggested."""
    if is_series(fit):
        return Advice(0, "No number of clusters is suggested: a series in time lingers in places by chance.")
    k = max(k, 1)
    scores = plain_scores(fit, k)
    units = units_of(fit)
    if units:  # the replicates of each unit would be a cluster, so one random row stands for them
        shuffled = np.random.default_rng(0).permutation(len(scores))
        first_of_each = np.unique(units.codes[shuffled], return_index=True)[1]
        scores = scores[shuffled[first_of_each]]
    if len(scores) < cluster_count.FEWEST_SAMPLES:
        few = count(len(scores), "unit" if units else "sample")
        return Advice(0, f"With {few}, there are too few to tell whether they form clusters.")
    found = cluster_count.suggest_count(scores, progress=progress)
    kept = count(k, "kept component")
    if found.count:
        return Advice(found.count, f"On the {kept}, the samples fall into {found.count} clusters.")
    if found.may_be_more:
        return Advice(
            0, f"On the {kept}, no number of clusters is suggested: the most that were tried fitted best."
        )
    return Advice(
        0,
        f"On the {kept}, no distinct clusters were found. Cutting the samples up gives segments, with no "
        "clear gap between them.",
    )
