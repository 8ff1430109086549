"""A stored dataset as the library sees it: the origin of a table, and an analysis of it."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from pca_dashboard.lazy import lazy
from pca_dashboard.limits import Limits
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.table import Reading, ReadingReport, Table
from pca_dashboard.view import View
from pca_server.jobs.queued_runner import QueuedRunner
from pca_server.services import Services
from pca_server.store.records import Dataset


@dataclass(frozen=True)
class StoredOrigin:
    """The `Origin` of a table in the store. The protocol describes each member."""

    services: Services
    dataset: Dataset

    @property
    def id(self) -> str:
        return self.dataset.id

    @property
    def name(self) -> str:
        return self.dataset.upload.name

    @property
    def reading(self) -> Reading:
        return self.dataset.reading

    @property
    def report(self) -> ReadingReport:
        return self.services.report(self.dataset)

    @property
    def limits(self) -> Limits:
        return self.services.settings.limits

    @property
    def is_example(self) -> bool:
        return bool(self.dataset.upload.example)

    def new_rows(self, rows_id: str) -> tuple[Table, "StoredOrigin"]:
        """Return the table of any stored dataset, with its origin. A link may pair any two datasets."""
        rows = self.services.store.get(rows_id)
        return self.services.table(rows), StoredOrigin(self.services, rows)

    def put_list(self, key: str, content: bytes) -> None:
        """Store a list with the upload, so that all of its readings share it."""
        self.services.store.put_list(self.dataset.upload, key, content)

    def get_list(self, key: str) -> bytes:
        """Return a list that was stored with the upload."""
        return self.services.store.get_list(self.dataset.upload, key)


@dataclass
class StoredView:
    """A view of a stored dataset. A draft, whose file could not be read, has a view but no analysis."""

    services: Services
    dataset: Dataset
    view: View
    runner: QueuedRunner | None = field(default=None, kw_only=True)  # None waits for every result

    @lazy
    def analysis(self) -> Analysis:
        """The analysis of the dataset's table under the view. For a draft, this raises `Unreadable`."""
        services = self.services
        runner = self.runner or QueuedRunner(services.jobs, services.store)
        return Analysis(services.table(self.dataset), self.view, runner, StoredOrigin(services, self.dataset))

    def with_view(self, view: View) -> Self:
        """Return the same dataset under another view. An equal view keeps what has been computed."""
        return self if view == self.view else replace(self, view=view)

    def changed(self, **changes: Any) -> Self:
        """Return the same dataset with these settings changed."""
        return self.with_view(self.view.changed(**changes))

    def within(self, seconds: float, *, skips_optional: bool = False) -> Self:
        """Return the same view, whose analysis raises `Pending` for a result that takes longer than this."""
        runner = QueuedRunner(self.services.jobs, self.services.store, seconds, skips_optional=skips_optional)
        return replace(self, runner=runner)
