"""Rows whose numbers alone show that they sum up other rows."""

import numpy as np

from pca_dashboard.reading.arrays import Floats, Indices, Mask

_LONGEST_SUMMARY = 12  # rows under a table
_PRECISE = 10  # units of its last digit, below which a sum may well come out by chance
# Digits that must agree in all: for sums that cover half the table, and for one sum anywhere in it.
_DIGITS_TOGETHER, _DIGITS_ALONE = 3, 10
_ROUNDING = np.array([[0.5], [3.5]])  # units by which a run may fall short of its sum: none, or a few


def steps(values: Floats) -> Floats:
    """One unit in the last digit of each value; 0 if it is not rounded."""
    scaled = values[..., None] * 10.0 ** np.arange(7)
    exact = np.isclose(np.round(scaled), scaled, rtol=1e-12, atol=0)
    return np.where(exact.any(axis=-1), 10.0 ** -exact.argmax(axis=-1), 0)


def agrees(own: Floats, computed: Floats, slack: float = 1e-3) -> Mask:
    """Equal but for the rounding of `own`."""
    return np.asarray(np.abs(own - computed) <= 0.501 * steps(own) + (slack + 1e-9) * np.abs(computed))


def centres(samples: Floats) -> Floats:
    """A row for each column's sum, and one for its mean."""
    sums = np.nansum(samples, axis=0)
    return np.array([sums, sums / np.isfinite(samples).sum(axis=0)])


def spreads(samples: Floats) -> Floats:
    """A row for each of SD, variance and CV, with either divisor, and for the standard error."""
    counts, means = np.isfinite(samples).sum(axis=0), centres(samples)[1]
    variances = np.nansum((samples - means) ** 2, axis=0) / [counts - 1, counts]
    deviations = np.sqrt(variances)
    return np.vstack(
        [deviations, variances, deviations / means, 100 * deviations / means, deviations / np.sqrt(counts)]
    )


def positions(samples: Floats) -> Floats:
    """A row for each of the extremes, quartiles, ranges and the count, which a sample may equal by chance."""
    low, lower, middle, upper, high = np.nanquantile(samples, np.linspace(0, 1, 5), axis=0)
    return np.array(
        [low, lower, middle, upper, high, high - low, upper - lower, np.isfinite(samples).sum(axis=0)]
    )


def statistics_below(values: Floats, named: Mask) -> int:
    """How many of the last rows are statistics of those above. `named` are called so, and need not agree."""
    for rows in range(min(_LONGEST_SUMMARY, len(values) - 3), 0, -1):
        samples, block = values[:-rows], values[-rows:, None]
        known, spread = np.isfinite(samples).sum(axis=0) >= 2, spreads(samples)
        # The proof is a spread, which no sample equals in several columns and to several digits.
        proof = agrees(block, spread) & (_PRECISE * steps(block) <= spread)
        if proof.sum(axis=2).max() >= max(0.75 * known.sum(), 3):
            statistics = np.vstack([centres(samples), spread])[:, known]
            fits = agrees(block[..., known], np.vstack([statistics, positions(samples[:, known])]))
            if ((fits.mean(axis=2) >= 0.75).any(axis=1) | named[-rows:]).all():
                return rows
    return 0


def find_sums(values: Floats) -> tuple[Mask, bool]:
    """The rows that add up a run of rows under or over them, level upon level; and if that is sure."""
    found, digits = np.zeros(len(values), bool), 0.0
    values = np.nan_to_num(values)
    step = steps(values[:1000]).min(axis=0).clip(1e-9 * np.abs(values).max(axis=0) + 1e-300)
    while True:
        rest = np.flatnonzero(~found)
        under, over = (_sums_of_next(values[rows], step) for rows in (rest, rest[::-1]))
        rest, (rows, evidence) = (rest, under) if under[1] >= over[1] else (rest[::-1], over)
        if not len(rows):
            return found, digits >= 2 * _DIGITS_TOGETHER
        found[rest[rows]], digits = True, digits + evidence


def _sums_of_next(values: Floats, step: Floats) -> tuple[Indices, float]:
    """The rows that add up two or more of those right after them, and the number of digits that agree."""
    rows, running = np.arange(len(values)), np.cumsum(values, axis=0)
    ends, digits = rows.copy(), np.zeros(len(values))
    # Among multiples of one row, as in a series of standards, sums are no surprise.
    following = np.roll(values, -1, axis=0)
    lengths = np.linalg.norm(values / step, axis=1) * np.linalg.norm(following / step, axis=1)
    unlike_next = (values / step * (following / step)).sum(axis=1) < (1 - 1e-6) * lengths
    # A column without negative values has a rising running sum, so the end of each run can be looked up.
    rising = [at for at in np.argsort(-running[-1] / step) if values[:, at].min() >= 0]
    for at in rising[:3]:
        wanted = running[:, at] + values[:, at]
        for end in np.searchsorted(running[:, at], wanted - _ROUNDING * step[at]).clip(max=rows[-1]):
            # Parts that were rounded one by one miss their sum by a little.
            slack = step * np.where(np.abs(values) >= 100 * step, np.sqrt(np.abs(end - rows))[:, None], 0.01)
            fits = np.abs(running[end] - running - values) <= slack
            beyond_parts = np.abs(values) > 1.01 * np.maximum(np.abs(values[end]), np.abs(following))
            telling = fits & beyond_parts & (np.abs(values) >= _PRECISE * step)
            agreed = np.log10(np.where(telling, np.abs(values) / (step + 2 * slack), 1)).sum(axis=1)
            adds_up = (end > rows + 1) & unlike_next & (fits.mean(axis=1) > 0.6) & (telling.sum(axis=1) > 1)
            better = adds_up & (agreed > digits)
            ends[better], digits[better] = end[better], agreed[better]
    sums = np.flatnonzero(digits)
    edges = (
        np.bincount(sums, minlength=len(rows)) - np.bincount(ends[sums] + 1, minlength=len(rows))[: len(rows)]
    )
    covered = np.cumsum(edges) > 0
    if (ends - rows).sum() >= 4 and covered.mean() >= 0.5 and digits.sum() >= _DIGITS_TOGETHER:
        alone = ~covered & ~np.roll(covered, -1) & (values == following).all(axis=1)
        # Among several sums, a row that the next one repeats is the sum of that one part.
        return np.union1d(sums, np.flatnonzero(alone & (len(sums) > 1))), float(digits.sum())
    sums = sums[(digits[sums] >= _DIGITS_ALONE) & (ends[sums] > sums + 2)]
    return sums, float(digits[sums].sum())
