"""Rows whose numbers alone show that they sum up other rows."""

import numpy as np

from pca_dashboard.reading.arrays import Floats, Indices, Mask

# Statistics under a table, such as "Mean", "SD" and "CV (%)" in any language.
_LONGEST_SUMMARY = 12  # the most rows of statistics that are looked for
_FEWEST_SAMPLES = 3  # at least this many rows must remain above them
_MOST_COLUMNS = 0.75  # a row must equal a statistic in this share of the columns
_FEWEST_PROOFS = 3  # one of the rows must equal a spread in at least this many columns

# Rounding. A step is one in the last digit that a value is written with.
_MOST_DECIMALS = 6  # a value with more decimals counts as not rounded
_WHOLE_TOLERANCE = 1e-12  # the relative error within which a value's shifted digits are a whole number
_SMALLEST_STEP = 1e-300  # values are divided by their step, so even a column of zeros needs one
_HALF_STEP = 0.501  # the most that rounding changes a value, in steps, with a margin for floating point
_FLOAT_ERROR = 1e-9  # the relative error that is put down to floating point
SLACK = 1e-3  # a statistic may be off by this share, as when it was computed before the samples were rounded
_PRECISE = 10  # a value of fewer steps than this may well equal a sum or a spread by chance
_STEP_ROWS = 1000  # the number of rows that show each column's step

# Sums under any name, such as a region above its districts. The evidence for them is counted in agreeing
# digits. Sums that together cover `_COVERED_SHARE` of the table, and have `_FEWEST_PARTS` parts in all, need
# `_DIGITS_TOGETHER` digits. Any other sum needs `_DIGITS_ALONE` digits and `_PARTS_ALONE` parts of its own.
_COVERED_SHARE = 0.5
_FEWEST_PARTS = 4
_DIGITS_TOGETHER = 3
_DIGITS_ALONE = 10
_PARTS_ALONE = 3
_DIGITS_SURE = 6  # with fewer digits in all, as in a few rows of small counts, the owner is asked
_ADDING_SHARE = 0.6  # more than this share of the columns must add up, which allows for a column of rates
_SEARCHED_COLUMNS = 3  # the number of columns in which the end of a run of parts is looked up
_SHORTFALLS = np.array([[0.5], [3.5]])  # the steps by which a run may fall short of its sum: none, or a few
# A sum of at least `_MAY_BE_ROUNDED` steps may miss the sum of parts that were rounded one by one. A smaller
# one must be exact, which is to within `_EXACT` steps.
_MAY_BE_ROUNDED = 100
_EXACT = 0.01
_ABOVE_PARTS = 1.01  # a sum is evidence only if it is this many times its first part and its last part
# Two rows whose cosine is this close to 1 are multiples of each other, as in a series of standards.
_PROPORTIONAL = 1e-6


def steps(values: Floats) -> Floats:
    """Return the step of each value, which is one in its last digit, or 0 if it is not rounded."""
    shifted = values[..., None] * 10.0 ** np.arange(_MOST_DECIMALS + 1)
    exact = np.isclose(np.round(shifted), shifted, rtol=_WHOLE_TOLERANCE, atol=0)
    return np.where(exact.any(axis=-1), 10.0 ** -exact.argmax(axis=-1), 0)


def agrees(own: Floats, computed: Floats, slack: float = SLACK) -> Mask:
    """Return where `own` equals `computed`, but for the rounding of `own` and the relative error `slack`."""
    return np.asarray(
        np.abs(own - computed) <= _HALF_STEP * steps(own) + (slack + _FLOAT_ERROR) * np.abs(computed)
    )


def centres(samples: Floats) -> Floats:
    """Return two rows: the sum of each column, and its mean."""
    sums = np.nansum(samples, axis=0)
    return np.array([sums, sums / np.isfinite(samples).sum(axis=0)])


def spreads(samples: Floats) -> Floats:
    """Return a row for each measure of the columns' spread that a table may list.

    These are the standard deviation, the variance, the coefficient of variation as a fraction and as a
    percentage, and the standard error. Each comes with the divisor n − 1, and then with n.
    """
    counts = np.isfinite(samples).sum(axis=0)
    means = centres(samples)[1]
    variances = np.nansum((samples - means) ** 2, axis=0) / [counts - 1, counts]
    deviations = np.sqrt(variances)
    return np.vstack(
        [deviations, variances, deviations / means, 100 * deviations / means, deviations / np.sqrt(counts)]
    )


def positions(samples: Floats) -> Floats:
    """Return a row for each statistic of the columns that a sample may equal by chance.

    In order, these are the minimum, the three quartiles, the maximum, the range, the interquartile range and
    the count.
    """
    low, lower, middle, upper, high = np.nanquantile(samples, np.linspace(0, 1, 5), axis=0)
    return np.array(
        [low, lower, middle, upper, high, high - low, upper - lower, np.isfinite(samples).sum(axis=0)]
    )


