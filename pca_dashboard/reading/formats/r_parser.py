"""Parsing an R data file into rdata's tree of objects, within the limits.

Nothing in the tree is evaluated: a function or a promise stays a description of itself.
"""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from rdata.parser import RData, RObject, RObjectInfo, RObjectType
from rdata.parser._xdr import ParserXDR

from pca_dashboard.limits import Limits
from pca_dashboard.reading.formats.refusals import check_cells, check_objects

_FORMAT_MARK = b"X\n"  # the objects follow this line, which in an .RData file is the second
_INT_BYTES = 4
# The wrappers in which R keeps a vector that it has sorted, or whose attributes it has changed.
_WRAPPERS = ("real", "string", "logical", "integer", "complex", "list")


def parse_r_file(path: Path, limits: Limits) -> RData:
    """Return the objects in an unpacked .rds or .RData file."""
    content = path.read_bytes()
    parser = _BoundedParser(memoryview(content)[content.index(_FORMAT_MARK) + len(_FORMAT_MARK) :], limits)
    del content  # the parser has made its own copy
    with warnings.catch_warnings(action="ignore"):
        parsed = parser.parse_all()
    parser.check_complete()
    return parsed


class _BoundedParser(ParserXDR):
    """rdata's parser, which here counts what it builds, since a few bytes can describe billions of values."""

    def __init__(self, content: memoryview, limits: Limits) -> None:
        # rdata's own constructors have no limit, and cut a falling sequence such as 10:1 short.
        constructors = {
            b"compact_intseq": self._sequence,
            b"compact_realseq": self._sequence,
            b"deferred_string": _unwrapped,  # numbers that R has not yet written as text
            **{f"wrap_{kind}".encode(): _unwrapped for kind in _WRAPPERS},
        }
        super().__init__(content, expand_altrep=True, altrep_constructor_dict=constructors)
        self._limits = limits
        self._objects = 0
        self._sequence_cells = 0

    def parse_int(self) -> int:
        """Return the next integer. rdata reads each through NumPy, which is slow for columns of text."""
        return int.from_bytes(self.parse_string(_INT_BYTES), signed=True)

    def parse_string(self, length: int) -> bytes:
        """Return the next bytes, or raise `EOFError` if the file has fewer."""
        found = self.file.read(length)
        if len(found) != length:
            raise EOFError
        return found

    def parse_R_object(self, *arguments: Any, **options: Any) -> RObject:
        """Return the next object, and count it."""
        self._objects += 1
        check_objects(self._objects, self._limits)
        return super().parse_R_object(*arguments, **options)

    def _parse_array_values(self, dtype: Any, length: int) -> Any:
        """Return the next numbers, or raise `EOFError` if the file has fewer."""
        values = super()._parse_array_values(dtype, length)
        if len(values) != length:
            raise EOFError
        return values

    def _parse_vector_value(self, *arguments: Any, **options: Any) -> list[RObject]:
        """Return the next list or vector of texts. One that is too long is refused before it is read."""
        self._check_next_count()
        return super()._parse_vector_value(*arguments, **options)

    def _parse_bytecode(self, reference_list: Any, bytecode_rep_list: Any = None) -> Any:
        """Return the next compiled function, for whose stated number of parts rdata reserves memory."""
        if bytecode_rep_list is None:
            self._objects += self._check_next_count()
        return super()._parse_bytecode(reference_list, bytecode_rep_list)

    def _check_next_count(self) -> int:
        """Return the number of objects that come next, if it is within the limit, and do not move on."""
        count = self.parse_int()
        self.file.seek(self.file.tell() - _INT_BYTES)
        if count < 0:
            raise ValueError("A length is negative.")
        check_objects(self._objects + count, self._limits)
        return count

    def _sequence(self, state: RObject) -> tuple[RObjectInfo, Any]:
        """Write out a sequence such as 1:1000, of which R stores the length, the start and the step."""
        length, start, step = state.value
        self._sequence_cells += max(int(length), 0)
        check_cells(self._sequence_cells, self._limits)
        return replace(state.info, type=RObjectType.REAL), start + step * np.arange(int(length))


def _unwrapped(state: RObject) -> tuple[RObjectInfo, Any]:
    """Return the vector within a wrapper. The wrapper has the attributes."""
    vector = state.value[0]
    return replace(vector.info, attributes=False), vector.value
