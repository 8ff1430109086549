"""Reading options: parsing them, and changing them so that each column keeps its role."""

from collections.abc import Callable, Mapping, Sequence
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


def changed_reading(
    old: Reading,
    changes: Mapping[str, Any],
    roles_when_swapped: dict[str, Role],
    scales_in_force: Sequence[AnswerScale] = (),
) -> Reading:
    """Return the old reading with `changes`, keeping the roles, answer scales and answers that it had.

    If the changes swap rows and columns, `roles_when_swapped` replace the old roles. A column of the file
    stays ignored either way: by its role in a table that is not swapped, and by `ignore` in one that is.
    `scales_in_force` are the answer scales that the old reading gave, whether the owner set them or not.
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
    scales = old.scales
    if "scales" in changes:
        roles = _roles_with_scores(roles, old, new)
        scales = _merged_answer_scales(old, new, scales_in_force)
    merged = {
        "roles": roles | asked,
        "ignore": ignore,
        "scales": scales,
        "answered": sorted({*old.answered, *new.answered}),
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


def _merged_answer_scales(
    old: Reading, new: Reading, in_force: Sequence[AnswerScale]
) -> tuple[AnswerScale, ...]:
    """Return the new answer scales, followed by what they leave of the old ones.

    Where a new answer scale takes some columns from one that is in force, the others keep their scores. A
    reading with no answer scales at all clears the old ones.
    """
    if not new.scales:
        return ()
    parted = {name for scale in new.scales for name in scale.columns}
    # The reader might not find these again in fewer columns, so their scores become part of the reading.
    left = [scale for scale in in_force if scale.scored and not parted.isdisjoint(scale.columns)]
    merged = list(new.scales)
    taken = set(parted)
    for scale in (*left, *old.scales):
        if columns := tuple(name for name in scale.columns if name not in taken):
            merged.append(scale.model_copy(update={"columns": columns}))
            taken.update(columns)
    return tuple(merged)


def _roles_with_scores(roles: dict[str, Role], old: Reading, new: Reading) -> dict[str, Role]:
    """Return the roles after a change of the answer scales.

    Columns that are to be scored become variables, whatever they were. Columns whose words lose their scores
    can be variables no longer, and go back to their default roles.
    """
    unscored = [scale for scale in new.scales if not scale.scored] if new.scales else old.scales
    worded = {name for scale in unscored if not _lists_only_numbers(scale) for name in scale.columns}
    kept = {name: role for name, role in roles.items() if role != "variable" or name not in worded}
    to_score = [name for scale in new.scales if scale.asks_for_scores for name in scale.columns]
    return kept | dict.fromkeys(to_score, "variable")


def _lists_only_numbers(scale: AnswerScale) -> bool:
    """Return True if an answer scale lists numbers alone, such as 99 for no answer."""
    return bool(scale.scores) and all(answer.removeprefix("-").isdecimal() for answer in scale.scores)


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
