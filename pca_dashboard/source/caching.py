"""`@cached` runs a function through the runner, under a key derived from its name and its arguments."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any, ParamSpec, Protocol, TypeVar, runtime_checkable

from pca_core.arrays import Progress
from pca_dashboard.source.runner import Task
from pca_dashboard.source.source import Source

P = ParamSpec("P")
T = TypeVar("T")


def cache_key(value: object) -> str:
    """Return a text that identifies a value: a plain one, or a list or a dataclass of such values.

    A dataclass's field with `compare=False` is left out, so it must follow from the other fields.
    """
    if isinstance(value, Source):
        return value.origin.id
    if dataclasses.is_dataclass(value):
        return type(value).__name__ + cache_key(_inputs(value))
    if isinstance(value, list | tuple):
        return f"({','.join(map(cache_key, value))})"
    if value is None or isinstance(value, str | int | float):
        return repr(value)
    raise TypeError(f"A cache key cannot be derived from a {type(value).__name__}.")


def _inputs(stage: Any) -> list[object]:
    """Return the fields of a dataclass from which its other fields follow."""
    return [getattr(stage, field.name) for field in dataclasses.fields(stage) if field.compare]


@runtime_checkable
class HasWidth(Protocol):
    """A prepared table or its fit, which may have many more columns than the file."""

    @property
    def width(self) -> int: ...


def table_cells(stage: Any, *arguments: object) -> int:
    """Return the number of cells in the stage's table, as it was read or, if that is more, as prepared."""
    table = stage.source.table
    return int(max(table.cells, len(table.values) * _prepared_width([stage, *arguments])))


def _prepared_width(value: object) -> int:
    """Return the width of the widest prepared table among a job's inputs, or 0 if there is none."""
    if isinstance(value, HasWidth):
        return value.width
    if dataclasses.is_dataclass(value) and not isinstance(value, Source):
        return _prepared_width(_inputs(value))
    if isinstance(value, list | tuple):
        return max(map(_prepared_width, value), default=0)
    return 0


def cached(
    doing: str, *, optional: bool = False, cells: Callable[..., int] = table_cells
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Return a decorator that has the analysis's runner run a function, and cache it if the runner can.

    The function's first argument is a stage, which has a `source`. A server keeps the result with that
    source's dataset, and deletes the two together.

    `doing` is shown beside the progress, which the function may report through a parameter `progress`.
    `optional` work never holds up a plot. `cells` takes the function's arguments and gives the size of the
    work, which chooses its queue. A function that builds something larger than its table must give its own.
    """

    def decorate(function: Callable[..., T]) -> Callable[..., T]:
        reports_progress = "progress" in inspect.signature(function).parameters

        @functools.wraps(function)
        def call(stage: Any, *arguments: object) -> T:
            def compute(progress: Progress) -> T:
                if reports_progress:
                    return function(stage, *arguments, progress=progress)
                return function(stage, *arguments)

            source: Source = stage.source
            key = f"{function.__module__}.{function.__name__}{cache_key([stage, *arguments])}"
            size = cells(stage, *arguments)
            return source.runner.run(Task(source.origin.id, key, doing, compute, size, optional))

        return call

    return decorate
