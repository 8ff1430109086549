"""The Data tab: the table as read, how it was read, and each column's role."""

from collections.abc import Mapping
from typing import Any, get_args

from dash import html
from dash.development.base_component import Component

from layouts.components import cards, grids, settings
from layouts.components.controls import Child, button, entry, file_button, hint, row, select
from layouts.components.revoking import revoke_offer
from layouts.context import PageContext
from layouts.tabs.data_answer_scales import answer_scales_card
from layouts.tabs.data_file import file_card
from layouts.tabs.data_reading import option_id, reading_card
from layouts.tabs.data_repairs import repairs
from layouts.tabs.data_table import table_card
from pca_dashboard.messages import count
from pca_dashboard.model import needs
from pca_dashboard.table import Choices, Reading, Role
from pca_server.store.table_files import load_choices, load_preview

ROLES = (
    "A variable takes part in the PCA. A label names the samples. A group, such as a class, a code or an "
    "outcome, colours the samples, and can also take part as a category. An ignored column is hidden from "
    "everyone but you. A variable that is only left out stays in the table, and any viewer can take it back."
)
# The buttons above the table that lead to the cards below it, by each card's id.
SHORTCUTS = {
    "reading": "Reading options",
    "raw": "The file as it stands",
    "scales": "Answer scales",
    "columns": "Many columns at once",
}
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
    if not context.is_owner:
        table = table_card(context, [], None)
        return cards.board("data-tab", table, _columns(context, span=12), _dataset(context))
    choices, used = load_choices(dataset.folder), context.services.report(dataset).used
    below = {
        "scales": answer_scales_card(choices.scales, dataset.upload),
        "reading": reading_card(context),
        "raw": file_card(context),
        "columns": _columns(context, span=7),
    }
    table = table_card(context, _shortcuts(below), repairs(context))
    beside = html.Div([_sample_sheet(context, used, choices), _dataset(context)], className="stack span-5")
    return cards.board("data-tab", table, *below.values(), beside)


def _draft(context: PageContext) -> Component:
    """Draw the tab for a file that could not be read: the reason, and the controls that may mend it."""
    dataset = context.dataset
    preview, choices = load_preview(dataset.folder), load_choices(dataset.folder)
    advice = "Open another file."
    if preview.rows:
        advice = "If the reading below is wrong, correct it; otherwise open another file."
    message = cards.message(dataset.error or "", hint(advice), repairs(context))
    below = {
        "scales": answer_scales_card(choices.scales, dataset.upload),
        "reading": reading_card(context),
        "raw": file_card(context),
    }
    table = table_card(context, _shortcuts(below), None)
    sample_sheet = _sample_sheet(context, preview.used, choices) if dataset.sample_sheet else None
    return cards.board("data-tab", message, table, *below.values(), sample_sheet, _dataset(context))


def _shortcuts(by_id: Mapping[str, Child]) -> list[Child]:
    """Draw a button that leads to each of these cards, unless that card is None."""
    return [
        button({"type": "go-to-card", "name": id}, SHORTCUTS[id], className="link")
        for id, card in by_id.items()
        if card is not None
    ]


def _columns(context: PageContext, span: int) -> Component:
    """Draw the card that lists the columns, with the buttons that act on many of them at once."""
    view = context.view
    scope = "For the ticked columns or, with none ticked, those that a search or range finds:"
    if view.find or view.span:
        found = count(len(context.columns.matching), "column")
        scope = f"For the ticked columns or, with none ticked, the {found} found:"
    in_view = _effect(
        "In this view only.",
        "The table stays as it is.",
        button("take-columns", "Take part"),
        button("leave-out-columns", "Leave out"),
    )
    return cards.card(
        "Columns",
        row(settings.entry(view, "find", "Name contains"), settings.entry(view, "span", "Range", "5-20")),
        grids.grid(context, "columns", most_rows=7, ticks=True),
        hint(scope),
        _reading_buttons(context) if context.is_owner else None,
        in_view if needs.variables(context.analysis) else None,
        revoke_offer(context, "columns"),
        about=ROLES,
        id="columns",
        span=span,
    )


def _reading_buttons(context: PageContext) -> Component:
    """Draw the buttons that change how the picked columns are read."""
    changes: dict[str, dict[str, Any]] = {role.capitalize(): {"role": role} for role in get_args(Role)}
    if not context.analysis.table.is_distances:
        changes |= {"Score these columns": {"score": True}, "Gaps are zeros": {"zeros": True}}
        used = context.services.report(context.dataset).used
        if used.gaps == "zero" or used.zero_columns:
            changes["Gaps are missing"] = {"zeros": False}
    buttons = [
        button({"type": "for-columns", "name": label}, label, change) for label, change in changes.items()
    ]
    return _effect("Change the reading.", "Only you can, and it gives a new link.", *buttons)


def _effect(title: str, text: str, *buttons: Component) -> Component:
    """Draw buttons under a line that says how far their change reaches."""
    return html.Div(
        [html.P([html.Strong(title), " ", text], className="hint"), row(*buttons)], className="effect"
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
