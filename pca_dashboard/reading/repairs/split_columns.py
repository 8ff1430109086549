"""Splitting a column's cells at a character, such as "liver_3" into "liver" and 3."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.messages import quoted
from pca_dashboard.notices import note
from pca_dashboard.reading.arrays import Indices, Strings
from pca_dashboard.reading.cells.grid import Grid, Texts
from pca_dashboard.reading.cells.numbers import NUMBER, WORD, parse
from pca_dashboard.reading.formats.refusals import check_shape
from pca_dashboard.reading.repairs.wanted import WantedRepairs
from pca_dashboard.reading.roles.column_types import Column
from pca_dashboard.reading.structure.frame import Frame, unique_names
from pca_dashboard.table import Reading

MOST_PARTS = 20  # a longer cell keeps its rest in the last part


@dataclass(frozen=True, eq=False)
class SplitTexts:
    """The text of a file's cells, with the parts of one column inserted after it."""

    texts: Texts
    column: int  # the position of the column that is split
    character: str
    n_parts: int

    def at(self, rows: Indices, columns: Indices) -> Strings:
        """Return the text at each pair of a row and a column, which is counted with the parts."""
        places = columns - self.column - 1
        is_part = (places >= 0) & (places < self.n_parts)
        cells = self.texts.at(rows, columns - (places + 1).clip(0, self.n_parts))
        if not is_part.any():
            return cells
        pieces = _pieces(cells.filter(is_part), self.character, self.n_parts)
        return pc.replace_with_mask(cells, is_part, _part(pieces, places[is_part]))

    def place(self, row: int) -> str:
        """Return the words by which the user finds this row in the file."""
        return self.texts.place(row)

    def numbers(self, rows: Indices) -> Indices:
        """Return the numbers that these rows have in the file."""
        return self.texts.numbers(rows)


def split_columns(frame: Frame, repairs: WantedRepairs, reading: Reading, limits: Limits) -> Frame:
    """Return the file's table with the parts of each column that is to be split. A part can be split too."""
    while wanted := repairs.take("split", frame.names):
        for name, character in wanted.items():
            at = frame.names.index(name)
            headings, parts = _split(name, frame.grid.column_text(at), character, frame.names, repairs)
            if parts:
                check_shape(frame.height, len(frame.names) + len(parts), limits)
                frame = _with_parts(frame, at, character, headings, parts, reading)
    return frame


def split_swapped(
    frame: Frame, headers: list[Column], repairs: WantedRepairs, reading: Reading
) -> list[Column]:
    """Return a swapped table's columns of header rows, and the parts of the columns that are to be split."""
    columns = {column.name: column for column in headers}
    while wanted := repairs.take("split", names := [*columns, *frame.names]):
        for name, character in wanted.items():
            cells = (
                columns[name].cells if name in columns else frame.grid.column_text(frame.names.index(name))
            )
            for heading, part in zip(*_split(name, cells, character, names, repairs), strict=True):
                values, kinds = parse(part, reading.decimal or ".", reading.missing_codes)
                is_numeric = (kinds & NUMBER).any() and not (kinds & WORD).any()
                columns[heading] = Column(heading, "text", part, values=values if is_numeric else None)
    return list(columns.values())


def _split(
    name: str, cells: Strings, character: str, taken: list[str], repairs: WantedRepairs
) -> tuple[list[str], list[Strings]]:
    """Return the headings and the cells of a column's parts. No heading is among those `taken`.

    Raise `Unreadable` if no cell has the character. For an inherited split, there are then no parts.
    """
    pieces = _pieces(cells, character, MOST_PARTS)
    n_parts = pc.max(pieces.value_lengths()).as_py()
    if n_parts < 2:
        if repairs.is_inherited("split"):
            return [], []
        shown = "a blank" if character.isspace() else quoted(character)
        raise Unreadable(f"No cell of {quoted(name)} has {shown}. Split it at another character.")
    headings = _own_headings(name, character, n_parts) or [f"{name} {at + 1}" for at in range(n_parts)]
    repairs.record("split", name, character)
    wording = "{column} was split into {count} columns."
    repairs.log.tell_owner(note("column_split", wording, column=quoted(name), count=n_parts))
    parts = [_part(pieces, np.full(len(cells), at)) for at in range(n_parts)]
    return unique_names([*taken, *headings])[len(taken) :], parts


def _own_headings(name: str, character: str, n_parts: int) -> list[str]:
    """Return the parts' headings if the column's heading holds them, as "unit,geo" does, or else none.

    Blanks and underscores join the words of one name, as in "sample_id", so they part no headings.
    """
    headings = [heading.strip() for heading in name.split(character)]
    is_packed = character not in " _.-" and len(headings) == n_parts and all(headings)
    return headings if is_packed else []


def _pieces(cells: Strings, character: str, most: int) -> pa.ListArray:
    """Return each cell as a list of at most so many pieces. A blank stands for any run of blanks."""
    if character == " ":
        return pc.utf8_split_whitespace(cells, max_splits=most - 1)
    return pc.split_pattern(cells, character, max_splits=most - 1)


def _part(pieces: pa.ListArray, places: Indices) -> Strings:
    """Return the piece at the given place of each list, or "" where a list is too short."""
    offsets = pieces.offsets.to_numpy()
    wanted = offsets[:-1] + places
    found = pieces.values.take(pa.array(wanted, mask=wanted >= offsets[1:]))
    return pc.utf8_trim_whitespace(found.fill_null(""))


def _with_parts(
    frame: Frame, at: int, character: str, headings: list[str], parts: list[Strings], reading: Reading
) -> Frame:
    """Return the frame with these parts after the column at `at`, which goes if its heading names them."""
    grid, n_parts, after = frame.grid, len(parts), at + 1
    column = int(grid.columns[at])
    parsed = [parse(part, reading.decimal or ".", reading.missing_codes) for part in parts]
    # The columns to the right make room, as if the file itself had the parts.
    places = [
        *grid.columns[:after],
        *range(column + 1, column + 1 + n_parts),
        *grid.columns[after:] + n_parts,
    ]
    wider = Grid(
        np.insert(grid.values, [after], np.column_stack([values for values, _ in parsed]), axis=1),
        np.insert(grid.kinds, [after], np.column_stack([kinds for _, kinds in parsed]), axis=1),
        grid.lengths + n_parts,
        grid.rows,
        np.array(places),
        SplitTexts(grid.texts, column, character, n_parts),
    )
    header = [[*row[: column + 1], *[""] * n_parts, *row[column + 1 :]] for row in frame.header]
    if header:
        header[0][column + 1 : column + 1 + n_parts] = headings
    gct = frame.gct
    if gct and column < gct.first_sample:
        gct = replace(gct, first_sample=gct.first_sample + n_parts)
    split = replace(
        frame,
        grid=wider,
        names=[*frame.names[:after], *headings, *frame.names[after:]],
        typed=[*frame.typed[:after], *(headings if frame.header else [""] * n_parts), *frame.typed[after:]],
        header=header,
        header_length=frame.header_length + n_parts if header else 0,
        gct=gct,
    )
    if _own_headings(frame.names[at], character, n_parts):
        return split.with_columns(np.delete(np.arange(len(split.names)), at))
    return split
