"""Swapping the rows and columns of a table whose samples are in columns."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.messages import plural, quote_list
from pca_dashboard.notices import note
from pca_dashboard.reading.arrays import Mask, Strings
from pca_dashboard.reading.cells.dates import parse_dates
from pca_dashboard.reading.cells.numbers import NUMBER, WORD, parse
from pca_dashboard.reading.cells.vocabulary import AXIS, is_called
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles.annotations import find_annotations
from pca_dashboard.reading.roles.column_types import Column, Contents, numeric_columns
from pca_dashboard.reading.roles.default_roles import default_roles
from pca_dashboard.reading.roles.descriptors import find_descriptors
from pca_dashboard.reading.structure.frame import Frame, unique_names
from pca_dashboard.reading.structure.totals import drop_totals
from pca_dashboard.table import Reading

_TOP_ROWS = 1000  # the number of first rows that are searched for rows of text
# A first column names the variables, as wavelengths do, only in a table with this many columns and rows.
_AXIS_COLUMNS = 3
_AXIS_ROWS = 3
# Unless its heading says that it is an ordered axis, it needs this many steps, each within this share of
# their median. A first sample that merely rises, such as 1, 4, 9, stays a sample.
_AXIS_STEPS = 10
_EVEN_STEPS = 0.05


def transpose(
    frame: Frame, contents: Contents, ignore: set[str], reading: Reading, log: ReadingLog
) -> tuple[Frame, list[Column], list[str]]:
    """Swap a table, so that its column of names becomes the header and each header row becomes a column.

    Return the swapped frame, the columns that were made of the header rows, and the names of the rows under
    the header that describe the samples. The columns named in `ignore` are left out first.
    """
    grid = frame.grid
    ignored = np.array([name in ignore for name in frame.names], bool)
    samples, naming = _find_samples_and_names(frame, contents, ignored, reading, log)
    if unused := [frame.names[at] for at in np.flatnonzero(~samples & ~ignored) if at != naming]:
        wording = plural(
            len(unused),
            "{count} column without measurements was left out before the swap.",
            "{count:,} columns without measurements were left out before the swap.",
        )
        log.share(note("not_swapped", wording, count=len(unused)))
        wording = "Left out before the swap: {columns}."
        log.tell_owner(note("not_swapped_listed", wording, columns=quote_list(unused)))

    typed = [""] * frame.height
    if naming is not None and not ignored[naming]:
        typed = [" ".join(name.split()) for name in grid.column_text(naming).to_pylist()]
    corners = [_row_name(frame, row, samples, ignored, naming) for row in frame.header]
    extras = [_without_key(corner, row) for corner, row in zip(corners[1:], frame.header[1:], strict=True)]
    corners[1:] = [corner for corner, _ in extras]
    titles = [corner or f"Header {at + 1}" for at, corner in enumerate(corners)]
    if titles:
        titles[0] = "Sample"
    names = unique_names([*unique_names(typed), *titles])
    turned = Frame(grid.take(None, np.flatnonzero(samples & ~ignored)).swap(), names[: len(typed)], typed)

    describing = ~samples & (np.arange(len(samples)) != naming)
    annotations = [] if frame.gct else find_annotations(frame, samples, describing, turned.names, log)

    rows = [pa.array(row, pa.large_string()) for row in [*frame.header[:1], *(row for _, row in extras)]]
    if rows:
        turned = drop_totals(turned, log, rows[0].take(turned.grid.rows))
        # With several header rows, a sample's full name may be made of them all.
        full = dict(zip(grid.columns.tolist(), frame.typed, strict=True))
        rows = [row.take(turned.grid.rows) for row in rows]
        rows[0] = pa.array([full[at] for at in turned.grid.rows.tolist()], pa.large_string())
    headers = [_column(name, row, reading) for name, row in zip(names[len(typed) :], rows, strict=True)]
    if frame.gct:
        headers[1:] = map(_as_annotation, headers[1:])
    return turned, headers, annotations


def _find_samples_and_names(
    frame: Frame, contents: Contents, ignored: Mask, reading: Reading, log: ReadingLog
) -> tuple[Mask, int | None]:
    """Return a mask of the columns that are samples, and the column that names the variables, or None."""
    samples = sample_columns(frame, contents)
    if frame.gct:
        return samples, next(iter(np.flatnonzero(frame.grid.columns == frame.gct.id_column).tolist()), None)
    naming = _column_of_names(frame, contents, samples)
    if naming is None and samples[0] and is_ordered_axis(frame):
        naming = 0
        samples[0] = False
        if not ignored[0]:
            wording = "The first column runs like a scale, so it names the variables and is no sample."
            log.share(note("ordered_axis", wording))
    if reading.descriptors is None:
        descriptors = find_descriptors(frame, samples, ignored, log)
    else:
        descriptors = [at for at, name in enumerate(frame.names) if name in reading.descriptors]
    samples[descriptors] = False
    log.used["descriptors"] = tuple(frame.names[at] for at in descriptors)
    if naming is None and not samples[0] and _tells_rows_apart(frame, 0):
        naming = 0
    if naming is None:
        texts = (at for at, column in contents.others.items() if column.leading and column.content == "text")
        naming = next((at for at in texts if not samples[at]), None)
    return samples, naming


def _column_of_names(frame: Frame, contents: Contents, samples: Mask) -> int | None:
    """Return the column that would name the samples if the table were not swapped, or None."""
    roles = default_roles(contents.others.values())
    labels = (frame.names.index(name) for name, role in roles.items() if role == "label")
    return next((at for at in labels if not samples[at]), None)


def _tells_rows_apart(frame: Frame, at: int) -> bool:
    """Return True if most of a column's cells differ, as ids and masses do."""
    return 2 * len(pc.unique(frame.grid.column_text(at))) > frame.height


