"""The analysis of a table under a view's settings. Start reading here.

An `Analysis` makes its stages in this order, each when it is first asked for:

1. `source` is the table, with the runner that computes for it and the origin that it came from.
2. `prepared_table` is the matrix that the recipe makes of it, by choosing, transforming and filling in.
3. `fit` is that matrix with its decomposition.
4. `components` are the components as they are shown: kept, rotated, flipped and named.

Each stage holds only the settings that it depends on, and costly functions are cached by the stage that they
take. So with a runner that caches, a flip or a new colour never decomposes the table again.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from pca_core.arrays import Mask, Matrix
from pca_core.inference.stability import Stability
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.lazy import lazy
from pca_dashboard.model import fit_notices
from pca_dashboard.model.components import LEVEL_HEADINGS, Components, distinct_axes, distinct_names
from pca_dashboard.model.fit import Fit, PreparedTable
from pca_dashboard.model.groups.clustering import Clustering, cluster_levels
from pca_dashboard.model.groups.selections import selection_column
from pca_dashboard.model.inference.suggestion import ExplainedSuggestion, suggestion
from pca_dashboard.notices import Notice, texts
from pca_dashboard.prepare.recipe import Prepared, Recipe, prepare
from pca_dashboard.source.columns import Columns
from pca_dashboard.source.origin import InMemory, Origin
from pca_dashboard.source.runner import Pending, Runner
from pca_dashboard.source.source import Source
from pca_dashboard.table import Table
from pca_dashboard.view import View, positions

T = TypeVar("T")

MOST_INTERVALS = 10  # the page shows intervals for at most this many components
FEW_CATEGORIES = 5  # if more categories take part, colouring by one of them would be an arbitrary choice


@dataclass
class Analysis:
    """A table seen through a view. Each stage is computed when it is first asked for.

    The default runner and origin need no server and write no file:

        analysis = Analysis(table, View(k=3))
        scores = analysis.components.scores([0, 1])
        unscaled = analysis.changed(scale=False)

    Asking for a stage raises `CannotAnalyse` if the settings do not suit the table. A server's runner may
    also raise `Pending` while a result is still being computed.
    """

    table: Table
    view: View = field(default_factory=View)
    runner: Runner = field(default_factory=Runner)
    origin: Origin = field(default_factory=InMemory)

    def changed(self, **changes: object) -> "Analysis":
        """Return the analysis of the same table with these settings of the view changed."""
        return replace(self, view=self.view.changed(**changes))

    @property
    def has_fit(self) -> bool:
        """Whether the stages after the source exist. A distance matrix has only its `distance_map`."""
        return not self.table.is_distances

    def if_ready(self, ask: Callable[["Analysis"], T]) -> T | None:
        """Return `ask(self)`, or None if the runner is still working on that result.

        The unfinished work is added to `runner.postponed`, which tells the page to come back for it.
        """
        try:
            return ask(self)
        except Pending as pending:
            self.runner.postponed.append(pending)
            return None

    # The stages, in their order.

    @lazy
    def source(self) -> Source:
        """The first stage: the table, with its runner and its origin."""
        return Source(self.table, self.runner, self.origin)

    @lazy
    def prepared_table(self) -> PreparedTable:
        """The second stage: the table after the view's recipe. A distance matrix is refused."""
        if not self.has_fit:
            raise CannotAnalyse(
                "This is a distance matrix, which has a map (classical MDS) and no PCA. "
                "If it is an ordinary table, say so on the Data tab, or upload it with kind=table."
            )
        recipe = Recipe.of(self.view, self.source)
        return PreparedTable(self.source, recipe, prepare(self.source, recipe))

    @lazy
    def fit(self) -> Fit:
        """The third stage: the prepared table with its decomposition."""
        view = self.view
        # While somebody waits for the overview of a large table, its first few components will do. Names
        # and flips need the whole fit, since they may belong to any component and move among them all.
        is_first_look = self.runner.has_deadline and view.tab == "overview" and not (view.names or view.flip)
        first = max(view.k, view.x, view.y, 2) if is_first_look else None
        return Fit.of(self.prepared_table, view, first)

    @lazy
    def components(self) -> Components:
        """The last stage: the components, kept, rotated, flipped and named as the view says."""
        rank = self.fit.model.rank
        flipped = np.flatnonzero(self.source.mask(self.view.flip, rank)).tolist()
        named = tuple((index, name) for index, name in self.named.items() if index < rank)
        found = Components(self.fit, min(self.view.k, rank), tuple(flipped), named)
        return found if self.view.rotation == "none" else found.rotate(self.view.rotation)

    # What was done unasked.

    @property
    def notices(self) -> list[Notice]:
        """What was done unasked at each stage, from reading the file to rotating the components."""
        return [
            *self.table.notices,
            *self.prepared.notices,
            *fit_notices.of_fit(self.fit),
            *fit_notices.of_components(self.components),
        ]

    @property
    def notes(self) -> list[str]:
        """The texts of the notices."""
        return texts(self.notices)

    # The prepared table.

    @lazy
    def categories(self) -> tuple[str, ...]:
        """The names of the groups that take part in the fit."""
        return self.source.categories(self.view.category)

    @property
    def prepared(self) -> Prepared:
        """The fitted steps of the recipe, and the rows and columns that they kept."""
        return self.prepared_table.prepared

    @property
    def x(self) -> Matrix:
        """The prepared n×p matrix, before centring and scaling."""
        return self.prepared_table.x

    @property
    def variables(self) -> list[str]:
        """The names of the columns of `x`: the numeric variables, then each category's levels."""
        return self.prepared_table.variables

    # The components.

    @property
    def k(self) -> int:
        """The number of kept components, which is the view's unless the fit has fewer."""
        return self.components.k

    def require_k(self) -> int:
        """Return the number of kept components, or raise `CannotAnalyse` if it is 0."""
        if self.k == 0:
            raise CannotAnalyse("No component is kept. Set k to 1 or more.")
        return self.k

    @lazy
    def named(self) -> dict[int, str]:
        """The names that the user gave to components, by index, and made distinct.

        This needs no fit, so the controls can show the names while the fit is being computed.
        """
        headings = [*self.columns.labels, *self.columns.groups]
        if self.categories:
            headings += LEVEL_HEADINGS
        return distinct_names(self.view.named, headings, self.view.rotated)

    @property
    def plane(self) -> list[int]:
        """The indices of the components on the plot's two axes. There is only one if the rank is 1."""
        return distinct_axes([self.view.x, self.view.y], self.components.rank)

    def plotted_then_kept(self, most: int) -> list[int]:
        """Return up to `most` plotted or kept components in rising order, preferring the plotted ones."""
        by_priority = list(dict.fromkeys([*self.plane, *self.components.kept]))
        return sorted(by_priority[:most])

    def suggestion(self) -> ExplainedSuggestion:
        """Return the suggested number of components, with the reason for it."""
        return suggestion(self.fit)

    def stability(self) -> Stability | None:
        """Return the bootstrap intervals, or None if they cannot be trusted or are not ready yet."""
        if self.components.why_no_intervals:
            return None
        return self.if_ready(lambda _: self.components.intervals(min(self.k, MOST_INTERVALS)))

    def shown_stability(self) -> Stability | None:
        """Return the bootstrap intervals as `stability` does, or None if the view does not show them."""
        return self.stability() if self.view.intervals else None

    # The columns that describe the samples.

    @lazy
    def columns(self) -> Columns:
        """The table's columns, with those that the view adds for clusters and named selections."""
        clusters, selections = self.derived_names
        derived = {}
        if self.view.clusters and self.has_fit:
            derived[clusters] = lambda: self.clustering.column(self.cluster_levels)
        if self.view.named_selections:
            derived[selections] = lambda: selection_column(self.source, self.view.named_selections)
        return Columns(self.table, derived)

    @lazy
    def derived_names(self) -> tuple[str, str]:
        """The names of the column of clusters and of the column of selections, unlike any in the table."""
        return Columns(self.table).unused("Cluster"), Columns(self.table).unused("Selection")

    @lazy
    def clustering(self) -> Clustering:
        """The clusters that the view asks for, found on the kept components."""
        if not self.view.clusters:
            raise CannotAnalyse(
                "There are no clusters. Choose their number on the Groups tab, or give clusters=N."
            )
        return Clustering.of(self.fit, min(self.view.k, self.fit.model.rank), self.view.clusters)

    @property
    def cluster_levels(self) -> list[str]:
        """The name of each cluster."""
        return cluster_levels(self.view.clusters, self.view.named_clusters)

    @lazy
    def colour(self) -> str:
        """The name of the column that colours the samples, or an empty text if none does.

        Unless the view chooses one, it is the first group that can show something.
        """
        if self.view.colour is not None:
            return self.view.colour
        passed_over = {self.view.adjust}  # its differences have been removed
        if len(self.categories) > FEW_CATEGORIES:
            passed_over.update(self.categories)
        for name, levels in self.source.chosen_levels(self.view.only).items():
            if len(levels) == 1:  # the filter leaves every sample the same colour
                passed_over.add(name)
        return next((name for name in self.columns.groups if name not in passed_over), "")

    def check_columns(self) -> None:
        """Raise a `UserError` if the view names a column or a level that the table lacks."""
        view = self.view
        # Each of these look-ups raises if it finds nothing.
        for name in (view.colour, view.shape, view.label, view.adjust, view.unit):
            if name and name not in self.columns.derived:
                self.columns[name]
        self.source.categories(view.category)
        self.source.chosen_levels(view.only)

    # Lists of rows and variables, as a view writes them.

    def row_mask(self, text: str) -> Mask:
        """Return a mask of the table's rows from a list of positions, such as "1,10-12"."""
        return self.source.row_mask(text)

    def variable_mask(self, text: str) -> Mask:
        """Return a mask of the table's variables from a list of positions, such as "1,10-12"."""
        return self.source.variable_mask(text)

    def written(self, mask: Mask) -> str:
        """Return a mask of rows or of variables as the list of positions that a view holds."""
        return positions.write(mask, self.origin)
