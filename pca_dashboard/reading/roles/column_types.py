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
from pca_dashboard.reading.cells.dates import Dates, numbers_as_dates, parse_dates, years_as_dates
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import CODE, MISSING, TIME, UNIT, WORD, unit_of
from pca_dashboard.reading.cells.value_labels import without_codes
from pca_dashboard.reading.cells.vocabulary import is_called
from pca_dashboard.reading.formats.input_file import Meaning
from pca_dashboard.reading.roles.bookkeeping import find_bookkeeping
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.reading.structure.numeric_header import mirrors_first_column

Content = Literal["id", "counter", "date", "year", "text", "bookkeeping", "annotation", "measurement"]

EXAMINED = 300  # columns of one kind that are looked at one by one; a wide table has no time for more
_LONG_COUNT = 20  # rows, from which 1, 2, 3… in the first column is no coincidence


@dataclass(frozen=True)
class Column:
    """A column that may become a label or a group."""

    name: str
    content: Content
    cells: Strings
    dates: Dates | None = None
    leading: bool = True  # it stands before the first measurement
    values: Floats | None = None  # if it holds numbers

    def take(self, rows: Indices, name: str) -> "Column":
        """These rows, under a new name. Row -1 gives an empty cell."""
        cells = self.cells.take(pa.array(rows, mask=rows < 0)).fill_null("")
        values = None if self.values is None else np.append(self.values, np.nan)[rows]
        dates = self.dates
        if dates and dates.times is not None:
            dates = replace(dates, times=np.append(dates.times, np.datetime64("NaT", "ms"))[rows])
        return replace(self, name=name, cells=cells, values=values, dates=dates)


@dataclass(frozen=True)
class Contents:
    measured: Mask
    bookkeeping: Mask
    others: dict[int, Column]  # by place; on a wide table, only the first ones


def find_contents(frame: Frame, language: str | None, annotations: Collection[str] = ()) -> Contents:
    """`annotations` are columns that are known to describe the samples."""
    grid, names = frame.grid, vocabulary.plain_names(frame.typed)
    numeric = numeric_columns(grid)
    measured, bookkeeping = numeric.copy(), find_bookkeeping(names, numeric)
    verdicts = {at: _examine_numbers(frame, at, language) for at in _suspects(grid, names, numeric)}
    found = {at: verdict for at, verdict in verdicts.items() if verdict}
    found |= {
        at: ("annotation", None) for at, name in enumerate(frame.names) if name in annotations and numeric[at]
    }
    found |= dict.fromkeys(np.flatnonzero(bookkeeping).tolist(), ("bookkeeping", None))
    for at in np.flatnonzero(numeric).tolist() if frame.meanings else ():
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
        others[at] = Column(
            frame.names[at], found[at][0], without_codes(cells), found[at][1], at < first, values
        )
    return Contents(measured, bookkeeping, others)


def _as_declared(meaning: Meaning, values: Floats) -> tuple[Content, Dates | None]:
    """Return the content and the dates of a column of numbers whose meaning the file declares."""
    if meaning == "year":
        years = np.where((values >= MINYEAR) & (values <= MAXYEAR), np.floor(values), np.nan)
        return "year", Dates(years_as_dates(years))
    return ("bookkeeping" if meaning == "weight" else "text"), None


def take_columns(frame: Frame, contents: Contents, places: Indices) -> list[Column]:
    """The columns at these places, measurements too, out of the grid."""
    columns = []
    for at, cells in zip(places.tolist(), frame.grid.column_texts(places), strict=True):
        values = frame.grid.values[:, at] if contents.measured[at] else None
        content: Content = "text" if values is None else "measurement"
        column = Column(frame.names[at], content, without_codes(cells), leading=False, values=values)
        columns.append(contents.others.get(at, column))
    return columns


