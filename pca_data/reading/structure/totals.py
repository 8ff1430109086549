"""Rows that sum up other rows. The name alone proves nothing: Total is a company, and Max a pupil."""

import numpy as np
import pyarrow.compute as pc

from pca_data.messages import listing, quoted, were
from pca_data.reading.arrays import Floats, Indices, Mask, Strings, matches
from pca_data.reading.cells import vocabulary
from pca_data.reading.cells.grid import Grid
from pca_data.reading.cells.numbers import WORD
from pca_data.reading.notes import Notes
from pca_data.reading.structure.frame import Frame

_COLUMNS = 12  # that are checked
_MOST = 2000  # rows with such a name; more are data
_EDGE = r"[\s(\[<*]*"
_TAIL = r"(?:[\s:：)\]>*.]*|\s*[(（].*)"
_TOTAL = (
    rf"{_EDGE}(?:{vocabulary.TOTAL}(?:{_TAIL}|[ :].*)|.*[ \-]{vocabulary.TOTAL}|.*(?:합계|소계|合計|小計))"
)
_SUMMARY = rf"{_EDGE}(?:{vocabulary.TOTAL}|{vocabulary.MEAN}){_TAIL}"
_STATISTIC = rf"{_EDGE}{vocabulary.STATISTIC}{_TAIL}"


def drop_totals(frame: Frame, notes: Notes, names: Strings | None = None) -> Frame:
    """`names` are the rows' names, if the frame does not hold them."""
    grid = frame.grid
    numeric = np.flatnonzero(grid.numbers > grid.words)
    if frame.height < 3 or not len(numeric):
        return frame
    total, summary, statistic = _named_rows(grid, names)
    named = total | summary | statistic
    columns = numeric[np.linspace(0, len(numeric) - 1, min(len(numeric), _COLUMNS)).astype(np.intp)]
    found = np.zeros(frame.height, bool)
    if 0 < named.sum() <= _MOST:
        values = grid.values[:, columns]
        values = values[:, np.isfinite(values[~named]).sum(axis=0) >= 2]
        found = _confirmed(values, total, summary, statistic) if values.size else found
    rest = np.flatnonzero(~found)
    if not (found & total).any() and len(rest) >= 5:
        found[rest[_unnamed_total(grid, rest, columns)]] = True
    rows = np.flatnonzero(found)
    if len(rows):
        what = "A total or summary row was" if len(rows) == 1 else were(len(rows), "total or summary row")
        notes.shared.append(f"{what} left out.")
        notes.private.append(f"Left out as a total or summary: {_quote(grid, rows)}.")
    doubtful = np.flatnonzero(summary & ~found)
    if len(doubtful):
        notes.private.append(
            "Named like a total or summary, but kept because the numbers are not one: "
            f"{_quote(grid, doubtful)}. Delete from the file what is no sample."
        )
    return frame.with_rows(np.flatnonzero(~found)) if len(rows) else frame


def _quote(grid: Grid, rows: Indices) -> str:
    return listing((f"{grid.place(row)} ({quoted(grid.line(row))})" for row in rows[:3]), len(rows))


def _named_rows(grid: Grid, given: Strings | None) -> tuple[Mask, Mask, Mask]:
    """The rows called a total, a total or mean and nothing else, and another statistic."""
    found, worded_before = np.zeros((3, len(grid.rows)), bool), np.zeros(len(grid.rows), bool)
    worded = [(np.flatnonzero(grid.kinds[:, at] & WORD), at) for at in np.flatnonzero(grid.words)[:3]]
    columns = [(rows, grid.text(rows, at)) for rows, at in worded]
    for rows, cells in columns if given is None else [(np.arange(len(given)), given)]:
        names = pc.utf8_lower(cells)
        hits = np.flatnonzero(matches(names, f"{_TOTAL}|{_SUMMARY}|{_STATISTIC}"))
        if len(hits) <= 0.5 * len(grid.rows) or len(grid.rows) < 20:
            # After a sample's name, "average" is a grade. "Total" may follow the name of a group.
            leads = ~worded_before[rows[hits]] | matches(names.take(hits), _TOTAL)
            for mask, pattern in zip(found, (_TOTAL, _SUMMARY, _STATISTIC), strict=True):
                mask[rows[hits[leads & matches(names.take(hits), pattern)]]] = True
        worded_before[rows] = True
    return found[0], found[1], found[2]


