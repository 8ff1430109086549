"""The Dockerfile's commands, run without Docker."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests import running
from tests.pca_server.tables import SMALL, SMALL_VALUES, holds
from tests.pca_server.visitor import Visitor

pytestmark = pytest.mark.skipif(os.name != "posix", reason="gunicorn does not run on Windows.")

TEXT = (running.ROOT / "Dockerfile").read_text().replace("\\\n", " ")


def instructions(name):
    return re.findall(rf"^{name} (.*)$", TEXT, re.M)


def test_the_copied_files_serve_and_the_health_check_tells(tmp_path):
    image, port = tmp_path / "app", running.free_port()
    image.mkdir()
    allowed = (running.ROOT / ".dockerignore").read_text().splitlines()
    for *sources, target in map(str.split, instructions("COPY")):
        for source in sources:
            assert f"!{source}" in allowed
            (shutil.copytree if (running.ROOT / source).is_dir() else shutil.copy)(
                running.ROOT / source, image / target
            )

    def local(command):
        return json.loads(re.sub(r"[\d.]+:8000", f"127.0.0.1:{port}", command[command.index("[") :]))

    start, check = local(*instructions("CMD")), local(*instructions("HEALTHCHECK"))

    def health():
        return subprocess.run([sys.executable, *check[1:]], capture_output=True).returncode

    settings = {"PCA_DATA_DIR": tmp_path / "volume", "HOME": tmp_path / "no-home", "WEB_CONCURRENCY": 1}
    with running.started(
        [sys.executable, "-m", *start], port, tmp_path / "log", settings=settings, cwd=image
    ) as server:
        visitor = Visitor(server.url, (tmp_path / "volume/upload-key").read_text().strip())
        assert holds(visitor.pca(visitor.upload(SMALL)[0]), SMALL_VALUES)
        assert (
            visitor.page("/examples/survey")["content"] and visitor.get("/assets/css/base.css").status == 200
        )
        assert health() == 0
    assert health() == 1
    assert not (tmp_path / "no-home").exists()


def test_the_image_runs_as_a_user_who_owns_its_volume():
    (user,), (volume,) = instructions("USER"), instructions("VOLUME")
    assert user not in ("root", "0") and f"install -d -o {user} -m 700 {volume}" in TEXT
    assert instructions("ENV") == [f"PCA_DATA_DIR={volume}"]
