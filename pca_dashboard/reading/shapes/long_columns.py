"""Choosing which columns of a long table name the samples, which the variables, and which hold values."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import quoted
from pca_dashboard.reading.cells.keys import first_rows
from pca_dashboard.reading.cells.spelling import match_names
from pca_dashboard.reading.decision import Proposal
from pca_dashboard.reading.roles.assign_roles import refuse_unknown
from pca_dashboard.reading.shapes.breakdown import Total, propose_total
from pca_dashboard.reading.shapes.dimensions import CROSSED, Dimensions
from pca_dashboard.reading.shapes.glance import OTHER_SIZE, row_sizes
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import Reading

# The points by which a dimension is more likely than another to name the variables. One that has a total is
# more likely a breakdown, but only where two others remain for the samples and the variables.
_POINTS = {
    "called_variable": 8,
    "differs_most_in_size": 2,  # as iron and pH do, more than two wells
    "nearest_the_values": 1,
    "numbered": -1,  # its levels differ only in a number, as ids such as CORE_001 do
    "called_sample": -1,
    "most_levels": -2,
    "has_total": -2,
}
_CLOSE_POINTS = 2  # with no greater lead than this, the samples and the variables could be exchanged
_TIMES_THE_SPREAD = 2  # a dimension differs most in size if its levels spread this many times as far
_TIMES_CHANCE = 2  # means of a few values vary by chance, so their variance must be this much greater
_FEW_LEVELS = 4  # a dimension with a total and no more levels, such as sex, leaves the samples to the others


@dataclass(frozen=True)
class LongColumns:
    """The positions of a long table's columns, by their parts. Several columns may share any part."""

    samples: tuple[int, ...]
    variables: tuple[int, ...]
    values: tuple[int, ...]
    totals: list[Proposal[Total]] = field(default_factory=list)  # of the dimensions that are in no part
    averaged: tuple[int, ...] = ()  # the dimensions that are in no part, and have no total
    either_way: tuple[int, ...] = ()  # the dimensions that could as well name the samples as the variables
    exchangeable: tuple[int, ...] = ()  # a sample's and a variable's dimension that could be mistaken

    @property
    def key(self) -> tuple[int, ...]:
        """The columns that tell the values apart."""
        return (*self.samples, *self.variables, *(total.change.column for total in self.totals))

    def moved(self, *places: int) -> "LongColumns":
        """Return the parts with these columns among the variables' or, if they are there, the samples'."""
        samples = {*self.samples}.difference(places) | {*self.variables}.intersection(places)
        return LongColumns(tuple(sorted(samples)), tuple(sorted({*self.variables} ^ {*places})), self.values)


def chosen_columns(frame: Frame, reading: Reading) -> LongColumns:
    """Return the columns that the owner chose. Raise `Unreadable` if one is unknown or has two parts."""
    parts = (reading.sample_columns, reading.variable_columns, reading.value_columns)
    asked = [name for names in parts for name in dict.fromkeys(names) if name]
    found = match_names(asked, frame.names)
    refuse_unknown(asked, frame.names, list(found))
    own = [found[name] for name in asked]
    if twice := [name for name in own if own.count(name) > 1]:
        raise Unreadable(
            f"{quoted(twice[0])} is chosen twice. Choose it for only one of the samples, the variables and "
            "the values."
        )
    samples, variables, values = (
        tuple(frame.names.index(found[name]) for name in dict.fromkeys(names) if name) for names in parts
    )
    return LongColumns(samples, variables, values)


def find_long_columns(dimensions: Dimensions, chosen: LongColumns, *, certain: bool) -> LongColumns:
    """Return the `chosen` columns and the likeliest for the other parts. A part for which none fits is empty.

    `certain` means that the owner says the table is long, so any column is better than none.
    """
    given = [*chosen.samples, *chosen.variables]
    values = chosen.values or _main_value(dimensions, given, certain=certain)
    if not values:
        return chosen
    dimensions.find(values)
    found = _Placer(dimensions, replace(chosen, values=values)).place(dimensions.telling_apart(given))
    if certain:
        found = _with_any_columns(dimensions, found)
    if chosen.values or dimensions.called.say_long or not (found.samples and found.variables):
        return found
    return replace(found, values=tuple(sorted({*values, *other_values(dimensions, found)})))


