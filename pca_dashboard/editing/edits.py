"""Changes to a view that need its table: selecting samples, and leaving out or taking back."""

from collections.abc import Collection
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pca_core.arrays import Mask, Vector
from pca_dashboard.errors import NOT_UNDERSTOOD, UserError
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.samples import outliers, projection
from pca_dashboard.notices import Fix
from pca_dashboard.source.columns import levels_of
from pca_dashboard.view import View
from pca_dashboard.view.positions import from_indices

MOST_CORNERS = 2000  # an outline comes from the browser, and each corner costs a pass over some points


def select_rows(analysis: Analysis, rows: ArrayLike) -> View:
    """Return the view with these rows selected. If there is only one, its profile is shown too."""
    mask = from_indices(len(analysis.table.values), rows)
    only = int(mask.argmax()) + 1 if mask.sum() == 1 else None
    return analysis.view.changed(selected=analysis.written(mask), sample=only, sample_is_new=False)


def select_named(analysis: Analysis, text: str) -> View:
    """Return the view with the samples of this name selected, or else those with the text in their name.

    At each of the two tries, the first new row that matches is taken if no sample of the table does.
    """
    if not (wanted := text.strip().lower()):
        return select_rows(analysis, [])
    own_names = analysis.table.samples.str.lower()
    new = projection.new_rows(analysis) if analysis.view.new_rows_id else None
    for is_exact in (True, False):
        if (found := _named(own_names, wanted, is_exact)).any():
            return select_rows(analysis, np.flatnonzero(found))
        if new and (found := _named(new.samples.str.lower(), wanted, is_exact)).any():
            first = int(new.rows[found.argmax()]) + 1
            return analysis.view.changed(selected="", sample=first, sample_is_new=True)
    if new:
        raise UserError(f"No sample or new row has “{text[:60]}” in its name.")
    raise UserError(f"No sample has “{text[:60]}” in its name.")


def _named(names: "pd.Series[str]", wanted: str, is_exact: bool) -> "pd.Series[bool]":
    """Mark the names that are the wanted text or, unless `is_exact`, that contain it."""
    return names == wanted if is_exact else names.str.contains(wanted, regex=False)


def name_selection(analysis: Analysis, name: str) -> View:
    """Return the view with the selected samples as a named selection. Selections then colour the charts."""
    view = analysis.view
    name = " ".join(name.split())
    if not (name and view.selected):
        return view
    others = view.named_selections
    rows = analysis.row_mask(view.selected) | analysis.row_mask(others.pop(name, ""))
    entries = []
    for other, positions in others.items():
        # A sample is in one selection at most, so the others lose these samples.
        if rest := analysis.written(analysis.row_mask(positions) & ~rows):
            entries.append(f"{rest}:{other}")
    entries.append(f"{analysis.written(rows)}:{name}")
    _, column = analysis.derived_names
    return view.changed(selections=entries, selected="", sample=None, colour=column, hide=())


def keep_levels(analysis: Analysis, name: str, levels: Collection[str]) -> View:
    """Return the view that fits only the samples in these levels of a group.

    A derived group would change with the fit, so its other samples are left out by their positions.
    """
    if name in analysis.columns.derived:
        codes, present = levels_of(analysis.columns[name])
        others = np.flatnonzero(~np.isin(present, list(levels))[codes])
        return leave_out_rows(analysis, others).changed(hide=(), clusters=0, cluster_names=())
    chosen = analysis.source.chosen_levels(analysis.view.only) | {name: list(levels)}
    return analysis.view.changed(
        only=[f"{group}: {one}" for group, some in chosen.items() for one in some], hide=()
    )


def leave_out_selection(analysis: Analysis) -> View:
    """Return the view with the selected samples left out of the fit."""
    selected = np.flatnonzero(analysis.row_mask(analysis.view.selected))
    return leave_out_rows(analysis, selected).changed(selected="")


def leave_out_rows(analysis: Analysis, rows: ArrayLike) -> View:
    """Return the view with these rows left out too."""
    out = analysis.row_mask(analysis.view.without_rows)
    return analysis.view.changed(
        without_rows=analysis.written(out | from_indices(len(out), rows)), sample=None
    )


def leave_out_variables(analysis: Analysis, columns: ArrayLike, groups: Collection[str] = ()) -> View:
    """Return the view with these variables left out too, and with these groups no longer taking part."""
    out = analysis.variable_mask(analysis.view.without_variables)
    return _taking_part(
        analysis, out | from_indices(len(out), columns), set(analysis.categories) - set(groups)
    )


def take_variables(analysis: Analysis, columns: ArrayLike, groups: Collection[str] = ()) -> View:
    """Return the view in which these variables and these groups take part too."""
    out = analysis.variable_mask(analysis.view.without_variables)
    return _taking_part(analysis, out & ~from_indices(len(out), columns), {*analysis.categories, *groups})


def keep_variables(analysis: Analysis, ticks: str) -> View:
    """Return the view in which exactly the ticked variables and groups take part.

    `ticks` has a 1 or a 0 for each of the table's variables, and then for each of its groups.
    """
    p = len(analysis.table.variables)
    groups = analysis.columns.stored_groups
    if len(ticks) != p + len(groups):
        raise UserError(NOT_UNDERSTOOD)
    ticked = np.array(list(ticks)) == "1"
    return _taking_part(analysis, ~ticked[:p], set(compress(groups, ticked[p:])))


def _taking_part(analysis: Analysis, out: Mask, categories: set[str]) -> View:
    """Return the view without the variables that `out` marks, and with these categories."""
    if out.all() and not categories:
        raise UserError("No variable is left after those that you left out.")
    return analysis.view.changed(
        without_variables=analysis.written(out), category=analysis.source.written_categories(categories)
    )


def select_outliers(analysis: Analysis) -> View:
    """Return the view with the outliers selected."""
    return select_rows(analysis, analysis.prepared.rows[outliers.outlier_mask(analysis)])


def apply_fix(analysis: Analysis, fix: Fix) -> View:
    """Return the view as a check's button changes it."""
    analysis = analysis.changed(**fix.settings)
    if fix.rows:
        return leave_out_rows(analysis, fix.rows)
    return leave_out_variables(analysis, fix.variables, fix.categories)


def fix_settings(analysis: Analysis, fix: Fix | None) -> dict[str, Any]:
    """Return the settings that a fix changes, with their new values."""
    if fix is None:
        return {}
    changes = apply_fix(analysis, fix).changes_from(analysis.view)
    return {name: value for name, value in changes.items() if value is not None}


def inside(outline: ArrayLike, x: Vector, y: Vector) -> Mask:
    """Return the mask of the points that lie in a polygon, by the even–odd rule."""
    corners = np.asarray(outline, float).reshape(-1, 2)[:MOST_CORNERS]
    (left, bottom), (right, top) = corners.min(axis=0), corners.max(axis=0)
    near = np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))
    # Sorted by height, the points that an edge can pass are one slice.
    near = near[np.argsort(y[near])]
    px, py = x[near], y[near]
    odd = np.zeros(len(near), bool)  # whether a ray to the right has crossed an odd number of edges
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        band = slice(*np.searchsorted(py, sorted([y0, y1])))
        if y0 != y1:
            odd[band] ^= px[band] < x0 + (py[band] - y0) * (x1 - x0) / (y1 - y0)
    return from_indices(len(x), near[odd])
