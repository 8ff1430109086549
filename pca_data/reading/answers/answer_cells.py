"""The answers in a table's cells: counting them, whatever their spelling, and writing their scores."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_data.reading.answers.scores import LEAST_COLUMNS, Answers, Scores, likely_order
from pca_data.reading.arrays import Indices, Strings
from pca_data.reading.cells.grid import Grid
from pca_data.reading.cells.numbers import MISSING, NUMBER, WORD
from pca_data.reading.cells.spelling import plain_spelling
from pca_data.reading.cells.value_labels import split_label
from pca_data.table import Reading, Scale

_MOST_ANSWERS = 25  # in a column's first rows, with slips and those that are no answer
_MOST_COLUMNS = 3000  # of words; more are no questionnaire


class AnswerCells:
    """Each answer goes by its first spelling. The owner's missing codes are no answers."""

    def __init__(self, grid: Grid, reading: Reading) -> None:
        self._grid, self._missing_codes = grid, reading.missing_codes
        self._spellings: dict[str, str] = {}
        self.by_column = self._count(self._candidates(lone=bool(reading.scales)))

    def pooled(self, places: Iterable[int]) -> Answers:
        return sum((self.by_column.get(at, Answers()) for at in places), Answers())

    def scores_of(self, scale: Scale) -> Scores:
        return dict(zip(self._as_first_typed(_strings(scale.scores)), scale.scores.values(), strict=True))

    def in_likely_order(self, places: list[int], answers: list[str]) -> list[str]:
        top = self._grid.top(2000)
        counts = np.zeros((len(top.rows), len(answers) + 1))  # the last column takes all other cells
        for rows, _, cells in top.cells_of(WORD | MISSING, np.array(places[:100])):
            np.add.at(counts, (rows, self._index_in(cells, answers)), 1)
        return [answers[at] for at in likely_order(counts[:, :-1])]

    def write(self, places: list[int], scores: Scores) -> None:
        values = np.array(list(scores.values()), float)
        kinds = np.where(np.isnan(values), MISSING, NUMBER).astype(np.uint16)
        for rows, columns, cells in self._grid.cells_of(NUMBER | WORD | MISSING, np.array(places, np.intp)):
            at = self._index_in(cells, scores)
            listed = at >= 0
            self._grid.write(rows[listed], columns[listed], values[at[listed]], kinds[at[listed]])

    def _index_in(self, cells: Strings, answers: Iterable[str]) -> Indices:
        """−1 for a cell that is none of the answers."""
        distinct = pc.dictionary_encode(cells)
        found = pc.index_in(plain_spelling(distinct.dictionary), plain_spelling(_strings(answers)))
        missing = pc.is_in(distinct.dictionary, _strings(self._missing_codes))
        return np.asarray(pc.if_else(missing, -1, found.fill_null(-1)).take(distinct.indices))

    def _candidates(self, *, lone: bool) -> Indices:
        """Columns with few distinct words. One or two count only if `lone`, or if they carry numbers."""
        top = self._grid.top(100)
        worded = np.flatnonzero(self._grid.words)[:_MOST_COLUMNS]
        words = {
            at: pc.unique(cells.filter(top.kinds[:, at] & WORD > 0))
            for at, cells in zip(worded.tolist(), top.column_texts(worded), strict=True)
        }
        few = [at for at in words if len(words[at]) <= _MOST_ANSWERS]
        if len(few) < LEAST_COLUMNS and not lone:
            few = [at for at in few if not len(words[at]) or any(map(split_label, words[at].to_pylist()))]
        return np.array(few, np.intp)

    def _count(self, places: Indices) -> dict[int, Answers]:
        found = {}
        for at, cells in zip(places.tolist(), self._grid.column_texts(places), strict=True):
            worded = self._grid.kinds[:, at] & (WORD | MISSING) > 0
            typed, counts = pc.value_counts(cells.filter(worded)).flatten()
            if len(typed) <= 2 * _MOST_ANSWERS:
                found[at] = Answers()
                for answer, times in zip(self._as_first_typed(typed), counts.to_pylist(), strict=True):
                    if answer not in self._missing_codes:
                        found[at][answer] += times
        return found

    def _as_first_typed(self, answers: Strings) -> list[str]:
        keys = plain_spelling(answers).to_pylist()
        return [self._spellings.setdefault(*pair) for pair in zip(keys, answers.to_pylist(), strict=True)]


def _strings(texts: Iterable[str]) -> Strings:
    return pa.array(list(texts), pa.large_string())