def _main_value(dimensions: Dimensions, taken: list[int], *, certain: bool) -> tuple[int, ...]:
    """Return the likeliest column of values, or none.

    It has the most different texts, or is the last. Numbers that each occur equally often are rather ids.
    """

    def rank(at: int) -> tuple[bool, int]:
        sizes = np.bincount(dimensions.glance.keys.combined(at))
        return not 1 < sizes.min() == sizes.max(), len(sizes)

    called = dimensions.called
    measured = dimensions.measured & ~dimensions.hidden
    likeliest = [called.value & measured, called.value & called.say_long, measured & ~dimensions.glance.codes]
    for mask in likeliest:
        if free := [at for at in np.flatnonzero(mask).tolist() if at not in taken]:
            return (max(reversed(free), key=rank),)
    if not certain:
        return ()
    return tuple(at for at in np.flatnonzero(~dimensions.hidden).tolist() if at not in taken)[-1:]


def other_values(dimensions: Dimensions, found: LongColumns) -> list[int]:
    """Return the measurements in no part that differ both within a sample and within a variable."""
    free = dimensions.measured & ~dimensions.hidden
    free[[*found.key, *found.averaged, *found.values]] = False
    places = np.flatnonzero(free)
    if dimensions.keys.count(*found.samples) == dimensions.frame.height:  # nothing can differ within a sample
        return list(places.tolist())
    values = dimensions.frame.grid.values[:, places]
    varies = np.ones(len(places), bool)
    for part in (found.samples, found.variables):
        codes = dimensions.keys.combined(*part)
        varies &= (np.abs(values - values[first_rows(codes)[codes]]) > 0).any(axis=0)
    # A year in which only one variable was measured is a column of values all the same.
    return list(places[varies | dimensions.called.period[places]].tolist())


def _with_any_columns(dimensions: Dimensions, found: LongColumns) -> LongColumns:
    """Return the parts with a free column for an empty one, as in a few rows that are all of one sample."""
    taken = {*found.key, *found.values}
    can_name = (dimensions.glance.is_whole | dimensions.called.variable) & ~dimensions.called.detail
    free = [at for at in np.flatnonzero(can_name).tolist() if at not in taken]
    free.sort(key=lambda at: bool(dimensions.measured[at]))
    called = dimensions.called.variable
    if not found.variables and (shown := [at for at in free if not dimensions.hidden[at]]):
        # Without a telling heading, the first free column is left for the samples.
        unnamed = shown[0] if found.samples else shown[:2][-1]
        found = replace(found, variables=(next((at for at in shown if called[at]), unnamed),))
    if not found.samples:
        found = replace(found, samples=tuple(at for at in free if at not in found.variables)[:1])
    return replace(found, averaged=tuple(at for at in found.averaged if at not in found.key))


