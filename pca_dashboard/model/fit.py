"""The two stages after the source: a prepared table, and its fit. Cached functions take these stages."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from pca_core.arrays import Indices, Matrix, Vector, ratio
from pca_core.decomposition import Decomposition, Scaling, decompose, leading_count
from pca_core.fit import reconstruction
from pca_dashboard import core_wording
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.lazy import lazy
from pca_dashboard.prepare.categories import short_names
from pca_dashboard.prepare.recipe import Prepared, Recipe
from pca_dashboard.source.caching import cached
from pca_dashboard.source.columns import Columns, levels_of
from pca_dashboard.source.runner import Pending
from pca_dashboard.source.source import Source
from pca_dashboard.view import View

# Once a table's shorter side is this long, the leading components take many times as long as the first few.
TWO_STEP_SIDE = 2500
MOST_FIRST = 10  # the most components that are computed ahead of the others, for the plot
METHOD_NAMES = {
    "PCA": "Principal component analysis",
    "FAMD": "Factor analysis of mixed data (FAMD)",
    "MCA": "Multiple correspondence analysis (MCA)",
}


@dataclass(frozen=True)
class PreparedTable:
    """A table after its recipe. The source and the recipe identify it in a cache."""

    source: Source
    recipe: Recipe
    prepared: Prepared = field(compare=False)

    @property
    def x(self) -> Matrix:
        """The prepared n×p matrix, before centring and scaling."""
        return self.source.table.values if self.prepared.values is None else self.prepared.values

    @property
    def width(self) -> int:
        """The number of columns of x, which has one for each level of a category."""
        return self.x.shape[1]

    def measured(self, rows: Indices | slice = slice(None)) -> Matrix:
        """Return these rows of x with NaN in place of every imputed cell, since those are no evidence."""
        estimated = self.prepared.estimated
        return self.x[rows] if estimated is None else np.where(estimated[rows], np.nan, self.x[rows])

    @property
    def measured_shares(self) -> Vector:
        """The share of each sample's variables that were measured, and not imputed."""
        return 1 - self.prepared.gaps_per_row / len(self.whole_variables)

    def batch_codes(self) -> Indices | None:
        """Return each row's level of the group that was adjusted for, or None if there is none."""
        if not self.recipe.batch:
            return None
        return levels_of(Columns(self.source.table)[self.recipe.batch].take(self.prepared.rows))[0]

    @lazy
    def samples(self) -> "pd.Series[str]":
        """The name of each row of x."""
        return self.source.table.names_of(self.prepared.rows)

    @lazy
    def variables(self) -> list[str]:
        """The names of the columns of x: the numbers, then each category's levels."""
        return [*self.numbers, *(name for one in self.prepared.categories for name in one.columns)]

    @lazy
    def short_names(self) -> list[str]:
        """The columns' names for a map or a headline, where a level goes without its category if it can."""
        return [*self.numbers, *short_names(self.prepared.categories)]

    @lazy
    def numbers(self) -> list[str]:
        """The names of the numeric variables."""
        return [self.source.table.variables[column] for column in self.prepared.columns.tolist()]

    @lazy
    def whole_variables(self) -> list[str]:
        """The names of the numeric variables and then of the categories, each of which counts as one."""
        return [*self.numbers, *self.recipe.categories]

    @property
    def is_as_read(self) -> bool:
        """Whether x holds the file's numbers, with no transform and no levels."""
        return not self.recipe.categories and not self.recipe.transforms

    @property
    def method(self) -> Literal["PCA", "FAMD", "MCA"]:
        """The method's name: PCA for numbers alone, MCA for categories alone, and FAMD for both."""
        if not self.recipe.categories:
            return "PCA"
        return "FAMD" if self.numbers else "MCA"


