"""Reading options: parsing them, and changing them so that each column keeps its role."""

from collections.abc import Callable, Mapping
from typing import Any

from pydantic import ValidationError

from pca_dashboard.errors import UserError
from pca_dashboard.invalid_values import describe_invalid
from pca_dashboard.reading import INHERITED_REPAIRS
from pca_dashboard.table import AnswerScale, Reading, Role

# After a change to one of these options, other cells make the table.
ARRANGING = {"sheet", "side_by_side", "sample_columns", "variable_columns", "value_columns"}
# After a change to one of these, the columns may have other names.
NAMING = ARRANGING | {"encoding", "separator", "skip", "header", "first_row", "transpose", "kind"}
_LONG_PARTS = ("sample_columns", "variable_columns", "value_columns")
# These say where the table lies on one sheet, what shape it has there, and how it is repaired.
OF_ONE_SHEET = (ARRANGING - {"sheet"}) | {
    *("skip", "header", "first_row", "last_row", "drop_rows", "kind", "descriptors"),
    *("drop_samples", *INHERITED_REPAIRS),
}


def parse_reading(options: Mapping[str, Any]) -> Reading:
    """Return the reading with these options, or raise a `UserError` that names the first bad one."""
    try:
        return Reading.model_validate(options)
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
            raise UserError(f"There is no reading option called “{str(problem['loc'][0])[:40]}”.") from None
        raise UserError(describe_invalid(problem, Reading)) from None


def same_names(one: Reading, other: Reading) -> bool:
    """Return True if the two readings agree in every option that can change the columns' names."""
    return one.model_dump(include=NAMING) == other.model_dump(include=NAMING)


def renamed_columns(old_columns: list[str], columns: list[str]) -> dict[str, str]:
    """Return the new name of each column whose old name is gone, as under another encoding or header.

    Columns are paired by position, so none is returned if the two lists differ in length.
    """
    if len(old_columns) != len(columns):
        return {}
    present = set(columns)
    return {old: new for old, new in zip(old_columns, columns, strict=True) if old not in present}


def changed_reading(old: Reading, changes: Mapping[str, Any], roles_when_swapped: dict[str, Role]) -> Reading:
    """Return the old reading with `changes`, keeping the roles, answer scales and answers that it had.

    If the changes swap rows and columns, `roles_when_swapped` replace the old roles. A column of the file
    stays ignored either way: by its role in a table that is not swapped, and by `ignore` in one that is.
    """
    if "sample_sheet" in changes:  # What was chosen or answered for one sheet says nothing of another.
        answered = tuple(topic for topic in old.answered if not topic.startswith("sample_sheet"))
        old = old.model_copy(update={"sample_sheet_column": None, "answered": answered})
    new = parse_reading({**old.model_dump(), **changes})
    asked = new.roles if "roles" in changes else {}
    roles = old.roles if new.transpose == old.transpose else roles_when_swapped
    ignore = new.ignore
    if not new.transpose:
        roles = roles | dict.fromkeys(ignore, "ignored")
        ignore = ()
    elif not old.transpose:
        ignore += tuple(name for name, role in old.roles.items() if role == "ignored")
    merged = {
        "roles": roles | asked,
        "ignore": ignore,
        "scales": _merged_answer_scales(old, new),
        # Once the owner has set a repair, even to none, it is neither inherited nor found by the reader.
        "answered": sorted({*old.answered, *new.answered, *(changes.keys() & INHERITED_REPAIRS)}),
    }
    if "drop_samples" not in changes and _numbers_samples_anew(old, new):
        merged["drop_samples"] = ()
    return parse_reading({**new.model_dump(), **merged, **_without_moved_columns(old, new)})


def _numbers_samples_anew(old: Reading, new: Reading) -> bool:
    """Return True if a sample's place in the file may mean another sample under the new reading."""
    options = ARRANGING | {"transpose", "kind"}
    return old.model_dump(include=options) != new.model_dump(include=options)


def _without_moved_columns(old: Reading, new: Reading) -> dict[str, list[str]]:
    """Return a long table's unchanged lists of columns, without those that were just put in another list."""
    unchanged = [part for part in _LONG_PARTS if getattr(new, part) == getattr(old, part)]
    moved = {name for part in _LONG_PARTS if part not in unchanged for name in getattr(new, part)}
    return {part: [name for name in getattr(new, part) if name not in moved] for part in unchanged}


def _merged_answer_scales(old: Reading, new: Reading) -> list[AnswerScale]:
    """Return the new answer scales, and the old ones that share no column with them.

    A reading with no answer scales at all clears the old ones.
    """
    if not new.scales:
        return []
    scored = {name for scale in new.scales for name in scale.columns}
    return [*new.scales, *(scale for scale in old.scales if scored.isdisjoint(scale.columns))]


def applicable_reading(
    reading: Reading, old_columns: list[str], columns_under: Callable[[Reading], list[str]]
) -> tuple[Reading, list[str]]:
    """Return the reading without the columns that the file now lacks, and the ignored ones among those.

    `columns_under` reads the file and gives its columns. `old_columns` are the earlier names of the same
    columns, or empty if there are none; a column that has been renamed takes its role along.
    """
    bare = reading.model_copy(update={"roles": {}, "ignore": ()})
    ignore = reading.ignore
    if ignore:
        unswapped = set(columns_under(bare.model_copy(update={"transpose": False})))
        ignore = tuple(name for name in ignore if name in unswapped)
    columns = columns_under(bare.model_copy(update={"ignore": ignore}))
    present = set(columns)
    new_names = renamed_columns(old_columns, columns)
    roles = {name: role for name, role in reading.roles.items() if name in present}
    roles |= {new: reading.roles[old] for old, new in new_names.items() if old in reading.roles}
    lost = [name for name, role in reading.roles.items() if role == "ignored" and name not in present]
    lost = [name for name in lost if name not in new_names] + sorted(set(reading.ignore) - set(ignore))
    return reading.model_copy(update={"roles": roles, "ignore": ignore}), lost
