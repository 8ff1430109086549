"""Reading a second file like a first: with the first's options, and with its columns' roles by name."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from pydantic import BaseModel

from pca_dashboard.errors import Unreadable, UserError
from pca_dashboard.messages import count, plural, quote_list, quoted
from pca_dashboard.notices import note
from pca_dashboard.reading.arrays import Mask
from pca_dashboard.reading.cells.numbers import evident_decimal
from pca_dashboard.reading.cells.spelling import match_names
from pca_dashboard.reading.percent_units import PercentUnits
from pca_dashboard.reading.preview import RawPreview
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.renamed_label import FirstLabel, rename_column
from pca_dashboard.reading.repairs.split_columns import MOST_PARTS
from pca_dashboard.reading.repairs.wanted import INHERITED_REPAIRS
from pca_dashboard.reading.roles.column_types import Column, Contents, take_columns
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import AnswerScale, Reading, ReadingReport, Role, Table

# The options that a second file takes from the first only if its variables are found with them.
_LAYOUT = {"separator", "skip", "header", "first_row"}
# The options that a second file always takes from the first.
_HABITS = {
    "language",
    "transpose",
    "missing_codes",
    "hidden",
    "side_by_side",
    "totals",
    "spellings",
    "repeats",
    "absent",
    "gaps",
    "far_values",
    "answered",
}
# The answers to these questions are about one file's cells, so a second file is asked anew.
_ASKED_ANEW = {"second_table", "formulas", "percentages", "label_column", *INHERITED_REPAIRS}
_LISTED = 6  # the number of ignored columns that the owner's note names
_READ_AGAIN = (
    "The first file was read by an earlier version: if both are written alike, upload it anew and use that."
)


class Template(BaseModel):
    """What is kept of a first file, in order to read a second one like it.

    Whoever uploads the second file may be only a viewer of the first, so nothing here is displayed.
    """

    asked: Reading
    used: Reading
    roles: dict[str, Role]  # the roles of the columns that the first file shows
    last_column: str | None  # if the first file has no header, its last column, such as "V12"
    scales: tuple[AnswerScale, ...] = ()  # a few new rows are too few to reveal their answer scales
    first_scale: PercentUnits = PercentUnits()  # stored templates have this key, so it keeps its name
    label: FirstLabel | None = None
    has_earlier_rules: bool = False
    classes: tuple[str, ...] = ()  # the groups that hold levels, and not a measured outcome
    ranges: dict[str, tuple[float, float]] = {}  # each variable's lowest and highest value

    @classmethod
    def of(cls, asked: Reading, table: Table, report: ReadingReport) -> Self:
        """Return the template of a table that was read with the options `asked`."""
        if table.is_distances:
            raise UserError("A distance matrix has no variables to match, so no file can be read like it.")
        numbered = [name for name in report.roles if re.fullmatch(r"V\d+", name)]
        shown: dict[str, Role] = {name: role for name, role in report.roles.items() if role != "ignored"}
        lows, highs = (reduce(table.values).tolist() for reduce in (np.fmin.reduce, np.fmax.reduce))
        ends = zip(table.variables, lows, highs, strict=True)
        return cls(
            asked=asked,
            used=report.used,
            roles=shown,
            first_scale=PercentUnits.of(table, report.used),
            label=FirstLabel.of(asked, table, report),
            has_earlier_rules=table.has_earlier_rules,
            last_column=numbered[-1] if numbered and not table.has_header else None,
            scales=tuple(table.scales),
            classes=tuple(str(name) for name, levels in table.groups.items() if levels.dtype != float),
            ranges={name: (low, high) for name, low, high in ends if low <= high},  # an empty one has none
        )

    def readings(self, overrides: Mapping[str, Any]) -> list[Reading]:
        """Return the readings to try in turn, until one is found under which the variables match."""
        shared = self.asked.model_dump(include=_HABITS)
        shared["kind"] = self.used.kind
        shared["far_codes"] = self.used.far_codes  # a few new rows are too few to reveal them
        shared["answered"] = [topic for topic in self.asked.answered if topic not in _ASKED_ANEW]
        layouts = [
            self.asked.model_dump(include=_LAYOUT),
            # The second file may have been saved in another way.
            {},
            # It may have too few rows to show its own layout.
            self.used.model_dump(include=_LAYOUT),
            # It may be the other way round. That is not tried without a header, since a file that lacks
            # columns could then fit by its number of rows.
            {"transpose": not self.asked.transpose and not self.last_column},
            # It may be an ordinary table, although the first file is a long one.
            {"kind": "table"},
        ]
        found = [Reading.model_validate({**shared, **one, **overrides}) for one in layouts]
        return [reading for at, reading in enumerate(found) if reading not in found[:at]]

    def complete(self, reading: Reading, own: RawPreview) -> Reading:
        """Return the reading, with the first file's choice wherever the second file's content is no guide.

        `own` is the preview of the second file.
        """
        first, second = self.used, own.used
        both_legacy = not any((one.encoding or "utf").startswith("utf") for one in (first, second))
        same_dialect = first.separator == second.separator or (first.decimal == "," != second.separator)
        inherited = {
            "encoding": both_legacy,
            "decimal": same_dialect and not evident_decimal(own.rows),
            "sheet": first.sheet in own.sheets,
        }
        if reading.kind == "long":
            cells = [cell for row in own.rows for cell in row]
            # The columns that a split makes are not among the file's own cells.
            for name, character in first.split.items():
                cells += [part.strip() for part in name.split(character)]
                cells += [f"{name} {at}" for at in range(1, MOST_PARTS + 1)]
            parts = {
                "sample_columns": first.sample_columns,
                "variable_columns": first.variable_columns,
                "value_columns": first.value_columns,
            }
            inherited |= {part: len(match_names(names, cells)) == len(names) for part, names in parts.items()}
        open_choices = {name for name, fits in inherited.items() if fits and not getattr(reading, name)}
        return reading.model_copy(
            update=first.model_dump(include=open_choices) | {"scales": reading.scales + self.scales}
        )

    def ranges_in(self, frame: Frame) -> dict[str, tuple[float, float]]:
        """Return the first file's lowest and highest value of each variable, by its name in the second."""
        return {own: self.ranges[name] for name, own in match_names(self.ranges, frame.names).items()}

    def rename_label(
        self, frame: Frame, contents: Contents, headers: list[Column], log: ReadingLog
    ) -> tuple[Frame, Contents, list[Column]]:
        """Give the column of the samples' names the first file's heading, by which roles and views know it.

        Return the frame, the contents and the header columns, unchanged if no column needs renaming.
        """
        header_names = [column.name for column in headers]
        matched = self._matched(frame, contents.measured, header_names)
        if not self.label or match_names([self.label.heading], [*header_names, *frame.names]):
            return frame, contents, headers
        columns = [*headers, *contents.others.values()]
        # A first column of numbers may hold ids, under a heading that the reader does not know.
        if contents.measured[0]:
            columns.append(replace(take_columns(frame, contents, np.array([0]))[0], leading=True))
        taken = {*matched, *log.asked.roles, *log.asked.ignore}
        if not (found := self.label.find([one for one in columns if one.name not in taken], log)):
            return frame, contents, headers
        # This note is private, since the column may come to be ignored.
        log.tell_owner(
            note(
                "label_renamed",
                "The samples are named by {column}, which takes the first file's heading {heading}.",
                column=quoted(found.name),
                heading=quoted(self.label.heading),
            )
        )
        return rename_column(found.name, self.label.heading, frame, contents, headers)

    def assign_roles(
        self, frame: Frame, measured: Mask, headers: list[str], reading: Reading, log: ReadingLog
    ) -> dict[str, Role]:
        """Return a role for every column: the owner's choice, its namesake's role, or else "ignored".

        Raise `Unreadable` if the file has none of the columns that the first file analyses.
        """
        names = [*headers, *frame.names]
        found = self._matched(frame, measured, headers)
        if self._analysed not in [*found.values(), *reading.roles.values()]:
            refusal = self._mismatch(frame, measured)
            raise Unreadable(f"{refusal} {_READ_AGAIN}" if self.has_earlier_rules else refusal)
        if reading.transpose != self.asked.transpose:
            if reading.transpose:
                wording = "Unlike the first file, this one was read with its samples in columns."
            else:
                wording = "Unlike the first file, this one was read with its samples in rows."
            log.share(note("swapped_unlike_first", wording))
        if others := [name for name in names if name not in found and name not in reading.roles]:
            wording = plural(
                len(others),
                "{count} column that the first file does not show was ignored.",
                "{count:,} columns that the first file does not show were ignored.",
            )
            log.share(note("unmatched_columns", wording, count=len(others)))
            wording = "Ignored, as the first file does not show them: {columns}."
            log.tell_owner(note("unmatched_columns_listed", wording, columns=quote_list(others, _LISTED)))
        return {name: found.get(name, "ignored") for name in names} | reading.roles

    @property
    def _analysed(self) -> Role:
        """The role of the columns that are analysed: "variable", or "group" for a table of categories."""
        return "variable" if "variable" in self.roles.values() else "group"

    @property
    def _variables(self) -> list[str]:
        """The names of the first file's analysed columns."""
        return [name for name, role in self.roles.items() if role == self._analysed]

    def _matched(self, frame: Frame, measured: Mask, headers: list[str]) -> dict[str, Role]:
        """Return the first file's role for each of the second file's columns that has a counterpart there."""
        matches = match_names(self.roles, [*headers, *frame.names])
        if self.last_column and not any(frame.typed) and frame.names[-1:] != [self.last_column]:
            # Other columns stand around the numbers, so V3 here need not be V3 there.
            numeric = [name for name, is_measured in zip(frame.names, measured, strict=True) if is_measured]
            matches = {name: match for name, match in matches.items() if match in headers}
            if len(numeric) == len(self._variables):
                matches |= dict(zip(self._variables, numeric, strict=True))
        return {match: self.roles[name] for name, match in matches.items()}

    def _mismatch(self, frame: Frame, measured: Mask) -> str:
        """Return the refusal for a second file that has none of the first file's variables."""
        if self.last_column:
            return (
                "The first file has no header, so columns match by position; but it has "
                f"{count(len(self._variables), 'variable')}, and this one has {measured.sum():,}."
            )
        return (
            f"None of its columns ({quote_list(frame.names)}) is a variable of the first file "
            f"({quote_list(self._variables)}). Give it the same header."
        )
