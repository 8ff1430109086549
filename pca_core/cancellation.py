"""Cooperative cancellation: long loops call `checkpoint`, and whoever runs them decides when it raises."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

CHECK_INTERVAL = 0.2  # seconds

_current: ContextVar[Callable[[], None]] = ContextVar("checkpoint", default=lambda: None)


def checkpoint() -> None:
    """Let the enclosing `cancellable` blocks cancel the work by raising. Outside one, do nothing."""
    _current.get()()


@contextmanager
def cancellable(check: Callable[[], object]) -> Iterator[None]:
    """Make the checkpoints within this block and thread call `check` a few times a second.

    `check` cancels the work by raising an exception. The checks of enclosing blocks go on as well.
    """
    outer = _current.get()
    due = time.monotonic() + CHECK_INTERVAL

    def check_when_due() -> None:
        nonlocal due
        outer()
        if time.monotonic() >= due:
            due = time.monotonic() + CHECK_INTERVAL
            check()

    token = _current.set(check_when_due)
    try:
        yield
    finally:
        _current.reset(token)
