"""Writing to the data folder so that a crash leaves all of a thing or none of it."""

import errno
import glob
import hashlib
import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from pca_server.errors import StorageFull

BLOCK = 4096
DISK_FULL = "The server's disk is full, so nothing new can be stored. Delete a dataset, or tell its operator."


def digest(secret: str) -> str:
    """Stands for an id or a token in paths and records, where the secret itself must not be."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:32]


def matching(folder: Path, pattern: str) -> list[Path]:
    """Unlike `Path.glob`, this passes over what another worker removes meanwhile."""
    return [folder / name for name in glob.glob(pattern, root_dir=folder)]  # noqa: PTH207


def size_of(folder: Path) -> int:
    """In whole blocks, as the disk counts: a small dataset is mostly their unused ends."""
    return BLOCK + sum(-(-path.stat().st_size // BLOCK) * BLOCK for path in folder.iterdir())


def sync(path: Path) -> None:
    if os.name == "nt" and path.is_dir():  # Windows cannot open a folder
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def sync_tree(folder: Path) -> None:
    for path in [*folder.rglob("*"), folder]:
        sync(path)


def remove(folder: Path) -> None:
    # Windows keeps a file that is still mapped; the next sweep tries again.
    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def refusing_when_full() -> Iterator[None]:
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
    """Folders for work in progress. Each is locked while in use, so a sweep can tell the abandoned."""

    def __init__(self, root: Path) -> None:
        self.root = root
        root.mkdir(mode=0o700, exist_ok=True)

    @contextmanager
    def folder(self) -> Iterator[Path]:
        with refusing_when_full(), self._locked(secrets.token_hex(8)) as folder:
            folder.mkdir()
            yield folder

    def sweep(self) -> None:
        for name in {path.stem for path in matching(self.root, "*")}:
            with suppress(Timeout), self._locked(name, timeout=0):
                pass  # nobody held it, and leaving removes it

    @contextmanager
    def _locked(self, name: str, timeout: float = -1) -> Iterator[Path]:
        """Holds a folder's lock, and removes the folder on leaving."""
        # Beside the folder: trying for a lock inside it would create the folder again as it is removed.
        folder, lock = self.root / name, self.root / f"{name}.lock"
        with FileLock(lock, timeout=timeout):
            try:
                yield folder
            finally:
                remove(folder)
                with suppress(OSError):  # Windows refuses, and there filelock removes it
                    lock.unlink()
