"""Putting a second table's numbers on the scale of a first."""

from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd
from pydantic import BaseModel

from pca_dashboard.messages import quote_list
from pca_dashboard.notices import Notice, check, note
from pca_dashboard.reading.arrays import Floats
from pca_dashboard.reading.cells.spelling import match_names
from pca_dashboard.reading.roles.percentages import (
    FRACTIONS,
    LARGEST_FRACTION,
    POINTS,
    are_fractions,
    typical_size,
)
from pca_dashboard.table import Reading, Table

_SAMPLED_CELLS = 2_000_000  # of a table, to tell how large its variables' values are
# How far beyond all of a variable's values the median of new ones lies if it is on another scale. Values
# come close to 0 by chance, so the smaller side needs more.
_TIMES_LARGER, _TIMES_SMALLER = 2, 10


class PercentUnits(BaseModel):
    """How large a table's variables are, and which of them hold percentages. It knows no ignored column."""

    sizes: dict[str, float] = {}  # 0 for a variable that has no other value
    percent_units: dict[str, float] = {}
    has_header: bool = True
    is_earlier_workbook: bool = False  # earlier rules stored its 12% as 0.12, and did not record the sign

    @classmethod
    def of(cls, table: Table, used: Reading) -> Self:
        return cls(
            sizes=dict(zip(table.variables, _sizes(table).tolist(), strict=True)),
            percent_units=table.percent_units,
            has_header=table.has_header,
            is_earlier_workbook=table.has_earlier_rules and bool(used.sheet) and not used.separator,
        )

    def apply(self, table: Table, reading: Reading) -> Table:
        """Return the table with its percentages in the first one's units, unless its owner chose a unit."""
        if reading.percentages not in (None, "match") or not (self.percent_units or table.percent_units):
            return table
        factors, units = np.ones(len(table.variables)), dict(table.percent_units)
        sizes, changed, guessed = _sizes(table), [], []
        for name, at in _places(list(self.sizes), self.has_header, table).items():
            own_name = table.variables[at]
            first, own = self.percent_units.get(name), units.get(own_name)
            is_certain = bool(own and (first or self.is_earlier_workbook))
            if own and not first:
                first = self._unit_of_plain(name, points=sizes[at] / own)
            elif first and not own:
                own = (
                    FRACTIONS if sizes[at] and are_fractions(sizes[at], self.sizes[name] / first) else POINTS
                )
            if first and own and first != own:
                factors[at], units[own_name] = first / own, first
                changed.append(own_name)
                if not is_certain:
                    guessed.append(own_name)
        if not changed:
            return table
        converted = note(
            "percent_units_converted",
            "Converted between 12% as 12 and as 0.12, to match the first file: {variables}.",
            variables=quote_list(changed),
        )
        return replace(
            table,
            values=table.values * factors,
            percent_units=units,
            rescaled=list(dict.fromkeys(table.rescaled + guessed)),
            notices=[*table.notices, converted],
        )

    def _unit_of_plain(self, name: str, points: float) -> float:
        """Return the unit of a variable without % signs, given the size of the second table's percentages."""
        size = self.sizes[name]
        if self.is_earlier_workbook:
            return FRACTIONS if size <= LARGEST_FRACTION else POINTS
        return FRACTIONS if size and are_fractions(size, points) else POINTS


def about_rescaled(names: list[str]) -> Notice:
    return check(
        "percent_units_guessed",
        "Only one of the two files writes {variables} with a % sign, and the other's numbers are far "
        "smaller. They were put on the first file's scale, with 0.12 taken for 12%.",
        variables=quote_list(names),
    )


def rescaling_questions(table: Table, reading: Reading) -> list[Notice]:
    """Return the question that offers to undo a conversion which rests on the numbers' size alone."""
    if not table.rescaled or reading.percentages:
        return []
    doubt = replace(about_rescaled(table.rescaled), category="question", keep={"percentages": "match"})
    return [doubt.with_reading("Take the numbers as written", percentages="points")]


def about_earlier_rules(first: Table, second: Table) -> Notice | None:
    """Return a warning if the second table is far off the scale of a first that earlier rules have read."""
    if not first.has_earlier_rules:
        return None
    places = _places(first.variables, first.has_header, second)
    ours = pd.DataFrame(np.abs(_sampled(first)), columns=first.variables)[list(places)]
    theirs = pd.DataFrame(np.abs(_sampled(second)[:, list(places.values())]), columns=list(places))
    ours, median = ours.where(ours > 0), theirs.where(theirs > 0).median()
    is_off = (median > _TIMES_LARGER * ours.max()) | (median < ours.min() / _TIMES_SMALLER)
    if not is_off.any():
        return None
    return check(
        "earlier_rules",
        "The new rows are far from the first file's scale in {variables}. That file was read by an earlier "
        "version, which read some numbers differently, so its owner should read it again before they are "
        "compared.",
        variables=quote_list(list(median.index[is_off])),
    )


def _places(names: list[str], has_header: bool, table: Table) -> dict[str, int]:
    """Return where each of a first table's variables is among those of `table`, if it is there."""
    if not has_header and not table.has_header and len(names) == len(table.variables):
        return {name: at for at, name in enumerate(names)}
    place = {name: at for at, name in enumerate(table.variables)}
    return {name: place[match] for name, match in match_names(names, table.variables).items()}


def _sampled(table: Table) -> Floats:
    return table.values[:: table.values.size // _SAMPLED_CELLS + 1]


def _sizes(table: Table) -> Floats:
    return np.nan_to_num(typical_size(_sampled(table)))
