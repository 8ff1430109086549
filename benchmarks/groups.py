"""A simulation of how often the suggested number of clusters is right, and of PERMANOVA's false positives."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import pdist

from benchmarks.tables import print_markdown
from pca_core.arrays import Matrix
from pca_core.decomposition import decompose
from pca_core.groups.between_groups import level_means, permanova_p
from pca_core.groups.cluster_count import suggest_count

VARIABLES = 8
APART = 6  # the nearest centres of clusters lie so many standard deviations apart


def suggested(x: Matrix, k: int) -> int:
    """Return the number of clusters that is suggested from the first k scores, or 0 for none."""
    return suggest_count(decompose(x).scores(x, k)).count


def cloud(rng: np.random.Generator, n: int) -> Matrix:
    """Return one normal cloud of correlated variables, which has no clusters."""
    return rng.standard_normal((n, VARIABLES)) @ rng.standard_normal((VARIABLES, VARIABLES))


def clustered(rng: np.random.Generator, n: int, count: int, k: int) -> Matrix:
    """Return normal clusters of uneven sizes, whose centres lie at random in k dimensions."""
    centres = rng.standard_normal((count, k))
    weights = rng.uniform(1, 2, count)
    members = np.searchsorted(weights.cumsum() / weights.sum(), (np.arange(n) + 0.5) / n)
    x = rng.standard_normal((n, VARIABLES))
    x[:, :k] += centres[members] * APART / pdist(centres).min()
    return x


def cluster_rows(runs: int = 100) -> Iterator[list[str]]:
    """Yield, for each size of table, how often the suggestion is right for none, 3, 4 and 5 clusters."""
    for n, k in (30, 2), (100, 2), (100, 4), (1000, 2), (1000, 4):
        rng = np.random.default_rng(n + k)
        right = [[suggested(cloud(rng, n), k) == 0 for _ in range(runs)]]
        right += [
            [suggested(clustered(rng, n, count, k), k) == count for _ in range(runs)] for count in (3, 4, 5)
        ]
        yield [f"{n:,}", f"{k}", f"{runs}", *(f"{share:.0%}" for share in np.mean(right, axis=1))]


def rejects(rng: np.random.Generator, n: int, p: int, batches: int) -> bool:
    """Return True if PERMANOVA finds a difference between three random groups that do not differ.

    With several batches, the batches do differ, and the groups are spread unevenly over them.
    """
    batch = np.arange(n) % batches
    codes = np.where(rng.random(n) < 0.4, batch % 3, rng.integers(3, size=n))
    x = (
        rng.gamma(2, size=(n, p)) @ rng.standard_normal((p, p))
        + 10 * rng.standard_normal((batches, p))[batch]
    )
    x -= np.add(*level_means(x, batch))[batch]
    if batches == 1:
        codes = rng.integers(3, size=n)
    codes = np.unique(codes, return_inverse=True)[1]
    return permanova_p(decompose(x, scaling="unit").standardize(x), codes, batch)[0] <= 0.05


def permanova_rows(runs: int = 2000) -> Iterator[list[str]]:
    """Yield, for each shape, the rate of false positives without batches and with four."""
    for n, p in (16, 50), (40, 5), (200, 10):
        rng = np.random.default_rng(n)
        rates = [np.mean([rejects(rng, n, p, batches) for _ in range(runs)]) for batches in (1, 4)]
        yield [f"{n}×{p}", f"{runs:,}", *(f"{rate:.1%}" for rate in rates)]


def main() -> None:
    """Print the table of clusters and the table of PERMANOVA."""
    print_markdown(["Samples", "k", "Runs", "One cloud: none", "Three", "Four", "Five"], cluster_rows())
    print_markdown(["Table", "Runs", "Not adjusted", "Adjusted for four batches"], permanova_rows())


if __name__ == "__main__":
    main()
