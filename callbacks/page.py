"""The callback that draws the page.

When `dcc.Location` changes, the browser sends the address with the owner's token, and gets back the children
of each of the page's regions.
"""

from dataclasses import replace
from typing import Any

from dash import Dash, Input, Output, State

from callbacks.address import WAIT_SECONDS, Address, Site, parse
from callbacks.wrappers import clientside, each
from layouts.page.dataset import dataset_page
from layouts.page.frame import REGIONS, Page
from layouts.page.start import Upload, refused_page, start_page
from pca_dashboard.editing.name_history import Past
from pca_dashboard.errors import CannotAnalyse, UserError
from pca_dashboard.view import View
from pca_server.errors import Gone


class PageRequest(Address):
    """The browser's request for a page: the address, and what the browser remembers."""

    serial: int = 0  # The answer repeats this, so that the browser can drop one that is out of date.
    last: str | None = None  # the query of this dataset's view now on the screen, to fall back on
    is_edit: bool = False  # whether a control, and not a link or Back, led from that view to this one
    dropped: tuple[str, ...] = ()  # the queries of earlier views, whose names a change has dropped
    decimal: str = ""  # the browser's choice of decimal mark for CSV
    uploads: tuple[Upload, ...] = ()  # the files that this browser owns, for the start page
    is_reading_new: bool = False  # whether the browser has yet to accept how this file was read
    warm: bool = False  # whether the browser has already loaded Plotly


def register(app: Dash, site: Site) -> None:
    """Register the callback that draws the page, and those that follow it in the browser."""
    clientside(app, "arrive", Input("url", "href"), at_start=True)

    @app.callback(
        *(Output(region, "children") for region in REGIONS),
        Output("page-status", "data"),
        Input("page-request", "data"),
    )
    def show_page(sent: Any) -> list[Any]:
        request = parse(PageRequest, sent)
        page = draw(site, request).with_status(serial=request.serial)
        return [*page.regions, page.status]

    clientside(app, "pageDrawn", Input("page-status", "data"))
    clientside(app, "editing", Input("editing", "data"))
    clientside(app, "edited", Input("edit-result", "data"))
    clientside(app, "unlist", Input(each("unlist"), "n_clicks"), State(each("unlist"), "value"))


def draw(site: Site, request: PageRequest) -> Page:
    """Draw the page at an address.

    If a change of the view is refused, the last view is drawn again with an alert. If a link is refused, the
    page says why it does not open.
    """
    if request.path == "/":
        return start_page(site.services, request.uploads, request.warm)
    context, last = None, None
    try:
        context = site.context(request).within(WAIT_SECONDS, skips_optional=True)
        last = None if request.last is None else site.view_of(context.dataset, request.last)
        past = Past(last, request.is_edit, [View.from_query(query) for query in request.dropped])
        in_browser = replace(context, decimal=request.decimal, is_reading_new=request.is_reading_new)
        return dataset_page(in_browser, past)
    except UserError as error:
        if request.last is not None and not isinstance(error, Gone):
            as_it_was = request.model_copy(update={"query": request.last, "last": None})
            offers = _offers(error, last, context.view) if context and last else {}
            return draw(site, as_it_was).with_status(alert=str(error), offers=offers)
        # If there is a context, the dataset was found, so what is gone may be only its new rows.
        is_gone = isinstance(error, Gone) and not context
        return refused_page(site.services.settings, error, request.path).with_status(gone=is_gone)


def _offers(error: UserError, last: View, refused: View) -> dict[str, dict[str, Any]]:
    """Return the buttons that retry a refused change with a remedy: changes to the last view, by label."""
    if not isinstance(error, CannotAnalyse):
        return {}
    return {label: refused.changed(**changes).changes_from(last) for label, changes in error.offers.items()}
