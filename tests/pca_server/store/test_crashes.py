"""Uploads that are cut off, servers that are killed, and clients that stall."""

import gzip
import http.client
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil
import pytest

from benchmarks import kills
from tests import running
from tests.pca_server.tables import SMALL, SMALL_VALUES, holds, made_up
from tests.pca_server.visitor import Visitor
from tests.pca_server.watching import begun, eventually, upload_head, workers

CUT_OFF = {
    "with a length": (f"Content-Length: {len(SMALL) + 10}", SMALL),
    "between chunks": ("Transfer-Encoding: chunked", b"%x\r\n%s\r\n" % (len(SMALL), SMALL)),
    "inside a chunk": ("Transfer-Encoding: chunked", b"%x\r\n%s" % (len(SMALL) + 10, SMALL)),
}


@pytest.mark.parametrize("how", CUT_OFF)
def test_an_upload_that_is_cut_off_leaves_nothing(site, how):
    """What did arrive is a good table, so only its framing can tell."""
    framing, part = CUT_OFF[how]
    before = set(site.data.glob("uploads/*"))
    with begun(site.server, upload_head(site.visitor.key, framing) + part) as connection:
        connection.shutdown(socket.SHUT_WR)
        assert connection.makefile("rb").read()[:12] in (b"", b"HTTP/1.1 400")
    assert set(site.data.glob("uploads/*")) == before
    assert not any((site.data / "scratch").iterdir())


@pytest.mark.stress
def test_kills_lose_nothing_acknowledged_and_leave_nothing_half_written(tmp_path):
    outcome = kills.run(tmp_path, rounds=2)
    assert outcome.acknowledged >= 2
    assert (outcome.lost, outcome.half_written, outcome.left_over) == (0, 0, 0)


@pytest.mark.stress
def test_a_killed_worker_takes_its_reader_and_its_scraps_with_it(tmp_path):
    packed = gzip.compress(b"a,b,c\n" + b"1,2,3\n4,6,5\n" * 3_000_000, 1)
    with (
        running.hosted(tmp_path, "--workers", 1, PCA_UPLOAD_KEY="key") as server,
        ThreadPoolExecutor() as pool,
    ):
        visitor = Visitor(server.url, "key")
        id, _ = visitor.upload(SMALL)
        (worker,) = workers(server)
        pool.submit(Visitor(server.url, "key").send, packed)
        (reader,) = eventually(worker.children)
        # A reader that went on would block on this pipe for ever, so its end is not just its finishing.
        os.mkfifo(next(tmp_path.glob("data/scratch/*/dataset")) / "values.npy")
        psutil.Process(server.process.pid).suspend()  # or a new worker would sweep the pipe away
        eventually(lambda: any(tmp_path.glob("data/scratch/*/dataset/preview.json")))
        worker.kill()
        with suppress(psutil.NoSuchProcess):
            eventually(lambda: reader.status() == psutil.STATUS_ZOMBIE)
        psutil.Process(server.process.pid).resume()
        assert holds(visitor.pca(id), SMALL_VALUES)
        assert not any(tmp_path.glob("data/scratch/*")) and len(list(tmp_path.glob("data/uploads/*"))) == 1


@pytest.mark.stress
def test_a_restart_lets_an_upload_finish(tmp_path):
    with running.hosted(tmp_path, "--workers", 1, PCA_UPLOAD_KEY="key") as server:
        (worker,) = workers(server)
        for _ in range(3):  # closed connections must not be miscounted
            running.DIRECT.open(f"{server.url}/healthz").close()
        with begun(server, upload_head("key", f"Content-Length: {len(SMALL)}") + SMALL[:5]) as connection:
            eventually(lambda: any(tmp_path.glob("data/scratch/*/")))
            server.process.terminate()
            with pytest.raises(psutil.TimeoutExpired):
                worker.wait(2)
            connection.sendall(SMALL[5:])
            assert connection.makefile("rb").read(12) == b"HTTP/1.1 201"
        assert server.process.wait(60) == 0


@pytest.fixture(scope="module", params=["gunicorn", "waitress"])
def impatient(request, tmp_path_factory):
    """One process that takes two seconds of silence for a stall."""
    folder, port = tmp_path_factory.mktemp("impatient"), running.free_port()
    start, arguments = {
        "gunicorn": ("gunicorn.app.wsgiapp import run", ["app:server", "-w", 1, "-b", f"127.0.0.1:{port}"]),
        "waitress": ("app import main as run", ["--no-browser", "--port", port]),
    }[request.param]
    script = f"from pca_server.api import connections; connections.STALL_SECONDS = 2; from {start}; run()"
    settings = {"PCA_DATA_DIR": folder / "data", "PCA_UPLOAD_KEY": "key"}
    with running.started(
        [sys.executable, "-c", script, *arguments], port, folder / "log", settings=settings
    ) as server:
        yield server


@pytest.mark.stress
def test_more_stalled_requests_than_threads_do_not_stop_the_server(impatient):
    starts = [
        b"GET / HT",
        b"POST /_dash-update-component HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{",
        upload_head("key", "Content-Length: 99") + b"a,b",
    ]
    with ExitStack() as stack:
        stalled = [stack.enter_context(begun(impatient, start)) for start in starts * 8]
        assert Visitor(impatient.url).get("/healthz").status == 200
        for connection in stalled:
            assert b" 20" not in connection.makefile("rb").read()[:12]  # the read ends, as it was dropped
    assert Visitor(impatient.url, "key").send(SMALL).status == 201


@pytest.mark.stress
def test_a_download_that_nobody_reads_is_dropped(impatient):
    id, _ = Visitor(impatient.url, "key").upload(made_up(30_000, 50)[0])
    request = f"GET /api/datasets/{id}/export/rebuilt.csv HTTP/1.1\r\nHost: localhost\r\n\r\n"
    with begun(impatient, request.encode()) as connection:
        reply = http.client.HTTPResponse(connection)
        reply.begin()
        assert reply.status == 200

        def is_held():
            processes = [psutil.Process(impatient.process.pid), *workers(impatient)]
            ends = [end.raddr for process in processes for end in process.net_connections()]
            return connection.getsockname() in ends

        assert is_held()
        eventually(lambda: not is_held())
        with pytest.raises((http.client.IncompleteRead, ConnectionResetError)):
            reply.read()
