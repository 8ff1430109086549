"""The Data tab's card on how a file is read, which offers only what applies to this file."""

from collections.abc import Mapping
from typing import Any

from dash import html
from dash.development.base_component import Component

from layouts.components import cards
from layouts.components.controls import (
    Child,
    entry,
    row,
    select,
    toggle,
)
from layouts.context import PageContext
from layouts.tabs.data_long_table import long_table_controls
from pca_dashboard.messages import quote_list
from pca_dashboard.reading import ENCODINGS
from pca_dashboard.table import Reading
from pca_server.store.table_files import load_choices, load_preview

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Spaces", "|": "Bar"}
KINDS = {"table": "A table", "long": "A long table", "distances": "Distances"}
GAPS = {"missing": "Missing", "zero": "Zero"}
# The labels and choices of options that few files call for. Each is shown only once it has a value.
OCCASIONAL = {
    "hidden": ("Hidden cells", {"read": "Read them", "skip": "Leave out"}),
    "totals": ("Summary rows", {"read": "Read them", "skip": "Leave out", "proven": "Leave out if proven"}),
    "far_values": ("Far values", {"missing": "Are missing", "read": "Read them"}),
    "side_by_side": (
        "Tables side by side",
        {"join": "Join by name", "first": "The first", "second": "The second", "one": "Are one table"},
    ),
    "spellings": ("Groups' spellings", {"merge": "Merge", "keep": "Keep apart"}),
    "percentages": (
        "Percentages",
        {"match": "Match the other numbers", "points": "12% is 12", "fractions": "12% is 0.12"},
    ),
}
READING = (
    "Each change reads the file again and gives a new link. Links that you have already sent keep "
    "showing what they showed."
)


def option_id(name: str) -> dict[str, str]:
    """Return the id of the control for the named option of the reading."""
    return {"type": "reading", "name": name}


def reading_in_force(context: PageContext) -> Reading:
    """Return the reading with the reader's choices filled in: for a refused file, as far as it got."""
    if context.dataset.error:
        return load_preview(context.dataset.folder).used
    return context.services.report(context.dataset).used


def reading_card(context: PageContext) -> Component | None:
    """Draw the card "How the file is read". Return None for a viewer, or if the file offers no options."""
    if not context.is_owner:
        return None
    preview, choices = load_preview(context.dataset.folder), load_choices(context.dataset.folder)
    if not preview.options and len(preview.sheets) < 2:
        return None
    used = reading_in_force(context)

    def menu(name: str, label: str, options: Mapping[Any, str]) -> Child:
        return select(option_id(name), label, {None: "Automatic", **options}, getattr(used, name))

    other = None if used.separator in SEPARATORS else used.separator
    by_format: dict[str, list[Child]] = {
        "encoding": [menu("encoding", "Encoding", ENCODINGS)],
        "separator": [
            menu("separator", "Separator", SEPARATORS),
            entry(option_id("typed_separator"), "Other separator", other),
        ],
        "decimal": [menu("decimal", "Decimal mark", {".": "Point: 1.5", ",": "Comma: 1,5"})],
        "skip": [entry(option_id("skip"), "Lines to skip", used.skip, inputMode="numeric")],
        "header": [menu("header", "Header rows", {rows: str(rows) for rows in range(5)})],
    }
    # A sheet that the file lacks must be shown too, or it could not be corrected.
    offers_sheets = len(preview.sheets) > 1 or used.sheet not in (None, *preview.sheets)
    controls = row(
        menu("sheet", "Sheet", {name: name for name in preview.sheets}) if offers_sheets else None,
        *(control for name, own in by_format.items() if name in preview.options for control in own),
        entry(option_id("missing_codes"), "Also missing", "; ".join(used.missing_codes), hint="-999, -99"),
        menu("gaps", "Gaps are", GAPS) if used.kind != "distances" else None,
        menu("kind", "Holds", KINDS),
        *(menu(name, *parts) for name, parts in OCCASIONAL.items() if getattr(used, name)),
    )
    unmatched = f"No cell matches {quote_list(choices.unmatched_codes)}. Write codes as in -999, -99, none."
    return cards.card(
        "How the file is read",
        controls,
        long_table_controls(used, choices),
        html.P(unmatched, className="warning", role="status") if choices.unmatched_codes else None,
        about=READING,
        id="reading",
        tools=[toggle(option_id("transpose"), "Samples are in columns", used.transpose)],
        span=12,
    )
