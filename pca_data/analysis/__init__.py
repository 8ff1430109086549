"""A dataset seen through a view: its recipe, components, columns, outliers and checks."""

from pca_data.analysis.analysis import Analysis
from pca_data.analysis.components import distinct_axes

__all__ = ["Analysis", "distinct_axes"]
