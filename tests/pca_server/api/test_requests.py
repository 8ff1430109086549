"""What holds for every request: headers, errors as JSON, sizes, and a log without secrets."""

import gzip
import http.client
import re
import sqlite3
import urllib.error
import urllib.request
from contextlib import closing

import pytest

from tests import running
from tests.pca_server.tables import SMALL, SMALL_VALUES, holds, made_up
from tests.pca_server.visitor import Visitor, text_of
from tests.pca_server.watching import begun, eventually, upload_head

MEGABYTE = b"1,2,3,4,5\n" * 100_000


def test_every_answer_forbids_referrers_indexing_framing_and_outside_hosts(site):
    id, _ = site.visitor.upload(SMALL)
    api = f"/api/datasets/{id}"
    for path in (
        "/",
        f"/d/{id}",
        f"{api}/pca",
        f"{api}/export/scores.csv",
        "/assets/css/base.css",
        "/nothing",
    ):
        headers = site.visitor.get(path).headers
        policy = dict(part.strip().split(" ", 1) for part in headers["Content-Security-Policy"].split(";"))
        assert (policy["default-src"], policy["frame-ancestors"]) == ("'self'", "'none'")
        assert "unsafe" not in policy["script-src"]
        assert headers["Referrer-Policy"] == "no-referrer" and "noindex" in headers["X-Robots-Tag"]
        assert "Set-Cookie" not in headers and "Access-Control-Allow-Origin" not in headers
        assert path.startswith("/assets") or headers["Cache-Control"] == "no-store"


