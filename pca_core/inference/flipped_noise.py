"""The eigenvalues that a table would have if its variables were unrelated, and all else about it the same.

This is parallel analysis by sign flips (Hong, Sheng and Dobriban, 2020). Flipping keeps the size of every
cell, so unevenly noisy samples, skew and gaps are all in the noise too.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from pca_core.arrays import Matrix, Vector, ratio, row_blocks
from pca_core.cancellation import checkpoint
from pca_core.decomposition import Decomposition
from pca_core.inference import noise
from pca_core.inference.layers import Design, Layer, single_layer, split_into_layers

# All of these are rules of thumb. If flipping a table once takes more operations than this, a normal table
# with the same sums of squares in its rows and columns stands in for it.
MAX_FLIPPED_COST = 1e7
MAX_FLIPPED_COST_UNTIDY = 2e8  # A stand-in imitates categories and dependent rows less well.
BALANCING_STEPS = 4  # how often a stand-in's rows and columns are brought to their sums of squares in turn
MIN_UNFITTED = 0.05  # a floor on 1 − leverage, for a sample that is a component by itself

Draw = Callable[[np.random.Generator], Vector]


def flipped_spectra(x: Matrix, d: Decomposition, design: Design, known: int) -> Matrix:
    """Return the draws × r shares of the total that the components of noise like this n×p table have.

    If the rows are independent, the first `known` components are taken to be real, so a high score on them
    does not make a sample noisy.
    """
    cost = 20 * x.size + x.size * min(x.shape) / 8
    is_untidy = bool(d.level_counts) or not design.has_independent_rows
    is_flipped = cost <= (MAX_FLIPPED_COST_UNTIDY if is_untidy else MAX_FLIPPED_COST)
    if design.has_independent_rows:
        # A stand-in needs only the rows' sums of squares, so a large table is not copied.
        rows = d.standardize(x) if is_flipped else x[:0]
        layers = [single_layer(_row_squares(x, d, known), design, d.centered)]
    else:
        rows, layers = split_into_layers(d.standardize(x), design, d.centered)
    if is_flipped:
        draw = _flipping(rows, layers, d)
    else:
        draw, cost = _standing_in(layers, _variable_shares(rows, layers, d))
    rng = np.random.default_rng(0)
    spectra = np.zeros((noise.draw_count(cost), d.rank))
    for spectrum in spectra:
        checkpoint()
        values = draw(rng)[: d.rank]
        spectrum[: len(values)] = values
    return spectra


def noise_of_rows(x: Matrix, d: Decomposition, k: int) -> Iterator[Matrix]:
    """Yield every row's sum of squares in Z beyond the first 0, 1, …, k components, for an n×p table.

    Each result is a block of rows by k + 1. The components also take up a share of each row's noise, which is
    the row's leverage, and that share is put back.
    """
    for rows in row_blocks(*x.shape, at_least=32):
        z = d.standardize(x[rows])
        squares = (z @ d.axes[:, :k]) ** 2
        held, leverage = np.zeros((2, len(z), k + 1))
        held[:, 1:] = squares.cumsum(axis=1)
        leverage[:, 1:] = np.cumsum(squares / d.singular_values[:k] ** 2, axis=1)
        left = np.maximum(np.sum(z**2, axis=1)[:, None] - held, 0)
        yield left / np.maximum(1 - leverage, MIN_UNFITTED)


def _row_squares(x: Matrix, d: Decomposition, known: int) -> Vector:
    """Return each row's sum of squares in Z, with that of the known components shared out evenly."""
    left = np.concatenate([block[:, known].copy() for block in noise_of_rows(x, d, known)])
    return left + max(d.total - left.sum(), 0) / len(x)


def _flipping(stacked: Matrix, layers: list[Layer], d: Decomposition) -> Draw:
    """Return a function that flips the cells' signs at random, and gives the shares of the components.

    The levels of a category share one sign.
    """
    variable_of = d.variable_of
    parts = []
    for layer in layers:
        rows = stacked[layer.rows] / np.sqrt(d.total)
        squares = np.where(layer.is_in_a_pair, layer.squares, layer.variances())
        resized = rows * np.sqrt(ratio(squares / d.total, np.sum(rows**2, axis=1)))[:, None]
        parts.append((layer, resized, np.linalg.norm(rows, axis=0)))

    def draw(rng: np.random.Generator) -> Vector:
        table = []
        for layer, rows, lengths in parts:
            signs = rng.integers(2, size=(len(rows), variable_of[-1] + 1), dtype=np.int8) * 2 - 1
            pairs = np.flatnonzero(layer.is_in_a_pair)
            signs[pairs[1::2]] = signs[pairs[::2]]
            flipped = layer.centred(rows * signs[:, variable_of])
            table.append(flipped * ratio(lengths, np.linalg.norm(flipped, axis=0)))
        return noise.squared_singular_values(np.vstack(table))

    return draw


