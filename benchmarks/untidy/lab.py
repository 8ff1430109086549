"""The means to make random tables, and to have them read and analysed as an uploaded file is."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.arrays import Indices, Matrix
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.table import Reading
from pca_dashboard.view import View
from pca_server.services import Services
from pca_server.stored import StoredView
from pca_server.uploads import intake


def named(noun: str, codes: Indices) -> list[str]:
    """Return a column of text, such as "plot 3", for these codes."""
    return [f"{noun} {code}" for code in codes]


def days(count: int) -> list[str]:
    """Return a column of consecutive dates."""
    return pd.date_range("2021-03-01", periods=count).strftime("%Y-%m-%d").tolist()


@dataclass
class Lab:
    """A maker of random tables, with the services that store and analyse them."""

    services: Services
    rng: np.random.Generator

    def noise(self, n: int, p: int) -> Matrix:
        """Return unrelated standard normal variables."""
        return self.rng.standard_normal((n, p))

    def traits(self, n: int, p: int, count: int, correlation: float = 0.5) -> Matrix:
        """Return standard normal variables in `count` blocks, with this correlation inside each block."""
        shared = self.noise(n, count)[:, np.arange(p) * count // p]
        return np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * self.noise(n, p)

    def with_gaps(self, x: Matrix, share: float) -> Matrix:
        """Return a copy in which each cell is missing with this probability."""
        return np.where(self.rng.random(x.shape) < share, np.nan, x)

    def analyse(self, x: Matrix, **columns: Sequence[str]) -> Analysis:
        """Return the default analysis of a table with these columns of text. Row i is named "row i"."""
        text = pd.DataFrame({"name": [f"row {i}" for i in range(len(x))], **columns})
        content = text.join(pd.DataFrame(x).add_prefix("v")).to_csv(index=False, float_format="%.8g").encode()
        incoming = intake.Incoming(io.BytesIO(content), len(content))
        dataset, _ = intake.upload(self.services, incoming, "t.csv", Reading())
        return StoredView(self.services, dataset, View()).analysis


@dataclass(frozen=True)
class Trial:
    """One row of the table of rates."""

    table: str  # a description of the simulated tables
    outcome: str  # what is counted
    aim: str  # the rate that a correct method would have
    run: Callable[[Lab], float]  # makes one table, and returns 0 or 1, a share, or an error of estimate
