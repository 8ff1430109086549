"""The search for outliers among the fitted rows.

A row is measured by its T², by its Q and by its farthest cell. A measure divided by its limit for a normal
table of this size is called an excess. To be an outlier by one measure, a row must pass two tests. Its excess
is above 1, and a gap sets it apart from the tail of the other rows, since skewed values and rare answers pass
the first test with nothing wrong.

Outliers pull the components towards themselves, so suspects are judged by a fit that they have no part in.
"""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Matrix, Vector, row_blocks, seeded_rows
from pca_core.outliers.control_limits import FAMILYWISE_ERROR_RATE, outlier_limits
from pca_core.outliers.distances import Gauge, Rows
from pca_core.outliers.far_cells import CentralRanges, chance_limit, few_of
from pca_core.outliers.held_out import FittedRows, refits_without

# The tail is the largest 25 rows or the largest twentieth, whichever is more, but at most half of the rows.
TAIL_ROWS = 25
TAIL_SHARE = 0.05
# The gap is widened by this factor, as the tails of skewed values thin more slowly than an exponential one.
# It was chosen on log-normal values, counts and rare answers.
LONG_TAIL_MARGIN = 1.5
TIED = 1e-6  # A tail this short, relative to its values, is a set of ties and cannot be extrapolated.
MOST_SCORES = 10  # Only so many components are searched, since rows that are far out take an early one.
ROUNDS = 3  # The model is refitted up to so many times, since others may show once the worst rows are out.
# A median or a central range is taken from so many rows, or from fewer if the table is wide.
SAMPLED_ROWS = 5000
SAMPLED_CELLS = 2_000_000
FEWEST_SAMPLED_ROWS = 200


@dataclass(frozen=True)
class Outliers:
    """What was found among the fitted rows. Rows are listed with the farthest first."""

    rows: Indices
    far_cells: Indices  # how many of each outlier's cells lie far from the rest of their columns
    columns: Indices  # the column of each outlier's farthest cell
    ranges: CentralRanges  # the central ranges of all the columns of numbers
    unusual: Indices  # the other rows that are beyond a limit for normal tables


def find_outliers(gauge: Gauge, fitted: FittedRows) -> Outliers:
    """Return the outliers among the n rows that a centred model was fitted to: at most `few_of(n)`."""
    n = len(fitted)
    p = gauge.model.n_numbers
    independent = n if fitted.units is None else int(fitted.units.max()) + 1
    ranges = _central_ranges(gauge, fitted, np.arange(n))
    cell_limit = chance_limit(n * max(p, 1), independent, FAMILYWISE_ERROR_RATE)
    cells, columns, counts = _far_cells(gauge, ranges, cell_limit, fitted)

    excess = _excess(gauge, *gauge.t2_and_q(fitted), cells)
    in_whole_fit = excess.max(axis=0)
    suspicion = np.maximum(in_whole_fit, _score_excess(gauge, fitted, independent))
    suspects = np.empty(0, np.intp)
    named = np.zeros(n, bool)
    for _ in range(ROUNDS):
        suspicion[suspects] = 0
        further = _beyond(suspicion)[: int(few_of(n)) - len(suspects)]
        if not len(further):
            break
        suspects = np.union1d(suspects, further)
        central = next(refits_without([suspects], gauge, fitted)) or gauge
        t2, q = central.t2_and_q(fitted)
        if fitted.batches is not None:
            alone = _about_batch_medians(gauge, fitted, fitted.batches, suspects)
            t2[suspects], residuals = central.measure(alone)
            q[suspects] = residuals.q
            cells[suspects], columns[suspects], counts[suspects] = _far_cells(
                gauge, ranges, cell_limit, alone
            )
        excess = _excess(gauge, t2, q, cells)
        named[suspects] |= np.any([one[suspects] > fence(one) for one in excess], axis=0)
        if not named.any():
            break
        suspicion = excess.max(axis=0)
    rows = _beyond(excess.max(axis=0) * named)
    return Outliers(rows, counts[rows], columns[rows], ranges, _beyond(in_whole_fit * ~named))


def _excess(gauge: Gauge, t2: Vector, q: Vector, of_cells: Vector) -> Matrix:
    """Return a 3×n matrix of √T², √Q and the farthest cell, each over its limit for a normal table."""
    t2_limit, q_limit = outlier_limits(gauge.model, q, gauge.k)
    # Nothing exceeds a limit that is undefined.
    squares = np.array([t2 / (t2_limit or np.inf), q / (q_limit or np.inf)])
    return np.vstack([np.sqrt(np.fmax(squares, 0)), of_cells])


