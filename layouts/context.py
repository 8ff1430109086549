"""An analysis as one visitor sees it."""

from dataclasses import dataclass

from pca_data.analysis import Analysis
from pca_data.analysis.column_roles import ColumnRoles
from pca_data.lazy import lazy


@dataclass
class PageContext:
    analysis: Analysis
    is_owner: bool
    is_local: bool  # its links open on this computer only
    decimal: str = ""  # the browser's choice of decimal mark for CSV

    @lazy
    def columns(self) -> ColumnRoles:
        return ColumnRoles(self.analysis, self.is_owner)

    @property
    def home(self) -> str:
        return f"{self.analysis.services.settings.path_prefix}/"

    def owner_notes(self) -> list[str]:
        analysis = self.analysis
        return analysis.services.report(analysis.dataset).notes if self.is_owner else []
