"""Giving every column its role, and building the labels, groups and ignored columns from them."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_data.errors import Unreadable
from pca_data.reading.cells.dates import Times
from pca_data.reading.formats.source import Strings
from pca_data.reading.notes import Notes, named, quoted, were
from pca_data.reading.roles.column_types import Column
from pca_data.reading.roles.default_roles import MOST_GROUPS, default_roles, group_text, sample_sheet_roles
from pca_data.table import Reading, Role

# Given the columns to match by, the visible ones among them and all names in use: the sample sheet's columns.
Join = Callable[[list[Column], set[str], list[str]], list[Column]]

_MOST_CODES = 20  # whole values, beyond which a numeric group is a measured outcome


@dataclass(frozen=True)
class Cast:
    roles: dict[str, Role]  # in the file's order
    labels: list[Column]
    groups: list[Column]
    columns: dict[str, Column]  # all that have been taken out of the grid, the sample sheet's too


def cast_columns(
    roles: dict[str, Role],
    columns: list[Column],
    fetch: Callable[[list[str]], list[Column]],
    join: Join | None,
    reading: Reading,
    notes: Notes,
) -> Cast:
    """`roles` has every column as a variable or ignored. Of these, `columns` may be labels or groups instead.

    The defaults are settled before the owner's choices, so that one choice never changes another column.
    """
    known = {column.name: column for column in columns}
    defaults = default_roles(known)
    asked = dict(reading.roles)
    if not reading.transpose:
        asked |= dict.fromkeys(reading.ignore, "ignored")
    final = {name: asked.get(name) or defaults.get(name, role) for name, role in roles.items()}
    moved = [name for name in asked if final.get(name) in ("label", "group") and name not in known]
    known |= {column.name: column for column in fetch(moved)}

    def playing(role: Role, first: dict[str, Role]) -> list[Column]:
        order = dict.fromkeys([*(name for name in first if first[name] == role), *final])
        return [known[name] for name in order if final[name] == role]

    def labels() -> list[Column]:
        # A column of names that the owner chose outranks a date.
        return sorted(playing("label", defaults), key=lambda column: column.dates is not None)

    from_sheet: dict[str, Role] = {}
    if join:
        hidden = [
            known[name] for name, role in defaults.items() if role == "label" and final[name] != "label"
        ]
        keys = labels()
        ids = [column for column in columns if column.content == "id" and final[column.name] == "ignored"]
        joined = join(keys + hidden + ids, {column.name for column in keys}, list(final))
        from_sheet = sample_sheet_roles(joined)
        known |= {column.name: column for column in joined}
        final |= {column.name: asked.get(column.name, from_sheet[column.name]) for column in joined}
    unasked = {name: final[name] for name in roles if name not in asked}
    _note_defaults([column for column in columns if column.name in unasked], unasked, notes)
    return Cast(final, labels(), playing("group", from_sheet | defaults), known)


def refuse_unknown(asked: list[str], names: list[str], empty: list[str]) -> None:
    if asked and (unknown := set(asked).difference(names, empty)):
        raise Unreadable(
            f"There is no column {named([name for name in asked if name in unknown])}. "
            f"The columns are {named(names, 10)}."
        )


def _note_defaults(columns: list[Column], roles: dict[str, Role], notes: Notes) -> None:
    for role in ("label", "group"):
        if numeric := [c.name for c in columns if c.values is not None and roles[c.name] == role]:
            notes.shared.append(
                f"Taken for an id, code or date, and so a {role}, not a variable: {named(numeric)}."
            )
    if ignored := [name for name, role in roles.items() if role == "ignored"]:
        notes.shared.append(f"{were(len(ignored), 'column', 'of text, ids or dates')} set aside.")
        notes.private.append(f"Set aside, and not shared by the link: {named(ignored, 6)}.")


def label_frame(cast: Cast, height: int) -> pd.DataFrame:
    return text_frame({column.name: column.cells for column in cast.labels}, height)


def group_frame(cast: Cast, height: int, reading: Reading) -> pd.DataFrame:
    return pd.DataFrame({c.name: _group(c, reading) for c in cast.groups}, index=pd.RangeIndex(height))


def _group(column: Column, reading: Reading) -> "pd.Series[str] | pd.Series[float]":
    if column.values is None:
        return _series(group_text(column.cells, reading.missing_codes))
    given = np.isfinite(column.values)
    levels, first, codes = np.unique(column.values[given], return_index=True, return_inverse=True)
    if column.content == "measurement" and (
        len(levels) > _MOST_CODES or (levels % 1 != 0).any() or 4 < len(levels) == given.sum()
    ):
        return pd.Series(column.values, dtype=float, copy=True)
    # 1 and 1.0 are one class, spelled as it was the first time.
    rows = np.arange(len(given))
    rows[given] = rows[given][first][codes]
    return _series(pc.if_else(given, column.cells.take(rows), ""))


def remark_on_spellings(groups: pd.DataFrame) -> list[str]:
    """Groups stay as typed, since "AA" and "Aa" are two genotypes. But "Male" and "male." may be a slip."""
    for name in groups.columns[:MOST_GROUPS]:
        levels = groups[name].unique()
        spelled: dict[str, str] = {}
        for level in levels if groups[name].dtype != float and len(levels) <= MOST_GROUPS else ():
            other = spelled.setdefault(unicodedata.normalize("NFKC", level).casefold().rstrip("."), level)
            if other != level:
                return [
                    f"{quoted(other)} and {quoted(level)} are separate groups of {quoted(name)}. "
                    "If they are one, spell them alike in the file."
                ]
    return []


def text_frame(columns: dict[str, Strings], height: int) -> pd.DataFrame:
    if len(columns) > 1000 and height < 100:  # one block, as pandas is slow with many short columns
        cells = pa.concat_arrays(list(columns.values())).to_numpy(zero_copy_only=False)
        return pd.DataFrame(cells.reshape(len(columns), height).T, columns=list(columns), dtype=object)
    return pd.DataFrame(
        {name: _series(cells).array for name, cells in columns.items()}, index=pd.RangeIndex(height)
    )


def _series(cells: Strings) -> "pd.Series[str]":
    return pd.Series(pd.array(cells, dtype="str"))


def dates_of(cast: Cast, notes: Notes) -> Times | None:
    column = next((column for column in cast.labels if column.dates), None)
    if column is None or column.dates is None:
        return None
    if column.dates.times is None:
        notes.shared.append(
            f"The dates in {quoted(column.name)} could have the day or the month first, "
            "so they only label the "
            "samples and do not order them. Write them as 2024-01-31 to settle it."
        )
    elif column.dates.guess:
        notes.shared.append(
            f"The dates in {quoted(column.name)} can be read in more than one way, "
            f"and were read {column.dates.guess}."
        )
    return column.dates.times
