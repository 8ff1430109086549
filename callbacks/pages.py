"""From an address to the page. The address is the only state, so any worker can answer."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from dash import html, no_update
from dash.development.base_component import Component
from pydantic import BaseModel, Field

from callbacks.access import Access
from callbacks.edits import edited
from layouts import cards, header
from layouts.controls import button
from layouts.notices import notices
from layouts.sidebar import sidebar
from layouts.start import refused_page, start_page
from layouts.tabs import components, distances, overview, samples, steps, variables
from layouts.tabs.data import data_tab
from layouts.visit import Visit
from pca_data import outliers
from pca_data.analysis import Analysis
from pca_data.distance_map import distance_map
from pca_data.errors import Busy, CannotAnalyse, Gone, NotFound, Refusal, TooLarge
from pca_data.examples import open_example
from pca_data.library import Library
from pca_data.store.records import Dataset
from pca_data.view import Tab, View
from pca_data.work import Pending

PATIENCE = 0.9  # seconds; after that the page shows progress and asks again
TABS: dict[Tab, Callable[[Visit], Component]] = {
    "overview": overview.overview,
    "components": components.components,
    "variables": variables.variables,
    "samples": samples.samples,
    "distances": distances.distances,
    "steps": steps.steps,
    "data": data_tab,
}


class Address(BaseModel):
    """What assets/navigation.js sends."""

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
    shown: dict[str, Any] = field(default_factory=dict)  # for assets/navigation.js

    def telling(self, **more: Any) -> "Page":
        return replace(self, shown=self.shown | more)


def progress_of(waiting: Pending | Busy) -> dict[str, Any]:
    if isinstance(waiting, Busy):
        return {"doing": "Waiting for the server", "fraction": None}
    return {"doing": waiting.doing, "fraction": waiting.fraction}


@dataclass(frozen=True)
class Pages:
    library: Library
    access: Access

    def visit(self, address: Address) -> Visit:
        if match := re.fullmatch(r"/examples/(\w+)", address.path):
            dataset, view = open_example(self.library, match[1])
        elif match := re.fullmatch(r"/d/([^/]+)/?", address.path):
            dataset, view = self.library.store.get(match[1]), View.from_query(address.query)
        else:
            raise NotFound("There is no page at this address.")
        is_owner = self.access.owns(address.token, dataset)
        view = view.changed(tab=self._tab(dataset, view.tab, is_owner))
        return Visit(Analysis(self.library, dataset, view), is_owner, self.access.is_local)

    def _tab(self, dataset: Dataset, wanted: Tab, is_owner: bool) -> Tab:
        if dataset.error and is_owner:
            return "data"
        return "distances" if self.library.table(dataset).is_distances and wanted != "data" else wanted

    def page(self, address: Address) -> Page:
        if address.path == "/":
            return self._bare(start_page(self.library.settings))
        visit = None
        try:
            visit = self.visit(address)
            for name, value in address.edits:
                visit = _with_view(visit, edited(visit, name, value))
            return self._dataset_page(visit, address)
        except Refusal as refusal:
            if address.last is None or isinstance(refusal, Gone):
                # Once the visit is made, what is gone may be the new rows alone.
                return self._refused(refusal, address).telling(gone=isinstance(refusal, Gone) and not visit)
            as_it_was = address.model_copy(update={"query": address.last, "last": None, "edits": []})
            return self.page(as_it_was).telling(alert=str(refusal))

    def _bare(self, content: Component) -> Page:
        return Page([header.brand(f"{self.library.settings.path_prefix}/"), None, None, None, content])

    def _refused(self, refusal: Refusal, address: Address) -> Page:
        prefix = self.library.settings.path_prefix
        in_settings = type(refusal) is Refusal  # and not in the dataset
        content = refused_page(str(refusal), f"{prefix}/", prefix + address.path if in_settings else None)
        return self._bare(content)

    def _dataset_page(self, visit: Visit, address: Address) -> Page:
        visit = replace(visit, analysis=visit.analysis.within(PATIENCE, hurried=True))
        if visit.analysis.dataset.error:
            return _page(visit, None, [], data_tab(visit), 0)
        visit, alert = _without_lost_rows(visit)
        analysis, table = visit.analysis, visit.analysis.table
        for name in filter(None, (analysis.view.colour, analysis.view.shape, analysis.view.label)):
            analysis.column(name)  # refuses an unknown one
        last = None if address.last is None else View.from_query(address.last)
        shape, rank, notes = None, min(*table.values.shape, 50), table.notes
        try:
            shape, rank, notes = _fit(analysis)
            content = _tab(visit)
        except (Pending, Busy) as waiting:
            same_tab = last and last.tab == analysis.view.tab
            page = _page(
                visit, shape, notes, no_update if same_tab else html.Div(id="waiting"), rank, done=False
            )
            return page.telling(pending=progress_of(waiting))
        except CannotAnalyse as refusal:
            if last and (last.key(), last.rows) != (analysis.view.key(), analysis.view.rows):
                raise  # the change just made is at fault, and is undone
            remedy = button("See how the file was read", set={"tab": "data"})
            content = data_tab(visit) if analysis.view.tab == "data" else cards.message(str(refusal), remedy)
        page = _page(visit, shape, notes, content, rank)
        return page.telling(alert=alert, late=bool(analysis.postponed))

    def late_parts(self, address: Address) -> dict[str, Any]:
        """Advice and intervals, which the page was drawn without."""
        try:
            visit = self.visit(address)
            analysis = visit.analysis.within(PATIENCE)
            view, parts = analysis.view, {}
            if view.tab == "overview":
                parts = overview.late_parts(replace(visit, analysis=analysis), address.reading)
            else:
                analysis.shown_stability()
                if view.tab == "components":
                    analysis.if_ready(Analysis.suggestion)
        except (Pending, Busy) as waiting:
            return {"pending": progress_of(waiting)}
        except Refusal as refusal:
            return {"alert": str(refusal)}
        if analysis.postponed:
            return {
                "parts": parts,
                "pending": progress_of(analysis.postponed[-1]),
                "awaited": view.intervals or view.tab != "overview",
            }
        return {"parts": parts, "redraw": view.tab != "overview" or (view.intervals and view.regions)}


def _with_view(visit: Visit, view: View) -> Visit:
    return replace(visit, analysis=replace(visit.analysis, view=view))


def _without_lost_rows(visit: Visit) -> tuple[Visit, str | None]:
    """A link outlives the file of new rows that it shows."""
    view = visit.analysis.view
    try:
        if view.rows:
            visit.analysis.library.store.get(view.rows)
    except (Gone, NotFound):
        alert = "The new rows in this link are no longer stored, so it opens without them."
        return _with_view(visit, view.changed(rows="")), alert
    return visit, None


def _fit(analysis: Analysis) -> tuple[tuple[int, int], int, list[str]]:
    """The shape of what is analysed, its number of components, and the notes."""
    if analysis.table.is_distances:
        found = distance_map(analysis)
        return (len(found.rows), len(found.rows)), found.coordinates.shape[1], found.notes
    rank, notes = analysis.unflipped.rank, [*analysis.notes, *outliers.projection_notes(analysis)]
    if analysis.view.tab == "distances":
        with suppress(CannotAnalyse, TooLarge):  # the tab gives the reason
            found = distance_map(analysis)
            rank, notes = found.coordinates.shape[1], found.notes
    return analysis.x.shape, rank, notes


def _tab(visit: Visit) -> Component:
    try:
        return TABS[visit.analysis.view.tab](visit)
    except CannotAnalyse as refusal:
        return cards.message(str(refusal))


def _page(
    visit: Visit,
    shape: tuple[int, int] | None,
    notes: list[str],
    content: Any,
    rank: int,
    *,
    done: bool = True,
) -> Page:
    analysis, dataset = visit.analysis, visit.analysis.dataset
    view = analysis.view.changed(k=min(analysis.view.k, rank)) if shape and done else analysis.view
    settings = None if dataset.error else sidebar(analysis, rank)
    notes = [] if dataset.error else [*notes, *visit.owner_notes()]
    shown = {"path": f"/d/{dataset.id}", "query": view.query(), "name": dataset.upload.name}
    regions = [header.header(visit, shape), settings, header.tab_bar(visit, notes), notices(visit), content]
    return Page(regions, shown)
