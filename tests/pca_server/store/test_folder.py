"""The data folder: which ones are refused, and backup and restore."""

import errno
import shutil
from urllib.parse import urlencode

import pytest

from pca_dashboard.errors import UserError
from pca_server.store import backup
from pca_server.store.backup import back_up
from pca_server.store.records import Store
from tests.pca_server.tables import SMALL, SMALL_VALUES, holds, made_up
from tests.pca_server.watching import contents


@pytest.fixture
def stopped(serve):
    """A store with one dataset, whose server has stopped."""
    services, visitor = serve()
    visitor.upload(SMALL)
    services.stop()
    return services.store.root


def refused_untouched(serve, root, cause):
    before = contents(root), set(root.rglob("*"))
    with pytest.raises(UserError, match=cause):
        serve(data_dir=root)
    assert (contents(root), set(root.rglob("*"))) == before


def test_a_newer_format_is_refused_untouched(serve, stopped):
    (stopped / "format").write_text("2\n")
    refused_untouched(serve, stopped, "has format 2, and this version reads format 1")


@pytest.mark.parametrize(
    ("left", "cause"), [(None, "has lost"), (b"", "has lost"), (b"junk" * 999, "damaged")]
)
def test_a_store_without_its_records_keeps_its_files(serve, stopped, left, cause):
    records = stopped / "records.sqlite3"
    records.unlink() if left is None else records.write_bytes(left)
    refused_untouched(serve, stopped, cause)


@pytest.mark.parametrize("name", ["uploads", "scratch", "progress"])
def test_somebody_elses_files_are_never_swept(serve, tmp_path, name):
    (tmp_path / "home" / name / "photos").mkdir(parents=True)
    (tmp_path / "home" / name / "photos/one.jpg").write_bytes(b"precious")
    refused_untouched(serve, tmp_path / "home", "is not a store")


def test_data_is_private_even_in_a_folder_that_others_may_read(serve, tmp_path):
    (tmp_path / "data").mkdir(mode=0o755)
    services, visitor = serve(on_loopback=False, open_uploads=True)
    visitor.upload(SMALL)
    for name in ("uploads", "scratch", "records.sqlite3", "records.sqlite3-wal"):
        assert (services.store.root / name).stat().st_mode & 0o077 == 0


def test_a_backup_of_a_running_server_restores_links_owners_and_the_key(gunicorn, serve, tmp_path):
    live, (content, values) = gunicorn.visitor, made_up(200, 4)
    id, token = live.upload(content)
    again = live.reread(id, token, roles={"v3": "ignored"})
    query = urlencode(live.leave_out(f"/d/{id}", range(0, 200, 2))["changes"])
    deleted, deleted_token = live.upload(SMALL)
    live.ask("DELETE", f"/api/datasets/{deleted}", deleted_token)
    store = Store(gunicorn.data)
    assert back_up(store, tmp_path / "backup") == len(store.ids())
    store.close()
    live.ask("DELETE", f"/api/datasets/{id}", token)

    shutil.copytree(tmp_path / "backup", tmp_path / "restored")
    _, visitor = serve(data_dir=tmp_path / "restored", on_loopback=False)
    assert "~" in query and holds(visitor.pca(id, query), values[1::2])
    assert holds(visitor.pca(again), values[:, :3])
    assert holds(visitor.pca(visitor.reread(again, token, roles={"v3": "variable"})), values)
    assert visitor.pca(deleted).status == 410
    assert visitor.ask("POST", "/api/datasets", live.key, data=SMALL).status == 201
    assert (tmp_path / "backup/upload-key").stat().st_mode & 0o777 == 0o600


def test_a_dataset_deleted_during_a_backup_is_left_out_whole(visitor, services, serve, tmp_path, monkeypatch):
    (first, token), (second, _) = visitor.upload(SMALL), visitor.upload(SMALL)

    def copy_then_delete(*arguments, copy=shutil.copytree, **options):
        copy(*arguments, **options)
        visitor.ask("DELETE", f"/api/datasets/{first}", token)

    monkeypatch.setattr(backup.shutil, "copytree", copy_then_delete)
    assert back_up(services.store, tmp_path / "backup") == 1
    restored, visitor = serve(data_dir=tmp_path / "backup")
    assert holds(visitor.pca(second), SMALL_VALUES) and visitor.pca(first).status == 410
    assert len(list(restored.store.uploads.iterdir())) == 1


def test_an_interrupted_backup_does_not_pass_for_a_whole_one(visitor, services, serve, tmp_path, monkeypatch):
    visitor.upload(SMALL)

    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(backup.shutil, "copy", no_room)
    with pytest.raises(OSError, match="No space"):
        back_up(services.store, tmp_path / "backup")
    refused_untouched(serve, tmp_path / "backup", "not finished")


def test_a_backup_goes_neither_over_files_nor_into_the_store(services, tmp_path):
    with pytest.raises(UserError, match="not empty"):
        back_up(services.store, tmp_path)
    with pytest.raises(UserError, match="inside the data folder"):
        back_up(services.store, services.store.uploads / "backup")
