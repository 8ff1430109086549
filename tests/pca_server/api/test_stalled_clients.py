"""Clients that stop sending or reading are dropped."""

import http.client
import sys
from contextlib import ExitStack

import psutil
import pytest

from tests import running
from tests.pca_server.tables import SMALL, made_up
from tests.pca_server.visitor import Visitor
from tests.pca_server.watching import begun, eventually, upload_head, workers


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
