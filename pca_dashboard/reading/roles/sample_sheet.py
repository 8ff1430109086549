"""Joining a second file of groups to the samples, by name."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import plural, quote_list, quoted
from pca_dashboard.notices import Notice, note, texts
from pca_dashboard.reading.arrays import Strings
from pca_dashboard.reading.cells.spelling import match_rows
from pca_dashboard.reading.formats.formulas import warn_of_uncomputed
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles.column_types import EXAMINED, Column, find_contents, take_columns
from pca_dashboard.reading.roles.sample_sheet_key import Join, choose_join, find_joins
from pca_dashboard.reading.structure.frame import Frame, unique_names
from pca_dashboard.table import Role

_LISTED = 10  # the number of unmatched names that a note lists
_TRIED = 20  # the number of a workbook's sheets that are searched for the samples' names


class SheetReader(Protocol):
    """The file of a sample sheet, which may be a workbook with several sheets."""

    @property
    def sheets(self) -> list[str]:
        """The names of the workbook's sheets, or none for a plain file."""

    def uncomputed(self, sheet: str | None) -> list[Notice]:
        """Return the warnings of formulas without a result in this sheet or, for None, in any."""

    def read(self, sheet: str | None, header: int | None = None) -> Frame:
        """Return the table in a sheet. `header` is its number of header rows, or None to find that out."""


def join_sheet(
    file: SheetReader, keys: list[Column], roles: dict[str, Role], language: str | None, log: ReadingLog
) -> list[Column]:
    """Return the sample sheet's columns, with their rows in the order of the samples.

    `keys` are the table's columns that may name the samples, and `roles` has all its columns' roles.
    """
    if not keys:
        raise Unreadable(
            "The samples have no names to match the sample sheet with. Give a column of names the role "
            "“label”, or swap the table if its samples are in columns."
        )
    sheet, frame, joins = _choose_sheet(file, keys, roles, log)
    warn_of_uncomputed(file.uncomputed(sheet), "sample_sheet_formulas", log)
    heading = frame.typed[joins[0].at]
    if heading and pc.is_in(pa.scalar(heading, pa.large_string()), joins[0].key.cells).as_py():
        frame = file.read(sheet, 0)  # what passed for its header is a sample
        joins = find_joins(frame, keys)
    join = choose_join(frame, joins, log)
    key, at = join.key, join.at
    names = frame.grid.column_text(at)
    if len(frame.names) < 2:
        refusal = "The sample sheet has only names. Add a column of groups next to them."
        raise Unreadable(" ".join([*texts(file.uncomputed(sheet)), refusal]))
    places = np.arange(min(len(frame.names), EXAMINED))
    columns = take_columns(frame, find_contents(frame, language), places[places != at])
    if len(frame.names) > EXAMINED:
        wording = "Only the first {count} columns of the sample sheet were read."
        log.share(note("sample_sheet_cut", wording, count=EXAMINED))
    rows = match_rows(key.cells, names)
    matched = names.take(rows[rows >= 0])
    _refuse_conflicts(names, matched, columns)
    _note_other_spellings(key.cells.filter(rows >= 0), matched, log)
    _note_absent(key.cells.filter(rows < 0).to_pylist(), log, names_are_shown=roles[key.name] == "label")
    _note_spare(names.filter(pc.invert(pc.is_in(names, matched))).to_pylist(), log)
    # This note is private, since the heading may be that of an ignored column.
    wording = "The sample sheet was joined by matching its column {column} with {key}."
    log.tell_owner(note("sample_sheet_joined", wording, column=quoted(frame.names[at]), key=quoted(key.name)))
    titles = [f"{column.name} (sheet)" if column.name in roles else column.name for column in columns]
    titles = unique_names([*roles, *titles])[len(roles) :]
    return [column.take(rows, title) for column, title in zip(columns, titles, strict=True)]


