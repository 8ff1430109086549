"""How an analysis runs its costly computations. The default runner just calls them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pca_core.arrays import Progress, no_progress

T = TypeVar("T")


class Pending(Exception):
    """A runner raises this for a result that is on its way, so that its caller can ask again later."""

    def __init__(self, doing: str, fraction: float | None = None) -> None:
        super().__init__(doing)
        self.doing, self.fraction = doing, fraction


@dataclass(frozen=True)
class Task(Generic[T]):
    """One costly computation, with all that a runner needs to cache it and to queue it."""

    table_id: str  # the id of the table's `Origin`
    key: str  # everything but the table that the result depends on
    doing: str  # the words beside the progress bar
    compute: Callable[[Progress], T]
    cells: int  # the size of the work
    optional: bool  # True for advice and intervals, which must not hold up a plot


class Runner:
    """Run each task at once, on the caller's thread, and keep nothing.

    A server's runner also caches, queues and cancels tasks, and may raise `Pending` in place of waiting.
    """

    has_deadline = False  # whether somebody is waiting for a plot, and will be shown progress after a time
    skips_optional = False  # whether an optional task that is not finished raises `Pending` at once

    def __init__(self) -> None:
        self.postponed: list[Pending] = []  # the optional results that `Analysis.if_ready` went without

    def run(self, task: Task[T]) -> T:
        """Return the task's result."""
        return task.compute(no_progress)

    def call_uninterruptible(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call a function that spends a long time without a checkpoint, as LAPACK does.

        A server's runner calls it in a process that can be stopped, and raises ChildProcessError if that
        process dies. The function and its arguments must therefore be fit to be pickled.
        """
        return function(*arguments)
