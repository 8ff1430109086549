"""Rows that seem to sum up the others although their numbers do not prove it.

A nation's row is a weighted mean of its regions, and a league's average is taken over games and not teams.
A row that equals each column's count or maximum may yet be a sample.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Floats, Indices, Mask, Strings, matches
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import WORD
from pca_dashboard.reading.cells.vocabulary import NATION, SUMMARY_WORD
from pca_dashboard.reading.decision import Evidence, Proposal, Weight
from pca_dashboard.reading.structure.summaries import agrees

_FEWEST_SAMPLES = 5  # among fewer, any row may lie in the middle
_EDGE_ROWS = 3  # so many summaries may stand together above or under the samples, as the EU and the OECD do
_NAME_COLUMNS = 3  # the number of first columns that are searched for names and codes
_GLANCE = 2000  # the number of rows, evenly spaced, that a row is compared with
# If more than this share of the rows is named so, the names are those of samples, as "Banco Nacional" among
# banks or Japan among countries.
_RARE_NAMES = 0.1
# A row's distance from the middle is the root mean square of its standard scores, which is about 1 for a
# sample. A weighted mean lies within `_CENTRAL`. Within `_DEAD_CENTRE`, a sample hardly ever lies in as many
# as `_TELLING_COLUMNS` columns, unless it is nearer the middle than `_STANDS_OUT` times the next sample.
_CENTRAL = 0.6
_DEAD_CENTRE = 0.15
_TELLING_COLUMNS = 5
_STANDS_OUT = 0.4
_MOST_COLUMNS = 0.75  # the share of its values in which a row must be like a mean or a sum
_SHARE_OF_SUM = 0.9  # a total may include rows that are not shown, but is at least this share of the sum
_FEWEST_TIES = 3  # in fewer columns, a sample may well tie with the others' extremes
# Only Latin letters are looked for around a word, since Arrow takes 1 ms to compile each \pL, for any letter.
_WORDED = rf"(?:.*[^a-zß-ž])?{SUMMARY_WORD}(?:[^a-zß-ž].*)?"
_ZERO_CODE = r"\D{0,3}00+"  # statistics offices number the whole as 00, and its parts from 01


def likely_summaries(
    grid: Grid, values: Floats, samples: Mask, called: Mask, names: Strings | None
) -> Iterator[Proposal[int]]:
    """Yield a proposal to leave out each row that may be a summary, with the evidence.

    `values` are some of the grid's numeric columns. `samples` marks the rows that are not known to be
    summaries, and `called` those whose whole name is a word such as "Total". `names` are the rows' names, if
    the grid lacks them.
    """
    rows = np.flatnonzero(samples)
    if len(rows) <= _FEWEST_SAMPLES:
        return
    ends = np.unique([*rows[:_EDGE_ROWS], *rows[-_EDGE_ROWS:]])
    compared = np.union1d(rows[:: -(-len(rows) // _GLANCE)], ends)
    if called[rows].mean() <= _RARE_NAMES or called[rows].sum() == 1:
        compared = np.union1d(compared, rows[called[rows]][:_GLANCE])
    else:
        called = np.zeros_like(called)
    worded, nation, zero_code = _names(grid, compared, names)
    named = called[compared] | worded | nation
    plain = np.flatnonzero(~named)
    if len(plain) < _FEWEST_SAMPLES:
        return
    at_edge = (np.arange(len(compared)) < plain[0]) | (np.arange(len(compared)) > plain[-1])
    at_edge[[0, -1]] = True
    for at in np.flatnonzero(at_edge | called[compared]).tolist():
        row = int(compared[at])
        others = compared[plain[plain != at]]
        evidence = list(_from_numbers(values[row], values[others], len(rows) / len(compared)))
        if called[row] or worded[at]:
            evidence.append(Evidence("name", Weight.SIGN if at_edge[at] else Weight.HINT))
        elif nation[at] or zero_code[at]:
            evidence.append(Evidence("name", Weight.HINT))
        if _lacks_a_cell(grid, row, others):
            evidence.append(Evidence("lacks_a_cell", Weight.HINT))
        if any(one.kind == "name" or one.weight >= Weight.SIGN for one in evidence):
            yield Proposal(row, evidence)


def lone_statistics(values: Floats, samples: Mask, named: Mask) -> Iterator[Proposal[int]]:
    """Yield a proposal to leave out each row above or under the samples that is their count or an extreme.

    `samples` marks the rows that are not known to be summaries, and `named` those with a name such as "n".
    """
    plain = np.flatnonzero(samples & ~named)
    if len(plain) < _FEWEST_SAMPLES:
        return
    rows = np.flatnonzero(samples & named)
    for at_edge in (rows[rows < plain[0]], rows[rows > plain[-1]]):
        if len(at_edge) > _EDGE_ROWS:  # they are a group of samples, such as the north under the name "N"
            continue
        for row in at_edge.tolist():
            if _is_count_or_extreme(values[row], values[plain]):
                yield Proposal(row, [Evidence("name", Weight.HINT), Evidence("statistic", Weight.HINT)])


def _is_count_or_extreme(own: Floats, others: Floats) -> bool:
    """Return True if a row is the others' count, minimum, maximum or range, in every column that it fills."""
    known = np.isfinite(own) & np.isfinite(others).any(axis=0)
    if known.sum() < _FEWEST_TIES:
        return False
    own, others = own[known], others[:, known]
    # A count may be of each column's measured cells, or of all the rows.
    statistics = [np.isfinite(others).sum(axis=0), np.full(len(own), len(others))]
    # The same number throughout may be an end of a scale, as for a pupil called Max who has full marks.
    if own.min() < own.max():
        low, high = np.nanmin(others, axis=0), np.nanmax(others, axis=0)
        statistics += [low, high, high - low]
    return any(agrees(own, statistic).all() for statistic in statistics)


