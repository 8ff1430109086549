"""An analysis as one visitor sees it."""

from dataclasses import dataclass

from pca_data.analysis import Analysis
from pca_data.analysis.column_roles import ColumnRoles
from pca_data.lazy import lazy
from pca_data.store.findings import Finding


@dataclass
class PageContext:
    analysis: Analysis
    is_owner: bool
    is_local: bool  # its links open on this computer only
    decimal: str = ""  # the browser's choice of decimal mark for CSV

    @lazy
    def columns(self) -> ColumnRoles:
        return ColumnRoles(self.analysis, self.is_owner)

    @lazy
    def findings(self) -> list[Finding]:
        return self.analysis.services.findings.of([self.analysis.dataset.id])

    @property
    def open_finding(self) -> Finding | None:
        return next((one for one in self.findings if one.id == self.analysis.view.finding), None)

    @property
    def home(self) -> str:
        return f"{self.analysis.services.settings.path_prefix}/"

    def owner_notes(self) -> list[str]:
        analysis = self.analysis
        return analysis.services.report(analysis.dataset).notes if self.is_owner else []
