import pytest
from playwright.sync_api import expect, sync_playwright

from tests import running
from tests.browser.driver import FLAGS, Dashboard

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    path = running.required(
        running.chromium_path(),
        "Install Chromium (Debian: apt install chromium), or set PCA_CHROMIUM to a Chrome.",
    )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with running.dashboard(tmp_path_factory.mktemp("browser")) as server:
        yield server


@pytest.fixture(scope="package")
def spare():
    """Browsers that are still open from earlier tests. Loading Plotly in a new one takes seconds."""
    return []


@pytest.fixture
def visitor(browser, server, spare):
    """Makes browsers that share nothing. None may log an error or ask another host for anything.

    One with `fresh=True` or with options is new, and loads each link anew. Any other may be a spare one.
    """
    made = []

    def visitor(width=1440, height=900, *, fresh=False, **options):
        reusable, size = not (fresh or options), {"width": width, "height": height}
        if reusable and spare:
            made.append(spare.pop())
            made[-1].page.set_viewport_size(size)
        else:
            context = browser.new_context(
                viewport=size, permissions=["clipboard-read", "clipboard-write"], **options
            )
            made.append(Dashboard(context.new_page(), server.url, reusable=reusable))
        return made[-1]

    yield visitor
    errors, requests = (
        [error for one in made for error in one.errors],
        [url for one in made for url in one.requests],
    )
    for one in made:
        if one.reusable:
            spare.append(one.reset())
        else:
            one.page.context.close()
    # Chromium logs the server's refusals too; the tests that cause them check their words.
    assert [error for error in errors if "the server responded with a status of 4" not in error] == []
    assert [url for url in requests if not url.startswith((server.url, "blob:", "data:", "file:"))] == []


@pytest.fixture
def user(visitor):
    return visitor()
