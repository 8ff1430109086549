import io
import os

import pytest
from hypothesis import HealthCheck, settings

from app import create_app
from pca_dashboard.table import Reading
from pca_dashboard.view import View
from pca_server.services import Services
from pca_server.settings import Settings
from pca_server.stored import StoredView
from pca_server.uploads import intake

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


def pytest_configure():
    """Workers and servers inherit this: BLAS threads that find no free core spin, and slow every test."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture
def services(tmp_path):
    services = Services(Settings(data_dir=tmp_path / "data"))
    yield services
    services.stop()


@pytest.fixture
def client(services):
    """The app as its own command serves it on this computer, without a socket."""
    return create_app(services, on_loopback=True).server.test_client()


@pytest.fixture
def analyse(services):
    """Stores a table, given as text or as a DataFrame, and returns its analysis under these settings."""

    def analyse(table, reading=None, **settings):
        content = (table if isinstance(table, str) else table.to_csv(index=False)).encode()
        incoming = intake.Incoming(io.BytesIO(content), len(content))
        dataset, _ = intake.upload(services, incoming, "table.csv", reading or Reading())
        assert dataset.error is None
        return StoredView(services, dataset, View.parse(settings)).analysis

    return analyse
