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


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = Store(settings.data_dir, settings.max_storage_gb * 1e9, release=self.evict_deleted)
        self.findings = Findings(self.store)
        self.jobs = JobRunner(self.store)
        self._deletions_seen = deletions.count(self.store.database)
        self._stopped = threading.Event()

    def table(self, dataset: Dataset) -> Table:
        return self._loaded(dataset, "table", lambda: table_files.load_table(dataset.folder))

    def report(self, dataset: Dataset) -> ReadingReport:
        """For the dataset's owner alone."""
        return self._loaded(dataset, "report", lambda: table_files.load_report(dataset.folder))

    def _loaded(self, dataset: Dataset, name: str, load: Callable[[], T]) -> T:
        if dataset.error:  # the reason may quote the file, so it is not given here
            raise Unreadable("This file could not be read. Whoever uploaded it can correct its reading.")
        value = self.jobs.memory.get((dataset.id, name))
        if value is MISSING:
            try:
                value = load()
            except FileNotFoundError:
                self.store.get(dataset.id)  # says so, if it was deleted just now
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
        self.store.expire(self.settings.expire_days)
        self.store.sweep()
        self.store.room.keep_reserve()
        self.jobs.progress.sweep()
        self.jobs.memory.keep_only(self.store.ids())  # a request may have cached one just as it was deleted

    def start_maintenance(self) -> None:
        self._run_logged(self.clean_up)
        threading.Thread(target=self._maintain, name="maintenance", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        self.jobs.stop()
        self.store.close()

    def _maintain(self) -> None:
        seconds = 0
        while not self._stopped.wait(1):
            seconds += 1
            self._run_logged(self.evict_deleted if seconds % 600 else self.clean_up)

    @staticmethod
    def _run_logged(task: Callable[[], None]) -> None:
        try:
            task()
        except Exception:  # a full disk must not keep stored datasets from opening
            logging.getLogger(__name__).exception("Maintenance of the data folder failed")
