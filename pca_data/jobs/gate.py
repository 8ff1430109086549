"""Bounds how many of a worker's threads one kind of slow request may hold."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from pca_data.errors import Busy

BUSY = "The server is busy with other work. Try again in a few seconds."


class Gate:
    def __init__(self, places: int, patience: float = 0) -> None:
        self.places, self._patience = places, patience
        self._holders: Counter[int] = Counter()
        self._changed = threading.Condition()

    @contextmanager
    def place(self) -> Iterator[None]:
        """Admit this thread, or tell its request to retry. A thread that has a place needs no second."""
        thread = threading.get_ident()
        with self._changed:
            if not self._changed.wait_for(
                lambda: thread in self._holders or len(self._holders) < self.places, self._patience
            ):
                raise Busy(BUSY)
            self._holders[thread] += 1
        try:
            yield
        finally:
            with self._changed:
                self._holders -= Counter([thread])
                self._changed.notify()
