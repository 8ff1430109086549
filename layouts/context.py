"""An analysis as one visitor sees it."""

from dataclasses import dataclass

from pca_dashboard.editing.column_roles import ColumnRoles
from pca_dashboard.lazy import lazy
from pca_server.store.findings import Finding
from pca_server.stored import StoredView


@dataclass
class PageContext(StoredView):
    """A view of a stored dataset, with what the page needs to know of the visitor."""

    is_owner: bool
    is_local: bool  # whether links to the dashboard open on this computer only
    decimal: str = ""  # the browser's choice of decimal mark for CSV
    is_reading_new: bool = False  # whether the browser has yet to accept how this file was read

    @lazy
    def columns(self) -> ColumnRoles:
        """The columns that this visitor may see, with their roles."""
        return ColumnRoles(self.analysis, self.is_owner)

    @lazy
    def findings(self) -> list[Finding]:
        """The findings that are saved on this dataset."""
        return self.services.findings.of([self.dataset.id])

    @property
    def open_finding(self) -> Finding | None:
        """The finding that the view has open, or None if it has none or the finding is gone."""
        return next((one for one in self.findings if one.id == self.view.finding), None)

    @property
    def home(self) -> str:
        """The path of the start page, which ends with a slash."""
        return f"{self.services.settings.path_prefix}/"
