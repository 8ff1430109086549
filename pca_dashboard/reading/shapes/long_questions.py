"""The questions about a long table: whether it is one, and which part each of its columns has."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from pca_dashboard.errors import TooLarge
from pca_dashboard.limits import Limits
from pca_dashboard.messages import plural, quote_list, quoted
from pca_dashboard.notices import Notice, question
from pca_dashboard.reading.decision import Evidence, Proposal, Weight, decide
from pca_dashboard.reading.formats.refusals import check_shape
from pca_dashboard.reading.formats.sparseness import is_nearly_empty
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.shapes.breakdown import Total
from pca_dashboard.reading.shapes.dimensions import CROSSED, Dimensions
from pca_dashboard.reading.shapes.long_columns import LongColumns, other_values
from pca_dashboard.reading.shapes.long_evidence import FEWEST_SAMPLES, OF_BLOCKS


class LongLayout:
    """The columns of one long table by their parts, and the questions that can be asked about them."""

    def __init__(self, dimensions: Dimensions, found: LongColumns, limits: Limits) -> None:
        self.dimensions = dimensions
        self.found = found
        self.limits = limits

    def names(self, places: Iterable[int]) -> list[str]:
        """Return the names of these columns."""
        return [self.dimensions.frame.names[at] for at in places]

    def quoted_parts(self) -> dict[str, str]:
        """Return the quoted columns of each part, as the values of a notice."""
        parts = {
            "samples": self.found.samples,
            "variables": self.found.variables,
            "values": self.found.values,
        }
        return {part: quote_list(self.names(places)) for part, places in parts.items()}

    def fits(self, parts: LongColumns) -> bool:
        """Return True if a pivot by these columns would be neither too small nor too large to be read."""
        keys, frame = self.dimensions.keys, self.dimensions.frame
        is_named = np.any([keys.filled(at) >= 0 for at in parts.samples], axis=0)
        height = len(np.unique(keys.combined(*parts.samples)[is_named]))
        n_variables = keys.count(*parts.variables)
        if height < FEWEST_SAMPLES or keys.count(*parts.samples, *parts.variables) < CROSSED * n_variables:
            return False
        width = n_variables * len(parts.values)
        try:
            check_shape(height, width + len(frame.names) - len(parts.values), self.limits)
        except TooLarge:
            return False
        return not is_nearly_empty(height * width, frame.height * len(parts.values))

    def about_kind(self, proposals: list[Proposal[dict[str, Any]]], in_force: bool) -> Notice:
        """Return the question whether the table is long. The proposal holds the options that it needs."""
        if in_force:
            wording = (
                "The table is pivoted, with {samples} as samples, {variables} as variables and {values} as "
                "values. Is each row a sample?"
            )
            doubt = question("may_not_be_long", wording, **self.quoted_parts())
            return doubt.with_reading("Do not pivot it", kind="table")
        if proposals[0].reason in OF_BLOCKS:
            return self._about_blocks().with_reading(
                "Put them side by side", kind="long", **proposals[0].change
            )
        wording = (
            "Each row is read as a sample. Is this a long table, with {samples} as samples, {variables} as "
            "variables and {values} as values?"
        )
        return question("may_be_long", wording, **self.quoted_parts()).with_reading("Pivot it", kind="long")

    def _about_blocks(self) -> Notice:
        """Return the question whether blocks of rows hold different quantities."""
        keys = self.dimensions.keys
        return question(
            "stacked_blocks",
            "Each row is read as a sample, but each {samples} has a row for {levels}. Are these different "
            "quantities, which need columns of their own?",
            samples=self.quoted_parts()["samples"],
            levels=quote_list(keys.levels(self.found.variables[0]).to_pylist()),
        )

    def about_totals(self, proposals: list[Proposal[Total]], _in_force: bool) -> Notice:
        """Return the question whether the totals of the breakdowns are all that is wanted."""
        totals = [proposal.change for proposal in proposals]
        places = [total.column for total in totals]
        wording = plural(
            len(totals),
            "Only the rows with {levels} in {columns} are read, since that seems to cover the others. Do you "
            "want the others too?",
            "Only the rows with {levels} in {columns} are read, since those seem to cover the others. Do you "
            "want the others too?",
        )
        levels = [self.dimensions.keys.levels(total.column)[total.level].as_py() for total in totals]
        doubt = question(
            "breakdown_total", wording, levels=quote_list(levels), columns=quote_list(self.names(places))
        )
        return self._offer(doubt, "Read them all", self._kept_apart(places) or self.found.moved(*places))

    def ask_about_parts(self, log: ReadingLog) -> None:
        """Ask about the columns whose part the owner has not chosen, where another part is as likely."""
        found = self.found
        if found.exchangeable and self.fits(found.moved(*found.exchangeable)):
            proposal = Proposal(None, [Evidence("look_alike", Weight.SIGN)], "variables")
            decide("kind", [proposal], self._about_exchange, log)
        for at in found.either_way:
            if self.fits(found.moved(at)):
                log.ask(f"breakdown by {self.names([at])[0]}", self._about_either_way(at))
        if found.averaged and not log.asked.repeats and (parts := self._kept_apart(found.averaged)):
            wording = "Rows that differ in {columns} are averaged. Should they be kept apart?"
            doubt = question("unlike_averaged", wording, columns=quote_list(self.names(found.averaged)))
            log.ask("breakdown averaged", self._offer(doubt, "Keep them apart", parts))
        if not log.asked.value_columns and (others := other_values(self.dimensions, found)):
            values = tuple(sorted([*found.values, *others]))
            if self.fits(replace(found, values=values)):
                wording = "The values are those of {values}, and not of {columns}. Should those be read too?"
                columns = quote_list(self.names(others))
                doubt = question(
                    "other_values", wording, values=self.quoted_parts()["values"], columns=columns
                )
                log.ask(
                    "kind of values", doubt.with_reading("Read them too", value_columns=self.names(values))
                )

    def _about_exchange(self, _proposals: list[Proposal[None]], _in_force: bool) -> Notice:
        """Return the question whether the samples and the variables were mistaken for each other."""
        sample, variable = map(quoted, self.names(self.found.exchangeable))
        wording = "{sample} names the samples, and {variable} the variables. Is it the other way round?"
        doubt = question("parts_exchanged", wording, sample=sample, variable=variable)
        return self._offer(doubt, "Exchange them", self.found.moved(*self.found.exchangeable))

    def _about_either_way(self, at: int) -> Notice:
        """Return the question whether a further dimension should have the other part."""
        if at in self.found.samples:
            wording = "{levels} in {column} are read as separate samples. Are they separate variables?"
            label = "Make them variables"
        else:
            wording = "{levels} in {column} are read as separate variables. Are they separate samples?"
            label = "Make them samples"
        levels = quote_list(self.dimensions.keys.levels(at).to_pylist())
        doubt = question("further_dimension", wording, levels=levels, column=quoted(self.names([at])[0]))
        return self._offer(doubt, label, self.found.moved(at))

    def _kept_apart(self, places: Iterable[int]) -> LongColumns | None:
        """Return the parts with these dimensions in one of them, or None if neither has room for them.

        Times name samples, and so do columns whose texts must not become the names of variables.
        """
        places = list(places)
        as_samples = replace(self.found, samples=tuple(sorted([*self.found.samples, *places])))
        ways = [self.found.moved(*places), as_samples]
        if any(self.dimensions.is_time(at) or self.dimensions.hidden[at] for at in places):
            ways = [as_samples]
        return next(filter(self.fits, ways), None)

    def _offer(self, doubt: Notice, label: str, parts: LongColumns) -> Notice:
        """Return the question with a button that has the samples and variables named by these columns."""
        return doubt.with_reading(
            label, sample_columns=self.names(parts.samples), variable_columns=self.names(parts.variables)
        )
