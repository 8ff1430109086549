"""The tables of the store's database, as numbered steps that bring any older store up to date.

The database records the number of the last step that it has had, in SQLite's `user_version`. To change the
tables, add a step at the end of `MIGRATIONS`. Never edit, reorder or remove a step that has been released.
"""

import sqlite3
from collections.abc import Iterable

# Each step is a tuple of single SQL statements, and its number is its position, counted from 1.
# A store from before the steps were numbered has the number 0 and some of the tables of steps 1 to 4,
# so those steps say IF NOT EXISTS. Later steps need not.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    # 1. Files, their readings, the long lists that links refer to, and the links that have ended.
    (
        """CREATE TABLE IF NOT EXISTS uploads (
            folder TEXT PRIMARY KEY, name TEXT NOT NULL, owner TEXT NOT NULL, example TEXT UNIQUE,
            min_samples INTEGER NOT NULL, bytes INTEGER NOT NULL, created REAL NOT NULL)""",
        """CREATE TABLE IF NOT EXISTS datasets (
            id TEXT PRIMARY KEY, upload TEXT NOT NULL REFERENCES uploads ON DELETE CASCADE,
            reading TEXT NOT NULL, error TEXT, bytes INTEGER NOT NULL, created REAL NOT NULL)""",
        "CREATE INDEX IF NOT EXISTS datasets_by_upload ON datasets (upload)",
        """CREATE TABLE IF NOT EXISTS lists (
            upload TEXT NOT NULL REFERENCES uploads ON DELETE CASCADE, hash TEXT NOT NULL, bits BLOB NOT NULL,
            PRIMARY KEY (upload, hash))""",
        "CREATE TABLE IF NOT EXISTS deleted (digest TEXT PRIMARY KEY, reason TEXT NOT NULL)",
    ),
    # 2. The dataset that a file of new rows belongs to.
    (
        """CREATE TABLE IF NOT EXISTS new_rows (
            folder TEXT PRIMARY KEY REFERENCES uploads ON DELETE CASCADE, parent TEXT NOT NULL)""",
    ),
    # 3. Findings.
    (
        """CREATE TABLE IF NOT EXISTS findings (
            id TEXT PRIMARY KEY, dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE,
            title TEXT NOT NULL, text TEXT NOT NULL, query TEXT NOT NULL, chart TEXT NOT NULL,
            created REAL NOT NULL)""",
        "CREATE INDEX IF NOT EXISTS findings_by_dataset ON findings (dataset)",
    ),
    # 4. Whether a file of new rows was projected by the dataset's owner or by a viewer.
    (
        """CREATE TABLE IF NOT EXISTS projected_by (
            folder TEXT PRIMARY KEY REFERENCES uploads ON DELETE CASCADE, who TEXT NOT NULL)""",
    ),
)


def latest() -> int:
    """Return the number of the last step that this version knows."""
    return len(MIGRATIONS)


def reached(db: sqlite3.Connection) -> int:
    """Return the number of the last step that the database has had, or 0 if it records none."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """Apply the steps that the database lacks, and record their number. The connection must autocommit.

    The steps and the number share one transaction, so a failure or a killed process leaves the database as
    it was. A database that is up to date is only read.
    """
    if not _missing_statements(db):
        return
    try:
        with db:  # This commits at the end, and rolls back on an error.
            db.execute("BEGIN IMMEDIATE")
            # Ask again under the lock, since another process may have applied the steps meanwhile.
            if statements := _missing_statements(db):
                _execute(db, statements)
                db.execute(f"PRAGMA user_version = {latest()}")
    except sqlite3.OperationalError:
        # A full or read-only store that lacks only its number still opens. A later start records the number.
        if _would_write(db, _missing_statements(db)):
            raise


def _missing_statements(db: sqlite3.Connection) -> list[str]:
    return [statement for step in MIGRATIONS[reached(db) :] for statement in step]


def _execute(db: sqlite3.Connection, statements: Iterable[str]) -> None:
    """Run the statements one by one, because `executescript` would commit the open transaction first."""
    for statement in statements:
        db.execute(statement)


def _would_write(db: sqlite3.Connection, statements: Iterable[str]) -> bool:
    """Return True if any of the statements has something to change. They are tried with writing forbidden."""
    db.execute("PRAGMA query_only = ON")
    try:
        _execute(db, statements)
    except sqlite3.OperationalError:
        return True
    finally:
        db.execute("PRAGMA query_only = OFF")
    return False
