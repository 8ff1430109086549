"""A simulation of how imputation, by iterative PCA or by the mean, alters the first two eigenvalues."""

import itertools
from collections.abc import Iterator

import numpy as np

from benchmarks.tables import low_rank_plus_noise, print_markdown
from pca_core.decomposition import Scaling, decompose
from pca_core.prepare.missing import fill_iterative, fill_mean

SHAPE = (200, 15)
BLANKED = 0.2  # the share of the cells that are made missing
RUNS = 100


def errors(noise: float, scaling: Scaling) -> list[str]:
    """Return the figures for one amount of noise, from the relative errors of the first two eigenvalues.

    They are the mean error of iterative PCA, that of the mean, their ratio, the worst run's ratio, and how
    often iterative PCA chose the true rank.
    """
    rng = np.random.default_rng(0)
    runs, ranks = [], []
    for _ in range(RUNS):
        whole = low_rank_plus_noise(rng, *SHAPE, [1, 1], noise)
        x = np.where(rng.random(SHAPE) < BLANKED, np.nan, whole)
        filled = fill_iterative(x, scaling=scaling)
        truth, *found = (
            decompose(table, scaling=scaling).eigenvalues[:2]
            for table in (whole, filled.values, fill_mean(x))
        )
        runs.append(np.mean(np.abs(np.array(found) / truth - 1), axis=1))
        ranks.append(filled.rank)
    iterative, mean = np.transpose(runs)
    return [
        f"{iterative.mean():.1%}",
        f"{mean.mean():.1%}",
        f"{iterative.mean() / mean.mean():.2f}",
        f"{np.max(iterative / mean):.2f}",
        f"{np.mean(np.equal(ranks, 2)):.0%}",
    ]


def rows() -> Iterator[list[str]]:
    """Yield a row of errors for each scaling and each amount of noise."""
    scalings: tuple[Scaling, ...] = ("unit", "none")
    for scaling, noise in itertools.product(scalings, (0.1, 0.3, 0.5, 1.0)):
        yield ["yes" if scaling == "unit" else "no", f"{noise}", *errors(noise, scaling)]


def main() -> None:
    """Print the table of errors."""
    measures = ["Error, iterative", "Error, mean", "Ratio", "Worst run's ratio", "Rank 2 chosen"]
    print_markdown(["Scaled", "Noise", *measures], rows())


if __name__ == "__main__":
    main()
