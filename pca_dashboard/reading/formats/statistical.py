"""Reading SPSS, Stata and SAS files as rows of text.

A value that has a label is written with its code, as in "1 = North".
"""

import struct
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from pca_dashboard.limits import Limits
from pca_dashboard.reading.arrays import Strings
from pca_dashboard.reading.formats.blocks import labelled
from pca_dashboard.reading.formats.columnar import BATCH_CELLS, COLUMNAR_OPTIONS, as_rows, as_text
from pca_dashboard.reading.formats.declared_times import calendar_meaning, time_writer
from pca_dashboard.reading.formats.encoding import lookup_encoding
from pca_dashboard.reading.formats.input_file import Decimal, InputFile, Meaning, RowBatches, row_batch
from pca_dashboard.reading.formats.refusals import SAVE_AS, check_shape, refusing_damage
from pca_dashboard.reading.formats.weights import find_weight
from pca_dashboard.table import Reading

_READERS: dict[str, Callable[..., Any]] = {
    "sav": pyreadstat.read_sav,
    "por": pyreadstat.read_por,
    "dta": pyreadstat.read_dta,
    "sas7bdat": pyreadstat.read_sas7bdat,
    "xpt": pyreadstat.read_xport,
}
_FIRST_ROWS = 1000  # these rows are loaded before the rest, since a preview needs no more
# This encoding gives each byte a letter of its own, so the original bytes can be recovered from the text.
_BYTE_FOR_BYTE = "ISO-8859-1"
_refusing_readstat_errors = partial(
    refusing_damage,
    f"The file is a damaged SPSS, Stata or SAS file, or its text is in another encoding. {SAVE_AS}",
    pyreadstat.ReadstatError,
    pyreadstat.PyreadstatError,
    OverflowError,
    struct.error,
)


def open_statistical(path: Path, kind: str, reading: Reading, limits: Limits) -> InputFile:
    """Open an SPSS, Stata or SAS file with its missing codes, labels, dates, durations and weight."""
    load = partial(_READERS[kind], path, disable_datetime_conversion=True)
    # A portable file has its own table of characters.
    if encoding := None if kind == "por" else _chosen_encoding(reading):
        load = partial(load, encoding=_BYTE_FOR_BYTE)
    with _refusing_readstat_errors():
        _, about = load(metadataonly=True)
        variables = [_Variable(key, kind, about, encoding) for key in about.column_names]
        meanings = _meanings(path, kind, variables)
    names = [variable.name for variable in variables]
    check_shape(about.number_rows or 0, len(names), limits)
    step = max(BATCH_CELLS // max(len(names), 1), 1)

    def read(_: Decimal) -> RowBatches:
        yield row_batch([names]), 0.0
        # Not every file states its length. One row past the limit is enough to refuse it.
        too_many_rows = limits.cells // max(len(names), 1) + 1
        for start, most in ((0, _FIRST_ROWS), (_FIRST_ROWS, too_many_rows)):
            with _refusing_readstat_errors():
                table, _ = load(row_offset=start, row_limit=most)
            for at in range(0, len(table), step):
                part = table.iloc[at : at + step]
                share = (start + at + len(part)) / (about.number_rows or start + len(table) + 1)
                yield as_rows([one.text(part[one.key]) for one in variables], len(part)), min(share, 1.0)
            if len(table) < most:
                break

    descriptions = {one.name: one.label for one in variables if one.label not in ("", one.name)}
    used = reading.model_copy(update=COLUMNAR_OPTIONS | {"encoding": encoding})
    return InputFile(read, used, first_row=0, descriptions=descriptions, meanings=meanings)


def _chosen_encoding(reading: Reading) -> str | None:
    """Return the owner's encoding, or None for the file's own. None of these formats can hold UTF-16."""
    if not reading.encoding:
        return None
    name: str = lookup_encoding(reading.encoding).name
    return None if name in ("utf-16le", "utf-16be") else name


class _Variable:
    """What the file declares of one variable, which pyreadstat knows by `key`."""

    def __init__(self, key: str, kind: str, about: Any, encoding: str | None) -> None:
        self.key = key
        self._encoding = encoding
        self.name = self._decode(key)
        self.label = " ".join(self._decode(about.column_names_to_labels.get(key) or "").split())
        self.stored_as = about.readstat_variable_types[key]
        self.display_format = about.original_variable_types[key] or ""
        self._write_times = time_writer(kind, self.display_format)
        # ReadStat never converts Stata's texts of unlimited length, whose stated width is 0.
        self._needs_decoding = bool(encoding) and (kind != "dta" or about.variable_storage_width[key] > 0)
        self._value_labels = {
            self._decode(code) if isinstance(code, str) else code: self._decode(label)
            for code, label in about.variable_value_labels.get(key, {}).items()
        }

    def text(self, column: pd.Series) -> Strings:
        """Write the variable's values as its type, display format and value labels declare them."""
        if self.stored_as == "string":
            if self._needs_decoding:
                column = column.map(self._decode, na_action="ignore")
        elif self._write_times:
            return self._write_times(column.to_numpy(np.float64))
        # pyreadstat widens single precision, which turns −99.9 into −99.90000152587891.
        values = column.astype(np.float32) if self.stored_as == "float" else column
        text = as_text(pa.chunked_array([pa.array(values)]).combine_chunks())
        if not self._value_labels:
            return text
        words = as_text(
            pa.array(column.map(self._value_labels).astype(object), pa.string(), from_pandas=True)
        )
        if self.stored_as == "string":
            return pc.if_else(pc.equal(words, ""), text, words)
        return labelled(text, words)

    def _decode(self, text: str) -> str:
        """Return text from the file in the owner's encoding, or unchanged if the owner chose none.

        ReadStat's own conversion lacks several encodings, fails on a single wrong byte, and moves the last
        letter of a Vietnamese or Hebrew text into the next text.
        """
        if not self._encoding:
            return text
        return text.encode(_BYTE_FOR_BYTE).decode(lookup_encoding(self._encoding).codec_info.name, "replace")


def _meanings(path: Path, kind: str, variables: list[_Variable]) -> dict[str, Meaning]:
    """Return, by name, the numeric variables that the file declares to be years, codes or a weight."""
    numeric = [variable for variable in variables if variable.stored_as != "string"]
    meanings: dict[str, Meaning] = {}
    for variable in numeric:
        if meaning := calendar_meaning(kind, variable.display_format):
            meanings[variable.name] = meaning
    if weight := find_weight(path, kind, [variable.name for variable in numeric]):
        meanings[weight] = "weight"
    return meanings
