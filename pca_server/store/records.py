"""The store: which datasets exist, whose they are, and where their files lie."""

import secrets
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock

from pca_dashboard.errors import NotFound, UserError
from pca_dashboard.limits import MB
from pca_dashboard.table import Reading
from pca_server.errors import Gone, StorageFull
from pca_server.store import files, layout

DAY = 86_400
SPARE_DISK = 20 * MB  # never filled with new data
RESERVE = 500_000  # bytes held in a file, for when something else has filled the disk
LISTS_PER_UPLOAD = 20 * MB
LIST_BITS = "SELECT bits FROM lists WHERE upload = ? AND hash = ?"
LIST_BYTES = "SELECT total(length(bits) + 200) FROM lists"  # 200 for the row and its index entry
FINDING_BYTES = "SELECT total(length(CAST(title || text || query AS BLOB)) + 200) FROM findings"
GONE = {
    "deleted": "This dataset was deleted, so its links no longer open.",
    "revoked": "Its owner revoked this link. Ask them for the current one.",
    "expired": "This dataset has expired. Upload the file again.",
    "withdrawn": "Its owner deleted this finding.",
}

Projector = Literal["owner", "viewer"]  # who projected a file of new rows on a dataset


@dataclass(frozen=True)
class Upload:
    """A file as it arrived. Each reading of it is a dataset."""

    folder: str
    name: str
    owner: str  # the digest of its owner's token
    example: str | None = None
    min_samples: int = 2
    parent: str | None = None  # for new rows, the dataset that they belong to
    projected_by: Projector | None = None  # None until their uploader has said which they are


@dataclass(frozen=True)
class Dataset:
    id: str
    upload: Upload
    reading: Reading
    error: str | None  # why the file gave no table; such a dataset is a draft
    folder: Path
    bytes: int
    created: float

    @property
    def file(self) -> Path:
        return self.folder.parent / "file"

    @property
    def sample_sheet(self) -> Path | None:
        path = self.folder / "sample-sheet"
        return path if path.exists() else None


def new_token() -> str:
    return secrets.token_hex(24)


def require_row(db: sqlite3.Connection, table: str, key: str, value: str) -> None:
    if not db.execute(f"SELECT 1 FROM {table} WHERE {key} = ?", [value]).fetchone():
        raise Gone(GONE["deleted"])


