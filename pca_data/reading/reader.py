"""The steps from a file to a table, in order."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from pca_data.errors import TooLarge, Unreadable
from pca_data.limits import Limits
from pca_data.reading.cells.grid import Grid, Text, read_grid
from pca_data.reading.formats.size_limits import check_shape
from pca_data.reading.formats.source import Block, Source
from pca_data.reading.matrices.square import find_square
from pca_data.reading.matrices.triangles import find_phylip, find_triangle
from pca_data.reading.notes import Notes, counted, quoted
from pca_data.reading.opening import Opener
from pca_data.reading.roles.assign_roles import Join, refuse_unknown
from pca_data.reading.roles.build_table import Assembled, assemble_distances, assemble_table
from pca_data.reading.roles.column_types import Column, find_contents
from pca_data.reading.roles.column_warnings import settle_marks
from pca_data.reading.roles.sample_sheet import join_sheet
from pca_data.reading.roles.transpose import swap
from pca_data.reading.structure.body import drop_empty_columns, keep_samples
from pca_data.reading.structure.frame import Frame
from pca_data.reading.structure.header import name_columns, note_skipped
from pca_data.reading.structure.hidden_cells import apply_hidden
from pca_data.reading.structure.layout import find_layout
from pca_data.reading.structure.totals import drop_totals
from pca_data.reading.template import Template
from pca_data.table import Reading, ReadingReport, Table

_AROUND = 2000  # rows allowed for titles, headers and footers


def read_table(
    path: Path,
    reading: Reading,
    *,
    limits: Limits = Limits(),  # noqa: B008 (frozen)
    sample_sheet: Path | None = None,
    template: Template | None = None,
    progress: Callable[[float], None] = lambda share: None,
    min_samples: int = 2,
) -> tuple[Table, ReadingReport]:
    """Read a file of any supported format, or raise `Unreadable` or `TooLarge`.

    With a `template`, the columns get its roles.
    `progress` gets the share of the work done, from 0 to 1. With `min_samples=1`, a single row and constant
    columns are accepted, as they are in rows to project on a fitted model.
    """
    # Cells may hold any double, and a comparison that overflows is simply false.
    with tempfile.TemporaryDirectory(dir=path.parent) as name, np.errstate(all="ignore"):
        folder, notes = Path(name), Notes()
        source = Opener(folder, limits).open(path, reading)
        if len(source.sheets) > 1 and source.used.sheet:
            notes.shared.append(f"One of the file's {len(source.sheets)} sheets was read.")
            notes.private.append(f"The sheet that was read is {quoted(source.used.sheet)}.")
        join = partial(_join, sample_sheet, folder, reading.language, limits, notes) if sample_sheet else None
        result, used, empty = _read(source, folder, join, template, limits, progress, min_samples, notes)
    refuse_unknown(list(reading.roles), list(result.roles), empty)
    _note_lost_letters(result.table, used)
    progress(1.0)
    report = ReadingReport(used, source.sheets, result.roles, result.ignored, notes.private, notes.questions)
    return result.table, report


def _read(
    source: Source,
    folder: Path,
    join: Join | None,
    template: Template | None,
    limits: Limits,
    progress: Callable[[float], None],
    min_samples: int,
    notes: Notes,
) -> tuple[Assembled, Reading, list[str]]:
    """The table, the reading that was used, and the names of the empty or hidden columns."""
    used, certain = source.used, source.used.kind == "distances"
    grid = _grid(source, folder, limits, progress)
    if used.kind != "table" and (
        matrix := find_phylip(grid, limits) or find_triangle(grid, limits, certain=certain)
    ):
        note_skipped(grid, np.arange(matrix.above), "above", notes)
        note_skipped(grid, np.arange(matrix.below or len(grid.rows), len(grid.rows)), "below", notes)
        result = assemble_distances(matrix, join, used, notes)
        refuse_unknown(list(used.ignore), list(result.roles), [])
        return result, used.model_copy(update={"kind": "distances"}), []

    frame, used = _frame(grid, used, notes)
    del grid  # each step may copy a large table, so the one before it must be free to go
    unseen: list[str] = []
    if source.hidden:
        frame, used, unseen = apply_hidden(frame, source.hidden(), used, notes)
    settle_marks(frame.grid)
    frame = drop_totals(frame, notes)
    # In a few new rows, a variable may be missing throughout.
    frame, empty = drop_empty_columns(frame, notes, keep_named=min_samples < 2 and not used.transpose)
    empty += unseen
    refuse_unknown(list(used.ignore), frame.names, empty)
    contents = find_contents(frame, used.language)
    if used.kind != "table" and (matrix := find_square(frame, contents, limits, certain=certain)):
        result = assemble_distances(matrix, join, used, notes)
        return result, used.model_copy(update={"kind": "distances"}), empty

    headers: list[Column] = []
    if used.transpose:
        ignored = {*used.ignore, *(template.asked.ignore if template else ())}
        frame, headers = swap(
            frame, contents, np.array([name in ignored for name in frame.names]), used, notes
        )
        check_shape(frame.height, len(frame.names), limits)
    _refuse_too_few(frame, min_samples)
    if used.transpose:
        frame, empty = drop_empty_columns(frame, notes, keep_named=min_samples < 2)
        contents = find_contents(frame, used.language)
    roles = used.roles
    if template:
        roles = template.assign_roles(frame, contents.measured, [c.name for c in headers], used, notes)
    asked = used.model_copy(update={"roles": roles})
    result = assemble_table(frame, contents, headers, join, asked, min_samples, notes)
    return result, used.model_copy(update={"kind": "table"}), empty


def _grid(source: Source, folder: Path, limits: Limits, progress: Callable[[float], None]) -> Grid:
    text, used = Text(folder, source.first_row), source.used
    with closing(source.blocks()) as every_block:  # a error must not leave the file open
        blocks = _within_columns(every_block, limits) if used.transpose else every_block
        return read_grid(blocks, text, used.decimal or ".", used.missing_codes, limits, progress)


def _within_columns(blocks: Iterator[tuple[Block, float]], limits: Limits) -> Iterator[tuple[Block, float]]:
    """Stop early at a file whose rows would be too many columns once swapped."""
    rows = 0
    for block, share in blocks:
        rows += int(np.count_nonzero(block.value_lengths().to_numpy() > 1))
        if rows > limits.columns + _AROUND:
            raise TooLarge(
                f"Swapped, the table would have more than the limit of {limits.columns:,} columns. "
                "Leave out some rows, or do not swap it."
            )
        yield block, share


def _frame(grid: Grid, used: Reading, notes: Notes) -> tuple[Frame, Reading]:
    layout = find_layout(grid, used)
    frame = keep_samples(name_columns(grid, layout, notes), notes, blanks=used.separator == " ")
    if not frame.height:
        if not layout.header:
            raise Unreadable(f"No rows are left after skipping {layout.skip} lines. Skip fewer.")
        raise Unreadable(
            f"The file has a header ({quoted(grid.line(layout.header[0]))}) but no rows of data under it. "
            "Add a row for each sample."
        )
    return frame, layout.fill_in(used)


def _refuse_too_few(frame: Frame, min_samples: int) -> None:
    if frame.height >= max(min_samples, 1):
        return
    if frame.grid.swapped:
        raise Unreadable(
            f"With samples in columns, the table has {frame.height} of them, "
            f"and at least {min_samples} columns "
            "of numbers are needed. Add samples, or do not swap the table."
        )
    raise Unreadable(
        f"The table has only {counted(frame.height, 'row')} of data, "
        f"and at least {min_samples} samples are needed. "
        "Add rows, or choose “Samples are in columns” if they are."
    )


def _join(
    path: Path,
    folder: Path,
    language: str | None,
    limits: Limits,
    notes: Notes,
    keys: list[Column],
    visible: set[str],
    taken: list[str],
) -> list[Column]:
    def read(header: int | None) -> Frame:
        own = Notes()
        try:
            opener = Opener(Path(tempfile.mkdtemp(dir=folder)), limits)
            source = opener.open(path, Reading.model_validate({"language": language, "header": header}))
            frame, _ = _frame(_grid(source, folder, limits, lambda share: None), source.used, own)
        except (Unreadable, TooLarge) as error:
            raise type(error)(f"The sample sheet could not be read. {error}") from error
        settle_marks(frame.grid)
        return drop_empty_columns(frame, own)[0]

    return join_sheet(read, keys, visible, taken, language, notes)


def _note_lost_letters(table: Table, used: Reading) -> None:
    columns = [frame[name] for frame in (table.labels, table.groups) for name in frame.columns[:20]]
    texts = (column for column in columns if column.dtype != float)
    if used.encoding and (
        "\ufffd" in "".join(table.variables)
        or any(c.str.contains("\ufffd", regex=False).any() for c in texts)
    ):
        table.notes.append(
            f"Some letters could not be read as {used.encoding} and show as \ufffd. Try another encoding."
        )
