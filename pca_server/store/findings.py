"""Findings: views that a dataset's owner has saved with a title and a text. They end with their dataset."""

import json
import secrets
import time
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace

from pca_dashboard.errors import UserError
from pca_server.store import deletions
from pca_server.store.records import Store

MOST_FINDINGS = 100  # for each dataset
ID_BYTES = 12  # A finding's id opens its dataset, so it too must be impossible to guess.
SELECT = "SELECT id, dataset, title, text, query, chart FROM findings"


@dataclass(frozen=True)
class Finding:
    """A saved view of a dataset, with its owner's title and text."""

    id: str
    dataset: str
    title: str
    text: str
    query: str  # its view, as the query of a link
    chart: str  # the id of the chart that the report shows, or "" for the tab's first chart

    @property
    def size(self) -> int:
        """The bytes of its title, text and query, which count towards the quota."""
        return len((self.title + self.text + self.query).encode())


@dataclass(frozen=True)
class Findings:
    """The findings in a store."""

    store: Store

    def get(self, id: str) -> Finding:
        """Return the finding with this id, or raise `Gone` or `NotFound`."""
        if id.isascii() and (found := self.store.database.select(f"{SELECT} WHERE id = ?", id)):
            return Finding(*found[0])
        raise deletions.why_missing(self.store.database, id, "finding")

    def of(self, datasets: Iterable[str]) -> list[Finding]:
        """Return the findings of the datasets with these ids, oldest first."""
        query = f"{SELECT} WHERE dataset IN (SELECT value FROM json_each(?)) ORDER BY created"
        return [Finding(*row) for row in self.store.database.select(query, json.dumps(list(datasets)))]

    def add(self, dataset: str, title: str, text: str, query: str, chart: str) -> Finding:
        """Save a finding of the dataset with this id, and return it."""
        finding = Finding(secrets.token_hex(ID_BYTES), dataset, title, text, query, chart)
        with self.store.database.writing() as db:
            deletions.require_row(db, "datasets", "id", dataset)
            (saved,) = db.execute("SELECT count(*) FROM findings WHERE dataset = ?", [dataset]).fetchone()
            if saved >= MOST_FINDINGS:
                raise UserError(f"A dataset can have {MOST_FINDINGS} findings. Delete one, or edit it.")
            self.store.room.require(db, finding.size)
            db.execute(
                "INSERT INTO findings VALUES (:id, :dataset, :title, :text, :query, :chart, :created)",
                {**asdict(finding), "created": time.time()},
            )
        return finding

    def update(self, id: str, changes: Mapping[str, str], expected: Finding | None = None) -> Finding | None:
        """Change these fields alone and return the finding, or None if it is no longer as `expected`."""
        # The transaction lets no other edit come between reading the finding and updating it.
        with self.store.database.writing() as db:
            before = self.get(id)
            if expected and before != expected:
                return None
            finding = replace(before, **changes)
            if (growth := finding.size - before.size) > 0:
                self.store.room.require(db, growth)
            db.execute(
                "UPDATE findings SET (title, text, query, chart) = (:title, :text, :query, :chart)"
                " WHERE id = :id",
                asdict(finding),
            )
        self.store.database.empty_log()
        return finding

    def delete(self, finding: Finding) -> None:
        """Delete a finding, so that its link says that it was withdrawn. This works on a full disk too."""

        def delete_record() -> None:
            with self.store.database.writing() as db:
                if db.execute("DELETE FROM findings WHERE id = ?", [finding.id]).rowcount:
                    deletions.record(db, [finding.id], "withdrawn")

        self.store.room.using_reserve(delete_record)
        self.store.database.empty_log()
