"""The runner that an analysis has on the server. It hands each task to the jobs of the data folder."""

import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from pca_core.arrays import Progress, no_progress
from pca_dashboard.source.runner import Runner, Task
from pca_server.jobs.child_process import call_in_child
from pca_server.jobs.runner import Job, JobRunner
from pca_server.store.records import Dataset, Store

T = TypeVar("T")

_thread = threading.local()


class QueuedRunner(Runner):
    """Run the tasks of one request as jobs, which are cached, queued by size, and cancelled when unwanted.

    After `seconds` from now, an unfinished task raises `Pending`. With None, every task is waited for.
    """

    def __init__(
        self, jobs: JobRunner, store: Store, seconds: float | None = None, *, skips_optional: bool = False
    ) -> None:
        super().__init__()
        self._jobs, self._store = jobs, store
        self._datasets: dict[str, Dataset] = {}
        self._deadline = None if seconds is None else time.monotonic() + seconds
        self.has_deadline, self.skips_optional = seconds is not None, skips_optional

    def run(self, task: Task[T]) -> T:
        """Return the task's result from the cache, or from a job."""

        def compute(progress: Progress) -> T:
            _thread.runs_job = True  # each job has a thread of its own
            return task.compute(progress)

        job = Job(self._dataset(task.table_id), task.key, task.doing, compute, task.cells, task.optional)
        if getattr(_thread, "runs_job", False):
            # A job that waited for another could hold the very turn that the other one needs.
            return self._jobs.within_a_job(job, lambda: task.compute(no_progress))
        if task.optional and self.skips_optional:
            return self._jobs.cached(job)
        return self._jobs.result(job, self._deadline)

    def call_uninterruptible(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call the function in a process of its own, which is stopped if the job is cancelled."""
        return call_in_child(function, *arguments)

    def _dataset(self, dataset_id: str) -> Dataset:
        """Return the dataset with this id. It is looked up once, since a page runs dozens of tasks."""
        if dataset_id not in self._datasets:
            self._datasets[dataset_id] = self._store.get(dataset_id)
        return self._datasets[dataset_id]
