"""Notes on how the variables' cells were read, and on variables that may be something else."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from pca_core.inference.checks import class_codes
from pca_dashboard.messages import count, listing, quote_list, quoted, were
from pca_dashboard.reading.arrays import Floats, Indices, Mask, matches
from pca_dashboard.reading.cells.dates import Dates
from pca_dashboard.reading.cells.numbers import (
    ACCOUNTING,
    AMBIGUOUS,
    FLAG,
    LIMIT,
    MISSING,
    NUMBER,
    OTHER_MARK,
    SIZE,
    TIME,
    UNIT,
    WORD,
)
from pca_dashboard.reading.cells.vocabulary import CLASS, is_called
from pca_dashboard.reading.notes import Notes
from pca_dashboard.reading.roles.column_types import EXAMINED, Contents, is_counter
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import Reading, Table

_SENTINELS = (-99.0, -999.0, -9999.0, -99999.0, -99.9, -99.99, -999.9, -999.25, 999.0, 9999.0, 99999.0)
_CONVERSIONS = {
    UNIT: "Units and signs such as % were dropped from numbers: {}.",
    FLAG: "Flags after numbers were dropped: {}.",
    SIZE: "Sizes such as K and M were multiplied out: {}.",
    TIME: "Times and durations were read in seconds: {}.",
    ACCOUNTING: "Accountants' marks were read as minus signs: {}.",
    OTHER_MARK: "Some numbers have the other decimal mark, and were read with it: {}.",
    AMBIGUOUS: "Thousands marks were found: {}. If that is wrong, change the decimal mark.",
}


def about_cells(frame: Frame, variables: Mask, reading: Reading) -> Iterator[str]:
    grid = frame.grid
    by_column = np.bitwise_or.reduce(grid.kinds, axis=0) * variables

    def find(kind: int, most: int, among: Mask = variables) -> tuple[int, Indices, Indices]:
        cells = grid.has(kind) & among
        top = np.flatnonzero(cells.any(axis=1))[:most]
        rows, columns = np.nonzero(cells[top])
        return int(np.count_nonzero(cells)), top[rows[:most]], columns[:most]

    def cite(row: int, column: int) -> str:
        return f"{quoted(grid.cell(row, column))} in {quoted(frame.names[column])}"

    if (by_column & WORD).any():
        total, rows, columns = find(WORD, 3)
        places = (f"{cite(row, at)} ({grid.place(row)})" for row, at in zip(rows, columns, strict=True))
        yield f"{were(total, 'cell', 'without a usable number')} read as missing: {listing(places, total)}."
    if (by_column & MISSING).any():
        total, rows, columns = find(MISSING, 200)
        marks = list(dict.fromkeys(grid.text(rows, columns).to_pylist()))
        where = quote_list([frame.names[at] for at in np.flatnonzero(by_column & MISSING).tolist()])
        yield f"{were(total, 'cell', f'marked {quote_list(marks, 5)}')} read as missing, in {where}."
    if (by_column & LIMIT).any():
        total, rows, columns = find(LIMIT, 1, grid.has(NUMBER) & variables)
        for row, column in zip(rows, columns, strict=True):
            yield (
                f"{were(total, 'value', 'beyond a limit')} replaced, by half the limit if below it "
                f"and by the limit if above: {cite(row, column)} is {grid.values[row, column]:.12g}."
            )
    for kind, note in _CONVERSIONS.items():
        if (by_column & kind).any():
            _, (row,), (column,) = find(kind, 1)
            yield note.format(f"{cite(row, column)} is {grid.values[row, column]:.12g}")


def about_decimal_mark(frame: Frame, variables: Mask, reading: Reading, notes: Notes) -> None:
    """Where every mark near the top may be a decimal mark or may group thousands."""
    if reading.separator in (",", None):
        return
    top = frame.grid.top(200, np.flatnonzero(variables)[:200])
    rows, columns = np.nonzero((top.values % 1 > 0) | top.has(AMBIGUOUS))
    marked = top.text(rows[:500], columns[:500])
    if not len(marked) or not matches(marked, r"-?[1-9]\d{0,2}[.,]\d{3}").all():
        return
    example, is_grouping = marked[0].as_py(), top.has(AMBIGUOUS).any()
    if not is_grouping:
        notes.shared.append(
            f"The mark in {quoted(example)} was read as a decimal mark. "
            "If it groups thousands, change the decimal mark."
        )
    # A point is a decimal point, unless semicolons suggest a spreadsheet that writes decimal commas.
    if "," in example or reading.separator == ";":
        value = top.values[rows[0], columns[0]]
        other = value / 1000 if is_grouping else value * 1000
        text = f"{quoted(example)} is read as {value:.10g}. Is it {other:.10g}?"
        notes.ask("decimal", text, f"Read it as {other:.10g}", decimal="," if reading.decimal == "." else ".")


def about_variables(
    frame: Frame, variables: Mask, values: Floats, low: Floats, high: Floats, reading: Reading
) -> Iterator[str]:
    """Doubtful variables stay variables, since only the owner can know. The arrays hold the variables."""
    names, typed = list(compress(frame.names, variables)), list(compress(frame.typed, variables))
    looked_at = range(len(names)) if len(names) <= EXAMINED else (0, len(names) - 1)
    # A role that the owner has set needs no warning. Most tables have no variable with few whole values.
    few = [at for at in looked_at if names[at] not in reading.roles and high[at] - low[at] in range(1, 12)]
    called = [at for at in few if is_called(typed[at], CLASS)]
    if few and (codes := quote_list([names[at] for at in class_codes(values, named=called) if at in few])):
        yield f"{codes} may be a class code rather than a measurement. If so, give it the role “group”."
    if names[0] not in reading.roles:
        if frame.height >= 5 and is_counter(values[:, 0]):
            yield (
                f"{quoted(names[0])} counts the rows, but is used as a variable. "
                "If it is no measurement, make it a label."
            )
        elif variables[0] and not typed[0] and _may_be_id(values[:, 0]):
            yield f"{quoted(names[0])} may be an id rather than a measurement. If so, make it a label."
    extremes = [(at, value) for at in looked_at for value in (low[at], high[at]) if value in _SENTINELS]
    if sentinel := next(((at, value) for at, value in extremes if _stands_alone(values[:, at], value)), None):
        yield (
            f"{quoted(names[sentinel[0]])} holds {sentinel[1]:g}, far from its other values. "
            "If that stands for a missing value, add it to the missing codes."
        )
    if renamed := [name for name, own in zip(names, typed, strict=True) if own not in ("", name)]:
        yield f"{count(len(renamed), 'repeated name')} got a number: {quote_list(renamed)}."


def about_mixed_columns(frame: Frame, contents: Contents, reading: Reading) -> Iterator[str]:
    """For the owner: columns with many numbers that were taken for text."""
    numbers, words = frame.grid.numbers - frame.grid.count(LIMIT), frame.grid.words
    texts = [(at, column) for at, column in contents.others.items() if column.content == "text" and at]
    mixed = [column.name for at, column in texts if column.values is None and words[at] < 2 * numbers[at]]
    if mixed := [name for name in mixed if name not in reading.roles and name not in reading.ignore]:
        yield (
            "Not used as a variable, for mixing numbers with text, lists or different units: "
            f"{quote_list(mixed)}. Correct the cells, or add any word that stands for a missing value "
            "to the missing codes."
        )


def about_dates(name: str, dates: Dates) -> Iterator[str]:
    if dates.times is None:
        yield (
            f"The dates in {quoted(name)} could have the day or the month first, so they only label the "
            "samples and do not order them. Write them as 2024-01-31 to settle it."
        )
    elif dates.guess:
        yield f"The dates in {quoted(name)} can be read in more than one way, and were read {dates.guess}."


def about_lost_letters(table: Table, encoding: str) -> Iterator[str]:
    columns = [frame[name] for frame in (table.labels, table.groups) for name in frame.columns[:20]]
    lost = (c.str.contains("\ufffd", regex=False).any() for c in columns if c.dtype != float)
    if "\ufffd" in "".join(table.variables) or any(lost):
        yield f"Some letters could not be read as {encoding} and show as \ufffd. Try another encoding."


def _may_be_id(values: Floats) -> bool:
    top = values[:1000]
    return len(top) >= 20 and top.min() >= 1000 and not (top % 1).any() and len(set(top)) > 0.9 * len(top)


def _stands_alone(values: Floats, extreme: float) -> bool:
    return bool(0 < np.fmax.reduce(np.abs(values[values != extreme]), initial=0) < abs(extreme) / 2)
