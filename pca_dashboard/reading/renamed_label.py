"""Finding the samples' names in a second file that has them under another heading.

A column that the first file ignores may be under another heading too, and must not be taken for the names.
Nothing here knows an ignored column's heading, or whoever uploads a second file could test guesses at it.
"""

from dataclasses import replace
from typing import Self

import pandas as pd
from pydantic import BaseModel

from pca_dashboard.messages import quoted
from pca_dashboard.notices import note, question
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles.column_types import EXAMINED, Column, Contents
from pca_dashboard.reading.roles.default_roles import default_roles
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import Reading, ReadingReport, Table

_SAMPLED = 2000  # the number of cells that are looked at to learn how a column is written


class FirstLabel(BaseModel):
    """What is kept of the column that names a first file's samples."""

    heading: str
    is_dates: bool
    is_numbers: bool
    # The ways of writing a name, such as "s9", that no hidden cell of the first file shares. This is None if
    # that file hides nothing.
    own_shapes: set[str] | None

    @classmethod
    def of(cls, asked: Reading, table: Table, report: ReadingReport) -> Self | None:
        """Describe the column that names a table's samples, or return None if no column does."""
        if table.labels.columns.empty:
            return None
        shapes = _shapes(table.labels.iloc[:, 0])
        own_shapes = None
        if asked.hidden == "skip" or report.used.kind == "long" or report.ignored.shape[1] > EXAMINED:
            own_shapes = set[str]()  # what the file hides is not stored, or is too much to compare
        elif asked.ignore or "ignored" in [*asked.roles.values(), *report.roles.values()]:
            # Any column may come to hold a bare number or date, so only shapes with letters are evidence.
            own_shapes = {shape for shape in shapes if any(map(str.isalpha, shape))}
            for _, cells in report.ignored.items():
                own_shapes -= _shapes(cells)
        return cls(
            heading=str(table.labels.columns[0]),
            is_dates=table.dates is not None and len(table.labels.columns) == 1,
            is_numbers=shapes == {"9"},
            own_shapes=own_shapes,
        )

    def find(self, columns: list[Column], log: ReadingLog) -> Column | None:
        """Return the one of a second file's unmatched columns that holds the samples' names, or None.

        If the likeliest column could be one that the first file hides, ask the owner and return None.
        """
        if wanted := log.asked.label_column:
            if found := next((column for column in columns if column.name == wanted), None):
                return found
            wording = "There is no spare column {column} to name the samples by."
            log.tell_owner(note("no_label_column", wording, column=quoted(wanted)))
        if same := next(filter(self._is_written_the_same, columns), None):
            return same
        if not (likely := self._likeliest(columns)) or self.own_shapes is None:
            return likely
        doubt = question(
            "label_column",
            "This file has no column {heading}, so its samples have no names. Does {column} hold them? "
            "Everyone with the link would then see it.",
            heading=quoted(self.heading),
            column=quoted(likely.name),
        )
        log.ask("label_column", doubt.with_reading("Name the samples by it", label_column=likely.name))
        return None

    def _is_written_the_same(self, column: Column) -> bool:
        """Return True if the column's cells are written in ways that only the first file's names are."""
        if not self.own_shapes or column.content == "measurement":
            return False
        shapes = _shapes(column.cells.to_pandas())
        return bool(shapes) and shapes <= self.own_shapes

    def _likeliest(self, columns: list[Column]) -> Column | None:
        """Return the column that would name the samples if the file stood alone, or None.

        If the first file's names are numbers, a leading column of distinct whole numbers will do too.
        """
        roles = default_roles(column for column in columns if column.content != "measurement")
        labels = [column for column in columns if roles.get(column.name) == "label"]
        for column in labels:
            if bool(column.dates) == self.is_dates:
                return column
        if not self.is_numbers:
            return None
        for column in columns:
            cells = column.cells.to_pandas()
            if (
                column.content == "measurement"
                and column.leading
                and cells.is_unique
                and _shapes(cells) == {"9"}
            ):
                return column
        return None


def rename_column(
    old: str, new: str, frame: Frame, contents: Contents, headers: list[Column]
) -> tuple[Frame, Contents, list[Column]]:
    """Return the frame, the contents and the header columns, with the column `old` renamed to `new`."""

    def renamed(column: Column) -> Column:
        return replace(column, name=new) if column.name == old else column

    return (
        replace(frame, names=[new if name == old else name for name in frame.names]),
        replace(contents, others={at: renamed(column) for at, column in contents.others.items()}),
        list(map(renamed, headers)),
    )


def _shapes(cells: "pd.Series[str]") -> set[str]:
    """Return the ways in which the cells are written: S1 and S12 are both "s9"."""
    sampled = cells.iloc[:: len(cells) // _SAMPLED + 1]
    shapes = sampled.str.lower().str.replace(r"\d+", "9", regex=True)
    return set(shapes.unique()) - {""}
