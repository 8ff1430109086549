"""Results about groups of samples: how the levels of a group differ, and the clusters that were found."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pca_core.arrays import Indices, Vector
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.groups.clustering import silhouettes
from pca_dashboard.model.groups.comparison import Comparison, variable_tests
from pca_dashboard.results.labelled import Samples, SampleTable, by_component


def v_tests(comparison: Comparison) -> pd.DataFrame:
    """Return, for each level and variable, how many standard errors its mean lies from the overall mean."""
    levels = pd.Index(comparison.levels, name="Level")
    return pd.DataFrame(variable_tests(comparison).v, levels, comparison.fit.variables, copy=False)


def level_differences(comparison: Comparison) -> pd.DataFrame:
    """Return a row for each level and variable, with its mean, its v-test and any adjusted p-value.

    Within each level, the variables go from the largest v-test in size to the smallest.
    """
    v = variable_tests(comparison).v
    means, _ = comparison.means()
    level = np.indices(v.shape)[0].ravel()
    variable = np.argsort(-np.abs(v), axis=1, kind="stable").ravel()
    columns = {
        "Samples": comparison.sizes[level],
        "Mean": means[level, variable],
        "Overall mean": means[-1, variable],
        "v-test": v[level, variable],
    }
    adjusted_p = comparison.adjusted_p()
    if adjusted_p is not None:
        columns["Adjusted p"] = adjusted_p[level, variable]
    codes: Any = [np.zeros_like(level), level, variable]  # pandas takes arrays here, unlike its type stubs
    labels = pd.MultiIndex(
        levels=[[comparison.name], comparison.levels, comparison.fit.variables],
        codes=codes,
        names=["Group", "Level", "Variable"],
        verify_integrity=False,
    )
    return pd.DataFrame(np.column_stack(list(columns.values())), labels, list(columns), copy=False)


def component_tests(analysis: Analysis, comparison: Comparison) -> pd.DataFrame:
    """Return the share of each kept component that lies between the levels, in the column "eta2".

    If the group may be tested, the column "p" has the p-value for equal means.
    """
    shown = analysis.components
    columns = {"eta2": comparison.eta_squared(shown, shown.kept)}
    p = comparison.anova_p(shown, shown.kept)
    if p is not None:
        columns["p"] = p
    return by_component(shown.names(shown.kept), np.column_stack(list(columns.values())), list(columns))


@dataclass(frozen=True)
class Clusters:
    """The cluster of each fitted sample, and how well the clusters lie apart."""

    samples: Samples
    codes: Indices  # each sample's cluster, counted from 0
    silhouette_places: Indices  # the samples that have a silhouette; in a long table, only some do
    silhouettes: Vector

    @property
    def mean_silhouette(self) -> float:
        """The mean of the silhouettes, which is near 1 for clusters that lie well apart."""
        return float(self.silhouettes.mean())

    @property
    def silhouette_count(self) -> int:
        """The number of samples that have a silhouette."""
        return len(self.silhouettes)

    def members(self) -> SampleTable:
        """Return the samples in order of their cluster, each with its silhouette or NaN."""
        order = np.argsort(self.codes, kind="stable")
        values = np.full((len(order), 1), np.nan)
        values[self.silhouette_places, 0] = self.silhouettes
        return SampleTable(self.samples.take(order), ["Silhouette"], values[order].__getitem__)


def clusters(analysis: Analysis) -> Clusters:
    """Return the clusters that the view asks for. Raise `CannotAnalyse` if it asks for none."""
    clustering = analysis.clustering
    return Clusters(Samples.fitted(analysis), clustering.found.codes, *silhouettes(clustering))
