"""What each column holds: measurements, ids, dates or text."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import MAXYEAR, MINYEAR
from functools import partial
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Floats, Indices, Mask, Strings, is_sorted, matches
from pca_dashboard.reading.cells import vocabulary
from pca_dashboard.reading.cells.dates import (
    Dates,
    digits_as_dates,
    numbers_as_dates,
    parse_dates,
    years_as_dates,
)
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import CODE, MISSING, TIME, UNIT, WORD, unit_of
from pca_dashboard.reading.cells.value_labels import without_codes
from pca_dashboard.reading.cells.vocabulary import is_called
from pca_dashboard.reading.decision import Confidence, Evidence, Proposal, Weight
from pca_dashboard.reading.formats.input_file import Meaning
from pca_dashboard.reading.roles.bookkeeping import find_bookkeeping
from pca_dashboard.reading.roles.codes.own_evidence import own_evidence
from pca_dashboard.reading.roles.codes.whole_column import WholeColumn, rows_to_examine
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.reading.structure.numeric_header import EARLIEST_YEAR, LATEST_YEAR, mirrors_first_column

EXAMINED = (
    300  # at most this many columns of one kind are looked at one by one, so that wide tables stay fast
)
_FIRST_ROWS = 200  # the number of rows that show how a column is written
_ID_COLUMNS = 2  # this many first columns may hold ids or dates, whatever they are called

# A column is numeric if it has this many numbers for each word, so that at most a third of it is words.
_NUMBERS_PER_WORD = 2
_MOST_REMARKS = 2  # up to half of it may be words if they are at most this many remarks, such as "trace"

_YEAR_AND_MONTH = 1e5  # under a heading such as "Month", a larger number such as 202401 is a date

# An "id" may name the samples or group them. A "code" may only group them.
Content = Literal["id", "code", "counter", "date", "year", "text", "bookkeeping", "annotation", "measurement"]
# The kinds of evidence that speak for ids, rather than for the codes of classes.
_NAMING_EVIDENCE = {
    "named_as_id",
    "written_as_ids",
    "counts_the_rows",
    "looks_like_ids",
    "in_blocks",
    "nested",
}


@dataclass(frozen=True)
class Column:
    """A column that may become a label or a group."""

    name: str
    content: Content
    cells: Strings
    dates: Dates | None = None
    leading: bool = True  # True if the column stands before the first measurement
    values: Floats | None = None  # the column's numbers, or None if it is not numeric

    def take(self, rows: Indices, name: str) -> "Column":
        """Return a column of these rows, under a new name. Row −1 gives an empty cell."""
        cells = self.cells.take(pa.array(rows, mask=rows < 0)).fill_null("")
        values = None if self.values is None else np.append(self.values, np.nan)[rows]
        dates = self.dates
        if dates and dates.times is not None:
            dates = replace(dates, times=np.append(dates.times, np.datetime64("NaT", "ms"))[rows])
        return replace(self, name=name, cells=cells, values=values, dates=dates)


@dataclass(frozen=True)
class Contents:
    """What a frame's columns hold."""

    measured: Mask  # the columns of measurements, which are variables by default
    bookkeeping: Mask  # the columns that a tool wrote for itself, that locate a person, or that are weights
    others: dict[int, Column]  # the columns without measurements, by position; at most `EXAMINED` of them


def find_contents(frame: Frame, language: str | None, annotations: Collection[str] = ()) -> Contents:
    """Return what each column holds.

    `language` gives the usual order in a date. `annotations` names the columns that are known to describe the
    samples.
    """
    grid = frame.grid
    names = vocabulary.plain_names(frame.typed)
    numeric = numeric_columns(grid)
    measured = numeric.copy()
    bookkeeping = find_bookkeeping(names, numeric)
    verdicts = {at: _examine_numbers(frame, at, language) for at in _suspects(grid, names, numeric)}
    found = {at: verdict for at, verdict in verdicts.items() if verdict}
    found |= {
        at: ("annotation", None) for at, name in enumerate(frame.names) if name in annotations and numeric[at]
    }
    found |= dict.fromkeys(np.flatnonzero(bookkeeping).tolist(), ("bookkeeping", None))
    if frame.meanings:
        for at in np.flatnonzero(numeric).tolist():
            if meaning := frame.meanings.get(frame.names[at]):
                found[at] = _as_declared(meaning, grid.values[:, at])
                bookkeeping[at] = meaning == "weight"
    measured[list(found)] = False
    first = int(np.argmax(measured)) if measured.any() else len(measured)
    others = {}
    for at in np.flatnonzero(~measured)[:EXAMINED].tolist():
        cells = grid.column_text(at)
        if at not in found:
            dates = parse_dates(pc.if_else(grid.kinds[:, at] == MISSING, "", cells), language)
            found[at] = ("date" if dates else "text", dates)
        values = grid.values[:, at].copy() if numeric[at] else None
        content, dates = found[at]
        others[at] = Column(frame.names[at], content, without_codes(cells), dates, at < first, values)
    return Contents(measured, bookkeeping, others)


