"""Leaving out rows that are not samples, such as totals, means and detection limits.

A name alone seldom proves that: Total is a company, and Max a pupil. So the numbers must bear it out, and
where they only nearly do, the owner is asked.
"""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from pca_dashboard.messages import listing, plural, quoted
from pca_dashboard.notices import Notice, note, question
from pca_dashboard.reading.arrays import Floats, Indices, Mask, Strings, matches
from pca_dashboard.reading.cells import vocabulary
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import PERCENT, WORD
from pca_dashboard.reading.decision import Evidence, Proposal, Weight, decide
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.reading.structure.likely_summaries import likely_summaries, lone_statistics
from pca_dashboard.reading.structure.summaries import (
    SLACK,
    agrees,
    centres,
    find_sums,
    positions,
    spreads,
    statistics_below,
)

_COLUMNS = 12  # of more numeric columns than this, at least so many are checked, evenly spaced
_MOST_COLUMNS = 0.6  # a row sums up others if it does so in more than this share of those columns
_QUOTED_ROWS = 3  # the number of rows that a note quotes

# Rows that are named like summaries.
_NAME_COLUMNS = 3  # the number of columns of words that are searched for such names
_MOST_NAMED = 2000  # if more rows than this have such a name, they are data
# In a table of at least `_MANY_ROWS` rows, names that fill more than `_LEVEL_SHARE` of a column are its
# levels.
_MANY_ROWS = 20
_LEVEL_SHARE = 0.5
_FEWEST_WITH_NAMED = 3  # a named summary needs a table of this many rows: itself and two samples
# A row such as "Overall", at the top or the bottom, may be a weighted mean. It is taken for one if it lies
# within this many standard deviations of the plain mean.
_NEAR_MEAN = 0.25
# A row such as "Total" may include rows that are not shown. It is then above every sample, and more than this
# share of their sum.
_SHARE_OF_SUM = 0.5
# A spread under a mean may be off by this share, as it may have been computed before the values were rounded.
_SPREAD_SLACK = 0.05
_LONE_SPREAD_COLUMNS = 3  # a spread without other statistics next to it must agree in this many columns
# If less than this share of the rows named like means are means, they are samples with a grade such as
# "average", and any agreement is a coincidence.
_CONFIRMED_MEANS = 0.8
# A detection limit exceeds at most this share of the values. A town called Lod exceeds more.
_BELOW_LIMIT = 0.25

# Sums under any name, such as "World".
_FEWEST_WITH_SUMS = 5  # rows
# A table of more than `_GLANCE` rows is searched only if its first or last row is `_TIMES_MEDIAN` times the
# median. It must also be `_SHARE_OF_TOTAL` of the column's sum, or else the first rows must hold sums.
_GLANCE = 2000
_TIMES_MEDIAN = 2
_SHARE_OF_TOTAL = 0.1

_EDGE = r"[\s(\[<*]*"
_TAIL = r"(?:[\s:：)\]>*.]*|\s*[(（].*)"
_TOTAL = (
    rf"{_EDGE}(?:{vocabulary.TOTAL}(?:{_TAIL}|[ :].*)"
    rf"|.*[ \-]{vocabulary.TOTAL}|.*{vocabulary.TOTAL_ENDING})"
)
_SUMMARY = rf"{_EDGE}(?:{vocabulary.TOTAL}|{vocabulary.MEAN}){_TAIL}"
_STATISTIC = rf"{_EDGE}{vocabulary.STATISTIC}{_TAIL}"
_LIMIT = rf"{_EDGE}{vocabulary.DETECTION_LIMIT}{_TAIL}"
_NO_SAMPLE = rf"{_EDGE}(?:{vocabulary.NOT_A_SAMPLE}){_TAIL}"


class _Named(NamedTuple):
    """What the rows are called: a mask of the rows for each pattern in `_NAMES`."""

    total: Mask
    summary: Mask  # the name is a word for a total or a mean, and nothing else
    statistic: Mask
    limit: Mask
    no_sample: Mask  # the name alone proves that the row is not a sample
    ambiguous: Mask  # one of HTSeq's summary rows has this name, but a sample may have it too


_NAMES = (_TOTAL, _SUMMARY, _STATISTIC, _LIMIT, _NO_SAMPLE, "ambiguous")


def summary_names(with_statistics: bool) -> str:
    """Return a pattern for the lower-case names of rows that are not samples.

    `with_statistics` adds names such as "SE" and "Max", which real samples can have too.
    """
    if with_statistics:
        return "|".join([_NO_SAMPLE, _TOTAL, _SUMMARY, _STATISTIC])
    plain_total = rf"{_EDGE}{vocabulary.TOTAL}{_TAIL}"
    return "|".join([_NO_SAMPLE, plain_total])


