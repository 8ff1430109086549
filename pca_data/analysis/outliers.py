"""T² and Q of the fitted samples, and of rows projected onto their model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pandas as pd

from pca_core import control_limits, missing, samples, transforms
from pca_core.arrays import Indices, Mask, Matrix, Progress, Vector
from pca_data.analysis import Analysis
from pca_data.analysis.recipe import ROW_TRANSFORMS, Subtable, sample_name, sample_names, transform
from pca_data.errors import CannotAnalyse, UserError
from pca_data.messages import count, listing
from pca_data.reading import match_names
from pca_data.table import Table
from pca_data.view import Transform

T = TypeVar("T")

UNDEFINED: dict[Transform, str] = {
    "log": "with a value of 0 or less, which has no logarithm",
    "logcpm": "with a negative count, or with no counts at all",
    "snv": "whose values are all equal, which SNV cannot scale",
    "differences": "with no date, or with no earlier row to take a difference from",
}


@dataclass(frozen=True)
class Distances:
    """How far samples lie from the centre within the kept components (T²), and off them (Q)."""

    t2: Vector
    q: Vector
    t2_limit: float | None
    q_limit: float | None
    notes: list[str]

    @property
    def excess(self) -> Vector:
        """Each sample's larger ratio to a limit; above 1, it is beyond that limit."""
        pairs = (self.t2, self.t2_limit), (self.q, self.q_limit)
        return np.max([np.zeros(len(self.t2)), *(values / limit for values, limit in pairs if limit)], axis=0)


@dataclass(frozen=True)
class Aligned:
    """Rows outside the fit, in its variables, transformed as it was and with their gaps filled."""

    values: Matrix
    rows: Indices
    filled_rows: np.ndarray
    notes: list[str]


@dataclass(frozen=True)
class Projected:
    name: str
    analysis: Analysis  # whose model they are projected on
    holder: Analysis  # whose table they come from; it caches their results, so deleting it deletes them
    aligned: Aligned

    @property
    def table(self) -> Table:
        return self.holder.table

    @property
    def is_new(self) -> bool:
        return self.holder is not self.analysis

    def compute(self, what: str, compute: Callable[[], T]) -> T:
        key = f"projected {self.analysis.dataset.id} {self.analysis.k} {self.is_new} {what}"
        return self.holder.compute(key, "Projecting rows", lambda _: compute())

    def scores(self, components: Sequence[int]) -> Matrix:
        model, chosen = self.analysis.unflipped, list(components)
        scores = self.compute(f"scores {chosen}", lambda: model.scores(self.aligned.values, chosen))
        return scores * self.analysis.signs[chosen]

    @property
    def samples(self) -> "pd.Series[str]":
        return self.table.names_of(self.aligned.rows)


def _fitted_t2_and_q(analysis: Analysis) -> tuple[Vector, Vector]:
    x, model, k = analysis.x, analysis.unflipped, analysis.require_k()
    return analysis.compute(f"t2 and q {k}", "Finding outliers", lambda _: samples.t2_and_q(model, x, k))


def fitted_distances(analysis: Analysis, level: float) -> Distances:
    (t2, q), model, k = _fitted_t2_and_q(analysis), analysis.unflipped, analysis.k
    limits = analysis.compute(
        f"limits {k} {level}", "Finding outliers", lambda _: control_limits.fitted_limits(model, q, k, level)
    )
    return _with_limits(analysis, t2, q, limits)


def outlier_mask(analysis: Analysis) -> Mask:
    """The fitted samples that lie farther out than chance would put any of so many."""
    (t2, q), model, k = _fitted_t2_and_q(analysis), analysis.unflipped, analysis.k

    def run(_: Progress) -> Mask:
        return Distances(t2, q, *control_limits.outlier_limits(model, q, k), []).excess > 1

    return analysis.compute(f"outliers {k}", "Finding outliers", run)


def projected_distances(analysis: Analysis, projected: Projected, level: float) -> Distances:
    x, model, k = analysis.x, analysis.unflipped, analysis.require_k()
    held_out = analysis.compute(
        f"cross-validated q {k}",
        "Cross-validating",
        lambda progress: samples.cross_validated_q(x, model, k, progress),
    )
    values = projected.aligned.values
    t2, q = projected.compute(f"t2 and q {k}", lambda: samples.t2_and_q(model, values, k))
    limits = analysis.compute(
        f"new row limits {k} {level}",
        "Cross-validating",
        lambda _: control_limits.new_row_limits(model, held_out, k, level),
    )
    return _with_limits(analysis, t2, q, limits)


def _with_limits(analysis: Analysis, t2: Vector, q: Vector, limits: control_limits.Limits) -> Distances:
    notes = []
    if not analysis.view.center:
        notes.append("T² and Q have no limits while centring is off.")
    else:
        if limits[0] is None:
            notes.append(
                "T² has no limit at this k, as too few samples are left over. Keep fewer components."
            )
        if limits[1] is None:
            notes.append(
                "Q has no limit at this k, as no residual is left to judge by. Keep fewer components."
            )
    return Distances(t2, q, *limits, notes)


def new_rows(analysis: Analysis) -> Projected:
    """The second file that the view names."""
    if not analysis.view.rows:
        raise UserError("Name the dataset of new rows, as rows=ID.")
    services = analysis.services
    dataset = services.store.get(analysis.view.rows)
    table = services.table(dataset)
    needed = [analysis.table.variables[column] for column in _needed_columns(analysis)]
    columns, notes = _match(analysis.table, needed, table)
    holder = Analysis(services, dataset, analysis.view, analysis.deadline)
    aligned = _align(analysis, holder, columns, np.ones(len(table.values), bool), notes)
    return Projected(dataset.upload.name, analysis, holder, aligned)


