"""Whether a table is long, with a row for each value, and which of its columns are which."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice, product
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import quoted
from pca_dashboard.reading.arrays import Indices, matches
from pca_dashboard.reading.cells import vocabulary
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.spelling import match_names
from pca_dashboard.reading.roles.assign_roles import refuse_unknown
from pca_dashboard.reading.roles.column_types import find_contents
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import Reading

WIDEST = 100  # columns
_MOST_KEYS = 10
_MOST_NUMERIC = 4  # columns, where no heading says that a table is long: its values, and ids or dates
_FULL = 0.5  # of the pivoted table must have values, likewise
_MOST_REPEATED = 0.25  # of the names that are written once may follow themselves, as a date of two sites does

TextCodes = Callable[[int], Indices]  # `text_codes` of a column, computed once


@dataclass(frozen=True)
class LongColumns:
    samples: tuple[int, ...]  # such as a site and a date, which name a sample together
    variable: int
    value: int
    verdict: Literal["certain", "likely", "possible"]  # that the table is long


def text_codes(grid: Grid, at: int) -> Indices:
    """Return a number for each text of a column, by first appearance, and −1 for none."""
    cells = grid.column_text(at)
    found = pc.dictionary_encode(pc.if_else(pc.equal(cells, ""), None, cells))
    return np.asarray(found.indices.fill_null(-1).to_numpy(), np.intp)


def fill_down(codes: Indices) -> Indices:
    """Carry each name on to the next one, if the column has its names on the first of their rows only.

    In a column that repeats its texts from row to row, a blank is a missing value.
    """
    written = codes >= 0
    if not written[0] or written.mean() > 0.5:
        return codes
    repeated = written[1:] & (codes[1:] == codes[:-1])
    if repeated.sum() >= _MOST_REPEATED * written.sum():
        return codes
    return codes[np.maximum.accumulate(np.where(written, np.arange(len(codes)), 0))]


def first_rows(codes: Indices) -> Indices:
    """Return the row in which each code from 0 first occurs."""
    present, rows = np.unique(codes, return_index=True)
    return rows[present >= 0]


def combine(*keys: Indices) -> Indices:
    """A number for each combination, by first appearance."""
    codes = np.zeros(len(keys[0]), np.intp)
    for key in keys:
        codes = pd.factorize(codes * (key.max() + 2) + key + 1)[0]
    return codes


def find_long_columns(
    frame: Frame, codes: TextCodes, reading: Reading, *, certain: bool
) -> LongColumns | None:
    """The owner's choices, and the likeliest columns for the rest. None if it has no such columns."""
    if not 3 <= len(frame.names) <= WIDEST or (not certain and frame.height < 6):
        return None
    asked = [*reading.sample_columns, reading.variable_column, reading.value_column]
    chosen = {
        name: frame.names.index(own) for name, own in match_names([*filter(None, asked)], frame.names).items()
    }
    refuse_unknown([*filter(None, asked)], frame.names, list(chosen))
    if twice := [name for name in chosen if asked.count(name) > 1]:
        raise Unreadable(
            f"{quoted(twice[0])} is chosen twice. Samples, variables and values each need a column."
        )
    headings = _Headings(frame)
    if not (certain or headings.say_long or (frame.grid.numbers > frame.grid.words).sum() <= _MOST_NUMERIC):
        return None
    samples = tuple(chosen[name] for name in reading.sample_columns)
    variable, value = (chosen.get(name or "") for name in (reading.variable_column, reading.value_column))
    return _Finder(frame, headings, codes, reading, certain=certain).find(samples, variable, value)


class _Headings:
    """A mask of the columns for each thing that they may be called."""

    def __init__(self, frame: Frame) -> None:
        called = partial(matches, vocabulary.plain_names(frame.typed))
        self.detail = called(f"{vocabulary.VALUE_DETAIL}|{vocabulary.UNITS}")
        self.value = called(vocabulary.VALUE) & ~self.detail
        self.variable = called(vocabulary.VARIABLE) & ~self.value & ~self.detail
        self.sample = called(f"{vocabulary.ID}|{vocabulary.NAME}") & ~self.variable
        self.replicate, self.private = called(vocabulary.REPLICATE), called(vocabulary.PRIVATE)
        self.say_long = bool(self.value.any() and self.variable.any())