def drop_totals(frame: Frame, log: ReadingLog, names: Strings | None = None) -> Frame:
    """Return the frame without its summary rows. `names` are the rows' names, if the frame lacks them."""
    grid = frame.grid
    numeric = np.flatnonzero(grid.numbers > grid.words)
    if frame.height < 2 or not len(numeric):
        return frame
    named = _named_rows(grid, names)
    compared = grid.take(None, numeric[:: max(len(numeric) // _COLUMNS, 1)])
    values, is_percent = compared.values, compared.has(PERCENT)
    proven, sums = _find(values, named)
    if is_percent.any() and not (proven | sums).any():  # a total may lack its format: 0.45 under 20% and 25%
        proven, sums = _find(np.where(is_percent, values / 100, values), named)
    if log.asked.totals == "read":
        return frame
    proposals = [Proposal(row, [Evidence("proven", Weight.PROOF)]) for row in np.flatnonzero(proven).tolist()]
    if log.asked.totals != "proven":
        proposals += [Proposal(row, [Evidence("sum", Weight.SIGN)]) for row in np.flatnonzero(sums).tolist()]
        samples = ~proven & ~sums
        statistics = list(lone_statistics(values, samples, named.statistic))
        samples[[one.change for one in statistics]] = False
        proposals += statistics
        proposals += likely_summaries(grid, values, samples, named.summary | named.total, names)
    if len(proposals) >= frame.height:
        return frame

    def ask(doubtful: list[Proposal[int]], _: bool) -> Notice:
        listed = _quote(grid, np.array([one.change for one in doubtful]))
        if all(one.reason == "sum" for one in doubtful):
            wording = "Left out for being the sum of the rows next to it: {rows}. Is that chance?"
            doubt = question("sums_by_chance", wording, rows=listed)
        else:
            wording = "Left out, as it seems to be a total or another summary of the other rows: {rows}."
            doubt = question("may_be_summary", wording, rows=listed)
        label = plural(len(doubtful), "It is a sample", "They are samples")
        return doubt.with_reading(label, totals="proven" if proven.any() else "read")

    rows = np.sort([one.change for one in decide("totals", proposals, ask, log)])
    if not len(rows):
        return frame
    log.used["totals"] = log.asked.totals or "skip"
    wording = plural(
        len(rows), "A total or summary row was left out.", "{count:,} total or summary rows were left out."
    )
    log.share(note("totals_left_out", wording, count=len(rows)))
    wording = "Left out as a total or summary: {rows}."
    log.tell_owner(note("totals_left_out_listed", wording, rows=_quote(grid, rows)))
    return frame.with_rows(np.delete(np.arange(frame.height), rows))


def _find(values: Floats, named: _Named) -> tuple[Mask, Mask]:
    """Return masks of the rows that are surely no samples, and of those that may be sums by chance."""
    found = named.no_sample | _detection_limits(values, named)
    found |= named.ambiguous & np.roll(named.no_sample, 1)
    called = named.total | named.summary | named.statistic

    def rest() -> tuple[Indices, Floats]:
        rows = np.flatnonzero(~found)
        return rows, values[rows] if found.any() else values

    rows, left = rest()
    if len(rows) <= _GLANCE or called[-1]:
        found[rows[len(rows) - statistics_below(left, called[rows]) :]] = True
    rows, left = rest()
    if len(rows) >= _FEWEST_WITH_NAMED and 0 < called[rows].sum() <= _MOST_NAMED:
        left = left[:, np.isfinite(left[~called[rows]]).sum(axis=0) >= 2]
        if left.size:
            found[rows] = _confirmed(left, named.total[rows], named.summary[rows], named.statistic[rows])
    rows, left = rest()
    doubtful = np.zeros_like(found)
    if len(rows) >= _FEWEST_WITH_SUMS and (len(rows) <= _GLANCE or _may_have_sums(left)):
        sums, certain = find_sums(left)
        (found if certain else doubtful)[rows[sums]] = True
    return found, doubtful


def _may_have_sums(values: Floats) -> bool:
    """Return True if a table with many rows shows signs of sums.

    Such a table has a large first or last row, which is its total or one of many subtotals.
    """
    ends = np.abs(values[[0, -1]])
    medians = np.nanmedian(np.abs(values[:_GLANCE]), axis=0)
    if not ((ends >= _TIMES_MEDIAN * medians).mean(axis=1) > _MOST_COLUMNS).any():
        return False
    is_total = (ends >= _SHARE_OF_TOTAL * np.abs(np.nansum(values, axis=0))).mean(axis=1) > _MOST_COLUMNS
    return bool(is_total.any() or find_sums(values[:_GLANCE])[0].any())


def _detection_limits(values: Floats, named: _Named) -> Mask:
    """Return a mask of the rows of detection limits.

    Lod is a city too, so such a row must stand above or under the samples, and be lower than most of them.
    """
    found = named.limit.copy()
    if found.any() and len(plain := np.flatnonzero(~np.any(named, axis=0))):
        found[plain[0] : plain[-1]] = False
        higher = [(values[plain] < values[row]).mean() > _BELOW_LIMIT for row in np.flatnonzero(found)]
        found[found] = np.logical_not(higher)
    return found


def _quote(grid: Grid, rows: Indices) -> str:
    """Return the places and first cells of these rows, for a note."""
    return listing(
        (f"{grid.place(row)} ({quoted(grid.line(row))})" for row in rows[:_QUOTED_ROWS]), len(rows)
    )


def _named_rows(grid: Grid, given: Strings | None) -> _Named:
    """Return what the rows are called, going by the `given` names or else by the first columns of words."""
    found = np.zeros((len(_NAMES), len(grid.rows)), bool)
    worded_before = np.zeros(len(grid.rows), bool)
    if given is None:
        places = np.flatnonzero(grid.words)[:_NAME_COLUMNS]
        worded = [(np.flatnonzero(grid.kinds[:, at] & WORD), at) for at in places]
        columns = [(rows, grid.text(rows, at)) for rows, at in worded]
    else:
        columns = [(np.arange(len(given)), given)]
    for rows, cells in columns:
        names = pc.utf8_lower(cells)
        hits = np.flatnonzero(matches(names, "|".join(_NAMES)))
        if len(hits) <= _LEVEL_SHARE * len(grid.rows) or len(grid.rows) < _MANY_ROWS:
            # After a sample's name, "average" is a grade. "Total" may follow the name of a group.
            leads = ~worded_before[rows[hits]] | matches(names.take(hits), _TOTAL)
            for mask, pattern in zip(found, _NAMES, strict=True):
                mask[rows[hits[leads & matches(names.take(hits), pattern)]]] = True
        worded_before[rows] = True
    return _Named(*found)


def _confirmed(values: Floats, total: Mask, summary: Mask, statistic: Mask) -> Mask:
    """Return a mask of the rows that are named like summaries and whose numbers do sum up other rows."""
    named = total | summary | statistic
    plain = np.flatnonzero(~named)
    samples = values[plain]
    runs = np.split(plain, np.flatnonzero(np.diff(plain) > 1) + 1)
    starts = [run[0] for run in runs]
    sums, means = centres(samples)
    spread = spreads(samples)
    position = positions(samples)
    median, highest = position[2], position[4]
    found = np.zeros(len(values), bool)
    for row in np.flatnonzero(named):
        own = values[row]
        at_edge = row < plain[0] or row > plain[-1]
        after = int(np.searchsorted(starts, row))
        beside = runs[max(after - 1, 0) : after + 1]
        if not np.isfinite(own).any():
            found[row] = summary[row]
        elif total[row] or summary[row]:
            subtotals = [centres(values[run]) for run in beside if len(run) > 1 or total[row]]
            fits = [
                np.asarray(agrees(own, part).any(axis=0))
                for part in [np.array([sums, means, median]), *subtotals]
            ]
            if summary[row] and at_edge:
                is_weighted_mean = np.abs(own - means) <= _NEAR_MEAN * spread[0]
                includes_other_rows = (own > highest) & (own > _SHARE_OF_SUM * sums)
                fits[0] |= is_weighted_mean | includes_other_rows
            found[row] = any(_share(fit, own) > _MOST_COLUMNS for fit in fits)
        elif (
            row
            and found[row - 1]
            and len(own) > 1
            and _fits_any(
                own,
                np.vstack([spread, *(spreads(values[run]) for run in beside)]),
                _SPREAD_SLACK,
                _MOST_COLUMNS,
            )
        ):
            # Right under a mean, a spread may be that of one group of rows.
            found[row] = True
        elif at_edge:
            # A pupil called Max may have every top mark, so an extreme is proof only among other statistics.
            in_company = (statistic | summary)[max(row - 1, 0) : row + 2].sum() > 1
            if in_company:
                found[row] = _fits_any(own, np.vstack([spread, position]))
            else:
                found[row] = len(own) >= _LONE_SPREAD_COLUMNS and _fits_any(own, spread)
    means_only = summary & ~total
    if means_only.sum() > 1 and found[means_only].mean() < _CONFIRMED_MEANS:
        found &= ~means_only
    return found


def _fits_any(own: Floats, statistics: Floats, slack: float = SLACK, share: float = 1) -> bool:
    """Return True if a row agrees with one of the statistics in at least this share of its values."""
    return any(_share(fits, own) >= share for fits in agrees(own, statistics, slack))


def _share(fits: Mask, own: Floats) -> float:
    """Return the share of a row's values, not counting missing ones, that `fits` marks."""
    return float(fits[np.isfinite(own)].mean())
