"""Findings through the API: who may save and read them, and how long they last."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from pca_server.store import findings
from pca_server.store.backup import back_up
from tests.pca_server.visitor import text_of
from tests.pca_server.watching import contents
from tests.tables import MARKUP, measurements

TABLE = measurements().to_csv(index=False).encode()


@pytest.fixture
def owned(visitor):
    return visitor.upload(TABLE)


def save(visitor, id, token, query="", **words):
    words = {"title": "Sites differ", "text": "First.\n\nSecond.", **words}
    return visitor.ask("POST", f"/api/datasets/{id}/findings?{query}", token, json=words)


def titles(visitor, id):
    return [one["title"] for one in visitor.get(f"/api/datasets/{id}/findings").json["findings"]]


def test_a_short_link_opens_the_saved_view_with_its_text(visitor, owned):
    saved = save(visitor, *owned, "scale=0&k=99&names=1:Size").json
    assert saved["url"].endswith(f"/f/{saved['id']}") and visitor.get(f"/f/{saved['id']}").status == 200
    page = visitor.page(f"/f/{saved['id']}")
    assert page["status"]["path"] == f"/d/{owned[0]}"
    assert page["status"]["query"] == f"{saved['query']}&finding={saved['id']}" and "k=5" in saved["query"]
    assert "Second." in text_of(page["notices"]) and "Size (PC1, " in text_of(page["content"])
    assert "Sites differ" in text_of(visitor.page(f"/d/{owned[0]}")["header"])


def test_only_the_owner_saves_edits_and_deletes(visitor, owned):
    id, token = owned
    other, others_token = visitor.upload(TABLE)
    finding = save(visitor, id, token).json["id"]
    route = f"/api/datasets/{id}/findings/{finding}"
    for wrong, status in (("", 401), (others_token, 403)):
        assert save(visitor, id, wrong).status == status
        assert [visitor.ask(how, route, wrong, json={}).status for how in ("PATCH", "DELETE")] == [status] * 2
    assert visitor.ask("DELETE", f"/api/datasets/{other}/findings/{finding}", others_token).status == 404
    assert titles(visitor, id) == ["Sites differ"]


def test_an_edit_keeps_what_it_does_not_name(visitor, owned):
    saved = save(visitor, *owned, "scale=0").json
    route = f"/api/datasets/{owned[0]}/findings/{saved['id']}"
    edited = visitor.ask("PATCH", route, owned[1], json={"title": " Two\nlines "}).json
    assert edited == saved | {"title": "Two lines", "version": edited["version"]}
    assert "scale=1" in visitor.ask("PATCH", f"{route}?k=3", owned[1], json={}).json["query"]


def edit_at_once(visitor, route, token, edits):
    with ThreadPoolExecutor(len(edits)) as pool:
        return list(pool.map(lambda words: visitor.ask("PATCH", route, token, json=words), edits))


def test_simultaneous_edits_of_different_parts_are_all_kept(visitor, owned):
    route = f"/api/datasets/{owned[0]}/findings"
    finding = save(visitor, *owned).json["id"]
    for turn in map(str, range(10)):
        edit_at_once(
            visitor, f"{route}/{finding}", owned[1], [{"title": turn}, {"text": turn}, {"chart": turn}]
        )
        (stored,) = visitor.get(route).json["findings"]
        assert [stored["title"], stored["text"], stored["chart"]] == [turn] * 3


def test_of_two_edits_of_one_version_the_later_is_refused_and_gets_the_newer_text(visitor, owned):
    saved = save(visitor, *owned).json
    route = f"/api/datasets/{owned[0]}/findings/{saved['id']}"
    for turn in range(10):
        edits = [{"text": f"{who} {turn}", "version": saved["version"]} for who in ("mine", "yours")]
        kept, refused = sorted(edit_at_once(visitor, route, owned[1], edits), key=lambda reply: reply.status)
        assert (kept.status, refused.status) == (200, 409) and refused.json["finding"] == kept.json
        saved = kept.json


@pytest.mark.parametrize(
    ("query", "words", "cause"),
    [
        ("", {"title": " "}, "Give the finding a title"),
        ("", {"title": "x" * 201}, "at most 200"),
        ("", {"text": "x" * 10_001}, "at most 10,000"),
        ("", {"text": 3}, "must be text"),
        ("", {"text": "\ud800"}, "Text"),
        ("", {"query": "k=1"}, "goes in the query"),
        ("colour=nothing", {}, "no column called"),
        ("k=x", {}, "whole number"),
    ],
)
def test_a_finding_that_could_not_open_is_refused(visitor, owned, query, words, cause):
    reply = visitor.ask(
        "POST",
        f"/api/datasets/{owned[0]}/findings?{query}",
        owned[1],
        data=json.dumps({"title": "t", **words}),
    )
    assert reply.status == 400 and cause in reply.error and titles(visitor, owned[0]) == []


def test_their_number_is_limited(visitor, owned, monkeypatch):
    monkeypatch.setattr(findings, "MOST_FINDINGS", 2)
    assert [save(visitor, *owned).status for _ in range(3)] == [201, 201, 400]


@pytest.mark.parametrize("end", ["finding", "dataset", "revoked"])
def test_an_ended_finding_says_so_and_leaves_no_text_on_disk(visitor, owned, services, end):
    id, token = owned
    finding = save(visitor, id, token, text="whispered").json["id"]
    if end == "revoked":
        again = visitor.reread(id, token, roles={"m1": "ignored"})
        assert "ends the 1 finding" in text_of(visitor.page(f"/d/{again}", token=token))
        visitor.ask("POST", f"/api/datasets/{again}/revoke", token)
    else:
        visitor.ask("DELETE", f"/api/datasets/{id}" + f"/findings/{finding}" * (end == "finding"), token)
    assert visitor.get(f"/f/{finding}").status == 410
    assert ("revoked" if end == "revoked" else "deleted") in text_of(visitor.page(f"/f/{finding}"))
    assert b"whispered" not in b"".join(contents(services.store.root).values())


def test_a_long_link_outlives_its_finding(visitor, owned):
    status = visitor.page(f"/d/{owned[0]}", "scale=0&finding=0123")["status"]
    assert (
        "no longer stored" in status["alert"]
        and "scale=0" in status["query"]
        and "finding" not in status["query"]
    )


def test_those_of_another_reading_are_listed_for_the_owner_alone(visitor, owned):
    id, token = owned
    finding = save(visitor, id, token).json["id"]
    reply = visitor.ask(
        "POST", f"/api/datasets/{id}/readings?finding={finding}", token, json={"roles": {"m1": "ignored"}}
    )
    again = reply.json["id"]
    assert finding not in reply.json["url"] and "The finding stays" in reply.json["lost"][0]
    assert finding in text_of(visitor.page(f"/d/{again}", token=token))
    seen = text_of(visitor.page(f"/d/{again}", f"finding={finding}"))
    assert "Sites differ" not in seen and id not in seen


def test_a_backup_holds_them(visitor, owned, services, serve, tmp_path):
    finding = save(visitor, *owned).json["id"]
    back_up(services.store, tmp_path / "backup")
    assert "Second." in text_of(serve(data_dir=tmp_path / "backup")[1].page(f"/f/{finding}"))


def test_the_report_holds_each_with_its_own_chart_and_no_link(visitor, owned):
    id, token = owned
    ids = [
        save(visitor, id, token, "scale=0", title=MARKUP, text="</script><script>alert(1)").json["id"],
        save(visitor, id, token, "tab=variables", title="Circle", chart="circle").json["id"],
        save(visitor, id, token, "tab=samples&k=0", title="Nothing kept").json["id"],
        save(visitor, id, token, "tab=data", title="The table").json["id"],
    ]

    def articles(name):
        report = visitor.get(f"/api/datasets/{id}/export/{name}").unpacked
        assert not any(secret in report for secret in [id, *ids, MARKUP, "<script>alert"])
        return re.findall("<article>(.*?)</article>", report, re.DOTALL)

    unscaled, circle, nothing, table = articles("findings.html")
    assert "<b>Biplot.</b>" in unscaled and "not scaled" in unscaled and "&lt;img src" in unscaled
    assert (
        "<b>Correlation circle.</b>" in circle
        and "No component is kept" in nothing
        and "<figure>" not in table
    )
    assert articles("report.html") == [] and articles(f"report.html?finding={ids[1]}") == [circle]
