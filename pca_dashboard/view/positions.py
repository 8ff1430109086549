"""Sets of rows or variables as a link writes them: as ranges, or as the hash of a stored list."""

import hashlib
import zlib
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from pca_core.arrays import Mask

MOST_RANGES = 30  # a set with more runs of positions than this is stored, to keep its link short


class Lists(Protocol):
    """A place for the lists of positions that are too long to be spelled out in a view."""

    def put_list(self, key: str, content: bytes) -> None:
        """Keep a list under this key."""

    def get_list(self, key: str) -> bytes:
        """Return the list that was kept under this key."""


def from_ranges(text: str, length: int) -> Mask:
    """Return the mask of this length that ranges such as "3,7-9" mark. Positions past its end are ignored."""
    mask = np.zeros(length, bool)
    for part in filter(None, text.split(",")):
        ends = [int(end) for end in part.split("-")]
        mask[min(ends) - 1 : max(ends)] = True
    return mask


def from_indices(length: int, indices: ArrayLike) -> Mask:
    """Return the mask of this length that marks these indices from 0. Any out of range are ignored."""
    return np.isin(np.arange(length), indices)


def read(text: str, length: int, lists: Lists) -> Mask:
    """Return the mask of this length that a setting marks, whether by ranges or by a stored list."""
    if not text.startswith("~"):
        return from_ranges(text, length)
    bits = np.frombuffer(zlib.decompress(lists.get_list(text[1:])), np.uint8)
    return np.unpackbits(bits, count=length).astype(bool)


def write(mask: Mask, lists: Lists) -> str:
    """Return the setting for a mask: its ranges if they are few, and otherwise a stored list."""
    # Each run of marked positions has a start and, one past its end, a stop.
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
    if len(edges) <= MOST_RANGES:
        return ",".join(f"{start + 1}-{stop}" if stop > start + 1 else str(stop) for start, stop in edges)
    return write_stored(mask, lists)


def write_stored(mask: Mask, lists: Lists) -> str:
    """Store a mask as a list, and return the setting that names it."""
    bits = np.packbits(mask).tobytes()
    name = hashlib.sha256(bits).hexdigest()[:32]
    lists.put_list(name, zlib.compress(bits))
    return f"~{name}"
