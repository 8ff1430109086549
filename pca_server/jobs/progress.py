"""The progress and the leases of long work, kept in files so that any worker can read them."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pca_core.cancellation import checkpoint
from pca_server.store.files import digest


def reporter(path: Path) -> Callable[[float], None]:
    """A progress callback that writes to `path` a few times a second, and is a checkpoint."""
    last = time.monotonic()

    def report(fraction: float) -> None:
        nonlocal last
        checkpoint()
        if time.monotonic() - last > 0.2:
            last = time.monotonic()
            with suppress(OSError):
                path.write_text(f"{fraction:.3f}")

    return report


class ProgressFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(mode=0o700, exist_ok=True)

    @contextmanager
    def entry(self, ticket: str) -> Iterator[Path]:
        path = self._folder / digest(ticket)
        try:
            yield path
        finally:
            with suppress(OSError):  # on Windows, while a request reads it
                path.unlink()

    def read(self, ticket: str) -> float | None:
        try:
            return float((self._folder / digest(ticket)).read_text())
        except (OSError, ValueError):
            return None

    def renew_lease(self, ticket: str) -> None:
        with suppress(OSError):
            self._lease_file(ticket).touch()

    def lease_age(self, ticket: str) -> float:
        """Seconds since any worker last renewed its lease."""
        try:
            return time.time() - self._lease_file(ticket).stat().st_mtime
        except OSError:
            return float("inf")

    def _lease_file(self, ticket: str) -> Path:
        return self._folder / f"{digest(ticket)}.lease"

    def sweep(self) -> None:
        for path in self._folder.iterdir():
            with suppress(OSError):
                if path.stat().st_mtime < time.time() - 600:
                    path.unlink()
