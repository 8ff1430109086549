"""The variable by which an SPSS or Stata file weights its samples, which pyreadstat does not report."""

import math
import mmap
import re
import struct
from pathlib import Path

# The records of an SPSS file, as in "System File Format" of the PSPP Developers Guide.
_LAYOUT_CODE_AT, _WEIGHT_INDEX_AT, _HEADER_BYTES = 64, 76, 176
_LAYOUT_CODES = (2, 3)
_VARIABLE_RECORD, _VARIABLE_BYTES = 2, 32
_NUMERIC = 0
# svyset stores the weight's name as a characteristic of the data set. The two names in front of it are
# padded to 33 bytes, or to 129 from Stata 14 on.
_SURVEY_WEIGHT = re.compile(
    rb"_dta\0(?:.{28}_svy_wvar\0.{23}|.{124}_svy_wvar\0.{119})([^\0]{1,128})\0", re.DOTALL
)


def find_weight(path: Path, kind: str, numeric: list[str]) -> str | None:
    """Return the name of the declared weight, given the names of the file's numeric variables in order."""
    if kind not in ("sav", "dta"):
        return None
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return _spss_weight(content, numeric) if kind == "sav" else _stata_weight(content, numeric)


def _spss_weight(content: mmap.mmap, numeric: list[str]) -> str | None:
    """Follow the header's index, which counts records: a text has one for each eight of its bytes."""
    order = "<" if struct.unpack_from("<i", content, _LAYOUT_CODE_AT)[0] in _LAYOUT_CODES else ">"
    (index,) = struct.unpack_from(f"{order}i", content, _WEIGHT_INDEX_AT)
    at, names, name = _HEADER_BYTES, iter(numeric), None
    for _ in range(index):
        record, width, has_label, missing_codes = struct.unpack_from(f"{order}4i", content, at)
        if record != _VARIABLE_RECORD:
            return None
        name = next(names, None) if width == _NUMERIC else None
        at += _VARIABLE_BYTES
        if has_label:
            (length,) = struct.unpack_from(f"{order}I", content, at)
            at += 4 + 4 * math.ceil(length / 4)
        at += 8 * abs(missing_codes)  # the count is negative for a range
    return name


def _stata_weight(content: mmap.mmap, numeric: list[str]) -> str | None:
    found = _SURVEY_WEIGHT.search(content)
    name = found[1].decode(errors="replace").strip() if found else None
    return name if name in numeric else None
