"""What a data folder holds, and whether this version may write to it."""

from pathlib import Path

from pca_dashboard.errors import UserError
from pca_server.store import files

# Links outlive versions. Within a format, every stored `Reading` and every `View` in a link must keep
# validating and keep its meaning: add fields with defaults, and never rename, narrow or remove one.
FORMAT = 1
DATABASE = "records.sqlite3"
KEY = "upload-key"
LOCAL_KEY = "local-owner-key"
START_LOCK = "start.lock"  # held by a process while it opens the store or makes a key
UNFINISHED = "unfinished-backup"  # present in a backup until it is complete
SWEPT = ("uploads", "scratch", "progress")  # Whatever lies in these folders without a record is removed.


def is_store(root: Path) -> bool:
    """Return True if the folder has been marked as a store, of any format."""
    return (root / "format").exists()


def check(root: Path) -> None:
    """Refuse, without writing, a folder in which starting up could destroy something."""
    # Look into these folders before looking for the marker. Another worker's first start writes the marker
    # and then fills them, so in the other order its files could be taken for a stranger's.
    occupied = [name for name in SWEPT if any((root / name).glob("*"))]
    if not is_store(root):
        if occupied:
            raise _folder_error(root, f"is not a store, and has other files in “{occupied[0]}”", "Set")
        return
    found = (root / "format").read_text(errors="replace").strip()[:20]
    if found != str(FORMAT):
        problem = f"has format {found}, and this version reads format {FORMAT}"
        raise _folder_error(root, problem, "Install a newer PCA Dashboard, or set")
    if (root / UNFINISHED).exists():
        raise _folder_error(root, "is a backup that was not finished", "Restore another backup, or set")
    if not (root / DATABASE).exists() or not (root / DATABASE).stat().st_size:
        raise _folder_error(root, f"has lost its {DATABASE}", "Restore a backup, or set")


def mark(root: Path) -> None:
    """Write the file that names the folder's format. This is the last step of making a store."""
    draft = root / "format.new"
    draft.write_text(f"{FORMAT}\n")
    files.sync(draft)
    draft.replace(root / "format")
    files.sync(root)


def newer_store_error(root: Path, reached: int, known: int) -> UserError:
    """Return the error for a store that has had more migrations than this version knows."""
    problem = f"was upgraded by a newer version, to migration {reached}, and this version knows {known}"
    return _folder_error(root, problem, "Install a newer PCA Dashboard, or set")


def _folder_error(root: Path, problem: str, advice: str) -> UserError:
    return UserError(
        f"The data folder {root} {problem}. Nothing was changed. {advice} PCA_DATA_DIR to another folder."
    )
