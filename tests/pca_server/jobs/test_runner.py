"""Jobs run once, few at a time, and only while somebody asks for them."""

import shutil
import threading
import time
from pathlib import Path

import pytest

import pca_core
import pca_dashboard
import pca_server
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.limits import SMALL_CELLS
from pca_dashboard.source.runner import Pending
from pca_server.errors import Busy, Cancelled, Gone
from pca_server.jobs import runner
from pca_server.jobs.cache import MemoryCache
from pca_server.jobs.concurrency import MEDIUM_AT_ONCE, MEDIUM_CELLS
from pca_server.jobs.runner import Job
from pca_server.services import Services
from tests.pca_server.jobs.held import Held
from tests.pca_server.tables import SMALL
from tests.pca_server.watching import eventually, poll


@pytest.fixture
def dataset(analyse):
    return analyse(SMALL.decode()).origin.dataset


@pytest.fixture
def other_worker(services):
    yield (other := Services(services.settings))
    other.stop()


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


@pytest.mark.parametrize("optional", [False, True])
@pytest.mark.parametrize(("cells", "at_once"), [(MEDIUM_CELLS, MEDIUM_AT_ONCE), (2 * MEDIUM_CELLS, 1)])
def test_large_jobs_run_few_at_a_time_with_a_bounded_queue_and_smaller_ones_pass(
    services, dataset, monkeypatch, cells, at_once, optional
):
    monkeypatch.setattr(runner, "MAX_JOBS", 8)
    monkeypatch.setattr(runner, "LEASE", 60)  # or a slow machine would empty the queue
    held = Held()
    jobs = [Job(dataset, str(number), "", held, cells, optional) for number in range(9)]
    for job in jobs[:8]:
        poll(services, job)
    with pytest.raises(Busy):
        services.jobs.result(jobs[8], None)
    assert services.jobs.result(Job(dataset, "smaller", "", lambda _: 7, cells // 10, optional), None) == 7
    eventually(lambda: len(held.calls) >= at_once)
    assert len(held.calls) == at_once
    held.go.set()
    assert [services.jobs.result(job, None) for job in jobs] == [1] * 9


def test_a_worker_takes_over_a_huge_result_that_another_has_computed(services, other_worker, dataset):
    held = Held(lambda _: "x" * 1000)
    services.jobs.memory = MemoryCache(1000)  # so that the result counts as large, and is saved
    job = Job(dataset, "huge", "", held, 2 * MEDIUM_CELLS)
    poll(services, job)
    eventually(lambda: held.calls)
    poll(other_worker, job)
    held.go.set()
    assert other_worker.jobs.result(job, None) == "x" * 1000 and len(held.calls) == 1


def test_a_page_that_polls_hears_of_a_failure(services, dataset):
    def fail(_):
        raise CannotAnalyse("No.")

    held = Held(fail)
    job = Job(dataset, "failing", "", held, 10)
    poll(services, job)
    held.go.set()
    with pytest.raises(CannotAnalyse):
        for _ in range(6000):
            poll(services, job)
            time.sleep(0.01)
    assert len(held.calls) == 1


def test_a_job_that_nobody_asks_for_is_stopped_and_can_be_had_later(services, dataset, endless, monkeypatch):
    job = Job(dataset, "left", "", endless, 10)
    monkeypatch.setattr(runner, "LEASE", 0.1)
    poll(services, job)
    assert eventually(lambda: endless.errors) == [Cancelled]
    endless.finish.set()
    assert services.jobs.result(job, None) == 1 and endless.starts == 2


@pytest.mark.parametrize("cells", [2 * SMALL_CELLS, 2 * MEDIUM_CELLS])
def test_a_job_that_is_left_in_the_queue_never_starts(services, dataset, endless, cells, monkeypatch):
    ahead, go = [], threading.Event()
    for number in range(MEDIUM_AT_ONCE if cells <= MEDIUM_CELLS else 1):
        poll(services, Job(dataset, f"ahead {number}", "", lambda _: ahead.append(1) or go.wait(60), cells))
        eventually(lambda number=number: len(ahead) > number)
    threads = set(threading.enumerate())
    monkeypatch.setattr(runner, "LEASE", 0.1)
    poll(services, Job(dataset, "left", "", endless, cells))
    eventually(lambda: set(threading.enumerate()) <= threads)
    go.set()
    assert endless.starts == 0


def test_a_job_goes_on_while_another_worker_is_asked_for_it(services, other_worker, dataset, endless):
    job = Job(dataset, "shared", "", endless, 10)
    poll(services, job)
    poll(other_worker, job, 1.5 * runner.LEASE)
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
    def delete_and_go_on(progress):
        services.store.delete(dataset.upload)
        return endless(progress)

    with pytest.raises(Gone):
        services.jobs.result(Job(dataset, "doomed", "", delete_and_go_on, 10), None)
    assert endless.errors == [Gone]


@pytest.mark.parametrize(
    "changed", ["pca_core/fit/solvers.py", "pca_dashboard/table.py", "pca_server/jobs/cache.py"]
)
def test_no_saved_result_outlives_a_change_to_the_code(dataset, tmp_path, monkeypatch, changed):
    for package in (pca_core, pca_dashboard, pca_server):
        ignored = shutil.ignore_patterns("__pycache__")
        copy = shutil.copytree(Path(package.__file__).parent, tmp_path / package.__name__, ignore=ignored)
        monkeypatch.setattr(package, "__file__", str(copy / "__init__.py"))
    job = Job(dataset, "the same", "", lambda _: 1, 10)
    monkeypatch.setattr(runner, "_code_version", runner._code_version.__wrapped__)  # as at each start
    before = job.name
    assert job.name == before
    with (tmp_path / changed).open("a") as file:
        file.write("CHANGED = True\n")
    assert job.name != before
