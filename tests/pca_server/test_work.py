"""Heavy work runs once, few at a time, and never takes the threads of light pages."""

import gzip
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from pca_data.analysis import analysis
from pca_data.errors import Busy, CannotAnalyse
from pca_data.jobs import runner
from pca_data.jobs.cache import MemoryCache
from pca_data.jobs.concurrency import LARGE_UPLOADS, MEDIUM_AT_ONCE, MEDIUM_CELLS, UPLOADS, WAITING_REQUESTS
from pca_data.jobs.runner import Job
from pca_data.uploads import read_request
from tests.pca_server.tables import SMALL, SMALL_VALUES, holds, made_up
from tests.pca_server.visitor import Visitor
from tests.pca_server.watching import begun, each_worker, eventually, poll, upload_head


class Held:
    """A computation that does not end until it is let go."""

    def __init__(self, compute=lambda *_: 1):
        self.compute, self.calls, self.go = compute, [], threading.Event()

    def __call__(self, *arguments, **options):
        self.calls.append(arguments)
        assert self.go.wait(60)
        return self.compute(*arguments, **options)


def test_viewers_who_ask_at_once_share_one_computation(client, dataset, monkeypatch):
    held = Held(analysis.decompose)
    monkeypatch.setattr(analysis, "decompose", held)
    visitors = [Visitor(client.application.test_client()) for _ in range(5)]
    with ThreadPoolExecutor(5) as pool:
        pages = list(pool.map(lambda visitor: visitor.page_once(f"/d/{dataset.id}"), visitors))
        assert all(page.json["response"]["shown"]["data"]["pending"] for page in pages)
        replies = pool.map(lambda visitor: visitor.pca(dataset.id), visitors)
        held.go.set()
        assert all(holds(reply, SMALL_VALUES) for reply in replies)
    assert len(held.calls) == 1


@pytest.mark.parametrize("optional", [False, True])
@pytest.mark.parametrize(("cells", "at_once"), [(MEDIUM_CELLS, MEDIUM_AT_ONCE), (2 * MEDIUM_CELLS, 1)])
def test_large_jobs_run_few_at_a_time_with_a_bounded_queue_and_smaller_ones_pass(
    services, dataset, monkeypatch, cells, at_once, optional
):
    monkeypatch.setattr(runner, "MAX_JOBS", 8)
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


def test_a_small_table_never_waits_for_other_peoples_bootstraps(visitor, services, dataset):
    held = Held()
    for number in range(8):
        poll(services, Job(dataset, str(number), "", held, 1000, optional=bool(number % 2)))
    eventually(lambda: len(held.calls) == 8)
    assert holds(visitor.pca(dataset.id), SMALL_VALUES)
    held.go.set()


def test_a_small_packed_file_is_read_while_a_large_file_has_its_turn(client, visitor, monkeypatch):
    held = Held(read_request.read)
    monkeypatch.setattr(read_request, "read", held)
    with ThreadPoolExecutor(1) as pool:
        large = pool.submit(Visitor(client.application.test_client()).send, made_up(100_000, 8)[0])
        eventually(lambda: held.calls)
        monkeypatch.undo()
        assert visitor.send(gzip.compress(SMALL)).status == 201 and not large.done()
        held.go.set()


def test_a_worker_takes_over_a_huge_result_that_another_has_computed(services, serve, dataset):
    other, held = serve()[0], Held(lambda _: "x" * 1000)
    services.jobs.memory = MemoryCache(1000)  # so that the result counts as large, and is saved
    job = Job(dataset, "huge", "", held, 2 * MEDIUM_CELLS)
    poll(services, job)
    eventually(lambda: held.calls)
    poll(other, job)
    held.go.set()
    assert other.jobs.result(job, None) == "x" * 1000 and len(held.calls) == 1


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


@pytest.mark.parametrize("route", ["pca", "export/results.xlsx"])
def test_past_the_bound_waiting_requests_are_told_to_retry(client, visitor, dataset, monkeypatch, route):
    light, _ = visitor.upload(SMALL)
    visitor.page(f"/d/{light}")
    held = Held(analysis.decompose)
    monkeypatch.setattr(analysis, "decompose", held)
    monkeypatch.setattr(runner, "GRACE", 0.5)
    with ThreadPoolExecutor(16) as pool:
        path = f"/api/datasets/{dataset.id}/{route}"
        asked = [pool.submit(Visitor(client.application.test_client()).get, path) for _ in range(16)]
        eventually(lambda: sum(request.done() for request in asked) == 16 - WAITING_REQUESTS)
        refused = [request.result() for request in asked if request.done()]
        assert all(
            reply.status == 503 and int(reply.headers["Retry-After"]) and reply.error for reply in refused
        )
        assert visitor.page(f"/d/{light}")["content"] and visitor.send(SMALL).status == 201
        held.go.set()
    assert sum(request.result().status == 200 for request in asked) >= 1
    assert visitor.get(path).status == 200


@pytest.mark.parametrize(("size", "places"), [(99, UPLOADS), (7_000_000, LARGE_UPLOADS)])
def test_slow_uploads_leave_a_worker_its_light_pages(gunicorn, size, places):
    visitor, head = gunicorn.visitor, upload_head(gunicorn.visitor.key, f"Content-Length: {size}")
    id, _ = visitor.upload(SMALL)
    turns = each_worker(gunicorn.server)
    with ExitStack() as stack:
        stack.callback(turns.close)
        next(turns)
        for _ in range(places):
            stack.enter_context(begun(gunicorn.server, head + b"a,b\n"))
        eventually(lambda: len(list(gunicorn.data.glob("scratch/*/"))) == places)
        reply = visitor.send(b"1" * size)
        assert reply.status == 503 and int(reply.headers["Retry-After"]) and "busy" in reply.error
        assert visitor.get("/healthz").status == 200 and holds(visitor.pca(id), SMALL_VALUES)
        assert visitor.page("/examples/survey")["content"]
    eventually(lambda: not any(gunicorn.data.glob("scratch/*")))
    assert visitor.send(made_up(10, 3)[0]).status == 201


def test_visitors_who_open_an_example_at_once_get_the_same_one(client, services):
    with ThreadPoolExecutor(4) as pool:
        pages = pool.map(lambda _: Visitor(client.application.test_client()).page("/examples/iris"), range(4))
        assert len({page["shown"]["path"] for page in pages}) == len(services.store.ids()) == 1


def test_a_grid_on_a_busy_server_is_told_to_wait_and_not_that_it_has_no_rows(visitor, dataset, monkeypatch):
    path = f"/d/{dataset.id}"
    with monkeypatch.context() as patch:
        patch.setattr(runner, "MAX_JOBS", 0)
        assert visitor.rows_once("variables", path)["pending"]["doing"] == "Waiting for the server"
    assert len(visitor.rows("variables", path)) == 3
