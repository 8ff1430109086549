"""From one reading of a file to the next. What was ignored stays ignored, for as long as it can be found."""

from collections.abc import Callable, Mapping
from typing import Any

from pydantic import ValidationError

from pca_data.errors import UserError
from pca_data.table import Reading, Role

# After a change to one of these, the columns may have other names.
NAMING = {"encoding", "separator", "sheet", "skip", "header", "transpose", "kind"}


def parse_reading(options: Mapping[str, Any]) -> Reading:
    try:
        return Reading.model_validate(options)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])[:40]
        if problem["type"] == "extra_forbidden":
            raise UserError(f"There is no reading option called “{name}”.") from None
        raise UserError(f"The reading option “{name}” is not valid. {problem['msg']}.") from None


def changed(old: Reading, changes: Mapping[str, Any]) -> Reading:
    """The old reading with `changes`. Before a swap, an ignored column has a role; after it, it is listed."""
    new = parse_reading({**old.model_dump(), **changes})
    asked = new.roles if "roles" in changes else {}
    roles: dict[str, Role] = {**old.roles} if new.transpose == old.transpose else {}
    ignore = new.ignore
    if not new.transpose:
        roles, ignore = roles | dict.fromkeys(ignore, "ignored"), ()
    elif not old.transpose:
        ignore += tuple(name for name, role in old.roles.items() if role == "ignored")
    return parse_reading({**new.model_dump(), "roles": roles | asked, "ignore": ignore})


def fitted(
    reading: Reading, old_columns: list[str], columns_under: Callable[[Reading], list[str]]
) -> tuple[Reading, list[str]]:
    """The reading without the columns that the file now lacks, and the ignored ones among those.

    Where the same columns merely have new names, as under another encoding, they are ignored by position.
    """
    bare = reading.model_copy(update={"roles": {}, "ignore": ()})
    ignore = reading.ignore
    if ignore:
        unswapped = set(columns_under(bare.model_copy(update={"transpose": False})))
        ignore = tuple(name for name in ignore if name in unswapped)
    columns = columns_under(bare.model_copy(update={"ignore": ignore}))
    present = set(columns)
    renamed = dict(zip(old_columns, columns, strict=True)) if len(old_columns) == len(columns) else {}
    roles = {name: role for name, role in reading.roles.items() if name in present}
    hidden = [name for name, role in reading.roles.items() if role == "ignored" and name not in present]
    roles |= {renamed[name]: "ignored" for name in hidden if name in renamed}
    lost = [name for name in hidden if name not in renamed] + sorted(set(reading.ignore) - set(ignore))
    return reading.model_copy(update={"roles": roles, "ignore": ignore}), lost
