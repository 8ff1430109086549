"""What a data folder holds, and whether this version may write to it."""

from pathlib import Path

from pca_dashboard.errors import UserError
from pca_server.store import files

# Links outlive versions. Within a format, every stored `Reading` and every `View` in a link must keep
# validating and keep its meaning: add fields with defaults, and never rename, narrow or remove one.
FORMAT = 1
DATABASE = "records.sqlite3"
KEY, LOCAL_KEY = "upload-key", "local-owner-key"
UNFINISHED = "unfinished-backup"
SWEPT = ("uploads", "scratch", "progress")  # whatever lies in these without a record is removed

SCHEMA = """
CREATE TABLE IF NOT EXISTS uploads (
    folder TEXT PRIMARY KEY, name TEXT NOT NULL, owner TEXT NOT NULL, example TEXT UNIQUE,
    min_samples INTEGER NOT NULL, bytes INTEGER NOT NULL, created REAL NOT NULL);
CREATE TABLE IF NOT EXISTS datasets (
    id TEXT PRIMARY KEY, upload TEXT NOT NULL REFERENCES uploads ON DELETE CASCADE,
    reading TEXT NOT NULL, error TEXT, bytes INTEGER NOT NULL, created REAL NOT NULL);
CREATE INDEX IF NOT EXISTS datasets_by_upload ON datasets (upload);
CREATE TABLE IF NOT EXISTS lists (
    upload TEXT NOT NULL REFERENCES uploads ON DELETE CASCADE, hash TEXT NOT NULL, bits BLOB NOT NULL,
    PRIMARY KEY (upload, hash));
CREATE TABLE IF NOT EXISTS new_rows (
    folder TEXT PRIMARY KEY REFERENCES uploads ON DELETE CASCADE, parent TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS projected_by (
    folder TEXT PRIMARY KEY REFERENCES uploads ON DELETE CASCADE, who TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS findings (
    id TEXT PRIMARY KEY, dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE, title TEXT NOT NULL,
    text TEXT NOT NULL, query TEXT NOT NULL, chart TEXT NOT NULL, created REAL NOT NULL);
CREATE INDEX IF NOT EXISTS findings_by_dataset ON findings (dataset);
CREATE TABLE IF NOT EXISTS deleted (digest TEXT PRIMARY KEY, reason TEXT NOT NULL);
"""


def is_store(root: Path) -> bool:
    return (root / "format").exists()


def check(root: Path) -> None:
    """Refuse, without writing, a folder in which starting up could destroy something."""
    # Looked at before the marker, which another worker's first start writes before it fills them.
    occupied = [name for name in SWEPT if any((root / name).glob("*"))]
    if not is_store(root):
        if occupied:
            raise _folder_error(root, f"is not a store, and has other files in “{occupied[0]}”", "Set")
    elif (found := (root / "format").read_text(errors="replace").strip()[:20]) != str(FORMAT):
        problem = f"has format {found}, and this version reads format {FORMAT}"
        raise _folder_error(root, problem, "Install a newer PCA Dashboard, or set")
    elif (root / UNFINISHED).exists():
        raise _folder_error(root, "is a backup that was not finished", "Restore another backup, or set")
    elif not (root / DATABASE).exists() or not (root / DATABASE).stat().st_size:
        raise _folder_error(root, f"has lost its {DATABASE}", "Restore a backup, or set")


def mark(root: Path) -> None:
    """The last step of making a store."""
    draft = root / "format.new"
    draft.write_text(f"{FORMAT}\n")
    files.sync(draft)
    draft.replace(root / "format")
    files.sync(root)


def _folder_error(root: Path, problem: str, advice: str) -> UserError:
    return UserError(
        f"The data folder {root} {problem}. Nothing was changed. {advice} PCA_DATA_DIR to another folder."
    )
