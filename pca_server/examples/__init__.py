"""Tables to try with one click."""

from pca_server.examples.catalogue import EXAMPLES, open_example

__all__ = ["EXAMPLES", "open_example"]
