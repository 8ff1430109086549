"""The answers in a table's cells: counting them, whatever their spelling, and writing their scores."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.reading.answers.amounts import amount_of
from pca_dashboard.reading.answers.column_sets import pooled
from pca_dashboard.reading.answers.scores import LEAST_COLUMNS, Answers, Scores, likely_order
from pca_dashboard.reading.arrays import Floats, Indices, Strings
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import MISSING, NUMBER, WORD
from pca_dashboard.reading.cells.spelling import plain_spelling
from pca_dashboard.reading.cells.value_labels import split_label
from pca_dashboard.table import AnswerScale, Reading

# A column of answers has at most this many different words in its first rows, counting slips and refusals. A
# column of names or comments has more. Twice as many are allowed in the whole column.
_MOST_ANSWERS = 25
_FIRST_ROWS = 100
# If this many columns of words share no answers, as in a wide table of free text, the rest are not searched.
_PROBED = 3000
# The order of answers is told from this many rows and columns.
_GLANCE_ROWS = 2000
_GLANCE_COLUMNS = 100


class AnswerCells:
    """The answers in a grid's columns, each under the first spelling in which it occurs.

    `by_column` counts the answers of each column that may hold some. The owner's missing codes are not
    answers.
    """

    def __init__(self, grid: Grid, reading: Reading) -> None:
        self._grid = grid
        self._missing_codes = reading.missing_codes
        self._spellings: dict[str, str] = {}
        self.by_column = self._count(self._candidates(lone=bool(reading.scales)), WORD | MISSING)

    def pooled(self, places: Iterable[int]) -> Answers:
        """Return how often each answer occurs in these columns together."""
        return pooled(self.by_column.get(at, Answers()) for at in places)

    def with_numbers(self, places: list[int]) -> dict[int, Answers]:
        """Return these columns' answers, bare numbers included, but for columns with too many."""
        every_kind = NUMBER | WORD | MISSING
        few = _tally(self._grid.top(_FIRST_ROWS), every_kind, np.array(places, np.intp), 2 * _MOST_ANSWERS)
        return self._count(np.array(list(few), np.intp), every_kind)

    def scores_of(self, scale: AnswerScale) -> Scores:
        """Return an answer scale's scores, with its answers spelled as they are in this grid."""
        return dict(zip(self._as_first_typed(_strings(scale.scores)), scale.scores.values(), strict=True))

    def in_likely_order(self, places: list[int], answers: list[str]) -> list[str]:
        """Return the answers in the order that these columns' data suggest. It may be the wrong way round."""
        which = self.glance(places, answers)[1]
        counts = np.column_stack([np.sum(which == at, axis=1) for at in range(len(answers))])
        return [answers[at] for at in likely_order(counts.astype(float))]

    def glance(self, places: list[int], answers: Iterable[str]) -> tuple[Floats, Indices]:
        """Return two arrays, rows × columns, for the first cells of these columns.

        The first has the cells' numbers. The second has each cell's position among `answers`, or −1 if it is
        none of them.
        """
        top = self._grid.top(_GLANCE_ROWS, np.array(places[:_GLANCE_COLUMNS]))
        which = np.full(top.values.shape, -1)
        for rows, columns, cells in top.cells_of(WORD | MISSING):
            which[rows, columns] = self._index_in(cells, answers)
        return top.values, which

    def write(self, places: list[int], scores: Scores) -> None:
        """Replace the answers in these columns by their scores. An answer without a score becomes missing."""
        values = np.array(list(scores.values()), float)
        kinds = np.where(np.isnan(values), MISSING, NUMBER).astype(np.uint16)
        for rows, columns, cells in self._grid.cells_of(NUMBER | WORD | MISSING, np.array(places, np.intp)):
            at = self._index_in(cells, scores)
            listed = at >= 0
            self._grid.write(rows[listed], columns[listed], values[at[listed]], kinds[at[listed]])

    def _index_in(self, cells: Strings, answers: Iterable[str]) -> Indices:
        """Return each cell's position among `answers`, or −1 if it is none of them or is a missing code."""
        distinct = pc.dictionary_encode(cells)
        found = pc.index_in(plain_spelling(distinct.dictionary), plain_spelling(_strings(answers)))
        missing = pc.is_in(distinct.dictionary, _strings(self._missing_codes))
        return np.asarray(pc.if_else(missing, -1, found.fill_null(-1)).take(distinct.indices))

    def _candidates(self, *, lone: bool) -> Indices:
        """Return the columns that have few distinct words.

        If they are too few to form an answer scale, only those whose words carry numbers or state amounts are
        kept, unless `lone` is set.
        """
        top = self._grid.top(_FIRST_ROWS)
        worded = np.flatnonzero(self._grid.words)
        if len(worded) > _PROBED and _is_free_text(top, worded[:_PROBED]):
            worded = worded[:_PROBED]
        words = _tally(top, WORD, worded, _MOST_ANSWERS)
        if len(words) < LEAST_COLUMNS and not lone:
            words = {
                at: own for at, own in words.items() if any(map(split_label, own)) or all(map(amount_of, own))
            }
        return np.array(list(words), np.intp)

    def _count(self, places: Indices, kind: int) -> dict[int, Answers]:
        """Return how often each answer occurs in each of these columns, but for columns with too many."""
        typed = _tally(self._grid, kind, places, 2 * _MOST_ANSWERS)
        texts = list(dict.fromkeys(text for own in typed.values() for text in own))
        answer_of = dict(zip(texts, self._as_first_typed(_strings(texts)), strict=True))
        found = {at: Answers() for at in typed}
        for at, own in typed.items():
            for text, times in own.items():
                if answer_of[text] not in self._missing_codes:
                    found[at][answer_of[text]] += times
        return found

    def _as_first_typed(self, answers: Strings) -> list[str]:
        """Return each answer in the first spelling that was seen of it."""
        keys = plain_spelling(answers).to_pylist()
        return [self._spellings.setdefault(*pair) for pair in zip(keys, answers.to_pylist(), strict=True)]


def _is_free_text(grid: Grid, columns: Indices) -> bool:
    """Return True if the columns have more different words than they could have by sharing their answers."""
    return sum(len(pc.unique(cells)) for _, _, cells in grid.cells_of(WORD, columns)) > len(columns)


def _tally(grid: Grid, kind: int, columns: Indices, most: int) -> dict[int, dict[str, int]]:
    """Count each text among a column's cells of this kind, for the columns with at most `most` texts."""
    found: dict[int, dict[str, int]] = {at: {} for at in columns.tolist()}
    for _, places, cells in grid.cells_of(kind, columns):
        encoded = pc.dictionary_encode(cells)
        texts = encoded.dictionary
        # Each pair of column and text becomes one number. Pairs are counted in order of first occurrence.
        pairs, counts = pc.value_counts(places * len(texts) + encoded.indices.to_numpy()).flatten()
        owners, codes = np.divmod(pairs.to_numpy(), max(len(texts), 1))
        is_varied = np.bincount(owners) > most
        for at in np.flatnonzero(is_varied).tolist():
            del found[at]
        kept = ~is_varied[owners]
        tallies = owners[kept].tolist(), texts.take(codes[kept]).to_pylist(), counts.filter(kept).to_pylist()
        for at, text, times in zip(*tallies, strict=True):
            found[at][text] = times
    return found


def _strings(texts: Iterable[str]) -> Strings:
    return pa.array(list(texts), pa.large_string())