class Store:
    def __init__(
        self, root: Path, quota: float = float("inf"), *, release: Callable[[], None] = lambda: None
    ) -> None:
        """`release` unmaps the files of deleted datasets, which Windows could otherwise not remove."""
        self.root, self.quota, self._release = root, quota, release
        self.uploads, self._database = root / "uploads", root / layout.DATABASE
        layout.check(root)
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with FileLock(root / "start.lock"):
                self.using_reserve(self._open)
        except sqlite3.DatabaseError as error:
            message = f"Cannot open {self._database} ({error}). If it is damaged, restore a backup."
            raise UserError(message) from None
        self.scratch = files.Scratch(root / "scratch")

    def _open(self) -> None:
        with files.refusing_when_full():
            self.uploads.mkdir(mode=0o700, exist_ok=True)
            if not self._database.exists():
                self._database.touch(mode=0o600)
            with self.connect() as db:
                db.execute("PRAGMA journal_mode = WAL")
                db.executescript(layout.SCHEMA)
                # While one connection stays open, SQLite keeps its WAL index, so reading needs no free disk.
                self._keepalive = sqlite3.connect(self._database, check_same_thread=False)
                self._keepalive.execute("SELECT 1 FROM uploads LIMIT 1").fetchall()
            if not layout.is_store(self.root):
                layout.mark(self.root)

    def close(self) -> None:
        self._keepalive.close()

    def keep_reserve(self) -> None:
        if not (self.root / "reserve").exists() and shutil.disk_usage(self.root).free > SPARE_DISK:
            (self.root / "reserve").write_bytes(secrets.token_bytes(RESERVE))  # zeros might be compressed

    def using_reserve(self, write: Callable[[], None]) -> None:
        """Starting and deleting both write a little, and must work on a full disk."""
        try:
            write()
        except StorageFull:
            (self.root / "reserve").unlink(missing_ok=True)
            write()

    @contextmanager
    def connect(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._database, timeout=30, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which also keeps other workers from moving or sweeping files."""
        with files.refusing_when_full(), self.connect() as db:
            db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")

    def select(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self.connect() as db:
            return db.execute(query, values).fetchall()

    def find(self, where: str = "1", *values: object) -> list[Dataset]:
        """The datasets that meet an SQL condition, oldest first."""
        query = (
            "SELECT u.folder, name, owner, example, min_samples, parent, who, d.id, reading, error,"
            " d.bytes + u.bytes AS bytes, d.created"
            " FROM datasets d JOIN uploads u ON u.folder = d.upload LEFT JOIN new_rows USING (folder)"
            f" LEFT JOIN projected_by USING (folder) WHERE {where} ORDER BY d.created"
        )
        return [
            Dataset(
                id=row["id"],
                upload=Upload(*row[:7]),
                reading=Reading.model_validate_json(row["reading"]),
                error=row["error"],
                folder=self.uploads / row["folder"] / files.digest(row["id"]),
                bytes=row["bytes"],
                created=row["created"],
            )
            for row in self.select(query, *values)
        ]

    def get(self, dataset_id: str) -> Dataset:
        if dataset_id.isascii() and (found := self.find("d.id = ?", dataset_id)):
            return found[0]
        raise self.missing(dataset_id, "dataset")

    def missing(self, id: str, noun: str) -> UserError:
        """Why a link with this id does not open."""
        if gone := self.select("SELECT reason FROM deleted WHERE digest = ?", files.digest(id)):
            return Gone(GONE[gone[0]["reason"]])
        return NotFound(f"There is no {noun} at this link. Check that all of the link was copied.")

    def ids(self) -> set[str]:
        return {id for (id,) in self.select("SELECT id FROM datasets")}

    def owned_by(self, token: str) -> list[Dataset]:
        return self.find("owner = ?", files.digest(token))

    def readings_of(self, upload: Upload) -> list[Dataset]:
        return self.find("d.upload = ?", upload.folder)

    def new_rows_of(self, upload: Upload) -> list[Dataset]:
        """Return every reading of every file that was projected on a reading of this one."""
        return self.find("parent IN (SELECT id FROM datasets WHERE upload = ?)", upload.folder)

    def deletions(self) -> int:
        """Grows with each deletion, by any process."""
        return int(self.select("SELECT coalesce(max(rowid), 0) FROM deleted")[0][0])

    def check_room(self, size: int) -> None:
        """Refuse early what could not be kept."""
        with self.connect() as db:
            self.check_room_in(db, size)

    def check_room_in(self, db: sqlite3.Connection, size: int, *, on_disk_already: bool = False) -> None:
        if shutil.disk_usage(self.root).free < SPARE_DISK + (0 if on_disk_already else size):
            raise StorageFull(files.DISK_FULL)
        used = db.execute(
            "SELECT (SELECT total(bytes) FROM uploads WHERE example IS NULL)"
            " + (SELECT total(d.bytes) FROM datasets d JOIN uploads ON folder = upload WHERE example IS NULL)"
            f" + ({LIST_BYTES}) + ({FINDING_BYTES})"
        ).fetchone()[0]
        if used + size > self.quota:
            raise StorageFull(
                f"The server's storage limit of {self.quota / 1e9:g} GB is reached. "
                "Delete a dataset, or ask its operator to raise PCA_MAX_STORAGE_GB."
            )

    def add(
        self, upload: Upload, reading: Reading, error: str | None, staged: Path, file: Path | None = None
    ) -> Dataset:
        """Move a staged dataset in, with its `file` if the upload is new. On return it is safe on disk."""
        dataset_id, now = secrets.token_hex(16), time.time()
        home = self.uploads / upload.folder
        options = reading.model_dump_json()
        size, file_size = files.size_of(staged) + len(options), file.stat().st_size if file else 0
        files.sync_tree(staged)
        if file:
            files.sync(file)
        with self.writing() as db:
            if not upload.example:
                self.check_room_in(db, size + file_size, on_disk_already=True)
            if file:
                db.execute(
                    "INSERT INTO uploads VALUES (:folder, :name, :owner, :example, :min_samples, :size, :at)",
                    {**asdict(upload), "size": file_size, "at": now},
                )
                if upload.parent:
                    require_row(db, "datasets", "id", upload.parent)
                    db.execute("INSERT INTO new_rows VALUES (?, ?)", [upload.folder, upload.parent])
                home.mkdir()
                file.rename(home / "file")
            require_row(db, "uploads", "folder", upload.folder)
            db.execute(
                "INSERT INTO datasets VALUES (?, ?, ?, ?, ?, ?)",
                [dataset_id, upload.folder, options, error, size, now],
            )
            staged.rename(home / files.digest(dataset_id))
            files.sync(home)
            files.sync(self.uploads)
        return self.get(dataset_id)

    def rename(self, upload: Upload, name: str) -> None:
        with self.writing() as db:
            db.execute("UPDATE uploads SET name = ? WHERE folder = ?", [name, upload.folder])

    def replace_owner(self, upload: Upload) -> str:
        """Return a new owner's token for a file and its new rows, but for those that a viewer projected.

        Their old tokens stop working.
        """
        token = new_token()
        new_rows = {one.upload for one in self.new_rows_of(upload) if one.upload.projected_by != "viewer"}
        with self.writing() as db:
            for one in (upload, *new_rows):
                db.execute("UPDATE uploads SET owner = ? WHERE folder = ?", [files.digest(token), one.folder])
        return token

    def set_projector(self, new_rows: Upload, who: Projector) -> None:
        with self.writing() as db:
            require_row(db, "uploads", "folder", new_rows.folder)
            db.execute("INSERT OR REPLACE INTO projected_by VALUES (?, ?)", [new_rows.folder, who])

    def move_new_rows(self, source: Dataset, target: Dataset) -> None:
        """Make the new rows of one reading belong to another, so that they outlive the first."""

        def update_records() -> None:
            with self.writing() as db:
                require_row(db, "datasets", "id", target.id)
                db.execute("UPDATE new_rows SET parent = ? WHERE parent = ?", [target.id, source.id])

        self.using_reserve(update_records)

    def delete(self, upload: Upload) -> None:
        """Remove a file, every reading of it, and the new rows that belong to those."""
        self._remove("deleted", "upload = ?", upload.folder)

    def revoke(self, dataset: Dataset) -> None:
        self._remove("revoked", "id = ?", dataset.id)

    def expire(self, days: float | None) -> None:
        """Drafts go after a day; datasets only when the operator has set `days`."""
        now = time.time()
        self._remove("expired", "error IS NOT NULL AND created < ?", now - DAY)
        if days:
            old = "upload IN (SELECT folder FROM uploads WHERE example IS NULL AND created < ?)"
            self._remove("expired", old, now - days * DAY)

    def _remove(self, reason: str, where: str, value: object) -> None:
        def delete_records() -> None:
            with self.writing() as db:
                gone = db.execute(
                    f"WITH RECURSIVE gone (id) AS (SELECT id FROM datasets WHERE {where} UNION SELECT d.id"
                    " FROM gone JOIN new_rows ON parent = gone.id JOIN datasets d ON d.upload = folder)"
                    " SELECT id FROM gone",
                    [value],
                ).fetchall()
                findings = [
                    row
                    for one in gone
                    for row in db.execute("SELECT id FROM findings WHERE dataset = ?", one)
                ]
                db.executemany(
                    "INSERT INTO deleted VALUES (?, ?)",
                    [(files.digest(id), reason) for (id,) in gone + findings],
                )
                db.executemany("DELETE FROM datasets WHERE id = ?", gone)
                db.execute("DELETE FROM uploads WHERE folder NOT IN (SELECT upload FROM datasets)")

        before = self.deletions()
        self.using_reserve(delete_records)
        if self.deletions() != before:
            self._release()
            self.sweep()
            self.empty_log()

    def empty_log(self) -> None:
        """It still holds the names and texts that were deleted. A full disk only puts this off."""
        with self.connect() as db, suppress(StorageFull), files.refusing_when_full():
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def sweep(self) -> None:
        """Remove the files that no record names: deleted ones, and what a crash left behind."""
        self.scratch.sweep()
        with self.writing() as db:
            kept = {
                (upload, files.digest(id)) for id, upload in db.execute("SELECT id, upload FROM datasets")
            }
            in_use = {upload for upload, _ in kept}
            orphans = [home for home in files.matching(self.uploads, "*/") if home.name not in in_use]
            orphans += [path for path in files.matching(self.uploads, "*/*/") if path.parts[-2:] not in kept]
        for folder in orphans:
            files.remove(folder)

    def put_list(self, upload: Upload, name: str, bits: bytes) -> None:
        with self.writing() as db:
            if db.execute(LIST_BITS, [upload.folder, name]).fetchone():
                return
            require_row(db, "uploads", "folder", upload.folder)
            used = db.execute(f"{LIST_BYTES} WHERE upload = ?", [upload.folder]).fetchone()[0]
            # Any viewer can add to these, and must not be able to use up the room for uploads.
            limit = min(LISTS_PER_UPLOAD, self.quota / 100)
            if used + len(bits) > limit:
                raise StorageFull(
                    f"This dataset's links already hold {limit / MB:g} MB of long selections, "
                    "which is the limit. They still open; for new ones, upload the file again."
                )
            self.check_room_in(db, len(bits))
            db.execute("INSERT INTO lists VALUES (?, ?, ?)", [upload.folder, name, bits])

    def get_list(self, upload: Upload, name: str) -> bytes:
        if found := self.select(LIST_BITS, upload.folder, name):
            return bytes(found[0]["bits"])
        raise NotFound(
            "This link names a selection that is not stored here. Check that all of it was copied."
        )
