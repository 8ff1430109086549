"""Recognising a long table, which has a row for each value, and finding which of its columns are which."""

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

WIDEST = 100  # the most columns that a long table may have
_NARROWEST = 3  # a long table has columns for the sample, the variable and the value
_MOST_KEYS = 10  # the number of columns that are tried as samples and as variables
_GLANCE = 1000  # the number of rows that show what a column holds

# Unless the owner says that a table is long, it needs three samples with two variables each.
_FEWEST_SAMPLES = 3
_FEWEST_ROWS = 6
# A column of samples or variables repeats itself: it has at most this many different texts for each row.
_MOST_DISTINCT = 0.7
# Two columns are crossed, as wells and analytes are, if they have this many times as many combinations as
# either has texts. Two columns that merely name the same thing have no more combinations than texts.
_CROSSED = 1.5
# A further column helps to name the samples, as a date does for a site that was visited twice, if it tells
# more than this many times as many values apart.
_MORE_CELLS = 1.2

# The rest apply where no headings, such as "analyte" and "value", say that the table is long.
_MOST_NUMERIC = 4  # the most columns of numbers: the values, and ids or dates
_MOST_MEASURED = 2  # the most columns of measurements; a panel with three of them is not long
_FULL = 0.5  # this share of the pivoted table must have values
# With more than `_FEW_REPEATS` rows for each cell, the owner is asked before a pivot. With more than
# `_MANY_REPEATS`, as in a list of people with groups and one number, the table is not long. A column of
# replicates lifts both limits.
_FEW_REPEATS = 1.1
_MANY_REPEATS = 4

# In an outline, a name is written once above blanks. Less than this share of such names may follow
# themselves, as a date that two sites share does.
_MOST_REPEATED = 0.25


TextCodes = Callable[[int], Indices]  # gives `text_codes` for a column, and computes them only once


@dataclass(frozen=True)
class LongColumns:
    """The positions of a long table's columns of samples, variables and values."""

    samples: tuple[int, ...]  # several columns may name a sample together, such as a site and a date
    variable: int
    value: int
    # How sure it is that the table is long. A "likely" one is pivoted with a question, and a "possible" one
    # only gets the question.
    verdict: Literal["certain", "likely", "possible"]


def text_codes(grid: Grid, at: int) -> Indices:
    """Return a number for each cell's text, in order of first appearance, and −1 for an empty cell."""
    cells = grid.column_text(at)
    found = pc.dictionary_encode(pc.if_else(pc.equal(cells, ""), None, cells))
    return np.asarray(found.indices.fill_null(-1).to_numpy(), np.intp)


def fill_down(codes: Indices) -> Indices:
    """Return the codes with each name carried down over the blanks under it, if the column is an outline.

    An outline has each name on the first of its rows only, and is at least half blank. In a column that
    repeats its texts from row to row, a blank is a missing value and stays.
    """
    written = codes >= 0
    if not written[0] or 2 * written.sum() > len(codes):
        return codes
    repeated = written[1:] & (codes[1:] == codes[:-1])
    if repeated.sum() >= _MOST_REPEATED * written.sum():
        return codes
    return codes[np.maximum.accumulate(np.where(written, np.arange(len(codes)), 0))]


def first_rows(codes: Indices) -> Indices:
    """Return the row in which each code first occurs, in the order of the codes and leaving out −1."""
    present, rows = np.unique(codes, return_index=True)
    return rows[present >= 0]


def combine(*keys: Indices) -> Indices:
    """Return a number for each row's combination of codes, counted in order of first appearance."""
    codes = np.zeros(len(keys[0]), np.intp)
    for key in keys:
        codes = pd.factorize(codes * (key.max() + 2) + key + 1)[0]
    return codes


def find_long_columns(
    frame: Frame, codes: TextCodes, reading: Reading, *, certain: bool
) -> LongColumns | None:
    """Return the columns that the owner chose and the likeliest for the rest, or None if none fit.

    `certain` means that the owner says the table is long.
    """
    if not _NARROWEST <= len(frame.names) <= WIDEST or (not certain and frame.height < _FEWEST_ROWS):
        return None
    asked = [*reading.sample_columns, *reading.variable_columns, *reading.value_columns]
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
    variable, value = (
        chosen[names[0]] if names else None for names in (reading.variable_columns, reading.value_columns)
    )
    return _Finder(frame, headings, codes, reading, certain=certain).find(samples, variable, value)


class _Headings:
    """What the columns' headings suggest, as a mask of the columns for each part of a long table."""

    def __init__(self, frame: Frame) -> None:
        called = partial(matches, vocabulary.plain_names(frame.typed))
        self.detail = called(f"{vocabulary.VALUE_DETAIL}|{vocabulary.UNITS}")
        self.value = called(vocabulary.VALUE) & ~self.detail
        self.variable = called(vocabulary.VARIABLE) & ~self.value & ~self.detail
        self.sample = called(f"{vocabulary.ID}|{vocabulary.NAME}") & ~self.variable
        self.replicate = called(vocabulary.REPLICATE)
        self.private = called(vocabulary.PRIVATE)
        self.say_long = bool(self.value.any() and self.variable.any())


