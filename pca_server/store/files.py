"""Writing to the data folder so that a crash leaves all of a thing or none of it."""

import errno
import glob
import hashlib
import math
import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from pca_server.errors import StorageFull

BLOCK = 4096  # bytes in a block of a typical file system
DISK_FULL = "The server's disk is full, so nothing new can be stored. Delete a dataset, or tell its operator."


def digest(secret: str) -> str:
    """Return the hash that stands for an id or a token in paths and records, which must not hold secrets."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:32]


def matching(folder: Path, pattern: str) -> list[Path]:
    """Return the paths that match a pattern. Unlike `Path.glob`, skip what is removed meanwhile."""
    return [folder / name for name in glob.glob(pattern, root_dir=folder)]  # noqa: PTH207


def size_of(folder: Path) -> int:
    """Return the bytes that a folder and the files directly in it take on disk.

    They are counted in whole blocks, since a small dataset consists mostly of the unused ends of blocks.
    """
    file_blocks = sum(math.ceil(path.stat().st_size / BLOCK) for path in folder.iterdir())
    return (file_blocks + 1) * BLOCK  # The folder itself takes a block too.


def sync(path: Path) -> None:
    """Flush a file, or a folder's list of names, to the disk."""
    if os.name == "nt" and path.is_dir():  # Windows cannot open a folder.
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def sync_tree(folder: Path) -> None:
    """Flush a folder and everything in it to the disk."""
    for path in [*folder.rglob("*"), folder]:
        sync(path)


def remove(folder: Path) -> None:
    """Remove a folder and everything in it, as far as the system allows."""
    # Windows keeps a file that is still mapped; the next sweep tries again.
    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def refusing_when_full() -> Iterator[None]:
    """Raise `StorageFull` in place of an error with which the system or SQLite reports a lack of room."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise StorageFull(DISK_FULL) from None
        raise
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE):
            raise StorageFull(DISK_FULL) from None
        raise


class Scratch:
    """Folders for work in progress. Each is locked while in use, so a sweep can tell the abandoned ones."""

    def __init__(self, root: Path) -> None:
        self.root = root
        root.mkdir(mode=0o700, exist_ok=True)

    @contextmanager
    def folder(self) -> Iterator[Path]:
        """Yield a new, empty folder, which is removed afterwards."""
        with refusing_when_full(), self._locked(secrets.token_hex(8)) as folder:
            folder.mkdir()
            yield folder

    def sweep(self) -> None:
        """Remove the folders and locks that no process holds, such as those that a crash left."""
        for name in {path.stem for path in matching(self.root, "*")}:
            with suppress(Timeout), self._locked(name, timeout=0):
                pass  # Nobody held the lock, so leaving this block removes the folder.

    @contextmanager
    def _locked(self, name: str, timeout: float = -1) -> Iterator[Path]:
        """Hold a folder's lock, and remove the folder on leaving. A `timeout` of −1 waits for ever."""
        folder = self.root / name
        # If the lock were inside the folder, trying for it would create the folder again as it is removed.
        lock = self.root / f"{name}.lock"
        with FileLock(lock, timeout=timeout):
            try:
                yield folder
            finally:
                remove(folder)
                with suppress(OSError):  # Windows refuses this, but there filelock removes the file itself.
                    lock.unlink()
