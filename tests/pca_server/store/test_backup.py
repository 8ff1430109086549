"""Backing up a store, and restoring it."""

import errno
import shutil
from urllib.parse import urlencode

import pytest

from pca_dashboard.errors import UserError
from pca_server.store import backup
from pca_server.store.backup import back_up
from pca_server.store.records import Store
from tests.pca_server.tables import SMALL, SMALL_VALUES, holds, made_up
from tests.pca_server.watching import refused_untouched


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
