"""The store's SQLite database: opening it, reading it, and writing to it in transactions."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from pca_server.errors import StorageFull
from pca_server.store import files, layout, migrations

LOCK_WAIT_SECONDS = 30  # how long a connection waits for another one's transaction


class Database:
    """The database of a data folder. Each use makes its own connection, so any thread may use it."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self.path = root / layout.DATABASE

    def open(self) -> None:
        """Create the database or bring it up to date. One from a newer version is refused, unchanged."""
        if not self.path.exists():
            self.path.touch(mode=0o600)
        self._refuse_if_newer()
        with self.connect() as db:
            db.execute("PRAGMA journal_mode = WAL")
            migrations.migrate(db)
            # While one connection stays open, SQLite keeps its WAL index, so reading needs no free disk.
            self._keepalive = sqlite3.connect(self.path, check_same_thread=False)
            self._keepalive.execute("SELECT 1 FROM uploads LIMIT 1").fetchall()

    def _refuse_if_newer(self) -> None:
        """Raise if the database has had a migration that this version does not know."""
        # On closing, a writable connection would merge a log that a killed server left into the database.
        # Where there is no log, a read-only connection would leave an empty one behind.
        mode = "ro" if Path(f"{self.path}-wal").exists() else "rw"
        address = f"file:{quote(os.fsencode(self.path), safe='')}?mode={mode}"
        with closing(sqlite3.connect(address, timeout=LOCK_WAIT_SECONDS, uri=True)) as db:
            reached = migrations.reached(db)
        if reached > migrations.latest():
            raise layout.newer_store_error(self._root, reached, migrations.latest())

    def close(self) -> None:
        """Close the connection that `open` keeps."""
        self._keepalive.close()

    @contextmanager
    def connect(self) -> Iterator[sqlite3.Connection]:
        """Yield a new connection, which autocommits and gives rows whose columns can be read by name."""
        with closing(sqlite3.connect(self.path, timeout=LOCK_WAIT_SECONDS, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Yield a connection in a transaction, which is committed unless the block raises.

        The transaction's lock also keeps other workers from moving or sweeping files.
        """
        with files.refusing_when_full(), self.connect() as db:
            db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")

    def select(self, query: str, *values: object) -> list[sqlite3.Row]:
        """Return all the rows of a query, whose placeholders take `values`."""
        with self.connect() as db:
            return db.execute(query, values).fetchall()

    def empty_log(self) -> None:
        """Empty the write-ahead log, which still holds deleted names and texts. A full disk puts this off."""
        with self.connect() as db, suppress(StorageFull), files.refusing_when_full():
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
