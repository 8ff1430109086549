"""The page of a dataset: its header, side bar, tab bar, notices and open tab."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from dash import html, no_update
from dash.development.base_component import Component

from layouts.components import cards
from layouts.components.controls import Child, row, view_button
from layouts.context import PageContext
from layouts.page import header
from layouts.page.frame import Page, progress_of
from layouts.page.notices import notices
from layouts.page.selection import selection_line
from layouts.page.sidebar import sidebar
from layouts.tabs import components, data, distances, groups, overview, samples, steps, variables
from pca_dashboard.editing.name_history import Past, with_names_in_place
from pca_dashboard.editing.sharing import shareable_view
from pca_dashboard.errors import CannotAnalyse, NotFound, TooLarge
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.distance_map import distance_map
from pca_dashboard.model.samples import projection
from pca_dashboard.source.runner import Pending
from pca_dashboard.view import Tab, View
from pca_server import links
from pca_server.errors import Busy, Gone

TABS: dict[Tab, Callable[[PageContext], Component]] = {
    "overview": overview.overview,
    "components": components.components,
    "variables": variables.variables,
    "samples": samples.samples,
    "groups": groups.groups,
    "distances": distances.distances,
    "steps": steps.steps,
    "data": data.data_tab,
}


def dataset_page(context: PageContext, past: Past) -> Page:
    """Draw the page. If a change from the view on the screen cannot be analysed, that error is raised."""
    if context.dataset.error:
        page = _page(context, None, [], data.data_tab(context), 0)
        return page.with_status(**_link(context, context.view))
    context, alerts = without_what_is_gone(context)
    context.analysis.check_columns()
    shareable, last, dropped = shareable_view(context.analysis), past.last, past.dropped
    if last is None:  # a link from an earlier release may speak of a column that is ignored
        context = context.with_view(shareable)
    analysis, view, table = context.analysis, context.view, context.analysis.table
    shape, selection, notes, is_partial = None, None, table.notes, False
    rank = min(len(table.values), len(table.variables) + len(analysis.categories), 50)
    try:
        with_names, moved, now_dropped = with_names_in_place(analysis, past)
        named = context.with_view(with_names)
        shape, rank, notes = _fit(named.analysis)
        content, selection = _tab(named), selection_line(named.analysis)
        is_partial = not table.is_distances and bool(named.analysis.fit.first)
        # Not sooner: a page that is pending is asked for again, and its names would move twice.
        context, view, alerts, dropped = named, with_names, alerts + moved, now_dropped
    except (Pending, Busy) as waiting:
        same_tab = last and last.tab == view.tab
        page = _page(context, shape, notes, no_update if same_tab else html.Div(id="waiting"), rank)
        return page.with_status(**_link(context, view), pending=progress_of(waiting))
    except CannotAnalyse as error:
        if last and _what_is_computed(last) != _what_is_computed(view):
            raise
        offers = error.offers or {"See how the file was read": {"tab": "data"}}
        remedy = row(*(view_button(label, changes) for label, changes in offers.items()))
        content = data.data_tab(context) if view.tab == "data" else cards.message(str(error), remedy)
    if shape:  # a map with few dimensions does not lower the PCA's k
        view = view.changed(k=min(view.k, max(rank, 0 if table.is_distances else analysis.components.rank)))
    page = _page(context, shape, notes, content, rank, selection)
    is_late = is_partial or bool(analysis.runner.postponed)
    return page.with_status(
        **_link(context, view),
        alert=" ".join(alerts) or None,
        late=is_late,
        partial=is_partial,
        dropped=[earlier.query() for earlier in dropped],
        # The owner may search for an ignored column, which Share must then leave out of the link.
        private_search=None if shareable.find else view.find,
    )


def without_what_is_gone(context: PageContext) -> tuple[PageContext, list[str]]:
    """A link outlives the file of new rows and the finding that it shows, and a colouring its clusters."""
    analysis, gone = context.analysis, {}
    try:
        if analysis.view.new_rows_id:
            context.services.store.get(analysis.view.new_rows_id)
    except (Gone, NotFound):
        gone["rows"] = "The new rows in this link are no longer stored, so it opens without them."
    if analysis.view.finding and not context.open_finding:
        gone["finding"] = "The finding in this link is no longer stored, so its view opens without its text."
    absent = set(analysis.derived_names) - set(analysis.columns.derived)
    undone = [name for name in ("colour", "shape", "label") if analysis.view.value_of(name) in absent]
    changes = {name: View.default_of(name) for name in [*gone, *undone]}
    return context.changed(**changes), list(gone.values())


def _what_is_computed(view: View) -> list[object]:
    return [view.component_settings, view.cluster_settings, view.new_rows_id]


def _link(context: PageContext, view: View) -> dict[str, str]:
    return asdict(links.write(context.services.store, context.dataset, view))


def _fit(analysis: Analysis) -> tuple[tuple[int, int], int, list[str]]:
    """The shape of what is analysed, its number of components, and the notes."""
    if analysis.table.is_distances:
        found = distance_map(analysis)
        return (len(found.rows), len(found.rows)), found.coordinates.shape[1], found.notes
    rank, notes = analysis.components.rank, [*analysis.notes, *projection.notes(analysis)]
    if analysis.view.clusters:
        analysis.clustering  # noqa: B018 (on any tab, a number that is refused must undo the change)
    if analysis.view.tab == "distances":
        with suppress(CannotAnalyse, TooLarge):  # the tab gives the reason
            found = distance_map(analysis)
            rank, notes = found.coordinates.shape[1], found.notes
    return (len(analysis.x), len(analysis.fit.whole_variables)), rank, notes


def _tab(context: PageContext) -> Component:
    try:
        return TABS[context.view.tab](context)
    except CannotAnalyse as error:
        return cards.message(str(error))


def _page(
    context: PageContext,
    shape: tuple[int, int] | None,
    notes: list[str],
    content: Any,
    rank: int,
    selection: Child = None,
) -> Page:
    dataset = context.dataset
    settings = None if dataset.error else sidebar(context.analysis, rank)
    tabs = header.tab_bar(context, [] if dataset.error else [*notes, *context.owner_notes()])
    status = {"path": f"/d/{dataset.id}", "name": dataset.upload.name}
    return Page([header.header(context, shape), settings, tabs, notices(context, selection), content], status)
