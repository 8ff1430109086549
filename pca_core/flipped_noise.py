"""The eigenvalues that a table would have if its variables were unrelated, and all else about it the same.

This is parallel analysis by sign flips (Hong, Sheng and Dobriban, 2020). Flipping keeps the size of every
cell, so unevenly noisy samples, skew and gaps are all in the noise too.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from pca_core import noise
from pca_core.arrays import Matrix, Progress, Vector, ratio, row_blocks
from pca_core.decomposition import Decomposition
from pca_core.layers import Design, Layer, independent_layers, single_layer

# All rules of thumb. A larger table has a normal stand-in, with the same sums of squares in rows and columns.
MAX_FLIPPED_COST, MAX_FLIPPED_COST_UNTIDY = (
    1e7,
    2e8,
)  # operations in a draw; with categories or dependent rows
BALANCING_STEPS = 4

Draw = Callable[[np.random.Generator], Vector]


def flipped_spectra(x: Matrix, d: Decomposition, design: Design, progress: Progress) -> Matrix:
    """Return draws × r shares of the total, which the components of noise like this table have."""
    cost = 20 * x.size + x.size * min(x.shape) / 8
    is_untidy = bool(d.level_counts) or not design.has_independent_rows
    if cost <= (MAX_FLIPPED_COST_UNTIDY if is_untidy else MAX_FLIPPED_COST):
        draw = _flipping(x, d, design)
    else:
        draw, cost = _standing_in(x, d, design)
    rng, spectra = np.random.default_rng(0), np.zeros((noise.draw_count(cost), d.rank))
    for done, spectrum in enumerate(spectra, 1):
        values = draw(rng)[: d.rank]
        spectrum[: len(values)] = values
        progress(done / len(spectra))
    return spectra


def _flipping(x: Matrix, d: Decomposition, design: Design) -> Draw:
    """Return a function that flips signs at random. The levels of a category share one sign."""
    stacked, layers = independent_layers(d.standardize(x) / np.sqrt(d.total), design, d.centered)
    variable_of, parts = d.variable_of, []
    for layer in layers:
        rows = stacked[layer.rows]
        uncentred = rows * np.sqrt(ratio(layer.variances(), layer.squares))[:, None]
        parts.append((layer, uncentred, np.linalg.norm(rows, axis=0)))

    def draw(rng: np.random.Generator) -> Vector:
        table = []
        for layer, rows, lengths in parts:
            signs = rng.integers(2, size=(len(rows), variable_of[-1] + 1), dtype=np.int8) * 2 - 1
            flipped = layer.centred(rows * signs[:, variable_of])
            table.append(flipped * ratio(lengths, np.linalg.norm(flipped, axis=0)))
        return noise.squared_singular_values(np.vstack(table))

    return draw


def _standing_in(x: Matrix, d: Decomposition, design: Design) -> tuple[Draw, float]:
    """Return a function that draws a small normal table in place of a large one, and its cost."""
    if design.has_independent_rows:  # then the table need not be copied
        squares = [np.sum(d.standardize(x[rows]) ** 2, axis=1) for rows in row_blocks(*x.shape)]
        layers = [single_layer(np.concatenate(squares), design, d.centered)]
    else:
        layers = independent_layers(d.standardize(x), design, d.centered)[1]
    samples = np.sort(np.concatenate([_free_squares(layer) for layer in layers]))[::-1]
    short, long = sorted([samples / samples.sum(), noise.directions(d)[0]], key=len)
    shrink = max(1.0, len(short) / noise.MAX_SIMULATED_SIDE)
    short_kept, long_kept = (
        side[np.arange(0, len(side) - 0.5, shrink).astype(int)] for side in (short, long)
    )
    stand_in = partial(_stand_in, long_kept / long_kept.sum(), short_kept / short_kept.sum())
    # A variable in large units, or a very noisy sample, is a component by itself. It gains a little from all
    # the others, and more by chance from one of like size, which the shrunken table may not have kept.
    own = np.maximum(short, long[: len(short)]) * (1 + noise.CHANCE_SDS / np.sqrt(len(long))) + 1 / len(long)

    def draw(rng: np.random.Generator) -> Vector:
        values = noise.squared_singular_values(stand_in(rng))
        if shrink == 1:
            return values
        return np.maximum(
            np.interp(np.arange(len(short)) / shrink, np.arange(len(values)), values) / shrink, own
        )

    return draw, 80 * len(short_kept) ** 2 + len(short_kept) ** 3


def _free_squares(layer: Layer) -> Vector:
    """Return the sums of squares of as many uncorrelated rows as the layer has degrees of freedom."""
    if len(layer.rows) <= noise.MAX_SIMULATED_SIDE:
        covariance = layer.centred(layer.centred(np.diag(layer.variances())).T)
        squares = np.maximum(np.linalg.eigvalsh(covariance)[::-1][: layer.freedom], 0)
    else:
        squares = np.sort(layer.squares)[np.linspace(len(layer.rows) - 1, 0, layer.freedom).astype(int)]
    return ratio(squares, squares.sum()) * layer.squares.sum()


def _stand_in(long: Vector, short: Vector, rng: np.random.Generator) -> Matrix:
    """Return a normal table with the eigenvalues of one whose two sides have these descending squares."""
    own = max(2 * len(short), noise.MIN_UNPOOLED)
    if len(long) <= own + 2 * len(short) or not long[own]:
        table, squares = rng.standard_normal((len(long[long > 0]), len(short))), long[long > 0]
    else:
        # The many lesser rows together act as one Wishart matrix of the same mean and variance. A normal
        # row's own sum of squares varies by chance, which the second factor allows for.
        rest = long[own:]
        freedom = rest.sum() ** 2 / np.sum(rest**2) * (1 + 2 * np.sum(short**2))
        pooled = noise.wishart_factor(rng, len(short), max(freedom, len(short))).T
        table = np.vstack([rng.standard_normal((own, len(short))), pooled])
        squares = np.concatenate(
            [long[:own], rest.sum() * np.sum(pooled**2 * short, axis=1) / np.sum(pooled**2 * short)]
        )
    table *= np.sqrt(short)
    for _ in range(BALANCING_STEPS):
        table *= np.sqrt(ratio(squares, np.einsum("ij,ij->i", table, table)))[:, None]
        table *= np.sqrt(ratio(short, np.einsum("ij,ij->j", table, table)))
    return table
