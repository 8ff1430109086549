"""A simulation of how often the cross-validated error is lowest at the rank that was planted."""

import io
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.rank_rules import RANKS, SHAPES, STRENGTHS
from benchmarks.tables import low_rank_plus_noise, print_markdown
from pca_core.arrays import Matrix
from pca_dashboard.model.inference.cross_validation import cross_validate
from pca_dashboard.table import Reading
from pca_dashboard.view import View
from pca_server.services import Services
from pca_server.settings import Settings
from pca_server.stored import StoredView
from pca_server.uploads import intake

REPEATS = 5
# Harder cases, which are tried on the tables of even strengths. Each has a share of empty cells, and
# settings.
HARDER: dict[str, tuple[float, dict[str, str]]] = {
    "10% of cells empty": (0.1, {}),
    "as log-ratios": (0, {"transform": "clr"}),
    "as differences of a running sum": (0, {"transform": "differences"}),
}


def best_k(services: Services, x: Matrix, **settings: object) -> int | None:
    """Upload a table, and return the number of components with the lowest cross-validated error, if any."""
    file = io.BytesIO(pd.DataFrame(x).add_prefix("v").to_csv(index=False).encode())
    dataset, _ = intake.upload(services, intake.Incoming(file, None), "table.csv", Reading(kind="table"))
    return cross_validate(StoredView(services, dataset, View.parse(settings)).analysis.fit).best_k


def hits(
    services: Services, strengths: str, scale: bool, empty: float = 0, transform: str = "none"
) -> list[str]:
    """Return the number of runs, and how often the best k is exact, too small and too large.

    With a `transform`, each table is made so that the planted rank shows once the transform is applied.
    """
    rng = np.random.default_rng(2)
    found = []
    for (n, p), rank, _ in itertools.product(SHAPES, RANKS, range(REPEATS)):
        x = low_rank_plus_noise(rng, n, p, STRENGTHS[strengths](rank))
        if transform == "clr":
            x = np.exp(x / 4)
        elif transform == "differences":
            x = x.cumsum(axis=0)
        x[rng.random(x.shape) < empty] = np.nan
        found.append(np.sign((best_k(services, x, scale=scale, transform=transform) or 0) - rank))
    return [f"{len(found)}", *(f"{np.mean(np.equal(found, sign)):.1%}" for sign in (0, -1, 1))]


def rows(services: Services) -> Iterator[list[str]]:
    """Yield a row of rates for each scaling and each kind of table, and then for the harder cases."""
    for scale, strengths in itertools.product((False, True), STRENGTHS):
        yield [f"{'scaled' if scale else 'unscaled'}; {strengths}", *hits(services, strengths, scale)]
    for name, (empty, settings) in HARDER.items():
        yield [f"unscaled; even, 1; {name}", *hits(services, "even, 1", False, empty, **settings)]


def main() -> None:
    """Print the table of rates."""
    with tempfile.TemporaryDirectory() as folder:
        services = Services(Settings(data_dir=Path(folder)))
        print_markdown(["Tables", "Runs", "Exact", "Too few", "Too many"], rows(services))
        services.stop()


if __name__ == "__main__":
    main()
