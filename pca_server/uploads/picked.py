"""Changes of reading that the page asks for by pointing at the table: at ticked columns, or at rows."""

from typing import Any

import numpy as np

from pca_dashboard.editing.column_roles import ColumnRoles
from pca_dashboard.errors import UserError
from pca_dashboard.reading import INHERITED_REPAIRS
from pca_dashboard.table import Reading, ReadingReport, Table
from pca_server.stored import StoredView
from pca_server.uploads.options import parse_reading

_ROW_NUMBER = r"\d{0,6}"  # such a name, or none, means another sample in another file
_FOR_COLUMNS = {"role", "score", "zeros"}
_LONG_LAYOUT = {"kind", "sample_columns", "variable_columns", "value_columns", "drop_samples"}


def as_options(shown: StoredView, changes: dict[str, Any]) -> dict[str, Any]:
    """Return the changes with `role`, `score`, `zeros` and `drop` turned into options of a reading.

    The first three are for the columns in `ticked` or, without any, for those that the view's search finds.
    `drop` lists samples by their positions in the table, from 0.
    """
    options = dict(changes)
    if options.keys() & _FOR_COLUMNS:
        ticked = options.pop("ticked", [])
        if not isinstance(ticked, list) or not all(isinstance(name, str) for name in ticked):
            raise UserError("“ticked” must be a list of column names.")
        names = ColumnRoles(shown.analysis, is_owner=True).picked(ticked)
        if "role" in options:
            options["roles"] = dict.fromkeys(names, options.pop("role"))
        if options.pop("score", False):
            options["scales"] = [{"columns": names, "scores": {}}]
        if "zeros" in options:
            options |= _zeros(shown.analysis.table, _used(shown), names, bool(options.pop("zeros")))
    if "drop" in options:
        options |= _drop(shown.analysis.table, shown.services.report(shown.dataset), options.pop("drop"))
    if options.get("keep_values") and not shown.dataset.error and _used(shown).kind == "long":
        # The rows that are left may be too few to show that the table is long.
        options = _used(shown).model_dump(include=_LONG_LAYOUT) | options
    if settled := options.keys() & INHERITED_REPAIRS:
        # Once the owner has set a repair, even to none, it is neither inherited nor found by the reader.
        options["answered"] = [*parse_reading(options).answered, *settled]
    return options


def _used(shown: StoredView) -> Reading:
    return shown.services.report(shown.dataset).used


def _zeros(table: Table, used: Reading, names: list[str], are_zeros: bool) -> dict[str, Any]:
    """Return the options under which the gaps of these columns are zeros, or are not. The others stay."""
    if are_zeros:
        return {"zero_columns": list(dict.fromkeys([*used.zero_columns, *names]))}
    unwanted = set(names)
    if used.gaps == "zero":
        return {"gaps": "missing", "zero_columns": [name for name in table.variables if name not in unwanted]}
    return {"zero_columns": [name for name in used.zero_columns if name not in unwanted]}


def _drop(table: Table, report: ReadingReport, positions: object) -> dict[str, Any]:
    """Return the options that drop these samples, beside those that are dropped already.

    A sample with a name of its own is dropped by that name, so that a second file loses it too. Any other is
    dropped by its place in the file.
    """
    n_samples = len(table.values)
    if not isinstance(positions, list) or not all(
        type(at) is int and 0 <= at < n_samples for at in positions
    ):
        raise UserError(f"“drop” must list positions of samples, from 0 to {n_samples - 1}.")
    if not positions:
        raise UserError("Tick some rows first.")
    rows = np.unique(positions)
    options: dict[str, Any] = {}
    if len(table.labels.columns):
        label, names = str(table.labels.columns[0]), table.samples
        is_own = (~names.duplicated(keep=False) & ~names.str.fullmatch(_ROW_NUMBER)).to_numpy()[rows]
        if is_own.any():
            dropped = [*report.used.drop_values.get(label, ()), *names.take(rows[is_own])]
            options["drop_values"] = report.used.drop_values | {label: dropped}
        rows = rows[~is_own]
    if len(rows):
        if report.places is None:
            raise UserError(
                "An earlier version read this file, and did not record where each row lies. Change any other "
                "option once, such as a role, and then drop the rows."
            )
        options["drop_samples"] = sorted({*report.used.drop_samples, *report.places[rows].tolist()})
    return options
