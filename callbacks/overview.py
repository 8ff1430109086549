"""The k slider, which needs no request; the checks' buttons; and what the first plot does not wait for."""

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
    serial: int = 0
    interpret: bool = False  # whether the summary line is opened
    partial: bool = False  # whether the page was drawn from the first few components


def register(app: Dash, site: Site) -> None:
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
    """Advice and intervals. The Overview takes them in place; any other tab is drawn again."""
    try:
        context = site.context(request).within(WAIT_SECONDS)
        analysis = context.analysis
        view, parts = analysis.view, []
        if request.partial:
            analysis.fit  # noqa: B018 (it raises Pending until the others are there)
            return {"redraw": True}
        if view.tab == "overview":
            parts = overview.late_parts(context, request.interpret)
        else:
            analysis.shown_stability()
            if view.tab == "components":
                components.stability_of(analysis)
                analysis.if_ready(Analysis.suggestion)
                overview.held_out(analysis)
            if view.tab == "groups":
                groups.compute_late_parts(analysis)
    except (Pending, Busy) as waiting:
        return {"pending": progress_of(waiting), "awaited": request.partial}
    except UserError as error:
        return {"alert": str(error)}
    if analysis.runner.postponed:
        awaited = view.intervals or view.tab != "overview"
        return {"parts": parts, "pending": progress_of(analysis.runner.postponed[-1]), "awaited": awaited}
    return {"parts": parts, "redraw": view.tab != "overview" or (view.intervals and view.regions)}
