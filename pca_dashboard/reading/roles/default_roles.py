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

MOST_GROUPS = 60
_CONTACT = r"\S+@\S+\.\S+|https?://.*|\+?\(?0?\d{2,4}\)?[- ]\d{3,4}[- ]\d{4}"
_SENTENCE = r"(?:\S+\s+){7}.*|(?:\S+\s+){2}.*[a-z]{4}[.!?]|.{6,}。"


def group_text(cells: Strings, missing_codes: tuple[str, ...] = ()) -> Strings:
    """The cells with "" for missing values. Among codes such as EU and AS, NA is one too."""
    marks = set(vocabulary.MACHINE_MARKS) | {"?", "."}
    two_letters = pc.max(pc.binary_length(cells)).as_py() == 2
    if two_letters and len(levels := pc.unique(cells)) > 2 and matches(levels, "[A-Z]{2}|").all():
        marks.discard("na")
    missing = np.asarray(pc.is_in(pc.utf8_lower(cells), pa.array(sorted(marks), cells.type)))
    if missing_codes:
        missing |= np.asarray(pc.is_in(cells, pa.array([code.strip() for code in missing_codes], cells.type)))
    return pc.if_else(missing, "", cells) if missing.any() else cells


class _Profile:
    """What a column is fit for."""

    def __init__(self, column: Column) -> None:
        cells = group_text(column.cells)
        given = cells.filter(pc.not_equal(cells, ""))
        self.column, self.called = column, partial(is_called, column.name)
        distinct = pc.unique(given)
        self.rows, self.filled, self.distinct = len(cells), len(given), len(distinct)
        self.levels = len(pc.unique(plain_spelling(distinct[: 10 * MOST_GROUPS])))  # with spellings merged
        prose = len(given) and matches(given[:200], f"(?s){_CONTACT}|{_SENTENCE}").mean() > 0.4
        self.private = self.called(vocabulary.PRIVATE) or column.content == "bookkeeping"
        self.personal = bool(prose or self.private)

    @property
    def can_group(self) -> bool:
        few = 2 <= self.levels <= min(MOST_GROUPS, max(0.6 * self.filled, 2), self.filled - 1)
        comment = self.called(vocabulary.PRIVATE) or matches(self.column.cells[:200], _CONTACT).any()
        content = self.column.content
        return (content == "annotation" or (few and content in ("text", "year", "id"))) and not comment

    @property
    def label_rank(self) -> tuple[bool, ...] | None:
        """How well the column would name the samples, as a key to sort by. None if not at all."""
        content, share = self.column.content, self.distinct / self.rows
        titled = self.called(vocabulary.NAME, vocabulary.ID) or content != "text"
        if content in ("date", "year", "annotation") or self.personal or self.filled < 0.5 * self.rows:
            return None
        if share <= 0.5 and (self.can_group or self.distinct < 2 or not (titled or self.column.leading)):
            return None
        if self.can_group and not titled:
            return None
        prominent = titled or self.column.leading
        return share >= 0.9, share > 0.5, prominent, content == "text", content != "counter"

    @property
    def group_rank(self) -> tuple[bool, ...]:
        return (
            self.distinct <= 12,
            self.filled >= 0.5 * self.rows,
            self.called(vocabulary.CLASS) and not self.called("sex|gender|성별|性別|geschlecht|sexe"),
            self.column.content == "text",
        )


def default_roles(columns: Iterable[Column]) -> dict[str, Role]:
    """A role for each column, with the best name and the best colouring ahead of the others."""
    profiles = [_Profile(column) for column in columns]
    ranks = {p: rank for p in profiles if (rank := p.label_rank)}
    name = max(ranks, key=lambda p: ranks[p], default=None)
    dated = [p for p in profiles if p.column.dates and not p.personal]
    dated = [p for p in dated if p.column.content == "date" or not p.can_group]
    date = min(dated, key=lambda p: p.column.content == "year", default=None)
    if name and date and name.column.content == "counter" and date.distinct == date.rows:
        name = None
    roles: dict[str, Role] = {p.column.name: "label" for p in (name, date) if p}
    groups = [p for p in profiles if p not in (name, date) and p.can_group]
    roles |= {p.column.name: "group" for p in sorted(groups, key=lambda p: p.group_rank, reverse=True)}
    return roles | {p.column.name: "ignored" for p in profiles if p.column.name not in roles}


def sample_sheet_roles(columns: list[Column]) -> dict[str, Role]:
    """A sheet's columns are groups, the best colouring first, unless they single out each sample."""
    profiles = sorted(map(_Profile, columns), key=lambda p: (p.distinct > 1, p.group_rank), reverse=True)

    def role(profile: _Profile) -> Role:
        unique = profile.distinct == profile.filled and profile.column.content != "measurement"
        return "ignored" if unique or not profile.filled or profile.private else "group"

    return {profile.column.name: role(profile) for profile in profiles}
