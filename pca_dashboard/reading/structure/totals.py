"""Rows that are no samples. A name alone seldom proves it: Total is a company, and Max a pupil."""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from pca_dashboard.messages import listing, plural, quoted
from pca_dashboard.notices import note, question
from pca_dashboard.reading.arrays import Floats, Indices, Mask, Strings, matches
from pca_dashboard.reading.cells import vocabulary
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import PERCENT, WORD
from pca_dashboard.reading.notes import ReadingLog
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.reading.structure.summaries import (
    agrees,
    centres,
    find_sums,
    positions,
    spreads,
    statistics_below,
)

_COLUMNS = 12  # that are checked
_MOST = 2000  # rows with such a name; more are data
_GLANCE = 2000  # rows, beyond which a table is searched for summaries only if it shows signs of them
_EDGE = r"[\s(\[<*]*"
_TAIL = r"(?:[\s:：)\]>*.]*|\s*[(（].*)"
_TOTAL = (
    rf"{_EDGE}(?:{vocabulary.TOTAL}(?:{_TAIL}|[ :].*)|.*[ \-]{vocabulary.TOTAL}|.*(?:합계|소계|合計|小計))"
)
_SUMMARY = rf"{_EDGE}(?:{vocabulary.TOTAL}|{vocabulary.MEAN}){_TAIL}"
_STATISTIC = rf"{_EDGE}{vocabulary.STATISTIC}{_TAIL}"
_LIMIT = rf"{_EDGE}{vocabulary.DETECTION_LIMIT}{_TAIL}"
_NO_SAMPLE = rf"{_EDGE}(?:{vocabulary.NOT_A_SAMPLE}){_TAIL}"


class _Named(NamedTuple):
    """The rows by what they are called, a mask for each of `_NAMES`."""

    total: Mask
    summary: Mask  # a total or mean, and nothing else
    statistic: Mask
    limit: Mask
    no_sample: Mask
    ambiguous: Mask  # the one of HTSeq's rows whose name a sample may have


_NAMES = (_TOTAL, _SUMMARY, _STATISTIC, _LIMIT, _NO_SAMPLE, "ambiguous")


def summary_names(with_statistics: bool) -> str:
    """A pattern for lower-case names of rows that are no samples. "SE" and "Max" can be real ones too."""
    plain_total = rf"{_EDGE}{vocabulary.TOTAL}{_TAIL}"
    return "|".join([_NO_SAMPLE, *([_TOTAL, _SUMMARY, _STATISTIC] if with_statistics else [plain_total])])


def drop_totals(frame: Frame, log: ReadingLog, names: Strings | None = None) -> Frame:
    """`names` are the rows' names, if the frame does not hold them."""
    grid = frame.grid
    numeric = np.flatnonzero(grid.numbers > grid.words)
    if frame.height < 2 or not len(numeric):
        return frame
    named = _named_rows(grid, names)
    columns = numeric[np.linspace(0, len(numeric) - 1, min(len(numeric), _COLUMNS)).astype(np.intp)]
    values, is_percent = grid.values[:, columns], grid.kinds[:, columns] & PERCENT > 0
    found, certain = _find(values, named)
    if is_percent.any() and not found.any():  # a total may lack its column's format: 0.45 under 20% and 25%
        found, certain = _find(np.where(is_percent, values / 100, values), named)
    if len(doubtful := np.flatnonzero(named.summary & ~found)):
        wording = (
            "Named like a total or summary, but kept because the numbers are not one: {rows}. Delete from "
            "the file what is no sample."
        )
        log.tell_owner(note("totals_kept", wording, rows=_quote(grid, doubtful)))
    if not len(rows := np.flatnonzero(found)) or found.all() or log.asked.totals == "read":
        return frame
    log.used["totals"] = "skip"
    wording = plural(
        len(rows), "A total or summary row was left out.", "{count:,} total or summary rows were left out."
    )
    log.share(note("totals_left_out", wording, count=len(rows)))
    listed = _quote(grid, rows)
    log.tell_owner(note("totals_listed", "Left out as a total or summary: {rows}.", rows=listed))
    if not certain:
        wording = "Left out for being the sum of the rows next to it: {rows}. Is that chance?"
        doubt = question("sums_by_chance", wording, rows=listed)
        log.ask("totals", doubt.with_reading("Read every row as a sample", totals="read"))
    return frame.with_rows(np.flatnonzero(~found))