class _Placer:
    """The choice of a part for each dimension that the owner has not placed."""

    def __init__(self, dimensions: Dimensions, chosen: LongColumns) -> None:
        self.dimensions = dimensions
        self.count = dimensions.keys.count
        self.chosen = chosen
        measured = np.flatnonzero(dimensions.measured & dimensions.called.period).tolist()
        self.sizes = pd.Series(row_sizes(dimensions.frame, measured or list(chosen.values)))

    def place(self, free: list[int]) -> LongColumns:
        """Return the chosen parts with the `free` dimensions placed among them."""
        dimensions, chosen = self.dimensions, self.chosen
        times = [at for at in free if dimensions.is_time(at) and not dimensions.names_variables(at)]
        points = self._points(self._contenders(free, times))
        ranked = sorted(points, key=lambda at: (-points[at], self.count(at)))
        variables = chosen.variables or tuple(at for at in ranked if not dimensions.hidden[at])[:1]
        samples = chosen.samples or self._main_sample([at for at in ranked if at not in variables], times)
        found = LongColumns(samples, variables, chosen.values)
        if not variables:
            return found
        if not chosen.samples and not chosen.variables and samples:
            is_close = points[variables[0]] - points[samples[0]] <= _CLOSE_POINTS
            if is_close and not dimensions.hidden[samples[0]]:
                found = replace(found, exchangeable=(*samples, *variables))
        further = [at for at in free if at not in found.key]
        for at in sorted(further, key=lambda at: at not in times):
            others = [other for other in further if other != at]
            found = self._with_further(found, at, others, is_time=at in times)
        if not chosen.samples:
            found = replace(found, samples=tuple(sorted(found.samples)))
        if not chosen.variables:
            found = replace(found, variables=tuple(sorted(found.variables)))
        return found

    def _contenders(self, free: list[int], times: list[int]) -> list[int]:
        """Return the dimensions that may name the variables. Years do so only for want of another."""
        timeless = [at for at in free if at not in times]
        open_parts = [not self.chosen.samples, not self.chosen.variables].count(True)
        if len(timeless) >= open_parts:
            return timeless
        if timeless and (len(times) > 1 or any(map(self.dimensions.is_date, times))):
            return timeless
        return free

    def _main_sample(self, ranked: list[int], times: list[int]) -> tuple[int, ...]:
        """Return the dimension that is least like the variables', or none if the dates are the samples."""
        total = self.dimensions.named_total
        unbroken = [at for at in ranked if self.count(at) > _FEW_LEVELS or total(at) is None]
        return tuple(unbroken[-1:] if unbroken or times else ranked[-1:])

    def _with_further(self, found: LongColumns, at: int, others: list[int], *, is_time: bool) -> LongColumns:
        """Return the parts with a further dimension placed. `others` are the other further dimensions."""
        dimensions, chosen = self.dimensions, self.chosen
        is_shown = not dimensions.hidden[at]
        if dimensions.names_variables(at) and is_shown and not chosen.variables:
            return replace(found, variables=(*found.variables, at))
        rest = [*found.samples, *others]
        if not is_time and (total := propose_total(dimensions, at, rest, found.variables, found.values[0])):
            return replace(found, totals=[*found.totals, total])
        with_samples = self.count(*found.samples, at)
        is_crossed = self.count(*found.samples, *found.variables, at) >= CROSSED * with_samples
        for_samples = not chosen.samples and is_crossed
        for_variables = not chosen.variables and is_shown and not is_time and not dimensions.measured[at]
        if for_samples and for_variables:
            for_variables = not dimensions.is_called(at, dimensions.called.sample)
        if for_samples and for_variables:
            found = replace(found, either_way=(*found.either_way, at))
            for_samples = np.ptp(self._level_sizes(at)) < OTHER_SIZE
        if for_samples:
            return replace(found, samples=(*found.samples, at))
        if for_variables and (chosen.samples or is_crossed):
            return replace(found, variables=(*found.variables, at))
        return replace(found, averaged=(*found.averaged, at))

    def _level_sizes(self, at: int) -> "pd.Series[float]":
        """Return the common logarithm of the typical value at each level of a dimension."""
        return self.sizes.groupby(self.dimensions.keys.filled(at)).mean().fillna(self.sizes.mean()).fillna(0)

    def _spread(self, at: int) -> float:
        """Return the standard deviation of the levels' sizes, or 0 if chance could account for it."""
        variance = self._level_sizes(at).var()
        by_chance = self.sizes.var() * self.count(at) / len(self.sizes)
        return float(np.sqrt(variance - by_chance)) if variance > _TIMES_CHANCE * by_chance else 0.0

    def _points(self, contenders: list[int]) -> dict[int, int]:
        """Return the sum of `_POINTS` for each dimension."""
        dimensions = self.dimensions
        spreads = {at: self._spread(at) for at in contenders}
        points = {}
        for at in contenders:
            others = [other for other in contenders if other != at]
            levels = dimensions.keys.levels(at)
            stems = pc.unique(pc.replace_substring_regex(levels, r"\d+", ""))
            distance = abs(at - self.chosen.values[0])
            traits = {
                "called_variable": dimensions.names_variables(at),
                "differs_most_in_size": all(spreads[at] > _TIMES_THE_SPREAD * spreads[one] for one in others),
                "nearest_the_values": all(distance < abs(one - self.chosen.values[0]) for one in others),
                "numbered": len(stems) == 1 < len(levels) and not dimensions.measured[at],
                "called_sample": dimensions.is_called(at, dimensions.called.sample),
                "most_levels": all(self.count(at) > self.count(one) for one in others),
                "has_total": len(others) > 1 and dimensions.named_total(at) is not None,
            }
            points[at] = sum(_POINTS[trait] for trait, has_it in traits.items() if has_it)
        return points
