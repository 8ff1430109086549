"""Running computations: each once at a time, only while it is wanted, and never again while it is cached."""

import logging
import threading
import time
import traceback
from collections.abc import Callable
from concurrent import futures
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

import pca_core
import pca_dashboard
import pca_server
from pca_core.arrays import Progress
from pca_core.cancellation import CHECK_INTERVAL, cancellable, checkpoint
from pca_dashboard.errors import OutOfMemory, is_out_of_memory
from pca_dashboard.limits import MB, SMALL_CELLS
from pca_dashboard.source.runner import Pending
from pca_server.errors import OUT_OF_MEMORY, Busy, Cancelled
from pca_server.jobs.cache import MISSING, DiskCache, MemoryCache, memory_size
from pca_server.jobs.concurrency import BUSY, MEDIUM_CELLS, AdmissionControl
from pca_server.jobs.progress import ProgressFiles, reporter
from pca_server.store.files import digest
from pca_server.store.records import Dataset, Store

T = TypeVar("T")

MAX_JOBS = 48  # in a queue, running or waiting
SAVE_AFTER = 0.4  # A result that took more seconds than this is saved, for other workers and later requests.
GRACE = 5  # seconds from a small job's start, in which any number of requests may wait for it
LEASE = 2.0  # seconds for which a job goes on after it was last asked for
MAX_LEASE = 16.0  # seconds, up to which the lease doubles for a client that keeps coming back too late
# The seconds for which a failure is kept. A page that polls may be between two requests when its job fails.
FAILURE_TTL = 5


@dataclass(frozen=True)
class Job(Generic[T]):
    """A computation on a dataset, with what is needed to cache and to queue it."""

    dataset: Dataset
    key: str  # everything but the dataset that the result depends on
    doing: str  # what the progress bar says
    compute: Callable[[Progress], T]
    cells: int  # the size of the work, which decides its queue
    optional: bool = False  # True for advice and intervals, which must not hold up a plot

    @property
    def queue(self) -> str:
        """The name of the queue in which the job waits for others of its size and kind."""
        if self.cells <= SMALL_CELLS:
            size = "small"
        elif self.cells <= MEDIUM_CELLS:
            size = "medium"
        else:
            size = "large"
        return f"{size}-advice" if self.optional else size

    @property
    def name(self) -> str:
        """The name under which the result is cached. It differs by dataset, key and version of the code."""
        return digest(f"{_code_version()} {self.dataset.id} {self.key}")


@dataclass
class Run:
    """One attempt at a job, on a thread of its own. Its times are on the monotonic clock."""

    queue: str
    lease: float  # seconds
    future: "futures.Future[Any]" = field(default_factory=futures.Future)
    started: float = field(default_factory=time.monotonic)
    asked: float = field(default_factory=time.monotonic)  # when this worker was last asked for the result
    failed: float = float("inf")  # infinite unless it has failed

    @property
    def was_cancelled(self) -> bool:
        """True if the run has stopped without a result, because nobody was asking for it."""
        return self.future.done() and isinstance(self.future.exception(), Cancelled)


@cache
def _code_version() -> str:
    """Return a hash of the code, so that no saved result outlives the program that computed it."""
    folders = [Path(str(package.__file__)).parent for package in (pca_core, pca_dashboard, pca_server)]
    return digest(
        "".join(path.read_text("utf-8") for folder in folders for path in sorted(folder.rglob("*.py")))
    )


