"""The repairs that are in force on a file, each with a button that undoes it."""

from collections.abc import Iterator, Mapping
from typing import Any

from dash import html
from dash.development.base_component import Component

from layouts.components.controls import aria, button
from layouts.context import PageContext
from layouts.tabs.data_reading import reading_in_force
from pca_dashboard.messages import listing, plural, quote_list, quoted
from pca_dashboard.table import Reading

Repair = tuple[str, dict[str, Any]]  # what is in force, and the changes to the reading that undo it


def repairs(context: PageContext) -> Component | None:
    """Draw the owner's list of repairs, or return None for a viewer or if there are none."""
    if not context.is_owner:
        return None
    used = reading_in_force(context)
    found = [*_of_rows(used), *_of_columns(used)]
    if not found:
        return None
    chips = [
        html.Li(
            [
                html.Span(text),
                button({"type": "reread", "name": f"undo {at}"}, "Undo", undo, **aria(label=f"Undo: {text}")),
            ]
        )
        for at, (text, undo) in enumerate(found)
    ]
    return html.Ul(chips, id="repairs", **aria(label="Repairs in force"))


def _of_rows(used: Reading) -> Iterator[Repair]:
    """Yield the repairs that choose among the file's rows."""
    if used.first_row:
        yield f"First row: {used.first_row:,}", {"first_row": None}
    if used.last_row:
        yield f"Last row: {used.last_row:,}", {"last_row": None}
    if rows := sorted(set(used.drop_rows)):
        wording = plural(len(rows), "Without row {rows}", "Without rows {rows}")
        yield wording.format(rows=listing(map(str, rows))), {"drop_rows": []}
    if n_samples := len(set(used.drop_samples)):
        wording = plural(n_samples, "Without {count} sample", "Without {count:,} samples")
        yield wording.format(count=n_samples), {"drop_samples": []}
    for name, values in used.keep_values.items():
        text = f"Only {quoted(name)}: {_values(values)}"
        yield text, {"keep_values": _without(used.keep_values, name)}
    for name, values in used.drop_values.items():
        text = f"Without {quoted(name)}: {_values(values)}"
        yield text, {"drop_values": _without(used.drop_values, name)}


def _of_columns(used: Reading) -> Iterator[Repair]:
    """Yield the repairs that change columns."""
    for name, mark in used.split.items():
        wording = "{column} is split at blanks" if mark.isspace() else "{column} is split at {mark}"
        yield wording.format(column=quoted(name), mark=quoted(mark)), {"split": _without(used.split, name)}
    if used.zero_columns:
        yield f"Gaps are zero in {quote_list(used.zero_columns)}", {"zero_columns": []}


def _values(values: tuple[str, ...]) -> str:
    """Write a column's chosen values, among which an empty text stands for a missing cell."""
    return listing([quoted(value) if value else "missing" for value in values], most=3)


def _without(by_column: Mapping[str, Any], name: str) -> dict[str, Any]:
    """Return an option's value without this column's part of it."""
    return {column: value for column, value in by_column.items() if column != name}