def statistics_below(values: Floats, named: Mask) -> int:
    """Return how many of the last rows are statistics of the rows above them.

    `named` marks the rows that are named like statistics. Once another row is proven, those need not agree.
    """
    for rows in range(min(_LONGEST_SUMMARY, len(values) - _FEWEST_SAMPLES), 0, -1):
        samples, block = values[:-rows], values[-rows:, None]
        known = np.isfinite(samples).sum(axis=0) >= 2
        spread = spreads(samples)
        # The proof is a spread, which no sample equals in several columns and to several digits.
        proof = agrees(block, spread) & (_PRECISE * steps(block) <= spread)
        if proof.sum(axis=2).max() >= max(_MOST_COLUMNS * known.sum(), _FEWEST_PROOFS):
            statistics = np.vstack([centres(samples), spread])[:, known]
            fits = agrees(block[..., known], np.vstack([statistics, positions(samples[:, known])]))
            if ((fits.mean(axis=2) >= _MOST_COLUMNS).any(axis=1) | named[-rows:]).all():
                return rows
    return 0


def find_sums(values: Floats) -> tuple[Mask, bool]:
    """Return a mask of the rows that add up a run of rows under or over them, and whether that is sure.

    The search is repeated without the sums that it has found, so it finds totals of subtotals too.
    """
    found = np.zeros(len(values), bool)
    digits = 0.0
    values = np.nan_to_num(values)
    step = (
        steps(values[:_STEP_ROWS])
        .min(axis=0)
        .clip(_FLOAT_ERROR * np.abs(values).max(axis=0) + _SMALLEST_STEP)
    )
    while True:
        rest = np.flatnonzero(~found)
        under, over = (_sums_of_next(values[rows], step) for rows in (rest, rest[::-1]))
        if under[1] >= over[1]:
            rows, evidence = under
        else:
            rows, evidence = over
            rest = rest[::-1]
        if not len(rows):
            return found, digits >= _DIGITS_SURE
        found[rest[rows]] = True
        digits += evidence


def _sums_of_next(values: Floats, step: Floats) -> tuple[Indices, float]:
    """Return the rows that add up two or more rows right after them, and how many digits agree in all."""
    rows = np.arange(len(values))
    running = np.cumsum(values, axis=0)
    ends = rows.copy()  # for each row, the last row of the best run that it adds up
    digits = np.zeros(len(values))
    # Among multiples of one row, as in a series of standards, sums are no surprise.
    following = np.roll(values, -1, axis=0)
    lengths = np.linalg.norm(values / step, axis=1) * np.linalg.norm(following / step, axis=1)
    unlike_next = (values / step * (following / step)).sum(axis=1) < (1 - _PROPORTIONAL) * lengths
    # A column without negative values has a rising running sum, so the end of each run can be looked up.
    rising = [at for at in np.argsort(-running[-1] / step) if values[:, at].min() >= 0]
    for at in rising[:_SEARCHED_COLUMNS]:
        wanted = running[:, at] + values[:, at]
        for end in np.searchsorted(running[:, at], wanted - _SHORTFALLS * step[at]).clip(max=rows[-1]):
            # Parts that were rounded one by one miss their sum by a little.
            rounding = np.sqrt(np.abs(end - rows))[:, None]
            slack = step * np.where(np.abs(values) >= _MAY_BE_ROUNDED * step, rounding, _EXACT)
            fits = np.abs(running[end] - running - values) <= slack
            beyond_parts = np.abs(values) > _ABOVE_PARTS * np.maximum(np.abs(values[end]), np.abs(following))
            telling = fits & beyond_parts & (np.abs(values) >= _PRECISE * step)
            agreed = np.log10(np.where(telling, np.abs(values) / (step + 2 * slack), 1)).sum(axis=1)
            adds_up = (
                (end > rows + 1)
                & unlike_next
                & (fits.mean(axis=1) > _ADDING_SHARE)
                & (telling.sum(axis=1) > 1)
            )
            better = adds_up & (agreed > digits)
            ends[better], digits[better] = end[better], agreed[better]
    sums = np.flatnonzero(digits)
    edges = (
        np.bincount(sums, minlength=len(rows)) - np.bincount(ends[sums] + 1, minlength=len(rows))[: len(rows)]
    )
    covered = np.cumsum(edges) > 0
    n_parts = (ends - rows).sum()
    if n_parts >= _FEWEST_PARTS and covered.mean() >= _COVERED_SHARE and digits.sum() >= _DIGITS_TOGETHER:
        alone = ~covered & ~np.roll(covered, -1) & (values == following).all(axis=1)
        # Among several sums, a row that the next one repeats is the sum of that one part.
        return np.union1d(sums, np.flatnonzero(alone & (len(sums) > 1))), float(digits.sum())
    sums = sums[(digits[sums] >= _DIGITS_ALONE) & (ends[sums] - sums >= _PARTS_ALONE)]
    return sums, float(digits[sums].sum())
