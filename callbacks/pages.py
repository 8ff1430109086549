"""From an address to the page. The address is the only state, so any worker can answer."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from dash import html, no_update
from dash.development.base_component import Component
from pydantic import BaseModel, Field

from callbacks.edits import edited
from layouts.components import cards
from layouts.components.controls import button
from layouts.context import PageContext
from layouts.page import header
from layouts.page.notices import notices
from layouts.page.sidebar import sidebar
from layouts.page.start import refused_page, start_page
from layouts.tabs import components, distances, overview, samples, steps, variables
from layouts.tabs.data import data_tab
from pca_data.analysis import Analysis, projection
from pca_data.analysis.distance_map import distance_map
from pca_data.errors import Busy, CannotAnalyse, Gone, NotFound, TooLarge, UserError
from pca_data.examples import open_example
from pca_data.jobs.runner import Pending
from pca_data.services import Services
from pca_data.store.records import Dataset
from pca_data.view import Tab, View
from pca_server.access import Access

PATIENCE = 0.9  # seconds; after that the page shows progress and asks again
TABS: dict[Tab, Callable[[PageContext], Component]] = {
    "overview": overview.overview,
    "components": components.components,
    "variables": variables.variables,
    "samples": samples.samples,
    "distances": distances.distances,
    "steps": steps.steps,
    "data": data_tab,
}


class Address(BaseModel):
    """What assets/js/navigation.js sends."""

    serial: int = 0
    path: str = "/"
    query: str = ""
    token: str = ""
    edits: list[tuple[str, Any]] = Field(default=[], max_length=50)
    last: str | None = None  # the query of this dataset's view now on the page, to fall back on
    reading: bool = False  # whether the summary is opened


@dataclass
class Page:
    regions: list[Any]  # as in layouts.frame.REGIONS
    shown: dict[str, Any] = field(default_factory=dict)  # for assets/js/navigation.js

    def telling(self, **more: Any) -> "Page":
        return replace(self, shown=self.shown | more)


def progress_of(waiting: Pending | Busy) -> dict[str, Any]:
    if isinstance(waiting, Busy):
        return {"doing": "Waiting for the server", "fraction": None}
    return {"doing": waiting.doing, "fraction": waiting.fraction}


@dataclass(frozen=True)
class Pages:
    services: Services
    access: Access

    def context(self, address: Address) -> PageContext:
        if match := re.fullmatch(r"/examples/(\w+)", address.path):
            dataset, view = open_example(self.services, match[1])
        elif match := re.fullmatch(r"/d/([^/]+)/?", address.path):
            dataset, view = self.services.store.get(match[1]), View.from_query(address.query)
        else:
            raise NotFound("There is no page at this address.")
        is_owner = self.access.owns(address.token, dataset)
        view = view.changed(tab=self._tab(dataset, view.tab, is_owner))
        return PageContext(Analysis(self.services, dataset, view), is_owner, self.access.is_local)

    def _tab(self, dataset: Dataset, wanted: Tab, is_owner: bool) -> Tab:
        if dataset.error and is_owner:
            return "data"
        return "distances" if self.services.table(dataset).is_distances and wanted != "data" else wanted

    def page(self, address: Address) -> Page:
        if address.path == "/":
            return self._bare(start_page(self.services.settings))
        context = None
        try:
            context = self.context(address)
            for name, value in address.edits:
                context = _with_view(context, edited(context, name, value))
            return self._dataset_page(context, address)
        except UserError as error:
            if address.last is None or isinstance(error, Gone):
                # Once the context is made, what is gone may be the new rows alone.
                return self._refused(error, address).telling(gone=isinstance(error, Gone) and not context)
            as_it_was = address.model_copy(update={"query": address.last, "last": None, "edits": []})
            return self.page(as_it_was).telling(alert=str(error))

    def _bare(self, content: Component) -> Page:
        return Page([header.brand(f"{self.services.settings.path_prefix}/"), None, None, None, content])

    def _refused(self, error: UserError, address: Address) -> Page:
        prefix = self.services.settings.path_prefix
        in_settings = type(error) is UserError  # and not in the dataset
        content = refused_page(str(error), f"{prefix}/", prefix + address.path if in_settings else None)
        return self._bare(content)

    def _dataset_page(self, context: PageContext, address: Address) -> Page:
        context = replace(context, analysis=context.analysis.within(PATIENCE, skip_optional=True))
        if context.analysis.dataset.error:
            return _page(context, None, [], data_tab(context), 0)
        context, alert = _without_lost_rows(context)
        analysis, table = context.analysis, context.analysis.table
        for name in filter(None, (analysis.view.colour, analysis.view.shape, analysis.view.label)):
            analysis.columns[name]  # refuses an unknown one
        last = None if address.last is None else View.from_query(address.last)
        shape, rank, notes = None, min(*table.values.shape, 50), table.notes
        try:
            shape, rank, notes = _fit(analysis)
            content = _tab(context)
        except (Pending, Busy) as waiting:
            same_tab = last and last.tab == analysis.view.tab
            page = _page(
                context, shape, notes, no_update if same_tab else html.Div(id="waiting"), rank, done=False
            )
            return page.telling(pending=progress_of(waiting))
        except CannotAnalyse as error:
            if last and (last.fit_settings, last.rows) != (analysis.view.fit_settings, analysis.view.rows):
                raise  # the change just made is at fault, and is undone
            remedy = button("See how the file was read", set={"tab": "data"})
            content = data_tab(context) if analysis.view.tab == "data" else cards.message(str(error), remedy)
        page = _page(context, shape, notes, content, rank)
        return page.telling(alert=alert, late=bool(analysis.postponed))

    def late_parts(self, address: Address) -> dict[str, Any]:
        """Advice and intervals, which the page was drawn without."""
        try:
            context = self.context(address)
            analysis = context.analysis.within(PATIENCE)
            view, parts = analysis.view, {}
            if view.tab == "overview":
                parts = overview.late_parts(replace(context, analysis=analysis), address.reading)
            else:
                analysis.shown_stability()
                if view.tab == "components":
                    analysis.if_ready(Analysis.suggestion)
        except (Pending, Busy) as waiting:
            return {"pending": progress_of(waiting)}
        except UserError as error:
            return {"alert": str(error)}
        if analysis.postponed:
            return {
                "parts": parts,
                "pending": progress_of(analysis.postponed[-1]),
                "awaited": view.intervals or view.tab != "overview",
            }
        return {"parts": parts, "redraw": view.tab != "overview" or (view.intervals and view.regions)}


def _with_view(context: PageContext, view: View) -> PageContext:
    return replace(context, analysis=replace(context.analysis, view=view))


def _without_lost_rows(context: PageContext) -> tuple[PageContext, str | None]:
    """A link outlives the file of new rows that it shows."""
    view = context.analysis.view
    try:
        if view.rows:
            context.analysis.services.store.get(view.rows)
    except (Gone, NotFound):
        alert = "The new rows in this link are no longer stored, so it opens without them."
        return _with_view(context, view.changed(rows="")), alert
    return context, None


def _fit(analysis: Analysis) -> tuple[tuple[int, int], int, list[str]]:
    """The shape of what is analysed, its number of components, and the notes."""
    if analysis.table.is_distances:
        found = distance_map(analysis)
        return (len(found.rows), len(found.rows)), found.coordinates.shape[1], found.notes
    rank, notes = analysis.components.rank, [*analysis.notes, *projection.notes(analysis)]
    if analysis.view.tab == "distances":
        with suppress(CannotAnalyse, TooLarge):  # the tab gives the reason
            found = distance_map(analysis)
            rank, notes = found.coordinates.shape[1], found.notes
    return analysis.x.shape, rank, notes


def _tab(context: PageContext) -> Component:
    try:
        return TABS[context.analysis.view.tab](context)
    except CannotAnalyse as error:
        return cards.message(str(error))


def _page(
    context: PageContext,
    shape: tuple[int, int] | None,
    notes: list[str],
    content: Any,
    rank: int,
    *,
    done: bool = True,
) -> Page:
    analysis, dataset = context.analysis, context.analysis.dataset
    view = analysis.view.changed(k=min(analysis.view.k, rank)) if shape and done else analysis.view
    settings = None if dataset.error else sidebar(analysis, rank)
    notes = [] if dataset.error else [*notes, *context.owner_notes()]
    shown = {"path": f"/d/{dataset.id}", "query": view.query(), "name": dataset.upload.name}
    regions = [
        header.header(context, shape),
        settings,
        header.tab_bar(context, notes),
        notices(context),
        content,
    ]
    return Page(regions, shown)