class JobRunner:
    """A worker's jobs, with caches of `memory` and `disk` bytes for their results."""

    def __init__(self, store: Store, memory: int = 256 * MB, disk: int = 2000 * MB) -> None:
        self._store = store
        self.memory = MemoryCache(memory)
        self.disk = DiskCache(store, int(min(disk, store.room.quota)))
        self.progress = ProgressFiles(store.root / "progress")
        self.limits = AdmissionControl(store.root)
        self._runs: dict[str, Run] = {}
        self._lock = threading.Lock()
        self._stopped = False

    def cached(self, job: Job[T]) -> T:
        """Return the job's result if it is cached, and otherwise raise `Pending` without starting the job.

        If the job is running, asking keeps it going.
        """
        value = self._look_up(job)
        if value is MISSING:
            if run := self._runs.get(job.name):
                self._renew(job, run)
            raise Pending(job.doing)
        return value

    def result(self, job: Job[T], deadline: float | None) -> T:
        """Return the job's result, and start the job if need be.

        Raise `Pending` once `deadline`, on the monotonic clock, has passed. With None, wait for the end.
        """
        while (value := self._look_up(job)) is MISSING:
            run = self._start(job)
            if deadline is None:
                self._wait_to_the_end(job, run)
            elif not self._wait(job, run, deadline):
                raise Pending(job.doing, self.progress.read(job.name))
            # A run may be cancelled just as this request joins it. The loop then starts another.
            if not run.was_cancelled:
                return run.future.result()
        return value

    def within_a_job(self, job: Job[T], compute: Callable[[], T]) -> T:
        """Return the result if it is at hand, or compute it on this thread. A small one is kept in memory."""
        with suppress(Pending):
            return self.cached(job)
        value = compute()
        if not self._is_large(value) and job.dataset.folder.exists():
            self.memory.put((job.dataset.id, job.name), value)
        return value

    def stop(self) -> None:
        """Refuse new jobs, and cancel the running ones at their next checkpoint."""
        self._stopped = True

    def _look_up(self, job: Job[T]) -> Any:
        """Return the job's result from memory or from disk, or `MISSING`."""
        key = job.dataset.id, job.name
        value = self.memory.get(key)
        if value is MISSING:
            value = self.disk.get(job.dataset, job.name)
            if value is not MISSING:
                self.memory.put(key, value)
        return value

    def _start(self, job: Job[T]) -> Run:
        """Return the job's run that is under way or has just failed, or else start one.

        Raise `Busy` if the job's queue is full, or the runner has stopped.
        """
        with self._lock:
            if self._stopped:
                raise Busy(BUSY)
            recent = time.monotonic() - FAILURE_TTL
            self._runs = {name: run for name, run in self._runs.items() if run.failed > recent}
            last = self._runs.get(job.name)
            if last and not last.was_cancelled:
                return last
            queued = [run for run in self._runs.values() if run.queue == job.queue and not run.future.done()]
            if len(queued) >= MAX_JOBS:
                raise Busy(BUSY)
            # A job that is asked for again after it was cancelled has a slow client.
            # That client would never get the result without a longer lease.
            lease = min(2 * last.lease, MAX_LEASE) if last else LEASE
            run = Run(job.queue, lease)
            threading.Thread(target=self._run, args=(job, run), name=job.queue).start()
            # Record the run only now, since one whose thread could not start would never end.
            self._runs[job.name] = run
            return run

    def _wait_to_the_end(self, job: Job[T], run: Run) -> None:
        """Wait until the run has ended. Past a small job's grace, that takes one of the limited places."""
        grace = GRACE if job.cells <= SMALL_CELLS else 0
        if not self._wait(job, run, run.started + grace):
            with self.limits.waiting(job.cells):
                self._wait(job, run, float("inf"))

    def _wait(self, job: Job[T], run: Run, until: float) -> bool:
        """Wait for the run, renewing its lease. Return True if it ended before the time `until`."""
        while not futures.wait([run.future], max(0, min(until - time.monotonic(), CHECK_INTERVAL))).done:
            checkpoint()
            self._renew(job, run)
            if time.monotonic() >= until:
                return False
        return True

    def _renew(self, job: Job[T], run: Run) -> None:
        """Record that the job is still wanted."""
        run.asked = time.monotonic()
        self.progress.renew_lease(job.name)  # The page's next request may go to another worker.

    def _check_lease(self, job: Job[T], run: Run) -> None:
        """Raise if the run should stop: its dataset is gone, its lease is over, or the runner has stopped."""
        self._store.get(job.dataset.id)  # This raises once the dataset is deleted.
        idle = min(time.monotonic() - run.asked, self.progress.lease_age(job.name))
        if self._stopped or idle > run.lease:
            raise Cancelled

    def _run(self, job: Job[T], run: Run) -> None:
        """Wait for the job's turn, compute it, and put the result or the error into the run's future."""
        try:
            with cancellable(lambda: self._check_lease(job, run)), self.limits.job(job.queue):
                value = self._look_up(job)  # Another worker may have computed it meanwhile.
                if value is MISSING:
                    value = self._compute(job)
        except BaseException as error:
            # The error is kept for a while, and its frames would keep their arrays alive.
            traceback.clear_frames(error.__traceback__)
            run.failed = time.monotonic()
            if is_out_of_memory(error):
                logging.getLogger(__name__).error("%s ran out of memory. %s", job.doing, error)
                run.future.set_exception(OutOfMemory(OUT_OF_MEMORY))
            else:
                run.future.set_exception(error)
        else:
            with self._lock:
                del self._runs[job.name]
            run.future.set_result(value)

    def _is_large(self, value: object) -> bool:
        """Return True if a result would take over an eighth of the memory cache."""
        return memory_size(value) > self.memory.capacity // 8

    def _compute(self, job: Job[T]) -> T:
        """Compute the job's result, cache it, and return it. A slow or large one is saved to disk."""
        started = time.monotonic()
        with self.progress.entry(job.name) as path:
            value = job.compute(reporter(path))
        if time.monotonic() - started > SAVE_AFTER or self._is_large(value):
            self.disk.put(job.dataset, job.name, value)
            # The saved copy is used in place of this one, since its large arrays are mapped and shared.
            mapped = self._look_up(job)
            if mapped is not MISSING:
                return mapped
        if job.dataset.folder.exists():  # The dataset may have been deleted meanwhile.
            self.memory.put((job.dataset.id, job.name), value)
        return value
