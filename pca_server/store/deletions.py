"""The record of what has been deleted, from which an old link can say why it no longer opens.

Only the digest of each id is kept, with the reason.
"""

import sqlite3
from collections.abc import Iterable
from typing import Literal

from pca_dashboard.errors import NotFound, UserError
from pca_server.errors import Gone
from pca_server.store.database import Database
from pca_server.store.files import digest

Reason = Literal["deleted", "revoked", "expired", "withdrawn"]

GONE: dict[Reason, str] = {
    "deleted": "This dataset was deleted, so its links no longer open.",
    "revoked": "Its owner revoked this link. Ask them for the current one.",
    "expired": "This dataset has expired. Upload the file again.",
    "withdrawn": "Its owner deleted this finding.",
}


def record(db: sqlite3.Connection, ids: Iterable[str], reason: Reason) -> None:
    """Record that the datasets or findings with these ids are gone."""
    db.executemany("INSERT INTO deleted VALUES (?, ?)", [(digest(id), reason) for id in ids])


def count(database: Database) -> int:
    """Return a number that grows with each deletion, by any process."""
    return int(database.select("SELECT coalesce(max(rowid), 0) FROM deleted")[0][0])


def why_missing(database: Database, id: str, noun: str) -> UserError:
    """Return the error for an id that is not stored: `Gone` if it once was, and otherwise `NotFound`."""
    if rows := database.select("SELECT reason FROM deleted WHERE digest = ?", digest(id)):
        return Gone(GONE[rows[0]["reason"]])
    return NotFound(f"There is no {noun} at this link. Check that all of the link was copied.")


def require_row(db: sqlite3.Connection, table: str, key: str, value: str) -> None:
    """Raise `Gone` if the table has no row with this value in column `key`, as after a deletion just now."""
    if not db.execute(f"SELECT 1 FROM {table} WHERE {key} = ?", [value]).fetchone():
        raise Gone(GONE["deleted"])
