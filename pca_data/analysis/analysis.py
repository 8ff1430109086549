"""A dataset seen through a view. Each result is computed when first asked for, and cached by its fit."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from pca_core import rank_rules, reconstruction
from pca_core.arrays import Indices, Mask, Matrix, Progress, Vector
from pca_core.decomposition import Decomposition, decompose, leading_count
from pca_core.stability import Stability, bootstrap, interchangeable, why_no_intervals
from pca_data.analysis.recipe import Prepared, prepare
from pca_data.errors import CannotAnalyse, UserError
from pca_data.jobs.runner import Job, Pending
from pca_data.lazy import lazy
from pca_data.messages import count, listing
from pca_data.services import Services
from pca_data.store.records import Dataset
from pca_data.table import Table
from pca_data.view import View, positions

T = TypeVar("T")

FEWEST_INTERVALS, MOST_INTERVALS = 5, 10  # components, on the page


@dataclass
class Analysis:
    services: Services
    dataset: Dataset
    view: View
    deadline: float | None = None  # past it, an unfinished result raises Pending; None waits
    skip_optional: bool = False  # do not start optional work
    postponed: list[Pending] = field(default_factory=list)

    def within(self, seconds: float, *, skip_optional: bool = False) -> "Analysis":
        return replace(self, deadline=time.monotonic() + seconds, skip_optional=skip_optional, postponed=[])

    def changed(self, **changes: object) -> "Analysis":
        return replace(self, view=self.view.changed(**changes))

    def compute(
        self,
        what: str,
        doing: str,
        compute: Callable[[Progress], T],
        *,
        omit: tuple[str, ...] = (),
        cells: int | None = None,
        optional: bool = False,
    ) -> T:
        """A result that depends on `what` and on the fit, less the settings in `omit`."""
        key = f"{what} {self.view.key(omit=omit)}"
        job = Job(self.dataset, key, doing, compute, cells or self.table.values.size, optional)
        if optional and self.skip_optional:
            return self.services.jobs.cached(job)
        return self.services.jobs.result(job, self.deadline)

    def if_ready(self, ask: Callable[["Analysis"], T]) -> T | None:
        """An optional result, or None for now; `postponed` then tells the page to come back for it."""
        try:
            return ask(self)
        except Pending as pending:
            self.postponed.append(pending)
            return None

    @lazy
    def table(self) -> Table:
        return self.services.table(self.dataset)

    def row_mask(self, text: str) -> Mask:
        return positions.read(text, len(self.table.values), self.services.store, self.dataset.upload)

    def variable_mask(self, text: str) -> Mask:
        return positions.read(text, len(self.table.variables), self.services.store, self.dataset.upload)

    def flips(self, components: int) -> Mask:
        return positions.read(self.view.flip, components, self.services.store, self.dataset.upload)

    def written(self, mask: Mask) -> str:
        return positions.write(mask, self.services.store, self.dataset.upload)

    def column(self, name: str) -> pd.Series:
        """A group, a label or a variable by name, with a row for each of the table's."""
        table = self.table
        for frame in (table.groups, table.labels):
            if name in frame.columns:
                return frame[name]
        if name in table.variables and not table.is_distances:
            return pd.Series(table.values[:, table.variables.index(name)], name=name)
        raise UserError(f"This dataset has no column called “{name[:60]}”.")

    @lazy
    def prepared(self) -> Prepared:
        table, view = self.table, self.view
        if table.is_distances:
            raise CannotAnalyse(
                "This is a distance matrix, which has a map (classical MDS) and no PCA. "
                "If it is an ordinary table, say so on the Data tab, or upload it with kind=table."
            )
        rows, variables = self.row_mask(view.without_rows), self.variable_mask(view.without_variables)

        def run(progress: Progress) -> Prepared:
            return prepare(table, view, rows, variables, progress)

        # Only the iterative filling of gaps looks at the scaling.
        omit = ("center", "ddof") if self._fills_by_model else ("center", "ddof", "scale", "pareto")
        return self.compute("prepared", "Preparing the table", run, omit=omit)

    @property
    def _fills_by_model(self) -> bool:
        values, every_setting = self.table.values, tuple(View.model_fields)
        return self.view.missing == "iterative" and self.compute(
            "gaps", "Preparing the table", lambda _: bool(np.isnan(values.min())), omit=every_setting
        )

    @property
    def x(self) -> Matrix:
        """The prepared matrix, before centring and scaling."""
        return self.table.values if self.prepared.values is None else self.prepared.values

    @lazy
    def samples(self) -> "pd.Series[str]":
        return self.table.names_of(self.prepared.rows)

    @lazy
    def variables(self) -> list[str]:
        return [self.table.variables[column] for column in self.prepared.columns.tolist()]

    @lazy
    def unflipped(self) -> Decomposition:
        x, view = self.x, self.view

        def run(_: Progress) -> Decomposition:
            if not (x[0] != x[-1]).any() and (x.min(axis=0) == x.max(axis=0)).all():
                raise CannotAnalyse(
                    "Every variable that takes part is constant, so there is nothing to analyse."
                )
            try:
                return decompose(
                    x,
                    center=view.center,
                    scaling=view.scaling,
                    ddof=view.ddof,
                    n_components=leading_count(*x.shape),
                )
            except ValueError as error:
                raise CannotAnalyse(str(error)) from None

        return self.compute("decomposition", "Finding the components", run)

    @lazy
    def signs(self) -> Vector:
        return np.where(self.flips(self.unflipped.rank), -1.0, 1.0)

    @lazy
    def decomposition(self) -> Decomposition:
        flips = np.flatnonzero(self.signs < 0).tolist()
        return self.unflipped.flipped(flips) if flips else self.unflipped

    @property
    def k(self) -> int:
        return min(self.view.k, self.unflipped.rank)

    def require_k(self) -> int:
        if self.k == 0:
            raise CannotAnalyse("No component is kept. Set k to 1 or more.")
        return self.k

    @property
    def plane(self) -> list[int]:
        """The components on the two axes; only one at rank 1."""
        return distinct_axes([self.view.x, self.view.y], self.unflipped.rank)

    def scores(self, components: int | Sequence[int]) -> Matrix:
        chosen = list(range(components) if isinstance(components, int) else components)
        x, model = self.x, self.unflipped
        scores = self.compute(f"scores {chosen}", "Projecting the samples", lambda _: model.scores(x, chosen))
        return scores * self.signs[chosen] if (self.signs[chosen] < 0).any() else scores

    def worst_errors(self, most: int) -> tuple[Indices, Matrix, Vector]:
        """For each k, the variables rebuilt worst and their RMSE; then every variable's at k = 0.

        With no more than `most` variables, all keep their order in the file.
        """
        model = self.unflipped

        def run(_: Progress) -> tuple[Indices, Matrix, Vector]:
            errors = reconstruction.variable_rmse(model)
            order = np.argsort(-errors, axis=1) if errors.shape[1] > most else np.indices(errors.shape)[1]
            worst = order[:, :most].copy()
            return worst, np.take_along_axis(errors, worst, 1), errors[0].copy()

        return self.compute(f"worst errors {most}", "Rebuilding the table", run, cells=model.axes.size)

    @property
    def quantity(self) -> str:
        """What the shares are shares of."""
        return "variance" if self.view.center else "sum of squares"

    def suggestion(self) -> rank_rules.Suggestion:
        x, model = self.x, self.unflipped
        return self.compute(
            "suggestion",
            "Comparing with noise",
            lambda progress: rank_rules.suggest(x, model, progress=progress),
            optional=True,
        )

    @property
    def why_no_intervals(self) -> str | None:
        return why_no_intervals(*self.x.shape)

    def stability(self, at_least: int = 0) -> Stability:
        """Intervals for the first few components, so that k can move without a new bootstrap."""
        x, model = self.x, self.unflipped
        if self.why_no_intervals:
            raise CannotAnalyse(self.why_no_intervals)
        size = min(model.rank, max(FEWEST_INTERVALS, at_least))
        found = self.compute(
            f"stability {size}",
            "Resampling",
            lambda progress: bootstrap(x, model, size, progress=progress),
            optional=True,
        )
        signs = self.signs[:size]
        ends = found.loadings_low * signs, found.loadings_high * signs
        covariance = found.loadings_covariance
        return replace(
            found,
            loadings_low=np.minimum(*ends),
            loadings_high=np.maximum(*ends),
            loadings_covariance=None if covariance is None else covariance * np.outer(signs, signs),
        )

    def shown_stability(self) -> Stability | None:
        """The intervals, if the view asks for them, they can be had, and they are ready."""
        if not self.view.intervals or self.why_no_intervals:
            return None
        return self.if_ready(lambda self: self.stability(min(self.k, MOST_INTERVALS)))

    def interchangeable(self) -> list[list[int]]:
        """Runs of components that cannot be told apart, and of which one at least is kept."""
        x, model = self.x, self.unflipped
        size = min(model.rank, max(FEWEST_INTERVALS, self.k))
        runs = self.compute(
            f"interchangeable {size}", "Comparing the eigenvalues", lambda _: interchangeable(x, model, size)
        )
        return [run for run in runs if run[0] < self.k]

    @property
    def notes(self) -> list[str]:
        model, notes = self.unflipped, [*self.table.notes, *self.prepared.notes]
        constant = np.flatnonzero(model.constant)
        if len(constant) and (self.view.center or self.view.scale):
            names = listing((self.variables[column] for column in constant), len(constant))
            notes.append(f"Gave weight 0 to {count(len(constant), 'constant variable')}: {names}.")
        if not model.complete:
            notes.append(f"The table is large, so only its leading {model.rank} components were computed.")
        return notes


def distinct_axes(wanted: list[int], rank: int) -> list[int]:
    """Indices of the components numbered `wanted`; one past the rank gives way to the first free one."""
    chosen: list[int] = []
    for number in wanted[:rank]:
        free = (index for index in range(rank) if index not in chosen)
        chosen.append(number - 1 if number <= rank and number - 1 not in chosen else next(free))
    return chosen
