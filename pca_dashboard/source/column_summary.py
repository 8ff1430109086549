"""What a column holds, in brief: its missing cells, and a histogram of its numbers or its levels."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Matrix, Vector, row_blocks, seeded_rows
from pca_core.cancellation import checkpoint
from pca_dashboard.reading.cells import numbers
from pca_dashboard.reading.roles.default_roles import group_text
from pca_dashboard.source.caching import cached
from pca_dashboard.source.columns import codes_of, is_numeric
from pca_dashboard.source.separators import likely_separator
from pca_dashboard.source.source import Source
from pca_dashboard.table import Reading

BINS = 16
MOST_LEVELS = 200  # the levels of a column with more are not listed
MOST_CODES = 25  # this many whole numbers are listed as levels, which covers years, ratings and sites
# A histogram takes its shape from this many rows, chosen at random. Counts and extremes take all the rows.
SAMPLED_ROWS = 20_000
_CELLS_FOR_SEPARATOR = 200


@dataclass(frozen=True)
class ColumnSummary:
    """A column in brief. A column of a few whole numbers has both a histogram and levels."""

    missing: int
    has_numbers: bool = False  # whether most of the cells that are not missing hold a number
    has_words: bool = False  # whether any cell holds something other than a number
    bins: list[int] = field(default_factory=list)  # the heights of the bars, from `low` to `high`
    low: float = 0
    high: float = 0
    levels: dict[str, int] = field(default_factory=dict)  # each value's number of cells, in natural order
    separator: str = ""  # the character at which the cells would most likely be split
    example: str = ""  # a cell that has this character

    @property
    def has_values(self) -> bool:
        """True if any cell is not missing."""
        return self.has_numbers or self.has_words


def _summarised_cells(source: Source, names: tuple[str, ...]) -> int:
    """Return the number of cells in the named columns."""
    return len(source.table.values) * len(names)


@cached("Summarising the columns", cells=_summarised_cells)
def summarise_columns(source: Source, names: tuple[str, ...]) -> list[ColumnSummary]:
    """Return the summary of each named column. Only the table's owner may name an ignored one."""
    table, report = source.table, source.origin.report
    wanted = set(names)
    variables = {name: index for index, name in enumerate(table.variables) if name in wanted}
    found = dict(zip(variables, summarise_numbers(table.values, list(variables.values())), strict=True))
    for name in wanted - found.keys():
        checkpoint()
        if name in table.groups.columns:
            found[name] = _summarise_group(table.groups[name], report.used)
        elif name in table.labels.columns:
            found[name] = summarise_text(table.labels[name], report.used)
        elif name in report.ignored.columns:
            found[name] = summarise_text(report.ignored[name], report.used)
        else:  # The cells of some ignored columns, such as the items of a matrix, are not kept.
            found[name] = ColumnSummary(missing=0)
    return [found[name] for name in names]


def summarise_numbers(values: Matrix, columns: list[int]) -> list[ColumnSummary]:
    """Return the summaries of these columns of a table of numbers, in which NaN is missing."""
    missing = np.zeros(len(columns), int)
    low, high = np.full((2, len(columns)), np.nan)
    # The table is stored row by row, so one pass for all the columns is far quicker than one for each.
    for rows in row_blocks(len(values), len(columns)):
        block = values[rows].take(columns, axis=1)
        missing += np.isnan(block).sum(axis=0)
        low, high = np.fmin(low, np.fmin.reduce(block)), np.fmax(high, np.fmax.reduce(block))
    sample = values[np.ix_(seeded_rows(len(values), SAMPLED_ROWS), np.array(columns, np.intp))]
    summaries = []
    for place, column in enumerate(columns):
        checkpoint()
        summary = _with_histogram(
            ColumnSummary(int(missing[place])), sample[:, place], low[place], high[place]
        )
        if _are_codes(sample[:, place]):
            summary = replace(summary, levels=_count_codes(values[:, column]))
        summaries.append(summary)
    return summaries


