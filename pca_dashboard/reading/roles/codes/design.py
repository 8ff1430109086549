"""The marks that a study's design leaves in a column: blocks of rows, cycles, crossing and nesting."""

import numpy as np
from scipy.special import chdtr

from pca_dashboard.reading.arrays import Indices
from pca_dashboard.reading.decision import Evidence, Weight
from pca_dashboard.reading.roles.codes.whole_column import WholeColumn

_FEWEST_ROWS = 8  # in fewer rows, any of these patterns arises by chance
_CYCLING_STEPS = 0.85  # the share of a cycle's steps that go on or start again; the rest skip a lost row
_FEWEST_STEPS_ON = 6  # a cycle must go on to its next level so often, in all
_TOO_EVEN = 0.001  # counts are a design's if chance leaves them so even in at most this share of tables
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
    if any(_cross_evenly(column.codes, codes) for codes in factors):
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
    changes = np.flatnonzero(column.steps)
    stays = np.diff(changes)
    if len(column.levels) == 2 and len(set(stays)) > 1:
        return False  # two levels can only take turns, so the turns must be regular
    goes_on = column.steps[changes] == 1
    restarts = column.given[changes + 1] == column.low
    return bool(
        restarts.any()
        and goes_on.sum() >= _FEWEST_STEPS_ON
        and np.mean(goes_on | restarts) >= _CYCLING_STEPS
        # Rare counts also step between 0 and 1, but stay for long and uneven stretches.
        and np.mean(stays == np.median(stays)) >= _CYCLING_STEPS
    )


def _cross_evenly(one: Indices, other: Indices) -> bool:
    """Return True if each level of one column meets each of the other, more evenly than by chance."""
    known = (one >= 0) & (other >= 0)
    cells = int((one.max() + 1) * (other.max() + 1))
    if known.sum() < _FEWEST_ROWS or cells > _MOST_CELLS_PER_ROW * known.sum():
        return False
    counts = np.bincount(one[known] * (other.max() + 1) + other[known], minlength=cells)
    chi_squared = cells * counts.var() / counts.mean()
    return bool(chdtr(cells - 1, chi_squared) < _TOO_EVEN)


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