def _as_declared(meaning: Meaning, values: Floats) -> tuple[Content, Dates | None]:
    """Return the content and the dates of a column of numbers whose meaning the file declares."""
    if meaning == "year":
        years = np.where((values >= MINYEAR) & (values <= MAXYEAR), np.floor(values), np.nan)
        return "year", Dates(years_as_dates(years))
    return ("bookkeeping" if meaning == "weight" else "text"), None


def take_columns(frame: Frame, contents: Contents, places: Indices) -> list[Column]:
    """Return the columns at these positions as `Column`s, even those that hold measurements."""
    columns = []
    for at, cells in zip(places.tolist(), frame.grid.column_texts(places), strict=True):
        values = frame.grid.values[:, at] if contents.measured[at] else None
        content: Content = "text" if values is None else "measurement"
        column = Column(frame.names[at], content, without_codes(cells), leading=False, values=values)
        columns.append(contents.others.get(at, column))
    return columns


def numeric_columns(grid: Grid) -> Mask:
    """Return a mask of the columns of numbers, allowing a few stray words.

    A column with nothing but one mark for missing values counts too.
    """
    numbers, words = grid.numbers, grid.words
    numeric = _NUMBERS_PER_WORD * words <= numbers
    for at in np.flatnonzero(~numeric & (numbers >= words))[:EXAMINED]:
        # One remark many times over, such as "trace", does not turn measurements into names.
        strays = grid.column_text(at, WORD)
        numeric[at] = len(pc.unique(strays)) <= min(_MOST_REMARKS, len(strays) // 2)
    for at in np.flatnonzero(numeric & (numbers == 0))[:EXAMINED]:
        # A column of nothing but "<50" and ">50", or "none" and "unknown", holds classes.
        numeric[at] = len(set(pc.unique(grid.column_text(at)).to_pylist()) - {""}) <= 1
    for at in np.flatnonzero(numeric & (grid.count(UNIT) > 1))[:EXAMINED]:
        # 5 kg and 300 g cannot be compared as 5 and 300.
        numeric[at] = len(pc.unique(unit_of(pc.unique(grid.column_text(at, UNIT))))) == 1
    return numeric & (grid.count(CODE) == 0)


def _suspects(grid: Grid, names: Strings, measured: Mask) -> list[int]:
    """Return the numeric columns whose position, name or form suggests that they are not measurements."""
    suspect = matches(names, vocabulary.ID_OR_DATE) | (grid.count(TIME) > 0)
    suspect[:_ID_COLUMNS] = True
    return np.flatnonzero(suspect & measured)[:EXAMINED].tolist()


def _examine_numbers(frame: Frame, at: int, language: str | None) -> tuple[Content, Dates | None] | None:
    """Return the content and the dates of a numeric column, or None if it holds measurements."""
    values = frame.grid.values[:, at]
    given = values[np.isfinite(values)]
    if not len(given):
        return None

    if (frame.grid.kinds[:, at] & TIME).any():
        return ("text", None) if _is_time_of_day(frame, at, given) else None

    called = partial(is_called, frame.typed[at])
    whole = bool(given.min() >= 0 and (given == np.floor(given)).all())
    dated = called(vocabulary.DATE) or (called(vocabulary.MONTH) and given.min() > _YEAR_AND_MONTH)
    if dated and (times := numbers_as_dates(values)) is not None:
        return "date", Dates(times)
    if dated and (dates := parse_dates(frame.grid.column_text(at), language)):
        return "date", dates
    if (dated or called(vocabulary.YEAR)) and EARLIEST_YEAR <= given.min() <= given.max() <= LATEST_YEAR:
        return "year" if whole else "date", Dates(years_as_dates(values))
    if not whole:
        return None
    if _is_date_part(frame, at, given):
        return "text", None
    column = WholeColumn(frame, at, given[rows_to_examine(len(given))])
    proposal = Proposal(at, own_evidence(column) + _written_as_ids(frame, column))
    if proposal.weight < Confidence.CERTAIN or mirrors_first_column(frame.grid.values):
        return None
    if at > 0 and proposal.reason == "counts_the_rows":
        return None  # it may be the table's only column of numbers, which `set_codes_aside` allows for
    return content_of(proposal, values)


def content_of(proposal: Proposal[int], values: Floats) -> tuple[Content, Dates | None]:
    """Return the content and the dates of a column of numbers that is no measurement, by the evidence."""
    kinds = {one.kind for one in proposal.evidence}
    if proposal.reason == "coordinates":
        return "bookkeeping", None
    if proposal.reason == "dates" and (times := digits_as_dates(values)) is not None:
        return "date", Dates(times)
    if "years" in kinds and "named_as_id" not in kinds:
        # Years in no order, such as those of birth, do not say when the samples were taken.
        if kinds & {"counts_the_rows", "in_blocks", "crosses_evenly", "restarts"}:
            return _as_declared("year", values)
        return "code", None
    if is_counter(values):
        return "counter", None
    return "id" if kinds & _NAMING_EVIDENCE else "code", None


def _is_time_of_day(frame: Frame, at: int, seconds: Floats) -> bool:
    """Return True if a column holds times of day rather than durations.

    A cell such as 9:30 may be either, and in hours or in minutes, so it is never taken for a duration.
    """
    grid = frame.grid
    top = np.arange(min(frame.height, _FIRST_ROWS))
    times = grid.column_text(at, TIME)
    if not matches(times, r"(?:[01]?\d|2[0-4]):\d\d(?::.*)?").all():
        return False
    if is_called(frame.typed[at], vocabulary.CLOCK) or matches(times, r"\d+:\d\d").all():
        return True
    after_date = at > 0 and parse_dates(grid.text(top, at - 1), None) is not None
    plainly_time = is_called(frame.typed[at], vocabulary.AXIS, "")
    return (after_date and plainly_time) or (at == 0 and is_sorted(seconds))


def _is_date_part(frame: Frame, at: int, given: Floats) -> bool:
    """Return True for a month next to a year or a day, or a day next to a month.

    Alone, a column of months or days may be a duration.
    """
    left, own, right = ["", *frame.typed[: at + 2], ""][at : at + 3]
    if is_called(own, vocabulary.MONTH) and 1 <= given.min() <= given.max() <= 12:
        return any(is_called(name, vocabulary.YEAR, vocabulary.DAY) for name in (left, right))
    if is_called(own, vocabulary.DAY) and 1 <= given.min() <= given.max() <= 31:
        return any(is_called(name, vocabulary.MONTH) for name in (left, right))
    return False


def is_counter(values: Floats) -> bool:
    """Return True if the values count up by one, from 0 or from 1."""
    return len(values) >= 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _written_as_ids(frame: Frame, column: WholeColumn) -> list[Evidence]:
    """Return proof if distinct numbers in front are the row names of R or pandas, or are like 007."""
    if column.at >= _ID_COLUMNS or not column.is_distinct:
        return []
    are_row_names = column.at == 0 and not vocabulary.plain_name(column.heading) and any(frame.typed)
    if are_row_names or (_zero_padded(frame.grid, column.at) and not _zero_padded(frame.grid, -1)):
        return [Evidence("written_as_ids", Weight.PROOF)]
    return []


def _zero_padded(grid: Grid, at: int) -> bool:
    """Return True if any of a column's first cells has a leading zero, as 007 does."""
    return bool(matches(grid.text(np.arange(min(len(grid.rows), _FIRST_ROWS)), at), r"0\d+").any())
