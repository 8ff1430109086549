"""What each column holds: measurements, ids, dates or text."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_data.reading.arrays import Floats, Indices, Mask, Strings, matches
from pca_data.reading.cells import vocabulary
from pca_data.reading.cells.dates import Dates, numbers_as_dates, parse_dates, years_as_dates
from pca_data.reading.cells.grid import Grid
from pca_data.reading.cells.numbers import AMBIGUOUS, MISSING, OTHER_MARK, UNIT, WORD, unit_of
from pca_data.reading.cells.vocabulary import is_called
from pca_data.reading.structure.frame import Frame
from pca_data.reading.structure.numeric_header import mirrors_first_column

Content = Literal["id", "counter", "date", "year", "text", "measurement"]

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
    others: dict[int, Column]  # by place; on a wide table, only the first ones


def find_contents(frame: Frame, language: str | None) -> Contents:
    grid = frame.grid
    numeric = numeric_columns(grid)
    measured = numeric.copy()
    verdicts = {at: _examine_numbers(frame, at, language) for at in _suspects(frame, numeric)}
    found = {at: verdict for at, verdict in verdicts.items() if verdict}
    measured[list(found)] = False
    first = int(np.argmax(measured)) if measured.any() else len(measured)
    others = {}
    for at in np.flatnonzero(~measured)[:EXAMINED].tolist():
        cells = grid.column_text(at)
        if at not in found:
            dates = parse_dates(pc.if_else(grid.kinds[:, at] == MISSING, "", cells), language)
            found[at] = ("date" if dates else "text", dates)
        values = grid.values[:, at].copy() if numeric[at] else None
        others[at] = Column(frame.names[at], found[at][0], cells, found[at][1], at < first, values)
    return Contents(measured, others)


def take_columns(frame: Frame, contents: Contents, places: Indices) -> list[Column]:
    """The columns at these places, measurements too, out of the grid."""
    columns = []
    for at, cells in zip(places.tolist(), frame.grid.column_texts(places), strict=True):
        values = frame.grid.values[:, at] if contents.measured[at] else None
        content: Content = "text" if values is None else "measurement"
        column = Column(frame.names[at], content, cells, leading=False, values=values)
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
    for at in np.flatnonzero(numeric & (words > 0) & (grid.count(OTHER_MARK | AMBIGUOUS) > 0))[:EXAMINED]:
        # Next to "1,3,4", the cell "1,3" is a list of ticked boxes.
        numeric[at] = not matches(grid.column_text(at, WORD), r"\d\d?(?:[,;] ?\d\d?){2,}").any()
    for at in np.flatnonzero(numeric & (grid.count(UNIT) > 1))[:EXAMINED]:
        # 5 kg and 300 g cannot be compared as 5 and 300.
        numeric[at] = len(pc.unique(unit_of(grid.column_text(at, UNIT)))) == 1
    return numeric


def _suspects(frame: Frame, measured: Mask) -> list[int]:
    """Numeric columns whose place or name suggests that they are no measurement."""
    names = pc.replace_substring_regex(pa.array(frame.typed, pa.string()), "([a-z])([A-Z])", r"\1 \2")
    names = pc.utf8_lower(pc.replace_substring_regex(pc.utf8_normalize(names, "NFKC"), r"[\s_.:/\-]+", " "))
    suspect = matches(pc.utf8_trim_whitespace(names), vocabulary.ID_OR_DATE)
    suspect[:2] = True
    return np.flatnonzero(suspect & measured)[:EXAMINED].tolist()


def _examine_numbers(frame: Frame, at: int, language: str | None) -> tuple[Content, Dates | None] | None:
    values = frame.grid.values[:, at]
    given = values[np.isfinite(values)]
    if not len(given):
        return None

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
