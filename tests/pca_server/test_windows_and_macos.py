"""What Windows and macOS do differently, imitated here."""

import io
import mimetypes
import os
import re
import socket
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from pca_dashboard.results.sheet import Sheet
from pca_server.api import serving
from pca_server.errors import StorageFull
from pca_server.uploads import read_request
from tests import running
from tests.pca_server.tables import SMALL, holds, made_up
from tests.pca_server.visitor import Visitor
from tests.tables import measurements

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The imitations need Linux.")


def test_scripts_and_styles_keep_their_types_whatever_the_registry_says(serve):
    for extension in (".js", ".css", ".svg"):
        mimetypes.add_type("text/plain", extension)
    _, visitor = serve()
    parts = re.findall(r'(?:src|href)="(?!data:)([^"]+)"', visitor.get("/").content.decode())
    types = {visitor.get(part).headers["Content-Type"].split(";")[0] for part in [*parts, "/assets/icon.svg"]}
    assert types == {"text/javascript", "text/css", "image/svg+xml"}


def test_a_busy_port_is_noticed_where_so_reuseaddr_would_share_it(monkeypatch):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        monkeypatch.setattr(socket, "SO_REUSEADDR", socket.SO_REUSEPORT)  # its meaning on Windows
        monkeypatch.setattr(socket, "os", SimpleNamespace(name="nt"))
        with pytest.raises(OSError, match="in use"):
            serving.listen(lambda *_: [], "127.0.0.1", taken.getsockname()[1], lambda *_: None)


@pytest.fixture
def removed_while_open(monkeypatch, tmp_path):
    """The files that this process moves or removes while it has them open or mapped."""
    found, process = [], psutil.Process()

    def watched(change):
        def call(path, *others, dir_fd=None, **options):
            full = Path(f"/proc/self/fd/{dir_fd}" if dir_fd else "", path).resolve()
            # psutil's memory_maps would also have the kernel count every page, at each call.
            mapped = re.findall(rf"{re.escape(str(tmp_path))}/\S+", Path("/proc/self/maps").read_text())
            held = map(Path, [*(file.path for file in process.open_files()), *mapped])
            found.extend(one for one in held if one.is_relative_to(full) and "lock" not in one.name)
            return change(path, *others, **({"dir_fd": dir_fd} if dir_fd else {}), **options)

        return call

    for name in ("unlink", "remove", "rename"):
        monkeypatch.setattr(os, name, watched(getattr(os, name)))
    monkeypatch.setattr(read_request, "_read_in_child", read_request._read_here)
    return found


def zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("table", content)
    return file.getvalue()


def test_no_file_is_open_when_an_upload_is_moved_or_its_scraps_are_removed(serve, removed_while_open):
    _, visitor = serve()
    long = made_up(60_000, 6)[0]
    for content in (SMALL, long, b'a,b\n1,"2\n' + long, measurements(2000).to_parquet(), b"no table"):
        for pack in (bytes, zipped):
            assert visitor.send(pack(content)).status in (201, 422)
    too_wide = measurements(260_000, 4).to_parquet()
    assert visitor.send(zipped(too_wide), "transpose=1").status == 413
    assert removed_while_open == []


def test_no_file_is_open_when_an_export_or_a_dataset_is_removed(visitor, removed_while_open, monkeypatch):
    def no_room(*_):
        raise StorageFull

    id, token = visitor.upload(made_up(100_000, 6)[0])
    assert visitor.pca(id).status == 200
    with visitor.target.get(f"/api/datasets/{id}/export/scripts.zip") as unread:
        assert next(unread.response)
    del unread
    monkeypatch.setattr(Sheet, "rows", no_room)
    assert visitor.get(f"/api/datasets/{id}/export/results.xlsx").status == 507
    assert visitor.ask("DELETE", f"/api/datasets/{id}", token).status == 204
    assert removed_while_open == []


@pytest.mark.stress
def test_many_refits_and_datasets_stay_within_256_open_files(tmp_path):
    """Every array is mapped here, as those of a large table are."""
    start = (
        "import resource, app; from pca_server.jobs import runner; from pca_server.store import array_files;"
        "resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256));"
        "runner.SAVE_AFTER = array_files.MIN_MAPPED_BYTES = 0; app.main()"
    )
    port, (content, values) = running.free_port(), made_up(200, 4)
    command = [sys.executable, "-c", start, "--no-browser", "--port", port]
    with running.started(
        command, port, tmp_path / "log", settings={"PCA_DATA_DIR": tmp_path / "d"}
    ) as server:
        visitor, process = Visitor(server.url), psutil.Process(server.process.pid)
        for row in range(1, 31):
            assert holds(visitor.pca(visitor.upload(content)[0], f"without_rows=1-{row}"), values[row:])
        assert len({part.path for part in process.memory_maps() if part.path.endswith(".npy")}) > 256
        assert process.num_fds() < 40
