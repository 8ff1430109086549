"""Pivoting a long table by given columns, to a row for each sample."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.messages import plural, quote_list
from pca_dashboard.notices import note
from pca_dashboard.reading.arrays import Indices, Mask
from pca_dashboard.reading.cells.detection_limits import substitute_limits
from pca_dashboard.reading.cells.keys import Keys, combine, first_rows
from pca_dashboard.reading.cells.spelling import plain_spelling
from pca_dashboard.reading.formats.input_file import Meaning
from pca_dashboard.reading.formats.refusals import check_shape
from pca_dashboard.reading.formats.sparseness import is_nearly_empty
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.shapes.absent_values import fill_absent
from pca_dashboard.reading.shapes.dimensions import Dimensions
from pca_dashboard.reading.shapes.long_columns import LongColumns
from pca_dashboard.reading.shapes.repeats import Entries, choose_shown, pivot_with_repeats
from pca_dashboard.reading.structure.frame import Frame, unique_names
from pca_dashboard.table import Reading


def pivot(
    dimensions: Dimensions,
    found: LongColumns,
    wanted: Mask,
    reading: Reading,
    limits: Limits,
    score: Callable[[Frame], None],
    log: ReadingLog,
) -> Frame:
    """Return a frame with a row for each sample: its descriptive columns, and then one for each variable.

    Only the `wanted` rows are read. If they have repeats to combine, `score` is first called to score their
    answers.
    """
    frame, keys = dimensions.frame, dimensions.keys
    grid = frame.grid
    rows = _placed_rows(keys, found, wanted, log)
    merged = _merge_spellings(keys, [*found.samples, *found.variables])
    samples = combine(*(merged[at][rows] for at in found.samples))
    variables, names = _variables(dimensions, found, rows, merged)
    carried = _carried_columns(dimensions, found, rows, samples, log)
    n_values = len(found.values)
    height, width = int(samples.max()) + 1, len(carried) + n_values * len(names)
    _refuse_nearly_empty(height, n_values * len(names), n_values * len(rows), reading)
    check_shape(height, width, limits)

    # There is an entry for each row and column of values, with one column's entries after another's.
    places, names = _columns_of_values(dimensions, found, names)
    across = places[:, variables].ravel()
    from_rows, from_columns = np.tile(rows, n_values), np.repeat(found.values, len(rows))
    column = grid.gather(from_rows[:, None], from_columns[:, None])
    substitute_limits(column, reading.decimal or ".", across)
    grid.write(from_rows, from_columns, column.values[:, 0], column.kinds[:, 0])
    entries = Entries(from_rows, column, np.tile(samples, n_values), len(carried) + across)
    shown = choose_shown(entries, log)
    cell_rows = np.full((height, width), -1)
    cell_rows[:, : len(carried)] = np.column_stack(list(carried.values()))
    cell_rows[entries.down[shown], entries.across[shown]] = from_rows[shown]
    cell_columns = np.array([*carried, *[0] * len(names)])
    cell_columns[entries.across] = from_columns
    typed = [*(frame.typed[at] for at in carried), *names]
    meanings = _meanings_of_samples(dimensions, found)
    meanings |= {name: frame.meanings[name] for name in typed[: len(carried)] if name in frame.meanings}

    def gather(cell_rows: Indices) -> Frame:
        wide = grid.gather(cell_rows, cell_columns)
        return Frame(wide, unique_names(typed), typed, [typed], len(typed), meanings=meanings)

    if len(shown) == len(from_rows):
        pivoted = gather(cell_rows)
    else:
        texts = np.concatenate([keys.written(at)[rows] for at in found.values])
        pivoted = pivot_with_repeats(entries, texts, shown, cell_rows, gather, score, log)
    fill_absent(pivoted.grid, (cell_rows < 0) & (np.arange(width) >= len(carried)), column.values, log)
    return pivoted


def _placed_rows(keys: Keys, found: LongColumns, wanted: Mask, log: ReadingLog) -> Indices:
    """Return the wanted rows that name a sample and a variable. Raise `Unreadable` if there are none."""
    is_placed = wanted.copy()
    for part in (found.samples, found.variables):
        is_placed &= np.any([keys.filled(at) >= 0 for at in part], axis=0)
    if not is_placed.any():
        raise Unreadable("No row names both a sample and a variable. Choose other columns for them.")
    if n_left_out := int(wanted.sum() - is_placed.sum()):
        wording = plural(
            n_left_out,
            "{count} row without a sample or a variable was left out.",
            "{count:,} rows without a sample or a variable were left out.",
        )
        log.share(note("unplaced_rows", wording, count=n_left_out))
    return np.flatnonzero(is_placed)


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
    dimensions: Dimensions, found: LongColumns, rows: Indices, samples: Indices, log: ReadingLog
) -> dict[int, Indices]:
    """Return the columns that name or describe the samples, each with the row of every sample's cell.

    A column describes them if it never changes within a sample, or is written on a sample's first row only.
    """
    frame, keys = dimensions.frame, dimensions.keys
    firsts = first_rows(samples)
    is_later = np.arange(len(rows)) != firsts[samples]
    beside_samples = [at for at in found.key if at not in found.samples]
    used = {*found.values, *(own for at in beside_samples for own in dimensions.columns_of(at))}
    places = [at for at in range(len(frame.names)) if at in found.samples or at not in used]
    # Of two equally good columns, the first labels the samples, so a name must come before its code.
    places.sort(key=lambda at: (dimensions.columns_of(at)[0], at not in found.samples))
    carried = {}
    lost = []
    for at in places:
        # In an outline, a name stands for several samples to its right. Elsewhere a blank is a missing value.
        column = keys.filled(at) if at <= max(found.samples) else keys.written(at)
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


def _meanings_of_samples(dimensions: Dimensions, found: LongColumns) -> dict[str, Meaning]:
    """Return a meaning for each column of numbers that names the samples, since it is no measurement."""
    twins = [own for at in found.samples for own in dimensions.columns_of(at) if dimensions.is_code(own)]
    return {
        dimensions.frame.names[at]: "year" if dimensions.has_years(at) and at in found.samples else "code"
        for at in (*twins, *found.samples)
        if dimensions.contents.measured[at]
    }


def _merge_spellings(keys: Keys, places: list[int]) -> dict[int, Indices]:
    """Return these columns' codes with the spellings of one name merged, such as "ph" and "pH".

    Two spellings stay apart if one sample has both, as it may have Co and CO.
    """
    parts = {at: keys.filled(at) for at in places}
    for at, codes in parts.items():
        spellings = plain_spelling(keys.levels(at))
        merged = np.append(pc.index_in(spellings, spellings).to_numpy(), -1)[codes]
        if (merged != codes).any():
            cells = combine(*(parts | {at: merged}).values())
            clashing = merged[codes != codes[first_rows(cells)][cells]]
            parts[at] = np.where(np.isin(merged, clashing), codes, merged)
    return parts


def _variables(
    dimensions: Dimensions, found: LongColumns, rows: Indices, merged: dict[int, Indices]
) -> tuple[Indices, list[str]]:
    """Return each row's variable, and the variables' names, which join their columns' texts with blanks.

    A variable that comes in two units of measurement becomes two variables. `merged` has each column's codes.
    """
    variables = combine(*(merged[at][rows] for at in found.variables))
    naming = rows[first_rows(variables)]
    texts = [
        np.array([*dimensions.keys.levels(at).to_pylist(), ""], object)[merged[at][naming]]
        for at in found.variables
    ]
    names = [" ".join(" ".join(words).split()) for words in zip(*texts, strict=True)]
    in_a_part = {*found.key, *found.values}
    units = next((at for at in np.flatnonzero(dimensions.called.units).tolist() if at not in in_a_part), None)
    if units is None:
        return variables, names
    grid = dimensions.frame.grid
    spelled = plain_spelling(grid.text(rows, units)).to_pandas().replace("", None).groupby(variables)
    parts = combine(variables, pd.factorize(spelled.ffill().fillna(spelled.bfill()))[0])
    firsts = first_rows(parts)
    several = np.bincount(variables[firsts]) > 1
    pairs = zip(variables[firsts], grid.text(rows[firsts], units).to_pylist(), strict=True)
    return parts, [f"{names[own]} ({unit})" if several[own] else names[own] for own, unit in pairs]


def _columns_of_values(
    dimensions: Dimensions, found: LongColumns, names: list[str]
) -> tuple[Indices, list[str]]:
    """Return the pivoted table's column for each column of values and each variable, and their names.

    A heading that says what was measured leads, as in "people child". One that says when follows, as in
    "EUR_HAB 2015".
    """
    headings = [dimensions.frame.names[at].strip() for at in found.values]
    places = np.arange(len(headings) * len(names))
    if len(headings) == 1:
        return places[None], names
    if dimensions.called.period[list(found.values)].all():
        return places.reshape(len(names), -1).T, [f"{name} {when}" for name in names for when in headings]
    return places.reshape(len(headings), -1), [f"{what} {name}" for what in headings for name in names]
