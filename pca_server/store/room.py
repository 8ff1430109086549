"""The room in a data folder: the operator's quota, the free disk, and a reserve for when the disk is full."""

import secrets
import shutil
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pca_dashboard.limits import MB
from pca_server.errors import StorageFull
from pca_server.store import files

SPARE_DISK = 20 * MB  # New data never takes this last part of the disk.
RESERVE = 500_000  # bytes held in a file, for when something else has filled the disk
LISTS_PER_UPLOAD = 20 * MB
ROW_BYTES = 200  # what a row and its index entry are taken to need, beside their content

FILE_BYTES = "SELECT total(bytes) FROM uploads WHERE example IS NULL"
TABLE_BYTES = "SELECT total(d.bytes) FROM datasets d JOIN uploads ON folder = upload WHERE example IS NULL"
LIST_BYTES = f"SELECT total(length(bits) + {ROW_BYTES}) FROM lists"
FINDING_BYTES = f"SELECT total(length(CAST(title || text || query AS BLOB)) + {ROW_BYTES}) FROM findings"
USED_BYTES = f"SELECT ({FILE_BYTES}) + ({TABLE_BYTES}) + ({LIST_BYTES}) + ({FINDING_BYTES})"


@dataclass(frozen=True)
class Room:
    """The limits on what a data folder may take. The examples' files and tables do not count."""

    root: Path
    quota: float  # bytes

    def require(self, db: sqlite3.Connection, size: int, *, on_disk_already: bool = False) -> None:
        """Raise `StorageFull` unless both the disk and the quota have room for `size` more bytes."""
        still_to_write = 0 if on_disk_already else size
        if shutil.disk_usage(self.root).free < SPARE_DISK + still_to_write:
            raise StorageFull(files.DISK_FULL)
        used = db.execute(USED_BYTES).fetchone()[0]
        if used + size > self.quota:
            raise StorageFull(
                f"The server's storage limit of {self.quota / 1e9:g} GB is reached. "
                "Delete a dataset, or ask its operator to raise PCA_MAX_STORAGE_GB."
            )

    def require_for_list(self, db: sqlite3.Connection, upload_folder: str, size: int) -> None:
        """Raise `StorageFull` unless this upload's links may store another list of `size` bytes."""
        used = db.execute(f"{LIST_BYTES} WHERE upload = ?", [upload_folder]).fetchone()[0]
        # Any viewer can add lists, and must not be able to use up the room for uploads.
        limit = min(LISTS_PER_UPLOAD, self.quota / 100)
        if used + size > limit:
            raise StorageFull(
                f"This dataset's links already hold {limit / MB:g} MB of long selections, "
                "which is the limit. They still open; for new ones, upload the file again."
            )
        self.require(db, size)

    def keep_reserve(self) -> None:
        """Write the reserve file, if it is missing and the disk has room for it."""
        reserve = self.root / "reserve"
        if not reserve.exists() and shutil.disk_usage(self.root).free > SPARE_DISK:
            reserve.write_bytes(secrets.token_bytes(RESERVE))  # A file system might compress zeros.

    def using_reserve(self, write: Callable[[], None]) -> None:
        """Call `write`. If the disk is full, give up the reserve and call it once more.

        Starting and deleting both write a little, and must work on a full disk.
        """
        try:
            write()
        except StorageFull:
            (self.root / "reserve").unlink(missing_ok=True)
            write()