def _score_excess(gauge: Gauge, fitted: Rows, independent: int) -> Vector:
    """Return each row's farthest score over its limit. A few rows that share a component hide from T²."""
    excess = np.zeros(len(fitted))
    if gauge.k:
        scores = gauge.model.scores(fitted.x, min(gauge.k, MOST_SCORES))
        ranges = CentralRanges.of(scores[seeded_rows(len(scores), SAMPLED_ROWS)])
        for block in row_blocks(*scores.shape):
            excess[block] = ranges.distances(scores[block]).max(axis=1)
        excess /= chance_limit(scores.size, independent, FAMILYWISE_ERROR_RATE)
    return excess


def _numbers(gauge: Gauge, rows: Rows) -> Matrix:
    """Return the measured numbers, without the levels of categories."""
    return rows.measured()[:, : gauge.model.n_numbers]


def _central_ranges(gauge: Gauge, fitted: Rows, among: Indices) -> CentralRanges:
    """Return the central ranges of the measured numbers in these rows, or in a sample of very many."""
    most = np.clip(SAMPLED_CELLS // fitted.x.shape[1], FEWEST_SAMPLED_ROWS, SAMPLED_ROWS)
    return CentralRanges.of(_numbers(gauge, fitted.take(among[seeded_rows(len(among), int(most))])))


def _far_cells(
    gauge: Gauge, ranges: CentralRanges, limit: float, rows: Rows
) -> tuple[Vector, Indices, Indices]:
    """Return three values for each row: its farthest cell's excess, that cell's column, and a count.

    The count is the number of the row's cells that lie beyond the limit.
    """
    farthest = np.zeros(len(rows))
    columns, counts = np.zeros((2, len(rows)), np.intp)
    if gauge.model.n_numbers:
        for block in row_blocks(*rows.x.shape, at_least=8):
            excess = ranges.distances(_numbers(gauge, rows.take(block))) / limit
            farthest[block] = excess.max(axis=1)
            columns[block] = excess.argmax(axis=1)
            counts[block] = np.sum(excess > 1, axis=1)
    return farthest, columns, counts


def _beyond(excess: Vector) -> Indices:
    """Return the rows whose excess is above 1, the farthest first."""
    beyond = np.flatnonzero(excess > 1)
    return beyond[np.argsort(-excess[beyond], kind="stable")]


def _about_batch_medians(gauge: Gauge, fitted: Rows, batches: Indices, chosen: Indices) -> Rows:
    """Return the chosen rows as if they were adjusted by the median of their batch's measured cells.

    A wrong or an estimated cell moves its batch's mean, and with it all the other rows of the batch.
    """
    rows = fitted.take(chosen)
    p = gauge.model.n_numbers
    by_batch = np.split(np.argsort(batches, kind="stable"), np.cumsum(np.bincount(batches))[:-1])
    needed, places = np.unique(batches[chosen], return_inverse=True)
    medians = np.empty((len(needed), p))
    for place, batch in enumerate(needed):
        medians[place] = _central_ranges(gauge, fitted, by_batch[batch]).median
    rows.x[:, :p] -= np.nan_to_num(medians[places] - gauge.model.origin[:p])
    return rows


def fence(excess: Vector) -> float:
    """Return the excess above which rows are beyond their limit and set apart by a gap, given n excesses.

    It is infinite if there is no such gap. In an exponential tail of m values that exceed the next by s on
    average, the gap to one more is over c·s with the probability (1 + c/m)⁻ᵐ. Several outliers would hide
    each other, so the gap under the j largest values is tried for each j up to a few, and the largest j that
    passes counts, as in Rosner's (1983) test.
    """
    ordered = np.sort(excess)
    n = len(excess)
    below = np.arange(n - int(few_of(n)), n)  # how many values lie under each gap
    m = np.minimum(below // 2, max(TAIL_ROWS, int(TAIL_SHARE * n)))
    sums = np.append(0, np.cumsum(ordered))
    s = (sums[below] - sums[below - m]) / m - ordered[below - m - 1]
    c = m * ((FAMILYWISE_ERROR_RATE / 2) ** (-1 / m) - 1)
    fences = np.maximum(ordered[below - 1] + LONG_TAIL_MARGIN * c * s, 1)
    passes = (ordered[below] > fences) & (s > TIED * ordered[below - 1])
    return float(fences[passes.argmax()]) if passes.any() else np.inf