def _note_other_spellings(in_table: Strings, in_sheet: Strings, log: ReadingLog) -> None:
    """Say how many of the matched names are spelled differently in the table and in the sample sheet."""
    differing = np.flatnonzero(pc.not_equal(in_table, in_sheet))
    if not len(differing):
        return
    wording = plural(
        len(differing),
        "{count} name matched the sample sheet in another spelling.",
        "{count:,} names matched the sample sheet in another spelling.",
    )
    log.share(note("other_spellings", wording, count=len(differing)))
    name, match = (quoted(cells[differing[0]].as_py()) for cells in (in_table, in_sheet))
    wording = "Matched in another spelling, first of all: {name} with {match}."
    log.tell_owner(note("other_spellings_listed", wording, name=name, match=match))


def _note_absent(absent: list[str], log: ReadingLog, *, names_are_shown: bool) -> None:
    """Say which samples the sample sheet lacks. If the link hides their names, only the owner gets them."""
    if not absent:
        return
    listed = quote_list(absent, _LISTED)
    if names_are_shown:
        wording = plural(
            len(absent),
            "The sample sheet lacks {count} sample: {samples}.",
            "The sample sheet lacks {count:,} samples: {samples}.",
        )
        log.share(note("not_in_sample_sheet", wording, count=len(absent), samples=listed))
    else:
        wording = plural(
            len(absent), "The sample sheet lacks {count} sample.", "The sample sheet lacks {count:,} samples."
        )
        log.share(note("not_in_sample_sheet", wording, count=len(absent)))
        wording = "Not in the sample sheet: {samples}."
        log.tell_owner(note("not_in_sample_sheet_listed", wording, samples=listed))


def _note_spare(spare: list[str], log: ReadingLog) -> None:
    """Say which names in the sample sheet belong to no sample."""
    if not spare:
        return
    wording = plural(
        len(spare),
        "{count} row of the sample sheet matched no sample.",
        "{count:,} rows of the sample sheet matched no sample.",
    )
    log.share(note("only_in_sample_sheet", wording, count=len(spare)))
    wording = "Only in the sample sheet: {names}."
    log.tell_owner(note("only_in_sample_sheet_listed", wording, names=quote_list(spare, _LISTED)))


def _choose_sheet(
    file: SheetReader, keys: list[Column], roles: dict[str, Role], log: ReadingLog
) -> tuple[str | None, Frame, list[Join]]:
    """Return the name, table and joins of the owner's sheet, or else of the first whose names match.

    A sheet whose columns are largely the table's variables is the table itself, and is the last resort.
    """
    sheets = file.sheets
    log.choices.sample_sheets = sheets
    candidates: Sequence[str | None] = sheets[:_TRIED]
    if log.asked.sample_sheet or not sheets:
        candidates = [log.asked.sample_sheet]
    refusals = []

    def matching() -> Iterator[tuple[str | None, Frame, list[Join]]]:
        itself = []
        for sheet in candidates:
            try:
                frame = file.read(sheet)
                found = sheet, frame, find_joins(frame, keys)
            except Unreadable as error:
                refusals.append(error)
                continue
            if 2 * sum(roles.get(name) == "variable" for name in frame.names) >= len(frame.names):
                itself.append(found)
            else:
                yield found
        yield from itself

    if not (chosen := next(matching(), None)):
        raise Unreadable(" ".join([*texts(file.uncomputed(None)), str(refusals[0])]))
    log.used["sample_sheet"] = chosen[0]
    return chosen


def _refuse_conflicts(names: Strings, samples: Strings, columns: list[Column]) -> None:
    """Raise `Unreadable` if the sample sheet lists one of the samples twice with different values."""
    first = pc.index_in(names, names)
    needed = np.asarray(pc.is_in(names, samples)) & np.asarray(pc.not_equal(names, ""))
    for column in columns:
        differs = np.asarray(pc.not_equal(column.cells, column.cells.take(first))) & needed
        if differs.any() and column.content != "counter":
            row = int(differs.argmax())
            raise Unreadable(
                f"The sample sheet has {quoted(names[row].as_py())} more than once, with different "
                f"values for {quoted(column.name)}. Keep one row for each sample."
            )