@dataclass(frozen=True)
class Fit(PreparedTable):
    """A prepared table with its decomposition.

    Whatever does not depend on how the components are shown comes from here, such as the scree plot, T², Q
    and the rebuilt values.
    """

    center: bool
    scaling: Scaling
    ddof: int
    unit: str | None  # the view's setting, which `units.units_of` resolves
    first: int | None  # how many components it has while the others are on their way; None once it has all
    model: Decomposition = field(compare=False)

    @classmethod
    def of(cls, table: PreparedTable, view: View, first: int | None = None) -> "Fit":
        """Decompose a prepared table with the view's centring and scaling.

        If the plot needs only the `first` few components of a large table, the fit may have only those for
        now.
        """
        center, scaling, ddof = view.center, view.scaling, view.ddof
        if table.method == "MCA":  # the settings for centring and scaling apply only to numbers
            center, scaling = True, "unit"
        model, first = _all_or_first(table, (center, scaling, ddof), first)
        return cls(table.source, table.recipe, table.prepared, center, scaling, ddof, view.unit, first, model)

    @property
    def quantity(self) -> str:
        """The word for what the components explain: variance, or the sum of squares without centring."""
        return "variance" if self.center else "sum of squares"

    @property
    def is_standardized(self) -> bool:
        """Whether every number has mean 0 and variance 1, so that its loadings are correlations."""
        return self.center and self.scaling == "unit"

    def rebuilt(self, rows: Matrix, k: int) -> Matrix:
        """Return prepared rows as the first k components rebuild them."""
        return self.model.reconstruct(self.model.scores(rows, k))


def _all_or_first(
    table: PreparedTable, settings: tuple[bool, Scaling, int], first: int | None
) -> tuple[Decomposition, int | None]:
    """Return the decomposition and None, or that of only the `first` components and their number.

    The second happens for a large table, when the runner will not wait for the other components. `settings`
    holds the centring, the scaling and ddof.
    """
    count = leading_count(*table.x.shape)
    if not first or first > MOST_FIRST or min(table.x.shape) < TWO_STEP_SIDE:
        return _decompose(table, *settings, count), None
    try:
        return _decompose_after_the_plot(table, *settings, count), None
    except Pending:
        if not table.source.runner.skips_optional:
            raise
    return _decompose(table, *settings, first), first


def _decomposition(
    table: PreparedTable, center: bool, scaling: Scaling, ddof: int, count: int | None
) -> Decomposition:
    """Decompose a prepared table into `count` components, or all for None, or raise `CannotAnalyse`."""
    x = table.x
    # Comparing two rows first spares nearly every table the pass over all its cells.
    if not (x[0] != x[-1]).any() and (x.min(axis=0) == x.max(axis=0)).all():
        raise CannotAnalyse("Every variable that takes part is constant, so there is nothing to analyse.")
    counts = tuple(len(one.levels) for one in table.prepared.categories)
    with core_wording.refusals_worded():
        return decompose(
            x,
            center=center,
            scaling=scaling,
            ddof=ddof,
            level_counts=counts,
            absorbed=table.prepared.absorbed,
            n_components=count,
        )


_decompose = cached("Finding the components")(_decomposition)
_decompose_after_the_plot = cached("Finding the other components", optional=True)(_decomposition)


@cached("Rebuilding the table", cells=lambda fit, most: fit.model.axes.size)
def worst_errors(fit: Fit, most: int) -> tuple[Indices, Matrix, Matrix]:
    """Return the `most` variables that add most to the error of rebuilding, with a row for each k from 0.

    The three results are the variables' indices, the share of each that is lost, and its root mean square
    error in its own units, which is NaN for a category. With no more than `most` variables, all keep their
    order in the file.
    """
    model = fit.model
    left = model.by_variable(reconstruction.variable_residuals(model).T).T
    to_own_units = np.append(model.scale[: model.n_numbers], [np.nan] * len(model.level_counts))
    lost = ratio(left, left[0])
    errors = np.sqrt(left / model.n_samples) * to_own_units
    order = np.argsort(-left, axis=1) if lost.shape[1] > most else np.indices(lost.shape)[1]
    worst = order[:, :most].copy()
    return worst, np.take_along_axis(lost, worst, 1), np.take_along_axis(errors, worst, 1)
