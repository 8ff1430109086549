"""Sets of rows or variables, written for a link: as ranges, or as the hash of a stored list."""

import hashlib
import zlib

import numpy as np
from numpy.typing import ArrayLike

from pca_core.arrays import Mask
from pca_data.store.records import Store, Upload

MOST_RANGES = 30


def from_ranges(text: str, length: int) -> Mask:
    """Positions past the end mark nothing."""
    mask = np.zeros(length, bool)
    for part in filter(None, text.split(",")):
        ends = [int(end) for end in part.split("-")]
        mask[min(ends) - 1 : max(ends)] = True
    return mask


def from_indices(length: int, indices: ArrayLike) -> Mask:
    """Counted from 0. Those out of range mark nothing."""
    return np.isin(np.arange(length), indices)


def read(text: str, length: int, store: Store, upload: Upload) -> Mask:
    if not text.startswith("~"):
        return from_ranges(text, length)
    bits = np.frombuffer(zlib.decompress(store.get_list(upload, text[1:])), np.uint8)
    return np.unpackbits(bits, count=length).astype(bool)


def write(mask: Mask, store: Store, upload: Upload) -> str:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
    if len(edges) <= MOST_RANGES:
        return ",".join(f"{start + 1}-{stop}" if stop > start + 1 else str(stop) for start, stop in edges)
    return write_stored(mask, store, upload)


def write_stored(mask: Mask, store: Store, upload: Upload) -> str:
    bits = np.packbits(mask).tobytes()
    name = hashlib.sha256(bits).hexdigest()[:32]
    store.put_list(upload, name, zlib.compress(bits))
    return f"~{name}"
