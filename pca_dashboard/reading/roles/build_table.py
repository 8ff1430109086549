"""Making the finished table from a frame and its columns' roles."""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import count, listing, quote_list, quoted
from pca_dashboard.notices import note
from pca_dashboard.reading.arrays import Floats, Mask, Strings, matches
from pca_dashboard.reading.cells.numbers import WORD
from pca_dashboard.reading.cells.spelling import plain_spelling
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles import column_warnings
from pca_dashboard.reading.roles.assign_roles import Assignment, assign_roles
from pca_dashboard.reading.roles.column_types import EXAMINED, Column, Contents, take_columns
from pca_dashboard.reading.roles.default_roles import group_text
from pca_dashboard.reading.roles.percentages import read_percentages
from pca_dashboard.reading.roles.sample_sheet import SheetReader
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import Reading, ReadingReport, Role, Table

# A numeric group is a measured outcome, rather than a set of classes, if it has decimals, more than
# `_MOST_CODES` values, or more than `_MOST_UNSHARED` values of which no two samples share one.
_MOST_CODES = 20
_MOST_UNSHARED = 4
# pandas is slow with many short columns. More columns than this, with fewer rows than this, become one block.
_MANY_COLUMNS = 1000
_FEW_ROWS = 100
# A text column holds measurements that could not be read, such as "1.2 ± 0.1 sd", if more than this share of
# its first cells opens with a number.
_OPENS_WITH_NUMBER = 0.5
_FIRST_CELLS = 200
_LISTED_SPELLINGS = 3  # the number of merged spellings that a note lists


def build_table(
    frame: Frame,
    contents: Contents,
    headers: list[Column],
    sheet: SheetReader | None,
    score: Callable[[list[Column]], list[Column]],
    reading: Reading,
    min_samples: int,
    log: ReadingLog,
) -> tuple[Table, ReadingReport]:
    """Give the columns their roles, and return the table and the report for its owner.

    `headers` are the columns that a swap made of the header rows. `score` scores the answers in those, and in
    the sample sheet's columns, where they are variables. Raise `Unreadable` if nothing is left to analyse.
    """
    roles: dict[str, Role] = {column.name: "ignored" for column in headers}
    for name, measured in zip(frame.names, contents.measured.tolist(), strict=True):
        roles[name] = "variable" if measured else "ignored"
    moved = np.flatnonzero([reading.roles.get(name) in ("label", "group") for name in frame.names])
    columns = [*headers, *contents.others.values()]
    assigned = assign_roles(roles, columns, take_columns(frame, contents, moved), sheet, reading, log)
    chosen = np.array([assigned.roles[name] == "variable" for name in frame.names], bool)
    _refuse_text(frame, chosen & ~contents.measured)
    percent_units = read_percentages(frame, chosen, log)
    names = list(compress(frame.names, chosen))
    pa.default_memory_pool().release_unused()  # the copy below is the peak of a reading's memory
    values = frame.grid.values if chosen.all() else frame.grid.values.compress(chosen, axis=1)
    outside = assigned.columns.keys() - set(frame.names)  # these come from header rows or the sample sheet
    if added := [name for name, role in assigned.roles.items() if role == "variable" and name in outside]:
        further = score([assigned.columns[name] for name in added])
        values = np.column_stack([values, *map(_numbers, further)])
    values = np.ascontiguousarray(values)
    names += added
    low, high = (extremes[chosen] for extremes in frame.grid.extremes)
    if added:
        low, high = np.fmin.reduce(values, initial=np.nan), np.fmax.reduce(values, initial=np.nan)
    if names or not _is_of_categories(assigned):
        _refuse_without_variation(frame, contents, names, low, high, min_samples, log)
    elif (words := np.count_nonzero(~contents.measured)) > EXAMINED:
        raise Unreadable(
            f"A table of categories can have at most {EXAMINED} columns, and this one has {words:,}."
        )
    if chosen.any():
        log.share(*column_warnings.about_cells(frame, chosen, reading))
        column_warnings.about_decimal_mark(frame, chosen, reading, log)
        log.share(*column_warnings.about_repeated_names(frame, chosen))
    log.tell_owner(*column_warnings.about_mixed_columns(frame, contents, reading))

    texts = {name: column.cells for name, column in assigned.columns.items()}
    rest = np.flatnonzero(~chosen & [name not in texts for name in frame.names])
    texts |= zip([frame.names[at] for at in rest], frame.grid.column_texts(rest), strict=True)
    ignored = {name: texts[name] for name, role in assigned.roles.items() if role == "ignored"}
    described = {
        name: text for name, text in frame.descriptions.items() if assigned.roles.get(name) == "variable"
    }
    table = label_table(values, names, assigned, reading, log)
    table = replace(table, has_header=any(frame.typed), descriptions=described, percent_units=percent_units)
    hidden = text_frame(ignored, frame.height)
    return table, ReadingReport(reading, [], assigned.roles, hidden, log.private, log.questions)


def label_table(
    values: Floats, names: list[str], assigned: Assignment, reading: Reading, log: ReadingLog
) -> Table:
    """Return a table of these variables, with the labels, groups and dates that go with them."""
    labels = text_frame({column.name: column.cells for column in assigned.labels}, len(values))
    groups = pd.DataFrame({c.name: _group(c, reading, log) for c in assigned.groups}, index=labels.index)
    times = None
    if dated := [(column.name, column.dates) for column in assigned.labels if column.dates]:
        name, dates = dated[0]
        log.share(*column_warnings.about_dates(name, dates))
        times = dates.times
    return Table(values, names, labels, groups, times, notices=log.shared)


