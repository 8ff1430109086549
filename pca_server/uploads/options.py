"""Reading options: parsing them, and changing them so that each column keeps its role."""

from collections.abc import Callable, Mapping
from typing import Any

from pydantic import ValidationError

from pca_dashboard.errors import UserError
from pca_dashboard.invalid_values import describe_invalid
from pca_dashboard.table import Reading, Role

# After a change to one of the first, other cells make the table; to any, its columns may have other names.
ARRANGING = {"sheet", "side_by_side", "sample_columns", "variable_column", "value_column"}
NAMING = ARRANGING | {"encoding", "separator", "skip", "header", "transpose", "kind"}
# These say where the table lies on one sheet, and what shape it has there.
OF_ONE_SHEET = (ARRANGING - {"sheet"}) | {"skip", "header", "kind"}


def parse_reading(options: Mapping[str, Any]) -> Reading:
    try:
        return Reading.model_validate(options)
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
            raise UserError(f"There is no reading option called “{str(problem['loc'][0])[:40]}”.") from None
        raise UserError(describe_invalid(problem, Reading)) from None


def same_names(one: Reading, other: Reading) -> bool:
    return one.model_dump(include=NAMING) == other.model_dump(include=NAMING)


def renamed(old_columns: list[str], columns: list[str]) -> dict[str, str]:
    """The new names of the same cells' columns, as under another encoding or header."""
    if len(old_columns) != len(columns):
        return {}
    present = set(columns)
    return {old: new for old, new in zip(old_columns, columns, strict=True) if old not in present}


def changed(old: Reading, changes: Mapping[str, Any], roles_when_swapped: dict[str, Role]) -> Reading:
    """The old reading with `changes`. Before a swap, an ignored column has a role; after it, it is listed."""
    if "sample_sheet" in changes:  # what was chosen or answered for one sheet says nothing of another
        answered = tuple(topic for topic in old.answered if not topic.startswith("sample_sheet"))
        old = old.model_copy(update={"sample_sheet_column": None, "answered": answered})
    new = parse_reading({**old.model_dump(), **changes})
    asked = new.roles if "roles" in changes else {}
    roles = old.roles if new.transpose == old.transpose else roles_when_swapped
    ignore = new.ignore
    if not new.transpose:
        roles, ignore = roles | dict.fromkeys(ignore, "ignored"), ()
    elif not old.transpose:
        ignore += tuple(name for name, role in old.roles.items() if role == "ignored")
    # A scale takes the place of any that shares a column with it.
    scored = {name for scale in new.scales for name in scale.columns}
    scales = [
        *new.scales,
        *(scale for scale in old.scales if new.scales and scored.isdisjoint(scale.columns)),
    ]
    merged = {"roles": roles | asked, "ignore": ignore, "scales": scales}
    return parse_reading({**new.model_dump(), **merged, "answered": sorted({*old.answered, *new.answered})})


def applicable(
    reading: Reading, old_columns: list[str], columns_under: Callable[[Reading], list[str]]
) -> tuple[Reading, list[str]]:
    """The reading without the columns that the file now lacks, and the ignored ones among those."""
    bare = reading.model_copy(update={"roles": {}, "ignore": ()})
    ignore = reading.ignore
    if ignore:
        unswapped = set(columns_under(bare.model_copy(update={"transpose": False})))
        ignore = tuple(name for name in ignore if name in unswapped)
    columns = columns_under(bare.model_copy(update={"ignore": ignore}))
    present, new_names = set(columns), renamed(old_columns, columns)
    roles = {name: role for name, role in reading.roles.items() if name in present}
    roles |= {new: reading.roles[old] for old, new in new_names.items() if old in reading.roles}
    lost = [name for name, role in reading.roles.items() if role == "ignored" and name not in present]
    lost = [name for name in lost if name not in new_names] + sorted(set(reading.ignore) - set(ignore))
    return reading.model_copy(update={"roles": roles, "ignore": ignore}), lost
