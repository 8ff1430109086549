"""Takes a view of a stored dataset to another reading of its file, along with the view's new rows."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from pca_dashboard.editing.carry_over import carry_over, without_positions
from pca_dashboard.editing.match import Match
from pca_dashboard.editing.sharing import shareable_view
from pca_dashboard.errors import UserError
from pca_dashboard.model.samples.projection import match_groups, match_variables
from pca_dashboard.prepare.recipe import Recipe
from pca_dashboard.reading import match_names
from pca_dashboard.source.columns import Columns
from pca_dashboard.view import View
from pca_server.store.records import Dataset
from pca_server.stored import StoredView
from pca_server.uploads import options, rereading

FINDING_STAYS = (
    "The finding stays with the reading that it was written for. To have it here too, save this view as a "
    "finding."
)


def view_for_reading(shown: StoredView, dataset: Dataset) -> tuple[View, list[str]]:
    """Return the shown view as it applies to another reading, and a sentence for each part that is lost."""
    view = shown.view.changed(finding="")
    if dataset.error:  # the view waits in the draft's link, unchanged
        return view.changed(tab="data"), []
    new = replace(shown, dataset=dataset, view=view)
    readable = rereading.last_readable(shown.services, shown.dataset)
    if readable is None:
        return shareable_view(new.with_view(without_positions(view)).analysis), []
    old = replace(shown, dataset=readable, view=view)
    view, lost = carry_over(_match(old, new))
    if shown.view.finding:
        lost.insert(0, FINDING_STAYS)
    if view.new_rows_id:
        view = view.changed(rows=_new_rows(old, new.with_view(view), lost))
    return shareable_view(new.with_view(view).analysis), list(dict.fromkeys(lost))


def _match(old: StoredView, new: StoredView) -> Match:
    """Match the columns of two readings by name, or by place where the same cells have new names."""
    services, reading = old.services, new.dataset.reading
    old_names, new_names = (list(services.report(one.dataset).roles) for one in (old, new))
    columns = match_names(old_names, new_names)
    if rereading.renames_columns(services, old.dataset, reading):
        columns |= options.renamed_columns(old_names, new_names)
    same_cells = rereading.same_cells(services, old.dataset, reading)
    swapped = old.dataset.reading.transpose != reading.transpose
    return Match(old.analysis, new.analysis, columns, same_cells, swapped)


def _new_rows(old: StoredView, new: StoredView, lost: list[str]) -> str:
    """Return the id of the projected file, read with the new roles for the columns that it shows.

    A column that only the old reading has is ignored, and one that the file already ignores stays so.
    """
    services, view = new.services, new.view
    with suppress(UserError):
        rows, roles = services.store.get(view.new_rows_id), services.report(new.dataset).roles
        shown, before = Columns(services.table(rows)).roles, services.report(old.dataset).roles
        gone = before.keys() - match_names(before, roles).keys()
        roles = roles | dict.fromkeys(gone, "ignored")
        changes = {
            theirs: roles[name]
            for name, theirs in match_names(roles, shown).items()
            if roles[name] not in (before.get(name), shown[theirs])
        }
        if rows.upload.parent in {one.id for one in services.store.readings_of(new.dataset.upload)}:
            rows = rereading.reread(services, rows, {"roles": changes}) if changes else rows
        elif "ignored" in changes.values():  # another's file, which would go on showing that column
            raise UserError
        taking_part = np.flatnonzero(~new.analysis.variable_mask(view.without_variables))
        match_variables(new.analysis.table, taking_part, services.table(rows))
        match_groups(Recipe.of(view, new.analysis.source), services.table(rows))
        return rows.id
    lost.append("The new rows do not fit this reading, so they are no longer shown. Project them again.")
    return ""