def _row_name(frame: Frame, row: list[str], samples: Mask, ignored: Mask, naming: int | None) -> str:
    """Return the name of a header row, or "".

    It stands above the variables' names or, as "Class" may, alone in front of the row's first sample.
    """
    before = [row[at] for at in frame.grid.columns[: np.argmax(samples)]]
    if len(before) > 1 and not any(before[:-1]) and before[-1] not in frame.names[len(before) - 1]:
        return before[-1]
    return "" if naming is None or ignored[naming] else row[frame.grid.columns[naming]]


def _without_key(corner: str, row: list[str]) -> tuple[str, list[str]]:
    """Return a header row's name and its cells. Cells such as "diet: lean" and "diet: rich" hold the name."""
    keys = {cell.partition(": ")[0] if ": " in cell else None for cell in row if cell not in ("", corner)}
    if len(keys) == 1 and (key := keys.pop()):
        return key, [cell.removeprefix(f"{key}: ") for cell in row]
    return corner, row


def sample_columns(frame: Frame, contents: Contents) -> Mask:
    """Return a mask of the numeric columns, disregarding rows of text such as the samples' groups."""
    grid = frame.grid
    if frame.gct:
        return grid.columns >= frame.gct.first_sample
    top = grid.top(_TOP_ROWS)
    wordy = (top.has(WORD)[:, 1:].sum(axis=1) > 1) & ~top.has(NUMBER)[:, 1:].any(axis=1)
    if wordy.any():
        grid = grid.take(np.delete(np.arange(frame.height), np.flatnonzero(wordy)))
    samples = numeric_columns(grid) & (grid.numbers > 0)
    # Only a column in front can be an id. Further right, "Sample no" or "Year" is a sample's name.
    ids = [at for at, column in contents.others.items() if column.leading and column.values is not None]
    samples[ids] = False
    return samples & ~contents.bookkeeping


def is_ordered_axis(frame: Frame) -> bool:
    """Return True if the first column holds what the samples were measured along, such as wavelengths."""
    steps = np.diff(frame.grid.values[:, 0])
    if frame.height < _AXIS_ROWS or not ((steps > 0).all() or (steps < 0).all()):
        return False
    if has_axis_heading(frame):
        return True
    if len(frame.names) < _AXIS_COLUMNS:
        return False
    if frame.header and is_called(frame.typed[0], ""):
        return True
    return len(steps) >= _AXIS_STEPS and np.allclose(steps, np.median(steps), rtol=_EVEN_STEPS)


def has_axis_heading(frame: Frame) -> bool:
    """Return True if any header row calls the first column an axis, such as "Wavelength (nm)"."""
    return any(is_called(row[frame.grid.columns[0]], AXIS) for row in frame.header)


def _as_annotation(column: Column) -> Column:
    """Return a declared annotation as a group if its numbers vary, even if no two samples share one."""
    if column.values is not None and np.fmin.reduce(column.values) < np.fmax.reduce(column.values):
        return replace(column, content="annotation")
    return column


def _column(name: str, cells: Strings, reading: Reading) -> Column:
    """Return a header row as a column of dates or text, with its values if it holds only numbers."""
    dates = parse_dates(cells, reading.language)
    values, kinds = parse(cells, reading.decimal or ".")
    numeric = (kinds & NUMBER).any() and not (kinds & WORD).any()
    return Column(name, "date" if dates else "text", cells, dates, values=values if numeric else None)
