"""Finding the variable by which an SPSS or Stata file weights its samples. pyreadstat does not report it."""

import math
import mmap
import re
import struct
from pathlib import Path

# The layout of an SPSS file, with the field names of "System File Format" in the PSPP Developers Guide.
_LAYOUT_CODE_AT = 64  # the offset of layout_code in the file header
_LAYOUT_CODES = (2, 3)  # the values of layout_code when it is read in the right byte order
_WEIGHT_INDEX_AT = 76  # the offset of weight_index in the file header
_HEADER_BYTES = 176
_VARIABLE_RECORD = 2  # the rec_type of a variable record
_VARIABLE_BYTES = 32  # the length of a variable record without its label and its missing values
_NUMERIC = 0  # the type of a numeric variable; that of a text variable is its width
_INT32_BYTES = 4  # the size of label_len; the label itself is padded to a multiple of this
_MISSING_VALUE_BYTES = 8

# Stata's svyset stores the weight's name as a characteristic of the data set: "_dta", then "_svy_wvar", then
# the name. The first two are each padded to 33 bytes, or to 129 from Stata 14 on.
_SURVEY_WEIGHT = re.compile(
    rb"_dta\0(?:.{28}_svy_wvar\0.{23}|.{124}_svy_wvar\0.{119})([^\0]{1,128})\0", re.DOTALL
)

# In a portable file, the records for the number of variables (4), the precision (5) and the weight (6) come
# just before the first variable (7). A number is in base 30 and ends with a slash. A name follows its
# length.
_PORTABLE_WEIGHT = re.compile(rb"4[0-9A-T]+/(?:5[0-9A-T]+/)?6[0-9A-T]+/([^/]{1,64})7[0-9A-T]+/")
_PORTABLE_HEADER_BYTES = 2000  # the header and the records before the first variable fit in this


def find_weight(path: Path, kind: str, numeric: list[str]) -> str | None:
    """Return the name of the variable that the file declares as its weight, or None if there is none.

    `numeric` holds the names of the file's numeric variables, in order.
    """
    if kind == "por":
        return _portable_weight(path, numeric)
    if kind not in ("sav", "dta"):
        return None
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return _spss_weight(content, numeric) if kind == "sav" else _stata_weight(content, numeric)


def _spss_weight(content: mmap.mmap, numeric: list[str]) -> str | None:
    """Return the numeric variable that the header's weight_index points to, or None.

    The index counts records from 1, and not variables: a text variable has a record for each eight bytes.
    """
    order = "<" if struct.unpack_from("<i", content, _LAYOUT_CODE_AT)[0] in _LAYOUT_CODES else ">"
    (index,) = struct.unpack_from(f"{order}i", content, _WEIGHT_INDEX_AT)
    at = _HEADER_BYTES
    names = iter(numeric)
    name = None
    for _ in range(index):
        record, width, has_label, missing_codes = struct.unpack_from(f"{order}4i", content, at)
        if record != _VARIABLE_RECORD:
            return None
        name = next(names, None) if width == _NUMERIC else None
        at += _VARIABLE_BYTES
        if has_label:
            (length,) = struct.unpack_from(f"{order}I", content, at)
            at += _INT32_BYTES + _INT32_BYTES * math.ceil(length / _INT32_BYTES)
        at += _MISSING_VALUE_BYTES * abs(missing_codes)  # the count is negative for a range
    return name


def _portable_weight(path: Path, numeric: list[str]) -> str | None:
    """Return the numeric variable that a portable file's weight record names, or None."""
    with path.open("rb") as file:
        start = b"".join(file.read(_PORTABLE_HEADER_BYTES).splitlines())
    found = _PORTABLE_WEIGHT.search(start)
    name = found[1].decode(errors="replace") if found else None
    return name if name in numeric else None


def _stata_weight(content: mmap.mmap, numeric: list[str]) -> str | None:
    """Return the numeric variable that svyset declared as the weight, or None."""
    found = _SURVEY_WEIGHT.search(content)
    name = found[1].decode(errors="replace").strip() if found else None
    return name if name in numeric else None
