"""The Data tab: the table as read, how it was read, and each column's role."""

from bisect import bisect_left
from typing import get_args

from dash import html
from dash.development.base_component import Component

from layouts.components import cards, grids, settings
from layouts.components.controls import (
    Child,
    button,
    entry,
    file_button,
    hint,
    more,
    row,
    select,
    toggle,
    view_button,
)
from layouts.components.revoking import revoke_offer
from layouts.context import PageContext
from pca_data.messages import count
from pca_data.reading import ENCODINGS
from pca_data.store.table_files import load_preview
from pca_data.table import Reading, Role

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Spaces", "|": "Bar"}
ROLES = (
    "A variable takes part in the PCA. A label names the samples. A group colours them: a class, a code "
    "or an outcome. An ignored column is hidden from everyone but you. Leaving a variable out changes "
    "only this link."
)


def data_tab(context: PageContext) -> Component:
    dataset = context.analysis.dataset
    if dataset.error:
        return _draft(context)
    reading, sample_sheet = None, None
    if context.is_owner:
        report = context.analysis.services.report(dataset)
        raw = more("raw", [_raw_rows(load_preview(dataset.folder).rows)], "The start of the file")
        reading, sample_sheet = _reading(context, report.used, report.sheets, raw), _sample_sheet(context)
    rows = grids.grid(context, "table", most_rows=16)
    table = cards.card("The table as read", _pager(context), rows, id="table", span=7)
    return cards.board("data-tab", reading, table, _columns(context), sample_sheet, _dataset(context))


def _draft(context: PageContext) -> Component:
    dataset, advice, raw = context.analysis.dataset, "Open another file.", None
    preview = load_preview(dataset.folder)
    if preview.rows:
        advice = "If the reading below is wrong, correct it; otherwise open another file."
        raw = cards.card("The start of the file", _raw_rows(preview.rows), id="raw", span=12)
    message = cards.message(dataset.error or "", hint(advice))
    reading = _reading(context, preview.used, preview.sheets, None)
    sample_sheet = _sample_sheet(context) if dataset.sample_sheet else None
    return cards.board("data-tab", message, reading, raw, sample_sheet, _dataset(context))


def _raw_rows(rows: list[list[str]]) -> Component:
    width = max(map(len, rows), default=0)
    lines = [[str(place), *(cell[:60] for cell in cells)] for place, cells in enumerate(rows, 1)]
    return cards.table(["Line", *map(str, range(1, width + 1))], lines, "The start of the file")


def _option(name: str) -> dict[str, str]:
    return {"type": "reading", "name": name}


def _reading(context: PageContext, used: Reading, sheets: list[str], raw: Child) -> Component:
    def menu(name: str, label: str, options: dict) -> Child:
        return select(_option(name), label, {None: "Automatic", **options}, getattr(used, name))

    controls = row(
        menu("sheet", "Sheet", {name: name for name in sheets})
        if len(sheets) > 1 or context.analysis.dataset.reading.sheet
        else None,
        menu("encoding", "Encoding", ENCODINGS) if used.encoding else None,
        menu("separator", "Separator", SEPARATORS) if used.encoding else None,
        menu("decimal", "Decimal mark", {".": "Point: 1.5", ",": "Comma: 1,5"}),
        entry(_option("skip"), "Lines to skip", used.skip, inputMode="numeric"),
        menu("header", "Header rows", {rows: str(rows) for rows in range(5)}),
        entry(_option("missing_codes"), "Also missing", "; ".join(used.missing_codes), hint="-999; none"),
        menu("kind", "Holds", {"table": "A table", "distances": "Distances"}),
        menu("hidden", "Hidden cells", {"read": "Read them", "skip": "Leave out"}) if used.hidden else None,
        toggle(_option("transpose"), "Samples are in columns", used.transpose),
    )
    about = (
        "Each change reads the file again and gives a new link. Links that you have already sent keep "
        "showing what they showed."
    )
    return cards.card("How the file is read", controls, raw, about=about, id="reading", span=12)


def _pager(context: PageContext) -> Child:
    positions, step = [position for position, _ in context.columns.matching] or [1], grids.COLUMNS_AT_ONCE
    start, total = bisect_left(positions, context.analysis.view.from_column), len(positions)
    if total <= step and not start:
        return None
    before, after = (positions[min(max(index, 0), total - 1)] for index in (start - step, start + step))
    return row(
        view_button("Previous", {"from_column": before}, disabled=not start),
        html.Span(f"Columns {start + 1:,} to {min(start + step, total):,} of {total:,}"),
        view_button("Next", {"from_column": after}, disabled=start + step >= total),
    )


def _columns(context: PageContext) -> Component:
    view, matching = context.analysis.view, len(context.columns.matching)
    roles = [button({"type": "role", "name": role}, role.capitalize()) for role in get_args(Role)]
    taking_part = [button("take-columns", "Take part"), button("leave-out-columns", "Leave out")]
    searched = view.find or view.span
    found = f"the {count(matching, 'column')} found" if searched else "those that a search or range finds"
    return cards.card(
        "Columns",
        row(settings.entry(view, "find", "Name contains"), settings.entry(view, "span", "Range", "5-20")),
        grids.grid(context, "columns", most_rows=10, ticks=True),
        hint(f"For the ticked columns or, with none ticked, {found}:"),
        row(html.Span("Role"), *roles) if context.is_owner else None,
        None if context.analysis.table.is_distances else row(html.Span("In this view"), *taking_part),
        revoke_offer(context, "columns"),
        about=ROLES,
        id="columns",
        span=5,
    )


def _sample_sheet(context: PageContext) -> Component:
    joined = context.analysis.dataset.sample_sheet is not None
    return cards.card(
        "Sample sheet",
        html.P(
            "A second file with a row for each sample, and its groups. It is joined by name; the notes "
            "list names that do not match."
        ),
        row(
            file_button("Replace the sample sheet…" if joined else "Add a sample sheet…", "sample-sheet"),
            button("remove-sample-sheet", "Remove") if joined else None,
        ),
        id="sample-sheet",
    )


def _dataset(context: PageContext) -> Component:
    upload = context.analysis.dataset.upload
    if not context.is_owner:
        whose = "In the browser that uploaded this file, or through its owner link"
        if upload.example:
            whose = "This is an example. With a file of your own"
        text = hint(f"{whose}, this tab also changes how the file is read and each column's role.")
        return html.Div(text, id="not-owner", className="span-12")
    controls = row(
        entry("dataset-name", "Name", upload.name),
        button("copy-owner-link", "Copy owner link"),
        button("delete-dataset", "Delete…"),
    )
    return cards.card(
        "This dataset",
        controls,
        # The browser fills these, and a new key empties them for another dataset.
        html.P(id="owner-status", role="status", key=f"status {context.analysis.dataset.id}"),
        html.Code(id="owner-link", key=f"link {context.analysis.dataset.id}"),
        hint(
            "A browser may forget what it owns. The owner link makes any browser the owner, so keep it to "
            "yourself. Deleting removes the file, every reading of it, its new rows and all their links."
        ),
        id="dataset",
    )
