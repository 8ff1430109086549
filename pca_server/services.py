"""The store, cache and job runner for one data folder."""

import logging
import threading
from collections.abc import Callable
from typing import TypeVar

from pca_dashboard.errors import Unreadable
from pca_dashboard.table import ReadingReport, Table
from pca_server.jobs.cache import MISSING
from pca_server.jobs.runner import JobRunner
from pca_server.settings import Settings
from pca_server.store import deletions, table_files
from pca_server.store.findings import Findings
from pca_server.store.records import Dataset, Store

T = TypeVar("T")

CLEAN_UP_SECONDS = 600


class Services:
    """What a process shares between its requests: the settings, the store, its findings and the jobs."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = Store(settings.data_dir, settings.max_storage_gb * 1e9, release=self.evict_deleted)
        self.findings = Findings(self.store)
        self.jobs = JobRunner(self.store)
        self._deletions_seen = deletions.count(self.store.database)
        self._stopped = threading.Event()

    def table(self, dataset: Dataset) -> Table:
        """Return the dataset's table. For a draft, raise `Unreadable`."""
        return self._loaded(dataset, "table", lambda: table_files.load_table(dataset.folder))

    def report(self, dataset: Dataset) -> ReadingReport:
        """Return the report on how the dataset's file was read, which only its owner may see."""
        return self._loaded(dataset, "report", lambda: table_files.load_report(dataset.folder))

    def _loaded(self, dataset: Dataset, name: str, load: Callable[[], T]) -> T:
        """Return the part of a dataset that is called `name`, from memory or else by calling `load`."""
        if dataset.error:  # The reason may quote the file, so it is not given here.
            raise Unreadable("This file could not be read. Whoever uploaded it can correct its reading.")
        value = self.jobs.memory.get((dataset.id, name))
        if value is MISSING:
            try:
                value = load()
            except FileNotFoundError:
                self.store.get(dataset.id)  # This raises `Gone` if the dataset was deleted just now.
                raise
            self.jobs.memory.put((dataset.id, name), value)
        return value

    def evict_deleted(self) -> None:
        """Drop from memory whatever any worker has deleted."""
        count = deletions.count(self.store.database)
        if count != self._deletions_seen:
            self._deletions_seen = count
            self.jobs.memory.keep_only(self.store.ids())

    def clean_up(self) -> None:
        """Remove what has expired or been abandoned, and restore the reserve of disk space."""
        self.store.expire(self.settings.expire_days)
        self.store.sweep()
        self.store.room.keep_reserve()
        self.jobs.progress.sweep()
        # A request may have cached a dataset just as it was deleted, which `evict_deleted` would miss.
        self.jobs.memory.keep_only(self.store.ids())

    def start_maintenance(self) -> None:
        """Clean up now, and start the thread that goes on maintaining the data folder until `stop`."""
        self._run_logged(self.clean_up)
        threading.Thread(target=self._maintain, name="maintenance", daemon=True).start()

    def stop(self) -> None:
        """Stop the maintenance, cancel the jobs, and close the store."""
        self._stopped.set()
        self.jobs.stop()
        self.store.close()

    def _maintain(self) -> None:
        """Drop deleted datasets from memory every second, and clean up now and then."""
        seconds = 0
        while not self._stopped.wait(1):
            seconds += 1
            if seconds % CLEAN_UP_SECONDS == 0:
                self._run_logged(self.clean_up)
            else:
                self._run_logged(self.evict_deleted)

    @staticmethod
    def _run_logged(task: Callable[[], None]) -> None:
        """Run a task of maintenance, and log its failure without raising it."""
        try:
            task()
        except Exception:  # A full disk must not keep stored datasets from opening.
            logging.getLogger(__name__).exception("Maintenance of the data folder failed")
