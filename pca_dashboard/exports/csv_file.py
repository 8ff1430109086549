"""CSV that Excel opens by a double click: UTF-8 with a byte order mark, and either decimal mark."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.results.sheet import Sheet
from pca_dashboard.source.columns import is_numeric

# A spreadsheet runs a cell that starts like this as a formula, even in quotes. A signed number is harmless.
FORMULA = r"^\s*[=+\-@＝＋－＠]|^[\t\r]"
SIGNED_NUMBER = r"^[+-]?[0-9]*[.,]?[0-9]*$"


def csv_chunks(sheet: Sheet, decimal: str = ".") -> Iterator[bytes]:
    """Yield a sheet as CSV: first the header, then a block of rows at a time.

    With a decimal comma the separator is a semicolon, as Excel expects in the languages that write one.
    """
    separator = ";" if decimal == "," else ","
    yield ("\ufeff" + separator.join(_text(sheet.header).to_pylist()) + "\r\n").encode()
    for block in sheet.blocks():
        numbers = sheet.numbers(block)
        parts = [
            _numbers(cells.to_numpy(), decimal) if is_numeric(cells) else _text(cells.tolist())
            for _, cells in sheet.leading.iloc[block].items()
        ]
        if numbers.size:
            offsets = np.arange(0, numbers.size + 1, numbers.shape[1], dtype=np.int32)
            rows = pa.ListArray.from_arrays(offsets, _numbers(numbers.ravel(), decimal))
            parts.append(pc.binary_join(rows, separator))
        parts += map(_text, sheet.trailing(block))
        yield ("\r\n".join(pc.binary_join_element_wise(*parts, separator).to_pylist()) + "\r\n").encode()


def _numbers(values: np.ndarray, decimal: str) -> pa.Array:
    """Return numbers as text with every digit that they need, and with an empty text for NaN."""
    text = pa.array(values, from_pandas=True).cast(pa.string()).fill_null("")
    return text if decimal == "." else pc.replace_substring(text, ".", decimal)


def _text(cells: list[str]) -> pa.Array:
    """Return text in quotes, with a ' in front of any that a spreadsheet would run as a formula."""
    text = pa.array(cells, pa.string())
    risky = pc.and_not(pc.match_substring_regex(text, FORMULA), pc.match_substring_regex(text, SIGNED_NUMBER))
    opening = pc.if_else(risky, "\"'", '"')
    return pc.binary_join_element_wise(opening, pc.replace_substring(text, '"', '""'), '"', "")
