"""`python app.py`, and gunicorn's start."""

import os
import re
import signal
import socket
import subprocess
import sys

import psutil
import pytest

import app
from tests import running
from tests.pca_server.tables import SMALL, SMALL_VALUES, holds
from tests.pca_server.visitor import Visitor


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Runs the command in this process, and returns what it printed, or its message of failure."""

    def command(*arguments, **settings):
        with monkeypatch.context() as patch:
            for name in [name for name in os.environ if name.startswith("PCA_")]:
                patch.delenv(name)
            for name, value in {"PCA_DATA_DIR": tmp_path / "data", **settings}.items():
                patch.setenv(name, str(value))
            patch.setattr(sys, "argv", ["app.py", "--no-browser", *map(str, arguments)])
            try:
                app.main()
            except SystemExit as failure:
                return f"failed: {failure.code}"
        return capsys.readouterr().out

    return command


def listening(server):
    return [
        end.laddr.ip for end in psutil.Process(server.process.pid).net_connections() if end.status == "LISTEN"
    ]


def test_a_file_opens_on_loopback_with_its_owners_link_and_ctrl_c_stops_cleanly(tmp_path):
    (tmp_path / "mine.csv").write_bytes(SMALL)
    with running.dashboard(tmp_path, tmp_path / "mine.csv") as server:
        id, token = re.search(rf"{server.url}/d/(\w+)#owner=(\w+)", server.log.read_text()).groups()
        visitor = Visitor(server.url)
        assert listening(server) == ["127.0.0.1"]
        assert holds(visitor.pca(id), SMALL_VALUES)
        assert visitor.send(SMALL).status == 201 and not (tmp_path / "data/upload-key").exists()
        assert visitor.send(SMALL, headers={"X-Forwarded-For": "192.0.2.1"}).status == 403
        assert visitor.ask("DELETE", f"/api/datasets/{id}", token).status == 204
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0 and "Traceback" not in server.log.read_text()
    assert (tmp_path / "mine.csv").read_bytes() == SMALL


def test_another_host_is_served_there_under_any_name(waitress):
    assert listening(waitress.server) == ["0.0.0.0"]
    assert "set PCA_PUBLIC_URL" in waitress.server.log.read_text()
    assert (
        waitress.visitor.send(SMALL, headers={"Host": "lab-pc:8050"})
        .json["url"]
        .startswith("http://lab-pc:8050/d/")
    )


def test_the_operator_lists_and_deletes_while_the_server_runs(command, gunicorn):
    id, _ = gunicorn.visitor.upload(SMALL, "name=orphan.csv")
    assert re.search(rf"^{id} .* MB  orphan.csv$", command("--list", PCA_DATA_DIR=gunicorn.data), re.M)
    assert command("--delete", id, PCA_DATA_DIR=gunicorn.data) == "Deleted orphan.csv.\n"
    assert gunicorn.visitor.pca(id).status == 410
    assert id not in command("--list", PCA_DATA_DIR=gunicorn.data)


def test_the_operator_prints_a_new_owner_link_which_replaces_the_old_one(command, gunicorn):
    id, old = gunicorn.visitor.upload(SMALL)
    link = command("--owner-link", id, PCA_DATA_DIR=gunicorn.data, PCA_PUBLIC_URL="https://example.org/pca")
    new = re.fullmatch(rf"https://example.org/pca/d/{id}#owner=(\w+)\n", link)[1]
    assert [gunicorn.visitor.ask("DELETE", f"/api/datasets/{id}", one).status for one in (old, new)] == [
        403,
        204,
    ]


def test_backup_copies_the_store_and_refuses_to_copy_none(command, serve, tmp_path):
    assert command("--backup", tmp_path / "copy").startswith("failed: There is no store")
    id, _ = serve()[1].upload(SMALL)
    assert command("--backup", tmp_path / "copy").startswith("Copied 1 dataset")
    assert id in command("--list", PCA_DATA_DIR=tmp_path / "copy")


def test_a_port_in_use_is_named(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert re.match(rf"failed: Cannot serve .* port {port} .* Choose another", command("--port", port))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--port", "70000"], "65535"),
        (["--port", "0", "absent.csv"], "absent.csv"),
        (["--delete", "unknown"], "no dataset"),
        (["--delete", ""], "no dataset"),
    ],
)
def test_a_bad_argument_gets_a_sentence(command, arguments, cause):
    assert re.match(f"failed: .*{cause}", command(*arguments))


@pytest.mark.parametrize(
    "settings",
    [
        {"PCA_PUBLIC_URL": "example.org/pca"},
        {"PCA_PUBLIC_URL": "https://example.org/pca#top"},
        {"PCA_PUBLIC_URL": "https://example.org/api"},
        {"PCA_MAX_UPLOAD_MB": "lots"},
        {"PCA_MAX_STORAGE_GB": "-1"},
        {"PCA_EXPIRE_DAYS": "0"},
        {"PCA_UPLOAD_KEY": "two words"},
        {"PCA_OPEN_UPLOADS": "perhaps"},
        {"PCA_OPEN_UPLOADS": "1", "PCA_UPLOAD_KEY": "two-words"},
    ],
)
def test_a_bad_setting_is_named_before_anything_is_made(command, tmp_path, settings):
    message = command("--list", **settings)
    assert message.startswith(f"failed: {next(iter(settings))} is not valid.") and "words" not in message
    assert not (tmp_path / "data").exists()


def test_gunicorn_stops_with_a_sentence_on_a_newer_store(tmp_path):
    (tmp_path / "format").write_text("2\n")
    ended = subprocess.run(
        [sys.executable, "-m", "gunicorn", "app:server", "--workers", "1", "--bind", "127.0.0.1:0"],
        cwd=running.ROOT,
        env={"PCA_DATA_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert ended.returncode and "has format 2" in ended.stderr and "Traceback" not in ended.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["format"]


def test_gunicorn_opens_no_control_socket(gunicorn):
    assert not [
        end for end in psutil.Process(gunicorn.server.process.pid).net_connections("unix") if end.laddr
    ]


def test_the_docs_list_every_setting():
    page = (running.ROOT / "docs/hosting.md").read_text("utf-8")
    assert set(re.findall(r"^\| `PCA_(\w+)`", page, re.M)) == {
        name.upper() for name in app.Settings.model_fields
    }
