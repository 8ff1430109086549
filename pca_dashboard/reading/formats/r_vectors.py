"""The attributes and the values of R's objects, as Python and Arrow hold them.

rdata's own conversion is not used. It knows no dates, and fails on a whole file for one object in it.
"""

import codecs
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rdata.parser import CharFlags, RObject, RObjectType

from pca_dashboard.limits import Limits
from pca_dashboard.reading.arrays import Floats
from pca_dashboard.reading.formats.blocks import from_numpy, labelled
from pca_dashboard.reading.formats.columnar import as_text
from pca_dashboard.reading.formats.refusals import check_objects

_PLAIN_TYPES = (RObjectType.LGL, RObjectType.INT, RObjectType.REAL, RObjectType.STR)
_DAY = 86_400  # seconds
_FARTHEST = 1900 * 365 * _DAY  # the most seconds from 1970 that are taken for a date. R also allows Inf.
_NO_INTEGER64 = np.iinfo(np.int64).min  # how the package bit64 stores NA
_LATIN1, _UTF8 = int(CharFlags.LATIN1), int(CharFlags.UTF8)


@dataclass
class RContext:
    """What the objects of one file share."""

    encoding: str  # that of the texts that do not state their own
    limits: Limits
    texts: int = 0  # how many names and other values of attributes have been turned into Python's texts


class RValue:
    """An object of R."""

    def __init__(self, parsed: RObject, context: RContext) -> None:
        self._parsed = parsed.referenced_object or parsed
        self._context = context
        self.type = self._parsed.info.type

    def __len__(self) -> int:
        """Return the number of values in a vector or a list, or 0 for anything else."""
        return len(self._parsed.value) if self.is_plain or self.is_list else 0

    @property
    def is_plain(self) -> bool:
        """True for a vector or an array of logical values, real numbers or texts."""
        return self.type in _PLAIN_TYPES

    @property
    def is_list(self) -> bool:
        """True for a list, which a data frame is too."""
        return self.type is RObjectType.VEC

    @cached_property
    def attributes(self) -> dict[str, "RValue"]:
        """The attributes by name."""
        if self._parsed.attributes is None:
            return {}
        return dict(RValue(self._parsed.attributes, self._context).pairs())

    @cached_property
    def classes(self) -> list[str]:
        """The names in the attribute "class"."""
        return self.texts_of("class")

    @cached_property
    def shape(self) -> list[int]:
        """The dimensions of a matrix or an array, or none for anything else."""
        return [int(size) for size in self.texts_of("dim")]

    def texts_of(self, attribute: str) -> list[str]:
        """Return the values of an attribute as text, or none if the object lacks it."""
        return self.attributes[attribute].texts() if attribute in self.attributes else []

    def texts(self) -> list[str]:
        """Return a plain vector's values as text, or none for anything else."""
        if not self.is_plain:
            return []
        self._context.texts += len(self)
        check_objects(self._context.texts, self._context.limits)
        return list(as_text(self._stored()).to_pylist())

    def pairs(self) -> Iterator[tuple[str, "RValue"]]:
        """Yield the names and the values of a pairlist, in which R keeps attributes and saved objects."""
        link = self._parsed
        while link.info.type is RObjectType.LIST and link.tag is not None:
            symbol = link.tag.referenced_object or link.tag
            value, link = link.value
            yield self._decode(symbol.value) or "", RValue(value, self._context)

    def items(self) -> list["RValue"]:
        """Return the members of a list, or none for anything else."""
        return [RValue(item, self._context) for item in self._parsed.value] if self.is_list else []

    def named_items(self) -> Iterator[tuple[str, "RValue"]]:
        """Yield the members of a list with their names. One without a name gets its number, from 1."""
        names = dict(enumerate(self.texts_of("names")))
        for at, item in enumerate(self.items()):
            yield names.get(at) or str(at + 1), item

    def values(self) -> pa.Array:
        """Return a plain vector's values as its class declares them, with null for NA."""
        stored = self._stored()
        if "factor" in self.classes:
            levels = pa.array(self.texts_of("levels"), pa.string())
            return pa.DictionaryArray.from_arrays(pc.subtract(stored.cast(pa.int64()), 1), levels)
        if "Date" in self.classes:
            return _moments(np.floor(_floats(stored)) * _DAY, "")
        if "POSIXct" in self.classes:
            return _moments(_floats(stored), "".join(self.texts_of("tzone")[:1]))
        if "integer64" in self.classes:  # the bits of each double are those of an integer
            integers = self._parsed.value.view(np.int64)
            return pa.array(integers, mask=integers == _NO_INTEGER64)
        if "labels" in self.attributes and self.type in (RObjectType.INT, RObjectType.REAL):
            return self._with_labels(stored)
        return stored

    def _with_labels(self, stored: pa.Array) -> pa.Array:
        """Write numbers with the value labels that the package haven keeps from SPSS or Stata."""
        labels = self.attributes["labels"]
        words = dict(zip(labels.texts(), labels.texts_of("names"), strict=False))
        found = as_text(stored).dictionary_encode()
        codes = found.dictionary
        names = pa.array([words.get(code, "") if code else "" for code in codes.to_pylist()], pa.string())
        # SPSS's missing codes stay among the values if the file was imported with user_na = TRUE.
        is_missing = pc.is_in(codes, pa.array(self.texts_of("na_values"), pa.string()))
        if span := [float(end) for end in self.texts_of("na_range")]:
            numbers = _floats(pc.if_else(pc.equal(codes, ""), None, codes))
            is_missing = pc.or_(is_missing, (numbers >= span[0]) & (numbers <= span[-1]))
        texts = pc.if_else(is_missing, "", labelled(codes, names))
        return pa.DictionaryArray.from_arrays(found.indices, texts)

    def _stored(self) -> pa.Array:
        """Return a plain vector's values as they are stored, whatever its class."""
        values = self._parsed.value
        if self.type is RObjectType.STR:
            return pa.array([self._decode(text) for text in values], pa.string())
        if isinstance(values, np.ma.MaskedArray):
            return pa.array(values.data, mask=values.mask)
        return from_numpy(values)

    def _decode(self, text: RObject) -> str | None:
        """Return one of R's texts, or None for NA."""
        if text.value is None:
            return None
        encoding = self._context.encoding
        if text.info.gp & _UTF8:
            encoding = "utf-8"
        elif text.info.gp & _LATIN1:
            encoding = "cp1252"
        return str(text.value, encoding, "replace")


def native_encoding(declared: str | None) -> str:
    """Return the codec for the encoding that a file declares. Before version 3 it declares none."""
    with suppress(LookupError):
        name = codecs.lookup(declared or "utf-8").name
        # An R that runs without a locale calls itself ASCII, but keeps the bytes of UTF-8 that it was given.
        if name != "ascii":
            return name
    return "utf-8"


def _floats(values: pa.Array) -> Floats:
    """Return the values as doubles, with NaN for null."""
    return np.asarray(values.cast(pa.float64()).to_numpy(zero_copy_only=False))


def _moments(seconds: Floats, zone: str) -> pa.Array:
    """Return seconds since 1970 as the clock shows them in this time zone, or in UTC if it is unknown."""
    milliseconds = np.where(np.abs(seconds) < _FARTHEST, np.round(seconds * 1000), np.nan)
    moments = pa.array(np.datetime64(0, "ms") + milliseconds.astype("timedelta64[ms]"))
    if zone:
        with suppress(pa.ArrowInvalid):
            return pc.local_timestamp(moments.cast(pa.timestamp("ms", zone)))
    return moments
