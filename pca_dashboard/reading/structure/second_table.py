"""Finding where a second table, such as results or a summary under the samples, ends the first."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_dashboard.reading.arrays import Indices, Mask
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import NUMBER, WORD
from pca_dashboard.reading.decision import Confidence, Evidence, Proposal, Weight
from pca_dashboard.reading.structure.header_search import shape_of
from pca_dashboard.reading.structure.row_counts import USUAL_ROWS, RowCounts

_HEADER_WORDS = 0.6  # a header has words in this share of the numeric columns
# With neither a gap nor a title above it, a header needs this many names, unlike a sample's "lost, broken".
# So many numbers that count 1, 2, 3 are a header too, as above the wells of a plate.
_FEWEST_NAMES = 3
_FEWEST_ROWS = 2  # a table has this many rows with numbers
# A block that leaves this share of the usual columns empty is narrower. A group of samples that merely lacks
# a variable or two is not.
_NARROWER = 1 / 3

# These only bound the work on a large file.
_TRIED_STARTS = 100
_COMPARED_ROWS = 30  # on each side of a start
_COMPARED_COLUMNS = 500


@dataclass(frozen=True)
class SecondTable:
    """The place of a second table among a grid's rows."""

    opening: int  # the row after the first table, where the gap or the title is
    start: int  # its own first row, which is its header if it has one


def find_second_table(
    grid: Grid, keep: Mask, repeated: Indices, counts: RowCounts
) -> list[Proposal[SecondTable]]:
    """Return the first place at which another table may start, as a list of one proposal or of none.

    `keep` marks the rows that may be samples, and `repeated` are those that repeat the header.
    """
    is_names = keep & (counts.numbers == 0) & (counts.words >= max(2, _HEADER_WORDS * counts.numeric.sum()))
    # A gap is a row without content, and a title is a row of a single cell.
    doubtful = np.flatnonzero(keep & (counts.numbers <= 1))
    in_table = keep.copy()
    in_table[doubtful] = np.count_nonzero(grid.kinds[doubtful], axis=1) > 1
    rows = np.flatnonzero(in_table)
    after_gap = np.diff(rows, prepend=rows[:1]) > 1
    usual = np.median(counts.numbers[rows[:USUAL_ROWS]]) if len(rows) else 0
    tried = np.flatnonzero(after_gap | is_names[rows])
    tried = tried[tried >= _FEWEST_ROWS]
    if len(tried) > _TRIED_STARTS:  # as in a double-spaced file
        tried = tried[counts.numbers[rows[tried]] != usual][:_TRIED_STARTS]
    for at in tried.tolist():
        start = int(rows[at])
        above = rows[max(at - _COMPARED_ROWS, 0) : at]
        block = _up_to_gap(rows[at : at + _COMPARED_ROWS])
        between = np.arange(above[-1] + 1, start)
        has_title = bool(keep[between].any())
        if has_title and np.isin(between, repeated).any():
            evidence = list(_of_repetition(grid, rows[:at], block))
        elif is_names[start]:
            is_apart = not keep[between].all()
            evidence = list(
                _of_header(grid, counts, block, is_apart=is_apart, is_shorter=2 * at >= len(rows))
            )
        else:
            evidence = list(_of_layout(grid, above, block, has_title=has_title))
        proposal = Proposal(SecondTable(int(above[-1]) + 1, start), evidence)
        if proposal.weight >= Confidence.POSSIBLE:
            return [proposal]
    return []


def _up_to_gap(rows: Indices) -> Indices:
    """Return the first of these rows, as far as each follows the one before it."""
    return rows[rows - rows[0] == np.arange(len(rows))]