def _variable_shares(stacked: Matrix, layers: list[Layer], d: Decomposition) -> Vector:
    """Return the variables' descending shares of the table or, if those are more uneven, of the units' means.

    A stand-in has one set of shares for all its rows, and uneven ones give it the larger eigenvalues.
    """
    of_layers = [replace(d, sum_of_squares=np.sum(stacked[layer.rows] ** 2, axis=0)) for layer in layers[1:]]
    shares = [noise.directions(one)[0] for one in [d, *of_layers] if one.total]
    return max(shares, key=lambda some: float(np.sum(some**2)))


def _standing_in(layers: list[Layer], variables: Vector) -> tuple[Draw, float]:
    """Return a function that draws the shares of a small normal stand-in for a large table, and its cost."""
    samples = np.sort(np.concatenate([_free_squares(layer) for layer in layers]))[::-1]
    short, long = sorted([samples / samples.sum(), variables], key=len)
    shrink = max(1.0, len(short) / noise.MAX_SIMULATED_SIDE)
    short_kept, long_kept = (
        side[np.arange(0, len(side) - 0.5, shrink).astype(int)] for side in (short, long)
    )
    stand_in = _normal_tables(long_kept / long_kept.sum(), short_kept / short_kept.sum())
    # A dominant variable, or a very noisy sample, is a component by itself. It gains a little from all
    # the others, and more by chance from one of similar size, which the shrunken table may not have kept.
    own = np.maximum(short, long[: len(short)]) * (1 + noise.CHANCE_SDS / np.sqrt(len(long))) + 1 / len(long)

    def draw(rng: np.random.Generator) -> Vector:
        values = noise.squared_singular_values(stand_in(rng))
        if shrink == 1:
            return values
        # Each row and column of the shrunken table keeps the share that it has of the whole one.
        values *= max(long_kept.sum(), short_kept.sum())
        return np.maximum(np.interp(np.arange(len(short)) / shrink, np.arange(len(values)), values), own)

    return draw, 80 * len(short_kept) ** 2 + len(short_kept) ** 3


def _free_squares(layer: Layer) -> Vector:
    """Return the sums of squares of as many uncorrelated rows as the layer has degrees of freedom."""
    if len(layer.rows) <= noise.MAX_SIMULATED_SIDE:
        covariance = layer.centred(layer.centred(np.diag(layer.variances())).T)
        squares = np.maximum(np.linalg.eigvalsh(covariance)[::-1][: layer.freedom], 0)
    else:
        squares = np.sort(layer.squares)[np.linspace(len(layer.rows) - 1, 0, layer.freedom).astype(int)]
    return ratio(squares, squares.sum()) * layer.squares.sum()


def _normal_tables(long: Vector, short: Vector) -> Callable[[np.random.Generator], Matrix]:
    """Return a function that draws a normal table whose two sides have these descending sums of squares.

    The many lesser rows of a long side are pooled into one Wishart matrix of the same mean and variance.
    """
    long = long[long > 0]
    singly = max(2 * len(short), noise.MIN_UNPOOLED)
    is_pooled = len(long) > singly + 2 * len(short)
    own, rest = np.split(long, [singly if is_pooled else len(long)])
    pooled_total = float(rest.sum())
    # A normal row's own sum of squares varies by chance, which the second factor allows for.
    freedom = pooled_total**2 / (np.sum(rest**2) or 1) * (1 + 2 * np.sum(short**2))

    def draw(rng: np.random.Generator) -> Matrix:
        table = rng.standard_normal((len(own), len(short))) * np.sqrt(short)
        squares = own
        if pooled_total:
            pooled = noise.wishart_factor(rng, len(short), max(freedom, len(short))).T * np.sqrt(short)
            table = np.vstack([table, pooled])
            squares = np.append(own, pooled_total * np.sum(pooled**2, axis=1) / np.sum(pooled**2))
        for _ in range(BALANCING_STEPS):
            table *= np.sqrt(ratio(squares, np.einsum("ij,ij->i", table, table)))[:, None]
            table *= np.sqrt(ratio(short, np.einsum("ij,ij->j", table, table)))
        return table

    return draw