def numeric_columns(grid: Grid) -> Mask:
    """Columns of numbers, a few stray words allowed. One with nothing but missing marks counts too."""
    numbers, words = grid.numbers, grid.words
    numeric = 2 * words <= numbers
    for at in np.flatnonzero(~numeric & (numbers >= words))[:EXAMINED]:
        # One remark many times over, such as "trace", does not turn measurements into names.
        strays = grid.column_text(at, WORD)
        numeric[at] = len(pc.unique(strays)) <= min(2, len(strays) // 2)
    for at in np.flatnonzero(numeric & (numbers == 0))[:EXAMINED]:
        # Nothing but "<50" and ">50", or "none" and "unknown", are classes.
        numeric[at] = len(set(pc.unique(grid.column_text(at)).to_pylist()) - {""}) <= 1
    for at in np.flatnonzero(numeric & (grid.count(UNIT) > 1))[:EXAMINED]:
        # 5 kg and 300 g cannot be compared as 5 and 300.
        numeric[at] = len(pc.unique(unit_of(pc.unique(grid.column_text(at, UNIT))))) == 1
    return numeric & (grid.count(CODE) == 0)


def _suspects(grid: Grid, names: Strings, measured: Mask) -> list[int]:
    """Numeric columns whose place, name or form suggests that they are no measurement."""
    suspect = matches(names, vocabulary.ID_OR_DATE) | (grid.count(TIME) > 0)
    suspect[:2] = True
    return np.flatnonzero(suspect & measured)[:EXAMINED].tolist()


def _examine_numbers(frame: Frame, at: int, language: str | None) -> tuple[Content, Dates | None] | None:
    values = frame.grid.values[:, at]
    given = values[np.isfinite(values)]
    if not len(given):
        return None

    if (frame.grid.kinds[:, at] & TIME).any():
        return ("text", None) if _is_time_of_day(frame, at, given) else None

    called = partial(is_called, frame.typed[at])
    whole = bool(given.min() >= 0 and (given == np.floor(given)).all())
    eight_digits = whole and len(given) >= 3 and 19000101 <= given.min() <= given.max() <= 21001231
    dated = called(vocabulary.DATE) or (called(vocabulary.MONTH) and given.min() > 1e5)
    likely = dated or (eight_digits and not called(vocabulary.ID))
    if likely and (times := numbers_as_dates(values)) is not None:
        return "date", Dates(times)
    if dated and (dates := parse_dates(frame.grid.column_text(at), language)):
        return "date", dates
    if not whole:
        return None
    if (dated or called(vocabulary.YEAR)) and 1800 <= given.min() <= given.max() <= 2100:
        return "year", Dates(years_as_dates(values))
    if _is_date_part(frame, at, given):
        return "text", None
    if called(vocabulary.ID) or _is_id(frame, at):
        return "counter" if is_counter(values) else "id", None
    return None


def _is_time_of_day(frame: Frame, at: int, seconds: Floats) -> bool:
    """Rather than a duration. 9:30 may be either, and in hours or in minutes."""
    grid, top = frame.grid, np.arange(min(frame.height, 200))
    times = grid.column_text(at, TIME)
    if not matches(times, r"(?:[01]?\d|2[0-4]):\d\d(?::.*)?").all():
        return False
    if is_called(frame.typed[at], vocabulary.CLOCK) or matches(times, r"\d+:\d\d").all():
        return True
    after_date = at > 0 and parse_dates(grid.text(top, at - 1), None) is not None
    plainly_time = is_called(frame.typed[at], vocabulary.AXIS, "")
    return (after_date and plainly_time) or (at == 0 and is_sorted(seconds))


def _is_date_part(frame: Frame, at: int, given: Floats) -> bool:
    """A month next to a year or a day, or a day next to a month. Alone, either may be a duration."""
    left, own, right = ["", *frame.typed[: at + 2], ""][at : at + 3]
    if is_called(own, vocabulary.MONTH) and 1 <= given.min() <= given.max() <= 12:
        return any(is_called(name, vocabulary.YEAR, vocabulary.DAY) for name in (left, right))
    if is_called(own, vocabulary.DAY) and 1 <= given.min() <= given.max() <= 31:
        return any(is_called(name, vocabulary.MONTH) for name in (left, right))
    return False


def is_counter(values: Floats) -> bool:
    return len(values) >= 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _is_id(frame: Frame, at: int) -> bool:
    """For a column of whole numbers whose name does not settle the matter."""
    name, values = vocabulary.plain_name(frame.typed[at]), frame.grid.values[:, at]
    first, counts = at == 0, is_counter(values)
    unique = len(np.unique(values)) == len(values)
    rising = bool((np.diff(values) > 0).all())
    if is_called(name, vocabulary.MAYBE_ID, vocabulary.NAME):
        if counts and (first or len(values) >= 5):
            return True
        if is_called(name, vocabulary.ALSO_A_MEASURE):
            return first and rising and len(values) >= 5
        return first or (rising and len(values) >= 5)
    if first and not name and any(frame.typed):  # row names, as R and pandas write them
        return unique or counts
    if at < 2 and unique and _zero_padded(frame.grid, at) and not _zero_padded(frame.grid, -1):
        return True
    if is_called(name, vocabulary.MEASURE) or mirrors_first_column(frame.grid.values):
        return False
    return first and counts and len(values) >= (_LONG_COUNT if name else 8)


def _zero_padded(grid: Grid, at: int) -> bool:
    return bool(matches(grid.text(np.arange(min(len(grid.rows), 200)), at), r"0\d+").any())
