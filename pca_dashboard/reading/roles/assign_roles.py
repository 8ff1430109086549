"""Giving every column its role: the default or the owner's choice, for the sample sheet's columns too."""

from dataclasses import dataclass

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import plural, quote_list
from pca_dashboard.notices import note
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles.column_types import Column
from pca_dashboard.reading.roles.default_roles import default_roles, sample_sheet_roles
from pca_dashboard.reading.roles.sample_sheet import SheetReader, join_sheet
from pca_dashboard.table import Reading, Role

_OFFERED = 10  # the number of columns that a refusal offers
_LISTED = 6  # the number of ignored columns that the owner's note names
_NUMBERS_NOT_ANALYSED = {
    "label": "Taken for an id, code or date, and so a label, not a variable: {columns}.",
    "group": "Taken for an id, code or date, and so a group, not a variable: {columns}.",
}


@dataclass(frozen=True)
class Assignment:
    """The columns' final roles, with the labels and the groups in their order of preference."""

    roles: dict[str, Role]  # every column's role, in the file's order
    labels: list[Column]
    groups: list[Column]
    columns: dict[str, Column]  # every column taken out of the grid, and those of the sample sheet


def assign_roles(
    roles: dict[str, Role],
    columns: list[Column],
    chosen: list[Column],
    sheet: SheetReader | None,
    reading: Reading,
    log: ReadingLog,
) -> Assignment:
    """Give every column its final role, and join the sample sheet if there is one.

    `roles` has every column of the table as a variable or as ignored. `columns` are those that may be labels
    or groups by default, and `chosen` are those that the owner made labels or groups. The defaults are
    settled before the owner's choices, so that one choice never changes another column.
    """
    known = {column.name: column for column in [*chosen, *columns]}
    defaults = default_roles(columns)
    asked = dict(reading.roles)
    if not reading.transpose:
        asked |= dict.fromkeys(reading.ignore, "ignored")
    final = {name: asked.get(name) or defaults.get(name, role) for name, role in roles.items()}

    def with_role(role: Role, first: dict[str, Role]) -> list[Column]:
        """Return the columns that end up with a role, led by those that have it in `first`."""
        order = dict.fromkeys([*(name for name in first if first[name] == role), *final])
        return [known[name] for name in order if final[name] == role]

    def labels() -> list[Column]:
        # A column of names that the owner chose outranks a date.
        return sorted(with_role("label", defaults), key=lambda column: column.dates is not None)

    from_sheet: dict[str, Role] = {}
    if sheet:
        hidden = [known[name] for name in defaults if defaults[name] == "label" and final[name] != "label"]
        ids = [column for column in columns if column.content == "id" and final[column.name] == "ignored"]
        joined = join_sheet(sheet, labels() + hidden + ids, final, reading.language, log)
        from_sheet = sample_sheet_roles(joined)
        known |= {column.name: column for column in joined}
        final |= {column.name: asked.get(column.name, from_sheet[column.name]) for column in joined}
    _note_defaults(columns, {name: final[name] for name in roles if name not in asked}, log)
    return Assignment(final, labels(), with_role("group", from_sheet | defaults), known)


def refuse_unknown(asked: list[str], names: list[str], empty: list[str]) -> None:
    """Raise `Unreadable` if any name that was asked for is among neither `names` nor the `empty` columns."""
    if asked and (unknown := set(asked).difference(names, empty)):
        raise Unreadable(
            f"There is no column {quote_list([name for name in asked if name in unknown])}. "
            f"The columns are {quote_list(names, _OFFERED)}."
        )


def _note_defaults(columns: list[Column], roles: dict[str, Role], log: ReadingLog) -> None:
    """Say which numeric columns became labels or groups unasked, and which columns were set aside."""
    for role, wording in _NUMBERS_NOT_ANALYSED.items():
        if numeric := [c.name for c in columns if c.values is not None and roles.get(c.name) == role]:
            log.share(note(f"numbers_as_{role}", wording, columns=quote_list(numeric)))
    ignored = [name for name, role in roles.items() if role == "ignored"]
    if not ignored:
        return
    if any(column.content == "bookkeeping" and roles.get(column.name) == "ignored" for column in columns):
        wording = plural(
            len(ignored),
            "{count} column of text, ids, dates, locations or bookkeeping was set aside.",
            "{count:,} columns of text, ids, dates, locations or bookkeeping were set aside.",
        )
    else:
        wording = plural(
            len(ignored),
            "{count} column of text, ids or dates was set aside.",
            "{count:,} columns of text, ids or dates were set aside.",
        )
    log.share(note("columns_set_aside", wording, count=len(ignored)))
    wording = "Set aside, and not shared by the link: {columns}."
    log.tell_owner(note("columns_set_aside_listed", wording, columns=quote_list(ignored, _LISTED)))
