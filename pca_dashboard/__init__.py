"""The library: a table and settings in, labelled results out. It has no storage, Flask or Dash."""

__version__ = "0.1.0"
