"""The projection of rows from outside the fit, which are those left out and those of a second file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from pca_core.arrays import Indices, Mask, Matrix, Vector
from pca_core.prepare import missing
from pca_dashboard.errors import CannotAnalyse, UserError
from pca_dashboard.messages import count, listing, plural, quoted
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import Chosen, Components
from pca_dashboard.model.fit import Fit
from pca_dashboard.model.groups.clustering import cluster_column
from pca_dashboard.model.samples.new_rows_percent_units import converted_rows
from pca_dashboard.notices import Notice, note, texts
from pca_dashboard.prepare.adjusting import adjustment
from pca_dashboard.prepare.recipe import Recipe
from pca_dashboard.prepare.subtable import Subtable, sample_name
from pca_dashboard.reading import match_names
from pca_dashboard.source.caching import cached
from pca_dashboard.source.columns import Columns
from pca_dashboard.source.source import Source
from pca_dashboard.table import Table


@dataclass(frozen=True)
class Projected:
    """Rows from outside the fit, prepared as the fitted ones were and ready to be scored."""

    source: Source  # the rows' own source, so that deleting them deletes their cached results
    components: Components
    is_new: bool  # True for the rows of a second file, and False for left-out rows
    values: Matrix = field(compare=False)  # prepared like the fit, with missing values estimated
    rows: Indices = field(compare=False)  # each row's position in its own table
    estimated: Mask | None = field(compare=False)  # the cells that were missing; None if there are none
    batches: Indices | None = field(compare=False)  # each row's place among the batches adjusted for
    notices: list[Notice] = field(compare=False)

    @classmethod
    def of(cls, source: Source, components: Components, is_new: bool) -> "Projected":
        """Prepare the rows of a second file if `is_new`, or else the rows of the source that are left out."""
        return cls(source, components, is_new, *_prepare(source, components.fit, components.k, is_new))

    @property
    def notes(self) -> list[str]:
        """The texts of the notices."""
        return texts(self.notices)

    @property
    def name(self) -> str:
        """The name of these rows in a legend."""
        return self.source.origin.name if self.is_new else "Left out"

    @property
    def table(self) -> Table:
        """The table that the rows come from."""
        return self.source.table

    @property
    def samples(self) -> "pd.Series[str]":
        """The name of each row."""
        return self.table.names_of(self.rows)

    def scores(self, chosen: Chosen) -> Matrix:
        """Return the rows' scores on the chosen components, rows × chosen."""
        return _scores(self, list(chosen))


@cached("Projecting rows")
def _scores(projected: Projected, chosen: list[int]) -> Matrix:
    return projected.components.project(projected.values, chosen)


@cached("Projecting rows")
def _prepare(
    source: Source, fit: Fit, k: int, is_new: bool
) -> tuple[Matrix, Indices, Mask | None, Indices | None, list[Notice]]:
    """Return the fields of a `Projected` that follow from its source and its fit, from `values` on."""
    table, needed = source.table, fit.prepared.needed
    columns = needed
    notices: list[Notice] = []
    if is_new:
        columns, notices = match_variables(fit.source.table, needed, table)
        scaled = converted_rows(fit.source, source)
        table = scaled.table
        notices += scaled.notices
    whole = Subtable.whole(table, *match_groups(fit.recipe, table))
    chosen: Mask = np.ones(len(table.values), bool) if is_new else source.row_mask(fit.recipe.without_rows)
    if fit.recipe.across_rows and not is_new:  # a left-out row has its neighbour among the filtered rows
        series = fit.recipe.first_rows(source)
        whole, chosen = whole.keep_rows(series), chosen & series
    part, skipped = fit.prepared.apply(whole, columns, chosen, is_new)
    notices += skipped
    adjusted = adjustment(fit.prepared.steps)
    batches = None if adjusted is None else adjusted.batch.codes(part, part.batch)
    gaps = np.isnan(part.values)
    if not gaps.any():
        return part.values, part.rows, None, batches, notices
    values = missing.fill_new_rows(fit.model, part.values, max(k, 1))
    cells = int(gaps.sum())
    wording = plural(
        cells,
        "Filled 1 missing cell of the projected rows from the model.",
        "Filled {cells:,} missing cells of the projected rows from the model.",
    )
    notices.append(note("filled_from_model", wording, cells=cells))
    return values, part.rows, gaps, batches, notices


