"""Synthetic tables with a known structure, and Markdown tables of what was measured on them."""

from collections.abc import Iterable, Sequence

import numpy as np

from pca_core.arrays import Matrix, row_blocks


def low_rank_plus_noise(
    rng: np.random.Generator, n: int, p: int, strengths: Sequence[float] | np.ndarray, noise: float = 1.0
) -> Matrix:
    """Return an n × p table of normal factors times normal loadings, plus normal noise.

    `strengths` holds the standard deviation of each factor's loadings, and `noise` that of the noise.
    """
    loadings = rng.standard_normal((len(strengths), p)) * np.asarray(strengths, dtype=float)[:, None]
    x = np.empty((n, p))
    for rows in row_blocks(n, p, at_least=64):
        count = rows.stop - rows.start
        x[rows] = rng.standard_normal((count, len(loadings))) @ loadings
        x[rows] += noise * rng.standard_normal((count, p))
    return x


def print_markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it has been measured."""
    print("| " + " | ".join(header) + " |")
    print("|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
