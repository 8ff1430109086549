"""The store: which datasets exist, whose they are, and where their files lie."""

import secrets
import sqlite3
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock

from pca_dashboard.errors import NotFound, UserError
from pca_dashboard.table import Reading
from pca_server.store import deletions, files, layout
from pca_server.store.database import Database
from pca_server.store.deletions import require_row
from pca_server.store.room import Room

DAY = 86_400  # seconds
LIST_BITS = "SELECT bits FROM lists WHERE upload = ? AND hash = ?"

Projector = Literal["owner", "viewer"]  # who projected a file of new rows on a dataset


@dataclass(frozen=True)
class Upload:
    """A file as it arrived. Each reading of it is a dataset."""

    folder: str  # the name of its folder in `uploads`, which also identifies it
    name: str
    owner: str  # the digest of its owner's token
    example: str | None = None  # the example's name, if it is one
    min_samples: int = 2  # the fewest rows that a reading must give
    parent: str | None = None  # for new rows, the id of the dataset that they belong to
    projected_by: Projector | None = None  # for new rows, once their uploader has said who they are


@dataclass(frozen=True)
class Dataset:
    """One reading of an uploaded file. Its table never changes, and its id is all that a viewer needs."""

    id: str
    upload: Upload
    reading: Reading
    error: str | None  # why the file gave no table; such a dataset is a draft
    folder: Path
    bytes: int  # the size of the table and the uploaded file together
    created: float  # seconds since the epoch

    @property
    def file(self) -> Path:
        """The uploaded file, which all its readings share."""
        return self.folder.parent / "file"

    @property
    def sample_sheet(self) -> Path | None:
        """The file of this reading's sample sheet, or None if it has none."""
        path = self.folder / "sample-sheet"
        return path if path.exists() else None


def new_token() -> str:
    """Return a new random secret, for an owner's token or a key."""
    return secrets.token_hex(24)