def match_variables(fitted: Table, needed: Indices, new: Table) -> tuple[Indices, list[Notice]]:
    """Return where each needed variable stands among the new table's, and notes on how they matched.

    Raise `CannotAnalyse` if the new table lacks any of them.
    """
    if new.is_distances:
        raise CannotAnalyse("The new rows are a distance matrix. Choose a table with the same variables.")
    if len(needed) and not fitted.has_header and not new.has_header:
        if len(new.variables) == len(fitted.variables):
            return needed, [note("matched_by_position", "Columns were matched by position.")]
        # Made-up names carry the column's number. If the last ones agree, the columns still match by name.
        if new.variables[-1] != fitted.variables[-1]:
            raise CannotAnalyse(
                f"Neither file has a header, so columns match by position; but the new rows have "
                f"{count(len(new.variables), 'variable')} and the first file has {len(fitted.variables):,}."
            )
    matched = _required([fitted.variables[i] for i in needed], match_names(fitted.variables, new.variables))
    position = {name: index for index, name in enumerate(new.variables)}
    return np.array([position[name] for name in matched], np.intp), []


def match_groups(recipe: Recipe, new: Table) -> tuple[tuple[str, ...], str]:
    """Return the new table's names for the recipe's categories, and its name for the batch.

    The columns may have any role there. Raise `CannotAnalyse` if one is absent.
    """
    needed = list(dict.fromkeys(name for name in (*recipe.categories, recipe.batch) if name))
    found = match_names(needed, Columns(new).roles) if needed else {}
    _required(recipe.categories, found)
    if recipe.batch and recipe.batch not in found:
        raise CannotAnalyse(
            f"The new rows lack {quoted(recipe.batch)}, which is adjusted for. Add that column, or undo the "
            "adjustment."
        )
    return tuple(found[name] for name in recipe.categories), found.get(recipe.batch, "")


def _required(names: Sequence[str], matches: dict[str, str]) -> list[str]:
    """Return the match of each name, or raise `CannotAnalyse` that lists the names without one."""
    if absent := [name for name in names if name not in matches]:
        raise CannotAnalyse(
            f"The new rows lack {count(len(absent), 'variable')} of the fit: {listing(absent, most=12)}. "
            "Add the missing columns, or leave those variables out."
        )
    return [matches[name] for name in names]


def new_rows(analysis: Analysis) -> Projected:
    """Return the projected rows of the second file that the view names."""
    if not analysis.view.new_rows_id:
        raise UserError("Name the dataset of new rows, as rows=ID.")
    return Projected.of(analysis.source.new_rows(analysis.view.new_rows_id), analysis.components, True)


def columns_of(analysis: Analysis, projected: Projected) -> Columns:
    """Return the columns of the projected rows' own table, with each row in its nearest cluster."""

    def nearest() -> pd.Series:
        codes = analysis.clustering.nearest(projected.values)
        return cluster_column(projected.table, projected.rows, codes, analysis.cluster_levels)

    own = Columns(projected.table) if projected.is_new else analysis.columns
    clusters = {own.unused(analysis.derived_names[0]): nearest} if analysis.view.clusters else {}
    return replace(own, derived={**own.derived, **clusters})


def left_out_rows(analysis: Analysis) -> Projected | None:
    """Return the projected left-out rows, or None if no row is left out."""
    any_out = analysis.row_mask(analysis.view.without_rows).any()
    return Projected.of(analysis.source, analysis.components, False) if any_out else None


def _asked_for(analysis: Analysis) -> list[Projected]:
    """Return the left-out rows and the new rows, as far as the view asks for them."""
    found = []
    if analysis.view.show_left_out and (left_out := left_out_rows(analysis)):
        found.append(left_out)
    if analysis.view.new_rows_id:
        found.append(new_rows(analysis))
    return found


def shown(analysis: Analysis) -> list[Projected]:
    """Return the sets of projected rows that the view asks for, except any with no row to show."""
    return [projected for projected in _asked_for(analysis) if len(projected.rows)]


def notices(analysis: Analysis) -> list[Notice]:
    """Return the notices of the projected rows that the view asks for, even if every row was skipped."""
    return [notice for projected in _asked_for(analysis) for notice in projected.notices]


def notes(analysis: Analysis) -> list[str]:
    """Return the texts of the projected rows' notices."""
    return texts(notices(analysis))


def focused_sample(analysis: Analysis) -> tuple[str, Vector, Mask] | None:
    """Return the name, the prepared values and the imputed cells of the sample that the view looks at.

    It may be a fitted, a left-out or a new sample. The result is None if the view looks at none that is
    shown.
    """
    view, prepared = analysis.view, analysis.prepared
    if view.sample is None:
        return None
    row = view.sample - 1
    parts = [(False, analysis.table, prepared.rows, analysis.x, prepared.estimated)]
    parts += [(one.is_new, one.table, one.rows, one.values, one.estimated) for one in shown(analysis)]
    for is_new, table, rows, values, estimated in parts:
        if is_new == view.sample_is_new and (rows == row).any():
            place = int((rows == row).argmax())
            gaps = np.zeros(values.shape[1], bool) if estimated is None else estimated[place]
            return sample_name(table, row), values[place], gaps
    return None
