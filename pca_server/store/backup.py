"""A consistent copy of a store that may be in use. The copy is itself a data folder."""

import shutil
from contextlib import closing
from pathlib import Path

from pca_dashboard.errors import UserError
from pca_server.store import files, layout
from pca_server.store.records import Dataset, Store


def back_up(store: Store, target: Path) -> int:
    """Copy the records, then the files that they name, and return the number of datasets."""
    if target.resolve().is_relative_to(store.root.resolve()):
        raise UserError(f"{target} is inside the data folder. Choose another place for the backup.")
    if target.exists() and any(target.iterdir()):
        raise UserError(f"{target} is not empty. Choose a new folder for the backup.")
    with closing(Store(target)) as copy:
        (target / layout.UNFINISHED).touch()
        with store.database.connect() as live, copy.database.connect() as copied:
            live.backup(copied)
        for dataset in copy.find():
            if not _copy_files(store, dataset):
                copy.revoke(dataset)
        for key in (store.root / layout.KEY, store.root / layout.LOCAL_KEY):
            if key.exists():
                files.sync(Path(shutil.copy(key, target)))
        files.sync_tree(copy.uploads)
        (target / layout.UNFINISHED).unlink()
        files.sync(target)
        return len(copy.find())


def _copy_files(store: Store, copy: Dataset) -> bool:
    """Copy a dataset's files into the backup. Return False if it was deleted before all were copied."""
    folder = store.uploads.joinpath(*copy.folder.parts[-2:])
    try:
        shutil.copytree(folder, copy.folder, ignore=shutil.ignore_patterns("cache"))
        if not copy.file.exists():
            shutil.copy(folder.with_name(copy.file.name), copy.file)
    except OSError:
        if store.find("d.id = ?", copy.id):
            raise
    return bool(store.find("d.id = ?", copy.id))