class _Finder:
    def __init__(
        self, frame: Frame, headings: _Headings, codes: TextCodes, reading: Reading, *, certain: bool
    ) -> None:
        self.frame, self.called, self.certain = frame, headings, certain
        self.contents = find_contents(frame.with_rows(np.arange(min(frame.height, 1000))), reading.language)
        self.measured = self.contents.measured & (frame.grid.numbers > 0)
        self.measured &= ~(headings.variable | headings.detail | headings.replicate)
        # The texts of the variables' column become names, which the link shows.
        ignored = {*reading.ignore, *(name for name, role in reading.roles.items() if role == "ignored")}
        self.hidden = headings.private | self.contents.bookkeeping | [name in ignored for name in frame.names]
        self.count = cache(lambda *places: int(combine(*(fill_down(codes(at)) for at in places)).max()) + 1)

    def find(self, samples: tuple[int, ...], variable: int | None, value: int | None) -> LongColumns | None:
        if not (self.certain or self.called.say_long or self.measured.sum() <= 2):
            return None
        free = np.array([at not in (*samples, variable, value) for at in range(len(self.measured))])
        if value is None:
            likeliest = [
                self.called.value & self.measured,
                self.called.value & self.called.say_long,
                self.measured,
            ]
            found = next((one & free for one in likeliest if (one & free).any()), free & False)
            value = max(np.flatnonzero(found).tolist()[::-1], key=self.count, default=None)
        if value is None:
            return None
        free[value] = False
        free &= ~(self.called.detail | self.called.replicate)
        keys = list(islice(filter(self._is_key, np.flatnonzero(free).tolist()), _MOST_KEYS))
        shown = [at for at in keys if not self.hidden[at]]
        variables = (
            [variable] if variable is not None else [at for at in shown if self.called.variable[at]] or shown
        )
        pairs = [pair for pair in product(samples[:1] or keys, variables) if self._are_crossed(*pair)]
        if not pairs:
            return None
        first, variable = max(pairs, key=self._rank)
        samples = samples or self._with_occasions((first,), variable, keys)
        free[[*samples, variable]] = False
        verdict = (
            "certain"
            if self.certain
            else self._verdict(samples, variable, value, np.flatnonzero(free).tolist())
        )
        return LongColumns(samples, variable, value, verdict) if verdict else None

    def _is_key(self, at: int) -> bool:
        """In a few new rows, there may be a single sample."""
        if (self.frame.grid.values[:1000, at] % 1 > 0).any() and not self.called.variable[at]:
            return False
        return self.certain or 2 <= self.count(at) <= 0.7 * self.frame.height

    def _are_crossed(self, sample: int, variable: int) -> bool:
        """Whether samples have several variables, and variables several samples."""
        most = max(self.count(sample), self.count(variable))
        return sample != variable and (self.certain or self.count(sample, variable) >= 1.5 * most)

    def _rank(self, pair: tuple[int, int]) -> tuple[int, ...]:
        """The pair that tells the most values apart. Dates and ids are its samples, or else the first."""
        sample, variable = pair
        dated = sample in self.contents.others and self.contents.others[sample].content == "date"
        return self.count(*pair), dated, int(self.called.sample[sample]), -sample, -variable

    def _with_occasions(self, samples: tuple[int, ...], variable: int, keys: list[int]) -> tuple[int, ...]:
        """A site that was sampled on several dates gives a sample for each, not one with many repeats."""
        cells = {one: self.count(*one, variable) for one in ((*samples, at) for at in keys if at != variable)}
        more = [
            one
            for one in cells
            if cells[one] > max(1.2 * self.count(*samples, variable), 1.5 * self.count(*one))
        ]
        best = max(more, key=cells.__getitem__, default=None)
        return self._with_occasions(best, variable, keys) if best else tuple(sorted(samples))

    def _verdict(
        self, samples: tuple[int, ...], variable: int, value: int, rest: list[int]
    ) -> Literal["certain", "likely", "possible"] | None:
        """A pivot is done unasked only where it loses nothing that could have been analysed."""
        rows, cells, height = self.count(*samples), self.count(*samples, variable), self.frame.height
        # Neither a property of the samples nor one of the variables.
        varying = [
            at
            for at in rest
            if self.count(*samples, at) > rows and self.count(variable, at) > self.count(variable)
        ]
        if self.called.value[value] and self.called.variable[variable]:
            return "possible" if self.measured[varying].any() else "certain"
        counters = [at for at, column in self.contents.others.items() if column.content == "counter"]
        if set(varying) - set(counters) or rows < 3 or cells < _FULL * rows * self.count(variable):
            return None
        # Questions with the same answers are crossed too.
        names = [set(self.frame.grid.column_text(at)[:1000].to_pylist()) for at in (samples[0], variable)]
        if 2 * len(names[0] & names[1]) > min(map(len, names)) and not self.measured[variable]:
            return None
        if height > 1.1 * cells and not self.called.replicate.any():
            return "possible" if height <= 4 * cells else None
        return "possible" if self.measured[[*samples, variable]].any() else "likely"
