"""Turning typed columns into rows of text, so that later steps treat them like any other table."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Strings
from pca_dashboard.reading.formats.input_file import RowBatch

BATCH_CELLS = 1_000_000  # how many cells are turned into text at a time, which bounds the memory needed
# The reading options of any file with typed columns. It has one row of names, and no option for text applies.
COLUMNAR_OPTIONS = {"separator": None, "decimal": None, "sheet": None, "skip": 0, "header": 1}
_EXPONENT_FROM = 1e10  # the size from which Arrow writes a float with an exponent
_LONGEST_ID = 1e18  # any whole number below this fits an int64


def as_text(column: pa.Array) -> Strings:
    """Return a column of any type as text. A null becomes an empty cell, and a duration its seconds."""
    if isinstance(column.type, pa.BaseExtensionType):  # such as a UUID, or a period of pandas
        return column.to_pandas().map(str, na_action="ignore").pipe(pa.array, pa.string()).fill_null("")
    if pa.types.is_duration(column.type):
        column = pa.array(column.to_pandas().dt.total_seconds())
    if pa.types.is_floating(column.type):
        return _floats_as_text(column)
    text = column.cast(pa.string()).fill_null("")
    if pa.types.is_timestamp(column.type):
        # Leave out a time of midnight, and a fraction of a second that is zero.
        return pc.replace_substring_regex(text, r"(?: 00:00:00)?(?:\.0+)?$", "")
    return pc.utf8_trim_whitespace(text)


def _floats_as_text(column: pa.Array) -> Strings:
    """Write the fewest digits that restore each number, but a whole number in full, since it may be an id."""
    text = column.cast(pa.string())
    size = np.abs(column.to_numpy(zero_copy_only=False), dtype=np.float64)
    large = (size >= _EXPONENT_FROM) & (size < _LONGEST_ID)
    if large.any():
        # The numbers are read back from the text, so that single precision gains no digits.
        numbers = text.cast(pa.float64()).to_numpy(zero_copy_only=False)
        whole = large & (numbers == np.floor(numbers))
        text = pc.replace_with_mask(text, whole, pa.array(numbers[whole].astype(np.int64)).cast(pa.string()))
    return text.fill_null("")


def as_rows(parts: list[Strings], height: int) -> RowBatch:
    """Return the rows of a table whose parts stand side by side.

    A part is one column, or several whose cells come row by row.
    """
    widths = np.array([len(part) // max(height, 1) for part in parts])
    offsets = np.arange(height + 1, dtype=np.int32) * np.int32(widths.sum())
    if len(parts) == 1:
        return pa.ListArray.from_arrays(offsets, parts[0])
    # Each column's first cell among all the parts' cells, and the distance from there to its next one.
    starts = np.repeat(np.cumsum(widths) - widths, widths)
    firsts = starts * height + np.arange(widths.sum()) - starts
    places = firsts + np.arange(height)[:, None] * np.repeat(widths, widths)
    return pa.ListArray.from_arrays(offsets, pa.concat_arrays(parts).take(places.ravel()))


def unpacked_size(column: pa.Array) -> int:
    """Return the bytes that a dictionary-encoded column of text takes when written out, or 0 for any other.

    A text that is stored once may stand in millions of rows.
    """
    if not pa.types.is_dictionary(column.type) or pa.types.is_primitive(column.type.value_type):
        return 0
    return int(pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0)
