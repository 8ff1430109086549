"""The Data tab: the table as read, how it was read, and each column's role."""

from bisect import bisect_left
from typing import get_args

from dash import html
from dash.development.base_component import Component

from layouts.components import cards, grids, settings
from layouts.components.column_grids import COLUMNS_AT_ONCE
from layouts.components.controls import (
    Child,
    button,
    entry,
    file_button,
    hint,
    row,
    select,
    view_button,
)
from layouts.components.revoking import revoke_offer
from layouts.context import PageContext
from layouts.tabs.data_answer_scales import answer_scales_card
from layouts.tabs.data_file import file_card
from layouts.tabs.data_reading import option_id, reading_card
from layouts.tabs.data_repairs import repairs
from pca_dashboard.messages import count
from pca_dashboard.model import needs
from pca_dashboard.table import Choices, Reading, Role
from pca_server.store.table_files import load_choices, load_preview

ROLES = (
    "A variable takes part in the PCA. A label names the samples. A group, such as a class, a code or an "
    "outcome, colours the samples, and can also take part as a category. An ignored column is hidden from "
    "everyone but you. Leaving a variable out changes only this link."
)
NOT_OWNER = (
    "In the browser that uploaded this file, or through its owner link, this tab also changes how the file "
    "is read and each column's role."
)
NOT_OWNER_OF_EXAMPLE = (
    "This is an example. With a file of your own, this tab also changes how the file is read and each "
    "column's role."
)


def data_tab(context: PageContext) -> Component:
    """Draw the Data tab. Only the owner gets the cards that change how the file is read."""
    dataset = context.dataset
    if dataset.error:
        return _draft(context)
    answer_scales, sample_sheet = None, None
    if context.is_owner:
        choices = load_choices(dataset.folder)
        used = context.services.report(dataset).used
        answer_scales = answer_scales_card(choices.scales, dataset.upload)
        sample_sheet = _sample_sheet(context, used, choices)
    rows = grids.grid(context, "table", most_rows=16)
    table = cards.card("The table as read", repairs(context), _pager(context), rows, id="table", span=7)
    return cards.board(
        "data-tab",
        reading_card(context),
        file_card(context),
        answer_scales,
        table,
        _columns(context),
        sample_sheet,
        _dataset(context),
    )


def _draft(context: PageContext) -> Component:
    """Draw the tab for a file that could not be read: the reason, and the options that may mend it."""
    dataset = context.dataset
    preview, choices = load_preview(dataset.folder), load_choices(dataset.folder)
    advice = "Open another file."
    if preview.rows:
        advice = "If the reading below is wrong, correct it; otherwise open another file."
    message = cards.message(dataset.error or "", hint(advice), repairs(context))
    answer_scales = answer_scales_card(choices.scales, dataset.upload)
    sample_sheet = _sample_sheet(context, preview.used, choices) if dataset.sample_sheet else None
    return cards.board(
        "data-tab",
        message,
        reading_card(context),
        file_card(context),
        answer_scales,
        sample_sheet,
        _dataset(context),
    )


def _pager(context: PageContext) -> Child:
    """Draw the buttons that page through the table's columns, or return None if all are shown."""
    positions = [position for position, _ in context.columns.matching] or [1]
    total, step = len(positions), COLUMNS_AT_ONCE
    start = bisect_left(positions, context.view.from_column)
    if total <= step and not start:
        return None
    before = positions[max(start - step, 0)]
    after = positions[min(start + step, total - 1)]
    return row(
        view_button("Previous", {"from_column": before}, disabled=not start),
        html.Span(f"Columns {start + 1:,} to {min(start + step, total):,} of {total:,}"),
        view_button("Next", {"from_column": after}, disabled=start + step >= total),
    )


def _columns(context: PageContext) -> Component:
    """Draw the card that lists the columns, with the buttons that change their roles."""
    view = context.view
    roles = [button({"type": "role", "name": role}, role.capitalize()) for role in get_args(Role)]
    taking_part = [button("take-columns", "Take part"), button("leave-out-columns", "Leave out")]
    scope = "For the ticked columns or, with none ticked, those that a search or range finds:"
    if view.find or view.span:
        found = count(len(context.columns.matching), "column")
        scope = f"For the ticked columns or, with none ticked, the {found} found:"
    return cards.card(
        "Columns",
        row(settings.entry(view, "find", "Name contains"), settings.entry(view, "span", "Range", "5-20")),
        grids.grid(context, "columns", most_rows=10, ticks=True),
        hint(scope),
        row(html.Span("Role"), *roles) if context.is_owner else None,
        row(html.Span("In this view"), *taking_part) if needs.variables(context.analysis) else None,
        revoke_offer(context, "columns"),
        about=ROLES,
        id="columns",
        span=5,
    )


def _sample_sheet(context: PageContext, used: Reading, choices: Choices) -> Component:
    """Draw the card that adds, replaces or removes a sample sheet."""
    sheets = {name: name for name in choices.sample_sheets}
    columns = {name: name for name in choices.sample_sheet_columns}
    sheet_menu = select(option_id("sample_sheet"), "Its sheet", sheets, used.sample_sheet)
    column_menu = select(
        option_id("sample_sheet_column"),
        "Joined by its column",
        {None: "Automatic", **columns},
        used.sample_sheet_column,
    )
    joined = context.dataset.sample_sheet is not None
    return cards.card(
        "Sample sheet",
        html.P(
            "A second file with a row for each sample, and its groups. It is joined by name; the notes "
            "list names that do not match."
        ),
        row(
            sheet_menu if len(sheets) > 1 else None,
            column_menu if columns else None,
            file_button("Replace the sample sheet…" if joined else "Add a sample sheet…", "sample-sheet"),
            button("remove-sample-sheet", "Remove") if joined else None,
        ),
        id="sample-sheet",
    )


def _dataset(context: PageContext) -> Component:
    """Draw the owner's card for renaming and deleting the dataset, or tell a viewer what an owner can do."""
    upload = context.dataset.upload
    if not context.is_owner:
        text = hint(NOT_OWNER_OF_EXAMPLE if upload.example else NOT_OWNER)
        return html.Div(text, id="not-owner", className="span-12")
    controls = row(
        entry("dataset-name", "Name", upload.name),
        button("copy-owner-link", "Copy owner link"),
        button("delete-dataset", "Delete…"),
    )
    return cards.card(
        "This dataset",
        controls,
        # The browser fills these two. Their keys change with the dataset, which empties them.
        html.P(id="owner-status", role="status", key=f"status {context.dataset.id}"),
        html.Code(id="owner-link", key=f"link {context.dataset.id}"),
        hint(
            "A browser may forget what it owns. The owner link makes any browser the owner, so keep it to "
            "yourself. Deleting removes the file, every reading of it, its new rows and findings, and all "
            "their links."
        ),
        id="dataset",
    )