def text_frame(columns: dict[str, Strings], height: int) -> pd.DataFrame:
    """Return the columns as a data frame of text, which has `height` rows even without any column."""
    if len(columns) > _MANY_COLUMNS and height < _FEW_ROWS:
        cells = pa.concat_arrays(list(columns.values())).to_numpy(zero_copy_only=False)
        return pd.DataFrame(cells.reshape(len(columns), height).T, columns=list(columns), dtype=object)
    return pd.DataFrame({name: pd.array(c, "str") for name, c in columns.items()}, pd.RangeIndex(height))


def _group(column: Column, reading: Reading, log: ReadingLog) -> pd.api.extensions.ExtensionArray | Floats:
    """Return a group's levels as text, with "" where one is missing, or its numbers if it is an outcome."""
    if column.values is None:
        cells = group_text(column.cells, reading.missing_codes)
        if reading.spellings != "keep":
            cells = _merge_spellings(column.name, cells, log)
        return pd.array(cells, "str")
    given = np.isfinite(column.values)
    levels, first, codes = np.unique(column.values[given], return_index=True, return_inverse=True)
    if column.content in ("measurement", "annotation") and (
        len(levels) > _MOST_CODES or (levels % 1 != 0).any() or _MOST_UNSHARED < len(levels) == given.sum()
    ):
        return column.values.copy()
    # 1 and 1.0 are one class, spelled as it was the first time.
    rows = np.arange(len(given))
    rows[given] = rows[given][first][codes]
    return pd.array(pc.if_else(given, column.cells.take(rows), ""), "str")


def _merge_spellings(name: str, cells: Strings, log: ReadingLog) -> Strings:
    """Return the cells with each level in its commonest spelling, so that "Male" and "male." are one."""
    typed, counts = pc.value_counts(cells).flatten()
    typed = typed.take(np.argsort(-counts.to_numpy(), kind="stable"))
    plain = plain_spelling(typed)
    merged = typed.take(pc.index_in(plain, plain))
    if not len(others := np.flatnonzero(pc.not_equal(typed, merged))):
        return cells
    pairs = (f"{quoted(typed[at].as_py())} as {quoted(merged[at].as_py())}" for at in others)
    wording = "Spellings of one group of {column} were merged: {spellings}."
    log.share(
        note(
            "spellings_merged",
            wording,
            column=quoted(name),
            spellings=listing(pairs, len(others), _LISTED_SPELLINGS),
        )
    )
    log.used["spellings"] = "merge"
    return merged.take(pc.index_in(cells, typed))


def _numbers(column: Column) -> Floats:
    """Return a column's numbers, or raise `Unreadable` if it holds text."""
    if column.values is None:
        raise Unreadable(
            f"Column {quoted(column.name)} holds text, not numbers, so it cannot be a variable. "
            "Make it a group, which can take part as a category."
        )
    return column.values


def _refuse_text(frame: Frame, forced: Mask) -> None:
    """Raise `Unreadable` if any of the columns that were `forced` to be variables holds mostly words."""
    grid = frame.grid.take(None, np.flatnonzero(forced))
    wordy = grid.words > grid.numbers
    if wordy.any():
        at = int(wordy.argmax())
        row = int(np.argmax(grid.kinds[:, at] & WORD))
        raise Unreadable(
            f"Column {quoted(frame.names[np.flatnonzero(forced)[at]])} holds text, such as "
            f"{quoted(grid.cell(row, at))} in {grid.place(row)}, not numbers, so it cannot be a variable. "
            "Make it a group, which can take part as a category; or, if that text stands for a missing "
            "value, add it to the missing codes."
        )


def _is_of_categories(assigned: Assignment) -> bool:
    """Return True if the groups are the table itself, and not a few beside unreadable measurements."""
    ignored = (one for name, one in assigned.columns.items() if assigned.roles[name] == "ignored")
    unread = sum(
        one.content == "text"
        and matches(one.cells[:_FIRST_CELLS], r"[^\pL]?\d.*").mean() > _OPENS_WITH_NUMBER
        for one in ignored
    )
    return len(assigned.groups) > max(unread, 1)


def _refuse_without_variation(
    frame: Frame,
    contents: Contents,
    names: list[str],
    low: Floats,
    high: Floats,
    min_samples: int,
    log: ReadingLog,
) -> None:
    """Raise `Unreadable`, with the likeliest cause, if no variable has values or none varies.

    `low` and `high` are the variables' extremes.
    """
    if not np.isfinite(low).any():
        if scale := next((one for one in log.choices.scales if not one.scored), None):
            raise Unreadable(
                f"There is no numeric variable: the answers are {quote_list(list(scale.scores))}. "
                "Give each a score on the Data tab."
            )
        numeric = contents.measured.any() or any(c.values is not None for c in contents.others.values())
        if numeric and not names:
            raise Unreadable(
                "No numeric column is left as a variable: each is an id, a date, a group or ignored. "
                "Give at least one the role “variable”."
            )
        advice = (
            "Check the separator and the header rows, or write the values as numbers. A table of categories "
            "needs two or more columns whose answers repeat."
        )
        if len(frame.names) == 1 and frame.grid.line(0).count(",") + frame.grid.line(0).count(";") > 1:
            advice = "Each row seems to be in one cell: split it with the spreadsheet's Text to Columns."
        raise Unreadable(
            f"There is no numeric column: {frame.grid.place(0)} reads {quoted(frame.grid.line(0))}, "
            f"in {count(len(frame.names), 'column')}. {advice}"
        )
    if min_samples > 1 and not (high > low).any():
        raise Unreadable(
            f"Every numeric column ({quote_list(names)}) is constant, so there is no variation to analyse. "
            "Add a column whose values differ between samples."
        )
