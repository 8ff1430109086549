"""How much may run at once. Work waits only for work of its own size, and can be cancelled meanwhile."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from pca_core.cancellation import CHECK_INTERVAL, checkpoint
from pca_server.errors import Busy

# Only memory makes a job wait, so small ones all start at once.
MEDIUM_CELLS = 10_000_000
MEDIUM_AT_ONCE = 3  # in each worker; large jobs run one at a time in all workers together
# Of a worker's 20 threads, these leave four for light pages. Viewers cannot take the uploaders' places.
WAITING_REQUESTS, LARGE_WAITING_REQUESTS = 10, 6
UPLOADS, LARGE_UPLOADS = 6, 4
LIGHT_CELLS = 100_000  # a workbook of such a table takes a few seconds
BUSY = "The server is busy with other work. Try again in a few seconds."


class ConcurrencyLimit:
    """A semaphore that a thread may enter again, as an export does when it waits for its fit."""

    def __init__(self, places: int, timeout: float = 0) -> None:
        self._semaphore, self._timeout = threading.BoundedSemaphore(places), timeout
        self._holders: set[int] = set()

    @contextmanager
    def place(self) -> Iterator[None]:
        """Admit this thread, or tell its request to retry."""
        if (thread := threading.get_ident()) in self._holders:
            yield
            return
        if not self._semaphore.acquire(timeout=self._timeout):
            raise Busy(BUSY)
        self._holders.add(thread)
        try:
            yield
        finally:
            self._holders.remove(thread)
            self._semaphore.release()


class AdmissionControl:
    def __init__(self, folder: Path) -> None:
        self._folder = folder  # shared by all workers
        self._medium = {name: threading.Semaphore(MEDIUM_AT_ONCE) for name in ("medium", "medium-advice")}
        self._waiting = ConcurrencyLimit(WAITING_REQUESTS)
        self._large_waiting = ConcurrencyLimit(LARGE_WAITING_REQUESTS)
        self.uploads = ConcurrencyLimit(UPLOADS, timeout=2)
        self.large_uploads = ConcurrencyLimit(LARGE_UPLOADS)

    @contextmanager
    def waiting(self, cells: int) -> Iterator[None]:
        """Admit a viewer's request that will hold its thread for long, or tell it to retry."""
        with self._large_waiting.place() if cells > LIGHT_CELLS else nullcontext(), self._waiting.place():
            yield

    def job(self, queue: str) -> AbstractContextManager[None]:
        if queue in self._medium:
            return _acquired(self._medium[queue])
        return self.turn(queue) if queue.startswith("large") else nullcontext()

    def turn(self, queue: str) -> AbstractContextManager[None]:
        """A lock that one thread of all the workers holds at a time."""
        return _acquired(FileLock(self._folder / f"{queue}.lock"))


@contextmanager
def _acquired(lock: threading.Semaphore | BaseFileLock) -> Iterator[None]:
    while True:
        checkpoint()
        with suppress(Timeout):  # a file lock raises where a semaphore returns False
            if lock.acquire(timeout=CHECK_INTERVAL):
                break
    try:
        yield
    finally:
        lock.release()
