"""Notes on how the variables' cells were read, and on variables that may be something else."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from pca_core.inference.checks import class_codes
from pca_dashboard.messages import listing, plural, quote_list, quoted
from pca_dashboard.notices import Notice, note, question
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
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles.column_types import EXAMINED, Contents, is_counter
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import Reading, Table

_CITED_CELLS = 3  # the number of unusable cells that a note cites
_LISTED_MARKS = 5  # the number of marks for missing values that a note lists
_SEARCHED_MARKS = 200  # the number of missing cells whose marks are collected for a note
_SEARCHED_TEXT_COLUMNS = 20  # the number of labels, and of groups, that are searched for lost letters
# Doubtful marks, as in 1.234, are looked for in this many rows and columns, and this many cells are examined.
_MARK_CORNER = 200
_MARK_CELLS = 500
# A variable may be a class code, such as 1, 2 or 3, if its extremes are a whole number in this range apart.
_CODE_SPANS = range(1, 12)
_SHORTEST_COUNT = 5  # 1, 2, 3… over this many rows gets a note that it may only count them
# A first column without a name may hold ids if it has at least `_ID_ROWS` whole numbers, none below
# `_LOWEST_ID`, and more than `_DISTINCT_IDS` of them are distinct. Only its first `_SEARCHED_IDS` cells are
# looked at.
_ID_ROWS = 20
_LOWEST_ID = 1000
_DISTINCT_IDS = 0.9
_SEARCHED_IDS = 1000
# A text column that has fewer than this many words for each number was probably meant as a variable.
_WORDS_PER_NUMBER = 2
# One of `_SENTINELS` is far from a variable's other values if it is more than this many times as large as
# any.
_TIMES_LARGER = 2

# Numbers that instruments and people customarily write for a missing value.
_SENTINELS = (-99.0, -999.0, -9999.0, -99999.0, -99.9, -99.99, -999.9, -999.25, 999.0, 9999.0, 99999.0)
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


def about_variables(
    frame: Frame, variables: Mask, values: Floats, low: Floats, high: Floats, reading: Reading
) -> Iterator[Notice]:
    """Yield notes on variables that may be something else, such as a class code or an id.

    They stay variables, since only the owner can know. `variables` marks their columns in the frame. `values`
    holds only the variables, and `low` and `high` are their extremes.
    """
    names = list(compress(frame.names, variables))
    typed = list(compress(frame.typed, variables))
    looked_at = range(len(names)) if len(names) <= EXAMINED else (0, len(names) - 1)
    # A role that the owner has set needs no warning. Most tables have no variable with few whole values.
    few = [at for at in looked_at if names[at] not in reading.roles and high[at] - low[at] in _CODE_SPANS]
    called = [at for at in few if is_called(typed[at], CLASS)]
    if few and (codes := quote_list([names[at] for at in class_codes(values, named=called) if at in few])):
        wording = "{columns} may be a class code rather than a measurement. If so, give it the role “group”."
        yield note("may_be_class_code", wording, columns=codes)
    if names[0] not in reading.roles:
        if frame.height >= _SHORTEST_COUNT and is_counter(values[:, 0]):
            wording = (
                "{column} counts the rows, but is used as a variable. If it is no measurement, make it a "
                "label."
            )
            yield note("counts_the_rows", wording, column=quoted(names[0]))
        elif variables[0] and not typed[0] and _may_be_id(values[:, 0]):
            wording = "{column} may be an id rather than a measurement. If so, make it a label."
            yield note("may_be_id", wording, column=quoted(names[0]))
    extremes = [(at, value) for at in looked_at for value in (low[at], high[at]) if value in _SENTINELS]
    if sentinel := next(((at, value) for at, value in extremes if _stands_alone(values[:, at], value)), None):
        yield note(
            "may_be_missing_code",
            "{column} holds {value:g}, far from its other values. If that stands for a missing value, add it "
            "to the missing codes.",
            column=quoted(names[sentinel[0]]),
            value=float(sentinel[1]),
        )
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


def _may_be_id(values: Floats) -> bool:
    """Return True if the values are many large whole numbers, nearly all distinct."""
    top = values[:_SEARCHED_IDS]
    are_large_and_whole = len(top) >= _ID_ROWS and top.min() >= _LOWEST_ID and not (top % 1).any()
    return are_large_and_whole and len(set(top)) > _DISTINCT_IDS * len(top)


def _stands_alone(values: Floats, extreme: float) -> bool:
    """Return True if an extreme value is far larger in size than all the others."""
    return bool(
        0 < np.fmax.reduce(np.abs(values[values != extreme]), initial=0) < abs(extreme) / _TIMES_LARGER
    )
