"""Cells without a number that stand for zero, as in a table of counts or of ticks."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.messages import plural, quote_list
from pca_dashboard.notices import Notice, note, question
from pca_dashboard.reading.arrays import Floats, Indices, Mask, matches
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import LIMIT, MISSING, NUMBER, WORD
from pca_dashboard.reading.decision import Evidence, Proposal, Weight, decide
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.frame import Frame

TICKS = "xX×✓✔☑√○〇◯●oOvV+"  # each of these characters is a tick
_DASH = "[-–—―−－ー‐]+"
_GLANCE = 2000  # the number of rows that show what a table's gaps are
_GLANCED_COLUMNS = 500
_FEWEST_COLUMNS = 2  # a habit of leaving zeros out shows in several columns
_FEWEST_GAPS = 4
_MANY_GAPS = 0.2  # measurements seldom lack this share of the cells, in the columns that lack any
_SMALL_COUNT = 2  # counts that come down to this would reach 0 too
_SMALL_SHARE = 0.05  # in a table of few rows, this share of all the cells shows that instead
# Other values come near zero if the smallest is at most this share of their median.
_NEAR_ZERO = 0.25
# Ratings are whole numbers from 1 too, but they end at a shared highest value of at most this, and 1 is not
# the commonest of them.
_HIGHEST_RATING = 10
_SHARED_TOP = 0.6


def find_ticks(frame: Frame, measured: Mask, log: ReadingLog) -> list[str]:
    """Return the names of the columns of ticks, in which 1 or a mark such as "x" stands among blanks."""
    if log.asked.gaps == "missing" or not log.is_open("zero_columns"):
        return []
    grid = frame.grid
    low, high = grid.extremes
    has_gaps = grid.numbers + grid.words < frame.height
    ones = measured & (low == 1) & (high == 1) & (grid.words == 0)
    ticked = has_gaps & (ones | _has_ticks(grid, has_gaps & (grid.numbers == 0)))
    if ticked.sum() < _FEWEST_COLUMNS:
        return []
    names = [frame.names[at] for at in np.flatnonzero(ticked)]
    evidence = [Evidence("one_mark_or_blank", Weight.SIGN)]
    if not (measured & (high > low)).any():
        evidence.append(Evidence("nothing_else_varies", Weight.SIGN))

    def ask(*_: object) -> Notice:
        wording = "{columns} hold only ticks and blanks, so a tick is read as 1 and a blank as 0."
        doubt = question("ticks", wording, columns=quote_list(names))
        return doubt.with_reading("Blanks are missing", gaps="missing")

    return names if decide("ticks", [Proposal(None, evidence)], ask, log) else []


def ask_about_gaps(frame: Frame, measured: Mask, log: ReadingLog) -> None:
    """Ask whether the gaps in the measured columns are zeros, if the values suggest that."""
    grid = frame.grid
    gappy = np.flatnonzero(measured & (grid.numbers + grid.words < frame.height))
    if len(gappy) < _FEWEST_COLUMNS or (grid.extremes[0][gappy] <= 0).any():
        return

    def ask(*_: object) -> Notice:
        wording = (
            "The gaps in {columns} are read as missing, but these columns have no 0. Are the gaps zeros?"
        )
        doubt = question("gaps_may_be_zeros", wording, columns=quote_list([frame.names[at] for at in gappy]))
        return doubt.with_reading("They are zeros", gaps="zero")

    evidence = list(_evidence(grid.top(_GLANCE, gappy[:_GLANCED_COLUMNS])))
    decide("gaps", [Proposal(None, evidence)], ask, log)


def fill_zeros(frame: Frame, columns: Mask, missing_codes: tuple[str, ...]) -> dict[str, int]:
    """Write 0 into the gaps of these columns, and 1 for a word that is a column's only one and so a tick.

    A cell with a code for a missing value, such as −999, stays missing. Return each column's number of zeros.
    """
    grid = frame.grid
    gaps = ((grid.kinds == 0) | (grid.kinds == MISSING)) & columns
    for rows, places, cells in grid.cells_of(MISSING, np.flatnonzero(columns & (grid.count(MISSING) > 0))):
        is_code = matches(cells, r".*\d.*") | np.asarray(pc.is_in(cells, pa.array(missing_codes, cells.type)))
        gaps[rows[is_code], places[is_code]] = False
    for at in np.flatnonzero(columns & (grid.words > 0) & (grid.numbers == 0)).tolist():
        if len(pc.unique(pc.utf8_lower(grid.column_text(at, WORD)))) == 1:
            grid.write(np.flatnonzero(grid.kinds[:, at] & WORD), at, 1, NUMBER)
    grid.fill(gaps, 0, NUMBER)
    counts = gaps.sum(axis=0)
    return {frame.names[at]: int(counts[at]) for at in np.flatnonzero(counts)}


def about_zeros(zeros: dict[str, int], variables: list[str]) -> Iterator[Notice]:
    """Yield a note on the gaps that were read as zeros, which names variables alone."""
    if zeros and (names := [name for name in variables if name in zeros]):
        total = sum(zeros[name] for name in names)
        wording = plural(
            total,
            "{count} gap was read as zero, in {columns}.",
            "{count:,} gaps were read as zero, in {columns}.",
        )
        yield note("gaps_as_zeros", wording, count=total, columns=quote_list(names))


def _has_ticks(grid: Grid, among: Mask) -> Mask:
    """Return a mask of those columns, among the marked ones, whose every word is a tick."""
    found = np.zeros(len(among), bool)
    columns = np.flatnonzero(among & (grid.words > 0))
    if len(columns) >= _FEWEST_COLUMNS:
        first_words = grid.text((grid.kinds[:, columns] & WORD).argmax(axis=0), columns)
        for at in columns[matches(first_words, f"[{TICKS}]")].tolist():
            words = pc.unique(pc.utf8_lower(grid.column_text(at, WORD)))
            found[at] = len(words) == 1
    return found


def _evidence(grid: Grid) -> Iterator[Evidence]:
    """Yield the evidence that the gaps of these columns, which hold positive numbers alone, are zeros."""
    marked = grid.kinds & (MISSING | LIMIT) == MISSING
    gaps = marked | (grid.kinds == 0)
    if gaps.sum() < _FEWEST_GAPS:
        return
    marks = grid.text(*np.nonzero(marked))
    is_dash = matches(marks, _DASH)
    if not is_dash.all() or _are_ratings(grid.values):
        return  # a mark such as NA says that the value is unknown, and a rating scale has no zero
    if is_dash.sum() >= _FEWEST_GAPS:
        yield Evidence("dashes", Weight.SIGN)
    if gaps.mean() >= _MANY_GAPS:
        yield Evidence("many_gaps", Weight.HINT)
    values = grid.values[:, grid.numbers > 0]
    low, middle = np.nanmin(values, axis=0), np.nanmedian(values, axis=0)
    is_small = np.mean(low <= _SMALL_COUNT) >= 1 / 2 or np.mean(values <= _SMALL_COUNT) >= _SMALL_SHARE
    if is_small and not (values % 1 > 0).any():
        yield Evidence("counts_without_zeros", Weight.SIGN)
    elif np.mean(low <= _NEAR_ZERO * middle) >= 1 / 2:
        yield Evidence("values_near_zero", Weight.HINT)


def _are_ratings(values: Floats) -> bool:
    """Return True if the columns hold answers on one rating scale, which counts of rare things do not."""
    given = values[np.isfinite(values)]
    if not len(given) or (given % 1 > 0).any():
        return False
    high = np.fmax.reduce(values)
    tops, counts = np.unique(high[high <= _HIGHEST_RATING], return_counts=True)
    if not len(tops) or counts.max() < _SHARED_TOP * len(high):
        return False
    top = tops[counts.argmax()]
    tally: Indices = np.bincount(given[given <= top].astype(np.intp))
    # Counts fall off from 1 to a top that few rows reach.
    return not (tally.argmax() == 1 and tally[-1] <= _NEAR_ZERO * tally[1])
