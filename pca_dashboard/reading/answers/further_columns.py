"""Scoring the columns outside the table's cells: a swapped table's header rows, or a sample sheet's."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from pca_dashboard.reading.answers.answer_cells import AnswerCells
from pca_dashboard.reading.answers.owners_scales import OwnersScales
from pca_dashboard.reading.answers.shown_scales import spellings
from pca_dashboard.reading.arrays import Indices, Strings
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import parse
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles.column_types import Column
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import AnswerScale, Reading


@dataclass(frozen=True, eq=False)
class _ColumnTexts:
    """The text of some columns' cells, one column after another."""

    cells: Strings
    height: int

    def at(self, rows: Indices, columns: Indices) -> Strings:
        """Return the text at each pair of a row and a column."""
        return self.cells.take(columns * self.height + rows)

    def place(self, row: int) -> str:
        """Return the words by which the user finds this row."""
        return f"sample {row + 1:,}"

    def numbers(self, rows: Indices) -> Indices:
        """Return the rows' numbers, counted from 1."""
        return rows + 1


def score_further_columns(columns: list[Column], reading: Reading, log: ReadingLog) -> list[Column]:
    """Return the columns, with their answers' scores as their values where the owner has them scored."""
    if not columns or not reading.scales:
        return columns
    frame = _as_frame(columns, reading)
    cells = AnswerCells(frame.grid, reading)
    scored = list(columns)
    for places, scores, is_scored in list(OwnersScales(frame, cells, reading, log).find()):
        if not is_scored:
            continue
        cells.write(places, scores)
        for at in places:
            scored[at] = replace(columns[at], values=frame.grid.values[:, at])
        # Any other answer may be that of an ignored column, which a link must not show.
        present = {plain for at in places for plain in spellings(columns[at].cells.unique().to_pylist())}
        own = {
            one: scores[one] for one, plain in zip(scores, spellings(scores), strict=True) if plain in present
        }
        log.choices.scales.append(AnswerScale(columns=tuple(frame.names[at] for at in places), scores=own))
    return scored


def _as_frame(columns: list[Column], reading: Reading) -> Frame:
    """Return a frame of these columns' cells."""
    height, width = len(columns[0].cells), len(columns)
    cells = pa.concat_arrays([column.cells.cast(pa.large_string()) for column in columns])
    parsed = parse(cells, reading.decimal or ".", reading.missing_codes)
    values, kinds = parsed[0].reshape(width, height).T, parsed[1].reshape(width, height).T
    texts = _ColumnTexts(cells, height)
    names = [column.name for column in columns]
    return Frame(
        Grid(values, kinds, np.full(height, width), np.arange(height), np.arange(width), texts), names, names
    )
