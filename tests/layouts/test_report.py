"""The report describes a map of distances by the map's own methods and shares."""

import re
from html import unescape

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from tests.pca_server.visitor import Visitor
from tests.tables import measurements, numbers_of

MANHATTAN = "tab=distances&distance=manhattan"


def manhattan_shares(x):
    """Gower's double centring, from scipy's distances between the scaled samples."""
    between = squareform(pdist(x / x.std(axis=0, ddof=1), "cityblock"))
    centring = np.eye(len(x)) - 1 / len(x)
    values = np.linalg.eigvalsh(-0.5 * centring @ between**2 @ centring)[::-1]
    return f"MDS1 {values[0] / values.clip(0).sum():.1%} and MDS2 {values[1] / values.clip(0).sum():.1%}"


@pytest.fixture
def uploaded(client):
    visitor = Visitor(client)
    return visitor, *visitor.upload(measurements().to_csv(index=False).encode())


def body_of(reply):
    """Return the report's text, without its markup and its scripts."""
    main = reply.content.decode().split("<main>")[1].split("</main>")[0]
    return unescape(re.sub(r"<script.*?</script>|<[^>]+>", " ", main, flags=re.DOTALL))


def test_a_report_from_the_distances_tab_starts_with_the_map(uploaded):
    visitor, id, _ = uploaded
    text = body_of(visitor.get(f"/api/datasets/{id}/export/report.html?{MANHATTAN}"))
    of_map, of_pca = text.split("Principal component analysis", 1)
    assert "Manhattan distances between 60 samples on 5 variables" in of_map
    assert manhattan_shares(numbers_of(measurements())) in of_map
    assert "scaled to unit variance" in of_map and "negative eigenvalues" in of_map
    assert "PC1" not in of_map and "MDS1" not in of_pca


def test_bray_curtis_is_not_said_to_be_scaled(uploaded):
    visitor, id, _ = uploaded
    text = body_of(visitor.get(f"/api/datasets/{id}/export/report.html?tab=distances&distance=braycurtis"))
    assert "neither centred nor scaled" in text.split("Principal component analysis")[0]


def test_a_finding_on_the_map_has_the_maps_methods(uploaded):
    visitor, id, token = uploaded
    saved = visitor.ask("POST", f"/api/datasets/{id}/findings?{MANHATTAN}", token, json={"title": "A map"})
    assert saved.status == 201, saved.content
    report = visitor.get(f"/api/datasets/{id}/export/findings.html").content.decode()
    finding = re.search(r'<article>.*?<p class="cut">(.*?)</p>', report, re.DOTALL)[1]
    assert "Manhattan" in finding and manhattan_shares(numbers_of(measurements())) in finding
    assert "Principal" not in finding


def test_the_advice_on_clusters_is_a_plain_sentence(uploaded):
    visitor, id, _ = uploaded
    report = visitor.get(f"/api/datasets/{id}/export/report.html?clusters=3").content.decode()
    groups = report.split('<section id="groups">')[1].split('<div class="charts">')[0]
    assert "<p>On the 2 kept components, " in groups and "Advice(" not in groups