def _confirmed(values: Floats, total: Mask, summary: Mask, statistic: Mask) -> Mask:
    """The rows so named whose numbers do sum up the others."""
    named = total | summary | statistic
    plain = np.flatnonzero(~named)
    samples = values[plain]
    runs = np.split(plain, np.flatnonzero(np.diff(plain) > 1) + 1)
    starts = [run[0] for run in runs]
    sums, means, deviations = np.nansum(samples, 0), np.nanmean(samples, 0), np.nanstd(samples, 0, ddof=1)
    lowest, highest, counts = np.nanmin(samples, 0), np.nanmax(samples, 0), np.isfinite(samples).sum(axis=0)
    centres = np.array([sums, means, np.nanmedian(samples, 0)])
    biased = deviations * np.sqrt(1 - 1 / counts)
    spreads = np.array([deviations, biased, deviations**2, biased**2, deviations / np.sqrt(counts)])
    found = np.zeros(len(values), bool)
    for row in np.flatnonzero(named):
        own, at_edge = values[row], row < plain[0] or row > plain[-1]
        if not np.isfinite(own).any():
            found[row] = summary[row]
        elif total[row] or summary[row]:
            after = int(np.searchsorted(starts, row))
            beside = runs[max(after - 1, 0) : after + 1]
            subtotals = [_sum_and_mean(values[run]) for run in beside if len(run) > 1 or total[row]]
            fits = [np.asarray(_agrees(own, part).any(axis=0)) for part in [centres, *subtotals]]
            if summary[row] and at_edge:  # a weighted mean, or a total that includes rows not shown
                fits[0] |= (np.abs(own - means) <= 0.25 * deviations) | ((own > highest) & (own > 0.5 * sums))
            found[row] = any(_share(fit, own) > 0.6 for fit in fits)
        elif at_edge:
            # A pupil called Max may have every top mark, so an extreme counts only next to other statistics.
            in_company = (statistic | summary)[max(row - 1, 0) : row + 2].sum() > 1
            tried = [*spreads, lowest, highest, counts] if in_company else spreads if len(own) > 2 else []
            found[row] = any(_share(_agrees(own, computed), own) == 1 for computed in tried)
    means_only = summary & ~total
    if means_only.sum() > 1 and found[means_only].mean() < 0.8:  # a class called "average", and a coincidence
        found &= ~means_only
    return found


def _sum_and_mean(rows: Floats) -> Floats:
    sums = np.nansum(rows, axis=0)
    return np.array([sums, sums / np.isfinite(rows).sum(axis=0)])


def _unnamed_total(grid: Grid, rows: Indices, columns: Indices) -> list[int]:
    """A first or last row that is the sum of all the others, whatever its name."""
    for edge, others in ((-1, rows[:-1]), (0, rows[1:])):
        own = grid.values[rows[edge], columns]
        # Most rows are ruled out at a glance, without summing a long table.
        if (np.abs(own) > 1.2 * np.fmax.reduce(np.abs(grid.values[others[:200, None], columns]))).sum() < 2:
            continue
        samples = grid.values[np.ix_(others, columns)]
        adds_up = _agrees(own, np.nansum(samples, axis=0), slack=0)
        telling = adds_up & (np.abs(own) > 1.2 * np.fmax.reduce(np.abs(samples))) & (np.abs(own) >= 10)
        if telling.sum() >= 2 and _share(adds_up, own) >= 0.75:
            return [edge]
    return []


def _agrees(own: Floats, computed: Floats, slack: float = 1e-3) -> Mask:
    """Equal but for the rounding of `own`."""
    digits = np.arange(7)[:, None]
    exact = np.isclose(np.round(own * 10.0**digits), own * 10.0**digits, rtol=1e-12, atol=0)
    step = np.where(exact.any(axis=0), 10.0 ** -exact.argmax(axis=0), 0)
    return np.asarray(np.abs(own - computed) <= 0.501 * step + (slack + 1e-9) * np.abs(computed))


def _share(fits: Mask, own: Floats) -> float:
    return float(fits[np.isfinite(own)].mean())
