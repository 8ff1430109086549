"""The settings of a link."""

from pca_data.view.view import Fit, Ordinal, Tab, Transform, View

__all__ = ["Fit", "Ordinal", "Tab", "Transform", "View"]
