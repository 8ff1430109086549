"""Results with a row for each sample: scores, ranks, distances from the model, new rows and the map."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pca_core.arrays import Indices, Mask, Matrix, Vector, row_blocks
from pca_core.fit.samples import sample_contributions
from pca_dashboard.model import needs
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import Chosen, sample_cos2
from pca_dashboard.model.distance_map import DistanceMap
from pca_dashboard.model.samples import estimates, outliers, projection, ranking
from pca_dashboard.results.labelled import EVERY_ROW, Samples, SampleTable


def scores(analysis: Analysis, chosen: Chosen) -> SampleTable:
    """Return the fitted samples' scores on the chosen components."""
    shown = analysis.components

    def numbers(block: slice) -> Matrix:
        # The whole matrix is cached. A block is projected by itself, so that streaming never holds it all.
        if block == EVERY_ROW:
            return shown.scores(chosen)
        return shown.project(analysis.x[block], chosen)

    return SampleTable(Samples.fitted(analysis), shown.names(chosen), numbers)


def _on_kept_components(analysis: Analysis, values: Matrix) -> SampleTable:
    shown = analysis.components
    return SampleTable(Samples.fitted(analysis), shown.names(shown.kept), values.__getitem__)


def contributions(analysis: Analysis) -> SampleTable:
    """Return each fitted sample's share of each kept component, in percent."""
    shown = analysis.components
    return _on_kept_components(analysis, sample_contributions(shown.scores(shown.kept)))


def cos2(analysis: Analysis) -> SampleTable:
    """Return the squared cosine between each fitted sample and each kept component."""
    return _on_kept_components(analysis, sample_cos2(analysis.components))


def ranked(analysis: Analysis) -> SampleTable:
    """Return the fitted samples' ranks and scores, from the highest on the component that ranks them.

    Samples that are mostly imputed come last, with NaN for a rank.
    """
    shown = analysis.components
    found = replace(ranking.Ranking.of(analysis), projected=())
    order = ranking.order(found)
    ranks = ranking.ranks(found)
    values = shown.scores(found.shown)
    return SampleTable(
        Samples.fitted(analysis).take(order),
        [f"Rank by {shown.name(found.by)}", *shown.names(found.shown)],
        lambda block: np.column_stack([ranks[order[block]], values[order[block]]]),
    )


@dataclass(frozen=True)
class Diagnostics:
    """How far each fitted sample lies from the model, and whether that makes it an outlier."""

    samples: Samples
    distances: outliers.Distances
    is_outlier: Mask


def diagnostics(analysis: Analysis, confidence: float) -> Diagnostics:
    """Return the fitted samples' T² and Q, with limits at this confidence, and the outliers among them."""
    distances = outliers.fitted_distances(analysis, confidence)
    return Diagnostics(Samples.fitted(analysis), distances, outliers.outlier_mask(analysis))


@dataclass(frozen=True)
class NewRows:
    """The rows of a second table, as the fit of the first places them."""

    analysis: Analysis
    projected: projection.Projected
    samples: Samples
    distances: outliers.Distances  # with limits at the view's confidence

    def scores(self, chosen: Chosen) -> SampleTable:
        """Return the new rows' scores on the chosen components."""
        names = self.analysis.components.names(chosen)
        return SampleTable(self.samples, names, self.projected.scores(chosen).__getitem__)

    def clusters(self) -> Indices | None:
        """Return each new row's nearest cluster, counted from 1, or None if the view has no clusters."""
        if not self.analysis.view.clusters:
            return None
        return self.analysis.clustering.nearest(self.projected.values) + 1

    @property
    def notes(self) -> list[str]:
        """What was done to the new rows, and why a limit is missing if one is."""
        return [*self.projected.notes, *self.distances.notes]


def new_rows(analysis: Analysis) -> NewRows:
    """Project the new rows that the view names. Raise `UserError` if it names none."""
    projected = projection.new_rows(analysis)
    columns = projection.columns_of(analysis, projected)
    samples = Samples(columns, projected.rows, lambda: estimates.measured_shares(projected))
    distances = outliers.projected_distances(analysis, projected, analysis.view.confidence)
    return NewRows(analysis, projected, samples, distances)


def map_coordinates(analysis: Analysis, found: DistanceMap, chosen: Chosen) -> SampleTable:
    """Return the samples' coordinates on the chosen dimensions of the analysis's map of distances."""

    def measured_shares() -> Vector:
        if needs.variables(analysis):
            return analysis.prepared_table.measured_shares
        return np.ones(len(found.rows))

    samples = Samples(analysis.columns, found.rows, measured_shares)
    headers = [f"MDS{j + 1}" for j in chosen]
    return SampleTable(samples, headers, lambda block: found.coordinates[block, list(chosen)])


def prepared(analysis: Analysis) -> SampleTable:
    """Return the table after the recipe's steps, but before centring and scaling."""
    samples = Samples.fitted(analysis)
    return SampleTable(samples, analysis.variables, analysis.x.__getitem__, analysis.prepared.estimated)


def rebuilt(analysis: Analysis) -> SampleTable:
    """Return the numeric variables of the prepared table as the kept components rebuild them."""
    fit, k = analysis.fit, analysis.k
    p = len(fit.numbers)
    estimated = fit.prepared.estimated
    return SampleTable(
        Samples.fitted(analysis),
        fit.numbers,
        lambda block: fit.rebuilt(fit.x[block], k)[:, :p],
        None if estimated is None else estimated[:, :p],
    )


def rebuilt_categories(analysis: Analysis) -> dict[str, pd.Series]:
    """Return, for each category that takes part, the level that the kept components make likeliest.

    Each series has an entry for each fitted sample.
    """
    fit = analysis.fit
    categories = fit.prepared.categories
    if not categories:
        return {}
    starts = fit.model.n_numbers + np.cumsum([0, *fit.model.level_counts[:-1]])
    codes = np.empty((len(categories), len(fit.x)), np.int8)
    for block in row_blocks(*fit.x.shape):
        _, *indicators = np.hsplit(fit.rebuilt(fit.x[block], analysis.k), starts)
        codes[:, block] = [of_category.argmax(axis=1) for of_category in indicators]
    return {
        category.name: pd.Series(category.levels, dtype="str").take(likeliest).reset_index(drop=True)
        for category, likeliest in zip(categories, codes, strict=True)
    }