def test_scripts_are_compressed_if_wanted_and_kept_only_under_their_version(client):
    page = client.get("/").text
    own, plotly = (re.search(f'"([^"]*{name}[^"]*)"', page)[1] for name in ("page.js", "plotly.min.js"))
    packed = client.get(plotly, headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(packed.data) == client.get(plotly).data
    assert client.get(plotly, headers={"If-None-Match": packed.headers["ETag"]}).status_code == 304
    assert client.get(own).cache_control.max_age and client.get(f"{own}0").cache_control.no_store


def test_an_unknown_link_is_a_404_that_names_the_cause(visitor):
    assert [visitor.get(path).status for path in ("/d/unknown", "/nothing", "/d/%00é")] == [404] * 3
    assert "no dataset at this link" in visitor.pca("unknown").error
    assert "no dataset at this link" in text_of(visitor.page("/d/unknown")["content"])
    assert "no such route" in visitor.get("/api/nothing").error


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(100), "picture"),
        (b"a,b\n1,2\n", "1 row"),
        (b"a,b\nx,y\nz,w\nu,v\n", "num"),
        (b"a,b\n1,2\n1,2\n1,2\n", "constant"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_a_file_without_a_table_gets_its_cause_and_a_draft(visitor, content, cause):
    reply = visitor.send(content)
    assert reply.status == 422 and cause in reply.error
    assert cause in text_of(
        visitor.page(f"/d/{reply.json['id']}", token=reply.json["owner_token"])["content"]
    )


@pytest.mark.parametrize(
    ("options", "named"), [("header=many", "“Header rows” cannot be “many”"), ("colour=red", "colour")]
)
def test_a_bad_reading_option_is_named(visitor, services, options, named):
    reply = visitor.send(SMALL, options)
    assert reply.status == 400 and named in reply.error and not services.store.ids()


@pytest.mark.parametrize(
    "body",
    [
        [],
        {"role": "boss"},
        {"role": []},
        {"role": "ignored", "ticked": 3},
        {"role": "ignored", "ticked": ["typo"]},
        {"roles": 1},
    ],
)
def test_a_bad_rereading_is_refused_and_stores_nothing(visitor, services, body):
    id, token = visitor.upload(SMALL)
    reply = visitor.ask("POST", f"/api/datasets/{id}/readings", token, json=body)
    assert reply.status == 400 and reply.error
    assert services.store.ids() == {id}


def test_a_form_or_a_packed_body_is_told_how_to_send_the_file(visitor):
    assert (
        "--data-binary"
        in visitor.send(SMALL, headers={"Content-Type": "multipart/form-data; boundary=x"}).error
    )
    assert (
        "Content-Encoding" in visitor.send(gzip.compress(SMALL), headers={"Content-Encoding": "gzip"}).error
    )


def test_a_callback_of_another_version_is_told_to_reload(visitor):
    unknown = visitor.ask("POST", "/_dash-update-component", json={"output": "gone.children"})
    for reply in (unknown, visitor.page_once("/", serial="soon")):
        assert reply.status == 400 and "Reload" in reply.error


def test_a_chunked_upload_arrives_whole(site):
    content, values = made_up(20_000, 20)
    id, _ = site.visitor.upload(content[at : at + 50_000] for at in range(0, len(content), 50_000))
    assert holds(site.visitor.get(f"/api/datasets/{id}/pca"), values)


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("size", [9, 40])
def test_an_oversized_file_gets_json_that_names_the_limit(site, chunked, size):
    # urllib reads no answer until all is sent, so it sees one only if the server lets it finish.
    body = iter([MEGABYTE] * size) if chunked else MEGABYTE * size
    request = urllib.request.Request(
        f"{site.server.url}/api/datasets", body, {"Authorization": f"Bearer {site.visitor.key}"}
    )
    with pytest.raises(urllib.error.HTTPError) as error:
        running.DIRECT.open(request, timeout=60)
    assert (error.value.code, error.value.headers["Content-Type"]) == (413, "application/json")
    assert b"limit of 8 MB" in error.value.read()
    assert not any((site.data / "scratch").iterdir())


@pytest.mark.parametrize(("has_key", "size", "status"), [(True, 10**12, 413), (False, 7 * 10**6, 401)])
def test_a_refusal_comes_before_the_file_is_sent(site, has_key, size, status):
    with begun(site.server, upload_head(site.visitor.key * has_key, f"Content-Length: {size}")) as connection:
        reply = http.client.HTTPResponse(connection)
        reply.begin()
        assert reply.status == status and b'"error"' in reply.read()


def test_an_owner_may_send_a_large_sample_sheet_without_the_key(site):
    id, token = site.visitor.upload(SMALL)
    sheet = b"name,kind\nw,p\nx,p\ny,q\nz,q\n" + b"".join(b"other%040d,q\n" % row for row in range(60_000))
    assert site.visitor.ask("POST", f"/api/datasets/{id}/sample-sheet", token, data=sheet).status == 201


@pytest.mark.parametrize("chunked", [False, True])
def test_only_a_file_may_be_large(site, chunked):
    body = iter([MEGABYTE] * 3) if chunked else MEGABYTE * 3
    reply = site.visitor.ask(
        "POST", "/_dash-update-component", site.visitor.key, {"Content-Type": "application/json"}, data=body
    )
    assert reply.status == 413 and reply.error


def test_keys_tokens_and_ids_stay_out_of_the_log(site):
    visitor = site.visitor
    id, token = visitor.upload(SMALL)
    broken, broken_token = visitor.upload(SMALL)
    Visitor(site.server.url, token).send(SMALL)
    visitor.page_once(f"/d/{id}", token=[token])
    begun(site.server, f"GET /d/{id} NONSENSE\r\n\r\n".encode()).close()
    with closing(sqlite3.connect(site.data / "records.sqlite3", isolation_level=None)) as db:
        db.execute("UPDATE datasets SET reading = 'damaged' WHERE id = ?", [broken])
        reply, page = visitor.pca(broken), visitor.page_once(f"/d/{broken}", token=broken_token)
        db.execute("UPDATE datasets SET reading = '{}' WHERE id = ?", [broken])
    assert reply.status == 500 and "Traceback" not in reply.error
    assert page.status == 500 and "on the server" in page.error
    eventually(lambda: "/api/datasets/[hidden]/pca" in site.server.log.read_text())
    log = site.server.log.read_text()
    assert "ValidationError" in log
    assert not [secret for secret in (id, token, broken, broken_token, visitor.key) if secret[:12] in log]
    assert holds(visitor.pca(id), SMALL_VALUES)
