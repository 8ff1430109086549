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

MISSING: Any = object()


def memory_size(value: Any) -> int:
    """Roughly the bytes that a result holds. Mapped arrays are in the page cache, and count for less."""
    if isinstance(value, np.ndarray):
        return 200 + value.nbytes // (16 if is_mapped(value) else 1)
    if isinstance(value, pd.DataFrame | pd.Series):
        return int(np.sum(value.memory_usage(deep=True)))
    if isinstance(value, str):
        return 60 + len(value)
    if dataclasses.is_dataclass(value):
        return sum(memory_size(getattr(value, field.name)) for field in dataclasses.fields(value))
    if isinstance(value, list | tuple | dict):
        items = list(value.values()) if isinstance(value, dict) else value
        return 100 + (
            len(items) * memory_size(items[0]) if len(items) > 100 else sum(map(memory_size, items))
        )
    return 100


class MemoryCache:
    """An LRU cache for many threads. Keys are (dataset id, name)."""

    def __init__(self, capacity: int) -> None:
        self.capacity, self._lock = capacity, threading.Lock()
        self.entries: LRUCache[tuple[str, str], Any] = LRUCache(capacity, self._size)

    def _size(self, value: Any) -> int:
        """The floor bounds the number of mapped files. The ceiling keeps an oversized result, by itself."""
        return min(max(memory_size(value), self.capacity // 500), self.capacity)

    def get(self, key: tuple[str, str]) -> Any:
        with self._lock:
            return self.entries.get(key, MISSING)

    def put(self, key: tuple[str, str], value: Any) -> None:
        with self._lock:
            self.entries[key] = value

    def keep_only(self, dataset_ids: set[str]) -> None:
        with self._lock:
            for key in [key for key in self.entries if key[0] not in dataset_ids]:
                del self.entries[key]


class DiskCache:
    """Results lie inside their dataset's folder, so deleting the dataset deletes them."""

    def __init__(self, store: Store, capacity: int) -> None:
        self._store, self.capacity = store, capacity

    def get(self, dataset: Dataset, name: str) -> Any:
        folder = dataset.folder / "cache" / name
        if not folder.exists():
            return MISSING
        with suppress(OSError):  # evicted just now, or a part is lost
            if (folder / "checksum").read_bytes() == _checksum(folder):
                tree = json.loads((folder / "result.json").read_text("utf-8"))
                os.utime(folder)
                return _decode(tree, folder)
        files.remove(folder)  # so that it can be saved again
        return MISSING

    def put(self, dataset: Dataset, name: str, value: Any) -> None:
        """Save a result if there is room: a cache is never worth an error."""
        arrays: list[np.ndarray] = []
        tree = json.dumps(_encode(value, arrays))
        size = len(tree) + sum(array.nbytes + files.BLOCK for array in arrays) + 3 * files.BLOCK
        with suppress(OSError, StorageFull), self._store.scratch.folder() as staged:
            if size > self.capacity or shutil.disk_usage(staged).free < 2 * size + 200 * MB:
                return
            self._evict(self.capacity - size)
            for index, array in enumerate(arrays):
                save_array(staged / f"{index}.npy", array)
            (staged / "result.json").write_text(tree, "utf-8")
            (staged / "checksum").write_bytes(_checksum(staged))
            (dataset.folder / "cache").mkdir(exist_ok=True)
            staged.rename(dataset.folder / "cache" / name)

    def _evict(self, room: int) -> None:
        entries = []
        for folder in files.matching(self._store.uploads, "*/*/cache/*/"):
            with suppress(FileNotFoundError):  # another worker is evicting too
                entries.append((folder.stat().st_mtime, files.size_of(folder), folder))
        for _, size, folder in sorted(entries, reverse=True):
            room -= max(size, self.capacity // 2000)  # the floor keeps this listing short
            if room < 0:
                files.remove(folder)


def _checksum(folder: Path) -> bytes:
    """Of an entry's files. It finds any damage, that of a power cut too, so entries need no fsync."""
    crc = 0
    for path in sorted(folder.glob("*.*")):
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                crc = zlib.crc32(block, crc)
    return crc.to_bytes(4)


def _encode(value: Any, arrays: list[np.ndarray]) -> Any:
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return {"class": [type(value).__module__, type(value).__name__], **_encode(fields, arrays)}
    if isinstance(value, dict):
        return {"dict": {name: _encode(item, arrays) for name, item in value.items()}}
    if isinstance(value, list | tuple):
        return {"list" if isinstance(value, list) else "tuple": [_encode(item, arrays) for item in value]}
    return value.item() if isinstance(value, np.generic) else value


def _decode(tree: Any, folder: Path) -> Any:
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
