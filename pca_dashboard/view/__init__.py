"""The settings of an analysis, as a link holds them."""

from pca_dashboard.view.field_types import Tab
from pca_dashboard.view.fit_settings import FitSettings
from pca_dashboard.view.view import View

__all__ = ["FitSettings", "Tab", "View"]
