"""A request's work stops when its client has left, or when its dataset is gone."""

import gzip
import time
from contextlib import ExitStack

import numpy as np
import psutil
import pytest

from pca_dashboard.model import distance_map
from pca_dashboard.results.sheet import Sheet
from tests.pca_server.tables import SMALL, SMALL_VALUES, made_up, reference
from tests.pca_server.watching import begun, eventually, upload_head


def test_deleting_a_dataset_stops_its_workbook(visitor, services, dataset, monkeypatch):
    def rows(*_):
        services.store.delete(dataset.upload)
        for _ in range(3000):
            yield [time.sleep(0.01) or 1.0]
        pytest.fail("The workbook was written to its end.")

    monkeypatch.setattr(Sheet, "rows", rows)
    assert visitor.get(f"/api/datasets/{dataset.id}/export/results.xlsx").status == 410
    assert not any(services.store.scratch.root.iterdir())


def test_a_large_map_is_the_same_from_a_child_process(visitor, dataset, monkeypatch):
    monkeypatch.setattr(distance_map, "MOST_IN_PROCESS", 0)
    monkeypatch.setattr(distance_map, "TALL_RATIO", 100)
    monkeypatch.setattr(distance_map.mds, "classical_mds", None)  # in this process alone
    found = visitor.get(f"/api/datasets/{dataset.id}/mds").json
    np.testing.assert_allclose(np.abs(found["coordinates"]), np.abs(reference(SMALL_VALUES)[1][:, :2]))


@pytest.mark.stress
def test_abandoned_downloads_give_up_their_places_and_live_ones_leave_room_for_small_ones(site):
    """Six of these workbooks would take minutes, which is longer than `eventually` waits."""
    (large, token), (small, _) = site.visitor.upload(made_up(400_000, 2)[0]), site.visitor.upload(SMALL)
    request = f"GET /api/datasets/{large}/export/results.xlsx HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    with ExitStack() as downloads:
        for _ in range(6):
            downloads.enter_context(begun(site.server, request))
        eventually(lambda: len(list(site.data.glob("scratch/*/"))) == 6)
        assert site.visitor.get(f"/api/datasets/{small}/export/results.xlsx").status == 200
    eventually(lambda: not any(site.data.glob("scratch/*")))
    assert site.visitor.get(f"/api/datasets/{large}/export/eigenvalues.csv").status == 200
    site.visitor.ask("DELETE", f"/api/datasets/{large}", token)


def test_an_upload_whose_sender_has_left_is_not_read_to_its_end(site):
    def readers():
        everyone = psutil.Process(site.server.process.pid).children(recursive=True)
        return [child for child in everyone if "child_process" in command(child)]

    def command(process):
        try:
            return " ".join(process.cmdline())
        except psutil.Error:
            return ""

    content, before = gzip.compress(made_up(50_000, 10)[0], 1), set(site.data.glob("uploads/*"))
    with begun(site.server, upload_head(site.visitor.key, f"Content-Length: {len(content)}") + content):
        (reader,) = eventually(readers)
        reader.suspend()
    eventually(lambda: not reader.is_running() and not any(site.data.glob("scratch/*")))
    assert set(site.data.glob("uploads/*")) == before
