"""From a frame or a distance matrix to the finished table."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from pca_data.errors import Unreadable
from pca_data.reading.cells.numbers import WORD, Floats, Mask
from pca_data.reading.formats.source import Strings
from pca_data.reading.matrices.square import complete
from pca_data.reading.matrices.triangles import Matrix
from pca_data.reading.notes import Notes, counted, named, quoted, were
from pca_data.reading.roles.assign_roles import (
    Cast,
    Join,
    cast_columns,
    dates_of,
    group_frame,
    label_frame,
    remark_on_spellings,
    text_frame,
)
from pca_data.reading.roles.column_types import Column, Contents
from pca_data.reading.roles.column_warnings import remark_on_cells, remark_on_mixed, remark_on_variables
from pca_data.reading.structure.frame import Frame, unique_names
from pca_data.table import Reading, Role, Table

_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Assembled:
    table: Table
    roles: dict[str, Role]
    ignored: pd.DataFrame


def assemble_table(
    frame: Frame,
    contents: Contents,
    headers: list[Column],
    join: Join | None,
    reading: Reading,
    min_samples: int,
    notes: Notes,
) -> Assembled:
    """`headers` are the columns that a swap made of the header rows."""
    place = {name: at for at, name in enumerate(frame.names)}

    def fetch(names: list[str]) -> list[Column]:
        texts = _texts(frame, [place[name] for name in names])
        return [
            Column(name, "measurement", cells, values=frame.grid.values[:, place[name]])
            if contents.measured[place[name]]
            else Column(name, "text", cells)
            for name, cells in zip(names, texts, strict=True)
        ]

    roles: dict[str, Role] = {column.name: "ignored" for column in headers}
    roles |= {
        name: "variable" if m else "ignored"
        for name, m in zip(frame.names, contents.measured.tolist(), strict=True)
    }
    cast = cast_columns(roles, [*headers, *contents.others.values()], fetch, join, reading, notes)
    chosen = np.array([cast.roles[name] == "variable" for name in frame.names], bool)
    _refuse_text(frame, chosen & ~contents.measured)
    names = [frame.names[at] for at in np.flatnonzero(chosen).tolist()]
    values = frame.grid.values if chosen.all() else frame.grid.values.compress(chosen, axis=1)
    if added := [
        c for c in cast.columns.values() if c.name not in place and cast.roles[c.name] == "variable"
    ]:
        values = np.column_stack([values, *map(_numbers, added)])
        names += [column.name for column in added]
    values = np.ascontiguousarray(values)
    low, high = np.fmin.reduce(values, initial=np.nan), np.fmax.reduce(values, initial=np.nan)
    _refuse_without_variation(frame, contents, names, low, high, min_samples)
    if chosen.any():
        notes.shared += remark_on_cells(frame, chosen, reading)
        notes.shared += remark_on_variables(frame, np.flatnonzero(chosen), low, high, reading)

    notes.private += remark_on_mixed(frame, contents, reading)

    ignored = [name for name, role in cast.roles.items() if role == "ignored"]
    in_grid = [name for name in ignored if name not in cast.columns]
    texts = dict(zip(in_grid, _texts(frame, [place[name] for name in in_grid]), strict=True))
    hidden = text_frame(
        {name: texts[name] if name in texts else cast.columns[name].cells for name in ignored}, frame.height
    )
    return Assembled(
        _table(values, names, cast, reading, notes, has_header=any(frame.typed)), cast.roles, hidden
    )


def assemble_distances(matrix: Matrix, join: Join | None, reading: Reading, notes: Notes) -> Assembled:
    """Ignoring an item's column leaves the item out."""
    typed = matrix.names or [""] * len(matrix.values)
    items, columns = unique_names(typed), list(matrix.beside)
    if matrix.names and not columns:
        columns = [Column(unique_names([*items, "Sample"])[-1], "text", pa.array(typed, pa.large_string()))]
    titles = unique_names([*items, *(column.name for column in columns)])[len(items) :]
    left_out = set(reading.ignore) | {name for name, role in reading.roles.items() if role != "variable"}
    kept = np.array([at for at, name in enumerate(items) if name not in left_out], np.intp)
    if len(kept) < 2:
        raise Unreadable("A distance matrix needs at least two items. Ignore fewer of them.")
    columns = [column.take(kept, title) for column, title in zip(columns, titles, strict=True)]
    names = [items[at] for at in kept]
    roles: dict[str, Role] = dict.fromkeys(titles, "ignored")
    own = {name: reading.roles[name] for name in set(reading.roles).difference(items)}
    cast = cast_columns(
        roles | dict.fromkeys(names, "variable"),
        columns,
        lambda _: [],
        join,
        reading.model_copy(update={"roles": own, "transpose": False}),
        notes,
    )
    if wrong := [name for name in cast.columns if cast.roles[name] == "variable"]:
        raise Unreadable(
            f"Column {named(wrong)} is no part of the distance matrix, so it cannot be a variable."
        )
    whole = len(kept) == len(items)
    values = complete(matrix.values if whole else matrix.values[np.ix_(kept, kept)], names, notes)
    hidden = {name: column.cells for name, column in cast.columns.items() if cast.roles[name] == "ignored"}
    for at in np.delete(np.arange(len(items)), kept):
        distances = np.fmax(matrix.values[kept, at], matrix.values[at, kept])
        hidden[items[at]] = pa.array(distances, from_pandas=True).cast(pa.large_string()).fill_null("")
    if not whole:
        notes.shared.append(f"{were(len(items) - len(kept), 'item')} left out of the distance matrix.")
    table = _table(
        values, names, cast, reading, notes, has_header=matrix.names is not None, is_distances=True
    )
    roles = {name: cast.roles.get(name, "ignored") for name in [*titles, *items, *cast.roles]}
    return Assembled(table, roles, text_frame(hidden, len(kept)))


