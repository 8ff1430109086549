"""The repairs that apply to a file: its owner's, and those that it inherits from a first file."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from pca_dashboard.messages import quote_list
from pca_dashboard.notices import check
from pca_dashboard.reading.cells.spelling import match_names
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.table import Reading

Option = Literal["split", "keep_values", "drop_values", "zero_columns"]
# A second file has these options from the first, until they are among the topics that its owner has answered.
INHERITED_REPAIRS: tuple[Option, ...] = get_args(Option)
_NO_COLUMN: dict[Option, str] = {
    "split": "No column is split by the name {columns}, since this reading has none of that name.",
    "keep_values": "No rows are kept by {columns}, since this reading has no such column. All are read.",
    "drop_values": "No rows are dropped by {columns}, since this reading has no such column.",
    "zero_columns": "No gaps are read as zeros in {columns}, since this reading has no such column.",
}


@dataclass
class WantedRepairs:
    """The repairs that name columns, handed out once each as the reader meets those columns.

    Whoever uploads a second file may be only a viewer of the first. So an inherited repair is never quoted,
    unless the second file has that column too.
    """

    log: ReadingLog
    first: Reading | None = None  # the options that a first file was read with, if this is a second
    _met: set[tuple[Option, str]] = field(default_factory=set)

    def is_inherited(self, option: Option) -> bool:
        """Return True if the first file's choice counts, since this file's owner has made none."""
        return self.first is not None and self.log.is_open(option)

    def take(self, option: Option, columns: Collection[str]) -> dict[str, Any]:
        """Return what the option says of these columns, by their names, but for what was taken before."""
        wanted = self._waiting(option)
        if not wanted:
            return {}
        found = match_names(wanted, columns)
        self._met.update((option, name) for name in found)
        return {own: wanted[name] for name, own in found.items()}

    def record(self, option: Option, column: str, value: Any) -> None:
        """Note that a repair was applied to this column, so that the reading in force shows it."""
        self.log.used[option] = self.log.used.get(option, {}) | {column: value}

    def tell_of_unmet(self) -> None:
        """Warn the owner of each repair that names a column which the reader never met, as after a swap.

        The repair stays in the reading, so that it applies again when its column comes back.
        """
        for option, wording in _NO_COLUMN.items():
            if not self.is_inherited(option) and (unmet := list(self._waiting(option))):
                self.log.used.pop(option, None)
                self.log.tell_owner(check("repair_not_made", wording, columns=quote_list(unmet)))

    def _waiting(self, option: Option) -> dict[str, Any]:
        """Return the option's entries that have not been taken yet. A list of names gets True for each."""
        entries = getattr(self.first if self.is_inherited(option) else self.log.asked, option)
        if not isinstance(entries, dict):
            entries = dict.fromkeys(entries, True)
        return {name: value for name, value in entries.items() if (option, name) not in self._met}
