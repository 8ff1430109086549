"""An analysis as one visitor sees it."""

from dataclasses import dataclass

from pca_dashboard.editing.column_roles import ColumnRoles
from pca_dashboard.lazy import lazy
from pca_server.store.findings import Finding
from pca_server.stored import StoredView


@dataclass
class PageContext(StoredView):
    is_owner: bool
    is_local: bool  # its links open on this computer only
    decimal: str = ""  # the browser's choice of decimal mark for CSV

    @lazy
    def columns(self) -> ColumnRoles:
        return ColumnRoles(self.analysis, self.is_owner)

    @lazy
    def findings(self) -> list[Finding]:
        return self.services.findings.of([self.dataset.id])

    @property
    def open_finding(self) -> Finding | None:
        return next((one for one in self.findings if one.id == self.view.finding), None)

    @property
    def home(self) -> str:
        return f"{self.services.settings.path_prefix}/"

    def owner_notes(self) -> list[str]:
        return self.services.report(self.dataset).notes if self.is_owner else []
