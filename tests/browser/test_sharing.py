"""The links that the page hands out: their length, and what they say of ignored columns."""

import re

import pytest
from playwright.sync_api import expect

from tests import running
from tests.browser.driver import Dashboard
from tests.tables import measurements

HEADING = "あなたが現在お住まいの都道府県を一つだけお選びください"
PREFECTURES = [f"第{number}番の都道府県" for number in range(1, 48)]


def shared_link(user):
    user["#share > button"].click()
    expect(user["#share-status"]).to_have_text("Link copied.")
    link = user["#share-link"].inner_text()
    user.page.keyboard.press("Escape")
    return link


def ignore(user, column):
    return user.press("Data").type("Name contains", column).press("Ignored")


@pytest.fixture
def hosted(browser, tmp_path):
    with running.hosted(tmp_path, "--workers", 1, PCA_OPEN_UPLOADS=1) as server:
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
        yield Dashboard(context.new_page(), server.url)
        context.close()


def test_a_link_with_many_long_levels_opens_under_gunicorn(hosted):
    user = hosted.upload(measurements(188, groups=PREFECTURES).rename(columns={"site": HEADING}))
    user["#biplot .legendtoggle"].first.click()
    expect(user.wait_for_setting("hide").press("Only these")["#size"]).to_contain_text("184 samples")
    link = shared_link(user)
    assert link == user.page.url and len(link) < 1000

    expect(user.open(link)["#size"]).to_contain_text("184 samples")
    assert len(user.tick("Scale").page.url) < 1000 and user.view["scale"] == "0"
    user["#export > button"].click()
    scores = user.download(user.page.get_by_role("button", name="Scores", exact=True))
    assert len(scores.path().read_text("utf-8").splitlines()) == 185
    user.page.keyboard.press("Escape")
    expect(ignore(user, "m5")["#size"]).to_have_text("184 samples × 4 variables")
    expect(user.press("Undo")["#size"]).to_contain_text("188 samples")
    user.page.go_back()
    expect(user.settle()["#size"]).to_contain_text("184 samples")
    assert user.errors == []


def test_the_link_forgets_a_column_once_it_is_ignored(user):
    user.upload(measurements(groups=("lupus", "gout")).rename(columns={"site": "Diagnosis"}))
    user["#biplot .legendtoggle"].first.click()
    user.wait_for_setting("hide").tick("Plot options").press("Move lupus up").tick("Plot options")
    assert not re.search("lupus|gout|Diagnosis", ignore(user, "Diagnosis").page.url)
    expect(user.type("Name contains", "Diagnosis")["#columns-grid"]).to_contain_text("ignored")
    assert "Diagnosis" not in shared_link(user)


def test_an_older_finding_does_not_bring_back_the_reading_that_shows_a_column(user):
    user.upload(measurements(), "staff.csv")["#findings > button"].click()
    user.press("Save this view as a finding…").page.get_by_label("Title", exact=True).fill("Older")
    user.press("Save finding")
    private = ignore(user, "site").page.url.split("?")[0]
    user.open().page.get_by_role("link", name="Older").click()
    user.settle()["#share > button"].click()
    expect(user["#hidden-elsewhere"]).to_contain_text("a column that you ignored")
    user.open().page.get_by_role("link", name="staff.csv").click()
    assert user.settle().page.url.startswith(private) and not user["#hidden-elsewhere"].count()


def project(user, table, name):
    user.press("Samples").choose("#content", table, name)
    return user.wait_for_setting("rows").view["rows"]


def test_the_owner_link_brings_the_owners_new_rows_and_not_a_viewers(user, visitor):
    first = user.upload(measurements()).page.url
    project(user, measurements(9, seed=1), "mine.csv")
    project(visitor().open(first), measurements(9, seed=2), "theirs.csv")
    user.press("Data").press("Copy owner link")
    elsewhere = visitor(fresh=True).open(user["#owner-link"].inner_text()).open()
    assert sorted(elsewhere["#earlier a"].all_inner_texts()) == ["mine.csv", "table.csv"]


def test_revoking_keeps_the_new_rows_of_the_current_link(user):
    project(user.upload(measurements()), measurements(9, seed=1), "later.csv")
    ignore(user, "site")["#columns-card"].get_by_text("Revoke those links").click()
    expect(user["#columns-card .warning"]).to_have_count(0)
    user.page.reload()
    assert "rows" in user.settle().view and user["#alert"].is_hidden()
    user.open().page.get_by_role("link", name="later.csv").click()
    expect(user.settle()["#dataset-card"]).to_be_visible()