def _of_header(
    grid: Grid, counts: RowCounts, block: Indices, *, is_apart: bool, is_shorter: bool
) -> Iterator[Evidence]:
    """Yield the evidence that the row of words with which a block starts is a header.

    `is_apart` is True after a gap. `is_shorter` is True if the rest of the file has no more rows than the
    table so far, unlike the measurements under a few rows that describe the columns.
    """
    if is_apart:
        if len(set(grid.row_text(block[0])[1:]) - {""}) > 1:
            yield Evidence("header_after_gap", Weight.PROOF)
        return
    names = grid.text(block[0], np.flatnonzero(counts.numeric & (grid.kinds[block[0]] & WORD > 0)))
    are_names = len(set(names.to_pylist())) == len(names) >= _FEWEST_NAMES
    if are_names and is_shorter and np.count_nonzero(counts.numbers[block]) >= _FEWEST_ROWS:
        yield Evidence("header", Weight.SIGN)


def _of_repetition(grid: Grid, above: Indices, block: Indices) -> Iterator[Evidence]:
    """Yield the evidence that a block under a title and the same header measures the same samples again.

    So does a plate's second wavelength. With new names, the block is merely the next group of samples.
    """
    n_rows = min(len(above), len(block))
    column = int(np.argmax(grid.kinds[block[0]] > 0))
    if n_rows >= _FEWEST_ROWS and grid.text(above[:n_rows], column) == grid.text(block[:n_rows], column):
        yield Evidence("same_samples", Weight.SIGN)


def _of_layout(grid: Grid, above: Indices, block: Indices, *, has_title: bool) -> Iterator[Evidence]:
    """Yield the evidence that the block under a gap or a title is laid out unlike the rows above it."""
    columns = np.arange(min(len(grid.columns), _COMPARED_COLUMNS))
    upper, lower = grid.take(above, columns), grid.take(block, columns)
    if min(np.count_nonzero(part.has(NUMBER).any(axis=1)) for part in (upper, lower)) < _FEWEST_ROWS:
        return
    had_numbers, had_words = 2 * upper.numbers > len(above), 2 * upper.words > len(above)
    unlike = []
    if _counts_columns(lower) and not had_numbers.all():
        unlike.append(Evidence("numbered_columns", Weight.SIGN))
    if _names_columns(lower):
        unlike.append(Evidence("header", Weight.SIGN))
    if (had_numbers & (upper.words == 0) & (2 * lower.words > len(block))).any():
        unlike.append(Evidence("words_under_numbers", Weight.HINT))
    if had_numbers.any() and np.mean(~lower.kinds[:, had_numbers].any(axis=0)) >= _NARROWER:
        unlike.append(Evidence("narrower", Weight.HINT))
    if not unlike:
        return  # groups of samples often stand apart, each under a title
    yield from unlike
    if has_title:
        yield Evidence("title", Weight.HINT)
    if had_words.any():
        yield from _of_names(upper, lower, int(np.argmax(had_words)))


def _of_names(upper: Grid, lower: Grid, column: int) -> Iterator[Evidence]:
    """Yield the evidence that the lower rows' names go on with the upper rows' series, or break with it."""
    series = {shape_of(name) for name in upper.column_text(column).to_pylist()}
    names = {shape_of(name) for name in lower.column_text(column).to_pylist()}
    if names <= series:
        yield Evidence("named_alike", Weight.AGAINST)
    elif len(series) == 1:
        yield Evidence("named_otherwise", Weight.HINT)


def _names_columns(block: Grid) -> bool:
    """Return True if a block's first row has no number, and a name of its own over each column of numbers."""
    columns = np.flatnonzero(block.numbers)
    are_words = (block.kinds[0, columns] & WORD).all()
    return bool(are_words and len(set(block.text(0, columns).to_pylist())) == len(columns) > 1)


def _counts_columns(block: Grid) -> bool:
    """Return True if a block's first row holds nothing but numbers that count 1, 2, 3 and so on."""
    values = block.values[0, block.kinds[0] > 0]
    return len(values) >= _FEWEST_NAMES and np.array_equal(values, np.arange(len(values)) + 1)
