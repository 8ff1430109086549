"""How much may run at once. Work waits only for work of its own size, and can be cancelled meanwhile."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from pca_core.cancellation import CHECK_INTERVAL, checkpoint
from pca_server.errors import Busy

# Jobs wait only to save memory, so small ones all start at once.
MEDIUM_CELLS = 10_000_000  # A job on more cells than this is large.
MEDIUM_AT_ONCE = 3  # in each worker; large jobs run one at a time in all workers together

# Of a worker's 20 threads, waiting requests and uploads together leave four for light pages.
# They have separate places, so that viewers cannot take those of the uploaders.
WAITING_REQUESTS = 10
LARGE_WAITING_REQUESTS = 6  # of the waiting requests
UPLOADS = 6
LARGE_UPLOADS = 4  # of the uploads
LIGHT_CELLS = 100_000  # A request on more cells is large. A workbook of this many takes a few seconds.

BUSY = "The server is busy with other work. Try again in a few seconds."


class ConcurrencyLimit:
    """A semaphore that a thread may enter again, as an export does when it waits for its fit."""

    def __init__(self, places: int, timeout: float = 0) -> None:
        self._semaphore = threading.BoundedSemaphore(places)
        self._timeout = timeout
        self._holders: set[int] = set()

    @contextmanager
    def place(self) -> Iterator[None]:
        """Hold a place for this thread. Raise `Busy` if none comes free within the timeout."""
        thread = threading.get_ident()
        if thread in self._holders:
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
    """A worker's limits on the jobs, uploads and waiting requests that it has at once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder  # shared by all workers
        self._medium = {name: threading.Semaphore(MEDIUM_AT_ONCE) for name in ("medium", "medium-advice")}
        self._waiting = ConcurrencyLimit(WAITING_REQUESTS)
        self._large_waiting = ConcurrencyLimit(LARGE_WAITING_REQUESTS)
        self.uploads = ConcurrencyLimit(UPLOADS, timeout=2)
        self.large_uploads = ConcurrencyLimit(LARGE_UPLOADS)

    @contextmanager
    def waiting(self, cells: int) -> Iterator[None]:
        """Hold a place for a viewer's request that will keep its thread for long, or raise `Busy`."""
        large_place = self._large_waiting.place() if cells > LIGHT_CELLS else nullcontext()
        with large_place, self._waiting.place():
            yield

    def job(self, queue: str) -> AbstractContextManager[None]:
        """Return a context that waits until a job of this queue may run, and holds its place."""
        if queue in self._medium:
            return _acquired(self._medium[queue])
        if queue.startswith("large"):
            return self.turn(queue)
        return nullcontext()

    def turn(self, queue: str) -> AbstractContextManager[None]:
        """Return a context that holds this queue's lock. One thread of all the workers has it at a time."""
        return _acquired(FileLock(self._folder / f"{queue}.lock"))


@contextmanager
def _acquired(lock: threading.Semaphore | BaseFileLock) -> Iterator[None]:
    """Wait for a lock and hold it. The wait can be cancelled."""
    while True:
        checkpoint()
        with suppress(Timeout):  # A file lock raises where a semaphore returns False.
            if lock.acquire(timeout=CHECK_INTERVAL):
                break
    try:
        yield
    finally:
        lock.release()
