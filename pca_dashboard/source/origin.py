"""Where a table came from, and what a view of it may refer to outside the table itself."""

import uuid
from dataclasses import dataclass, field
from typing import Protocol

import pandas as pd

from pca_dashboard.errors import NotFound
from pca_dashboard.limits import Limits
from pca_dashboard.table import Reading, ReadingReport, Table
from pca_dashboard.view.positions import Lists


class Origin(Lists, Protocol):
    """What an analysis needs to know about its table. `InMemory` is the default, and a server has its own."""

    @property
    def id(self) -> str:
        """A text that no other table has, under which a runner may cache results."""

    @property
    def name(self) -> str:
        """The name by which exports and legends call the table, such as that of its file."""

    @property
    def reading(self) -> Reading:
        """The options that the file was asked to be read with."""

    @property
    def report(self) -> ReadingReport:
        """How the file was in fact read. It names the ignored columns, so it is not for viewers."""

    @property
    def limits(self) -> Limits:
        """The sizes past which an analysis of this table is refused."""

    @property
    def is_example(self) -> bool:
        """Whether the table is one of the examples, which nobody owns."""

    def new_rows(self, rows_id: str) -> tuple[Table, "Origin"]:
        """Return the table of new rows that a view names, with its own origin."""


def _without_a_file() -> ReadingReport:
    """Return the report for a table that was not read from a file."""
    return ReadingReport(Reading(), [], {}, pd.DataFrame(), [], [])


@dataclass(frozen=True, eq=False)
class InMemory:
    """The origin of a table that a program holds. Whatever it keeps ends with the program."""

    name: str = "table"
    reading: Reading = field(default_factory=Reading)
    report: ReadingReport = field(default_factory=_without_a_file)
    limits: Limits = field(default_factory=Limits)
    tables_of_new_rows: dict[str, tuple[Table, Origin]] = field(default_factory=dict)  # by the view's id
    id: str = field(default_factory=lambda: uuid.uuid4().hex, init=False)
    _lists: dict[str, bytes] = field(default_factory=dict, init=False)
    is_example = False

    def new_rows(self, rows_id: str) -> tuple[Table, Origin]:
        """Return the table of new rows that a view names, with its own origin."""
        if rows_id not in self.tables_of_new_rows:
            raise NotFound(f"There are no new rows called “{rows_id}”.")
        return self.tables_of_new_rows[rows_id]

    def put_list(self, key: str, content: bytes) -> None:
        """Keep a list of positions that is too long to be spelled out in a view."""
        self._lists[key] = content

    def get_list(self, key: str) -> bytes:
        """Return a list that was kept under this key."""
        if key not in self._lists:
            raise NotFound("This view names a list of samples or variables that belongs to another table.")
        return self._lists[key]
