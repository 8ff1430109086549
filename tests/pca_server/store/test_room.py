"""A reached quota, a full disk, and the bounds on what viewers can make the server keep."""

import resource
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pytest

from tests import running
from tests.pca_server.tables import SMALL, SMALL_VALUES, holds, made_up
from tests.pca_server.visitor import Visitor
from tests.pca_server.watching import contents

OWN_MOUNTS = ["unshare", "--user", "--map-root-user", "--mount"]


def test_a_reached_quota_refuses_new_data_and_evicts_none(serve):
    services, visitor = serve(max_storage_gb=0.001)
    content, values = made_up(1800, 10)  # 0.13 MB of text, and 0.16 MB of numbers with their rows' places
    replies = [visitor.send(content) for _ in range(5)]
    assert [reply.status for reply in replies] == [201, 201, 201, 507, 507]
    assert "PCA_MAX_STORAGE_GB" in replies[-1].error
    first, second = (reply.json for reply in replies[:2])
    again = [
        visitor.ask("POST", f"/api/datasets/{first['id']}/readings", first["owner_token"], json={}).status
        for _ in range(3)
    ]
    assert again[-1] == 507
    assert sum(map(len, contents(services.store.uploads).values())) <= 1_000_000
    assert holds(visitor.pca(first["id"]), values) and holds(visitor.pca(second["id"]), values)
    visitor.ask("DELETE", f"/api/datasets/{first['id']}", first["owner_token"])
    assert visitor.send(content).status == 201


def test_tiny_drafts_count_for_the_room_that_they_take(serve):
    services, visitor = serve(max_storage_gb=0.0001)
    assert [visitor.send(b"x").status for _ in range(30)][-1] == 507
    assert sum(path.stat().st_blocks * 512 for path in services.store.uploads.rglob("*")) < 200_000


def test_a_write_that_the_system_refuses_is_a_507_and_leaves_nothing(visitor, services):
    content, before = made_up(20_000, 10)[0], resource.getrlimit(resource.RLIMIT_FSIZE)
    for limit in (len(content) // 2, len(content) + 1000):  # as the file arrives, and as its table is saved
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, before[1]))
        try:
            reply = visitor.send(content)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
        assert reply.status == 507 and "disk is full" in reply.error
        assert not contents(services.store.uploads) and not contents(services.store.scratch.root)


@pytest.mark.parametrize("name", ["results.xlsx", "report.html", "scripts.zip"])
@pytest.mark.parametrize("limit", [100, 1500])
def test_an_export_that_finds_no_room_is_a_507(visitor, services, name, limit):
    id, before = visitor.upload(SMALL)[0], resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, before[1]))
    try:
        reply = visitor.get(f"/api/datasets/{id}/export/{name}")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert reply.status == 507 and not contents(services.store.scratch.root)


@pytest.fixture
def small_disk(tmp_path):
    """A 30 MB file system, in a mount namespace of its own: its path, and how to run a command there."""
    disk = tmp_path / "disk"
    disk.mkdir()
    script = 'mount -t tmpfs -o size=30m tmpfs "$0" && echo ready && read line'
    try:
        holder = subprocess.Popen(
            [*OWN_MOUNTS, "sh", "-c", script, disk], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
    except FileNotFoundError:
        pytest.skip("A small file system needs Linux's unshare.")
    with holder:
        if not holder.stdout.readline():
            pytest.skip("This system lets no user mount a small file system.")
        enter = [
            "nsenter",
            f"--target={holder.pid}",
            "--user",
            "--mount",
            "--preserve-credentials",
            f"--wd={running.ROOT}",
        ]
        yield disk, Path(f"/proc/{holder.pid}/root{disk}"), enter


@pytest.mark.stress
def test_a_full_disk_refuses_uploads_and_still_starts_shows_and_deletes(small_disk, tmp_path):
    disk, from_outside, enter = small_disk

    def server():
        port = running.free_port()
        command = [*enter, sys.executable, "app.py", "--no-browser", "--port", port]
        return running.started(command, port, tmp_path / "log", settings={"PCA_DATA_DIR": disk / "data"})

    def fill():
        with suppress(OSError), (from_outside / "filler").open("ab", buffering=0) as filler:
            for _ in range(10_000):
                filler.write(bytes(4096))

    with server() as first:
        visitor = Visitor(first.url)
        (kept, _), (spare, token) = visitor.upload(SMALL), visitor.upload(SMALL)
        # The file has room, and its table, four times the size, has none.
        assert "disk is full" in visitor.send(b"a,b,c\n" + b"1,2,3\n4,6,5\n" * 650_000).error
        fill()
        assert visitor.send(SMALL).status == 507
        assert holds(visitor.pca(kept), SMALL_VALUES)
        assert visitor.get(f"/api/datasets/{kept}/export/results.xlsx").status == 507
        assert visitor.page(f"/d/{kept}")["status"]["name"] == "table.csv"
        first.process.send_signal(signal.SIGINT)
        first.process.wait(60)  # a clean stop frees SQLite's log, which a start has to make again
    fill()
    with server() as second:
        visitor = Visitor(second.url)
        assert holds(visitor.pca(kept), SMALL_VALUES)
        assert visitor.ask("DELETE", f"/api/datasets/{spare}", token).status == 204
        (from_outside / "filler").unlink()
        visitor.upload(SMALL)
    assert len(list(from_outside.glob("data/uploads/*"))) == 2


def test_long_selections_are_bounded_and_leave_room_for_uploads(serve):
    _, visitor = serve(max_storage_gb=0.0002)
    content, values = made_up(400, 3)
    id, _ = visitor.upload(content)
    chosen = [np.flatnonzero(np.random.default_rng(seed).random(400) < 0.5) for seed in range(12)]
    first, *_, last = (visitor.leave_out(f"/d/{id}", rows.tolist()) for rows in chosen)
    assert first["changes"]["without_rows"].startswith("~") and "which is the limit" in last["alert"]
    assert holds(visitor.pca(id, urlencode(first["changes"])), np.delete(values, chosen[0], axis=0))
    assert visitor.send(content).status == 201
