"""Reading Parquet files as rows of text."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.messages import quoted
from pca_dashboard.reading.arrays import Strings
from pca_dashboard.reading.formats.blocks import numbered
from pca_dashboard.reading.formats.columnar import (
    BATCH_CELLS,
    COLUMNAR_OPTIONS,
    as_rows,
    as_text,
    unpacked_size,
)
from pca_dashboard.reading.formats.input_file import Decimal, InputFile, RowBatches, row_batch
from pca_dashboard.reading.formats.lists import about_uneven_lists, list_lengths, lists_as_text, spread
from pca_dashboard.reading.formats.refusals import (
    SAVE_AS,
    check_bytes,
    check_cells,
    check_shape,
    refusing_damage,
)
from pca_dashboard.table import Reading

_DAMAGED = f"The Parquet file is damaged, or has a column of raw bytes. {SAVE_AS}"
_UNNAMED_INDEX = "__index_level_"  # how pandas begins the name of a column that holds an unnamed index

# Arrow recognises the period type of pandas in a file only after it has converted one such array.
pa.array(pd.period_range("2000", periods=1).array)


def open_parquet(path: Path, reading: Reading, limits: Limits) -> InputFile:
    """Open a Parquet file. The column names become the first row, and a pandas index the first columns."""
    with refusing_damage(_DAMAGED, pa.ArrowException):
        metadata = pq.read_metadata(path)
        check_shape(metadata.num_rows, metadata.num_columns, limits)
        groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
        check_bytes(sum(group.total_byte_size for group in groups), limits, unpacked=True)
        schema = metadata.schema.to_arrow_schema()
        _refuse_records(schema)
        texts = [column.path for column in metadata.schema if column.physical_type == "BYTE_ARRAY"]
        open_file = partial(pq.ParquetFile, path, read_dictionary=texts)
        lengths = _find_lengths(open_file, schema, groups, limits)
        widths = {at: max(found) for at, found in lengths.items() if len(found) == 1}
        width = len(schema) + sum(widths.values()) - len(widths)
        check_shape(metadata.num_rows, width, limits)
        names = schema.names
        # pandas stores the row names last, but the reader expects them first.
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        order = sorted(range(len(names)), key=lambda at: names[at] not in index)
        names = ["" if name.startswith(_UNNAMED_INDEX) else name for name in names]

    def text(at: int, column: pa.Array) -> Strings:
        if at in widths:
            return as_text(spread(column, widths[at]))
        return lists_as_text(column) if at in lengths else as_text(column)

    def read(_: Decimal) -> RowBatches:
        yield row_batch([[name for at in order for name in numbered(names[at], widths.get(at, 1))]]), 0.0
        done = size = 0
        with refusing_damage(_DAMAGED, pa.ArrowException), open_file() as file:
            for batch in file.iter_batches(max(BATCH_CELLS // max(width, 1), 1)):
                columns = batch.columns
                items = (column.flatten() if at in lengths else column for at, column in enumerate(columns))
                size += sum(map(unpacked_size, items))
                check_bytes(size, limits, unpacked=True)
                done += len(batch)
                check_cells(done * width, limits)
                share = min(done / max(metadata.num_rows, 1), 1.0)
                yield as_rows([text(at, columns[at]) for at in order], len(batch)), share

    notices = [
        about_uneven_lists(names[at], found)
        for at, found in lengths.items()
        if len(found) > 1 and pa.types.is_floating(schema.field(at).type.value_type)
    ]
    used = reading.model_copy(update=COLUMNAR_OPTIONS | {"encoding": None})
    return InputFile(read, used, first_row=0, notices=notices)


def _is_plain_list(kind: pa.DataType) -> bool:
    """Return True for the type of a list of single values."""
    is_list = pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind)
    return bool(is_list and not pa.types.is_nested(kind.value_type))


def _refuse_records(schema: pa.Schema) -> None:
    """Raise `Unreadable` if a column holds anything but single values or lists of them."""
    for field in schema:
        if pa.types.is_nested(field.type) and not _is_plain_list(field.type):
            raise Unreadable(
                f"Column {quoted(field.name)} holds records or lists of lists, not single values or plain "
                "lists. Leave it out."
            )


def _find_lengths(
    open_file: Callable[[], pq.ParquetFile],
    schema: pa.Schema,
    groups: list[pq.RowGroupMetaData],
    limits: Limits,
) -> dict[int, set[int]]:
    """Return, by the position of each column of lists, the lengths that its lists have."""
    lengths: dict[int, set[int]] = {
        at: set() for at, field in enumerate(schema) if _is_plain_list(field.type)
    }
    if not lengths:
        return lengths
    # The file states how many items the lists have in all, but not how many each has.
    items = sum(group.column(at).num_values for group in groups for at in lengths)
    check_cells(items, limits)
    rows = sum(group.num_rows for group in groups)
    fixed = {at for at in lengths if pa.types.is_fixed_size_list(schema.field(at).type)}
    lengths |= {at: {schema.field(at).type.list_size} - {0} for at in fixed}
    check_shape(rows, sum(sum(lengths[at]) for at in fixed), limits)
    if len(fixed) < len(lengths):
        with open_file() as file:
            for batch in file.iter_batches(max(BATCH_CELLS * rows // max(items + rows * len(schema), 1), 1)):
                for at in lengths:
                    lengths[at] |= list_lengths(batch.column(at))
    return lengths
