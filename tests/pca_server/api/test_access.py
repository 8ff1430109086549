"""Who may upload, and who may change a dataset."""

import pytest

from tests.pca_server.tables import SMALL, SMALL_VALUES, holds
from tests.pca_server.visitor import Visitor, text_of
from tests.pca_server.watching import each_worker

OWNER_ROUTES = [
    ("DELETE", "", {}),
    ("PATCH", "", {"name": "mine now"}),
    ("POST", "/readings", {"header": 0}),
    ("POST", "/revoke", {}),
    ("POST", "/sample-sheet", {}),
    ("DELETE", "/sample-sheet", {}),
]


@pytest.mark.parametrize("key", ["", "wrong", "é"])
def test_a_hosted_server_refuses_an_upload_without_its_key(site, key):
    reply = Visitor(site.server.url, key).send(SMALL)
    assert (reply.status, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert "upload key" in reply.error


def test_the_page_can_check_a_key_before_it_sends_a_file(serve):
    _, visitor = serve(upload_key="right")
    assert [visitor.get("/api/upload-key", token=key).json["status"] for key in ("", "wrong", "right")] == [
        401,
        401,
        200,
    ]


def test_the_key_is_in_a_private_file_whose_path_is_printed(site):
    path, log = site.data / "upload-key", site.server.log.read_text()
    assert path.stat().st_mode & 0o777 == 0o600
    assert str(path) in log and site.visitor.key not in log
    assert len(site.visitor.key) >= 32


def test_every_worker_takes_the_same_key(gunicorn):
    assert [gunicorn.visitor.send(SMALL).status for _ in each_worker(gunicorn.server)] == [201, 201]


def test_the_key_outlives_a_restart(serve):
    services, _ = serve(on_loopback=False)
    key = (services.store.root / "upload-key").read_text().strip()
    _, visitor = serve(on_loopback=False)
    assert visitor.ask("POST", "/api/datasets", key, data=SMALL).status == 201


def test_viewing_needs_only_the_link(site):
    id, _ = site.visitor.upload(SMALL)
    stranger = Visitor(site.server.url)
    assert len(bytes.fromhex(id)) >= 16
    assert holds(stranger.pca(id), SMALL_VALUES)
    assert stranger.page(f"/d/{id}")["status"]["name"] == "table.csv"


def test_examples_open_without_the_key_and_past_every_limit(serve):
    _, visitor = serve(on_loopback=False, max_storage_gb=1e-9, max_upload_mb=1e-6)
    assert visitor.page("/examples/iris")["status"]["name"] == "iris.csv"


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ({}, 201),
        ({"public_url": "https://example.org"}, 401),
        ({"upload_key": "chosen"}, 401),
        ({"on_loopback": False}, 401),
        ({"on_loopback": False, "open_uploads": True}, 201),
    ],
)
def test_only_a_local_start_or_an_open_demo_needs_no_key(serve, settings, status):
    assert serve(**settings)[1].send(SMALL).status == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Host": "localhost.example.org:8050"},
        {"Origin": "http://example.org"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"X-Forwarded-For": "192.0.2.1"},
        {"X-Forwarded-Proto": "https"},
        {"X-Real-IP": "192.0.2.1"},
        {"Forwarded": "for=192.0.2.1"},
    ],
)
def test_a_local_start_refuses_other_names_origins_and_proxies(visitor, headers):
    for reply in (visitor.get("/", headers=headers), visitor.send(SMALL, headers=headers)):
        assert reply.status == 403 and "PCA_PUBLIC_URL" in reply.error


@pytest.mark.parametrize("host", ["localhost:8050", "127.0.0.1:8050", "[::1]:8050"])
def test_a_local_start_takes_its_own_browser(visitor, host):
    headers = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
    assert visitor.send(SMALL, headers=headers).json["url"].startswith(f"http://{host}/d/")


