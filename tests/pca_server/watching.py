"""Looking at a running server from outside."""

import socket
import time
from urllib.parse import urlsplit

import psutil
import pytest

from pca_dashboard.errors import UserError
from pca_dashboard.source.runner import Pending


def eventually(condition, missed=lambda: "It never happened.", seconds=60):
    """What `condition` returns, once that is true. `missed` says what was seen instead."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, missed()
        time.sleep(0.02)
    return found


def poll(services, job, seconds=0.0):
    with pytest.raises(Pending):
        services.jobs.result(job, time.monotonic() + seconds)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def workers(server):
    return psutil.Process(server.process.pid).children()


def each_worker(server):
    """Yields each worker while the others are stopped, so that it alone answers new connections."""
    everyone = workers(server)
    assert len(everyone) > 1
    for worker in everyone:
        others = [other for other in everyone if other != worker]
        try:
            for other in others:
                other.suspend()
                eventually(lambda other=other: other.status() == psutil.STATUS_STOPPED)
            yield worker
        finally:
            for other in others:
                other.resume()


def begun(server, start):
    """A connection on which the start of a request has been sent."""
    connection = socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=60)
    connection.sendall(start)
    return connection


def upload_head(key, framing):
    lines = [
        "POST /api/datasets HTTP/1.1",
        "Host: localhost",
        f"Authorization: Bearer {key}",
        framing,
        "",
        "",
    ]
    return "\r\n".join(lines).encode()


def refused_untouched(serve, root, cause):
    before = contents(root), set(root.rglob("*"))
    with pytest.raises(UserError, match=cause):
        serve(data_dir=root)
    assert (contents(root), set(root.rglob("*"))) == before
