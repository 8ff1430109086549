"""Pivoting a long table, which has a row for each value."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.messages import plural, quote_list, quoted
from pca_dashboard.notices import note, question
from pca_dashboard.reading.arrays import Floats, Indices, Mask
from pca_dashboard.reading.cells import vocabulary
from pca_dashboard.reading.cells.detection_limits import substitute_limits
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import NUMBER
from pca_dashboard.reading.cells.spelling import plain_spelling
from pca_dashboard.reading.formats.refusals import check_shape
from pca_dashboard.reading.formats.sparseness import is_nearly_empty
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.shapes.long_columns import (
    WIDEST,
    LongColumns,
    TextCodes,
    combine,
    fill_down,
    find_long_columns,
    first_rows,
    text_codes,
)
from pca_dashboard.reading.shapes.repeats import Entries, choose_shown, pivot_with_repeats
from pca_dashboard.reading.structure.frame import Frame, unique_names
from pca_dashboard.table import Reading

# A list of species or sales leaves its zeros out. The owner is asked about that if more than this share of
# the cells has no row, and every value is positive.
_MANY_ABSENT = 0.1


def pivot_if_long(
    frame: Frame, reading: Reading, limits: Limits, score: Callable[[Frame], None], log: ReadingLog
) -> Frame:
    """Return a long table pivoted, and any other as it is.

    If the table has repeats to combine, `score` is first called to score its answers.
    """
    certain = reading.kind == "long" or bool(
        reading.sample_columns or reading.variable_columns or reading.value_columns
    )
    if reading.kind in ("table", "distances") or (reading.transpose and not certain):
        return frame
    log.choices.columns = frame.names[:WIDEST] if certain else []
    codes = cache(partial(text_codes, frame.grid))
    if not (found := find_long_columns(frame, codes, reading, certain=certain)):
        if certain:
            raise Unreadable(
                f"A long table has columns of samples, variables and values, and at most {WIDEST} in all. "
                "Choose those three, or read the file as an ordinary table."
            )
        return frame
    samples = [frame.names[at] for at in found.samples]
    variable, value = frame.names[found.variable], frame.names[found.value]
    layout = {"samples": quote_list(samples), "variables": quoted(variable), "values": quoted(value)}
    if found.verdict == "possible":
        wording = (
            "Each row is read as a sample. Is this a long table, with {samples} as samples, {variables} as "
            "variables and {values} as values?"
        )
        log.ask("kind", question("may_be_long", wording, **layout).with_reading("Pivot it", kind="long"))
        return frame
    log.choices.columns = frame.names
    log.used |= {
        "kind": "long",
        "sample_columns": tuple(samples),
        "variable_columns": (variable,),
        "value_columns": (value,),
    }
    log.share(note("pivoted", "The file has a row for each value, and was pivoted to a row for each sample."))
    wording = "Pivoted with {samples} as samples, {variables} as variables and {values} as values."
    log.tell_owner(note("pivoted_columns", wording, **layout))
    if found.verdict == "likely":
        wording = (
            "The table is pivoted, with {samples} as samples, {variables} as variables and {values} as "
            "values. Is each row a sample?"
        )
        doubt = question("may_not_be_long", wording, **layout)
        log.ask("kind", doubt.with_reading("Do not pivot it", kind="table"))
    return _pivot(frame, found, codes, reading, limits, score, log)


def _pivot(
    frame: Frame,
    found: LongColumns,
    codes: TextCodes,
    reading: Reading,
    limits: Limits,
    score: Callable[[Frame], None],
    log: ReadingLog,
) -> Frame:
    """Return a frame with a row for each sample: its descriptive columns, and then one for each variable."""
    grid = frame.grid
    keys = {at: fill_down(codes(at)) for at in (*found.samples, found.variable)}
    rows = np.flatnonzero(
        (keys[found.variable] >= 0) & np.any([keys[at] >= 0 for at in found.samples], axis=0)
    )
    if not len(rows):
        raise Unreadable("No row names both a sample and a variable. Choose other columns for them.")
    if n_left_out := frame.height - len(rows):
        wording = plural(
            n_left_out,
            "{count} row without a sample or a variable was left out.",
            "{count:,} rows without a sample or a variable were left out.",
        )
        log.share(note("unplaced_rows", wording, count=n_left_out))
    parts = _merge_spellings(grid, keys.copy())
    variables, names = _variables(frame, rows, parts.pop(found.variable), found, keys[found.variable])
    samples = combine(*(part[rows] for part in parts.values()))
    carried = _carried_columns(frame, found, codes, rows, samples, log)
    height, width = int(samples.max()) + 1, len(carried) + len(names)
    _refuse_nearly_empty(height, len(names), len(rows), reading)
    check_shape(height, width, limits)

    column = grid.take(rows, np.array([found.value]))
    substitute_limits(column, reading.decimal or ".", variables)
    grid.write(rows, found.value, column.values[:, 0], column.kinds[:, 0])
    entries = Entries(rows, column, samples, len(carried) + variables)
    shown = choose_shown(entries, log)
    cell_rows = np.full((height, width), -1)
    cell_rows[:, : len(carried)] = np.column_stack(list(carried.values()))
    cell_rows[entries.down[shown], entries.across[shown]] = rows[shown]
    typed = [*(frame.typed[at] for at in carried), *names]
    meanings = {name: frame.meanings[name] for name in typed[: len(carried)] if name in frame.meanings}

    def gather(cell_rows: Indices) -> Frame:
        wide = grid.gather(cell_rows, np.array([*carried, *[found.value] * len(names)]))
        return Frame(wide, unique_names(typed), typed, [typed], len(typed), meanings=meanings)

    if len(shown) == len(rows):
        pivoted = gather(cell_rows)
    else:
        pivoted = pivot_with_repeats(entries, codes(found.value)[rows], shown, cell_rows, gather, score, log)
    _fill_absent(pivoted.grid, (cell_rows < 0) & (np.arange(width) >= len(carried)), column.values, log)
    return pivoted


def _refuse_nearly_empty(samples: int, variables: int, values: int, reading: Reading) -> None:
    """Raise `Unreadable` if the pivoted table would be nearly empty, before it takes any memory.

    If absent values are read as zeros, the table is not empty.
    """
    if reading.absent != "zero" and is_nearly_empty(samples * variables, values):
        raise Unreadable(
            f"Pivoted, the table would have {samples:,} samples and {variables:,} variables, but only "
            f"{values:,} values, so it would be over 99% empty. Choose other columns for the samples and "
            "variables, read values without a row as zero, or read the file as an ordinary table."
        )


def _carried_columns(
    frame: Frame, found: LongColumns, codes: TextCodes, rows: Indices, samples: Indices, log: ReadingLog
) -> dict[int, Indices]:
    """Return the columns that name or describe the samples, each with the row of every sample's cell.

    A column describes them if it never changes within a sample, or is written on a sample's first row only.
    """
    firsts = first_rows(samples)
    is_later = np.arange(len(rows)) != firsts[samples]
    carried = {}
    lost = []
    for at in range(len(frame.names)):
        if at in (found.variable, found.value):
            continue
        # In an outline, a name stands for several samples to its right. Elsewhere a blank is a missing value.
        column = fill_down(codes(at)) if at <= max(found.samples) else codes(at)
        own = column[rows]
        describes = (own == own[firsts][samples]).all() or (own[is_later] < 0).all()
        # A number that is the same throughout, such as a dilution, would be a variable without variation.
        is_flat = len(firsts) > 1 and frame.grid.numbers[at] and column.max() == 0
        if at in found.samples or (describes and not is_flat):
            carried[at] = np.append(first_rows(column), -1)[own[firsts]]
        else:
            lost.append(frame.names[at])
    if lost:
        wording = "Left out of the pivoted table, as they do not describe its samples: {columns}."
        log.tell_owner(note("not_pivoted", wording, columns=quote_list(lost)))
    return carried


def _merge_spellings(grid: Grid, keys: dict[int, Indices]) -> dict[int, Indices]:
    """Return each column's codes with the spellings of one name merged, such as "ph" and "pH".

    Two spellings stay apart if one sample has both, as it may have Co and CO.
    """
    for at, codes in keys.items():
        spellings = plain_spelling(grid.text(first_rows(codes), at))
        merged = np.append(pc.index_in(spellings, spellings).to_numpy(), -1)[codes]
        if (merged != codes).any():
            cells = combine(*(keys | {at: merged}).values())
            clashing = merged[codes != codes[first_rows(cells)][cells]]
            keys[at] = np.where(np.isin(merged, clashing), codes, merged)
    return keys


def _variables(
    frame: Frame, rows: Indices, codes: Indices, found: LongColumns, spellings: Indices
) -> tuple[Indices, list[str]]:
    """Return each row's variable, and the variables' names.

    A variable that comes in two units of measurement becomes two variables. `codes` numbers the variables,
    and `spellings` does so before their spellings were merged.
    """
    variables = combine(codes[rows])
    texts = frame.grid.text(first_rows(spellings), found.variable).take(codes[rows][first_rows(variables)])
    names = [" ".join(name.split()) for name in texts.to_pylist()]
    others = (at for at in range(len(frame.names)) if at not in (found.variable, found.value))
    units = next((at for at in others if vocabulary.is_called(frame.typed[at], vocabulary.UNITS)), None)
    if units is None:
        return variables, names
    spelled = plain_spelling(frame.grid.text(rows, units)).to_pandas().replace("", None).groupby(variables)
    parts = combine(variables, pd.factorize(spelled.ffill().fillna(spelled.bfill()))[0])
    firsts = first_rows(parts)
    several = np.bincount(variables[firsts]) > 1
    pairs = zip(variables[firsts], frame.grid.text(rows[firsts], units).to_pylist(), strict=True)
    return parts, [f"{names[own]} ({unit})" if several[own] else names[own] for own, unit in pairs]


def _fill_absent(wide: Grid, absent: Mask, values: Floats, log: ReadingLog) -> None:
    """Say how the cells without a row were read, and make them 0 if the owner chose that."""
    if not absent.any():
        return
    how = log.used["absent"] = log.asked.absent or "missing"
    n_absent = int(absent.sum())
    if how == "zero":
        wording = plural(
            n_absent,
            "{count} value without a row was read as zero.",
            "{count:,} values without a row were read as zero.",
        )
        log.share(note("absent_as_zero", wording, count=n_absent))
        wide.fill(absent, 0, NUMBER)
        return
    wording = plural(
        n_absent,
        "{count} value without a row was read as missing.",
        "{count:,} values without a row were read as missing.",
    )
    log.share(note("absent_as_missing", wording, count=n_absent))
    if absent.mean() > _MANY_ABSENT and not (values <= 0).any():
        doubt = question("absent_values", " ".join([wording, "Are they zeros?"]), count=n_absent)
        log.ask("absent", doubt.with_reading("Read them as 0", absent="zero"))
