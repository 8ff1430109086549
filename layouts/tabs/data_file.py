"""The Data tab's card of the file as it stands, in which the owner marks the header and the table's rows."""

from typing import Any

from dash.development.base_component import Component

from layouts.components import cards
from layouts.components.controls import hint, more, reread_button, row
from layouts.context import PageContext
from layouts.dash_internals import OwnComponent
from layouts.tabs.data_reading import reading_in_force
from pca_dashboard.reading import RawPreview
from pca_dashboard.table import MOST_HEADER_ROWS, FileExcerpt, Reading
from pca_server.store.table_files import load_choices, load_preview

TITLE = "The file as it stands"
ABOUT = (
    "Rows are numbered as in your spreadsheet or editor. The rows above the header are skipped. Add them to "
    "the header if they describe the columns: with samples in columns, they then become groups. If the file "
    "has no header, choose its first row. Only you see this card."
)


class FileRows(OwnComponent):
    """A file's rows with the buttons that mark them, which assets/js/components/file-rows.js draws."""


def file_card(context: PageContext) -> Component | None:
    """Draw the owner's view of the file, which is folded unless the file was refused.

    Return None for a viewer, and for a file that could not be split into rows.
    """
    if not context.is_owner:
        return None
    preview = load_preview(context.dataset.folder)
    excerpt = load_choices(context.dataset.folder).excerpt
    if not excerpt and not preview.rows:
        return None
    if excerpt or preview.used.separator:
        parts = [_file_rows(context, preview, excerpt)]
    else:
        parts = _unnumbered(preview)
    if not context.dataset.error:
        parts = [more("raw", parts, "Choose the header and the table's rows")]
    return cards.card(TITLE, *parts, about=ABOUT, id="raw", span=12)


def _file_rows(context: PageContext, preview: RawPreview, excerpt: FileExcerpt | None) -> Component:
    """Draw the excerpt's rows or, without one, the first lines of a text file."""
    used, asked = reading_in_force(context), context.dataset.reading
    end = excerpt.end if excerpt else None
    if not excerpt:
        cells = dict(enumerate(preview.rows, 1))
        excerpt = FileExcerpt(start=1, end=len(cells), width=len(preview.rows[0]), cells=cells)
    rows: list[dict[str, Any]] = [
        {"number": number, "cells": cells, "state": _state(number, excerpt, used)}
        for number, cells in excerpt.cells.items()
    ]
    return FileRows(
        id="file-rows",
        key=context.dataset.upload.folder,  # the picked row outlasts a reading, but not the file
        rows=rows,
        file={"start": excerpt.start, "end": end, "width": excerpt.width, "cited": excerpt.cited},
        header=excerpt.header,
        # A format that names its own columns has no header to choose.
        mostHeaderRows=MOST_HEADER_ROWS if "header" in preview.options else 0,
        chosen=asked.model_dump(include={"skip", "header", "first_row", "last_row", "drop_rows"}),
        span=excerpt.span,
        readAs=_what_a_row_is(used),
    )


def _state(number: int, excerpt: FileExcerpt, used: Reading) -> str:
    """Return what became of a row, or an empty text if the reader did not get as far as to say."""
    if number == excerpt.cited:
        return "refused"
    if number in used.drop_rows:
        return "dropped"
    if number in excerpt.header:
        return "header"
    if number in excerpt.samples:
        return "read"
    table = [*excerpt.header, *(excerpt.span or ())]
    if not table:
        return ""
    if not any(excerpt.cells[number]):
        return "empty"
    return "skipped" if number < table[0] else "outside"


def _what_a_row_is(used: Reading) -> str:
    """Return the word that marks a row which is read."""
    if used.kind == "long":
        return "Value"
    return "Variable" if used.transpose else "Sample"


def _unnumbered(preview: RawPreview) -> list[Component]:
    """Draw the first cells of a sheet that an earlier release stored without its rows' numbers."""
    header = [str(place) for place in range(1, len(preview.rows[0]) + 1)]
    return [
        cards.table(header, preview.rows, "The start of the file"),
        row(hint("Read the file again to choose its rows."), reread_button("again", "Read it again", {})),
    ]