def left_out_rows(analysis: Analysis) -> Projected | None:
    chosen = analysis.row_mask(analysis.view.without_rows)
    if not chosen.any():
        return None
    aligned = _align(analysis, analysis, _needed_columns(analysis), chosen, [])
    return Projected("Left out", analysis, analysis, aligned)


def _projections(analysis: Analysis) -> list[Projected]:
    view = analysis.view
    found = [
        left_out_rows(analysis) if view.show_left_out else None,
        new_rows(analysis) if view.rows else None,
    ]
    return [projected for projected in found if projected]


def shown_projections(analysis: Analysis) -> list[Projected]:
    return [projected for projected in _projections(analysis) if len(projected.aligned.rows)]


def projection_notes(analysis: Analysis) -> list[str]:
    return [note for projected in _projections(analysis) for note in projected.aligned.notes]


def _needed_columns(analysis: Analysis) -> Indices:
    """The fit's variables or, for a transform across the row, all that it saw."""
    prepared = analysis.prepared
    return prepared.transformed if analysis.view.transform in ("logcpm", "snv") else prepared.columns


def _match(fitted: Table, needed: list[str], new: Table) -> tuple[Indices, list[str]]:
    """Where each needed variable stands among the new file's."""
    if new.is_distances:
        raise CannotAnalyse("The new rows are a distance matrix. Choose a table with the same variables.")
    if not fitted.has_header and not new.has_header:
        if len(new.variables) == len(fitted.variables):
            position = {name: index for index, name in enumerate(fitted.variables)}
            return np.array([position[name] for name in needed]), ["Columns were matched by position."]
        if new.variables[-1] != fitted.variables[-1]:  # else both have the same extra columns before them
            raise CannotAnalyse(
                f"Neither file has a header, so columns match by position; but the new rows have "
                f"{count(len(new.variables), 'variable')} and the first file has {len(fitted.variables):,}."
            )
    matches = match_names(fitted.variables, new.variables)
    if absent := [name for name in needed if name not in matches]:
        raise CannotAnalyse(
            f"The new rows lack {count(len(absent), 'variable')} of the fit: {listing(absent, most=12)}. "
            "Add the missing columns, or leave those variables out."
        )
    position = {name: index for index, name in enumerate(new.variables)}
    return np.array([position[matches[name]] for name in needed]), []


def _align(analysis: Analysis, holder: Analysis, columns: Indices, chosen: Mask, notes: list[str]) -> Aligned:
    """The `chosen` rows of the holder's table, whose `columns` are the needed ones."""
    model, view, k, table = analysis.unflipped, analysis.view, max(analysis.k, 1), holder.table
    noun = "left-out row" if holder is analysis else "new row"

    def run(_: Progress) -> Aligned:
        said = list(notes)

        def skipped(rows: Indices, reason: str) -> None:
            if len(rows):
                said.append(
                    f"Did not project {count(len(rows), noun)} {reason}: {sample_names(table, rows)}."
                )

        in_the_fit = np.isin(_needed_columns(analysis), analysis.prepared.columns)
        block = _transformed(table, columns, chosen, view.transform).keep_columns(in_the_fit)
        skipped(np.setdiff1d(np.flatnonzero(chosen), block.rows), UNDEFINED.get(view.transform, ""))
        gaps = np.isnan(block.values)
        unusable = np.asarray(gaps.any(axis=1) if view.missing == "drop" else gaps.all(axis=1))
        skipped(block.rows[unusable], "with gaps")
        values, gaps = block.values[~unusable], gaps[~unusable]
        if gaps.any():
            said.append(f"Filled {count(gaps.sum(), 'missing cell')} of the projected rows from the model.")
            values = missing.fill_new_rows(model, values, k)
        return Aligned(values, block.rows[~unusable], np.asarray(gaps.any(axis=1)), said)

    return holder.compute(f"aligned {analysis.dataset.id} {k} {noun}", "Projecting rows", run)


def _transformed(table: Table, columns: Indices, chosen: Mask, name: Transform) -> Subtable:
    """Those of the chosen rows for which the transform is defined."""
    if name == "differences":  # each needs its neighbour
        block = transform(Subtable.whole(table).keep_columns(columns), name, [])
        return block.keep_rows(chosen[block.rows])
    block = Subtable.whole(table).keep_rows(chosen).keep_columns(columns)
    if name in ROW_TRANSFORMS:
        block = block.keep_rows(~transforms.undefined_rows(ROW_TRANSFORMS[name], block.values))
    return transform(block, name, [])


def focused_sample(analysis: Analysis) -> tuple[str, Vector] | None:
    """The name and prepared values of the sample that the view looks at: fitted, left out or new."""
    view = analysis.view
    if view.sample is None:
        return None
    sources = [(False, analysis.table, analysis.prepared.rows, analysis.x)]
    sources += [
        (found.is_new, found.table, found.aligned.rows, found.aligned.values)
        for found in shown_projections(analysis)
    ]
    for is_new, table, rows, values in sources:
        if is_new == view.sample_is_new and (rows == view.sample - 1).any():
            return sample_name(table, view.sample - 1), values[int((rows == view.sample - 1).argmax())]
    return None