class _Finder:
    """A search for the columns of samples, variables and values in one table."""

    def __init__(
        self, frame: Frame, headings: _Headings, codes: TextCodes, reading: Reading, *, certain: bool
    ) -> None:
        self.frame = frame
        self.called = headings
        self.certain = certain
        self.contents = find_contents(
            frame.with_rows(np.arange(min(frame.height, _GLANCE))), reading.language
        )
        self.measured = self.contents.measured & (frame.grid.numbers > 0)
        self.measured &= ~(headings.variable | headings.detail | headings.replicate)
        # The texts of the variables' column become names, which the link shows.
        ignored = {*reading.ignore, *(name for name, role in reading.roles.items() if role == "ignored")}
        self.hidden = headings.private | self.contents.bookkeeping | [name in ignored for name in frame.names]
        # `count(*places)` is the number of different combinations of texts in those columns.
        self.count = cache(lambda *places: int(combine(*(fill_down(codes(at)) for at in places)).max()) + 1)

    def find(self, samples: tuple[int, ...], variable: int | None, value: int | None) -> LongColumns | None:
        """Return the given columns and the likeliest for the rest, or None if the table is not long."""
        if not (self.certain or self.called.say_long or self.measured.sum() <= _MOST_MEASURED):
            return None
        free = np.array([at not in (*samples, variable, value) for at in range(len(self.measured))])
        if value is None:
            likeliest = [
                self.called.value & self.measured,
                self.called.value & self.called.say_long,
                self.measured,
            ]
            found = next((one & free for one in likeliest if (one & free).any()), np.zeros_like(free))
            value = max(np.flatnonzero(found).tolist()[::-1], key=self.count, default=None)
        if value is None:
            return None
        free[value] = False
        free &= ~(self.called.detail | self.called.replicate)
        keys = list(islice(filter(self._is_key, np.flatnonzero(free).tolist()), _MOST_KEYS))
        shown = [at for at in keys if not self.hidden[at]]
        if variable is None:
            variables = [at for at in shown if self.called.variable[at]] or shown
        else:
            variables = [variable]
        pairs = [pair for pair in product(samples[:1] or keys, variables) if self._are_crossed(*pair)]
        if not pairs:
            return None
        first, variable = max(pairs, key=self._rank)
        samples = samples or self._with_occasions((first,), variable, keys)
        if self.certain:
            return LongColumns(samples, variable, value, "certain")
        free[[*samples, variable]] = False
        verdict = self._verdict(samples, variable, value, np.flatnonzero(free).tolist())
        return LongColumns(samples, variable, value, verdict) if verdict else None

    def _is_key(self, at: int) -> bool:
        """Return True if a column could name samples or variables.

        If the table is certainly long, its number of texts does not matter: a few new rows may be of a single
        sample.
        """
        if (self.frame.grid.values[:_GLANCE, at] % 1 > 0).any() and not self.called.variable[at]:
            return False
        return self.certain or 2 <= self.count(at) <= _MOST_DISTINCT * self.frame.height

    def _are_crossed(self, sample: int, variable: int) -> bool:
        """Return True if the samples have several variables, and the variables several samples."""
        most = max(self.count(sample), self.count(variable))
        return sample != variable and (self.certain or self.count(sample, variable) >= _CROSSED * most)

    def _rank(self, pair: tuple[int, int]) -> tuple[int, ...]:
        """Return a key by which the likeliest pair of sample and variable columns is the greatest.

        That is the pair which tells the most values apart. Within it, dates or ids are the samples, or else
        the column further left is.
        """
        sample, variable = pair
        dated = sample in self.contents.others and self.contents.others[sample].content == "date"
        return self.count(*pair), dated, int(self.called.sample[sample]), -sample, -variable

    def _with_occasions(self, samples: tuple[int, ...], variable: int, keys: list[int]) -> tuple[int, ...]:
        """Return the samples' columns with any added that tell one sample's occasions apart.

        A site that was sampled on several dates then gives a sample for each, not one with many repeats.
        """
        cells = {one: self.count(*one, variable) for one in ((*samples, at) for at in keys if at != variable)}
        more = [
            one
            for one in cells
            if cells[one] > max(_MORE_CELLS * self.count(*samples, variable), _CROSSED * self.count(*one))
        ]
        best = max(more, key=cells.__getitem__, default=None)
        return self._with_occasions(best, variable, keys) if best else tuple(sorted(samples))

    def _verdict(
        self, samples: tuple[int, ...], variable: int, value: int, rest: list[int]
    ) -> Literal["certain", "likely", "possible"] | None:
        """Return how sure it is that the table is long, or None if it is not. `rest` are the other columns.

        A pivot is done unasked only where it loses nothing that could have been analysed.
        """
        rows = self.count(*samples)
        cells = self.count(*samples, variable)
        height = self.frame.height
        # These columns describe neither the samples nor the variables, so a pivot would lose them.
        varying = [
            at
            for at in rest
            if self.count(*samples, at) > rows and self.count(variable, at) > self.count(variable)
        ]
        if self.called.value[value] and self.called.variable[variable]:
            return "possible" if self.measured[varying].any() else "certain"
        counters = [at for at, column in self.contents.others.items() if column.content == "counter"]
        if (
            set(varying) - set(counters)
            or rows < _FEWEST_SAMPLES
            or cells < _FULL * rows * self.count(variable)
        ):
            return None
        # Two questions of a survey are crossed too, but they share their answers.
        names = [set(self.frame.grid.column_text(at)[:_GLANCE].to_pylist()) for at in (samples[0], variable)]
        if 2 * len(names[0] & names[1]) > min(map(len, names)) and not self.measured[variable]:
            return None
        if height > _FEW_REPEATS * cells and not self.called.replicate.any():
            return "possible" if height <= _MANY_REPEATS * cells else None
        return "possible" if self.measured[[*samples, variable]].any() else "likely"
