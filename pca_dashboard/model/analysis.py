"""A dataset seen through a view: source → prepared table → fit → components, each made when asked for."""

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
from pca_dashboard.notices import Notice, note, texts
from pca_dashboard.prepare.recipe import Prepared, Recipe, prepare
from pca_dashboard.source.columns import Columns
from pca_dashboard.source.origin import InMemory, Origin
from pca_dashboard.source.runner import Pending, Runner
from pca_dashboard.source.source import Source
from pca_dashboard.table import Table
from pca_dashboard.view import View, positions

T = TypeVar("T")

MOST_INTERVALS = 10  # components, on the page
FEW_CATEGORIES = 5  # one of more would be an arbitrary colouring


@dataclass
class Analysis:
    """A table seen through a view. Each stage is computed when it is first asked for.

    The default runner and origin need no server and write no file.
    """

    table: Table
    view: View = field(default_factory=View)
    runner: Runner = field(default_factory=Runner)
    origin: Origin = field(default_factory=InMemory)

    def changed(self, **changes: object) -> "Analysis":
        return replace(self, view=self.view.changed(**changes))

    def if_ready(self, ask: Callable[["Analysis"], T]) -> T | None:
        """An optional result, or None for now; `runner.postponed` then tells the page to come back for it."""
        try:
            return ask(self)
        except Pending as pending:
            self.runner.postponed.append(pending)
            return None

    @lazy
    def source(self) -> Source:
        return Source(self.table, self.runner, self.origin)

    @lazy
    def derived_names(self) -> tuple[str, str]:
        """Of the columns of clusters and of selections."""
        return Columns(self.table).unused("Cluster"), Columns(self.table).unused("Selection")

    @lazy
    def columns(self) -> Columns:
        (clusters, selections), derived = self.derived_names, {}
        if self.view.clusters and not self.table.is_distances:
            derived[clusters] = lambda: self.clustering.column(self.cluster_levels)
        if self.view.named_selections:
            derived[selections] = lambda: selection_column(self.source, self.view.named_selections)
        return Columns(self.table, derived)

    @lazy
    def clustering(self) -> Clustering:
        if not self.view.clusters:
            raise CannotAnalyse(
                "There are no clusters. Choose their number on the Groups tab, or give clusters=N."
            )
        return Clustering.of(self.fit, min(self.view.k, self.fit.model.rank), self.view.clusters)

    @property
    def cluster_levels(self) -> list[str]:
        return cluster_levels(self.view.clusters, self.view.named_clusters)

    @lazy
    def colour(self) -> str:
        """The column that colours the samples. By default, the first group that can show something."""
        if self.view.colour is not None:
            return self.view.colour
        passed_over = {self.view.adjust, *(self.categories if len(self.categories) > FEW_CATEGORIES else ())}
        passed_over.update(
            name for name, levels in self.source.chosen_levels(self.view.only).items() if len(levels) == 1
        )
        return next((name for name in self.columns.groups if name not in passed_over), "")

    def check_columns(self) -> None:
        """Refuses a view that names a column or a level which the dataset lacks."""
        view = self.view
        for name in filter(None, (view.colour, view.shape, view.label, view.adjust, view.unit)):
            if name not in self.columns.derived:
                self.columns[name]
        self.source.categories(self.view.category)
        self.source.chosen_levels(self.view.only)

    def row_mask(self, text: str) -> Mask:
        return self.source.row_mask(text)

    def variable_mask(self, text: str) -> Mask:
        return self.source.variable_mask(text)

    def written(self, mask: Mask) -> str:
        return positions.write(mask, self.origin)

    @lazy
    def categories(self) -> tuple[str, ...]:
        return self.source.categories(self.view.category)

    @lazy
    def prepared_table(self) -> PreparedTable:
        if self.table.is_distances:
            raise CannotAnalyse(
                "This is a distance matrix, which has a map (classical MDS) and no PCA. "
                "If it is an ordinary table, say so on the Data tab, or upload it with kind=table."
            )
        recipe = Recipe.of(self.view, self.source)
        return PreparedTable(self.source, recipe, prepare(self.source, recipe))

    @property
    def prepared(self) -> Prepared:
        return self.prepared_table.prepared

    @property
    def x(self) -> Matrix:
        return self.prepared_table.x

    @property
    def variables(self) -> list[str]:
        return self.prepared_table.variables

    @lazy
    def fit(self) -> Fit:
        view = self.view
        # Names and flips may belong to any component, and move among them all.
        is_first_look = self.runner.has_deadline and view.tab == "overview" and not (view.names or view.flip)
        first = max(view.k, view.x, view.y, 2) if is_first_look else None
        return Fit.of(self.prepared_table, view, first)

    @lazy
    def components(self) -> Components:
        rank = self.fit.model.rank
        flipped = np.flatnonzero(self.source.mask(self.view.flip, rank)).tolist()
        named = tuple(pair for pair in self.named.items() if pair[0] < rank)
        found = Components(self.fit, min(self.view.k, rank), tuple(flipped), named)
        return found if self.view.rotation == "none" else found.rotate(self.view.rotation)

    @lazy
    def named(self) -> dict[int, str]:
        """The components that have a name. It needs no fit, so the controls can show it meanwhile."""
        headings = [*self.columns.labels, *self.columns.groups, *(LEVEL_HEADINGS if self.categories else ())]
        return distinct_names(self.view.named, headings, self.view.rotated)

    @property
    def k(self) -> int:
        return self.components.k

    def require_k(self) -> int:
        if self.k == 0:
            raise CannotAnalyse("No component is kept. Set k to 1 or more.")
        return self.k

    @property
    def plane(self) -> list[int]:
        """The components on the two axes; only one at rank 1."""
        return distinct_axes([self.view.x, self.view.y], self.components.rank)

    def plotted_then_kept(self, most: int) -> list[int]:
        """At most so many components, in rising order. Those on the two axes are the last to go."""
        return sorted(list(dict.fromkeys([*self.plane, *self.components.kept]))[:most])

    def suggestion(self) -> ExplainedSuggestion:
        return suggestion(self.fit)

    def shown_stability(self) -> Stability | None:
        """The intervals, if the view asks for them, they can be had, and they are ready."""
        return self.stability() if self.view.intervals else None

    def stability(self) -> Stability | None:
        """The intervals, if they can be had and are ready."""
        if self.components.why_no_intervals:
            return None
        return self.if_ready(lambda self: self.components.intervals(min(self.k, MOST_INTERVALS)))

    @property
    def notices(self) -> list[Notice]:
        """What was done unasked at each stage, from reading the file to rotating the components."""
        return [
            *[note("table", "{text}", text=text) for text in self.table.notes],
            *self.prepared.notices,
            *fit_notices.of_fit(self.fit),
            *fit_notices.of_components(self.components),
        ]

    @property
    def notes(self) -> list[str]:
        """The texts of the notices."""
        return texts(self.notices)