def test_share_warns_of_a_local_link_only_on_a_local_start(serve):
    for on_loopback in (True, False):
        header = serve(on_loopback=on_loopback)[1].page("/examples/iris")["header"]
        assert ("this computer only" in text_of(header)) == on_loopback


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "https://example.org.other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_cannot_upload_or_delete(serve, headers):
    services, visitor = serve(on_loopback=False, open_uploads=True, public_url="https://example.org/pca")
    own = visitor.send(SMALL, headers={"Origin": "https://example.org"}).json
    assert visitor.send(SMALL, headers=headers).status == 403
    assert visitor.ask("DELETE", f"/api/datasets/{own['id']}", own["owner_token"], headers).status == 403
    assert services.store.ids() == {own["id"]}
    assert visitor.get(f"/d/{own['id']}", headers=headers).status == 200  # a link in a mail opens


def test_only_the_owner_changes_a_dataset(gunicorn):
    visitor = gunicorn.visitor
    (id, _), (_, other_token) = visitor.upload(SMALL), visitor.upload(SMALL)
    for method, route, body in OWNER_ROUTES:
        for token, status in (("", 401), (other_token, 403), (visitor.key, 403), (id, 403)):
            assert visitor.ask(method, f"/api/datasets/{id}{route}", token, json=body).status == status
    assert visitor.page(f"/d/{id}")["status"]["name"] == "table.csv"


def test_a_new_name_shows_on_every_worker(gunicorn):
    visitor = gunicorn.visitor
    id, token = visitor.upload(SMALL)
    names = [visitor.page(f"/d/{id}")["status"]["name"] for _ in each_worker(gunicorn.server)]
    assert visitor.ask("PATCH", f"/api/datasets/{id}", token, json={"name": "<b>new</b>\n"}).status == 200
    names += [visitor.page(f"/d/{id}")["status"]["name"] for _ in each_worker(gunicorn.server)]
    assert names == ["table.csv"] * 2 + ["<b>new</b>"] * 2


def test_nobody_can_list_datasets(visitor):
    id, _ = visitor.upload(SMALL, "name=private-name.csv")
    for path in ("/api/datasets", "/api/datasets/", "/d/", f"/d/{id[:-1]}", "/api/datasets/%25/pca"):
        reply = visitor.get(path)
        assert reply.status == 404 and id.encode() not in reply.content
    start = text_of(visitor.page("/"))
    assert id not in start and "private-name" not in start


def test_the_local_key_owns_everything_but_only_under_the_local_command(serve):
    services, local = serve()
    (first, _), (second, _) = local.upload(SMALL), local.upload(SMALL)
    local.page("/examples/iris")
    path = services.store.root / "local-owner-key"
    key = path.read_text().strip()
    listed = serve()[1].get("/api/owned", token=key).json["uploads"]
    assert [upload["ids"] for upload in listed] == [[first], [second]] and path.stat().st_mode & 0o077 == 0

    hosted, token = serve(on_loopback=False)[1], listed[0]["token"]
    for secret in (key, token):
        assert hosted.get("/api/owned", token=secret).json == {"uploads": [], "whole_folder": False}
        assert hosted.ask("DELETE", f"/api/datasets/{first}", secret).status == 403
    deletions = [(second, token), (first, token), (second, key)]
    assert [local.ask("DELETE", f"/api/datasets/{id}", by).status for id, by in deletions] == [403, 204, 204]


def test_a_token_lists_its_own_upload_alone_with_the_latest_good_reading_first(serve):
    _, visitor = serve(on_loopback=False, open_uploads=True)
    (id, token), _ = visitor.upload(SMALL), visitor.upload(SMALL)
    again = visitor.reread(id, token, decimal=".")
    draft = visitor.ask("POST", f"/api/datasets/{id}/readings", token, json={"skip": 4}).json["id"]
    assert [one["ids"] for one in visitor.get("/api/owned", token=token).json["uploads"]] == [
        [again, id, draft]
    ]
    assert visitor.get("/api/owned").json["uploads"] == []


def test_a_new_owners_token_ends_the_one_made_from_the_local_key_too(visitor, services):
    id, _ = visitor.upload(SMALL)
    key = (services.store.root / "local-owner-key").read_text().strip()
    token = visitor.get("/api/owned", token=key).json["uploads"][0]["token"]
    services.store.replace_owner(services.store.get(id).upload)
    assert [visitor.ask("DELETE", f"/api/datasets/{id}", by).status for by in (token, key)] == [403, 204]
