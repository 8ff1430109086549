"""Unpacking and checking the elements of a MATLAB file, before SciPy reads them.

SciPy unpacks without a limit, allocates whatever size an array claims, and crashes on an unknown type.
The layout is that of "Level 5 MAT-File Format" in MathWorks' "MAT-File Format".
"""

import io
import math
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

from pca_dashboard.limits import Limits
from pca_dashboard.reading.formats.refusals import check_bytes, check_objects

_HEADER_BYTES = 128  # the header ends with "IM" if the file is little-endian
_TAG_BYTES = 8  # an element begins with its type and its size, and is padded to a multiple of this
_MATRIX, _COMPRESSED = 14, 15  # the types of the elements that hold other elements
_PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}  # integers, floats and text
# The classes of arrays, from the first part of their flags.
_CELL, _STRUCT, _OBJECT, _SPARSE, _FUNCTION, _OPAQUE = 1, 2, 3, 5, 16, 17
_COMPLEX_FLAG = 0x800
_LEADING_PARTS = 3  # an array's flags, dimensions and name come before its values
_DIMENSIONS_BYTES = 128  # SciPy itself refuses an array with more than 32 dimensions, of four bytes each
_FIELD_NAME_BYTES = 8  # about this many bytes of a struct's field names become one object
_DEEPEST = 100  # SciPy reads nested arrays by a recursion that has no limit of its own
_CHUNK = 1 << 14  # how many bytes are unpacked at a time. They may grow a thousandfold.

_Element = tuple[int, memoryview]  # the type and the content


def unpack_elements(path: Path, limits: Limits) -> io.BytesIO:
    """Return a copy of the file in which nothing is compressed. Raise `ValueError` if it is damaged."""
    content = memoryview(path.read_bytes())
    order = "<" if content[_HEADER_BYTES - 2 : _HEADER_BYTES] == b"IM" else ">"
    unpacked = io.BytesIO()
    unpacked.write(content[:_HEADER_BYTES])
    for count, (kind, data) in enumerate(_elements(content[_HEADER_BYTES:], order), 1):
        check_objects(count, limits)
        if kind == _COMPRESSED:
            _inflate(data, unpacked, limits)
        else:
            unpacked.write(struct.pack(f"{order}2I", kind, len(data)))
            unpacked.write(data)
    _Checker(order, limits).check(unpacked.getbuffer()[_HEADER_BYTES:])
    return unpacked


def _inflate(data: memoryview, unpacked: io.BytesIO, limits: Limits) -> None:
    """Unpack a compressed element onto the end of `unpacked`."""
    inflater = zlib.decompressobj()
    for start in range(0, len(data), _CHUNK):
        unpacked.write(inflater.decompress(data[start : start + _CHUNK]))
        check_bytes(unpacked.tell(), limits, unpacked=True)
        if inflater.eof:
            return
    raise ValueError("A compressed element is cut short.")


def _elements(content: memoryview, order: str) -> Iterator[_Element]:
    """Yield the elements that follow one another in these bytes."""
    at = 0
    while at < len(content):
        kind, size = struct.unpack_from(f"{order}2I", content, at)
        if kind >> 16:  # a small element has its type and size in four bytes, and its data in the next four
            yield kind & 0xFFFF, content[at + 4 : at + _TAG_BYTES][: kind >> 16]
            at += _TAG_BYTES
            continue
        at += _TAG_BYTES
        if at + size > len(content):
            raise ValueError("An element is cut short.")
        yield kind, content[at : at + size]
        at += size if kind == _COMPRESSED else size + -size % _TAG_BYTES


class _Checker:
    """A checker of a file's arrays, which counts the objects that SciPy would make of them."""

    def __init__(self, order: str, limits: Limits) -> None:
        self._order = order
        self._limits = limits
        self._objects = 0

    def check(self, content: memoryview, depth: int = 0) -> list[_Element]:
        """Check each array in these bytes and each within those, and return the bytes' elements."""
        if depth > _DEEPEST:
            raise ValueError("The arrays are nested too deeply.")
        parts = []
        for kind, data in _elements(content, self._order):
            parts.append((kind, data))
            if kind == _MATRIX:
                self._objects += 1
                if len(data):
                    self._check_array(self.check(data, depth + 1))
            elif kind not in _PLAIN_TYPES:
                raise ValueError("An element has an unknown type.")
            check_objects(max(self._objects, len(parts)), self._limits)
        return parts

    def _check_array(self, parts: list[_Element]) -> None:
        """Raise `ValueError` unless an array has the parts that its class and its dimensions call for."""
        flags, _ = struct.unpack(f"{self._order}2I", parts[0][1])
        array_class = flags & 0xFF
        if array_class in (_FUNCTION, _OPAQUE):  # these have a single array within them, whatever their size
            return
        dimensions = [
            size for (size,) in struct.iter_unpack(f"{self._order}I", parts[1][1][:_DIMENSIONS_BYTES])
        ]
        values = [data for kind, data in parts[_LEADING_PARTS:] if kind != _MATRIX]
        arrays = len(parts[_LEADING_PARTS:]) - len(values)
        if array_class in (_CELL, _STRUCT, _OBJECT):
            self._objects += sum(map(len, values)) // _FIELD_NAME_BYTES
            is_whole = math.prod(dimensions) <= max(arrays, 1)
        else:
            # A sparse matrix has two more parts for the places of its values, and a complex one has one more.
            expected = 3 if array_class == _SPARSE else 1
            if flags & _COMPLEX_FLAG:
                expected += 1
            has_values = array_class == _SPARSE or math.prod(dimensions) <= sum(map(len, values)) + _TAG_BYTES
            is_whole = has_values and len(values) == expected and not arrays
        if len(dimensions) < 2 or not is_whole:
            raise ValueError("An array lacks some of its values.")