def summarise_text(column: pd.Series, reading: Reading) -> ColumnSummary:
    """Return the summary of cells as they were typed, in which marks such as "NA" are missing."""
    cells = group_text(_as_arrow(column), reading.missing_codes)
    return _summarise_levels(cells, reading)


def _summarise_group(column: pd.Series, reading: Reading) -> ColumnSummary:
    """Return the summary of a group, which is a measured outcome or has "" for its missing cells."""
    if is_numeric(column):
        return summarise_numbers(column.to_numpy()[:, np.newaxis], [0])[0]
    return _summarise_levels(_as_arrow(column), reading)


def _as_arrow(column: pd.Series) -> pa.Array:
    """Return a column of text as one Arrow array."""
    return pa.chunked_array(pa.array(column, pa.large_string())).combine_chunks()


def _summarise_levels(cells: pa.Array, reading: Reading) -> ColumnSummary:
    """Return the summary of cells of text, of which the empty ones are missing."""
    filled = cells.filter(pc.not_equal(cells, ""))
    summary = ColumnSummary(missing=len(cells) - len(filled))
    if not len(filled):
        return summary
    sample = filled.take(seeded_rows(len(filled), SAMPLED_ROWS))
    if len(pc.unique(sample)) <= MOST_LEVELS:
        summary = replace(summary, levels=_count_levels(filled))
    values, _ = numbers.parse(sample, reading.decimal or ".")
    summary = replace(summary, has_words=bool(np.isnan(values).any()))
    if np.isfinite(values).mean() > 0.5:
        summary = _with_histogram(summary, values, np.nanmin(values), np.nanmax(values))
        if len(filled) > len(sample):  # The extremes of a sample are not those of the column.
            summary = replace(summary, low=np.nan, high=np.nan)
        return summary
    some = sample.take(seeded_rows(len(sample), _CELLS_FOR_SEPARATOR)).to_pylist()
    if separator := likely_separator(some):
        return replace(summary, separator=separator, example=next(cell for cell in some if separator in cell))
    return summary


def _count_levels(cells: pa.Array) -> dict[str, int]:
    """Return the number of cells with each text, in natural order, or nothing if there are too many texts."""
    texts, counts = pc.value_counts(cells).flatten()
    if len(texts) > MOST_LEVELS:
        return {}
    by_text = dict(zip(texts.to_pylist(), counts.to_pylist(), strict=True))
    _, in_order = codes_of(pd.Series(list(by_text), dtype="str"))
    return {text: by_text[text] for text in in_order}


def _are_codes(values: Vector) -> bool:
    """Return True if the values are a few whole numbers, not counting NaN."""
    distinct = np.unique(values[~np.isnan(values)])
    return len(distinct) <= MOST_CODES and bool((distinct % 1 == 0).all())


def _count_codes(values: Vector) -> dict[str, int]:
    """Return the number of cells with each number, in rising order, or nothing if there are too many."""
    counts = pd.Series(values).value_counts().sort_index()
    if len(counts) > MOST_CODES:
        return {}
    return {f"{code:z.15g}": int(n_cells) for code, n_cells in counts.items()}


def _with_histogram(summary: ColumnSummary, values: Vector, low: float, high: float) -> ColumnSummary:
    """Return the summary with a histogram of the values, all of which are NaN or between the extremes."""
    if np.isnan(low):
        return summary
    values = values[~np.isnan(values)]
    half_range = high / 2 - low / 2  # the whole range of two doubles may overflow
    if not half_range:
        bins = np.array([len(values)])
    elif half_range < BINS / 2 and (values % 1 == 0).all():  # Each rating or count gets its own bar.
        bins = np.bincount((values - low).astype(int), minlength=int(high - low) + 1)
    else:
        bins, _ = np.histogram((values / 2 - low / 2) / half_range, BINS, (0, 1))
    return replace(summary, has_numbers=True, bins=bins.tolist(), low=float(low), high=float(high))
