"""Real servers on loopback, for tests and benchmarks."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log: Path

    def kill(self):
        """kill -9, with its workers and children."""
        _kill(self.process)


def _kill(process):
    with suppress(ProcessLookupError):
        if os.name == "posix":
            os.killpg(process.pid, signal.SIGKILL)
        else:
            process.kill()
    process.wait()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def launched(command, log, *, settings=None, cwd=ROOT):
    """Runs `command`, and ends it with its children. `settings` replace the caller's PCA_* variables."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PCA_")}
    environment |= {name: str(value) for name, value in (settings or {}).items()}
    with log.open("ab") as output:
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=cwd,
            env=environment,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        _kill(process)


@contextmanager
def started(command, port, log, *, settings=None, cwd=ROOT, probe="/healthz"):
    """Launches `command`, and waits until it answers on `port`."""
    with launched(command, log, settings=settings, cwd=cwd) as process:
        server, deadline = Server(f"http://127.0.0.1:{port}", process, log), time.monotonic() + 90
        while not _answers(server.url + probe):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
        yield server


def _answers(url):
    try:
        return DIRECT.open(url, timeout=30).close() is None
    except OSError:
        return False


def dashboard(folder, *arguments, port=None, program=("app.py",), **settings):
    """`python app.py`, with its data and its log in `folder`."""
    port = port or free_port()
    command = [sys.executable, *program, "--no-browser", "--port", port, *arguments]
    return started(
        command, port, folder / "server.log", settings={"PCA_DATA_DIR": folder / "data", **settings}
    )


def hosted(folder, *arguments, port=None, **settings):
    """`gunicorn app:server`, as gunicorn.conf.py sets it up, with its data and its log in `folder`."""
    port = port or free_port()
    command = [sys.executable, "-m", "gunicorn", "app:server", "--bind", f"127.0.0.1:{port}", *arguments]
    return started(
        command, port, folder / "server.log", settings={"PCA_DATA_DIR": folder / "data", **settings}
    )


def chromium_path():
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("PCA_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def required(found, how_to_get):
    """A program that a test needs: without it the test skips, except in CI, where it fails."""
    import pytest

    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(how_to_get)
    return found
