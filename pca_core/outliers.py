"""Which fitted rows are outliers.

A row is measured by its T², by its Q and by its farthest cell. To be an outlier by one of them, it must
pass two tests. It lies beyond the limit for a normal table of this size, and a gap sets it apart from
the tail of the other rows, since skewed values and rare answers pass the first test with nothing wrong.
Outliers pull the components towards themselves, so suspects are judged by a fit that they have no part in.
"""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Matrix, Vector, evenly_spread, row_blocks, seeded_rows
from pca_core.control_limits import FAMILYWISE_ERROR_RATE, outlier_limits
from pca_core.distances import Gauge, Rows
from pca_core.far_cells import CentralRanges, chance_limit, few_of
from pca_core.held_out import refits_without

# The tail is the largest 25 rows or the largest twentieth, whichever is more, but at most half of the rows.
TAIL_ROWS, TAIL_SHARE = 25, 0.05
# The gap is widened by this factor, as the tails of skewed values thin more slowly than an exponential one.
# It was chosen on log-normal values, counts and rare answers.
LONG_TAIL_MARGIN = 1.5
TIED = 1e-6  # a tail this short, relative to its values, is a set of ties and cannot be continued
ROUNDS = 3  # of refitting: once the worst rows are out, others may show
SAMPLED_ROWS = 5000  # enough for a median or a central range


@dataclass(frozen=True)
class Outliers:
    """What was found among the fitted rows. Rows are listed with the farthest first."""

    rows: Indices
    far_cells: Indices  # how many of each one's cells lie far from the rest of their columns
    columns: Indices  # of each one's farthest cell
    ranges: CentralRanges  # of all the columns of numbers
    unusual: Indices  # the other rows that are beyond a limit for normal tables


def find_outliers(
    gauge: Gauge, fitted: Rows, units: Indices | None = None, batches: Indices | None = None
) -> Outliers:
    """Return the outliers among the rows that a centred model was fitted to. They are never over a few."""
    n, p = len(fitted), gauge.model.n_numbers
    independent = n if units is None else int(units.max()) + 1
    ranges = CentralRanges.of(_numbers(gauge, fitted.take(seeded_rows(n, SAMPLED_ROWS))))
    cell_limit = chance_limit(n * max(p, 1), independent, FAMILYWISE_ERROR_RATE)
    cells, columns, counts = _far_cells(gauge, ranges, cell_limit, fitted)

    excess = _excess(gauge, *gauge.t2_and_q(fitted), cells)
    in_whole_fit = excess.max(axis=0)
    suspicion = np.maximum(in_whole_fit, _score_excess(gauge, fitted, independent))
    suspects, named = np.empty(0, np.intp), np.zeros(n, bool)
    for _ in range(ROUNDS):
        suspicion[suspects] = 0
        further = _beyond(suspicion)[: int(few_of(n)) - len(suspects)]
        if not len(further):
            break
        suspects = np.union1d(suspects, further)
        central = next(refits_without([suspects], gauge, fitted.x, batches)) or gauge
        t2, q = central.t2_and_q(fitted)
        if batches is not None:
            alone = _about_batch_medians(gauge, fitted, batches, suspects)
            t2[suspects], residuals = central.measure(alone)
            q[suspects] = residuals.q
            cells[suspects], columns[suspects], counts[suspects] = _far_cells(
                gauge, ranges, cell_limit, alone
            )
        excess = _excess(gauge, t2, q, cells)
        named[suspects] = np.any([one[suspects] > max(1, fence(one)) for one in excess], axis=0)
        if not named.any():
            break
        suspicion = excess.max(axis=0)
    rows = _beyond(excess.max(axis=0) * named)
    return Outliers(rows, counts[rows], columns[rows], ranges, _beyond(in_whole_fit * ~named))


def _excess(gauge: Gauge, t2: Vector, q: Vector, of_cells: Vector) -> Matrix:
    """Return three rows: √T², √Q and the farthest cell, each over its limit for a normal table."""
    t2_limit, q_limit = outlier_limits(gauge.model, q, gauge.k)
    squares = np.array([t2 / (t2_limit or np.inf), q / (q_limit or np.inf)])
    return np.vstack([np.sqrt(np.fmax(squares, 0)), of_cells])


def _score_excess(gauge: Gauge, fitted: Rows, independent: int) -> Vector:
    """Return each row's farthest score over its limit. A few rows that share a component hide from T²."""
    excess = np.zeros(len(fitted))
    if gauge.k:
        some = fitted.x[seeded_rows(len(fitted), SAMPLED_ROWS)]
        ranges = CentralRanges.of(gauge.model.scores(some, gauge.k))
        for block in row_blocks(*fitted.x.shape, cells=1 << 20):
            excess[block] = ranges.distances(gauge.model.scores(fitted.x[block], gauge.k)).max(axis=1)
        excess /= chance_limit(len(fitted) * gauge.k, independent, FAMILYWISE_ERROR_RATE)
    return excess


def _numbers(gauge: Gauge, rows: Rows) -> Matrix:
    """Return the measured numbers, without the levels of categories."""
    return rows.measured()[:, : gauge.model.n_numbers]


def _far_cells(
    gauge: Gauge, ranges: CentralRanges, limit: float, rows: Rows
) -> tuple[Vector, Indices, Indices]:
    """Return for each row its farthest cell over the limit, that cell's column, and its cells beyond it."""
    farthest = np.zeros(len(rows))
    columns, counts = np.zeros((2, len(rows)), np.intp)
    if gauge.model.n_numbers:
        for block in row_blocks(*rows.x.shape, at_least=8):
            excess = ranges.distances(_numbers(gauge, rows.take(block))) / limit
            farthest[block], columns[block] = excess.max(axis=1), excess.argmax(axis=1)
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
    rows, p = fitted.take(chosen), gauge.model.n_numbers
    by_batch = np.split(np.argsort(batches, kind="stable"), np.cumsum(np.bincount(batches))[:-1])
    needed, places = np.unique(batches[chosen], return_inverse=True)
    medians = np.empty((len(needed), p))
    for place, batch in enumerate(needed):
        members = by_batch[batch][evenly_spread(len(by_batch[batch]), SAMPLED_ROWS)]
        medians[place] = CentralRanges.of(_numbers(gauge, fitted.take(members))).median
    rows.x[:, :p] -= np.nan_to_num(medians[places] - gauge.model.origin[:p])
    return rows


def fence(values: Vector) -> float:
    """Return the value beyond which a gap sets the largest values apart, or infinity if there is no such gap.

    In an exponential tail of m values with the mean excess s, the gap to one more exceeds c·s with the
    probability (1 + c/m)⁻ᵐ. Several outliers would hide each other, so the gap under the j largest values is
    tried for each j up to a few, and the largest j that passes counts, as in Rosner's (1983) test.
    """
    ordered, n = np.sort(values), len(values)
    below = np.arange(n - int(few_of(n)), n)  # how many values lie under each gap
    m = np.minimum(below // 2, max(TAIL_ROWS, int(TAIL_SHARE * n)))
    sums = np.append(0, np.cumsum(ordered))
    mean_excess = (sums[below] - sums[below - m]) / m - ordered[below - m - 1]
    c = m * ((FAMILYWISE_ERROR_RATE / 2) ** (-1 / m) - 1)
    fences = ordered[below - 1] + LONG_TAIL_MARGIN * c * mean_excess
    passes = (ordered[below] > fences) & (mean_excess > TIED * ordered[below - 1])
    return float(fences[passes.argmax()]) if passes.any() else np.inf
