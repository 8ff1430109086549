"""A simulation of how often 95% intervals cover the truth, and components are called interchangeable."""

from collections.abc import Iterator, Sequence
from typing import get_args

import numpy as np

from benchmarks.tables import print_markdown
from pca_core.arrays import Matrix
from pca_core.decomposition import Scaling, decompose
from pca_core.fit.matching import congruence, pair_components
from pca_core.fit.rotation import Method, rotate
from pca_core.inference.stability import bootstrap, interchangeable, obstacle_to_intervals

# The eigenvalues of two populations. In the second, PC2 and PC3 cannot be told apart.
SEPARATED = [16, 4, 1, 0.5, 0.3, 0.1]
TIED = [16, 4, 4, 1, 0.3, 0.1]
SCALINGS: tuple[Scaling, ...] = ("none", "unit")


def population(rng: np.random.Generator, eigenvalues: Sequence[float]) -> Matrix:
    """Return a root R of a covariance matrix RᵀR that has these eigenvalues and random axes."""
    p = len(eigenvalues)
    return (np.linalg.qr(rng.standard_normal((p, p))).Q * np.sqrt(eigenvalues)).T


def coverage(n: int, eigenvalues: Sequence[float], scaling: Scaling, skewed: bool, runs: int) -> list[str]:
    """Return how often the intervals of PC1 and PC2 cover their loadings, and their explained variance."""
    rng = np.random.default_rng(n)
    covered = []
    for _ in range(runs):
        root = population(rng, eigenvalues)
        shape = (n, len(root))
        # Both distributions have a variance of 1.
        x = (rng.gamma(4, 0.5, shape) if skewed else rng.standard_normal(shape)) @ root
        if scaling == "unit":
            root = root / np.linalg.norm(root, axis=0)
        values, vectors = np.linalg.eigh(root.T @ root)
        # The eigenvalues come in rising order, so the first two components are the last two, reversed.
        shares = (values / values.sum())[:-3:-1]
        loadings = (vectors * np.sqrt(values))[:, :-3:-1]
        d = decompose(x, scaling=scaling)
        loadings *= np.sign(np.sum(loadings * d.axes[:, :2], axis=0))
        found = bootstrap(x, d, 2)
        inside = (found.loadings_low <= loadings) & (loadings <= found.loadings_high)
        covered.append([inside.mean(), np.mean((found.ratio_low <= shares) & (shares <= found.ratio_high))])
    return [f"{share:.1%}" for share in np.mean(covered, axis=0)]


def coverage_rows() -> Iterator[list[str]]:
    """Yield a row of coverage for each kind of table, and say whether the page gives intervals for it."""
    cases = [(n, SEPARATED, False, 200) for n in (5, 8, 10, 15, 50, 400)] + [(5000, SEPARATED, False, 100)]
    cases += [(n, SEPARATED, True, 200) for n in (8, 10, 15, 50, 400)]
    wide = [(20, 20, 100), (20, 60, 100), (20, 100, 50), (20, 200, 30), (50, 100, 50), (50, 150, 40)]
    cases += [(n, [40, 12] + [1] * (p - 2), False, runs) for n, p, runs in wide]
    for n, eigenvalues, skewed, runs in cases:
        p = len(eigenvalues)
        figures = [share for scaling in SCALINGS for share in coverage(n, eigenvalues, scaling, skewed, runs)]
        offered = "no" if obstacle_to_intervals(n, p) else "yes"
        yield [f"{n:,}×{p}", "skewed" if skewed else "normal", f"{runs}", *figures, offered]


def rotated_rows(runs: int = 60) -> Iterator[list[str]]:
    """Yield, for each number of samples, the coverage of the loadings under each rotation.

    Twelve items each load between 0.5 and 0.8 on one of three traits, and the traits correlate 0.3.
    """
    pattern = np.kron(np.eye(3), [[0.8], [0.7], [0.6], [0.5]])
    truth = pattern @ (0.7 * np.eye(3) + 0.3) @ pattern.T
    np.fill_diagonal(truth, 1)
    values, vectors = np.linalg.eigh(truth)
    unrotated = (vectors * np.sqrt(values))[:, -3:]
    root = np.linalg.cholesky(truth).T
    for n in 60, 300:
        rng = np.random.default_rng(n)
        row = [f"{n}×12", f"{runs}"]
        for method in get_args(Method):
            true = unrotated @ rotate(unrotated, method).matrix
            covered = []
            for _ in range(runs):
                x = rng.standard_normal((n, 12)) @ root
                d = decompose(x, scaling="unit")
                rotation = rotate(d.leading_loadings(3), method)
                congruences = congruence(d.leading_loadings(3) @ rotation.matrix, true)
                _, order, signs = pair_components(congruences)
                matched = true[:, order] * signs
                found = bootstrap(x, d, 3, rotation=rotation)
                covered.append((found.loadings_low <= matched) & (matched <= found.loadings_high))
            row.append(f"{np.mean(covered):.1%}")
        yield row


def tie_rows(runs: int = 1000) -> Iterator[list[str]]:
    """Yield how often the tied PC2 and PC3 are called interchangeable, and how often the distinct PC1 is."""
    rng = np.random.default_rng(0)
    for tails in "normal", "Student's t, 8 degrees of freedom":
        called = []
        for _ in range(runs):
            x = rng.standard_normal((400, 6)) @ population(rng, TIED)
            if tails != "normal":
                x /= np.sqrt(rng.chisquare(8, (400, 1)))
            groups = interchangeable(x, decompose(x), 3)
            called.append([any({1, 2} <= set(run) for run in groups), any(0 in run for run in groups)])
        yield [tails, f"{runs}", *(f"{share:.1%}" for share in np.mean(called, axis=0))]


def main() -> None:
    """Print the tables of coverage, of rotated coverage and of ties."""
    measures = ["Loadings, unscaled", "Shares, unscaled", "Loadings, scaled", "Shares, scaled"]
    print_markdown(["Table", "Samples", "Runs", *measures, "Intervals given"], coverage_rows())
    print_markdown(["Table", "Runs", "Varimax", "Promax", "Oblimin"], rotated_rows())
    print_markdown(["Samples", "Runs", "PC2 with PC3", "PC1 with any"], tie_rows())


if __name__ == "__main__":
    main()
