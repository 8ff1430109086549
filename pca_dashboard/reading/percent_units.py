"""Making a second table's numbers comparable with a first's.

Percentages are converted to the first table's percent units, in which 12% is either 12 or 0.12. If the first
table was read under earlier rules, values that are far from its own get a warning.
"""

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

_SAMPLED_CELLS = 2_000_000  # about this many cells are looked at to tell how large the variables' values are
# New values were probably read differently if their median is this many times larger than all the first
# file's values, or this many times smaller, as when a workbook's 12% was once stored as 0.12. Values come
# close to 0 by chance, so the smaller side needs the greater factor.
_TIMES_LARGER = 2
_TIMES_SMALLER = 10


class PercentUnits(BaseModel):
    """The percent units and typical sizes of a first table's variables, without any ignored column."""

    sizes: dict[str, float] = {}  # each variable's typical size, or 0 if it has only zeros and missing values
    percent_units: dict[str, float] = {}
    has_header: bool = True
    # Earlier rules stored a workbook's 12% as 0.12, and did not record that it had a % sign.
    is_earlier_workbook: bool = False

    @classmethod
    def of(cls, table: Table, used: Reading) -> Self:
        """Describe a table that was read with the options `used`."""
        return cls(
            sizes=dict(zip(table.variables, _sizes(table).tolist(), strict=True)),
            percent_units=table.percent_units,
            has_header=table.has_header,
            is_earlier_workbook=table.has_earlier_rules and bool(used.sheet) and not used.separator,
        )

    def apply(self, table: Table, reading: Reading) -> Table:
        """Return a second table with its percentages in the first one's percent units.

        The table is returned as it is if its owner chose its percent units. Where only one of the two tables
        has % signs, the other's percent units are guessed from the size of its numbers.
        """
        if reading.percentages not in (None, "match") or not (self.percent_units or table.percent_units):
            return table
        factors = np.ones(len(table.variables))
        units = dict(table.percent_units)
        sizes = _sizes(table)
        changed, guessed = [], []
        for name, at in _places(list(self.sizes), self.has_header, table).items():
            own_name = table.variables[at]
            first, own = self.percent_units.get(name), units.get(own_name)
            is_certain = bool(own and (first or self.is_earlier_workbook))
            if own and not first:
                first = self._units_without_signs(name, points=sizes[at] / own)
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

    def _units_without_signs(self, name: str, points: float) -> float:
        """Return the percent units of a variable that has no % signs in the first table.

        `points` is the typical size of its percentages in the second table, with 12% as 12.
        """
        size = self.sizes[name]
        if self.is_earlier_workbook:
            return FRACTIONS if size <= LARGEST_FRACTION else POINTS
        return FRACTIONS if size and are_fractions(size, points) else POINTS


def about_guessed_percent_units(names: list[str]) -> Notice:
    """Return the check which says that these variables were converted by their numbers' size alone."""
    return check(
        "percent_units_guessed",
        "Only one of the two files writes {variables} with a % sign, and the other's numbers are far "
        "smaller. They were put on the first file's scale, with 0.12 taken for 12%.",
        variables=quote_list(names),
    )


def percent_units_questions(table: Table, reading: Reading) -> list[Notice]:
    """Return the question that offers to undo a guessed conversion, or none if there is no doubt."""
    if not table.rescaled or reading.percentages:
        return []
    doubt = replace(
        about_guessed_percent_units(table.rescaled), category="question", keep={"percentages": "match"}
    )
    return [doubt.with_reading("Take the numbers as written", percentages="points")]


def about_earlier_rules(first: Table, second: Table) -> Notice | None:
    """Return a check if earlier rules read the first table and the second's values are far from its own."""
    if not first.has_earlier_rules:
        return None
    places = _places(first.variables, first.has_header, second)
    ours = pd.DataFrame(np.abs(_sampled(first)), columns=first.variables)[list(places)]
    theirs = pd.DataFrame(np.abs(_sampled(second)[:, list(places.values())]), columns=list(places))
    ours = ours.where(ours > 0)
    median = theirs.where(theirs > 0).median()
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
    """Return the position in `table` of each of a first table's variables that it has."""
    if not has_header and not table.has_header and len(names) == len(table.variables):
        return {name: at for at, name in enumerate(names)}
    place = {name: at for at, name in enumerate(table.variables)}
    return {name: place[match] for name, match in match_names(names, table.variables).items()}


def _sampled(table: Table) -> Floats:
    """Return evenly spaced rows of the table's values."""
    return table.values[:: table.values.size // _SAMPLED_CELLS + 1]


def _sizes(table: Table) -> Floats:
    """Return each variable's typical size, or 0 if it has only zeros and missing values."""
    return np.nan_to_num(typical_size(_sampled(table)))
