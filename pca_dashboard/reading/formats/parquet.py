"""Reading Parquet files as rows of text."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.reading.formats.columnar import BATCH_CELLS, COLUMNAR_OPTIONS, as_rows, as_text
from pca_dashboard.reading.formats.input_file import Decimal, InputFile, RowBatches, row_batch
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
        if nested := [field.name for field in schema if pa.types.is_nested(field.type)]:
            raise Unreadable(f"Column “{nested[0]}” holds lists or records, not single values. Leave it out.")
        names = schema.names
        # pandas stores the row names last, but the reader expects them first.
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        order = sorted(range(len(names)), key=lambda at: names[at] not in index)
        texts = [column.path for column in metadata.schema if column.physical_type == "BYTE_ARRAY"]

    def read(_: Decimal) -> RowBatches:
        yield row_batch([["" if names[at].startswith(_UNNAMED_INDEX) else names[at] for at in order]]), 0.0
        done = size = 0
        with (
            refusing_damage(_DAMAGED, pa.ArrowException),
            pq.ParquetFile(path, read_dictionary=texts) as file,
        ):
            for batch in file.iter_batches(max(BATCH_CELLS // max(len(names), 1), 1)):
                columns = batch.columns
                size += sum(map(_unpacked_size, columns))
                check_bytes(size, limits, unpacked=True)
                done += len(batch)
                check_cells(done * len(names), limits)
                share = min(done / max(metadata.num_rows, 1), 1.0)
                yield as_rows([as_text(columns[at]) for at in order]), share

    return InputFile(read, reading.model_copy(update=COLUMNAR_OPTIONS | {"encoding": None}), first_row=0)


def _unpacked_size(column: pa.Array) -> int:
    """Return the bytes that a dictionary-encoded column of text takes when written out, or 0 for any other.

    A text that is stored once may stand in millions of rows.
    """
    if not pa.types.is_dictionary(column.type) or pa.types.is_primitive(column.type.value_type):
        return 0
    return int(pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0)