def _table(
    values: Floats,
    names: list[str],
    cast: Cast,
    reading: Reading,
    notes: Notes,
    *,
    has_header: bool,
    is_distances: bool = False,
) -> Table:
    labels, groups = label_frame(cast, len(values)), group_frame(cast, len(values), reading)
    notes.shared += remark_on_spellings(groups)
    return Table(values, names, labels, groups, dates_of(cast, notes), has_header, is_distances, notes.shared)


def _texts(frame: Frame, places: list[int]) -> list[Strings]:
    texts, height = [], frame.height
    step = max(_CELLS_AT_ONCE // height, 1)
    for start in range(0, len(places), step):
        columns = np.array(places[start : start + step])
        cells = frame.grid.text(np.arange(height), columns[:, None])
        texts += [cells.slice(at * height, height) for at in range(len(columns))]
    return texts


def _numbers(column: Column) -> Floats:
    if column.values is None:
        raise Unreadable(
            f"Column {quoted(column.name)} holds text, not numbers, so it cannot be a variable. "
            "Make it a group."
        )
    return column.values


def _refuse_text(frame: Frame, forced: Mask) -> None:
    grid = frame.grid.take(None, np.flatnonzero(forced))
    wordy = grid.words > grid.numbers
    if wordy.any():
        at = int(wordy.argmax())
        row = int(np.argmax(grid.kinds[:, at] & WORD))
        raise Unreadable(
            f"Column {quoted(frame.names[np.flatnonzero(forced)[at]])} holds text, such as "
            f"{quoted(grid.cell(row, at))} in {grid.place(row)}, not numbers, so it cannot be a variable. "
            "Make it a label or a group or, if that text stands for a missing value, "
            "add it to the missing codes."
        )


def _refuse_without_variation(
    frame: Frame, contents: Contents, names: list[str], low: Floats, high: Floats, min_samples: int
) -> None:
    if not np.isfinite(low).any():
        if not names and (
            contents.measured.any() or any(c.values is not None for c in contents.others.values())
        ):
            raise Unreadable(
                "No numeric column is left as a variable: each is an id, a date, a group or ignored. "
                "Give at least one the role “variable”."
            )
        advice = "Check the separator and the header rows, or write the values as numbers."
        if len(frame.names) == 1 and frame.grid.line(0).count(",") + frame.grid.line(0).count(";") > 1:
            advice = "Each row seems to be in one cell: split it with the spreadsheet's Text to Columns."
        raise Unreadable(
            f"There is no numeric column: {frame.grid.place(0)} reads {quoted(frame.grid.line(0))}, "
            f"in {counted(len(frame.names), 'column')}. {advice}"
        )
    if min_samples > 1 and not (high > low).any():
        raise Unreadable(
            f"Every numeric column ({named(names)}) is constant, so there is no variation to analyse. "
            "Add a column whose values differ between samples."
        )
