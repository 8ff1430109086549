"""A link stays short enough for gunicorn and nginx, whatever its settings hold."""

from urllib.parse import urlencode

import pytest

from pca_server.errors import StorageFull
from pca_server.store.records import Store
from tests.pca_server.uploads.second_file import csv
from tests.tables import measurements

REQUEST_LINE = 8190  # gunicorn's largest, and two bytes under nginx's default
HEADING = "あなたが現在お住まいの都道府県を一つだけお選びください"
LEVELS = [f"第{number}番の都道府県です" for number in range(1, 48)]
TABLE = csv(measurements(188, 30, groups=LEVELS).rename(columns={"site": HEADING}))
LONG = {
    "only": [f"{HEADING}: {level}" for level in LEVELS[1:]],
    "colours": [f"112233:{level}" for level in LEVELS],
    "order": LEVELS,
    "hide": LEVELS[1:],
    "names": [f"{j}:{'成' * 38}{j}" for j in range(1, 31)],
}


@pytest.mark.parametrize("settings", [*({name: value} for name, value in LONG.items()), LONG], ids="+".join)
def test_long_settings_reach_the_page_results_exports_and_findings_through_a_short_link(visitor, settings):
    id, token = visitor.upload(TABLE)
    whole = urlencode(settings, doseq=True)
    short = visitor.page(f"/d/{id}", whole)["status"]["query"]
    assert len(whole) > 4000 > len(short)
    assert visitor.page(f"/d/{id}", short) == visitor.page(f"/d/{id}", whole)
    for name in ("components", "export/scores.csv"):
        by_link, by_settings = (visitor.get(f"/api/datasets/{id}/{name}?{query}") for query in (short, whole))
        assert by_link.status == 200 and by_link.content == by_settings.content
    saved = visitor.ask("POST", f"/api/datasets/{id}/findings?{short}", token, json={"title": "Regions"}).json
    opened = visitor.page(f"/f/{saved['id']}")["status"]["query"]
    assert set(opened.split("&")) == {*short.split("&"), f"finding={saved['id']}"}


def test_a_new_reading_and_a_repeat_get_short_links_of_their_own(visitor):
    id, token = visitor.upload(TABLE)
    short = visitor.page(f"/d/{id}", urlencode({"only": LONG["only"]}, doseq=True))["status"]["query"]
    again = visitor.ask(
        "POST", f"/api/datasets/{id}/readings?{short}", token, json={"roles": {"m1": "group"}}
    )
    later, its_token = visitor.upload(TABLE, f"like={id}")
    repeated = visitor.ask("POST", f"/api/datasets/{later}/repeat?{short}", its_token, json={"earlier": id})
    for reply in (again.json, repeated.json):
        assert len(reply["url"]) < REQUEST_LINE / 2
        assert len(visitor.pca(reply["id"], reply["url"].partition("?")[2]).json["samples"]) == 184
    assert visitor.pca(again.json["id"], short).status == 404  # it could name a column that is ignored there


def test_a_setting_in_the_link_overrides_a_stored_one(visitor):
    id, _ = visitor.upload(TABLE)
    short = visitor.page(f"/d/{id}", urlencode({"only": LONG["only"]}, doseq=True))["status"]["query"]
    assert len(visitor.pca(id, f"{short}&{urlencode({'only': LONG['only'][0]})}").json["samples"]) == 4


def test_on_a_full_disk_a_link_that_servers_accept_opens_and_a_longer_change_is_refused(visitor, monkeypatch):
    def refuse(*_):
        raise StorageFull("No room.")

    id, _ = visitor.upload(TABLE)
    monkeypatch.setattr(Store, "put_list", refuse)
    served = visitor.page(f"/d/{id}", urlencode({"order": LEVELS}, doseq=True))["status"]
    assert served["query"].count("order=") == 47 and not served["alert"]
    refused = visitor.page(f"/d/{id}", urlencode(LONG, doseq=True), last="k=2", is_edit=True)["status"]
    assert refused["alert"] == "No room." and "only" not in refused["query"]
