"""The evidence that a table is long, or that it stacks blocks of rows which hold different quantities."""

import numpy as np
import pandas as pd

from pca_dashboard.reading.decision import Evidence, Weight
from pca_dashboard.reading.shapes.dimensions import CROSSED, MOST_MEASURED, Dimensions
from pca_dashboard.reading.shapes.glance import FEWEST_PERIODS, OTHER_SIZE, cell_sizes
from pca_dashboard.reading.shapes.long_columns import LongColumns, other_values

FEWEST_SAMPLES = 3
_FULL = 0.5  # this share of the pivoted table must have values
# With more than `_FEW_REPEATS` rows for each cell, the owner is asked before a pivot. With more than
# `_MANY_REPEATS`, as in a list of people with groups and one number, the table is not long. A column of
# replicates lifts both limits.
_FEW_REPEATS = 1.1
_MANY_REPEATS = 4
_EVEN = 0.6  # where values are repeated by design, this share of the cells has the same number of rows
_FEW_MEASURED = 2  # with no more columns of measurements, a table is hardly worth analysing as it is
# Two blocks hold different quantities if their sizes differ in this share of the columns. Between mice and
# rats, the weight differs so, but the length does not.
_MOST_COLUMNS = 0.8
_COMPARED_LEVELS = 1000  # the number of the samples' names that are compared with the variables'
# The kinds of evidence that blocks of rows hold different quantities.
OF_BLOCKS = {"other_sizes", "other_units", "columns_are_periods"}


def evidence_of_long(dimensions: Dimensions, found: LongColumns) -> list[Evidence]:
    """Return the evidence that the table should be pivoted by these columns, which is empty if there is none.

    It suffices for a pivot unasked only where that loses nothing which could have been analysed.
    """
    called, keys = dimensions.called, dimensions.keys
    rows_per_cell = dimensions.frame.height / keys.count(*found.key)
    has_repeats = rows_per_cell > _FEW_REPEATS and not called.replicate.any()
    has_measured_key = dimensions.measured[list(found.key)].any()
    has_variable_heading = any(dimensions.is_called(at, called.variable) for at in found.variables)
    if has_variable_heading and called.value[found.values[0]]:
        headings = Evidence("headings", Weight.PROOF)
        if not other_values(dimensions, found):
            return [headings]
        return [] if has_repeats else [headings, Evidence("other_measurements", Weight.AGAINST)]
    if not _is_crossed(dimensions, found) or all(map(dimensions.is_time, found.key)):
        return []
    if len(found.values) > 1:
        return [] if has_repeats or has_measured_key else _of_several_values(dimensions, found)
    if has_repeats and (has_measured_key or rows_per_cell > _MANY_REPEATS or _is_uneven(dimensions, found)):
        return []
    # Three factors, of which one is a number such as a dose, are an experiment's design.
    is_design = has_measured_key and sum(not dimensions.is_time(at) for at in found.key) > 2
    if is_design or _loses_columns(dimensions, found):
        return []
    evidence = [Evidence("crossed", Weight.SIGN)]
    if not has_repeats and not has_measured_key and dimensions.measured.sum() <= _FEW_MEASURED:
        evidence.append(Evidence("one_row_for_each_value", Weight.HINT))
    return evidence


def _is_crossed(dimensions: Dimensions, found: LongColumns) -> bool:
    """Return True if most samples have most variables."""
    keys = dimensions.keys
    samples, variables = keys.count(*found.samples), keys.count(*found.variables)
    cells = keys.count(*found.samples, *found.variables)
    if samples < FEWEST_SAMPLES or cells < max(_FULL * samples * variables, CROSSED * samples):
        return False
    if dimensions.measured[found.variables[0]]:
        return True
    # Two questions of a survey are crossed too, but they share their answers.
    names = [
        set(keys.levels(part[0])[:_COMPARED_LEVELS].to_pylist()) for part in (found.samples, found.variables)
    ]
    return 2 * len(names[0] & names[1]) <= min(map(len, names))


def _is_uneven(dimensions: Dimensions, found: LongColumns) -> bool:
    """Return True if the rows fall into the cells by chance, as people do into groups, and not by design."""
    sizes = np.bincount(dimensions.keys.combined(*found.key))
    return bool(np.bincount(sizes).max() < _EVEN * len(sizes))


def _loses_columns(dimensions: Dimensions, found: LongColumns) -> bool:
    """Return True if a column describes neither the samples nor the variables, and is no mere flag."""
    keys, grid = dimensions.keys, dimensions.frame.grid
    counters = [at for at, column in dimensions.contents.others.items() if column.content == "counter"]
    spared = dimensions.called.detail | dimensions.called.replicate
    spared[[*found.key, *found.values, *counters]] = True
    spared |= (grid.numbers == 0) & (2 * grid.words < dimensions.frame.height)  # a flag on some of the values
    beside_samples = [at for at in found.key if at not in found.samples]
    return any(
        not keys.follows_from(at, *found.samples) and not keys.follows_from(at, *beside_samples)
        for at in np.flatnonzero(~spared).tolist()
    )


def _of_several_values(dimensions: Dimensions, found: LongColumns) -> list[Evidence]:
    """Return the strongest evidence that a table with several columns of values is long.

    Each of its rows could well be a sample, so the evidence is never more than a sign. A panel, which has a
    row for each place and year, gives none.
    """
    has_times = [dimensions.is_time(at) for at in found.samples]
    if all(has_times) or any(map(dimensions.is_time, found.variables)):
        return []
    if _blocks_differ_in_size(dimensions, found):
        return [Evidence("other_sizes", Weight.SIGN)]
    if any(dimensions.called.units[at] for at in found.variables):
        return [Evidence("other_units", Weight.SIGN)]
    if dimensions.called.period[list(found.values)].sum() >= FEWEST_PERIODS:
        # A column for each year holds one quantity, so a sample's further rows hold other quantities.
        return [Evidence("columns_are_periods", Weight.SIGN)]
    # Three measurements are worth analysing as they are, unless they come by place, year and something more.
    most = MOST_MEASURED if any(has_times) else _FEW_MEASURED
    if dimensions.measured.sum() <= most and not _loses_columns(dimensions, found):
        return [Evidence("few_values", Weight.SIGN)]
    return []


def _blocks_differ_in_size(dimensions: Dimensions, found: LongColumns) -> bool:
    """Return True if one variable's rows have far larger numbers than another's, in nearly every column."""
    sizes = pd.DataFrame(cell_sizes(dimensions.frame, list(found.values)))
    blocks = sizes.groupby(dimensions.keys.combined(*found.variables)).median().dropna(how="all")
    if len(blocks) < 2:
        return False
    overall = blocks.mean(axis=1).to_numpy()
    gaps = (blocks.iloc[overall.argmax()] - blocks.iloc[overall.argmin()]).dropna()
    return bool((gaps >= OTHER_SIZE).mean() >= _MOST_COLUMNS)
