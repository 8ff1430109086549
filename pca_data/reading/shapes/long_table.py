"""Pivoting a long table, which has a row for each value."""

from functools import cache, partial

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pca_data.errors import Unreadable
from pca_data.limits import Limits
from pca_data.messages import count, quote_list, quoted, were
from pca_data.reading.arrays import Floats, Indices, Mask
from pca_data.reading.cells import vocabulary
from pca_data.reading.cells.detection_limits import substitute_limits
from pca_data.reading.cells.grid import Grid
from pca_data.reading.cells.numbers import NUMBER
from pca_data.reading.cells.spelling import plain_spelling
from pca_data.reading.formats.refusals import check_shape
from pca_data.reading.notes import Notes
from pca_data.reading.shapes.long_columns import (
    WIDEST,
    KeyCodes,
    LongColumns,
    combine,
    find_long_columns,
    key_codes,
)
from pca_data.reading.structure.frame import Frame, unique_names
from pca_data.table import Reading


def pivot_if_long(frame: Frame, reading: Reading, limits: Limits, notes: Notes) -> Frame:
    certain = reading.kind == "long" or bool(
        reading.sample_columns or reading.variable_column or reading.value_column
    )
    if reading.kind in ("table", "distances") or (reading.transpose and not certain):
        return frame
    notes.choices.columns = frame.names[:WIDEST] if certain else []
    codes = cache(partial(key_codes, frame.grid))
    if not (found := find_long_columns(frame, codes, reading, certain=certain)):
        if certain:
            raise Unreadable(
                f"A long table has columns of samples, variables and values, and at most {WIDEST} in all. "
                "Choose those three, or read the file as an ordinary table."
            )
        return frame
    samples = [frame.names[at] for at in found.samples]
    variable, value = frame.names[found.variable], frame.names[found.value]
    layout = (
        f"{quote_list(samples)} as samples, {quoted(variable)} as variables and {quoted(value)} as values"
    )
    if found.verdict == "possible":
        notes.ask(
            "kind",
            f"Each row is read as a sample. Is this a long table, with {layout}?",
            "Pivot it",
            kind="long",
        )
        return frame
    notes.choices.columns = frame.names
    notes.used |= {
        "kind": "long",
        "sample_columns": tuple(samples),
        "variable_column": variable,
        "value_column": value,
    }
    notes.shared.append("The file has a row for each value, and was pivoted to a row for each sample.")
    notes.private.append(f"Pivoted with {layout}.")
    if found.verdict == "likely":
        notes.ask(
            "kind",
            f"The table is pivoted, with {layout}. Is each row a sample?",
            "Do not pivot it",
            kind="table",
        )
    return _pivot(frame, found, codes, reading, limits, notes)


def _pivot(
    frame: Frame, found: LongColumns, codes: KeyCodes, reading: Reading, limits: Limits, notes: Notes
) -> Frame:
    grid = frame.grid
    keys = {at: codes(at) for at in range(len(frame.names)) if at != found.value}
    rows = np.flatnonzero(
        (keys[found.variable] >= 0) & np.any([keys[at] >= 0 for at in found.samples], axis=0)
    )
    if not len(rows):
        raise Unreadable("No row names both a sample and a variable. Choose other columns for them.")
    if len(rows) < frame.height:
        notes.shared.append(
            f"{were(frame.height - len(rows), 'row', 'without a sample or a variable')} left out."
        )
    parts = _merge_spellings(grid, {at: keys[at] for at in (*found.samples, found.variable)})
    variables, names = _variables(frame, rows, parts.pop(found.variable), found.variable, keys)
    samples = combine(*(part[rows] for part in parts.values()))
    firsts = _firsts(samples)
    # A column that never changes within a sample describes it, as its group does.
    constant = {at: (keys[at][rows] == keys[at][rows][firsts][samples]).all() for at in keys}
    # A number that is the same throughout, such as a dilution, would be a variable without variation.
    flat = {at for at in keys if len(firsts) > 1 and grid.numbers[at] and not keys[at].any()}
    carried = [
        at for at in keys if at in found.samples or (constant[at] and at not in {found.variable, *flat})
    ]
    if lost := [frame.names[at] for at in keys if at not in carried and at != found.variable]:
        notes.private.append(
            f"Left out of the pivoted table, as they do not describe its samples: {quote_list(lost)}."
        )
    check_shape(len(firsts), len(carried) + len(names), limits)

    column = grid.take(rows, np.array([found.value]))
    substitute_limits(column, reading.decimal or ".", variables)
    grid.write(rows, found.value, column.values[:, 0], column.kinds[:, 0])
    sources = np.full((len(firsts), len(carried) + len(names)), -1)
    for place, at in enumerate(carried):
        own = keys[at][rows[firsts]]
        sources[:, place] = np.append(_firsts(keys[at]), -1)[own]
    # Of repeats, one with a number lends the cell its text.
    order = np.argsort(column.kinds[:, 0] & NUMBER, kind="stable")
    sources[samples[order], len(carried) + variables[order]] = rows[order]
    wide = grid.gather(sources, np.array([*carried, *[found.value] * len(names)]))
    _combine_repeats(wide, samples, len(carried) + variables, column.values[:, 0], reading, notes)
    _fill_absent(wide, (sources < 0) & (np.arange(sources.shape[1]) >= len(carried)), column.values, notes)
    typed = [*(frame.typed[at] for at in carried), *names]
    meanings = {name: frame.meanings[name] for name in typed[: len(carried)] if name in frame.meanings}
    return Frame(wide, unique_names(typed), typed, [typed], len(typed), meanings=meanings)


