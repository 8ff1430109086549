"""How much may run at once. Work waits only for work of its own size, and can be cancelled meanwhile."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from pca_core.cancellation import CHECK_INTERVAL, checkpoint
from pca_data.jobs.gate import Gate

# Only memory makes a job wait, so small ones all start at once.
SMALL_CELLS, MEDIUM_CELLS = 1_000_000, 10_000_000
MEDIUM_AT_ONCE = 3  # in each worker; large jobs run one at a time in all workers together
# Of a worker's 20 threads, these leave four for light pages. Viewers cannot take the uploaders' places.
WAITING_REQUESTS, LARGE_WAITING_REQUESTS = 10, 6
UPLOADS, LARGE_UPLOADS = 6, 4
LIGHT_CELLS = 100_000  # a workbook of such a table takes a few seconds


def lane_of(cells: int, *, optional: bool) -> str:
    size = "small" if cells <= SMALL_CELLS else "medium" if cells <= MEDIUM_CELLS else "large"
    return f"{size}-advice" if optional else size


class ConcurrencyLimits:
    def __init__(self, folder: Path) -> None:
        self._folder = folder  # shared by all workers
        self._medium = {lane: threading.Semaphore(MEDIUM_AT_ONCE) for lane in ("medium", "medium-advice")}
        self._waiting, self._large_waiting = Gate(WAITING_REQUESTS), Gate(LARGE_WAITING_REQUESTS)
        self.uploads, self.large_uploads = Gate(UPLOADS, patience=2), Gate(LARGE_UPLOADS)

    @contextmanager
    def waiting(self, cells: int) -> Iterator[None]:
        """Admit a viewer's request that will hold its thread for long, or tell it to retry."""
        with self._large_waiting.place() if cells > LIGHT_CELLS else nullcontext(), self._waiting.place():
            yield

    def job(self, lane: str) -> AbstractContextManager[None]:
        if lane in self._medium:
            return _acquired(self._medium[lane])
        return self.turn(lane) if lane.startswith("large") else nullcontext()

    @contextmanager
    def turn(self, lane: str) -> Iterator[None]:
        """Held by one thread of all the workers at a time."""
        lock = FileLock(self._folder / f"{lane}.lock", timeout=CHECK_INTERVAL)
        while not lock.is_locked:
            checkpoint()
            with suppress(Timeout):
                lock.acquire()
        try:
            yield
        finally:
            lock.release()


@contextmanager
def _acquired(places: threading.Semaphore) -> Iterator[None]:
    while not places.acquire(timeout=CHECK_INTERVAL):
        checkpoint()
    try:
        yield
    finally:
        places.release()
