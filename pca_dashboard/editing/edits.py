"""Changes to a view that need the table: selecting, and leaving out or taking back."""

from collections.abc import Collection
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pca_core.arrays import Mask, Vector
from pca_dashboard.errors import NOT_UNDERSTOOD, UserError
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.samples import outliers, projection
from pca_dashboard.notices import Fix
from pca_dashboard.source.columns import levels_of
from pca_dashboard.view import View
from pca_dashboard.view.positions import from_indices


def select_rows(analysis: Analysis, rows: ArrayLike) -> View:
    mask = from_indices(len(analysis.table.values), rows)
    only = int(mask.argmax()) + 1 if mask.sum() == 1 else None
    return analysis.view.changed(selected=analysis.written(mask), sample=only, sample_is_new=False)


def select_named(analysis: Analysis, text: str) -> View:
    """The samples with exactly this name or else with it in their name; failing those, the first new row."""
    if not (wanted := text.strip().lower()):
        return select_rows(analysis, [])
    own = analysis.table.samples.str.lower()
    new = projection.new_rows(analysis) if analysis.view.new_rows_id else None
    for matches in (lambda names: names == wanted, lambda names: names.str.contains(wanted, regex=False)):
        if (found := matches(own)).any():
            return select_rows(analysis, np.flatnonzero(found))
        if new and (found := matches(new.samples.str.lower())).any():
            return analysis.view.changed(
                selected="", sample=int(new.rows[found.argmax()]) + 1, sample_is_new=True
            )
    raise UserError(f"No sample{' or new row' * bool(new)} has “{text[:60]}” in its name.")


def name_selection(analysis: Analysis, name: str) -> View:
    """The selected samples become a level of the column of selections, which then colours the charts."""
    view, name = analysis.view, " ".join(name.split())
    if not (name and view.selected):
        return view
    named = view.named_selections
    rows = analysis.row_mask(view.selected) | analysis.row_mask(named.pop(name, ""))
    left = {title: analysis.written(analysis.row_mask(own) & ~rows) for title, own in named.items()}
    named = {title: own for title, own in left.items() if own}
    entries = [
        f"{positions}:{title}" for title, positions in (named | {name: analysis.written(rows)}).items()
    ]
    return view.changed(
        selections=entries, selected="", sample=None, colour=analysis.derived_names[1], hide=()
    )


def keep_levels(analysis: Analysis, name: str, levels: Collection[str]) -> View:
    """Fit these alone. A derived group would change with the fit, so its other samples are left out."""
    if name in analysis.columns.derived:
        codes, present = levels_of(analysis.columns[name])
        others = np.flatnonzero(~np.isin(present, list(levels))[codes])
        return leave_out_rows(analysis, others).changed(hide=(), clusters=0, cluster_names=())
    chosen = analysis.source.chosen_levels(analysis.view.only) | {name: list(levels)}
    return analysis.view.changed(
        only=[f"{group}: {one}" for group, some in chosen.items() for one in some], hide=()
    )


def leave_out_selection(analysis: Analysis) -> View:
    return leave_out_rows(analysis, np.flatnonzero(analysis.row_mask(analysis.view.selected))).changed(
        selected=""
    )


def leave_out_rows(analysis: Analysis, rows: ArrayLike) -> View:
    out = analysis.row_mask(analysis.view.without_rows)
    return analysis.view.changed(
        without_rows=analysis.written(out | from_indices(len(out), rows)), sample=None
    )


def leave_out_variables(analysis: Analysis, columns: ArrayLike, groups: Collection[str] = ()) -> View:
    out = analysis.variable_mask(analysis.view.without_variables)
    return _taking_part(
        analysis, out | from_indices(len(out), columns), set(analysis.categories) - set(groups)
    )


def take_variables(analysis: Analysis, columns: ArrayLike, groups: Collection[str] = ()) -> View:
    out = analysis.variable_mask(analysis.view.without_variables)
    return _taking_part(analysis, out & ~from_indices(len(out), columns), {*analysis.categories, *groups})


def keep_variables(analysis: Analysis, ticks: str) -> View:
    """`ticks` has a 1 or a 0 for each of the table's variables, and then for each of its groups."""
    p, groups = len(analysis.table.variables), analysis.columns.stored_groups
    if len(ticks) != p + len(groups):
        raise UserError(NOT_UNDERSTOOD)
    ticked = np.array(list(ticks)) == "1"
    return _taking_part(analysis, ~ticked[:p], set(compress(groups, ticked[p:])))


def _taking_part(analysis: Analysis, out: Mask, categories: set[str]) -> View:
    if out.all() and not categories:
        raise UserError("No variable is left after those that you left out.")
    return analysis.view.changed(
        without_variables=analysis.written(out), category=analysis.source.written_categories(categories)
    )


def select_outliers(analysis: Analysis) -> View:
    return select_rows(analysis, analysis.prepared.rows[outliers.outlier_mask(analysis)])


def apply_fix(analysis: Analysis, fix: Fix) -> View:
    analysis = analysis.changed(**fix.settings)
    if fix.rows:
        return leave_out_rows(analysis, fix.rows)
    return leave_out_variables(analysis, fix.variables, fix.categories)


def fix_settings(analysis: Analysis, fix: Fix | None) -> dict[str, Any]:
    """Return the settings that a fix changes, with their new values."""
    before = dict(analysis.view)
    after = dict(apply_fix(analysis, fix)) if fix else before
    return {name: value for name, value in after.items() if value != before[name] and value is not None}


def inside(outline: ArrayLike, x: Vector, y: Vector) -> Mask:
    """Which points lie in a polygon, by the even–odd rule."""
    corners = np.asarray(outline, float).reshape(-1, 2)[:2000]
    (left, bottom), (right, top) = corners.min(axis=0), corners.max(axis=0)
    near = np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))
    near = near[np.argsort(y[near])]  # so that each edge meets only the points at its own height
    px, py, odd = x[near], y[near], np.zeros(len(near), bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        band = slice(*np.searchsorted(py, sorted([y0, y1])))
        if y0 != y1:
            odd[band] ^= px[band] < x0 + (py[band] - y0) * (x1 - x0) / (y1 - y0)
    return from_indices(len(x), near[odd])
