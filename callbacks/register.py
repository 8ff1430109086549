"""The one place where every part's callbacks are registered."""

from dash import Dash

from callbacks import charts, data_tab, findings, grids, header, notices, overview, page, selection, settings
from callbacks.address import Site


def register_callbacks(app: Dash, site: Site) -> None:
    """Register the callbacks of every part of the page with the app."""
    for part in (page, settings, header, findings, notices, overview, charts, selection, grids, data_tab):
        part.register(app, site)
