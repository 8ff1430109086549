"""The settings of a link."""

from pca_dashboard.view.view import FitSettings, Tab, View

__all__ = ["FitSettings", "Tab", "View"]
