"""`@cached` runs a function as a job, under a cache key that is derived from its name and its arguments."""

import dataclasses
import functools
import inspect
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

from pca_core.arrays import Progress
from pca_data.analysis.source import Source
from pca_data.jobs.runner import Job, Pending
from pca_data.store.records import Dataset

P = ParamSpec("P")
T = TypeVar("T")

_thread = threading.local()


def cache_key(value: object) -> str:
    """Plain values, and dataclasses of them. A field with `compare=False` must follow from the others."""
    if isinstance(value, Dataset):
        return value.id
    if dataclasses.is_dataclass(value):
        inputs = [getattr(value, field.name) for field in dataclasses.fields(value) if field.compare]
        return type(value).__name__ + cache_key(inputs)
    if isinstance(value, list | tuple):
        return f"({','.join(map(cache_key, value))})"
    if value is None or isinstance(value, str | int | float):
        return repr(value)
    raise TypeError(f"A cache key cannot be derived from a {type(value).__name__}.")


def cached(
    doing: str, *, optional: bool = False, cells: Callable[[Any], int] | None = None
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """For a function whose first argument has a `source`, with whose dataset the result is kept and deleted.

    `doing` is shown with the progress, which the function may report through a parameter `progress`.
    `optional` work never holds up a plot. `cells` sizes the job, where the table's size does not.
    """

    def decorate(function: Callable[..., T]) -> Callable[..., T]:
        reports = "progress" in inspect.signature(function).parameters

        @functools.wraps(function)
        def call(stage: Any, *arguments: object) -> T:
            def compute(progress: Progress) -> T:
                _thread.runs_job = True  # each job has a thread of its own
                return function(stage, *arguments, **({"progress": progress} if reports else {}))

            source: Source = stage.source
            key = f"{function.__module__}.{function.__name__}{cache_key([stage, *arguments])}"
            size, jobs = cells(stage) if cells else source.table.cells, source.services.jobs
            job = Job(source.dataset, key, doing, compute, size, optional)
            if getattr(_thread, "runs_job", False):  # waiting, it could hold the turn that the other needs
                with suppress(Pending):
                    return jobs.cached(job)
                return function(stage, *arguments)
            return (
                jobs.cached(job) if optional and source.skip_optional else jobs.result(job, source.deadline)
            )

        return call

    return decorate
