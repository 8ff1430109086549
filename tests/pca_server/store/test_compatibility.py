"""The committed store of format 1 opens with the same numbers. Never make it again to pass these tests."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.pca_server.tables import titles
from tests.pca_server.visitor import axis_titles, text_of
from tests.pca_server.watching import contents

FOLDER = Path(__file__).with_name("format-1")
KNOWN = json.loads((FOLDER / "links.json").read_text())


@pytest.fixture
def opened(serve, tmp_path):
    shutil.copytree(FOLDER / "store", tmp_path / "data")
    return serve()


@pytest.mark.parametrize("link", KNOWN["links"], ids=range(len(KNOWN["links"])))
def test_an_old_link_shows_the_same_numbers(opened, link):
    _, visitor = opened
    found, expected = visitor.get("/api/datasets/{id}/{result}?{query}".format(**link)).json, link["expected"]
    assert found["samples"] == expected["samples"]
    for name in expected.keys() - {"samples"}:
        np.testing.assert_allclose(found[name], expected[name], rtol=1e-6, atol=1e-6)
    page = visitor.page(f"/d/{link['id']}", link["query"])
    assert not page["status"]["alert"]
    assert set(link["query"].split("&")) <= set(page["status"]["query"].split("&"))
    if link["result"] == "pca":
        assert axis_titles(page) == titles(np.array(expected["eigenvalues"]))
    else:
        assert "distances between 6 items" in text_of(page["header"]) and "figure" in text_of(page["content"])


def test_labels_dates_groups_and_the_sample_sheet_are_kept(opened):
    services, _ = opened
    table = services.table(services.store.get(KNOWN["again"]))
    assert table.variables == ["height", "width", "mass", "größe"]
    assert table.labels.iloc[1].to_dict() == {"plot": "plot 02", "day": "2020-03-02"}
    assert table.dates[1] == np.datetime64("2020-03-02")
    assert table.groups[["soil", "keeper"]].iloc[1].tolist() == ["sand", "Bo"] and "葉" in table.groups


def test_what_was_hidden_stays_hidden_and_the_owner_keeps_every_right(opened):
    _, visitor = opened
    id, token = KNOWN["again"], KNOWN["owner_token"]
    assert "987654" in text_of(visitor.rows("table", f"/d/{id}", token=token))
    assert "987654" in text_of(visitor.page(f"/d/{id}", "tab=data", token))  # the start of the file
    assert "987654" not in text_of(visitor.rows("table", f"/d/{id}"))
    assert "revoked" in visitor.pca(KNOWN["revoked"]).error
    again = visitor.reread(id, token, roles={"葉": "variable"})
    first = KNOWN["links"][0]
    found = visitor.pca(again, "missing=mean").json
    np.testing.assert_allclose(found["eigenvalues"], first["expected"]["eigenvalues"])
    assert visitor.ask("DELETE", f"/api/datasets/{id}", token).status == 204


def test_an_old_dataset_takes_findings(opened):
    _, visitor = opened
    route = f"/api/datasets/{KNOWN['again']}/findings"
    saved = visitor.ask("POST", route, KNOWN["owner_token"], json={"title": "Soils differ"}).json
    assert "Soils differ" in text_of(visitor.page(f"/f/{saved['id']}")["notices"])


def test_a_store_holds_no_absolute_path(visitor, services):
    visitor.upload(b"a,b\n1,2\n4,3\n5,9\n")
    assert str(services.store.root.parent).encode() not in b"".join(contents(services.store.root).values())