def _firsts(codes: Indices) -> Indices:
    """The row in which each code from 0 first occurs."""
    present, rows = np.unique(codes, return_index=True)
    return rows[present >= 0]


def _merge_spellings(grid: Grid, keys: dict[int, Indices]) -> dict[int, Indices]:
    """ "ph" is "pH" unless a sample has both, as it may have Co and CO."""
    for at, codes in keys.items():
        spellings = plain_spelling(grid.text(_firsts(codes), at))
        merged = np.append(pc.index_in(spellings, spellings).to_numpy(), -1)[codes]
        if (merged != codes).any():
            cells = combine(*(keys | {at: merged}).values())
            clashing = merged[codes != codes[_firsts(cells)][cells]]
            keys[at] = np.where(np.isin(merged, clashing), codes, merged)
    return keys


def _variables(
    frame: Frame, rows: Indices, codes: Indices, at: int, keys: dict[int, Indices]
) -> tuple[Indices, list[str]]:
    """Each row's variable, and their names. One that comes in two units is two variables."""
    variables = combine(codes[rows])
    texts = frame.grid.text(_firsts(keys[at]), at).take(codes[rows][_firsts(variables)])
    names = [" ".join(name.split()) for name in texts.to_pylist()]
    units = next(
        (
            other
            for other in keys
            if other != at and vocabulary.is_called(frame.typed[other], vocabulary.UNITS)
        ),
        None,
    )
    if units is None:
        return variables, names
    spelled = plain_spelling(frame.grid.text(rows, units)).to_pandas().replace("", None).groupby(variables)
    parts = combine(variables, pd.factorize(spelled.ffill().fillna(spelled.bfill()))[0])
    firsts = _firsts(parts)
    several = np.bincount(variables[firsts]) > 1
    pairs = zip(variables[firsts], frame.grid.text(rows[firsts], units).to_pylist(), strict=True)
    return parts, [f"{names[own]} ({unit})" if several[own] else names[own] for own, unit in pairs]


def _fill_absent(wide: Grid, absent: Mask, values: Floats, notes: Notes) -> None:
    if not absent.any():
        return
    how = notes.used["absent"] = notes.asked.absent or "missing"
    text = f"{were(int(absent.sum()), 'value', 'without a row')} read as {how}."
    notes.shared.append(text)
    if how == "zero":
        rows, columns = np.nonzero(absent)
        wide.write(rows, columns, 0, NUMBER)
    elif absent.mean() > 0.1 and not (values <= 0).any():  # a list of species or sales leaves its zeros out
        notes.ask("absent", f"{text} Are they zeros?", "Read them as 0", absent="zero")


def _combine_repeats(
    wide: Grid, rows: Indices, columns: Indices, values: Floats, reading: Reading, notes: Notes
) -> None:
    cells, given = rows * len(wide.columns) + columns, np.isfinite(values)
    repeated = np.flatnonzero(given)[pd.Series(cells[given]).duplicated(keep=False).to_numpy()]
    if not len(repeated):
        return
    how = notes.used["repeats"] = reading.repeats or "mean"
    combined = pd.Series(values[repeated]).groupby(cells[repeated]).agg(how)
    down, across = np.divmod(combined.index.to_numpy(), len(wide.columns))
    wide.write(down, across, combined.to_numpy(), wide.kinds[down, across])
    cases = count(len(combined), "case")
    text = f"Where a sample has several values of a variable ({cases}), the {how} is used."
    notes.shared.append(text)
    notes.ask("repeats", f"{text} Should they be added up?", "Use the sum", repeats="sum")
