"""Uploads that are cut off, and servers that are killed."""

import gzip
import os
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from benchmarks import kills
from tests import running
from tests.pca_server.tables import SMALL, SMALL_VALUES, holds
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
