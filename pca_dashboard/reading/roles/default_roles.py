"""Which columns name the samples, which group them, and which start out ignored."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Strings, matches
from pca_dashboard.reading.cells import vocabulary
from pca_dashboard.reading.cells.spelling import plain_spelling
from pca_dashboard.reading.cells.vocabulary import is_called
from pca_dashboard.reading.roles.column_types import Column
from pca_dashboard.table import Role

MOST_GROUPS = 60  # the most levels that a column may have to be a group by default
_LEVELS_PER_CELL = 0.6  # a group's levels repeat: it has at most this many for each filled cell, or else two
_SPELLINGS_PER_LEVEL = 10  # the count of levels stops after this many texts for each level that is allowed
_FEWEST_CODES = 3  # with this many codes of two capitals, such as EU, AS and NA, NA is not a missing value
_FEW_LEVELS = 12  # a group with at most this many levels is preferred for colouring the samples
_FIRST_CELLS = 200  # the number of cells that are searched for sentences and contact details
# A column is personal if more than this share of its cells are sentences or contact details, as comments and
# e-mail addresses are.
_PERSONAL_SHARE = 0.4
_MOSTLY_FILLED = 0.5  # a label must fill this share of the rows, and a group that does is preferred
# The best labels have a different name for `_UNIQUE_NAMES` of the rows. With no more than `_REPEATED_NAMES`,
# a column is a label only if it cannot be a group, and its heading or position speaks for it.
_UNIQUE_NAMES = 0.9
_REPEATED_NAMES = 0.5

_CONTACT = r"\S+@\S+\.\S+|https?://.*|\+?\(?0?\d{2,4}\)?[- ]\d{3,4}[- ]\d{4}"
_SENTENCE = r"(?:\S+\s+){7}.*|(?:\S+\s+){2}.*[a-z]{4}[.!?]|.{6,}。"


def group_text(cells: Strings, missing_codes: tuple[str, ...] = ()) -> Strings:
    """Return a group's cells with "" for missing values. Among codes such as EU and AS, NA is a level."""
    marks = set(vocabulary.MACHINE_MARKS) | {"?", "."}
    two_letters = pc.max(pc.binary_length(cells)).as_py() == 2
    if (
        two_letters
        and len(levels := pc.unique(cells)) >= _FEWEST_CODES
        and matches(levels, "[A-Z]{2}|").all()
    ):
        marks.discard("na")
    missing = np.asarray(pc.is_in(pc.utf8_lower(cells), pa.array(sorted(marks), cells.type)))
    if missing_codes:
        missing |= np.asarray(pc.is_in(cells, pa.array([code.strip() for code in missing_codes], cells.type)))
    return pc.if_else(missing, "", cells) if missing.any() else cells


class _Profile:
    """The counts and traits of a column that decide which roles it is fit for."""

    def __init__(self, column: Column) -> None:
        cells = group_text(column.cells)
        given = cells.filter(pc.not_equal(cells, ""))
        self.column = column
        self.called = partial(is_called, column.name)
        distinct = pc.unique(given)
        self.rows = len(cells)
        self.filled = len(given)
        self.distinct = len(distinct)
        # The spellings of one level count once here.
        self.levels = len(pc.unique(plain_spelling(distinct[: _SPELLINGS_PER_LEVEL * MOST_GROUPS])))
        prose = (
            len(given)
            and matches(given[:_FIRST_CELLS], f"(?s){_CONTACT}|{_SENTENCE}").mean() > _PERSONAL_SHARE
        )
        self.private = self.called(vocabulary.PRIVATE) or column.content == "bookkeeping"
        self.personal = bool(prose or self.private)

    @property
    def can_group(self) -> bool:
        """True if the column is a declared annotation or has a few levels that repeat, and is not private."""
        few = 2 <= self.levels <= min(MOST_GROUPS, max(_LEVELS_PER_CELL * self.filled, 2), self.filled - 1)
        comment = self.called(vocabulary.PRIVATE) or matches(self.column.cells[:_FIRST_CELLS], _CONTACT).any()
        content = self.column.content
        return (
            content == "annotation" or (few and content in ("text", "year", "id", "code"))
        ) and not comment

    @property
    def has_replicates(self) -> bool:
        """True if the column holds numeric ids, each of which stands on several rows."""
        return self.column.content == "id" and self.distinct <= _REPEATED_NAMES * self.rows

    @property
    def label_rank(self) -> tuple[bool, ...] | None:
        """A sort key for how well the column would name the samples, or None if it cannot name them."""
        content = self.column.content
        share = self.distinct / self.rows
        titled = self.called(vocabulary.NAME, vocabulary.ID) or content != "text"
        if content in ("date", "year", "code", "annotation") or self.personal:
            return None
        if self.filled < _MOSTLY_FILLED * self.rows:
            return None
        prominent = titled or self.column.leading
        if share <= _REPEATED_NAMES and (self.can_group or self.distinct < 2 or not prominent):
            return None
        if self.can_group and not titled:
            return None
        return (
            share >= _UNIQUE_NAMES,
            share > _REPEATED_NAMES,
            prominent,
            content == "text",
            content != "counter",
        )

    @property
    def group_rank(self) -> tuple[bool, ...]:
        """A sort key for how well the column would colour the samples."""
        return (
            self.distinct <= _FEW_LEVELS,
            self.filled >= _MOSTLY_FILLED * self.rows,
            self.called(vocabulary.CLASS) and not self.called("sex|gender|성별|性別|geschlecht|sexe"),
            self.column.content == "text",
        )


def default_roles(columns: Iterable[Column]) -> dict[str, Role]:
    """Return a role for each column, with the best names and the best colouring ahead of the others."""
    profiles = [_Profile(column) for column in columns]
    ranks = {one: rank for one in profiles if (rank := one.label_rank)}
    name = max(ranks, key=lambda one: ranks[one], default=None)
    dated = [one for one in profiles if one.column.dates and not one.personal]
    dated = [one for one in dated if one.column.content == "date" or not one.can_group]
    date = min(dated, key=lambda one: one.column.content == "year", default=None)
    if name and date and name.column.content == "counter" and date.distinct == date.rows:
        name = None
    roles: dict[str, Role] = {one.column.name: "label" for one in (name, date) if one}
    # Subjects that are too many to be a group are a further label, so that their replicates can be found.
    subjects = [one for one in ranks if one.has_replicates and not one.can_group]
    roles |= {one.column.name: "label" for one in subjects[:1]}
    groups = [one for one in profiles if one not in (name, date) and one.can_group]
    roles |= {
        one.column.name: "group" for one in sorted(groups, key=lambda one: one.group_rank, reverse=True)
    }
    return roles | {one.column.name: "ignored" for one in profiles if one.column.name not in roles}


def sample_sheet_roles(columns: list[Column]) -> dict[str, Role]:
    """Return a role for each column of a sample sheet, with the best colouring first.

    The columns are groups, unless they are empty or private, or their texts single out each sample.
    """
    profiles = sorted(
        map(_Profile, columns), key=lambda one: (one.distinct > 1, one.group_rank), reverse=True
    )

    def role(profile: _Profile) -> Role:
        unique = profile.distinct == profile.filled and profile.column.content != "measurement"
        return "ignored" if unique or not profile.filled or profile.private else "group"

    return {profile.column.name: role(profile) for profile in profiles}
