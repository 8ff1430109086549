"""Notes on how the columns' cells and names were read."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from pca_dashboard.messages import listing, plural, quote_list, quoted
from pca_dashboard.notices import Notice, note, question
from pca_dashboard.reading.arrays import Indices, Mask, matches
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
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles.column_types import Contents
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import Reading, Table

_CITED_CELLS = 3  # the number of unusable cells that a note cites
_LISTED_MARKS = 5  # the number of marks for missing values that a note lists
_SEARCHED_MARKS = 200  # the number of missing cells whose marks are collected for a note
_SEARCHED_TEXT_COLUMNS = 20  # the number of labels, and of groups, that are searched for lost letters
# Doubtful marks, as in 1.234, are looked for in this many rows and columns, and this many cells are examined.
_MARK_CORNER = 200
_MARK_CELLS = 500
# A text column that has fewer than this many words for each number was probably meant as a variable.
_WORDS_PER_NUMBER = 2

# For each kind of cell that is converted, the kind of its note and the wording, which cites one such cell.
_CONVERSIONS = {
    UNIT: (
        "units_dropped",
        "Units and signs such as % were dropped from numbers: {cell} in {column} is {value}.",
    ),
    FLAG: ("flags_dropped", "Flags after numbers were dropped: {cell} in {column} is {value}."),
    SIZE: ("sizes_multiplied", "Sizes such as K and M were multiplied out: {cell} in {column} is {value}."),
    TIME: ("times_in_seconds", "Times and durations were read in seconds: {cell} in {column} is {value}."),
    ACCOUNTING: (
        "accounting_marks",
        "Accountants' marks were read as minus signs: {cell} in {column} is {value}.",
    ),
    OTHER_MARK: (
        "other_decimal_mark",
        "Some numbers have the other decimal mark, and were read with it: {cell} in {column} is {value}.",
    ),
    AMBIGUOUS: (
        "thousands_marks",
        "Thousands marks were found: {cell} in {column} is {value}. If that is wrong, change the decimal "
        "mark.",
    ),
}
_DATE_ORDERS = {
    "year first": "The dates in {column} can be read in more than one way, and were read year first.",
    "day first": "The dates in {column} can be read in more than one way, and were read day first.",
    "month first": "The dates in {column} can be read in more than one way, and were read month first.",
}


def about_cells(frame: Frame, variables: Mask, reading: Reading) -> Iterator[Notice]:
    """Yield a note for each way in which cells of the variables were converted or read as missing."""
    grid = frame.grid
    by_column = np.bitwise_or.reduce(grid.kinds, axis=0) * variables

    def find(kind: int, most: int, among: Mask = variables) -> tuple[int, Indices, Indices]:
        """Return the number of cells of a kind, and the rows and columns of the first `most` of them."""
        cells = grid.has(kind) & among
        top = np.flatnonzero(cells.any(axis=1))[:most]
        rows, columns = np.nonzero(cells[top])
        return int(np.count_nonzero(cells)), top[rows[:most]], columns[:most]

    def cite(row: int, column: int) -> str:
        return f"{quoted(grid.cell(row, column))} in {quoted(frame.names[column])}"

    def example(row: int, column: int) -> dict[str, str]:
        return {
            "cell": quoted(grid.cell(row, column)),
            "column": quoted(frame.names[column]),
            "value": f"{grid.values[row, column]:.12g}",
        }

    if (by_column & WORD).any():
        total, rows, columns = find(WORD, _CITED_CELLS)
        places = (f"{cite(row, at)} ({grid.place(row)})" for row, at in zip(rows, columns, strict=True))
        wording = plural(
            total,
            "{count} cell without a usable number was read as missing: {cells}.",
            "{count:,} cells without a usable number were read as missing: {cells}.",
        )
        yield note("words_as_missing", wording, count=total, cells=listing(places, total))
    if (by_column & MISSING).any():
        total, rows, columns = find(MISSING, _SEARCHED_MARKS)
        marks = list(dict.fromkeys(grid.text(rows, columns).to_pylist()))
        where = quote_list([frame.names[at] for at in np.flatnonzero(by_column & MISSING).tolist()])
        wording = plural(
            total,
            "{count} cell marked {marks} was read as missing, in {columns}.",
            "{count:,} cells marked {marks} were read as missing, in {columns}.",
        )
        yield note(
            "marks_as_missing", wording, count=total, marks=quote_list(marks, _LISTED_MARKS), columns=where
        )
    if (by_column & LIMIT).any():
        total, rows, columns = find(LIMIT, 1, grid.has(NUMBER) & variables)
        wording = plural(
            total,
            "{count} value beyond a limit was replaced, by half the limit if below it and by the limit if "
            "above: {cell} in {column} is {value}.",
            "{count:,} values beyond a limit were replaced, by half the limit if below it and by the limit "
            "if above: {cell} in {column} is {value}.",
        )
        if total:
            yield note("limits_replaced", wording, count=total, **example(rows[0], columns[0]))
    for cell_kind, (kind, wording) in _CONVERSIONS.items():
        if (by_column & cell_kind).any():
            _, (row,), (column,) = find(cell_kind, 1)
            yield note(kind, wording, **example(row, column))


def about_decimal_mark(frame: Frame, variables: Mask, reading: Reading, log: ReadingLog) -> None:
    """Say how numbers such as 1.234 were read, if every mark near the top may also group thousands."""
    if reading.separator in (",", None):
        return
    top = frame.grid.top(_MARK_CORNER, np.flatnonzero(variables)[:_MARK_CORNER])
    rows, columns = np.nonzero((top.values % 1 > 0) | top.has(AMBIGUOUS))
    marked = top.text(rows[:_MARK_CELLS], columns[:_MARK_CELLS])
    if not len(marked) or not matches(marked, r"-?[1-9]\d{0,2}[.,]\d{3}").all():
        return
    example = marked[0].as_py()
    is_grouping = top.has(AMBIGUOUS).any()
    if not is_grouping:
        wording = (
            "The mark in {cell} was read as a decimal mark. If it groups thousands, change the decimal mark."
        )
        log.share(note("read_as_decimal_mark", wording, cell=quoted(example)))
    # A point is a decimal point, unless semicolons suggest a spreadsheet that writes decimal commas.
    if "," in example or reading.separator == ";":
        value = top.values[rows[0], columns[0]]
        other = value / 1000 if is_grouping else value * 1000
        wording = "{cell} is read as {value:.10g}. Is it {other:.10g}?"
        doubt = question(
            "decimal_mark", wording, cell=quoted(example), value=float(value), other=float(other)
        )
        other_mark = "," if reading.decimal == "." else "."
        log.ask("decimal", doubt.with_reading(f"Read it as {other:.10g}", decimal=other_mark))


def about_repeated_names(frame: Frame, variables: Mask) -> Iterator[Notice]:
    """Yield a note if any of the variables got a number, to tell it from another of its name."""
    names = compress(frame.names, variables)
    typed = compress(frame.typed, variables)
    if renamed := [name for name, own in zip(names, typed, strict=True) if own not in ("", name)]:
        wording = plural(
            len(renamed),
            "{count} repeated name got a number: {columns}.",
            "{count:,} repeated names got a number: {columns}.",
        )
        yield note("repeated_names", wording, count=len(renamed), columns=quote_list(renamed))


def about_mixed_columns(frame: Frame, contents: Contents, reading: Reading) -> Iterator[Notice]:
    """Yield a note, for the owner alone, if any columns with many numbers were taken for text."""
    numbers = frame.grid.numbers - frame.grid.count(LIMIT)
    words = frame.grid.words
    texts = [(at, column) for at, column in contents.others.items() if column.content == "text" and at]
    mixed = [
        column.name
        for at, column in texts
        if column.values is None and words[at] < _WORDS_PER_NUMBER * numbers[at]
    ]
    if mixed := [name for name in mixed if name not in reading.roles and name not in reading.ignore]:
        yield note(
            "mixed_columns",
            "Not used as a variable, for mixing numbers with text, lists or different units: {columns}. "
            "Correct the cells, or add any word that stands for a missing value to the missing codes.",
            columns=quote_list(mixed),
        )


def about_dates(name: str, dates: Dates) -> Iterator[Notice]:
    """Yield a note if the order of day and month in a column of dates is unknown or was guessed."""
    if dates.times is None:
        yield note(
            "dates_unordered",
            "The dates in {column} could have the day or the month first, so they only label the samples and "
            "do not order them. Write them as 2024-01-31 to settle it.",
            column=quoted(name),
        )
    elif dates.guess:
        yield note("date_order_guessed", _DATE_ORDERS[dates.guess], column=quoted(name))


def about_lost_letters(table: Table, encoding: str) -> Iterator[Notice]:
    """Yield a note if any name, label or level has letters that the encoding could not decode."""
    columns = [
        frame[name]
        for frame in (table.labels, table.groups)
        for name in frame.columns[:_SEARCHED_TEXT_COLUMNS]
    ]
    lost = (c.str.contains("\ufffd", regex=False).any() for c in columns if c.dtype != float)
    if "\ufffd" in "".join(table.variables) or any(lost):
        wording = "Some letters could not be read as {encoding} and show as \ufffd. Try another encoding."
        yield note("lost_letters", wording, encoding=encoding)
