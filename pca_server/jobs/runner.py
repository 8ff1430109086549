"""Runs computations: each at most once at a time, only while it is wanted, and never again while cached."""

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
SAVE_AFTER = 0.4  # seconds of computing, from which a result is saved for other workers and later
GRACE = 5  # seconds from a small job's start, in which any number of requests may wait for it
LEASE, MAX_LEASE = 2.0, 16.0  # seconds for which a job goes on after it was last asked for
FAILURE_TTL = 5  # seconds: a page that polls is not waiting as a job fails, and must still hear of it


@dataclass(frozen=True)
class Job(Generic[T]):
    dataset: Dataset
    key: str  # everything but the dataset that the result depends on
    doing: str  # for the progress bar
    compute: Callable[[Progress], T]
    cells: int
    optional: bool = False  # advice and intervals, which must not hold up a plot

    @property
    def queue(self) -> str:
        size = "small" if self.cells <= SMALL_CELLS else "medium" if self.cells <= MEDIUM_CELLS else "large"
        return f"{size}-advice" if self.optional else size

    @property
    def name(self) -> str:
        return digest(f"{_code_version()} {self.dataset.id} {self.key}")


@dataclass
class Run:
    queue: str
    lease: float
    future: "futures.Future[Any]" = field(default_factory=futures.Future)
    started: float = field(default_factory=time.monotonic)
    asked: float = field(default_factory=time.monotonic)
    failed: float = float("inf")


@cache
def _code_version() -> str:
    """Changes with the code, so that no saved result outlives the program that computed it."""
    folders = [Path(str(package.__file__)).parent for package in (pca_core, pca_dashboard, pca_server)]
    return digest(
        "".join(path.read_text("utf-8") for folder in folders for path in sorted(folder.rglob("*.py")))
    )


class JobRunner:
    def __init__(self, store: Store, memory: int = 256 * MB, disk: int = 2000 * MB) -> None:
        self._store = store
        self.memory, self.disk = MemoryCache(memory), DiskCache(store, int(min(disk, store.room.quota)))
        self.progress = ProgressFiles(store.root / "progress")
        self.limits = AdmissionControl(store.root)
        self._runs: dict[str, Run] = {}
        self._lock, self._stopped = threading.Lock(), False

    def cached(self, job: Job[T]) -> T:
        """The result if it is at hand, without starting it."""
        value = self._look_up(job)
        if value is MISSING:
            if run := self._runs.get(job.name):
                self._renew(job, run)
            raise Pending(job.doing)
        return value

    def result(self, job: Job[T], deadline: float | None) -> T:
        """The result, or Pending once `deadline` (on the monotonic clock) has passed. None waits it out."""
        while (value := self._look_up(job)) is MISSING:
            run = self._start(job)
            if deadline is not None:
                if not self._wait(job, run, deadline):
                    raise Pending(job.doing, self.progress.read(job.name))
            elif not self._wait(job, run, run.started + GRACE * (job.cells <= SMALL_CELLS)):
                with self.limits.waiting(job.cells):
                    self._wait(job, run, float("inf"))
            if not isinstance(run.future.exception(), Cancelled):  # else it stopped just as we came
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
        self._stopped = True

    def _look_up(self, job: Job[T]) -> Any:
        key = job.dataset.id, job.name
        value = self.memory.get(key)
        if value is MISSING and (value := self.disk.get(job.dataset, job.name)) is not MISSING:
            self.memory.put(key, value)
        return value

    def _start(self, job: Job[T]) -> Run:
        with self._lock:
            if self._stopped:
                raise Busy(BUSY)
            recent = time.monotonic() - FAILURE_TTL
            self._runs = {name: run for name, run in self._runs.items() if run.failed > recent}
            last = self._runs.get(job.name)
            if last and not (last.future.done() and isinstance(last.future.exception(), Cancelled)):
                return last
            queued = [run for run in self._runs.values() if run.queue == job.queue and not run.future.done()]
            if len(queued) >= MAX_JOBS:
                raise Busy(BUSY)
            # Asked for again once cancelled, it has a slow client, which would otherwise never get it.
            run = Run(job.queue, min(2 * last.lease, MAX_LEASE) if last else LEASE)
            threading.Thread(target=self._run, args=(job, run), name=job.queue).start()
            self._runs[job.name] = run  # not sooner: if its thread cannot start, it would never end
            return run

    def _wait(self, job: Job[T], run: Run, until: float) -> bool:
        """Whether the job ended in time."""
        while not futures.wait([run.future], max(0, min(until - time.monotonic(), CHECK_INTERVAL))).done:
            checkpoint()
            self._renew(job, run)
            if time.monotonic() >= until:
                return False
        return True

    def _renew(self, job: Job[T], run: Run) -> None:
        run.asked = time.monotonic()
        self.progress.renew_lease(job.name)  # the page's next request may go to another worker

    def _check_lease(self, job: Job[T], run: Run) -> None:
        self._store.get(job.dataset.id)  # raises once it is deleted
        idle = min(time.monotonic() - run.asked, self.progress.lease_age(job.name))
        if self._stopped or idle > run.lease:
            raise Cancelled

    def _run(self, job: Job[T], run: Run) -> None:
        try:
            with cancellable(lambda: self._check_lease(job, run)), self.limits.job(job.queue):
                value = self._look_up(job)  # another worker may have done it meanwhile
                value = self._compute(job) if value is MISSING else value
        except BaseException as error:
            traceback.clear_frames(error.__traceback__)  # or the error would keep their arrays alive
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
        return memory_size(value) > self.memory.capacity // 8

    def _compute(self, job: Job[T]) -> T:
        started = time.monotonic()
        with self.progress.entry(job.name) as path:
            value = job.compute(reporter(path))
        if time.monotonic() - started > SAVE_AFTER or self._is_large(value):
            self.disk.put(job.dataset, job.name, value)
            if (mapped := self._look_up(job)) is not MISSING:
                return mapped
        if job.dataset.folder.exists():  # not deleted meanwhile
            self.memory.put((job.dataset.id, job.name), value)
        return value
