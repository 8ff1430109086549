"""Results that can be computed again: some in memory, the costly ones on disk, both bounded in bytes."""

import dataclasses
import json
import os
import shutil
import sys
import threading
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from cachetools import LRUCache

from pca_dashboard.limits import MB
from pca_server.errors import StorageFull
from pca_server.store import files
from pca_server.store.array_files import is_mapped, load_array, save_array
from pca_server.store.records import Dataset, Store

MISSING: Any = object()  # what a cache returns for a result that it does not have

SAMPLED_LENGTH = 100  # The size of a longer list is estimated from its first item.
MAPPED_DISCOUNT = 16  # A mapped array counts for this many times less than its bytes.
MOST_IN_MEMORY = 500  # entries; this bounds the number of mapped files
MOST_ON_DISK = 2000  # entries; this keeps the listing short that each eviction makes
DISK_LEFT_FREE = 200 * MB  # A result is saved only if twice its size and this much more are free.


def memory_size(value: Any) -> int:
    """Return roughly the bytes that a result holds.

    Mapped arrays are in the system's page cache, and count for less. The small constants stand for Python's
    overhead on each object.
    """
    if isinstance(value, np.ndarray):
        data_bytes = value.nbytes // MAPPED_DISCOUNT if is_mapped(value) else value.nbytes
        return 200 + data_bytes
    if isinstance(value, pd.DataFrame | pd.Series):
        return int(np.sum(value.memory_usage(deep=True)))
    if isinstance(value, str):
        return 60 + len(value)
    if dataclasses.is_dataclass(value):
        return sum(memory_size(getattr(value, field.name)) for field in dataclasses.fields(value))
    if isinstance(value, list | tuple | dict):
        items = list(value.values()) if isinstance(value, dict) else value
        if len(items) > SAMPLED_LENGTH:
            return 100 + len(items) * memory_size(items[0])
        return 100 + sum(map(memory_size, items))
    return 100


class MemoryCache:
    """A cache of `capacity` bytes that drops what was least recently used. Any thread may use it.

    Each key is a dataset's id and the name of a result.
    """

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._lock = threading.Lock()
        self.entries: LRUCache[tuple[str, str], Any] = LRUCache(capacity, self._size)

    def _size(self, value: Any) -> int:
        """Return the bytes for which an entry counts.

        The floor bounds the number of entries. The ceiling lets an oversized result be kept, by itself.
        """
        return min(max(memory_size(value), self.capacity // MOST_IN_MEMORY), self.capacity)

    def get(self, key: tuple[str, str]) -> Any:
        """Return the value under this key, or `MISSING`."""
        with self._lock:
            return self.entries.get(key, MISSING)

    def put(self, key: tuple[str, str], value: Any) -> None:
        """Keep a value, and drop others if it needs their room."""
        with self._lock:
            self.entries[key] = value

    def keep_only(self, dataset_ids: set[str]) -> None:
        """Drop the entries of every dataset but these."""
        with self._lock:
            for key in [key for key in self.entries if key[0] not in dataset_ids]:
                del self.entries[key]


class DiskCache:
    """A cache of `capacity` bytes on disk, which all workers share.

    Results lie inside their dataset's folder, so deleting the dataset deletes them.
    """

    def __init__(self, store: Store, capacity: int) -> None:
        self._store = store
        self.capacity = capacity

    def get(self, dataset: Dataset, name: str) -> Any:
        """Return the saved result of this name, or `MISSING` if there is none or it is damaged."""
        folder = dataset.folder / "cache" / name
        if not folder.exists():
            return MISSING
        with suppress(OSError):  # The entry was evicted just now, or one of its files is lost.
            if (folder / "checksum").read_bytes() == _checksum(folder):
                tree = json.loads((folder / "result.json").read_text("utf-8"))
                os.utime(folder)
                return _decode(tree, folder)
        files.remove(folder)  # The damaged entry must go, so that the result can be saved again.
        return MISSING

    def put(self, dataset: Dataset, name: str, value: Any) -> None:
        """Save a result if there is room: a cache is never worth an error."""
        arrays: list[np.ndarray] = []
        tree = json.dumps(_encode(value, arrays))
        # Each file may leave most of a block unused. Beside the arrays there are two files and the folder.
        size = len(tree) + sum(array.nbytes + files.BLOCK for array in arrays) + 3 * files.BLOCK
        with suppress(OSError, StorageFull), self._store.scratch.folder() as staged:
            if size > self.capacity or shutil.disk_usage(staged).free < 2 * size + DISK_LEFT_FREE:
                return
            self._evict(self.capacity - size)
            for index, array in enumerate(arrays):
                save_array(staged / f"{index}.npy", array)
            (staged / "result.json").write_text(tree, "utf-8")
            (staged / "checksum").write_bytes(_checksum(staged))
            (dataset.folder / "cache").mkdir(exist_ok=True)
            staged.rename(dataset.folder / "cache" / name)

    def _evict(self, room: int) -> None:
        """Remove the least recently used entries, until the others fit into `room` bytes."""
        entries = []
        for folder in files.matching(self._store.uploads, "*/*/cache/*/"):
            with suppress(FileNotFoundError):  # Another worker may be evicting too.
                entries.append((folder.stat().st_mtime, files.size_of(folder), folder))
        for _, size, folder in sorted(entries, reverse=True):
            room -= max(size, self.capacity // MOST_ON_DISK)
            if room < 0:
                files.remove(folder)


def _checksum(folder: Path) -> bytes:
    """Return the checksum of an entry's files, other than the file that holds the checksum.

    It reveals any damage, that of a power cut too, so entries need not be flushed to the disk.
    """
    crc = 0
    for path in sorted(folder.glob("*.*")):
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                crc = zlib.crc32(block, crc)
    return crc.to_bytes(4)


def _encode(value: Any, arrays: list[np.ndarray]) -> Any:
    """Return a result as a tree fit for JSON. Its arrays are added to `arrays`, and named by index."""
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return {"class": [type(value).__module__, type(value).__name__], **_encode(fields, arrays)}
    if isinstance(value, dict):
        return {"dict": {name: _encode(item, arrays) for name, item in value.items()}}
    if isinstance(value, list | tuple):
        kind = "list" if isinstance(value, list) else "tuple"
        return {kind: [_encode(item, arrays) for item in value]}
    return value.item() if isinstance(value, np.generic) else value


def _decode(tree: Any, folder: Path) -> Any:
    """Return the result that `_encode` made this tree from, with its arrays loaded from `folder`."""
    match tree:
        case {"array": index}:
            return load_array(folder / f"{index}.npy")
        case {"class": [module, name], "dict": fields} if module.startswith(("pca_core.", "pca_dashboard.")):
            return getattr(sys.modules[module], name)(**_decode({"dict": fields}, folder))
        case {"dict": items}:
            return {name: _decode(item, folder) for name, item in items.items()}
        case {"list": items}:
            return [_decode(item, folder) for item in items]
        case {"tuple": items}:
            return tuple(_decode(item, folder) for item in items)
    return tree
