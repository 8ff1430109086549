"""Notes on how the variables' cells were read, and on variables that may be something else."""

import re

import numpy as np

from pca_data.reading.cells import vocabulary
from pca_data.reading.cells.grid import Grid
from pca_data.reading.cells.numbers import (
    ACCOUNTING,
    AMBIGUOUS,
    GROUPED,
    MISSING,
    OTHER_MARK,
    UNIT,
    WORD,
    Floats,
    Indices,
    Mask,
)
from pca_data.reading.notes import SHOWN, counted, listed, named, quoted, were
from pca_data.reading.roles.column_types import EXAMINED, Contents, is_counter
from pca_data.reading.structure.frame import Frame
from pca_data.table import Reading

_SENTINELS = (-99.0, -999.0, -9999.0, -99999.0, -99.9, -99.99, -999.9, -999.25, 999.0, 9999.0, 99999.0)


def settle_marks(grid: Grid) -> None:
    """In a column with the other decimal mark, such as 1,5 in a file of points, 1,234 is not a thousand."""
    if grid.kinds.size and np.bitwise_or.reduce(grid.kinds, axis=None) & OTHER_MARK:
        other, ambiguous = grid.count(OTHER_MARK), grid.count(AMBIGUOUS)
        columns = (other > 0) & (20 * other >= ambiguous) & (grid.count(GROUPED) == 0)
        cells = grid.has(AMBIGUOUS) & columns
        grid.values[cells] /= 1000
        grid.kinds[cells] ^= AMBIGUOUS | OTHER_MARK


def remark_on_cells(frame: Frame, variables: Mask, reading: Reading) -> list[str]:
    grid = frame.grid
    by_column = np.bitwise_or.reduce(grid.kinds, axis=0) * variables
    notes = []

    def find(kind: int, most: int = SHOWN) -> tuple[int, Indices, Indices]:
        cells = grid.has(kind) & variables
        top = np.flatnonzero(cells.any(axis=1))[:most]
        rows, columns = np.nonzero(cells[top])
        return int(np.count_nonzero(cells)), top[rows[:most]], columns[:most]

    def example(kind: int) -> str:
        _, (row,), (column,) = find(kind, 1)
        value = grid.values[row, column]
        return f"{quoted(grid.cell(row, column))} in {quoted(frame.names[column])} is {value:.12g}"

    if (by_column & WORD).any():
        count, rows, columns = find(WORD)
        cells = zip(grid.text(rows, columns).to_pylist(), rows, columns, strict=True)
        places = (
            f"{quoted(text)} in {quoted(frame.names[column])} ({grid.place(row)})"
            for text, row, column in cells
        )
        notes.append(
            f"{were(count, 'cell', 'without a usable number')} read as missing: {listed(places, count)}."
        )
    if (by_column & MISSING).any():
        count, rows, columns = find(MISSING, 200)
        marks = list(dict.fromkeys(grid.text(rows, columns).to_pylist()))
        where = named([frame.names[at] for at in np.flatnonzero(by_column & MISSING).tolist()])
        notes.append(f"{were(count, 'cell', f'marked {named(marks, 5)}')} read as missing, in {where}.")
    if (by_column & UNIT).any():
        notes.append(f"Units and signs such as % were dropped from numbers: {example(UNIT)}.")
    if (by_column & ACCOUNTING).any():
        notes.append(f"Accountants' marks were read as minus signs: {example(ACCOUNTING)}.")
    if (by_column & OTHER_MARK).any():
        notes.append(
            f"Some numbers have the other decimal mark, and were read with it: {example(OTHER_MARK)}."
        )
    if (by_column & AMBIGUOUS).any():
        notes.append(
            f"Thousands marks were found: {example(AMBIGUOUS)}. If that is wrong, change the decimal mark."
        )
    elif reading.separator != "," and (doubt := _doubtful_decimal(frame, variables, reading)):
        notes.append(
            f"The mark in {quoted(doubt)} was read as a decimal mark. If it groups thousands, "
            "change the decimal mark."
        )
    return notes


