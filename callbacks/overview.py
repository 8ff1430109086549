"""Callbacks for the slider of k, the checks' buttons, and the results that follow the first plot."""

from typing import Any

from dash import Dash, Input, Output, State
from pydantic import Json

from callbacks.address import WAIT_SECONDS, Address, Site, parse
from callbacks.wrappers import clientside, each, view_callback
from layouts.context import PageContext
from layouts.page.frame import progress_of
from layouts.tabs import components, groups, overview
from pca_dashboard.editing import edits
from pca_dashboard.errors import UserError
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.notices import Fix
from pca_dashboard.source.runner import Pending
from pca_dashboard.view import View
from pca_server.errors import Busy


class LateRequest(Address):
    """The browser's request for the results that the page was first drawn without."""

    serial: int = 0  # The answer repeats this, so that the browser can drop one that is out of date.
    interpret: bool = False  # whether the headline has been opened for more sentences
    partial: bool = False  # whether the page was drawn from the first few components


def register(app: Dash, site: Site) -> None:
    """Register the Overview's callbacks. The slider redraws its charts without a request to the server."""
    slider = Input("k", "drag_value"), Input("k", "value"), State("k", "id")
    clientside(app, "slide", *slider, State("summaries", "data"))

    @view_callback(app, site, Input(each("fix"), "n_clicks"), State(each("fix"), "value"))
    def apply_fix(context: PageContext, _: int, fix: str) -> View:
        return edits.apply_fix(context.analysis, parse(Json[Fix], fix))

    @app.callback(Output("late-parts", "data"), Input("late-request", "data"))
    def send_late_parts(sent: Any) -> dict[str, Any]:
        request = parse(LateRequest, sent)
        return {**late_parts(site, request), "serial": request.serial}

    clientside(app, "showLateParts", Input("late-parts", "data"))


def late_parts(site: Site, request: LateRequest) -> dict[str, Any]:
    """Compute the advice and the intervals that the page was first drawn without, and say how to show them.

    The Overview takes them in place, as `parts`. For any other tab, `redraw` has the page drawn again. While
    some are not ready, `pending` holds their progress, and `awaited` says whether the user waits for them.
    """
    parts = []
    try:
        context = site.context(request).within(WAIT_SECONDS)
        analysis, view = context.analysis, context.view
        if request.partial:
            # This raises Pending until all the components have been computed.
            analysis.fit  # noqa: B018
            return {"redraw": True}
        if view.tab == "overview":
            parts = overview.late_parts(context, request.interpret)
        else:
            _compute_for_redraw(analysis)
    except (Pending, Busy) as waiting:
        return {"pending": progress_of(waiting), "awaited": request.partial}
    except UserError as error:
        return {"alert": str(error)}
    if analysis.runner.postponed:
        awaited = view.intervals or view.tab != "overview"
        return {"parts": parts, "pending": progress_of(analysis.runner.postponed[-1]), "awaited": awaited}
    return {"parts": parts, "redraw": view.tab != "overview" or (view.intervals and view.regions)}


def _compute_for_redraw(analysis: Analysis) -> None:
    """Ask for the open tab's optional results, so that they are in the cache when it is drawn again."""
    analysis.shown_stability()
    if analysis.view.tab == "components":
        components.compute_late_parts(analysis)
    elif analysis.view.tab == "groups":
        groups.compute_late_parts(analysis)
