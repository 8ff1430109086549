"""Where the menus and other popovers open, and what closes them."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import MISPLACED, POPOVERS
from tests.browser.webdriver import eventually
from tests.tables import measurements

OPEN = ".panel:popover-open"


def table():
    """With a note on its missing value, and a check on its repeated column."""
    table = measurements(24, 4).assign(copy=lambda table: table.m1)
    table.loc[3, "m2"] = None
    return table


def expect_in_place(user):
    def misplaced():
        return user.page.evaluate(MISPLACED)

    eventually(lambda: not misplaced(), misplaced)


@pytest.mark.parametrize("size", [(1440, 900), (390, 844)], ids=["desktop", "phone"])
def test_each_opens_under_its_button_and_closes_on_escape(visitor, size):
    user = visitor(*size).upload(table())
    for popover in POPOVERS:
        button = user[f"{popover} > button"].last
        button.press("Enter")
        expect_in_place(user)
        user.page.keyboard.press("Escape")
        expect(user[OPEN]).to_have_count(0)
        expect(button).to_be_focused()


def test_a_panel_follows_its_button_as_the_page_scrolls_and_the_window_narrows(user):
    user.upload(table())["#scree-card .guide > button"].click()
    user.page.set_viewport_size({"width": 390, "height": 844})
    expect_in_place(user)
    user.page.evaluate("scrollTo(0, 700)")
    assert user.page.evaluate("scrollY") == 700
    expect_in_place(user)


@pytest.mark.parametrize("popover", ["#export", "#interpretation"])
def test_a_click_elsewhere_closes_it_and_so_does_a_key_on_another_button(user, popover):
    button = user.upload(table())[f"{popover} > button"]
    for close in (
        user["h1"].click,
        button.click,
        lambda: user["#scale input"].press("Space"),
    ):
        button.click()
        expect(user[OPEN]).to_have_count(1)
        close()
        expect(user.settle()[OPEN]).to_have_count(0)
    button.click()
    user["#open > button"].click()
    expect(user[OPEN]).to_have_id("open-panel")
    user.page.keyboard.press("Escape")


def test_the_interpretation_stays_open_through_a_redraw_for_another_k(user):
    link = user.upload(table()).page.url.split("?")[0]
    user.open(f"{link}?k=2&rotation=varimax")["#interpretation > button"].click()
    user["#k input[type=number]"].click()
    user["#k [role=slider]"].press("ArrowRight")
    expect(user.wait_for_setting("k=3")[OPEN]).to_contain_text("RC3")
    expect_in_place(user)
    user.page.keyboard.press("Escape")


def test_a_dropdown_and_a_file_chooser_open_from_within_a_panel(user):
    user.upload(table())["#export > button"].press("Enter")
    user.page.keyboard.press("Tab")
    expect(user["#export-panel button"].first).to_be_focused()
    user.pick("Numbers in CSV", "1,5, between semicolons")
    expect(user[OPEN]).to_contain_text("1,5, between semicolons")

    user["#open > button"].click()
    with user.page.expect_file_chooser() as chooser:
        user["#open [name=dataset]"].click()
    content = measurements().to_csv(index=False).encode()
    chooser.value.set_files({"name": "second.csv", "mimeType": "text/csv", "buffer": content})
    expect(user["h1"]).to_have_text("second.csv")
    expect(user.settle()[OPEN]).to_have_count(0)


def test_a_message_lies_above_an_open_panel(visitor):
    user = visitor(390, 300).upload(table())
    user["#export > button"].click()
    user.page.evaluate("pca.alert('A message that is long enough to reach up into the panel. '.repeat(3))")
    panel, close = user[OPEN].bounding_box(), user["#alert > button"].bounding_box()
    assert close["y"] + close["height"] / 2 < panel["y"] + panel["height"]
    user["#alert > button"].click(timeout=5000)
    expect(user["#alert"]).to_be_hidden()
