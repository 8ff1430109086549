"""The marks that a study's design leaves in a column: blocks of rows, cycles, crossing and nesting."""

import numpy as np
from scipy.special import bdtrc, chdtr

from pca_dashboard.reading.arrays import Indices
from pca_dashboard.reading.decision import Evidence, Weight
from pca_dashboard.reading.roles.codes.whole_column import WholeColumn

_FEWEST_ROWS = 8  # in fewer rows, any of these patterns arises by chance
# A pattern is a design's if chance gives it to at most this share of columns.
_BY_CHANCE = 0.001
_CYCLING_STEPS = 0.85  # the share of a cycle's steps that go on or start again; the rest skip a lost row
_MOST_CELLS_PER_ROW = 1.5  # two columns with many more combinations than rows cannot be fully crossed
# A column lies within another if at least this many rows bear that out, by agreeing with an earlier row of
# their level. Rows of the other's commonest level do not count, since those agree by chance.
_FEWEST_AGREEING = 4


def design_evidence(column: WholeColumn, factors: list[Indices], texts: list[Indices]) -> list[Evidence]:
    """Return the evidence that a column's levels were laid out by a design, rather than measured.

    `factors` are the codes of the other columns that it may cross, and `texts` those of the columns of text
    or ids. A gap has the code −1.
    """
    if len(column.given) < _FEWEST_ROWS or not column.repeats:
        return []
    evidence = []
    # A property of each subject, such as its age, also stands in blocks and follows the subject's name.
    # Only the look of the numbers tells it from a code.
    if column.is_numbered:
        outer = [codes for codes in texts if _lies_within(column.codes, codes)]
        if any(codes.max() + 1 == len(column.levels) for codes in outer):
            evidence.append(Evidence("matches_text", Weight.PROOF))
        elif outer and (is_balanced(column.codes) or stands_in_blocks(column)):  # unlike a binned count
            evidence.append(Evidence("nested", Weight.SIGN))
    # The more columns there are to try, the likelier it is that one crosses this one by chance.
    if any(_chance_of_evenness(column.codes, codes) * len(factors) < _BY_CHANCE for codes in factors):
        evidence.append(Evidence("crosses_evenly", Weight.SIGN))
    if column.has_consecutive_levels and _cycles(column):
        evidence.append(Evidence("restarts", Weight.SIGN))
    return evidence


def follows_text(column: WholeColumn, codes: Indices) -> bool:
    """Return True if the column has one number for each level of another, and another for each other."""
    return codes.max() + 1 == len(column.levels) and _lies_within(column.codes, codes)


def stands_in_blocks(column: WholeColumn) -> bool:
    """Return True if the levels repeat, and all the rows of each stand together."""
    is_long = len(column.given) >= _FEWEST_ROWS
    return is_long and column.repeats and np.count_nonzero(column.steps) == len(column.levels) - 1


def is_balanced(codes: Indices) -> bool:
    """Return True if the levels repeat and are about equally common, as those of a crossed factor are."""
    sizes = np.bincount(codes[codes >= 0])
    return len(sizes) > 1 and sizes.min() > 1 and sizes.var() <= sizes.mean() / 2


def _cycles(column: WholeColumn) -> bool:
    """Return True if the column counts up and starts again, as 1, 2, 3, 1, 2, 3 does, or 1, 1, 2, 2, 1, 1."""
    codes = column.codes[column.codes >= 0]
    starts = np.flatnonzero(np.diff(codes, prepend=-1))
    lengths = np.diff(starts, append=len(codes))
    if np.median(lengths) > 1 and np.mean(lengths == np.median(lengths)) >= _CYCLING_STEPS:
        codes = codes[starts]  # each number stands on equally many rows
    restarts = (codes[1:] == 0) & (codes[:-1] > 0)
    fits = restarts | (np.diff(codes) == 1)
    if not restarts.any() or fits.mean() < _CYCLING_STEPS:
        return False
    # In a random order, a step fits if it happens to lead to the next level or back to the first.
    shares = np.bincount(codes) / len(codes)
    chance = shares[:-1] @ shares[1:] + shares[0] * (1 - shares[0])
    return bool(bdtrc(fits.sum() - 1, len(fits), chance) < _BY_CHANCE)


def _chance_of_evenness(one: Indices, other: Indices) -> float:
    """Return the probability that chance spreads the rows so evenly over two columns' pairs of levels."""
    known = (one >= 0) & (other >= 0)
    cells = int((one.max() + 1) * (other.max() + 1))
    if known.sum() < _FEWEST_ROWS or cells > _MOST_CELLS_PER_ROW * known.sum():
        return 1.0
    counts = np.bincount(one[known] * (other.max() + 1) + other[known], minlength=cells)
    # Counts are whole, so even equal ones have a chance. The 1 is a correction for continuity.
    chi_squared = (cells * counts.var() + 1) / counts.mean()
    return float(chdtr(cells - 1, chi_squared))


def _lies_within(inner: Indices, outer: Indices) -> bool:
    """Return True if the rows of each level of `inner` agree in `outer`, and enough of them show it."""
    known = (inner >= 0) & (outer >= 0)
    if not known.any():
        return False
    inner, outer = inner[known], outer[known]
    outer_of = np.zeros(inner.max() + 1, np.intp)
    outer_of[inner] = outer
    if (outer_of[inner] != outer).any():
        return False
    telling = inner[outer != np.bincount(outer).argmax()]
    return len(telling) - len(np.unique(telling)) >= _FEWEST_AGREEING
