"""Deleting and expiry."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pca_server.errors import Gone
from pca_server.store.records import DAY
from tests.pca_server.tables import SMALL, SMALL_VALUES, holds, made_up
from tests.pca_server.visitor import Visitor, text_of
from tests.pca_server.watching import contents, each_worker, eventually, workers


def test_deleting_removes_every_reading_and_every_byte_on_every_worker(gunicorn):
    visitor, before = gunicorn.visitor, set(gunicorn.data.glob("uploads/*"))
    content = made_up(20_000, 20)[0]  # large enough to be mapped
    id, token = visitor.upload(content.replace(b"v3,", b"unmistakable,"), "name=unmistakable.csv")
    again = visitor.reread(id, token, roles={"unmistakable": "group"})
    (folder,) = set(gunicorn.data.glob("uploads/*")) - before

    def mapping():
        return [
            any(str(folder) in part.path for part in worker.memory_maps())
            for worker in workers(gunicorn.server)
        ]

    assert all(
        visitor.pca(id).status == visitor.pca(again).status == 200 for _ in each_worker(gunicorn.server)
    )
    assert mapping() == [True, True]
    assert visitor.ask("DELETE", f"/api/datasets/{again}", token).status == 204
    for _ in each_worker(gunicorn.server):
        for gone in (id, again):
            assert visitor.get(f"/d/{gone}").status == 410
            assert "deleted" in visitor.pca(gone).error
            assert "deleted" in visitor.get(f"/api/datasets/{gone}/export/scores.csv").error
            assert "deleted" in text_of(visitor.page(f"/d/{gone}")["content"])
    assert not folder.exists()
    stored = b"".join(contents(gunicorn.data).values())
    assert b"unmistakable" not in stored and id.encode() not in stored
    eventually(lambda: mapping() == [False, False])  # a mapped file keeps its room on the disk


def test_deleting_leaves_another_upload_of_the_same_file(visitor):
    (mine, token), (theirs, _) = visitor.upload(SMALL), visitor.upload(SMALL)
    assert visitor.ask("DELETE", f"/api/datasets/{mine}", token).status == 204
    assert holds(visitor.pca(theirs), SMALL_VALUES)


def test_deleting_removes_saved_results_and_none_is_saved_afterwards(visitor, services):
    id, token = visitor.upload(SMALL)
    dataset = services.store.get(id)
    services.jobs.disk.put(dataset, "early", np.ones(3))
    assert services.jobs.disk.get(dataset, "early").tolist() == [1, 1, 1]
    visitor.ask("DELETE", f"/api/datasets/{id}", token)
    services.jobs.disk.put(dataset, "late", np.ones(3))
    with pytest.raises(Gone):
        services.store.put_list(dataset.upload, "late", b"bits")
    assert not any(services.store.uploads.iterdir())


@pytest.mark.stress
def test_uploads_views_and_deletions_at_once_do_not_disturb_each_other(gunicorn):
    def live(seed):
        visitor, (content, values) = Visitor(gunicorn.server.url, gunicorn.visitor.key), made_up(20, 4, seed)
        id, token = visitor.upload(content)
        right = holds(visitor.pca(visitor.reread(id, token, decimal=".")), values)
        return right, visitor.ask("DELETE", f"/api/datasets/{id}", token).status, visitor.pca(id).status

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(live, range(24))) == [(True, 204, 410)] * 24


@pytest.fixture
def days_later(monkeypatch):
    def days_later(days, services):
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda now=time.time(): now + days * DAY)  # noqa: B008
            services.clean_up()

    return days_later


def test_a_draft_expires_after_a_day_and_a_dataset_never(visitor, services, days_later):
    (id, token), draft = visitor.upload(SMALL), visitor.send(b"no table").json["id"]
    slip = visitor.ask("POST", f"/api/datasets/{id}/readings", token, json={"skip": 4}).json["id"]
    days_later(0.9, services)
    assert visitor.pca(draft).status == 422
    days_later(1.1, services)
    assert "expired" in visitor.pca(draft).error and "expired" in visitor.pca(slip).error
    days_later(10_000, services)
    assert holds(visitor.pca(id), SMALL_VALUES)
    assert len(list(services.store.uploads.iterdir())) == 1


def test_datasets_but_no_examples_expire_when_the_operator_asks(serve, days_later):
    services, visitor = serve(expire_days=7)
    (id, _), example = visitor.upload(SMALL), visitor.page("/examples/iris")["status"]["path"]
    days_later(6.9, services)
    assert visitor.pca(id).status == 200
    days_later(7.1, services)
    assert "expired" in visitor.pca(id).error
    assert visitor.get(example).status == 200
