"""The settings of a link."""

from pca_data.view.view import FitSettings, Tab, View

__all__ = ["FitSettings", "Tab", "View"]
