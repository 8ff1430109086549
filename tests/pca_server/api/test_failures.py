"""Failures that can strike in the middle of any request are answered with a sentence."""

import errno
import os
import pkgutil
import threading
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
import pytest

from pca_dashboard.model import distance_map
from pca_dashboard.reading.formats.refusals import refusing_damage
from pca_server.jobs import queued_runner
from pca_server.jobs.child_process import call_in_child
from tests.pca_server.tables import SMALL
from tests.pca_server.visitor import text_of


def allocate_too_much(*_, **__):
    return np.empty(2**60, np.uint8)


def refuse_to_map(*_, **__):
    raise OSError(errno.ENOMEM, os.strerror(errno.ENOMEM))


@pytest.mark.parametrize("fail", [allocate_too_much, refuse_to_map])
@pytest.mark.parametrize(
    ("place", "route"),
    [
        ("pca_dashboard.model.fit.decompose", "pca"),
        ("pca_dashboard.model.fit.decompose", "export/results.xlsx"),
        ("pca_server.store.table_files.load_table", "pca"),
        ("pca_server.api.results.row_blocks", "pca"),
        ("pca_dashboard.exports.csv_file._numbers", "export/scores.csv"),
        ("layouts.report.biplot", "export/report.html"),
    ],
)
def test_running_out_of_memory_is_said(visitor, services, dataset, monkeypatch, place, route, fail):
    services.jobs.memory.keep_only(set())
    monkeypatch.setattr(place, fail)
    reply = visitor.get(f"/api/datasets/{dataset.id}/{route}")
    assert reply.status == 507 and "ran out of memory" in reply.error


def test_a_change_that_runs_out_of_memory_is_undone_with_a_sentence(visitor, dataset, monkeypatch):
    path = f"/d/{dataset.id}"
    visitor.page(path)
    monkeypatch.setattr("pca_dashboard.model.fit.decompose", allocate_too_much)
    status = visitor.page(path, "scale=0", last="")["status"]
    assert "ran out of memory" in status["alert"] and "scale=1" in status["query"]
    assert "ran out of memory" in text_of(visitor.page(path, "center=0")["content"])


def test_an_upload_that_runs_out_of_memory_says_so_and_stores_nothing(visitor, services, monkeypatch):
    monkeypatch.setattr("pca_server.uploads.read_request.read_table", allocate_too_much)
    reply = visitor.send(SMALL)
    assert reply.status == 507 and "ran out of memory" in reply.error
    assert not services.store.find()


def test_a_file_is_not_called_damaged_for_want_of_memory():
    with pytest.raises(MemoryError), refusing_damage("Damaged.", pa.ArrowException):
        pa.allocate_buffer(2**60)


@contextmanager
def no_room_for_a_thread():
    before = threading.stack_size(2**60)
    try:
        yield
    finally:
        threading.stack_size(before)


def test_a_job_whose_thread_cannot_start_is_tried_again(visitor, dataset):
    with no_room_for_a_thread():
        assert "ran out of memory" in visitor.pca(dataset.id).error
    assert visitor.pca(dataset.id).status == 200


def test_a_map_whose_process_is_killed_says_why(visitor, dataset, monkeypatch):
    monkeypatch.setattr(distance_map, "MOST_IN_PROCESS", 0)
    monkeypatch.setattr(queued_runner, "call_in_child", lambda *_: call_in_child(os._exit, 137))
    assert "ran out of memory" in visitor.get(f"/api/datasets/{dataset.id}/mds?distance=manhattan").error


@pytest.mark.parametrize(
    ("place", "name"),
    [
        ("pca_dashboard.exports.csv_file._text", "scores.csv"),
        ("pca_dashboard.exports.methods.settings", "results.xlsx"),
        ("pca_dashboard.exports.methods.settings", "report.html"),
        ("pca_dashboard.exports.methods.paragraph", "scripts.zip"),
    ],
)
@pytest.mark.parametrize("misses_a_file", [False, True])
def test_a_dataset_deleted_during_its_export_says_so(
    visitor, services, dataset, monkeypatch, place, name, misses_a_file
):
    original = pkgutil.resolve_name(place)

    def delete_first(*arguments):
        services.store.delete(dataset.upload)
        if misses_a_file:
            (dataset.folder / "table.json").read_bytes()
        return original(*arguments)

    monkeypatch.setattr(place, delete_first)
    reply = visitor.get(f"/api/datasets/{dataset.id}/export/{name}")
    assert reply.status == 410 and "deleted" in reply.error
    assert not any(services.store.scratch.root.iterdir())


def test_any_other_fault_stays_a_500(visitor, dataset, monkeypatch):
    monkeypatch.setattr("layouts.report.biplot", lambda _: (dataset.folder / "absent").read_bytes())
    reply = visitor.get(f"/api/datasets/{dataset.id}/export/report.html")
    assert reply.status == 500 and "log" in reply.error
