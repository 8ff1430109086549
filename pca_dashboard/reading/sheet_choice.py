"""Choosing the sheet of a workbook, or the member of an archive, that holds the table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from pca_dashboard.errors import Unreadable
from pca_dashboard.reading.cells.numbers import NUMBER, WORD, parse
from pca_dashboard.reading.formats.input_file import InputFile

_TRIED = 20  # the number of sheets that are searched for a table
_CORNER = 200  # the number of rows, and of cells in each, by which a sheet is judged
# A table of numbers has this many rows with several numbers, unlike a cover sheet with a year on it.
_FEWEST_ROWS = 3
# A table of words, such as a survey's answers for MCA, has this many columns whose words repeat.
_FEWEST_COLUMNS = 2


class _RowCounts(NamedTuple):
    """Counts of a sheet's rows. The sheet with the greatest tuple comes closest to a table of numbers."""

    with_several_numbers: int
    with_any_number: int
    with_several_cells: int


class Sheet:
    """A sheet, judged by its top left corner."""

    def __init__(self, name: str, input_file: InputFile) -> None:
        self.name = name
        self.input_file = input_file
        self._rows = [row.values[:_CORNER] for batch in input_file.head() for row in batch[:_CORNER]][
            :_CORNER
        ]
        self._kinds = [parse(row, input_file.used.decimal or ".")[1] for row in self._rows]
        numbers = [int((row & NUMBER).sum()) for row in self._kinds]
        self.numbers = sum(numbers)
        self.score = _RowCounts(
            with_several_numbers=sum(found > 1 for found in numbers),
            with_any_number=sum(found > 0 for found in numbers),
            with_several_cells=sum(int((row > 0).sum()) > 1 for row in self._kinds),
        )

    @cached_property
    def _words(self) -> list[list[str]]:
        """The cells that hold a word, column by column."""
        rows = (
            [cell if kind & WORD else "" for cell, kind in zip(row.to_pylist(), kinds.tolist(), strict=True)]
            for row, kinds in zip(self._rows, self._kinds, strict=True)
        )
        return [list(filter(None, column)) for column in zip_longest(*rows)]

    @cached_property
    def answers(self) -> int:
        """The number of cells in columns whose words repeat, or 0 if too few columns do to make a table."""
        repeating = [column for column in self._words if 2 * len(set(column[1:])) <= len(column)]
        repeating = [column for column in repeating if len(set(column[1:])) > 1]
        return sum(map(len, repeating)) if len(repeating) >= _FEWEST_COLUMNS else 0

    def describes(self, other: "Sheet") -> bool:
        """Return True if a column lists the other sheet's samples or variables, as a codebook's does."""
        theirs = {word for column in other._words for word in column}
        names = [set(column) for column in self._words if 2 * len(set(column)) > len(column) > _FEWEST_ROWS]
        return any(2 * len(own & theirs) > len(own) for own in names)


@dataclass(frozen=True)
class SheetChoice:
    """The sheet to read, and any other that the owner should be offered."""

    chosen: Sheet
    rival: Sheet | None = None  # another sheet that may hold the table instead


def choose_sheet(names: list[str], open_one: Callable[[str], InputFile]) -> SheetChoice:
    """Choose the first table of numbers, unless a larger table of words, such as answers, precedes it.

    Without either, choose the sheet that comes closest to a table of numbers. If no sheet can be opened,
    raise the first one's refusal.
    """
    tried: list[Sheet] = []
    refusals: list[Unreadable] = []
    for name in names[:_TRIED]:
        try:
            tried.append(Sheet(name, open_one(name)))
        except Unreadable as error:
            refusals.append(error)
            continue
        if tried[-1].score.with_several_numbers >= _FEWEST_ROWS:
            break
    if not tried:
        raise refusals[0]
    numeric = max(tried, key=lambda sheet: sheet.score)
    worded = (one for one in tried if one is not numeric and one.answers and not one.describes(numeric))
    if (words := next(worded, None)) is None:
        return SheetChoice(numeric)
    if words.answers <= max(numeric.numbers, numeric.answers):
        return SheetChoice(numeric, rival=words)
    is_table = numeric.answers or numeric.score.with_any_number >= _FEWEST_ROWS
    return SheetChoice(words, rival=numeric if is_table else None)
