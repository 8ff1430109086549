"""The steps from a file to a table, in order."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.messages import count, quote_list, quoted
from pca_dashboard.notices import check, note, question
from pca_dashboard.reading.answers.scales import score_answers
from pca_dashboard.reading.answers.shown_scales import about_scales, shown_scales
from pca_dashboard.reading.answers.ticked_boxes import mark_ticked_boxes
from pca_dashboard.reading.cells.detection_limits import substitute_limits
from pca_dashboard.reading.cells.grid import Grid, read_grid, unmatched_codes
from pca_dashboard.reading.cells.suffixes import read_suffixes
from pca_dashboard.reading.cells.vocabulary import FEATURES, is_called
from pca_dashboard.reading.formats.formulas import blaming_uncomputed, warn_of_uncomputed
from pca_dashboard.reading.formats.input_file import InputFile
from pca_dashboard.reading.formats.refusals import check_shape
from pca_dashboard.reading.matrices.distance_matrix import build_distance_table
from pca_dashboard.reading.matrices.square import find_square
from pca_dashboard.reading.matrices.triangles import find_phylip, find_triangle
from pca_dashboard.reading.opening import Opener
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles.assign_roles import refuse_unknown
from pca_dashboard.reading.roles.build_table import build_table
from pca_dashboard.reading.roles.column_types import Column, find_contents
from pca_dashboard.reading.roles.column_warnings import about_lost_letters
from pca_dashboard.reading.roles.flagged_rows import drop_flagged_rows
from pca_dashboard.reading.roles.sample_sheet import SheetReader
from pca_dashboard.reading.roles.transpose import transpose
from pca_dashboard.reading.sample_sheet_file import SampleSheetFile
from pca_dashboard.reading.shapes.long_table import pivot_if_long
from pca_dashboard.reading.shapes.side_by_side import join_side_by_side
from pca_dashboard.reading.structure.body import drop_empty_columns, find_frame
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.reading.structure.header import note_skipped
from pca_dashboard.reading.structure.hidden_cells import apply_hidden
from pca_dashboard.reading.structure.totals import drop_totals
from pca_dashboard.reading.template import Template
from pca_dashboard.table import Choices, Reading, ReadingReport, Table


def read_table(
    path: Path,
    reading: Reading,
    *,
    limits: Limits = Limits(),  # noqa: B008 (frozen)
    sample_sheet: Path | None = None,
    template: Template | None = None,
    progress: Callable[[float], None] = lambda share: None,
    min_samples: int = 2,
    choices: Choices | None = None,
) -> tuple[Table, ReadingReport]:
    """Read a file of any supported format, and return its table and the report for its owner.

    Raise `Unreadable` or `TooLarge` if the file is refused. With a `template`, the columns get the roles that
    they have in a first file. `choices` is filled in on the way, even for a refusal. `progress` is called
    with the share of the work done, from 0 to 1. With `min_samples=1`, a single row and constant columns are
    accepted, as they must be in rows to project on a fitted model.
    """
    # Cells may hold any double, and a comparison that overflows is simply false.
    with tempfile.TemporaryDirectory(dir=path.parent) as name, np.errstate(all="ignore"):
        folder = Path(name)
        log = ReadingLog(reading, choices or Choices())
        opener = Opener(folder, limits)
        input_file = opener.open(path, reading)
        opener.note_sheet(input_file, log)
        uncomputed = list(opener.uncomputed.values())
        warn_of_uncomputed(uncomputed, "formulas", log)
        sheet = SampleSheetFile(sample_sheet, folder, limits) if sample_sheet else None
        load = partial(read_grid, input_file, folder, limits, progress)
        with blaming_uncomputed(uncomputed):
            table, report, empty = _read(input_file, load, sheet, template, limits, min_samples, log)
    refuse_unknown(list(reading.roles), list(report.roles), empty)
    if report.used.encoding:
        table.notices.extend(about_lost_letters(table, report.used.encoding))
    progress(1.0)
    used = report.used.model_copy(update=log.used)
    return table, replace(report, sheets=opener.sheets, used=used, questions=log.most_serious_questions())


def _read(
    input_file: InputFile,
    load: Callable[[], Grid],
    sheet: SheetReader | None,
    template: Template | None,
    limits: Limits,
    min_samples: int,
    log: ReadingLog,
) -> tuple[Table, ReadingReport, list[str]]:
    """Return the table, its report, and the names of the columns that are empty or hidden.

    `load` reads the file's cells. It is called here so that no caller keeps them in memory.
    """
    used = input_file.used
    certain = used.kind == "distances"
    grid = load()
    if codes := unmatched_codes(grid, used):
        log.choices.unmatched_codes = codes
        log.tell_owner(
            note("unmatched_codes", "No cell matches the missing code {codes}.", codes=quote_list(codes))
        )
    may_be_matrix = used.kind in (None, "distances")
    if may_be_matrix and (
        matrix := find_phylip(grid, limits) or find_triangle(grid, limits, certain=certain)
    ):
        lines = matrix.lines or range(len(grid.rows))
        note_skipped(grid, np.arange(lines.start), "above", log)
        note_skipped(grid, np.arange(lines.stop, len(grid.rows)), "below", log)
        table, report = build_distance_table(matrix, sheet, used, log)
        refuse_unknown(list(used.ignore), list(report.roles), [])
        return table, report, []

    frame, used = find_frame(grid, used, log)
    frame = replace(frame, descriptions=frame.descriptions | input_file.descriptions)
    frame = replace(frame, meanings=frame.meanings | input_file.meanings)
    _note_weight(frame, log)
    del grid  # each step may copy a large table, so the one before it must be free to go
    unseen: list[str] = []
    if input_file.hidden:
        frame, used, unseen = apply_hidden(frame, input_file.hidden(), used, log)
    in_file = frame.names
    score = partial(score_answers, reading=used, log=log, by_variable=not used.transpose)
    frame = _one_table(frame, used, limits, score, log)
    # In a few new rows, a variable may be missing throughout.
    frame, empty = drop_empty_columns(frame, log, keep_named=min_samples < 2 and not used.transpose)
    empty += [*unseen, *set(in_file).difference(frame.names)]
    refuse_unknown(list(used.ignore), frame.names, empty)
    if not log.choices.scales:  # a long table with repeats has had its answers scored, to combine them
        score(frame)
    settled = {*used.roles, *used.ignore}
    if template:
        settled.update(frame.names)
    mark_ticked_boxes(frame, settled, log)
    contents = find_contents(frame, used.language)
    may_be_matrix &= log.used.get("kind") != "long"
    if may_be_matrix and (matrix := find_square(frame, contents, limits, certain=certain)):
        return *build_distance_table(matrix, sheet, used, log), empty

    headers: list[Column] = []
    if used.transpose:
        ignored = set(used.ignore)
        if template:
            ignored.update(template.asked.ignore)
        frame, headers, annotations = transpose(frame, contents, ignored, used, log)
        check_shape(frame.height, len(frame.names), limits)
        _refuse_too_few(frame, min_samples)
        frame, empty = drop_empty_columns(frame, log, keep_named=min_samples < 2)
        score_answers(frame, used, log, by_variable=True)
        contents = find_contents(frame, used.language, annotations)
    else:
        _refuse_too_few(frame, min_samples)
        if frame.gct or is_called(frame.typed[0], FEATURES):
            wording = "Each {heading} is read as a sample. Are the samples in the columns?"
            doubt = question("samples_in_columns", wording, heading=quoted(frame.names[0]))
            log.ask("transpose", doubt.with_reading("Samples are in columns", transpose=True))
    substitute_limits(frame.grid, used.decimal or ".")
    roles = used.roles
    if template:
        frame, contents, headers = template.rename_label(frame, contents, headers, log)
        roles = template.assign_roles(frame, contents.measured, [one.name for one in headers], used, log)
    asked = used.model_copy(update={"roles": roles})
    table, report = build_table(frame, contents, headers, sheet, asked, min_samples, log)
    table.scales.extend(shown_scales(log.choices.scales, frame, report.roles, used))
    table.notices.extend(about_scales(table.scales, table.variables, used))
    return table, replace(report, used=used.model_copy(update={"kind": "table"})), empty


def _note_weight(frame: Frame, log: ReadingLog) -> None:
    """Say so if the file declares a weight. Only the owner learns which column holds it."""
    for name, meaning in frame.meanings.items():
        if meaning == "weight":
            wording = (
                "The file declares a weight, but the analysis is unweighted: every sample counts the same."
            )
            log.share(check("unweighted", wording))
            wording = "{column} is the file's weight, so it starts out ignored."
            log.tell_owner(note("weight_ignored", wording, column=quoted(name)))


def _one_table(
    frame: Frame, reading: Reading, limits: Limits, score: Callable[[Frame], None], log: ReadingLog
) -> Frame:
    """Return a table with a row for each sample or a column for each, whatever the file's shape.

    Tables side by side are joined, a long table is pivoted, and flagged and summary rows are left out.
    """
    frame.grid.fix_decimal_marks()
    read_suffixes(frame.grid)
    frame = drop_flagged_rows(frame, log)
    if not frame.gct:
        frame = pivot_if_long(join_side_by_side(frame, limits, log), reading, limits, score, log)
    return drop_totals(frame, log)


def _refuse_too_few(frame: Frame, min_samples: int) -> None:
    """Raise `Unreadable` if the frame has fewer than `min_samples` rows, or none."""
    if frame.height >= max(min_samples, 1):
        return
    if frame.grid.swapped:
        raise Unreadable(
            f"With samples in columns, the table has {frame.height} of them, and at least {min_samples} "
            "columns of numbers are needed. Add samples, or do not swap the table."
        )
    raise Unreadable(
        f"The table has only {count(frame.height, 'row')} of data, and at least {min_samples} samples are "
        "needed. Add rows, or choose “Samples are in columns” if they are."
    )
