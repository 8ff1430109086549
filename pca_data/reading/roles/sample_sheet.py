"""Joining a second file of groups to the samples, by name."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_data.errors import Unreadable
from pca_data.reading.cells.numbers import flags
from pca_data.reading.formats.source import Strings
from pca_data.reading.notes import SHOWN, Notes, counted, listed, quoted
from pca_data.reading.roles.column_types import EXAMINED, Column, find_contents
from pca_data.reading.structure.frame import Frame, unique_names

_LISTED = 10


def join_sheet(
    read: Callable[[int | None], Frame],
    keys: list[Column],
    visible: set[str],
    taken: list[str],
    language: str | None,
    notes: Notes,
) -> list[Column]:
    """The sheet's columns in the samples' order.

    `read` gives the sheet, with so many header rows. `keys` are the columns that may name the samples.
    """
    if not keys:
        raise Unreadable(
            "The samples have no names to match the sample sheet with. Give a column of names the role "
            "“label”, or swap the table if its samples are in columns."
        )
    frame = read(None)
    key, at = _best_match(frame, keys)
    if frame.typed[at] and pc.is_in(pa.scalar(frame.typed[at], pa.large_string()), key.cells).as_py():
        frame = read(0)  # what passed for its header is a sample
        key, at = _best_match(frame, keys)
    names = frame.grid.column_text(at)
    if len(frame.names) < 2:
        raise Unreadable("The sample sheet has only names. Add a column of groups next to them.")
    columns = _columns(frame, at, language)
    if len(frame.names) > EXAMINED:
        notes.shared.append(f"Only the first {EXAMINED} columns of the sample sheet were read.")
    _refuse_conflicts(names, key.cells, columns)
    rows = pc.index_in(pc.if_else(pc.equal(key.cells, ""), None, key.cells), names, skip_nulls=True)
    absent = key.cells.filter(pc.is_null(rows))
    if len(absent):
        note = f"The sample sheet lacks {counted(len(absent), 'sample')}"
        if key.name in visible:
            notes.shared.append(f"{note}: {_some(absent, _LISTED)}.")
        else:
            notes.shared.append(f"{note}.")
            notes.private.append(f"Not in the sample sheet: {_some(absent, _LISTED)}.")
    spare = names.filter(pc.invert(pc.is_in(names, key.cells)))
    if len(spare):
        notes.shared.append(f"{counted(len(spare), 'row')} of the sample sheet matched no sample.")
        notes.private.append(f"Only in the sample sheet: {_some(spare, _LISTED)}.")
    used = set(taken)
    titles = [f"{column.name} (sheet)" if column.name in used else column.name for column in columns]
    titles = unique_names([*taken, *titles])[len(taken) :]
    return [
        column.take(rows.fill_null(-1).to_numpy(), title)
        for column, title in zip(columns, titles, strict=True)
    ]


def _best_match(frame: Frame, keys: list[Column]) -> tuple[Column, int]:
    """The table's column and the sheet's that have the most names in common."""
    candidates = [pc.unique(frame.grid.column_text(at)) for at in range(min(len(frame.names), EXAMINED))]
    candidates = [names.filter(pc.not_equal(names, "")) for names in candidates]
    common = np.array([[flags(pc.is_in(names, key.cells)).sum() for names in candidates] for key in keys])
    if not common.any():
        theirs = f", and the sheet's first column {_some(candidates[0], SHOWN)}" if candidates else ""
        raise Unreadable(
            "No name in the sample sheet matches a sample. "
            f"The samples are {_some(keys[0].cells, SHOWN)}{theirs}. "
            "Spell them alike, or swap the table if its samples are in columns."
        )
    key, at = divmod(int(common.argmax()), len(candidates))
    return keys[key], at


def _columns(frame: Frame, key: int, language: str | None) -> list[Column]:
    others = find_contents(frame, language).others
    return [
        others.get(at)
        or Column(name, "measurement", frame.grid.column_text(at), values=frame.grid.values[:, at])
        for at, name in enumerate(frame.names[:EXAMINED])
        if at != key
    ]


def _refuse_conflicts(names: Strings, samples: Strings, columns: list[Column]) -> None:
    first = pc.index_in(names, names)
    needed = flags(pc.is_in(names, samples)) & flags(pc.not_equal(names, ""))
    for column in columns:
        differs = flags(pc.not_equal(column.cells, column.cells.take(first))) & needed
        if differs.any() and column.content != "counter":
            row = int(differs.argmax())
            raise Unreadable(
                f"The sample sheet has {quoted(names[row].as_py())} more than once, "
                "with different values for "
                f"{quoted(column.name)}. Keep one row for each sample."
            )


def _some(names: Strings, shown: int) -> str:
    return listed(map(quoted, names[:shown].to_pylist()), len(names))
