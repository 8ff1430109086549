"""A simulation of how often each rule finds the rank that was planted in a noisy table."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.tables import low_rank_plus_noise, print_markdown
from pca_core.arrays import Vector
from pca_core.decomposition import Scaling, decompose
from pca_core.inference.rank_rules import suggest

SHAPES = [(100, 20), (500, 30), (60, 300), (2000, 50)]
RANKS = [0, 1, 3, 5]
REPEATS = 20
RULES = ["parallel", "broken_stick", "gavish_donoho", "kaiser", "elbow"]

# For a given rank, the standard deviation of each factor's loadings. That of the noise is 1.
STRENGTHS: dict[str, Callable[[int], Vector]] = {
    "even, 1": np.ones,
    "decaying, 1 to 0.4": lambda rank: np.linspace(1, 0.4, rank),
    "steep, 2 × 0.65ⁱ": lambda rank: 2 * 0.65 ** np.arange(rank),
    "weak, 0.5 × 0.85ⁱ": lambda rank: 0.5 * 0.85 ** np.arange(rank),
}


def hits(
    shapes: list[tuple[int, int]], ranks: list[int], strengths: str, scaling: Scaling, repeats: int = REPEATS
) -> list[str]:
    """Return the number of runs, and then how often each answer is the planted rank.

    The answers are the suggestion, the median of the first three of `RULES`, and each of `RULES`.
    """
    rng = np.random.default_rng(2)
    found = []
    for (n, p), rank, _ in itertools.product(shapes, ranks, range(repeats)):
        x = low_rank_plus_noise(rng, n, p, STRENGTHS[strengths](rank))
        suggestion = suggest(x, decompose(x, scaling=scaling))
        answers = [suggestion.by_rule[rule] for rule in RULES]
        found.append(np.array([suggestion.k, np.median(answers[:3]), *answers]) == rank)
    return [f"{len(found)}", *(f"{share:.1%}" for share in np.mean(found, axis=0))]


def rows() -> Iterator[list[str]]:
    """Yield a row of rates for each scaling and each kind of table."""
    scalings: dict[str, Scaling] = {"scaled": "unit", "unscaled": "none"}
    for (name, scaling), strengths in itertools.product(scalings.items(), STRENGTHS):
        yield [f"{name}; {strengths}", *hits(SHAPES, RANKS, strengths, scaling)]
    for name, scaling in scalings.items():
        yield [f"{name}; pure noise", *hits(SHAPES, [0], "even, 1", scaling, 50)]
        yield [f"{name}; 4 or 5 variables", *hits([(50, 4), (200, 5)], [0, 1], "even, 1", scaling, 50)]


def main() -> None:
    """Print the table of rates."""
    rules = ["Parallel", "Broken stick", "Gavish–Donoho", "Kaiser", "Elbow"]
    print_markdown(["Tables", "Runs", "Suggestion", "Median of the next three", *rules], rows())


if __name__ == "__main__":
    main()
