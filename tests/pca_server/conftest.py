import os
import signal
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest

from app import create_app
from pca_server.services import Services
from pca_server.settings import Settings
from tests import running
from tests.pca_server.tables import SMALL
from tests.pca_server.visitor import Visitor
from tests.pca_server.watching import eventually

collect_ignore_glob = [] if os.name == "posix" else ["test_*.py"]  # gunicorn and signals

# A shell's background job ignores Ctrl+C, and so would the servers that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@dataclass
class Site:
    server: running.Server
    data: Path
    visitor: Visitor


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """A failure shows the end of its server's log, since the cause of a 500 is only there."""
    report = yield
    for site in item.funcargs.values():
        if report.failed and isinstance(site, Site):
            report.sections.append(("server log", site.server.log.read_text()[-5000:]))
    return report


def _site(server, folder, processes):
    # Each process names the key's file as the last step of its start.
    eventually(lambda: server.log.read_text().count("The upload key is in") == processes)
    return Site(
        server, folder / "data", Visitor(server.url, (folder / "data/upload-key").read_text().strip())
    )


@pytest.fixture(scope="session")
def gunicorn(tmp_path_factory):
    """Two workers on one data folder, with a limit of 8 MB a file."""
    folder = tmp_path_factory.mktemp("gunicorn")
    with running.hosted(folder, "--workers", 2, PCA_MAX_UPLOAD_MB=8) as server:
        yield _site(server, folder, 2)


@pytest.fixture(scope="session")
def waitress(tmp_path_factory):
    """The app's own command, hosting, with the same limit."""
    folder = tmp_path_factory.mktemp("waitress")
    with running.dashboard(folder, "--host", "0.0.0.0", PCA_MAX_UPLOAD_MB=8) as server:
        yield _site(server, folder, 1)


@pytest.fixture(params=["gunicorn", "waitress"])
def site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def visitor(client):
    return Visitor(client)


@pytest.fixture
def dataset(visitor, services):
    return services.store.get(visitor.upload(SMALL)[0])


@pytest.fixture
def serve(tmp_path):
    """Starts the app in this process with these settings, and returns its services and a visitor."""
    with ExitStack() as stack:

        def serve(*, on_loopback=True, **settings):
            services = Services(Settings(**{"data_dir": tmp_path / "data", **settings}))
            stack.callback(services.stop)
            services.clean_up()
            return services, Visitor(create_app(services, on_loopback=on_loopback).server.test_client())

        yield serve
