"""Work stops when nobody waits for it, or when its dataset is gone."""

import gzip
import os
import threading
import time
from contextlib import ExitStack

import numpy as np
import psutil
import pytest

from pca_core import solvers
from pca_core.cancellation import cancellable, checkpoint
from pca_core.decomposition import decompose
from pca_core.moments import moments_and_scatter
from pca_data.analysis import distance_map
from pca_data.errors import Cancelled, Gone
from pca_data.exports import workbook
from pca_data.jobs import runner
from pca_data.jobs.child_process import call_in_child
from pca_data.jobs.concurrency import MEDIUM_AT_ONCE, MEDIUM_CELLS, SMALL_CELLS
from pca_data.jobs.runner import Job, Pending
from tests.pca_server.tables import SMALL, SMALL_VALUES, made_up, reference
from tests.pca_server.watching import begun, eventually, poll, upload_head


class Endless:
    """A computation that only a cancellation, or `finish`, ends."""

    def __init__(self):
        self.starts, self.errors, self.finish = 0, [], threading.Event()

    def __call__(self, progress):
        self.starts += 1
        try:
            while not self.finish.wait(0.01):
                progress(0.5)
        except Exception as error:
            self.errors.append(type(error))
            raise
        return 1


@pytest.fixture
def endless():
    yield (endless := Endless())
    endless.finish.set()


def test_a_job_that_nobody_asks_for_is_stopped_and_can_be_had_later(services, dataset, endless):
    job = Job(dataset, "left", "", endless, 10)
    poll(services, job)
    assert eventually(lambda: endless.errors) == [Cancelled]
    endless.finish.set()
    assert services.jobs.result(job, None) == 1 and endless.starts == 2


@pytest.mark.parametrize("cells", [2 * SMALL_CELLS, 2 * MEDIUM_CELLS])
def test_a_job_that_is_left_in_the_queue_never_starts(services, dataset, endless, cells):
    ahead, go = [], threading.Event()
    for number in range(MEDIUM_AT_ONCE if cells <= MEDIUM_CELLS else 1):
        poll(services, Job(dataset, f"ahead {number}", "", lambda _: ahead.append(1) or go.wait(60), cells))
        eventually(lambda number=number: len(ahead) > number)
    threads = set(threading.enumerate())
    poll(services, Job(dataset, "left", "", endless, cells))
    (queued,) = set(threading.enumerate()) - threads
    eventually(lambda: not queued.is_alive())
    go.set()
    assert endless.starts == 0


def test_a_job_goes_on_while_another_worker_is_asked_for_it(services, serve, dataset, endless):
    job = Job(dataset, "shared", "", endless, 10)
    poll(services, job)
    poll(serve()[0], job, 2 * runner.LEASE)
    assert endless.errors == []


def test_a_client_that_asks_too_seldom_still_gets_its_result(services, dataset, monkeypatch):
    def slow(progress):
        for _ in range(100):
            progress(time.sleep(0.01) or 0.5)
        return 1

    def ask():
        try:
            return services.jobs.result(Job(dataset, "slow", "", slow, 10), time.monotonic())
        except Pending:
            return time.sleep(0.6)

    monkeypatch.setattr(runner, "LEASE", 0.1)
    assert eventually(ask) == 1


def test_deleting_a_dataset_stops_its_job_although_someone_waits(services, dataset, endless):
    threading.Timer(0.1, services.store.delete, [dataset.upload]).start()
    with pytest.raises(Gone):
        services.jobs.result(Job(dataset, "doomed", "", endless, 10), None)
    assert endless.errors == [Gone]


def test_deleting_a_dataset_stops_its_workbook(visitor, services, dataset, monkeypatch):
    def rows(_):
        services.store.delete(dataset.upload)
        for _ in range(3000):
            yield [time.sleep(0.01) or 1.0]
        pytest.fail("The workbook was written to its end.")

    monkeypatch.setattr(workbook, "_rows", rows)
    assert visitor.get(f"/api/datasets/{dataset.id}/export/results.xlsx").status == 410
    assert not any(services.store.scratch.root.iterdir())


def cancel():
    raise Cancelled


@pytest.mark.parametrize(
    "solve",
    [solvers.by_qr, solvers.by_gram, solvers.by_lanczos, lambda x, *_: moments_and_scatter(x)],
    ids=["qr", "gram", "lanczos", "covariance"],
)
def test_every_solver_can_be_cancelled(solve):
    x = np.random.default_rng(0).normal(size=(50, 40))
    model = decompose(x)
    with pytest.raises(Cancelled), cancellable(cancel):
        time.sleep(0.25)
        solve(x, model, 2)
    checkpoint()  # outside the block, nothing is cancelled


def test_a_call_that_has_no_checkpoint_is_cancelled_with_its_process():
    before = psutil.Process().children()
    with pytest.raises(Cancelled), cancellable(cancel):
        call_in_child(time.sleep, 3600)
    assert psutil.Process().children() == before
    with pytest.raises(ChildProcessError):
        call_in_child(os._exit, 1)


def test_a_large_map_is_the_same_from_a_child_process(visitor, dataset, monkeypatch):
    monkeypatch.setattr(distance_map, "MOST_IN_PROCESS", 0)
    monkeypatch.setattr(distance_map.mds, "classical_mds", None)  # in this process alone
    found = visitor.get(f"/api/datasets/{dataset.id}/mds").json
    np.testing.assert_allclose(np.abs(found["coordinates"]), np.abs(reference(SMALL_VALUES)[1][:, :2]))


def test_abandoned_downloads_give_up_their_places_and_live_ones_leave_room_for_small_ones(site):
    """Six of these workbooks would take minutes, which is longer than `eventually` waits."""
    (large, token), (small, _) = site.visitor.upload(made_up(400_000, 2)[0]), site.visitor.upload(SMALL)
    request = f"GET /api/datasets/{large}/export/results.xlsx HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    with ExitStack() as downloads:
        for _ in range(6):
            downloads.enter_context(begun(site.server, request))
        eventually(lambda: len(list(site.data.glob("scratch/*/"))) == 6)
        assert site.visitor.get(f"/api/datasets/{small}/export/results.xlsx").status == 200
    eventually(lambda: not any(site.data.glob("scratch/*")))
    assert site.visitor.get(f"/api/datasets/{large}/export/eigenvalues.csv").status == 200
    site.visitor.ask("DELETE", f"/api/datasets/{large}", token)


def test_an_upload_whose_sender_has_left_is_not_read_to_its_end(site):
    def readers():
        everyone = psutil.Process(site.server.process.pid).children(recursive=True)
        return [child for child in everyone if "child_process" in command(child)]

    def command(process):
        try:
            return " ".join(process.cmdline())
        except psutil.Error:
            return ""

    content, before = gzip.compress(made_up(50_000, 10)[0], 1), set(site.data.glob("uploads/*"))
    with begun(site.server, upload_head(site.visitor.key, f"Content-Length: {len(content)}") + content):
        (reader,) = eventually(readers)
        reader.suspend()
    eventually(lambda: not reader.is_running() and not any(site.data.glob("scratch/*")))
    assert set(site.data.glob("uploads/*")) == before
