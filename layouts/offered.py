"""Choosing, from a list of a page's parts, those whose needs a dataset meets."""

from collections.abc import Iterable
from typing import TypeVar

from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.needs import Need

T = TypeVar("T")


def offered(analysis: Analysis, parts: Iterable[tuple[Need, T]]) -> list[T]:
    """Return, in their order, the parts whose needs the dataset meets. Each part is paired with its need."""
    return [part for need, part in parts if need(analysis)]
