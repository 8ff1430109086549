"""Doubts about whether a link's new rows are written in the same percent units as its table."""

from dash import dcc

from layouts.components.controls import Child, reread_button
from layouts.context import PageContext
from pca_dashboard.model.samples.new_rows_percent_units import converted_rows


def new_rows_notices(context: PageContext) -> list[tuple[str, Child]]:
    """Return each doubt's text, with the control that acts on it if this visitor has one."""
    analysis = context.analysis
    if not analysis.view.new_rows_id:
        return []
    rows = context.services.store.get(analysis.view.new_rows_id)
    if rows.error:
        return []
    converted = converted_rows(analysis.source, analysis.source.new_rows(rows.id))
    found: list[tuple[str, Child]] = []
    if converted.conversion:
        address = f"{context.home}d/{rows.id}?tab=data"
        found.append((converted.conversion, dcc.Link("See how the new rows were read", href=address)))
    if converted.warning:
        button = reread_button("again", "Read it again", {}) if context.is_owner else None
        found.append((converted.warning, button))
    return found