def _find(values: Floats, named: _Named) -> tuple[Mask, bool]:
    """The rows that are no samples, and whether that is beyond doubt."""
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
    if len(rows) >= 3 and 0 < called[rows].sum() <= _MOST:
        left = left[:, np.isfinite(left[~called[rows]]).sum(axis=0) >= 2]
        if left.size:
            found[rows] = _confirmed(left, named.total[rows], named.summary[rows], named.statistic[rows])
    rows, left = rest()
    if len(rows) < 5 or (len(rows) > _GLANCE and not _may_have_sums(left)):
        return found, True
    sums, certain = find_sums(left)
    found[rows[sums]] = True
    return found, certain or not sums.any()


def _may_have_sums(values: Floats) -> bool:
    """A long table that has any has a large first or last row: its total, or one of many subtotals."""
    ends = np.abs(values[[0, -1]])
    if not ((ends >= 2 * np.nanmedian(np.abs(values[:_GLANCE]), axis=0)).mean(axis=1) > 0.6).any():
        return False
    is_total = (ends >= 0.1 * np.abs(np.nansum(values, axis=0))).mean(axis=1) > 0.6
    return bool(is_total.any() or find_sums(values[:_GLANCE])[0].any())


def _detection_limits(values: Floats, named: _Named) -> Mask:
    """Lod is a city too, so such a row must stand above or under the samples, and be lower than most."""
    found = named.limit.copy()
    if found.any() and len(plain := np.flatnonzero(~np.any(named, axis=0))):
        found[plain[0] : plain[-1]] = False
        higher = [(values[plain] < values[row]).mean() > 0.25 for row in np.flatnonzero(found)]
        found[found] = np.logical_not(higher)
    return found


def _quote(grid: Grid, rows: Indices) -> str:
    return listing((f"{grid.place(row)} ({quoted(grid.line(row))})" for row in rows[:3]), len(rows))


def _named_rows(grid: Grid, given: Strings | None) -> _Named:
    found, worded_before = np.zeros((len(_NAMES), len(grid.rows)), bool), np.zeros(len(grid.rows), bool)
    worded = [(np.flatnonzero(grid.kinds[:, at] & WORD), at) for at in np.flatnonzero(grid.words)[:3]]
    columns = [(rows, grid.text(rows, at)) for rows, at in worded]
    for rows, cells in columns if given is None else [(np.arange(len(given)), given)]:
        names = pc.utf8_lower(cells)
        hits = np.flatnonzero(matches(names, "|".join(_NAMES)))
        if len(hits) <= 0.5 * len(grid.rows) or len(grid.rows) < 20:
            # After a sample's name, "average" is a grade. "Total" may follow the name of a group.
            leads = ~worded_before[rows[hits]] | matches(names.take(hits), _TOTAL)
            for mask, pattern in zip(found, _NAMES, strict=True):
                mask[rows[hits[leads & matches(names.take(hits), pattern)]]] = True
        worded_before[rows] = True
    return _Named(*found)


def _confirmed(values: Floats, total: Mask, summary: Mask, statistic: Mask) -> Mask:
    """The rows so named whose numbers do sum up the others."""
    named = total | summary | statistic
    plain = np.flatnonzero(~named)
    samples = values[plain]
    runs = np.split(plain, np.flatnonzero(np.diff(plain) > 1) + 1)
    starts = [run[0] for run in runs]
    (sums, means), spread, position = centres(samples), spreads(samples), positions(samples)
    median, highest = position[2], position[4]
    found = np.zeros(len(values), bool)
    for row in np.flatnonzero(named):
        own, at_edge = values[row], row < plain[0] or row > plain[-1]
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
            if summary[row] and at_edge:  # a weighted mean, or a total that includes rows not shown
                fits[0] |= (np.abs(own - means) <= 0.25 * spread[0]) | ((own > highest) & (own > 0.5 * sums))
            found[row] = any(_share(fit, own) > 0.6 for fit in fits)
        elif (
            row
            and found[row - 1]
            and len(own) > 1
            and _fits_any(own, np.vstack([spread, *(spreads(values[run]) for run in beside)]), 0.05, 0.6)
        ):
            found[row] = True  # under a mean, it may be of a group, and of values that were not yet rounded
        elif at_edge:
            # A pupil called Max may have every top mark, so an extreme counts only next to other statistics.
            in_company = (statistic | summary)[max(row - 1, 0) : row + 2].sum() > 1
            found[row] = (in_company or len(own) > 2) and _fits_any(
                own, np.vstack([spread, position]) if in_company else spread
            )
    means_only = summary & ~total
    if means_only.sum() > 1 and found[means_only].mean() < 0.8:  # a class called "average", and a coincidence
        found &= ~means_only
    return found


def _fits_any(own: Floats, statistics: Floats, slack: float = 1e-3, share: float = 1) -> bool:
    return any(_share(fits, own) >= share for fits in agrees(own, statistics, slack))


def _share(fits: Mask, own: Floats) -> float:
    return float(fits[np.isfinite(own)].mean())
