"""A real nginx under a sub-path, configured as docs/hosting.md shows."""

import re
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import running
from tests.pca_server.tables import SMALL, SMALL_VALUES, holds, made_up, reference, titles
from tests.pca_server.visitor import Visitor, axis_titles, text_of

pytestmark = pytest.mark.stress

KEY = "the-upload-key"
NAME = "dashboard.test"  # not loopback, which browsers treat as they do HTTPS


@contextmanager
def nginx(folder, port, server_block, probe):
    program = running.required(shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), "Install nginx.")
    temporary = "".join(
        f"{name}_temp_path {folder}/{name};" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; error_log stderr warn; events {{}}"
        f"http {{ access_log {folder}/nginx.log; {temporary} {server_block} }}"
    )
    command = [program, "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"]
    with running.started(command, port, folder / "nginx.log", probe=probe) as proxy:
        yield proxy


def documented(port, upstream, *, stripping=False):
    block = re.search(r"```nginx\n(.*?)```", (running.ROOT / "docs/hosting.md").read_text("utf-8"), re.S)[1]
    if stripping:
        block = re.sub(r"(location /pca(/\S*) \{\s*proxy_pass [^;]*)", r"\1\2", block)
        assert block.count(":8000/") == 2
    return block.replace("listen 80;", f"listen 127.0.0.1:{port};").replace("http://127.0.0.1:8000", upstream)


@pytest.fixture(scope="module")
def behind(tmp_path_factory):
    port = running.free_port()
    settings = {"PCA_PUBLIC_URL": f"http://{NAME}:{port}/pca/", "PCA_UPLOAD_KEY": KEY, "PCA_MAX_UPLOAD_MB": 8}
    with running.hosted(tmp_path_factory.mktemp("behind"), **settings) as server:
        yield server, port


@pytest.mark.parametrize("stripping", [False, True])
def test_links_uploads_and_refusals_pass_through_nginx(behind, tmp_path, stripping):
    server, port = behind
    with nginx(tmp_path, port, documented(port, server.url, stripping=stripping), "/pca/healthz") as proxy:
        visitor, (content, values) = Visitor(f"{proxy.url}/pca", KEY), made_up(20_000, 20)
        made = visitor.send(content).json
        id, link = made["id"], urlsplit(made["url"])
        assert link[:3] == ("http", f"{NAME}:{port}", f"/pca/d/{id}")
        html = Visitor(proxy.url).get(f"{link.path}?{link.query}").content.decode()
        parts = re.findall(r'(?:src|href)="(?!data:)([^"]+)"', html)
        assert len(parts) > 5 and {
            Visitor(proxy.url).ask("HEAD", part, headers={"Accept-Encoding": "identity"}).status
            for part in parts
        } == {200}
        assert axis_titles(visitor.page(f"/d/{id}", link.query)) == titles(reference(values)[0])
        assert visitor.get(f"/api/datasets/{id}/export/scores.csv").content.count(b"\n") == 20_001
        assert visitor.get("/").status == visitor.get("").status == 200

        assert "upload key" in Visitor(visitor.target).send(content).error
        assert "limit of 8 MB" in visitor.send(content * 4).error
        assert "limit of 8 MB" in visitor.send(iter([content] * 4)).error
        assert visitor.ask("DELETE", f"/api/datasets/{id}", made["owner_token"]).status == 204
    assert id not in proxy.log.read_text() + server.log.read_text()


def test_a_local_start_takes_no_upload_through_an_nginx_that_adds_no_header(tmp_path):
    port = running.free_port()
    with running.dashboard(tmp_path) as server:
        plain = f"location / {{ proxy_pass {server.url}; proxy_http_version 1.0; }}"
        with nginx(tmp_path, port, f"server {{ listen 127.0.0.1:{port}; {plain} }}", "/healthz") as proxy:
            assert "PCA_PUBLIC_URL" in Visitor(proxy.url).send(SMALL).error


def test_behind_a_proxy_that_leaves_no_trace_nothing_is_listed_revealed_or_deleted(tmp_path):
    port = running.free_port()
    with running.dashboard(tmp_path) as server:
        id, _ = Visitor(server.url).upload(SMALL, "name=private.csv&ignore=c")
        key = re.search(r"#owner=(\w+)", server.log.read_text())[1]
        plain = f"location / {{ proxy_pass {server.url}; proxy_http_version 1.1; }}"
        with nginx(tmp_path, port, f"server {{ listen 127.0.0.1:{port}; {plain} }}", "/healthz") as proxy:
            stranger = Visitor(proxy.url)
            _, own_token = stranger.upload(SMALL)  # as docs/hosting.md warns
            for token in ("", own_token):
                assert id not in text_of([stranger.page("/"), stranger.get("/api/owned", token=token).json])
                assert len(stranger.rows("columns", f"/d/{id}", token=token)) == 3
                assert stranger.ask("DELETE", f"/api/datasets/{id}", token).status in (401, 403)
            assert id in text_of(stranger.get("/api/owned", token=key).json)


def test_a_browser_uploads_and_shares_through_nginx(behind, tmp_path):
    chromium = running.required(running.chromium_path(), "Install Chromium, or set PCA_CHROMIUM.")
    server, port = behind
    home, markup = f"http://{NAME}:{port}/pca/", "<b>w</b>&amp;"
    content = SMALL.replace(b"\nw,", f"\n{markup},".encode()).replace(b",a,", b",<i>a</i>,")
    file = {"name": "<u>mine</u>.csv", "mimeType": "text/csv", "buffer": content}
    problems, asked = [], []
    expect.set_options(timeout=60_000)

    with (
        nginx(tmp_path, port, documented(port, server.url), "/pca/healthz") as proxy,
        sync_playwright() as driver,
    ):
        browser = driver.chromium.launch(
            executable_path=chromium,
            args=[f"--host-resolver-rules=MAP {NAME} 127.0.0.1", "--no-proxy-server"],
        )

        def opened(url):
            page = browser.new_context().new_page()
            page.set_default_timeout(60_000)
            page.on("console", lambda message: message.type == "error" and problems.append(message.text))
            page.on("pageerror", lambda error: problems.append(str(error)))
            page.on("request", lambda request: asked.append(request.url))
            page.goto(url)
            return page

        def shows_the_table(page):
            expect(page.locator("h1")).to_have_text(file["name"])
            for text in (*titles(reference(SMALL_VALUES)[0]), markup, "<i>a</i>"):
                expect(page.locator("#biplot")).to_contain_text(text)

        page = opened(home)
        page.locator("#drop-zone input").set_input_files(file)
        page.locator("#key").fill(KEY)
        page.locator("#key").press("Enter")
        shows_the_table(page)
        page.goto(home)
        page.locator("#drop-zone input").set_input_files(file)  # this time the key is not asked for
        shows_the_table(page)
        page.locator("#share > button").click()
        expect(page.locator("#share-link")).to_contain_text(f"{home}d/")
        link = page.locator("#share-link").inner_text()
        assert link == page.url
        shows_the_table(opened(link))
        browser.close()
        assert holds(Visitor(f"{proxy.url}/pca").pca(urlsplit(link).path.split("/")[-1]), SMALL_VALUES)
    assert problems == []
    assert [url for url in asked if not url.startswith((home, "blob:", "data:"))] == []
