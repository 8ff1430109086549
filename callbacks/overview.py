"""Callbacks for the slider of k, and for the results that follow the first plot."""

from typing import Any

from dash import Dash, Input, Output, State

from callbacks.address import WAIT_SECONDS, Address, Site, parse
from callbacks.wrappers import clientside
from layouts.context import PageContext
from layouts.page.frame import progress_of
from layouts.page.outcome import fitted_outcome
from layouts.page.to_know import LIST_ID, to_know
from layouts.tabs import components, groups, overview
from pca_dashboard.errors import UserError
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.source.runner import Pending
from pca_server.errors import Busy


class LateRequest(Address):
    """The browser's request for the results that the page was first drawn without."""

    serial: int = 0  # The answer repeats this, so that the browser can drop one that is out of date.
    interpret: bool = False  # whether the headline has been opened for more sentences
    partial: bool = False  # whether the page was drawn from the first few components
    lacking: bool = False  # whether the tab was drawn without some of its results
    checking: bool = True  # whether the list of things to know still lacks the checks


def register(app: Dash, site: Site) -> None:
    """Register the Overview's callbacks. The slider redraws its charts without a request to the server."""
    slider = Input("k", "drag_value"), Input("k", "value"), State("k", "id")
    clientside(app, "slide", *slider, State("summaries", "data"))

    @app.callback(Output("late-parts", "data"), Input("late-request", "data"))
    def send_late_parts(sent: Any) -> dict[str, Any]:
        request = parse(LateRequest, sent)
        return {**late_parts(site, request), "serial": request.serial}

    clientside(app, "showLateParts", Input("late-parts", "data"))


def late_parts(site: Site, request: LateRequest) -> dict[str, Any]:
    """Compute the advice and the intervals that the page was first drawn without, and say how to show them.

    The Overview and the list of things to know take them in place, as `parts`. For any other tab, `redraw`
    has the page drawn again. While some are not ready, `pending` holds their progress, and `awaited` says
    whether the user waits for them. While the checks are not ready, `checking` is true.
    """
    try:
        context = site.context(request).within(WAIT_SECONDS)
        if request.partial:
            # This raises Pending until all the components have been computed.
            context.analysis.fit  # noqa: B018
            return {"redraw": True}
        if context.view.tab == "overview":
            return _for_overview(context, request)
        return _for_other_tab(context, request)
    except (Pending, Busy) as waiting:
        return {"pending": progress_of(waiting), "awaited": request.partial}
    except UserError as error:
        return {"alert": str(error)}


def _for_overview(context: PageContext, request: LateRequest) -> dict[str, Any]:
    """Return the checks and the Overview's own parts, as far as they are ready."""
    view, postponed = context.view, context.analysis.runner.postponed
    late = _checks(context, request)
    late["parts"] += overview.late_parts(context, request.interpret)
    if postponed:
        return {**late, "pending": progress_of(postponed[-1]), "awaited": view.intervals}
    return {**late, "redraw": view.intervals and view.regions}


def _for_other_tab(context: PageContext, request: LateRequest) -> dict[str, Any]:
    """Have the tab drawn again once its own results are ready. The checks follow, so they never delay it."""
    _compute_for_redraw(context.analysis)
    if postponed := context.analysis.runner.postponed:
        return {"pending": progress_of(postponed[-1]), "awaited": True}
    return {"redraw": True} if request.lacking else _checks(context, request)


def _checks(context: PageContext, request: LateRequest) -> dict[str, Any]:
    """Return the list of things to know as a part, if it lacked the checks and they are now ready."""
    if not request.checking:
        return {"parts": [], "checking": False}
    outcome = fitted_outcome(context.analysis)
    if outcome.is_checking:
        return {"parts": [], "checking": True}
    return {"parts": [(LIST_ID, {"children": to_know(context, outcome)})], "checking": False}


def _compute_for_redraw(analysis: Analysis) -> None:
    """Ask for the open tab's optional results, so that they are in the cache when it is drawn again."""
    analysis.shown_stability()
    if analysis.view.tab == "components":
        components.compute_late_parts(analysis)
    elif analysis.view.tab == "groups":
        groups.compute_late_parts(analysis)
