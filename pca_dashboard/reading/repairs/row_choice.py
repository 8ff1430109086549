"""Keeping only the rows with chosen values in a column, and dropping single samples.

Rows are kept by the file's own columns first, so that a pivot and the reader's guesses see only those rows.
Single samples go last, since a total is known by being the sum of all the samples.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import plural, quote_list, quoted
from pca_dashboard.notices import check, note
from pca_dashboard.reading.arrays import Mask, Strings
from pca_dashboard.reading.cells.keys import fill_down, first_rows, text_codes
from pca_dashboard.reading.cells.numbers import parse
from pca_dashboard.reading.cells.spelling import plain_spelling
from pca_dashboard.reading.cells.value_labels import without_codes
from pca_dashboard.reading.repairs.wanted import Option, WantedRepairs
from pca_dashboard.reading.roles.default_roles import group_text
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import Reading, ReadingReport, Table

MOST_OFFERED = 200  # the number of a filtered column's values that the owner is offered
_SWAPPED_NAMES = "Sample"  # after a swap, this is the column that the file's header becomes


def choose_rows(frame: Frame, repairs: WantedRepairs, reading: Reading) -> Frame:
    """Return the file's table with only the rows that are kept by the values in its own columns."""
    names = [name for name in frame.names if not (reading.transpose and name == _SWAPPED_NAMES)]
    wanted: dict[Option, dict[str, Collection[str]]] = {"keep_values": repairs.take("keep_values", names)}
    if reading.is_long or reading.transpose:  # what these rows hold is then no sample
        wanted["drop_values"] = repairs.take("drop_values", set(names) - set(reading.sample_columns))
    kept = np.ones(frame.height, bool)
    for option, columns in wanted.items():
        for name, values in columns.items():
            at = frame.names.index(name)
            cells = frame.grid.column_text(at)
            if reading.is_long:
                codes = fill_down(text_codes(frame.grid, at))
                cells = cells.take(
                    pa.array(np.append(first_rows(codes), 0)[codes], mask=codes < 0)
                ).fill_null("")
            kept &= _kept_by(option, name, without_codes(cells), values, repairs, reading)
    if kept.all():
        return frame
    _refuse_too_few(int(kept.sum()), 1)
    n_out = int((~kept).sum())
    wording = plural(
        n_out,
        "{count} row of the file was left out for its values, as the owner chose.",
        "{count:,} rows of the file were left out for their values, as the owner chose.",
    )
    repairs.log.share(note("rows_filtered", wording, count=n_out))
    return frame.with_rows(np.flatnonzero(kept))


def choose_samples(
    table: Table, report: ReadingReport, repairs: WantedRepairs, reading: Reading, min_samples: int
) -> tuple[Table, ReadingReport]:
    """Return the finished table and its report without the samples that are dropped or not kept.

    This takes the choices that `choose_rows` has left, such as those by a column of the sample sheet.
    """
    kept = np.ones(len(table.values), bool)
    if reading.drop_samples and report.places is not None:
        kept &= ~np.isin(report.places, reading.drop_samples)
    for option in ("keep_values", "drop_values"):
        for name, values in repairs.take(option, report.roles).items():
            kept &= _kept_by(option, name, _cells(table, report, name), values, repairs, reading)
    if kept.all():
        return table, report
    if table.is_distances:
        raise Unreadable(
            "The rows of a distance matrix cannot be dropped. Ignore the items' columns instead."
        )
    _refuse_too_few(int(kept.sum()), min_samples)
    n_out = int((~kept).sum())
    wording = plural(
        n_out, "{count} sample was dropped by the owner.", "{count:,} samples were dropped by the owner."
    )
    if repairs.is_inherited("drop_values") and "drop_values" in repairs.log.used:
        reason = "The first file drops samples by name, and so does this one."
        repairs.log.share(check("samples_dropped", " ".join([reason, wording]), count=n_out))
    else:
        repairs.log.share(note("samples_dropped", wording, count=n_out))

    def rest(columns: pd.DataFrame) -> pd.DataFrame:
        return columns[kept].reset_index(drop=True)

    table = replace(table, values=table.values[kept], labels=rest(table.labels), groups=rest(table.groups))
    if table.dates is not None:
        table = replace(table, dates=table.dates[kept])
    places = None if report.places is None else report.places[kept]
    return table, replace(report, ignored=rest(report.ignored), places=places)


def _kept_by(
    option: Option,
    name: str,
    cells: Strings,
    values: Collection[str],
    repairs: WantedRepairs,
    reading: Reading,
) -> Mask:
    """Return a mask of the rows that stay if these values of a column are kept, or dropped."""
    encoded = pc.dictionary_encode(cells)
    wanted = pa.array(list(values), cells.type)
    texts = encoded.dictionary
    if option == "keep_values":
        texts = group_text(texts, reading.missing_codes)
        offered = pc.index_in(keys := _keys(texts, reading), keys).unique()
        repairs.log.choices.filtered[name] = texts.take(offered[:MOST_OFFERED]).to_pylist()
        wanted_keys = _keys(wanted, reading)
    else:  # a name that is to be dropped must not take a similar one with it
        keys, wanted_keys = texts, wanted
    is_named = np.asarray(pc.is_in(keys, wanted_keys))[encoded.indices.to_numpy()]
    present = wanted.filter(pc.is_in(wanted_keys, keys)).to_pylist()
    is_inherited = repairs.is_inherited(option)
    if present or not is_inherited:
        repairs.record(option, name, tuple(present if is_inherited else values))
    if option == "drop_values":
        return ~is_named
    if present:
        return is_named
    if not is_inherited:
        raise Unreadable(
            f"No row has {quote_list(list(values)) or 'a chosen value'} in {quoted(name)}. Keep other values."
        )
    wording = (
        "The first file keeps only the rows with certain values. This one has none such, so all are read."
    )
    repairs.log.share(check("filter_not_applied", wording))
    return np.ones(len(cells), bool)


def _keys(texts: Strings, reading: Reading) -> Strings:
    """Return what the texts are compared by, so that each one matches a value as the table shows it.

    A level matches in any of its spellings, unless those are kept apart. A number matches by its value.
    """
    keys = texts if reading.spellings == "keep" else plain_spelling(texts)
    numbers, _ = parse(texts, ".")
    if reading.decimal == ",":  # the table shows the file's 1,5 as 1.5
        numbers = np.where(pc.match_substring(texts, ","), parse(texts, ",")[0], numbers)
    is_fraction = numbers % 1 > 0
    return pc.if_else(is_fraction, pa.array(numbers).cast(keys.type), keys)


def _cells(table: Table, report: ReadingReport, name: str) -> Strings:
    """Return the text of one column of the finished table, which is "" where a value is missing."""
    holders = (table.labels, table.groups, report.ignored)
    column = next((holder[name] for holder in holders if name in holder), None)
    if column is None:
        column = pd.Series(table.values[:, table.variables.index(name)])
    return pa.chunked_array([pa.array(column)]).combine_chunks().cast(pa.large_string()).fill_null("")


def _refuse_too_few(n_kept: int, fewest: int) -> None:
    """Raise `Unreadable` if fewer rows are kept than are needed."""
    if n_kept < fewest:
        left = "Only one row is left" if n_kept else "No row is left"
        raise Unreadable(f"{left} once the chosen rows are kept or dropped. Keep more of them.")
