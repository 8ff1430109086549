"""Heavy work runs once, few at a time, and never takes the threads of light pages."""

import gzip
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from pca_dashboard.model import fit
from pca_server.jobs import runner
from pca_server.jobs.concurrency import LARGE_UPLOADS, UPLOADS, WAITING_REQUESTS
from pca_server.jobs.runner import Job
from pca_server.uploads import read_request
from tests.pca_server.jobs.held import Held
from tests.pca_server.tables import SMALL, SMALL_VALUES, holds, made_up
from tests.pca_server.visitor import Visitor
from tests.pca_server.watching import begun, each_worker, eventually, poll, upload_head


def test_viewers_who_ask_at_once_share_one_computation(client, dataset, monkeypatch):
    held = Held(fit.decompose)
    monkeypatch.setattr(fit, "decompose", held)
    visitors = [Visitor(client.application.test_client()) for _ in range(5)]
    with ThreadPoolExecutor(5) as pool:
        pages = list(pool.map(lambda visitor: visitor.page_once(f"/d/{dataset.id}"), visitors))
        assert all(page.json["response"]["page-status"]["data"]["pending"] for page in pages)
        replies = pool.map(lambda visitor: visitor.pca(dataset.id), visitors)
        held.go.set()
        assert all(holds(reply, SMALL_VALUES) for reply in replies)
    assert len(held.calls) == 1


def test_a_small_table_never_waits_for_other_peoples_bootstraps(visitor, services, dataset):
    held = Held()
    for number in range(8):
        poll(services, Job(dataset, str(number), "", held, 1000, optional=bool(number % 2)))
    eventually(lambda: len(held.calls) == 8)
    assert holds(visitor.pca(dataset.id), SMALL_VALUES)
    held.go.set()


def test_a_small_packed_file_is_read_while_a_large_file_has_its_turn(client, visitor, monkeypatch):
    held, content = Held(read_request.read), b"a,b\n" + b"1.0625,2.5\n4.125,3.75\n" * 200_000  # 4.4 MB
    monkeypatch.setattr(read_request, "read", held)
    with ThreadPoolExecutor(1) as pool:
        large = pool.submit(Visitor(client.application.test_client()).send, content)
        eventually(lambda: held.calls)
        monkeypatch.undo()
        assert visitor.send(gzip.compress(SMALL)).status == 201 and not large.done()
        held.go.set()


@pytest.mark.parametrize("route", ["pca", "export/results.xlsx"])
def test_past_the_bound_waiting_requests_are_told_to_retry(client, visitor, dataset, monkeypatch, route):
    light, _ = visitor.upload(SMALL)
    visitor.page(f"/d/{light}")
    held = Held(fit.decompose)
    monkeypatch.setattr(fit, "decompose", held)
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


@pytest.mark.stress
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
        assert len({page["status"]["path"] for page in pages}) == len(services.store.ids()) == 1


def test_a_grid_on_a_busy_server_is_told_to_wait_and_not_that_it_has_no_rows(visitor, dataset, monkeypatch):
    path = f"/d/{dataset.id}"
    with monkeypatch.context() as patch:
        patch.setattr(runner, "MAX_JOBS", 0)
        assert visitor.rows_once("variables", path)["pending"]["doing"] == "Waiting for the server"
    assert len(visitor.rows("variables", path)) == 3