class Store:
    """The datasets of a data folder. Several threads and processes may use one folder at once."""

    def __init__(
        self, root: Path, quota: float = float("inf"), *, release: Callable[[], None] = lambda: None
    ) -> None:
        """Open the store in `root`, or make one there. It may hold `quota` bytes.

        `release` is called to unmap the files of deleted datasets, which Windows could otherwise not remove.
        """
        self.root = root
        self.uploads = root / "uploads"
        self.database = Database(root)
        self.room = Room(root, quota)
        self._release = release
        layout.check(root)
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with FileLock(root / layout.START_LOCK):
                self.room.using_reserve(self._open)
        except sqlite3.DatabaseError as error:
            message = f"Cannot open {self.database.path} ({error}). If it is damaged, restore a backup."
            raise UserError(message) from None
        self.scratch = files.Scratch(root / "scratch")

    def _open(self) -> None:
        """Open the database, and finish making the store if it is new. A failed call may be repeated."""
        with files.refusing_when_full():
            self.database.open()
            self.uploads.mkdir(mode=0o700, exist_ok=True)
            if not layout.is_store(self.root):
                layout.mark(self.root)

    def close(self) -> None:
        """Close the database."""
        self.database.close()

    def find(self, where: str = "1", *values: object) -> list[Dataset]:
        """Return the datasets that meet an SQL condition, oldest first.

        In the condition, `d` is the table of datasets and `u` that of uploads. Its placeholders take
        `values`.
        """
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
            for row in self.database.select(query, *values)
        ]

    def get(self, dataset_id: str) -> Dataset:
        """Return the dataset with this id, or raise `Gone` or `NotFound`."""
        if dataset_id.isascii() and (found := self.find("d.id = ?", dataset_id)):
            return found[0]
        raise deletions.why_missing(self.database, dataset_id, "dataset")

    def ids(self) -> set[str]:
        """Return the ids of all the datasets."""
        return {id for (id,) in self.database.select("SELECT id FROM datasets")}

    def owned_by(self, token: str) -> list[Dataset]:
        """Return the readings of the files that have this owner's token as their own."""
        return self.find("owner = ?", files.digest(token))

    def readings_of(self, upload: Upload) -> list[Dataset]:
        """Return every reading of this file, drafts included, oldest first."""
        return self.find("d.upload = ?", upload.folder)

    def new_rows_of(self, upload: Upload) -> list[Dataset]:
        """Return every reading of every file that was projected on a reading of this one."""
        return self.find("parent IN (SELECT id FROM datasets WHERE upload = ?)", upload.folder)

    def check_room(self, size: int) -> None:
        """Raise `StorageFull` if `size` more bytes could not be kept, so that a file is refused early."""
        with self.database.connect() as db:
            self.room.require(db, size)

    def add(
        self, upload: Upload, reading: Reading, error: str | None, staged: Path, file: Path | None = None
    ) -> Dataset:
        """Move a dataset's `staged` folder into the store, with the uploaded `file` if the upload is new.

        Return the dataset, which by then is safe on disk.
        """
        dataset_id = secrets.token_hex(16)
        now = time.time()
        home = self.uploads / upload.folder
        options = reading.model_dump_json()
        size = files.size_of(staged) + len(options)
        file_size = file.stat().st_size if file else 0
        files.sync_tree(staged)
        if file:
            files.sync(file)
        with self.database.writing() as db:
            if not upload.example:
                self.room.require(db, size + file_size, on_disk_already=True)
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
        """Change the name under which the file and all its readings are shown."""
        with self.database.writing() as db:
            db.execute("UPDATE uploads SET name = ? WHERE folder = ?", [name, upload.folder])

    def replace_owner(self, upload: Upload) -> str:
        """Give a file a new owner's token, and return it. The old token stops working.

        The files of new rows that belong to it get the same token, but for those that a viewer projected.
        """
        token = new_token()
        new_rows = {one.upload for one in self.new_rows_of(upload) if one.upload.projected_by != "viewer"}
        with self.database.writing() as db:
            for one in (upload, *new_rows):
                db.execute("UPDATE uploads SET owner = ? WHERE folder = ?", [files.digest(token), one.folder])
        return token

    def set_projector(self, new_rows: Upload, who: Projector) -> None:
        """Record whether these new rows were projected by the dataset's owner or by a viewer."""
        with self.database.writing() as db:
            require_row(db, "uploads", "folder", new_rows.folder)
            db.execute("INSERT OR REPLACE INTO projected_by VALUES (?, ?)", [new_rows.folder, who])

    def move_new_rows(self, old: Dataset, new: Dataset) -> None:
        """Make the new rows of one reading belong to another, so that they outlive the first."""

        def update_records() -> None:
            with self.database.writing() as db:
                require_row(db, "datasets", "id", new.id)
                db.execute("UPDATE new_rows SET parent = ? WHERE parent = ?", [new.id, old.id])

        self.room.using_reserve(update_records)

    def delete(self, upload: Upload) -> None:
        """Remove a file, every reading of it, and the new rows that belong to those."""
        self._remove("deleted", "upload = ?", upload.folder)

    def revoke(self, dataset: Dataset) -> None:
        """Remove one reading of a file, and the new rows that belong to it."""
        self._remove("revoked", "id = ?", dataset.id)

    def expire(self, days: float | None) -> None:
        """Remove the drafts that are over a day old, and the files that are over `days` old.

        With None, files never expire. The examples' files never do.
        """
        now = time.time()
        self._remove("expired", "error IS NOT NULL AND created < ?", now - DAY)
        if days:
            old = "upload IN (SELECT folder FROM uploads WHERE example IS NULL AND created < ?)"
            self._remove("expired", old, now - days * DAY)

    def _remove(self, reason: deletions.Reason, where: str, value: object) -> None:
        """Remove the datasets that meet an SQL condition, with their findings and their new rows.

        An uploaded file goes with its last reading.
        """

        def delete_records() -> None:
            with self.database.writing() as db:
                # The query is recursive because new rows may have new rows of their own.
                datasets = db.execute(
                    f"WITH RECURSIVE gone (id) AS (SELECT id FROM datasets WHERE {where} UNION SELECT d.id"
                    " FROM gone JOIN new_rows ON parent = gone.id JOIN datasets d ON d.upload = folder)"
                    " SELECT id FROM gone",
                    [value],
                ).fetchall()
                findings = [
                    finding
                    for dataset in datasets
                    for finding in db.execute("SELECT id FROM findings WHERE dataset = ?", dataset)
                ]
                deletions.record(db, [row["id"] for row in datasets + findings], reason)
                db.executemany("DELETE FROM datasets WHERE id = ?", datasets)
                db.execute("DELETE FROM uploads WHERE folder NOT IN (SELECT upload FROM datasets)")

        before = deletions.count(self.database)
        self.room.using_reserve(delete_records)
        if deletions.count(self.database) != before:
            self._release()
            self.sweep()
            self.database.empty_log()

    def sweep(self) -> None:
        """Remove the files that no record names: deleted ones, and what a crash left behind."""
        self.scratch.sweep()
        with self.database.writing() as db:
            # A dataset's folder is uploads/UPLOAD/DIGEST, and these pairs are its last two parts.
            kept = {
                (upload, files.digest(id)) for id, upload in db.execute("SELECT id, upload FROM datasets")
            }
            in_use = {upload for upload, _ in kept}
            orphans = [home for home in files.matching(self.uploads, "*/") if home.name not in in_use]
            orphans += [path for path in files.matching(self.uploads, "*/*/") if path.parts[-2:] not in kept]
        for folder in orphans:
            files.remove(folder)

    def put_list(self, upload: Upload, name: str, bits: bytes) -> None:
        """Store a long selection or setting under `name`, for this file's links. A name is written once."""
        with self.database.writing() as db:
            if db.execute(LIST_BITS, [upload.folder, name]).fetchone():
                return
            require_row(db, "uploads", "folder", upload.folder)
            self.room.require_for_list(db, upload.folder, len(bits))
            db.execute("INSERT INTO lists VALUES (?, ?, ?)", [upload.folder, name, bits])

    def get_list(self, upload: Upload, name: str) -> bytes:
        """Return the bytes that `put_list` stored for this file under `name`, or raise `NotFound`."""
        if found := self.database.select(LIST_BITS, upload.folder, name):
            return bytes(found[0]["bits"])
        raise NotFound(
            "This link names a selection that is not stored here. Check that all of it was copied."
        )
