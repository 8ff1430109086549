"""Files into tables, the store, view settings, cached analyses and exports."""

__version__ = "0.1.0"
