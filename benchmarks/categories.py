"""A simulation of how often the suggested k is right for a table of categories."""

from collections.abc import Iterator

import numpy as np

from benchmarks.tables import print_markdown
from pca_core.decomposition import decompose
from pca_core.inference.rank_rules import suggest

LEVELS = (2, 2, 3, 3, 4, 4, 5, 5, 6, 8)  # how many levels each categorical variable has
FAITHFUL = 0.6  # the share of answers that follow the sample's class


def suggested(rng: np.random.Generator, n: int, classes: int) -> int:
    """Return the k that is suggested for a random table whose samples fall into so many classes.

    The classes differ in `classes` − 1 directions. The levels of each variable have uneven sizes.
    """
    member = rng.integers(classes, size=n)
    columns = []
    for variable, levels in enumerate(LEVELS):
        answers = rng.choice(levels, n, p=rng.dirichlet([3] * levels))
        if classes > 1:
            answers = np.where(rng.random(n) < FAITHFUL, (member + variable) % classes % levels, answers)
        columns.append(answers[:, None] == np.unique(answers))
    x = np.hstack(columns).astype(float)
    counts = tuple(one.shape[1] for one in columns)
    return suggest(x, decompose(x, scaling="unit", level_counts=counts)).k


def rows() -> Iterator[list[str]]:
    """Yield, for each number of samples, how often k is right with one class and with three."""
    for n, runs in (50, 100), (300, 100), (3000, 50), (60_000, 20):
        rng = np.random.default_rng(n)
        right = [[suggested(rng, n, classes) == classes - 1 for _ in range(runs)] for classes in (1, 3)]
        yield [f"{n:,}", f"{runs}", *(f"{share:.0%}" for share in np.mean(right, axis=1))]


def main() -> None:
    """Print the table of rates."""
    print_markdown(["Samples", "Runs", "Unrelated: 0 suggested", "Three classes: 2 suggested"], rows())


if __name__ == "__main__":
    main()
