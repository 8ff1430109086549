"""Naming the columns from the header rows."""

import re
from itertools import accumulate

import numpy as np

from pca_dashboard.messages import listing, plural, quoted
from pca_dashboard.notices import Notice, check, note
from pca_dashboard.reading.arrays import matches
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import NUMBER, UNIT
from pca_dashboard.reading.cells.vocabulary import NAME, is_called, is_heading
from pca_dashboard.reading.formats.input_file import Meaning
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.frame import Frame, unique_names
from pca_dashboard.reading.structure.gct import NO_ANNOTATION, Gct
from pca_dashboard.reading.structure.layout import Layout, content_rows

_ANNOTATION = "!Sample_"  # the start of the lines that describe the samples in GEO's files
_QUOTED_LINES = 3  # the number of skipped lines that the owner's note quotes
_FIRST_ROWS = 200  # the number of rows that show whether the header is one cell short, as R writes it

# For each place of skipped lines: the shared wordings for one line and for several, and the owner's wording.
_SKIPPED = {
    "above": (
        "{count} line above the table was skipped.",
        "{count:,} lines above the table were skipped.",
        "Skipped above the table: {lines}.",
    ),
    "within": (
        "{count} line within the table was skipped.",
        "{count:,} lines within the table were skipped.",
        "Skipped within the table: {lines}.",
    ),
    "below": (
        "{count} line below the table was skipped.",
        "{count:,} lines below the table were skipped.",
        "Skipped below the table: {lines}.",
    ),
}


def name_columns(grid: Grid, layout: Layout, log: ReadingLog) -> Frame:
    """Return the rows under the header as a frame, with its columns named, and note what was skipped."""
    note_skipped(grid, np.arange(min(layout.skip, len(grid.rows))), "above", log)
    if layout.gct:
        return _name_as_declared(grid, layout.gct, log)
    first_sample = layout.header[-1] + 1 if layout.header else layout.skip
    body = grid.take(np.arange(first_sample, len(grid.rows)))
    if not layout.header:
        log.share(note("no_header", "The file has no header row, so its columns are named V1, V2 and so on."))
        # Count from the table's own left edge.
        body = body.take(None, np.arange(body.kinds.any(axis=0).argmax(), len(body.columns)))
        return Frame(body, unique_names([""] * len(body.columns)), [""] * len(body.columns))
    rows = [_row_names(grid, row, body) for row in layout.header]
    main = _main_row(rows)
    typed = _combine(rows, main)
    if rows[-1][0] and not any(rows[-1][1:]):  # the row on which pandas names its index
        typed[0] = rows[-1][0]
    if len(rows) > 1:
        wording = "The first {count} rows of the table were read as its header, not as samples."
        log.share(note("header_rows", wording, count=len(rows)))
    elif 2 * np.count_nonzero(grid.kinds[layout.header[0]] & (NUMBER | UNIT) == NUMBER) > len(typed):
        wording = "The first row holds numbers, but was read as the columns' names, not as a sample."
        log.share(note("numeric_header", wording))
    names = unique_names(typed)
    header = [rows[main], *rows[:main], *rows[main + 1 :]]
    header += _annotations_above(grid, layout.header[0])
    descriptions = _descriptions(names, rows[main + 1 :]) if rows[main + 1 :] else {}
    return Frame(body, names, typed, header, int(grid.lengths[layout.header].max()), descriptions)


def _name_as_declared(grid: Grid, gct: Gct, log: ReadingLog) -> Frame:
    """Name the columns of a GCT file, whose annotation rows go with the header."""
    typed = [" ".join(name.split()) for name in grid.row_text(gct.header)]
    names = unique_names(typed)
    header = [typed]
    for row in gct.annotation_rows:
        header.append(["" if cell in NO_ANNOTATION else cell for cell in grid.row_text(row)])
    body = grid.take(np.arange(max([gct.header, *gct.annotation_rows]) + 1, len(grid.rows)))
    rows = int(body.kinds.any(axis=1).sum())
    samples = sum(map(bool, typed[gct.first_sample :]))
    if (rows, samples) != (gct.rows, gct.samples):
        log.share(_about_declared_size(gct, rows, samples))
    meanings: dict[str, Meaning] = dict.fromkeys(names[: gct.first_sample], "code")
    return Frame(body, names, typed, header, int(grid.lengths[gct.header]), meanings=meanings, gct=gct)