def _names(grid: Grid, rows: Indices, given: Strings | None) -> tuple[Mask, Mask, Mask]:
    """Return which rows have a summary's word in their name, a nation's name, and a code of zeros."""
    columns = [grid.text(rows, at) for at in _naming_columns(grid)] if given is None else [given.take(rows)]
    found = np.zeros((3, len(rows)), bool)
    has_words = False
    for cells in columns:
        lower = pc.replace_substring(pc.utf8_lower(cells), "_", " ")
        is_of_names = len(pc.unique(lower)) > len(rows) / 2  # and not a group, such as a grade "average"
        if not is_of_names:
            continue
        worded, nation = matches(lower, _WORDED), matches(lower, NATION)
        if worded.sum() <= max(_EDGE_ROWS, _RARE_NAMES * len(rows)):
            found[0] |= worded
        if nation.sum() == 1:
            found[1] |= nation
        found[2] |= matches(lower, _ZERO_CODE)
        has_words |= bool(matches(lower, r"\D+").all())
    # Without names beside it, S000 is just the first of the samples.
    return found[0], found[1], found[2] & has_words


def _naming_columns(grid: Grid) -> list[int]:
    """Return the first columns of text, wherever they stand, and the table's first, which may hold codes."""
    texts = np.flatnonzero(grid.words > grid.numbers)[:_NAME_COLUMNS]
    first = np.arange(min(_NAME_COLUMNS, len(grid.columns)))
    has_names = len(texts) or grid.words[first].any()
    return np.union1d(first, texts).tolist() if has_names else []


def _from_numbers(own: Floats, others: Floats, scale: float) -> Iterator[Evidence]:
    """Yield the evidence of a row's numbers. `scale` turns the others' sum into that of all the samples."""
    known = np.isfinite(own) & (np.isfinite(others).sum(axis=0) >= _FEWEST_SAMPLES)
    known &= np.fmax.reduce(others) > np.fmin.reduce(others)
    if not known.any():
        return
    own, others = own[known], others[:, known]
    low, high = np.nanmin(others, axis=0), np.nanmax(others, axis=0)
    is_sum = (own > high) & (own > _SHARE_OF_SUM * scale * np.nansum(others, axis=0))
    scores = (np.vstack([own, others]) - np.nanmean(others, axis=0)) / np.nanstd(others, axis=0)
    # A table may mix counts, which are summed, with rates, which are averaged.
    is_mean = ~is_sum & (own >= low) & (own <= high)
    if np.mean(is_sum | is_mean) < _MOST_COLUMNS:
        yield Evidence("unlike_a_summary", Weight.AGAINST)
    elif is_sum.mean() >= 1 - _MOST_COLUMNS:
        yield Evidence("above_all_rows", Weight.HINT)
    else:
        distances = np.sqrt(np.nanmean(np.nan_to_num(scores[:, is_mean], nan=1) ** 2, axis=1))
        stands_out = distances[0] < min(_DEAD_CENTRE, _STANDS_OUT * distances[1:].min())
        if stands_out and is_mean.sum() >= _TELLING_COLUMNS:
            yield Evidence("at_the_mean", Weight.SIGN)
        elif distances[0] < _CENTRAL:
            yield Evidence("near_the_mean", Weight.HINT)
        elif distances[0] > np.median(distances[1:]):
            yield Evidence("unlike_a_summary", Weight.AGAINST)


def _lacks_a_cell(grid: Grid, row: int, others: Indices) -> bool:
    """Return True if the row is empty in a first column that all others fill, such as that of ranks."""
    kinds = grid.kinds[:, :_NAME_COLUMNS]
    return bool(((kinds[row] == 0) & (kinds[others] > 0).all(axis=0)).any() and (kinds[row] & WORD).any())
