"""From the address to the page: dcc.Location → a request with the owner's token → the page's regions."""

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
    serial: int = 0
    last: str | None = None  # the query of this dataset's view now on the screen, to fall back on
    is_edit: bool = False  # whether a control led from that to this one
    dropped: tuple[str, ...] = ()  # the queries of earlier views, whose names a change has dropped
    decimal: str = ""  # the browser's choice for CSV
    uploads: tuple[Upload, ...] = ()  # the browser's own, for the start page
    warm: bool = False  # whether it has loaded Plotly


def register(app: Dash, site: Site) -> None:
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
    if request.path == "/":
        return start_page(site.services, request.uploads, request.warm)
    context, last = None, None
    try:
        context = site.context(request).within(WAIT_SECONDS, skips_optional=True)
        last = None if request.last is None else site.view_of(context.dataset, request.last)
        past = Past(last, request.is_edit, [View.from_query(query) for query in request.dropped])
        return dataset_page(replace(context, decimal=request.decimal), past)
    except UserError as error:
        if request.last is not None and not isinstance(error, Gone):  # the change is undone
            as_it_was = request.model_copy(update={"query": request.last, "last": None})
            offers = _offers(error, last, context.view) if context and last else {}
            return draw(site, as_it_was).with_status(alert=str(error), offers=offers)
        # Once there is a context, what is gone may be the new rows alone.
        is_gone = isinstance(error, Gone) and not context
        return refused_page(site.services.settings, error, request.path).with_status(gone=is_gone)


def _offers(error: UserError, last: View, refused: View) -> dict[str, dict[str, Any]]:
    """Changes to the last view: those that were refused, with what would make them work."""
    if not isinstance(error, CannotAnalyse):
        return {}
    return {label: refused.changed(**changes).changes_from(last) for label, changes in error.offers.items()}
