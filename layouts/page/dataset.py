"""The page of a dataset: its header, side bar, tab bar, notices and open tab."""

from dataclasses import asdict, replace
from typing import Any

from dash import html, no_update
from dash.development.base_component import Component

from layouts.components import cards
from layouts.components.controls import Child, row, view_button
from layouts.context import PageContext
from layouts.page.frame import Page, progress_of
from layouts.page.header import draft_header, header
from layouts.page.notices import notices
from layouts.page.outcome import Outcome, fitted_outcome, outcome_before_fit
from layouts.page.selection import selection_line
from layouts.page.sidebar import sidebar
from layouts.page.tab_bar import tab_bar
from layouts.tabs.data import data_tab
from layouts.tabs.registry import TABS
from pca_dashboard.editing.name_history import Past, with_names_in_place
from pca_dashboard.editing.sharing import shareable_view
from pca_dashboard.errors import CannotAnalyse, NotFound
from pca_dashboard.model import needs
from pca_dashboard.source.runner import Pending
from pca_dashboard.view import View
from pca_server import links
from pca_server.errors import Busy, Gone


def dataset_page(context: PageContext, past: Past) -> Page:
    """Draw the page of a dataset, or its progress if the analysis is not ready.

    If a change from the view on the screen cannot be analysed, `CannotAnalyse` is raised, so that the caller
    can undo the change. A link that cannot be analysed gets a page that says why.
    """
    if context.dataset.error:
        return _draft_page(context)
    context, alerts = without_what_is_gone(context)
    context.analysis.check_columns()
    shareable = shareable_view(context.analysis)
    if past.last is None:
        # A link is being opened, and one from an earlier release may name a column that is ignored.
        context = context.with_view(shareable)
    # The owner may search for an ignored column, which Share must then leave out of the link.
    private_search = None if shareable.find else context.view.find
    return _analysed_page(context, past, alerts).with_status(private_search=private_search)


def without_what_is_gone(context: PageContext) -> tuple[PageContext, list[str]]:
    """Reset the settings that name something which no longer exists.

    A link may outlive its file of new rows or its finding, and a colour, shape or label may outlive the
    clusters or selections that it showed. Return the new context, and a sentence for each stored thing that
    is gone.
    """
    analysis, view = context.analysis, context.view
    gone = {}
    try:
        if view.new_rows_id:
            context.services.store.get(view.new_rows_id)
    except (Gone, NotFound):
        gone["rows"] = "The new rows in this link are no longer stored, so it opens without them."
    if view.finding and not context.open_finding:
        gone["finding"] = "The finding in this link is no longer stored, so its view opens without its text."
    absent = set(analysis.derived_names) - set(analysis.columns.derived)
    orphaned = [setting for setting in ("colour", "shape", "label") if view.value_of(setting) in absent]
    return context.with_view(view.without(*gone, *orphaned)), list(gone.values())


def _draft_page(context: PageContext) -> Page:
    """Draw the page of a file that could not be read. It has only the Data tab."""
    tabs = tab_bar(["data"], context.view.tab)
    return Page([draft_header(context), None, tabs, None, data_tab(context)], _address(context, context.view))


def _analysed_page(context: PageContext, past: Past, alerts: list[str]) -> Page:
    """Run the analysis, and draw its open tab, its progress, or the reason why it failed."""
    outcome = outcome_before_fit(context.analysis)
    try:
        # Only a finished page takes the moved names. A pending page is asked for again, and its names would
        # then move twice.
        named_view, moves, dropped = with_names_in_place(context.analysis, past)
        named = context.with_view(named_view)
        outcome = fitted_outcome(named.analysis)
        content = _open_tab(named)
        selection = selection_line(named.analysis)
    except (Pending, Busy) as waiting:
        return _waiting_page(context, outcome, past.last).with_status(pending=progress_of(waiting))
    except CannotAnalyse as error:
        if past.last and _computed_settings(past.last) != _computed_settings(context.view):
            raise
        try:
            content = _explanation(context, error)
        except (Pending, Busy) as waiting:  # The Data tab waits for the summaries of its columns.
            return _waiting_page(context, outcome, past.last).with_status(pending=progress_of(waiting))
        return _finished_page(context, outcome, content, None, alerts, past.dropped)
    return _finished_page(named, outcome, content, selection, alerts + moves, dropped)


def _computed_settings(view: View) -> list[object]:
    """Return the settings that can make an analysis fail, as opposed to those that only display it."""
    return [view.component_settings, view.cluster_settings, view.new_rows_id]


def _open_tab(context: PageContext) -> Component:
    """Draw the open tab, or a message if this tab alone cannot be drawn with these settings."""
    try:
        return TABS[context.view.tab].draw(context)
    except CannotAnalyse as error:
        return cards.message(str(error))


def _explanation(context: PageContext, error: CannotAnalyse) -> Component:
    """Say why the analysis failed, with buttons that may mend it. The Data tab is drawn regardless."""
    if context.view.tab == "data":
        return data_tab(context)
    offers = error.offers or {"See how the file was read": {"tab": "data"}}
    return cards.message(str(error), row(*(view_button(label, changes) for label, changes in offers.items())))


def _waiting_page(context: PageContext, outcome: Outcome, last: View | None) -> Page:
    """Draw the page around a pending result. The charts on the screen stay, unless the tab has changed."""
    is_same_tab = last is not None and last.tab == context.view.tab
    content = no_update if is_same_tab else html.Div(id="waiting")
    regions = _regions(context, replace(outcome, is_checking=True), content, None)
    return Page(regions, _address(context, context.view))


def _finished_page(
    context: PageContext,
    outcome: Outcome,
    content: Component,
    selection: Child,
    alerts: list[str],
    dropped: list[View],
) -> Page:
    """Draw the page around its content. `dropped` holds the earlier views whose names may yet return."""
    view = context.view
    if outcome.highest_k is not None:
        view = view.changed(k=min(view.k, outcome.highest_k))
    page = Page(_regions(context, outcome, content, selection), _address(context, view))
    is_lacking = outcome.is_partial or bool(context.analysis.runner.postponed)
    return page.with_status(
        alert=" ".join(alerts) or None,
        late=is_lacking or outcome.is_checking,
        lacking=is_lacking,
        checking=outcome.is_checking,
        partial=outcome.is_partial,
        dropped=[earlier.query() for earlier in dropped],
    )


def _regions(context: PageContext, outcome: Outcome, content: Any, selection: Child) -> list[Any]:
    """Return the children of each of the frame's regions."""
    analysis = context.analysis
    return [
        header(context, outcome),
        sidebar(analysis, outcome.n_axes),
        tab_bar(needs.offered_tabs(analysis), context.view.tab),
        notices(context, outcome, selection),
        content,
    ]


def _address(context: PageContext, view: View) -> dict[str, Any]:
    """Return what the browser needs to spell this view's link and to list the dataset."""
    dataset = context.dataset
    link = links.write(context.services.store, dataset, view)
    return {"path": f"/d/{dataset.id}", "name": dataset.upload.name, **asdict(link)}
