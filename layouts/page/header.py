"""The top of the page: the dataset's name, Open, Export and Share; then the tabs and the notes."""

from dash import dcc, html
from dash.development.base_component import Component

from layouts.components.controls import (
    Child,
    aria,
    export_button,
    file_button,
    hint,
    popover,
    select,
    view_button,
)
from layouts.components.revoking import hidden_elsewhere, revoke_offer
from layouts.context import PageContext
from layouts.page import findings
from pca_dashboard.messages import count, listing
from pca_dashboard.reading import match_names
from pca_dashboard.results import sheets
from pca_dashboard.source.columns import Columns
from pca_dashboard.table import Table
from pca_dashboard.view import Tab

TABS: dict[Tab, str] = {
    "overview": "Overview",
    "components": "Components",
    "variables": "Variables",
    "samples": "Samples",
    "groups": "Groups",
    "distances": "Distances",
    "steps": "Step by step",
    "data": "Data",
}


def brand(home: str) -> Component:
    return dcc.Link("PCA Dashboard", href=home, className="brand")


def header(context: PageContext, shape: tuple[int, int] | None) -> list[Child]:
    size = ""
    actions: list[Child] = [file_button("Open", "dataset")]
    if not context.dataset.error:
        analysis = context.analysis
        n, p = shape or (len(analysis.table.values), len(analysis.table.variables) + len(analysis.categories))
        size = f"{count(n, 'sample')} × {count(p, 'variable')}"
        if analysis.table.is_distances:
            size = f"distances between {count(n, 'item')}"
        actions = [
            findings.menu(context),
            *(actions if analysis.table.is_distances else [_open()]),
            _export(context),
            _share(context),
        ]
    title = html.Div([html.H1(context.dataset.upload.name), html.Span(size, id="size")], className="title")
    return [brand(context.home), title, html.Div(actions, className="actions")]


def _open() -> Component:
    items = [
        file_button("Open another file…", "dataset"),
        file_button("Repeat with a new file…", "repeat"),
        hint("The new file is read like this one and gets its steps, names and colours. It is fitted anew."),
        html.Button(id="repeat-again", hidden=True),  # assets/js/repeat.js labels it
    ]
    return popover("open", "Open", items, "menu")


def _export(context: PageContext) -> Component:
    analysis = context.analysis
    bundles = {
        "report.html": "Report, with charts and methods (HTML)",
        "results.xlsx": "All tables in one workbook (Excel)",
    }
    if context.findings:
        bundles["findings.html"] = f"Report with {count(len(context.findings), 'finding')} (HTML)"
    if not analysis.table.is_distances:
        bundles["scripts.zip"] = "Model and scripts, for Python and R"
    tables = [export_button(f"{name}.csv", sheets.SHEETS[name][0]) for name in sheets.offered(analysis)]
    dialects = {"": "As my language writes them", ".": "1.5, between commas", ",": "1,5, between semicolons"}
    items = [
        html.Div([export_button(name, label) for name, label in bundles.items()], className="stack"),
        html.H2("One table as CSV"),
        html.Div(tables, className="row"),
        select("decimal", "Numbers in CSV", dialects, context.decimal),
        hint("To save a chart, press Save at its top right."),
    ]
    return popover("export", "Export", items, "menu")


def _revealed(table: Table) -> str:
    columns, values = Columns(table), f"every value of {count(len(table.variables), 'variable')}"
    kinds = {"labels": columns.labels, "groups": columns.groups}
    named = [f"the {noun} in {listing(names)}" for noun, names in kinds.items() if names]
    return "; ".join(["all the distances" if table.is_distances else values] * bool(table.variables) + named)


def _share(context: PageContext) -> Component:
    local = (
        "The dashboard listens on this computer only, so colleagues cannot open this link unless a proxy "
        "or a tunnel leads here. To share it, host the dashboard with PCA_PUBLIC_URL set (docs/hosting.md "
        "has the steps), or send the report from Export."
    )
    stay_owner = hint("To stay its owner in another browser, keep the owner link, on the Data tab.")
    items = [
        html.P(id="share-status", role="status"),
        html.Code(id="share-link"),
        hidden_elsewhere(context),
        html.P(local, className="warning") if context.is_local else None,
        html.P(
            f"Anyone with the link sees the file's name; {_revealed(context.analysis.table)}. They never "
            "get its ignored columns or the file itself, and cannot change what your link shows."
        ),
        html.P(f"They can also open its {count(len(context.findings), 'finding')}.")
        if context.findings
        else None,
        *(_revealed_by_new_rows(context) if context.view.new_rows_id else []),
        revoke_offer(context, "share"),
        stay_owner if context.is_owner else None,
    ]
    return popover("share", "Share", items, "menu primary")


def _revealed_by_new_rows(context: PageContext) -> list[Child]:
    """They may be any dataset, with roles of its own."""
    services = context.services
    table = services.table(services.store.get(context.view.new_rows_id))
    ignored = [name for name, role in context.columns.roles.items() if role == "ignored"]
    shown = match_names(ignored, Columns(table).roles)
    warning = f"Though ignored here, the new rows show {listing(shown.values())}. Remove them before sharing."
    return [
        html.P(f"Of the new rows, they see the file's name; {_revealed(table)}."),
        html.P(warning, className="warning") if shown else None,
    ]


def tab_bar(context: PageContext, notes: list[str]) -> list[Child]:
    current = {context.view.tab: "page"}
    names = list(TABS)
    if context.dataset.error or context.analysis.table.is_distances:
        names = ["data"] if context.dataset.error else ["distances", "data"]
    tabs = [
        view_button(TABS[name], {"tab": name}, name=f"tab-{name}", **aria(current=current.get(name, "false")))
        for name in names
    ]
    listed = popover("notes", count(len(notes), "note"), [html.Ul([html.Li(note) for note in notes])], "menu")
    return [html.Div(tabs, className="tabs"), listed if notes else None]
