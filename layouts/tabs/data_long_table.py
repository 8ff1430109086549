"""The Data tab's controls for a long table: which columns name the samples and variables, and hold values."""

from typing import get_args

from dash import html
from dash.development.base_component import Component

from layouts.components.controls import hint, row, select, select_several
from pca_dashboard.table import Choices, Reading, Repeats

# The label of the menu for each option that lists columns.
PARTS = {
    "sample_columns": "Samples are named by",
    "variable_columns": "Variables are named by",
    "value_columns": "Values are in",
}
SEVERAL = "Tick one column or several, and close the menu. A menu that is left empty is filled for you."
REPEATS = {None: "Automatic", **{name: name.capitalize() for name in get_args(Repeats)}}
ABSENT = {None: "Automatic", "missing": "Missing", "zero": "Zero"}


def long_table_controls(used: Reading, choices: Choices) -> Component | None:
    """Draw the controls of a long table, or return None if the file is not read as one.

    `used` is the reading in force or, for a refused file, the one that was asked for.
    """
    if not choices.columns:
        return None
    controls = []
    for name, label in PARTS.items():
        chosen = getattr(used, name)
        # A chosen column that the file now lacks must be listed too, or it could not be taken out.
        offered = list(dict.fromkeys([*choices.columns, *chosen]))
        controls.append(select_several(_option_id(name), label, offered, chosen))
    if used.repeats:
        controls.append(select(_option_id("repeats"), "Repeats give their", REPEATS, used.repeats))
    controls.append(select(_option_id("absent"), "Values without a row are", ABSENT, used.absent))
    return html.Div([row(*controls), hint(SEVERAL)], id="long-table")


def _option_id(name: str) -> dict[str, str]:
    """Return the id of the control for the named option of the reading."""
    return {"type": "reading", "name": name}
