"""Files of new rows: who owns them, and which of their readings outlive a revoked link."""

import pytest

from pca_server.store.backup import back_up
from tests.pca_server.uploads.second_file import csv
from tests.pca_server.visitor import text_of
from tests.tables import measurements

FIRST, LATER = csv(measurements()), csv(measurements(9, seed=1))


@pytest.fixture(params=["local", "hosted"])
def app(request, serve):
    return serve() if request.param == "local" else serve(on_loopback=False, open_uploads=True)


def project(visitor, first, like_token=None, name="later.csv", content=LATER):
    rows, token = visitor.upload(content, f"name={name}&new_rows=1&like={first}")
    if like_token is not None:
        route = f"/api/datasets/{rows}/projected-by"
        assert visitor.ask("POST", route, token, json={"like_token": like_token}).status == 200
    return rows, token


def owned_names(visitor, token):
    return sorted(upload["name"] for upload in visitor.get("/api/owned", token=token).json["uploads"])


def test_an_owners_token_covers_the_rows_that_they_projected_and_no_others(app):
    _, visitor = app
    first, token = visitor.upload(FIRST)
    mine, _ = project(visitor, first, token, "mine.csv")
    theirs, their_token = project(visitor, first, "", "theirs.csv")
    project(visitor, first, None, "unsaid.csv")
    assert owned_names(visitor, token) == ["mine.csv", "table.csv"]
    assert owned_names(visitor, their_token) == ["theirs.csv"]
    assert visitor.ask("DELETE", f"/api/datasets/{theirs}", token).status == 403
    claim = visitor.ask("POST", f"/api/datasets/{theirs}/projected-by", token, json={"like_token": token})
    assert claim.status == 403
    assert visitor.ask("DELETE", f"/api/datasets/{mine}", token).status == 204


def test_a_new_owner_link_takes_the_projected_files_from_the_old_browser(app):
    services, visitor = app
    first, token = visitor.upload(FIRST)
    old_tokens = [token, project(visitor, first, token, "mine.csv")[1], project(visitor, first)[1]]
    _, their_token = project(visitor, first, "", "theirs.csv")
    new_token = services.store.replace_owner(services.store.get(first).upload)
    assert owned_names(visitor, new_token) == ["later.csv", "mine.csv", "table.csv"]
    assert [owned_names(visitor, old) for old in old_tokens] == [[], [], []]
    assert owned_names(visitor, their_token) == ["theirs.csv"]


def test_a_local_owner_link_works_after_a_restore(serve, tmp_path):
    services, visitor = serve()
    visitor.upload(FIRST)
    local_key = (services.store.root / "local-owner-key").read_text().strip()
    (upload,) = visitor.get("/api/owned", token=local_key).json["uploads"]
    back_up(services.store, tmp_path / "backup")
    _, restored = serve(data_dir=tmp_path / "backup")
    assert owned_names(restored, upload["token"]) == owned_names(restored, local_key) == ["table.csv"]


def read_again(visitor, id, token, query, **changes):
    reply = visitor.ask("POST", f"/api/datasets/{id}/readings?{query}", token, json=changes).json
    return reply["id"], reply["url"].partition("?")[2]


@pytest.mark.parametrize("has_the_column", [True, False])
def test_revoking_keeps_the_rows_that_the_link_and_its_findings_use(visitor, has_the_column):
    first, token = visitor.upload(FIRST)
    content = LATER if has_the_column else csv(measurements(9, seed=1).drop(columns="site"))
    rows, _ = project(visitor, first, content=content)
    private, query = read_again(visitor, first, token, f"rows={rows}", roles={"site": "ignored"})
    saved = visitor.ask("POST", f"/api/datasets/{private}/findings?{query}", token, json={"title": "Drift"})
    assert "It deletes" not in text_of(visitor.page(f"/d/{private}", query, token)["header"])
    visitor.ask("POST", f"/api/datasets/{private}/revoke", token)

    assert len(visitor.get(f"/api/datasets/{private}/projection?{query}").json["scores"]) == 9
    status = visitor.page(f"/f/{saved.json['id']}")["status"]
    assert "rows=" in status["query"] and not status["alert"]
    assert visitor.pca(rows).status == (410 if has_the_column else 200)
    visitor.ask("DELETE", f"/api/datasets/{private}", token)
    assert visitor.pca(rows).status == 410


def test_revoking_ends_a_reading_of_the_rows_that_shows_the_column_though_their_parent_stays(visitor):
    first, token = visitor.upload(FIRST, "ignore=site")
    rows, its_token = project(visitor, first)
    showing = visitor.reread(rows, its_token, roles={"site": "group"})
    assert visitor.ask("POST", f"/api/datasets/{first}/revoke", token).json["revoked"] == [showing]
    assert visitor.pca(rows).status == 200


def test_the_offer_says_when_a_projected_file_would_go(visitor):
    first, token = visitor.upload(FIRST)
    project(visitor, first)
    private = visitor.reread(first, token, roles={"site": "ignored"})
    assert "It deletes 1 projected file" in text_of(visitor.page(f"/d/{private}", token=token)["header"])
