"""SPSS, Stata and SAS files as rows of text. A labelled value is written with its code, as in "1 = North"."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from pca_data.limits import Limits
from pca_data.reading.arrays import Strings
from pca_data.reading.formats.columnar import BATCH_CELLS, FIXED, as_rows, as_text
from pca_data.reading.formats.encoding import lookup_encoding
from pca_data.reading.formats.refusals import SAVE_AS, check_shape, refusing_damage
from pca_data.reading.formats.source import Decimal, RowBatches, Source, row_batch
from pca_data.table import Reading

_READERS: dict[str, Callable[..., Any]] = {
    "sav": pyreadstat.read_sav,
    "dta": pyreadstat.read_dta,
    "sas7bdat": pyreadstat.read_sas7bdat,
    "xpt": pyreadstat.read_xport,
}
_FIRST_ROWS = 1000  # are read apart, as a preview needs no more
_readstat = partial(
    refusing_damage,
    f"The file is a damaged SPSS, Stata or SAS file, or its text is in another encoding. {SAVE_AS}",
    pyreadstat.ReadstatError,
    pyreadstat.PyreadstatError,
    OverflowError,
)


def open_statistical(path: Path, kind: str, reading: Reading, limits: Limits) -> Source:
    """Declared missing codes are missing: pyreadstat applies them."""
    encoding = lookup_encoding(reading.encoding).codec_info.name.upper() if reading.encoding else None
    load = partial(_READERS[kind], path, encoding=encoding)
    with _readstat():
        _, about = load(metadataonly=True)
    names, labels = about.column_names, about.variable_value_labels
    check_shape(about.number_rows or 0, len(names), limits)
    step = max(BATCH_CELLS // max(len(names), 1), 1)

    def read(_: Decimal) -> RowBatches:
        yield row_batch([names]), 0.0
        # Not every file states its length. One row past the limit is enough to refuse it.
        for start, most in ((0, _FIRST_ROWS), (_FIRST_ROWS, limits.cells // max(len(names), 1) + 1)):
            with _readstat():
                table, _ = load(row_offset=start, row_limit=most)
            for at in range(0, len(table), step):
                part = table.iloc[at : at + step]
                share = (start + at + len(part)) / (about.number_rows or start + len(table) + 1)
                yield as_rows([_text(part[name], labels.get(name)) for name in names]), min(share, 1.0)
            if len(table) < most:
                break

    descriptions = {
        name: " ".join(label.split())
        for name, label in about.column_names_to_labels.items()
        if label and label != name
    }
    return Source(read, reading.model_copy(update=FIXED), first_row=0, descriptions=descriptions)


def _text(column: pd.Series, labels: dict[Any, str] | None) -> Strings:
    text = as_text(pa.chunked_array([pa.array(column)]).combine_chunks())
    if not labels:
        return text
    words = as_text(pa.array(column.map(labels).astype(object), pa.string(), from_pandas=True))
    is_text = all(isinstance(code, str) for code in labels) and pd.api.types.is_string_dtype(column)
    return pc.if_else(
        pc.equal(words, ""), text, words if is_text else pc.binary_join_element_wise(text, words, " = ")
    )
