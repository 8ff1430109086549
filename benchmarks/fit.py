"""A benchmark of the time and memory of `PCA(10, scale=True)`, against scikit-learn and bare BLAS."""

import time
import tracemalloc
from collections.abc import Callable, Iterator

import numpy as np
import sklearn
from sklearn.decomposition import PCA as ScikitPCA
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_info

from benchmarks.tables import low_rank_plus_noise, print_markdown
from pca_core import PCA
from pca_core.arrays import Matrix
from pca_core.fit.solvers import choose_solver

COMPONENTS = 10
ROUNDS = 5
# For each shape of table, how many times faster than scikit-learn the fit should be.
TARGETS = {(1_000_000, 50): 3, (20_000, 500): 1.3, (200, 20_000): 10, (1_000, 18_000): 2, (3_000, 3_000): 1.5}

Fit = Callable[[Matrix], object]


def ours(x: Matrix) -> Matrix:
    """Return the scores from this project's PCA of the scaled table."""
    return PCA(COMPONENTS, scale=True).fit_transform(x)


def scikit_learn(x: Matrix) -> Matrix:
    """Return the scores from scikit-learn's PCA of the scaled table."""
    return ScikitPCA(COMPONENTS, random_state=0).fit_transform(StandardScaler().fit_transform(x))


def cross_product(x: Matrix) -> Matrix:
    """Return the smaller of XᵀX and XXᵀ, whose time is the yardstick for a fit."""
    return x.T @ x if len(x) >= x.shape[1] else x @ x.T


def table(n: int, p: int) -> Matrix:
    """Return a table of rank 10 plus noise, whose variables differ in mean and in standard deviation."""
    rng = np.random.default_rng(0)
    x = low_rank_plus_noise(rng, n, p, np.linspace(1, 0.5, COMPONENTS))
    x += rng.uniform(-10, 10, p)
    x *= rng.uniform(0.5, 20, p)
    return x


def median_seconds(*jobs: tuple[Fit, Matrix]) -> list[float]:
    """Return the median time of each job, leaving out a first round that warms up.

    The jobs take turns, so that a change in the machine's load falls on all of them.
    """
    seconds = np.empty((ROUNDS + 1, len(jobs)))
    for times in seconds:
        for i, (fit, x) in enumerate(jobs):
            time.sleep(0.2)  # idle BLAS threads spin for a while, and would slow the next job
            start = time.perf_counter()
            fit(x)
            times[i] = time.perf_counter() - start
    return np.median(seconds[1:], axis=0).tolist()


def peak_bytes(x: Matrix) -> int:
    """Return the most bytes that our fit holds in arrays at once, its result included."""
    tracemalloc.start()
    ours(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def shapes() -> Iterator[list[str]]:
    """Yield a row of times, ratios and memory for each shape of table."""
    for (n, p), target in TARGETS.items():
        x = table(n, p)
        mine, theirs, bare = median_seconds((ours, x), (scikit_learn, x), (cross_product, x))
        yield [
            f"{n:,}×{p:,}",
            choose_solver(n, p, COMPONENTS),
            f"{mine:.3f} s",
            f"{theirs:.3f} s",
            f"{theirs / mine:.1f}×",
            f"{target}×",
            f"{mine / bare:.1f}×",
            f"{peak_bytes(x) / x.nbytes:.2f}×",
        ]


def growth() -> Iterator[list[str]]:
    """Yield one row, which says how the time and the memory grow with ten times the samples."""
    small, large = table(100_000, 50), table(1_000_000, 50)
    before, after = median_seconds((ours, small), (ours, large))
    yield [
        "100,000×50 to 1,000,000×50",
        f"{after / before:.1f}×",
        f"{peak_bytes(large) / peak_bytes(small):.1f}×",
    ]


def main() -> None:
    """Print the versions of the libraries, and both tables."""
    kernels = {
        f"{pool['internal_api']}, {pool.get('architecture')} kernel, {pool['num_threads']} threads"
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    }
    print(f"numpy {np.__version__}, scikit-learn {sklearn.__version__}; {'; '.join(sorted(kernels))}\n")
    header = ["Table", "Path", "Ours", "scikit-learn", "Faster by", "Target"]
    print_markdown([*header, "Time over one cross-product", "Peak memory over the table"], shapes())
    print_markdown(["Ten times the rows", "Time", "Peak memory"], growth())


if __name__ == "__main__":
    main()