def _about_declared_size(gct: Gct, n_rows: int, n_samples: int) -> Notice:
    """Return the check which says that a GCT file has other numbers of rows and samples than it declares."""
    if gct.rows == 1:
        found = plural(
            gct.samples,
            "The file declares {rows} row and {samples} sample, but has {n_rows:,} and {n_samples:,}.",
            "The file declares {rows} row and {samples:,} samples, but has {n_rows:,} and {n_samples:,}.",
        )
    else:
        found = plural(
            gct.samples,
            "The file declares {rows:,} rows and {samples} sample, but has {n_rows:,} and {n_samples:,}.",
            "The file declares {rows:,} rows and {samples:,} samples, but has {n_rows:,} and {n_samples:,}.",
        )
    wording = " ".join([found, "It may have been edited or cut short."])
    return check(
        "declared_size", wording, rows=gct.rows, samples=gct.samples, n_rows=n_rows, n_samples=n_samples
    )


def _descriptions(names: list[str], rows: list[list[str]]) -> dict[str, str]:
    """Return what the header rows under the names add to each column's name, without Qualtrics' JSON."""
    parts = (
        [cell for cell in cells if cell.strip("-–—") not in name and not cell.startswith("{")]
        for name, *cells in zip(names, *rows, strict=True)
    )
    return {name: ", ".join(own) for name, own in zip(names, parts, strict=True) if own}


def _annotations_above(grid: Grid, header: int) -> list[list[str]]:
    """Return the lines of GEO's preamble that have a cell for each column and tell the columns apart."""
    above = np.flatnonzero(grid.lengths[:header] == grid.lengths[header])
    rows = [grid.row_text(row) for row in above[matches(grid.text(above, 0), f"{_ANNOTATION}.+")]]
    return [[re.sub(_ANNOTATION, "", name), *cells] for name, *cells in rows if len(set(cells)) > 1]


def note_skipped(grid: Grid, rows: np.ndarray, where: str, log: ReadingLog) -> None:
    """Say how many of these rows with content were skipped, and quote them to the owner.

    `where` is "above", "within" or "below" the table.
    """
    skipped = grid.take(rows)
    lines = np.flatnonzero(content_rows(skipped))
    if len(lines):
        one, several, for_owner = _SKIPPED[where]
        log.share(note(f"lines_skipped_{where}", plural(len(lines), one, several), count=len(lines)))
        shown = listing((quoted(skipped.line(row)) for row in lines[:_QUOTED_LINES]), len(lines))
        log.tell_owner(note(f"lines_skipped_{where}_listed", for_owner, lines=shown))


def _is_short(grid: Grid, row: int, body: Grid) -> bool:
    """Return True if a header row lacks its first cell, as it does when R writes row names."""
    length = grid.lengths[row]
    top = body.take(np.flatnonzero(body.kinds[:_FIRST_ROWS].any(axis=1)))
    if not len(top.rows) or length >= len(grid.columns):
        return False
    most_are_longer = 2 * np.count_nonzero(grid.lengths[top.rows] == length + 1) > len(top.rows)
    if not most_are_longer or not top.kinds[:, length].any():
        return False
    first = top.column_text(0).to_pylist()
    names = len(set(first)) == len(first) and not (top.values[:, 0] % 1 > 0).any()
    return names and not (is_called(grid.cell(row, 0), NAME, "id") and top.has(NUMBER)[:, 1].any())


def _row_names(grid: Grid, row: int, body: Grid) -> list[str]:
    """Return the cells of a header row, tidied and aligned with the columns of the body."""
    names = [" ".join(name.split()) for name in grid.row_text(row)]
    names[0] = re.sub(r"^# ?(?=[^\W\d])", "", names[0])
    return ["", *names[:-1]] if _is_short(grid, row, body) else names


def _main_row(rows: list[list[str]]) -> int:
    """Return the position of the header row that tells the most columns apart.

    Units of measurement and the names of groups repeat or leave gaps, so their rows tell fewer apart.
    """
    return max(range(len(rows)), key=lambda at: (len(set(rows[at]) - {""}), is_heading(rows[at][0])))


def _combine(rows: list[list[str]], main: int) -> list[str]:
    """Return the main row's names, completed from the other rows where they are absent or repeated."""
    given = [name for name in rows[main] if name]
    if len(rows) == 1:
        return rows[0]
    gaps = any(below and not name for name, below in zip(rows[main][1:], rows[-1][1:], strict=True))
    if len(set(given)) == len(given) and not gaps:
        return [name or next(filter(None, cells), "") for name, *cells in zip(rows[main], *rows, strict=True)]
    # A group's name stands over its first column only.
    spread = [list(accumulate(row, lambda left, name: name or left, initial=""))[1:] for row in rows[:-1]]
    grouped = zip(*spread, rows[-1], strict=True)
    own = zip(*rows, strict=True)
    parts = [cells if cells[-1] else alone for cells, alone in zip(grouped, own, strict=True)]
    return [" ".join(dict.fromkeys(filter(None, cells))) for cells in parts]