def _doubtful_decimal(frame: Frame, variables: Mask, reading: Reading) -> str | None:
    """An example, if every fraction near the top could as well be a whole number with a thousands mark."""
    if reading.separator is None:
        return None
    rows, columns = np.nonzero((frame.grid.values[:200, :200] % 1 > 0) & variables[:200])
    cells = frame.grid.text(rows[:500], columns[:500]).to_pylist()
    return (
        cells[0] if cells and all(re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", cell) for cell in cells) else None
    )


def remark_on_variables(
    frame: Frame, places: Indices, low: Floats, high: Floats, reading: Reading
) -> list[str]:
    """Doubtful variables stay variables, since only the owner can know. `low` and `high` follow `places`."""
    values, notes = frame.grid.values, []
    first, last = int(places[0]), int(places[-1])
    looked_at = range(len(places)) if len(places) <= EXAMINED else (0, len(places) - 1)
    ranges = {int(places[at]): (low[at], high[at]) for at in looked_at}
    # A role that the owner has set needs no remark.
    unsettled = [at for at in ranges if frame.names[at] not in reading.roles]
    few = [at for at in unsettled if ranges[at][1] - ranges[at][0] in range(1, 12)]
    if codes := [
        frame.names[at] for at in few if _is_class_code(values[:, at], frame.typed[at], at in (first, last))
    ]:
        notes.append(
            f"{named(codes)} may be a class code rather than a measurement. If so, give it the role “group”."
        )
    if first in unsettled and frame.height >= 5 and is_counter(values[:, first]):
        notes.append(
            f"{quoted(frame.names[first])} counts the rows, but is used as a variable. "
            "If it is no measurement, make it a label."
        )
    elif first == 0 and not frame.typed[0] and first in unsettled and _may_be_id(values[:, 0]):
        notes.append(
            f"{quoted(frame.names[0])} may be an id rather than a measurement. If so, make it a label."
        )
    extremes = [(at, value) for at, ends in ranges.items() for value in ends if value in _SENTINELS]
    if sentinel := next(((at, value) for at, value in extremes if _stands_alone(values[:, at], value)), None):
        notes.append(
            f"{quoted(frame.names[sentinel[0]])} holds {sentinel[1]:g}, far from its other values. "
            "If that stands for a missing value, add it to the missing codes."
        )
    renamed = [
        frame.names[at] for at in places.tolist() if frame.typed[at] and frame.typed[at] != frame.names[at]
    ]
    if renamed:
        notes.append(f"{counted(len(renamed), 'repeated name')} got a number: {named(renamed)}.")
    return notes


def remark_on_mixed(frame: Frame, contents: Contents, reading: Reading) -> list[str]:
    """For the owner: columns with many numbers that were taken for text."""
    numbers, words = frame.grid.numbers, frame.grid.words
    texts = [(at, column) for at, column in contents.others.items() if column.content == "text" and at]
    mixed = [column.name for at, column in texts if column.values is None and words[at] < 2 * numbers[at]]
    if not (mixed := [name for name in mixed if name not in reading.roles and name not in reading.ignore]):
        return []
    return [
        f"Not used as a variable, for mixing numbers with text or with different units: {named(mixed)}. "
        "Correct the cells, or add any word that stands for a missing value to the missing codes."
    ]


def _may_be_id(values: Floats) -> bool:
    top = values[:1000]
    return (
        len(top) >= 20 and top.min() >= 1000 and not (top % 1).any() and len(np.unique(top)) > 0.9 * len(top)
    )


def _stands_alone(values: Floats, extreme: float) -> bool:
    return bool(0 < np.fmax.reduce(np.abs(values[values != extreme]), initial=0) < abs(extreme) / 2)


def _is_class_code(values: Floats, name: str, at_edge: bool) -> bool:
    if len(values) < 8 or (values % 1 > 0).any() or 3 * len(np.unique(values)) > len(values):
        return False
    return bool(
        re.fullmatch(vocabulary.CLASS, vocabulary.plain_name(name))
        or (at_edge and (np.diff(values) >= 0).all())
    )
