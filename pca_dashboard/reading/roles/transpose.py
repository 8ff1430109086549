"""Swapping the rows and columns of a table whose samples are in columns."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from pca_dashboard.messages import plural, quote_list
from pca_dashboard.notices import note, question
from pca_dashboard.reading.arrays import Mask, Strings
from pca_dashboard.reading.cells.dates import parse_dates
from pca_dashboard.reading.cells.numbers import NUMBER, WORD, parse
from pca_dashboard.reading.cells.vocabulary import AXIS, is_called
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles.annotations import count_annotations
from pca_dashboard.reading.roles.column_types import Column, Contents, numeric_columns
from pca_dashboard.reading.roles.default_roles import default_roles
from pca_dashboard.reading.structure.frame import Frame, unique_names
from pca_dashboard.reading.structure.totals import drop_totals
from pca_dashboard.table import Reading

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
    if frame.gct:
        samples = grid.columns >= frame.gct.first_sample
        naming = next(iter(np.flatnonzero(grid.columns == frame.gct.id_column).tolist()), None)
    else:
        samples, naming = _find_samples_and_names(frame, contents, ignored, log)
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
    corners = [""] * len(frame.header)  # each header row's cell above the variables' names
    if naming is not None and not ignored[naming]:
        typed = [" ".join(name.split()) for name in grid.column_text(naming).to_pylist()]
        corners = [row[grid.columns[naming]] for row in frame.header]
    extras = [_without_key(corner, row) for corner, row in zip(corners[1:], frame.header[1:], strict=True)]
    corners[1:] = [corner for corner, _ in extras]
    titles = [corner or f"Header {at + 1}" for at, corner in enumerate(corners)]
    if titles:
        titles[0] = "Sample"
    names = unique_names([*unique_names(typed), *titles])
    turned = Frame(grid.take(None, np.flatnonzero(samples & ~ignored)).swap(), names[: len(typed)], typed)

    describing = ~samples & (np.arange(len(samples)) != naming)
    sure, likely = (0, 0) if frame.gct else count_annotations(frame, samples, describing, typed)
    if doubtful := [name for name in names[sure:likely] if name not in reading.roles]:
        doubt = question(
            "annotation_rows",
            "Read as groups, for having a few whole values above the measurements: {rows}. Are they "
            "measurements too?",
            rows=quote_list(doubtful),
        )
        as_variables = dict.fromkeys(doubtful, "variable")
        log.ask("annotations", doubt.with_reading("Make them variables", roles=as_variables))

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
    return turned, headers, names[:likely]


def _find_samples_and_names(
    frame: Frame, contents: Contents, ignored: Mask, log: ReadingLog
) -> tuple[Mask, int | None]:
    """Return a mask of the columns that are samples, and the column that names the variables, or None."""
    roles = default_roles(contents.others.values())
    labels = [frame.names.index(name) for name, role in roles.items() if role == "label"]
    leading = [at for at, column in contents.others.items() if column.leading and column.content == "text"]
    samples = _sample_columns(frame, contents)
    naming = next((at for at in labels + leading if not samples[at]), None)
    if naming is None and samples[0] and _is_ordered_axis(frame):
        naming = 0
        samples[0] = False
        if not ignored[0]:
            wording = "The first column runs like a scale, so it names the variables and is no sample."
            log.share(note("ordered_axis", wording))
    return samples, naming


def _without_key(corner: str, row: list[str]) -> tuple[str, list[str]]:
    """Return a header row's name and its cells. Cells such as "diet: lean" and "diet: rich" hold the name."""
    keys = {cell.partition(": ")[0] if ": " in cell else None for cell in row if cell not in ("", corner)}
    if len(keys) == 1 and (key := keys.pop()):
        return key, [cell.removeprefix(f"{key}: ") for cell in row]
    return corner, row


def _sample_columns(frame: Frame, contents: Contents) -> Mask:
    """Return a mask of the numeric columns, disregarding rows of text such as the samples' groups."""
    grid = frame.grid
    wordy = (grid.has(WORD)[:, 1:].sum(axis=1) > 1) & ~grid.has(NUMBER)[:, 1:].any(axis=1)
    samples = numeric_columns(grid.take(np.flatnonzero(~wordy)) if wordy.any() else grid) & (grid.numbers > 0)
    # Only a column in front can be an id. Further right, "Sample no" or "Year" is a sample's name.
    ids = [at for at, column in contents.others.items() if column.leading and column.values is not None]
    samples[ids] = False
    return samples & ~contents.bookkeeping


def _is_ordered_axis(frame: Frame) -> bool:
    """Return True if the first column holds what the samples were measured along, such as wavelengths."""
    steps = np.diff(frame.grid.values[:, 0])
    if len(frame.names) < _AXIS_COLUMNS or frame.height < _AXIS_ROWS:
        return False
    if not ((steps > 0).all() or (steps < 0).all()):
        return False
    if is_called(frame.typed[0], AXIS) or (frame.header and is_called(frame.typed[0], "")):
        return True
    return len(steps) >= _AXIS_STEPS and np.allclose(steps, np.median(steps), rtol=_EVEN_STEPS)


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
