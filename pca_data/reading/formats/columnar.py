"""Typed columns as rows of text, so that every later step treats them like any other table."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_data.reading.arrays import Strings
from pca_data.reading.formats.source import RowBatch

BATCH_CELLS = 1_000_000
# Their names are one row, and none of the options for text applies.
FIXED = {"separator": None, "decimal": None, "sheet": None, "skip": 0, "header": 1}


def as_text(column: pa.Array) -> Strings:
    if isinstance(column.type, pa.BaseExtensionType):  # such as a UUID, or a period of pandas
        return column.to_pandas().map(str, na_action="ignore").pipe(pa.array, pa.string()).fill_null("")
    if pa.types.is_duration(column.type):
        column = pa.array(column.to_pandas().dt.total_seconds())
    text = column.cast(pa.string()).fill_null("")  # a double is written with the digits that restore it
    if pa.types.is_timestamp(column.type):
        return pc.replace_substring_regex(text, r"(?: 00:00:00)?(?:\.0+)?$", "")
    return pc.utf8_trim_whitespace(text)


def as_rows(columns: list[Strings]) -> RowBatch:
    height, width = len(columns[0]), len(columns)
    cells = pa.concat_arrays(columns).take(np.arange(height * width).reshape(width, height).T.ravel())
    return pa.ListArray.from_arrays(np.arange(height + 1, dtype=np.int32) * width, cells)
