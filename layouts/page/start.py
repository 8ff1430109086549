"""The pages without a dataset: the start page, and that of a link which does not open."""

import json
from collections.abc import Sequence

import numpy as np
from dash import dcc, html
from dash.development.base_component import Component
from pydantic import BaseModel

from layouts.components import cards
from layouts.components.controls import Child, aria, button, file_input, hint, more
from layouts.figures import style
from layouts.figures.arrows import arrows
from layouts.page import findings
from layouts.page.frame import Page
from layouts.page.header import brand
from pca_dashboard.errors import UserError
from pca_server.examples import EXAMPLES
from pca_server.services import Services
from pca_server.settings import Settings
from pca_server.store.findings import Finding
from pca_server.store.records import Dataset
from pca_server.uploads.revealing import hiding_reading


class Upload(BaseModel):
    """A file that this browser owns, as the browser's own list of uploads describes it."""

    name: str
    date: str
    readings: list[tuple[str, str]]  # each reading's dataset id and query, the last seen first
    removed: bool = False  # whether the user took it off the list


def _warm_up() -> Component:
    """Draw a hidden chart, slider and menu, so that their 5 MB of code load while the user finds a file."""
    traces = [
        {"type": "bar", "y": [1]},
        {"type": "scatter", "y": list(range(300)), "mode": "markers"},
        *arrows(np.eye(2), ["a", "b"], [[], []]),
    ]
    chart = dcc.Graph(figure=style.figure(traces), config=style.CONFIG)
    return html.Div([chart, dcc.Slider(0, 1), dcc.Dropdown()], id="warm-up")


def start_page(services: Services, uploads: Sequence[Upload], is_warm: bool) -> Page:
    """Draw the start page. `is_warm` says that the browser has already loaded the charts' code."""
    settings = services.settings
    drop_zone = html.Label(
        [
            html.Strong("Drop a table here"),
            html.Span(["or ", html.U("choose a file"), ", or paste cells from a spreadsheet"]),
            html.Small(
                "CSV, text, Excel, ODS, HTML, JSON, SPSS, Stata, SAS, R, MATLAB, NumPy or Parquet · "
                f"up to {settings.max_upload_mb:,g} MB"
            ),
            file_input("dataset"),
        ],
        id="drop-zone",
    )
    examples = [
        dcc.Link(
            [html.Strong(example.title), html.Span(example.about)],
            href=f"{settings.path_prefix}/examples/{name}",
        )
        for name, example in EXAMPLES.items()
    ]
    content = html.Div(
        [
            html.H1("See what varies in your table"),
            html.P(
                "Principal component analysis in a minute, with a link that shows colleagues exactly what "
                "you see."
            ),
            drop_zone,
            html.H2("Or try an example"),
            html.Div(examples, className="examples"),
            html.Div(_earlier_uploads(services, uploads), id="earlier"),
            None if is_warm else _warm_up(),
        ],
        id="start",
    )
    return _without_dataset(settings, content)


def _earlier_uploads(services: Services, uploads: Sequence[Upload]) -> list[Child]:
    """List this browser's files that are still stored. Those taken off the list are folded away."""
    ids = json.dumps([id for upload in uploads for id, _ in upload.readings])
    stored = {one.id: one for one in services.store.find("d.id IN (SELECT value FROM json_each(?))", ids)}
    saved: dict[str, list[Finding]] = {}
    for finding in services.findings.of(stored):
        saved.setdefault(stored[finding.dataset].upload.folder, []).append(finding)
    listed: list[Child] = []
    removed: list[Child] = []
    for upload in uploads:
        if readings := [(stored[id], query) for id, query in upload.readings if id in stored]:
            dataset, query = _to_reopen(services, readings)
            entry = _entry(services.settings, upload, dataset, query, saved.get(dataset.upload.folder, []))
            if upload.removed:
                removed.append(entry)
            else:
                listed.append(entry)
    parts: list[Child] = [html.H2("Your files"), html.Ul(listed)] if listed else []
    if removed:
        kept = hint("They are still stored, and their links open. To delete one, go to its Data tab.")
        parts.append(more("removed", [kept, html.Ul(removed)], f"Removed from this list ({len(removed):,})"))
    return parts


def _to_reopen(services: Services, readings: list[tuple[Dataset, str]]) -> tuple[Dataset, str]:
    """Choose the reading of a file that the list links to, and return it with its query.

    That is the last seen one. A reading that was refused, or that shows what the owner hid in another, is
    chosen only if there is no better one.
    """
    readable = [reading for reading in readings if not reading[0].error] or readings
    if len(readable) == 1:
        return readable[0]
    return next((one for one in readable if not hiding_reading(services, one[0])), readable[0])


def _entry(
    settings: Settings, upload: Upload, dataset: Dataset, query: str, saved: list[Finding]
) -> Component:
    """Draw one file's line in the list, with its findings under it."""
    if not query and dataset.upload.parent:
        query = "tab=data"
    link = dcc.Link(upload.name, href=f"{settings.path_prefix}/d/{dataset.id}?{query}")
    kinds = []
    if dataset.upload.parent:
        kinds.append("New rows")
    if dataset.error:
        kinds.append("Could not be read")
    about = html.Span(" · ".join([*kinds, upload.date]), className="refused" if dataset.error else "")
    label = aria(label=f"Remove {upload.name}")
    remove = button({"type": "unlist", "name": dataset.id}, "Remove", dataset.id, **label)
    below = findings.links(saved, f"{settings.path_prefix}/") if saved else None
    return html.Li([link, about, None if upload.removed else remove, below])


def refused_page(settings: Settings, error: UserError, path: str) -> Page:
    """Draw the page of a link that does not open, with the reason and the ways on."""
    targets = {}
    # A plain UserError is about the link's settings. Its subclasses are about the dataset or the server.
    if type(error) is UserError and path:
        targets["Open it with the default settings"] = path
    targets["Go to the start page"] = "/"
    links = [
        dcc.Link(label, href=settings.path_prefix + target, className="button")
        for label, target in targets.items()
    ]
    content = html.Div([html.H1("This link does not open"), cards.message(str(error), *links)], id="refused")
    return _without_dataset(settings, content)


def _without_dataset(settings: Settings, content: Component) -> Page:
    return Page([brand(f"{settings.path_prefix}/"), None, None, None, content])
