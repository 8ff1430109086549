"""The progress and the leases of long work, kept in files so that any worker can read them."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pca_core.cancellation import checkpoint
from pca_server.store.files import digest

REPORT_SECONDS = 0.2  # the shortest time between two writes of the progress
ABANDONED_SECONDS = 600  # A file that has not been written for this long is swept.


def reporter(path: Path) -> Callable[[float], None]:
    """Return a progress callback that writes to `path` a few times a second.

    Each call is also a checkpoint, at which cancelled work stops.
    """
    last = time.monotonic()

    def report(fraction: float) -> None:
        nonlocal last
        checkpoint()
        if time.monotonic() - last > REPORT_SECONDS:
            last = time.monotonic()
            with suppress(OSError):
                path.write_text(f"{fraction:.3f}")

    return report


class ProgressFiles:
    """A folder of progress files and leases. A ticket is any text that names one piece of work.

    A lease records when the work was last asked for, so that it can stop once nobody wants it.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(mode=0o700, exist_ok=True)

    @contextmanager
    def entry(self, ticket: str) -> Iterator[Path]:
        """Yield the path to which this work's progress is written, and remove the file afterwards."""
        path = self._folder / digest(ticket)
        try:
            yield path
        finally:
            with suppress(OSError):  # Windows refuses while a request reads the file.
                path.unlink()

    def read(self, ticket: str) -> float | None:
        """Return the fraction of the work that is done, or None if it has reported none."""
        try:
            return float((self._folder / digest(ticket)).read_text())
        except (OSError, ValueError):
            return None

    def renew_lease(self, ticket: str) -> None:
        """Record that the work is still wanted."""
        with suppress(OSError):
            self._lease_file(ticket).touch()

    def lease_age(self, ticket: str) -> float:
        """Return the seconds since any worker renewed the work's lease, or infinity if none has."""
        try:
            return time.time() - self._lease_file(ticket).stat().st_mtime
        except OSError:
            return float("inf")

    def _lease_file(self, ticket: str) -> Path:
        return self._folder / f"{digest(ticket)}.lease"

    def sweep(self) -> None:
        """Remove old leases, and the progress files that a crash left."""
        for path in self._folder.iterdir():
            with suppress(OSError):
                if path.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                    path.unlink()
