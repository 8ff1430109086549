"""The first stage of an analysis: a stored dataset, and how long this request waits for its results."""

from dataclasses import dataclass, field

from pca_core.arrays import Mask
from pca_data.lazy import lazy
from pca_data.services import Services
from pca_data.store.records import Dataset
from pca_data.table import Table
from pca_data.view import positions


@dataclass(frozen=True)
class Source:
    services: Services = field(compare=False)
    dataset: Dataset
    deadline: float | None = field(default=None, compare=False)  # past it, a result raises Pending
    skip_optional: bool = field(default=False, compare=False)

    @property
    def source(self) -> "Source":
        return self

    @lazy
    def table(self) -> Table:
        return self.services.table(self.dataset)

    def mask(self, text: str, length: int) -> Mask:
        """The positions that a link's setting marks."""
        return positions.read(text, length, self.services.store, self.dataset.upload)

    def row_mask(self, text: str) -> Mask:
        return self.mask(text, len(self.table.values))

    def variable_mask(self, text: str) -> Mask:
        return self.mask(text, len(self.table.variables))
