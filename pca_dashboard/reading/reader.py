"""The steps from a file to a table, in order."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.messages import count, quote_list, quoted
from pca_dashboard.notices import check, note
from pca_dashboard.reading.answers.further_columns import score_further_columns
from pca_dashboard.reading.answers.scales import score_answers
from pca_dashboard.reading.answers.shown_scales import about_scales, shown_scales
from pca_dashboard.reading.answers.ticked_boxes import mark_ticked_boxes
from pca_dashboard.reading.cells.detection_limits import substitute_limits
from pca_dashboard.reading.cells.grid import Grid, read_grid, unmatched_codes
from pca_dashboard.reading.cells.suffixes import read_suffixes
from pca_dashboard.reading.formats.formulas import blaming_uncomputed, warn_of_uncomputed
from pca_dashboard.reading.formats.input_file import InputFile
from pca_dashboard.reading.formats.refusals import check_shape
from pca_dashboard.reading.matrices.distance_matrix import DistanceMatrix, build_distance_table
from pca_dashboard.reading.matrices.square import find_square
from pca_dashboard.reading.matrices.triangles import find_phylip, find_triangle
from pca_dashboard.reading.opening import Opener, ask_about_keys
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.repairs.refused import offer_columns
from pca_dashboard.reading.repairs.row_choice import choose_rows, choose_samples
from pca_dashboard.reading.repairs.split_columns import split_columns, split_swapped
from pca_dashboard.reading.repairs.wanted import WantedRepairs
from pca_dashboard.reading.roles.assign_roles import refuse_unknown
from pca_dashboard.reading.roles.build_table import build_table
from pca_dashboard.reading.roles.codes.set_aside import keep_classes, set_codes_aside
from pca_dashboard.reading.roles.column_types import Column, Contents, find_contents
from pca_dashboard.reading.roles.column_warnings import about_lost_letters
from pca_dashboard.reading.roles.flagged_rows import drop_flagged_rows
from pca_dashboard.reading.roles.orientation import offer_swap
from pca_dashboard.reading.roles.sample_sheet import SheetReader
from pca_dashboard.reading.roles.transpose import transpose
from pca_dashboard.reading.sample_sheet_file import SampleSheetFile
from pca_dashboard.reading.shapes.long_table import pivot_if_long
from pca_dashboard.reading.shapes.side_by_side import join_side_by_side
from pca_dashboard.reading.structure.body import drop_empty_columns, find_frame
from pca_dashboard.reading.structure.chosen_rows import chosen_part, file_texts
from pca_dashboard.reading.structure.excerpt import excerpt_of, excerpt_of_table, mark_rows_read
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.reading.structure.header import note_skipped
from pca_dashboard.reading.structure.hidden_cells import apply_hidden
from pca_dashboard.reading.structure.totals import drop_totals
from pca_dashboard.reading.template import Template
from pca_dashboard.reading.values.gaps import about_zeros
from pca_dashboard.reading.values.meant import read_missing_values, read_zeros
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
        steps = _Steps(input_file, sheet, template, limits, min_samples, log)
        with blaming_uncomputed(uncomputed):
            table, report = steps.read(partial(read_grid, input_file, folder, limits, progress))
    ask_about_keys(input_file, log)
    if report.used.encoding:
        table.notices.extend(about_lost_letters(table, report.used.encoding))
    progress(1.0)
    used = report.used.model_copy(update=log.used)
    return table, replace(report, sheets=opener.sheets, used=used, questions=log.most_serious_questions())


@dataclass
class _Steps:
    """The reading of one opened file. It holds only the latest frame, as each step may copy a large one."""

    input_file: InputFile
    sheet: SheetReader | None
    template: Template | None
    limits: Limits
    min_samples: int
    log: ReadingLog
    frame: Frame = field(init=False)

    def __post_init__(self) -> None:
        self.used = self.input_file.used  # the options, filled in as the steps choose them
        self.repairs = WantedRepairs(self.log, self.template.used if self.template else None)
        self.absent: list[str] = []  # columns of the file that the table lacks, as they are empty or hidden

    def read(self, load: Callable[[], Grid]) -> tuple[Table, ReadingReport]:
        """Return the table and its report. `load` reads the file's cells, which no caller then keeps."""
        try:
            table, report = self._find_table(load()) or self._read_frame()
            refuse_unknown(list(self.used.roles), list(report.roles), self.absent)
            table, report = choose_samples(table, report, self.repairs, self.used, self.min_samples)
        except Unreadable:
            if hasattr(self, "frame"):
                offer_columns(self.frame, self.log)
            raise
        self.repairs.tell_of_unmet()
        return table, report

    def _find_table(self, grid: Grid) -> tuple[Table, ReadingReport] | None:
        """Set `frame` to the table within the file and return None, or return a triangle of distances."""
        used, log = self.used, self.log
        log.choices.excerpt = excerpt_of(file_texts(grid))  # in case the file is refused before it is marked
        if codes := unmatched_codes(grid, used):
            log.choices.unmatched_codes = codes
            wording = "No cell matches the missing code {codes}."
            log.tell_owner(note("unmatched_codes", wording, codes=quote_list(codes)))
        if matrix := _find_triangle(grid, used, self.limits, log):
            lines = matrix.lines or range(len(grid.rows))
            note_skipped(grid, np.arange(lines.start), "above", log)
            note_skipped(grid, np.arange(lines.stop, len(grid.rows)), "below", log)
            table, report = build_distance_table(matrix, self.sheet, used, log)
            refuse_unknown(list(used.ignore), list(report.roles), [])
            return table, report
        frame, self.used = find_frame(grid, used, log)
        self.frame = replace(
            frame,
            descriptions=frame.descriptions | self.input_file.descriptions,
            meanings=frame.meanings | self.input_file.meanings,
        )
        return None

    def _read_frame(self) -> tuple[Table, ReadingReport]:
        """Return the table that `frame` gives, and its report."""
        log = self.log
        _note_weight(self.frame, log)
        self._make_one_table()
        used = self.used
        if not log.choices.scales:  # a long table with repeats has had its answers scored, to combine them
            score_answers(self.frame, used, log, by_variable=not used.transpose)
        settled = {*used.roles, *used.ignore}
        if self.template:
            settled.update(self.frame.names)
        mark_ticked_boxes(self.frame, settled, log)
        contents = find_contents(self.frame, used.language)
        may_be_matrix = used.kind in (None, "distances") and log.used.get("kind") != "long"
        certain = used.kind == "distances"
        if may_be_matrix and (matrix := find_square(self.frame, contents, self.limits, certain=certain)):
            return build_distance_table(matrix, self.sheet, used, log)

        headers: list[Column] = []
        annotations: list[str] = []
        if used.transpose:
            headers, annotations = self._swap(contents)
            contents = find_contents(self.frame, used.language, annotations)
        else:
            _refuse_too_few(self.frame, self.min_samples)
            # A first file, a pivot, or a sample sheet that names the rows has settled what a sample is.
            if not self.template and not self.sheet and log.used.get("kind") != "long":
                offer_swap(self.frame, contents, self.limits, log)
        substitute_limits(self.frame.grid, used.decimal or ".")
        zeros = read_zeros(self.frame, contents, self.repairs)
        if zeros:  # ticks have become numbers
            contents = find_contents(self.frame, used.language, annotations)
        self._read_missing_values(self.frame)
        mark_rows_read(self.frame.grid, log)
        table, report = self._give_roles(contents, headers)
        table.notices.extend(about_zeros(zeros, table.variables))
        return table, report

    def _make_one_table(self) -> None:
        """Make `frame` a table with a row for each sample or a column for each, whatever the file's shape.

        The owner's repairs are made, tables side by side are joined, a long table is pivoted, and hidden,
        flagged, summary and empty parts are left out.
        """
        log, limits = self.log, self.limits
        if self.input_file.hidden:
            self.frame, self.used, self.absent = apply_hidden(
                self.frame, self.input_file.hidden(), self.used, log
            )
        used = self.used
        in_file = self.frame.names
        self.frame = split_columns(self.frame, self.repairs, used, limits)
        in_file = [*in_file, *self.frame.names]
        self.frame.grid.fix_decimal_marks()
        read_suffixes(self.frame.grid)
        self.frame = drop_flagged_rows(self.frame, log)
        if not self.frame.gct:
            self.frame = join_side_by_side(self.frame, limits, log)
        self.frame = choose_rows(self.frame, self.repairs, used)
        if not self.frame.gct:
            self.frame = pivot_if_long(self.frame, used, limits, self._score_repeats, log)
        self.frame = drop_totals(self.frame, log)
        # In a few new rows, a variable may be missing throughout.
        keep_named = self.min_samples < 2 and not used.transpose
        self.frame, empty = drop_empty_columns(self.frame, log, keep_named=keep_named)
        self.absent += [*empty, *set(in_file).difference(self.frame.names)]
        refuse_unknown(list(used.ignore), self.frame.names, self.absent)

    def _score_repeats(self, frame: Frame) -> None:
        """Score a long table's answers and find its codes for missing values, before repeats are combined."""
        score_answers(frame, self.used, self.log, by_variable=not self.used.transpose)
        self._read_missing_values(frame)

    def _read_missing_values(self, frame: Frame) -> None:
        """Make the codes for missing values missing. A number within a first file's range is no such code."""
        read_missing_values(frame, self.template.ranges_in(frame) if self.template else {}, self.log)

    def _swap(self, contents: Contents) -> tuple[list[Column], list[str]]:
        """Swap `frame`. Return the columns made of its header, and the names of its rows of annotations."""
        used, log = self.used, self.log
        ignored = set(used.ignore)
        if self.template:
            ignored.update(self.template.asked.ignore)
            if used.descriptors is None:
                used = self.used = used.model_copy(
                    update={"descriptors": self.template.used.descriptors or ()}
                )
        self.frame, headers, annotations = transpose(self.frame, contents, ignored, used, log)
        check_shape(self.frame.height, len(self.frame.names), self.limits)
        _refuse_too_few(self.frame, self.min_samples)
        self.frame, self.absent = drop_empty_columns(self.frame, log, keep_named=self.min_samples < 2)
        score_answers(self.frame, used, log, by_variable=True)
        return split_swapped(self.frame, headers, self.repairs, used), annotations

    def _give_roles(self, contents: Contents, headers: list[Column]) -> tuple[Table, ReadingReport]:
        """Give the columns their roles, as in the first file if there is one, and finish the table."""
        frame, used, log, template = self.frame, self.used, self.log, self.template
        roles = used.roles
        if template:
            frame, contents, headers = template.rename_label(frame, contents, headers, log)
            roles = template.assign_roles(frame, contents.measured, [one.name for one in headers], used, log)
            contents = keep_classes(frame, contents, template.classes)
        else:
            contents = set_codes_aside(frame, contents, log)
        asked = used.model_copy(update={"roles": roles})
        score = partial(score_further_columns, reading=used, log=log)
        table, report = build_table(frame, contents, headers, self.sheet, score, asked, self.min_samples, log)
        table.scales.extend(shown_scales(log.choices.scales, frame, report.roles, used))
        table.notices.extend(about_scales(table.scales, table.variables, used))
        return table, replace(
            report, used=used.model_copy(update={"kind": "table"}), places=frame.grid.places()
        )


def _find_triangle(grid: Grid, used: Reading, limits: Limits, log: ReadingLog) -> DistanceMatrix | None:
    """Return the distances of a triangle, or of PHYLIP's form, among the rows that the owner allows."""
    if used.kind not in (None, "distances"):
        return None
    part = chosen_part(grid, used)
    matrix = find_phylip(part, limits) or find_triangle(part, limits, certain=used.kind == "distances")
    if matrix:
        rows = np.intersect1d(part.rows, matrix.lines or part.rows)
        log.choices.excerpt = excerpt_of_table(file_texts(grid), [], rows, None)
    return matrix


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
