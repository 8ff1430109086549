"""The data folder: which ones are refused, and who may read it."""

import pytest

from tests.pca_server.tables import SMALL
from tests.pca_server.watching import refused_untouched


@pytest.fixture
def stopped(serve):
    """A store with one dataset, whose server has stopped."""
    services, visitor = serve()
    visitor.upload(SMALL)
    services.stop()
    return services.store.root


def test_a_newer_format_is_refused_untouched(serve, stopped):
    (stopped / "format").write_text("2\n")
    refused_untouched(serve, stopped, "has format 2, and this version reads format 1")


@pytest.mark.parametrize(
    ("left", "cause"), [(None, "has lost"), (b"", "has lost"), (b"junk" * 999, "damaged")]
)
def test_a_store_without_its_records_keeps_its_files(serve, stopped, left, cause):
    records = stopped / "records.sqlite3"
    records.unlink() if left is None else records.write_bytes(left)
    refused_untouched(serve, stopped, cause)


@pytest.mark.parametrize("name", ["uploads", "scratch", "progress"])
def test_somebody_elses_files_are_never_swept(serve, tmp_path, name):
    (tmp_path / "home" / name / "photos").mkdir(parents=True)
    (tmp_path / "home" / name / "photos/one.jpg").write_bytes(b"precious")
    refused_untouched(serve, tmp_path / "home", "is not a store")


def test_data_is_private_even_in_a_folder_that_others_may_read(serve, tmp_path):
    (tmp_path / "data").mkdir(mode=0o755)
    services, visitor = serve(on_loopback=False, open_uploads=True)
    visitor.upload(SMALL)
    for name in ("uploads", "scratch", "records.sqlite3", "records.sqlite3-wal"):
        assert (services.store.root / name).stat().st_mode & 0o077 == 0
