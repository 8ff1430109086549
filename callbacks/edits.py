"""The changes of view that a control may ask the server to work out, by name."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError

from layouts.context import PageContext
from layouts.figures.lasso import Lasso, select_outline
from pca_data.analysis import Analysis, edits
from pca_data.analysis.checks import Fix
from pca_data.errors import NOT_UNDERSTOOD, UserError
from pca_data.view import View

IndexList = list[Annotated[int, Field(ge=0, le=10**9)]]


def _toggle_flip(analysis: Analysis, number: int) -> View:
    flips = analysis.row_mask(analysis.view.flip)
    return analysis.view.changed(flip=analysis.written(flips ^ (np.arange(len(flips)) == number - 1)))


# Each with the type of the value that the browser sends.
EDITS: dict[str, tuple[Callable[[Analysis, Any], View], Any]] = {
    "select_outline": (select_outline, Lasso),
    "select_named": (edits.select_named, str),
    "select_outliers": (lambda analysis, _: edits.select_outliers(analysis), None),
    "leave_out_selection": (lambda analysis, _: edits.leave_out_selection(analysis), None),
    "leave_out_rows": (edits.leave_out_rows, IndexList),
    "leave_out_variables": (edits.leave_out_variables, IndexList),
    "take_variables": (edits.take_variables, IndexList),
    "toggle_flip": (_toggle_flip, int),
    "fix": (edits.apply_fix, Fix),
}
ON_COLUMNS = {"take_columns": edits.take_variables, "leave_out_columns": edits.leave_out_variables}


def edited(context: PageContext, name: str, value: Any) -> View:
    if name not in ON_COLUMNS:
        return _apply(context.analysis, name, value)
    chosen = context.columns.variables_among(context.columns.picked(_validated(list[str], value)))
    if not chosen:
        raise UserError("None of these columns is a variable.")
    return ON_COLUMNS[name](context.analysis, chosen)


def _apply(analysis: Analysis, name: str, value: Any) -> View:
    if name not in EDITS:
        raise UserError(NOT_UNDERSTOOD)
    edit, value_type = EDITS[name]
    return edit(analysis, _validated(value_type, value))


def _validated(value_type: Any, value: Any) -> Any:
    try:
        return TypeAdapter(value_type).validate_python(value)
    except ValidationError:
        raise UserError(NOT_UNDERSTOOD) from None
