"""Which columns name the samples, which group them, and which start out ignored."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from pca_data.reading.cells import vocabulary
from pca_data.reading.cells.numbers import flags, matches
from pca_data.reading.formats.source import Strings
from pca_data.reading.roles.column_types import Column
from pca_data.table import Role

Key = TypeVar("Key")

MOST_GROUPS = 60
_CONTACT = r"\S+@\S+\.\S+|https?://.*|\+?\(?0?\d{2,4}\)?[- ]\d{3,4}[- ]\d{4}"


def group_text(cells: Strings, missing_codes: tuple[str, ...] = ()) -> Strings:
    """The cells with "" for missing values. Among codes such as EU and AS, NA is one too."""
    marks = set(vocabulary.MACHINE_MARKS) | {"?", "."}
    levels = pc.unique(cells)
    if matches(levels, "[A-Z]{2}|").all() and len(levels) > 2:
        marks.discard("na")
    missing = flags(pc.is_in(pc.utf8_lower(cells), pa.array(sorted(marks), cells.type)))
    missing |= flags(pc.is_in(cells, pa.array([code.strip() for code in missing_codes], cells.type)))
    return pc.if_else(missing, "", cells) if missing.any() else cells


@dataclass(frozen=True)
class _Profile:
    column: Column
    name: str
    rows: int
    filled: int
    distinct: int
    personal: bool  # contact details or free text

    @classmethod
    def of(cls, column: Column) -> "_Profile":
        name = vocabulary.plain_name(column.name)
        cells = group_text(column.cells)
        given = cells.filter(pc.not_equal(cells, ""))
        top = given[:200]
        prose = (
            len(top)
            and matches(
                top, rf"(?s){_CONTACT}|(?:\S+\s+){{7}}.*|(?:\S+\s+){{2}}.*[a-z]{{4}}[.!?]|.{{6,}}。"
            ).mean()
            > 0.4
        )
        personal = bool(prose or re.fullmatch(vocabulary.PRIVATE, name))
        return cls(column, name, len(cells), len(given), len(pc.unique(given)), personal)

    def called(self, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, self.name))

    @property
    def groups(self) -> bool:
        few = (
            2 <= self.distinct <= min(MOST_GROUPS, max(0.6 * self.filled, 2)) and self.distinct < self.filled
        )
        comment = self.called(vocabulary.PRIVATE) or matches(self.column.cells[:200], _CONTACT).any()
        return few and self.column.content in ("text", "year", "id") and not comment

    @property
    def naming(self) -> tuple[bool, ...] | None:
        """How well the column would name the samples, as a key to sort by. None if not at all."""
        content, share = self.column.content, self.distinct / self.rows
        titled = self.called(f"{vocabulary.NAME}|{vocabulary.ID}") or content != "text"
        if content in ("date", "year") or self.personal or self.filled < 0.5 * self.rows:
            return None
        if share <= 0.5 and (self.groups or self.distinct < 2 or not (titled or self.column.leading)):
            return None
        if self.groups and not titled:
            return None
        return (
            share >= 0.9,
            share > 0.5,
            titled or self.column.leading,
            content == "text",
            content != "counter",
        )

    @property
    def colouring(self) -> tuple[bool, ...]:
        return (
            self.distinct <= 12,
            self.filled >= 0.5 * self.rows,
            self.called(vocabulary.CLASS) and not self.called("sex|gender|성별|性別|geschlecht|sexe"),
            self.column.content == "text",
        )


def default_roles(columns: Mapping[Key, Column]) -> dict[Key, Role]:
    """A role for each column, with the best name and the best colouring ahead of the others."""
    profiles = {at: _Profile.of(column) for at, column in columns.items()}
    keys = {at: key for at, profile in profiles.items() if (key := profile.naming)}
    name = max(keys, key=lambda at: keys[at], default=None)
    dated = [at for at, p in profiles.items() if p.column.dates and not p.personal]
    dated = [at for at in dated if columns[at].content == "date" or not profiles[at].groups]
    date = min(dated, key=lambda at: columns[at].content == "year", default=None)
    if name is not None and date is not None and columns[name].content == "counter":
        name = None if profiles[date].distinct == profiles[date].rows else name
    roles: dict[Key, Role] = {at: "label" for at in (name, date) if at is not None}
    groups = [at for at, profile in profiles.items() if at not in roles and profile.groups]
    roles |= dict.fromkeys(sorted(groups, key=lambda at: profiles[at].colouring, reverse=True), "group")
    return roles | {at: "ignored" for at in columns if at not in roles}


def sample_sheet_roles(columns: list[Column]) -> dict[str, Role]:
    """A sheet's columns are groups, the best colouring first, unless they single out each sample."""
    profiles = sorted(map(_Profile.of, columns), key=lambda p: (p.distinct > 1, p.colouring), reverse=True)

    def role(profile: _Profile) -> Role:
        unique = profile.distinct == profile.filled and profile.column.content != "measurement"
        return "ignored" if unique or not profile.filled or profile.called(vocabulary.PRIVATE) else "group"

    return {profile.column.name: role(profile) for profile in profiles}
