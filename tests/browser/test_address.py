"""The screen and the address never disagree."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import EVERYTHING
from tests.tables import SURVEY, measurements

FAILURES = {
    "no network": (lambda route: route.abort(), "cannot be reached"),
    "a proxy's 502": (lambda route: route.fulfill(status=502, body="Bad Gateway"), "cannot be reached"),
    "a newer server": (lambda route: route.fulfill(status=400, json={"error": "Unknown"}), "Reload"),
}


def break_requests(user, fail):
    user.page.route("**/*", lambda route: fail(route) if route.request.method == "POST" else route.fallback())


def repair_requests(user):
    """And pass over what the browser logged of the failures."""
    user.page.unroute_all()
    expected = ("Failed to load", "Callback", "body stream already read")  # the last is Dash's, after a 400
    user.errors[:] = [text for text in user.errors if not any(words in text for words in expected)]


def test_a_k_typed_past_the_rank_is_the_rank_everywhere(user):
    user.open("/examples/survey")["#k input[type=number]"].fill("5")
    expect(user["#summary"]).to_contain_text("Four components keep 100.0%")
    expect(user["#k input[type=number]"]).to_have_value("4")
    expect(user["#cumulative .textpoint"]).to_have_text("100.0%")
    assert user.view["k"] == "4"
    for text in ("9", ""):
        user["#k input[type=number]"].fill(text)
        user["#summary"].click()
        expect(user["#k input[type=number]"]).to_have_value("4")
        assert user.settle().view["k"] == "4"


@pytest.mark.parametrize("failure", FAILURES)
def test_a_change_whose_request_fails_is_undone_and_works_later(user, failure):
    user.open("/examples/survey")["#k [role=slider]"].press("ArrowRight")
    link = user.wait_for_setting("k=3").page.url
    fail, advice = FAILURES[failure]
    break_requests(user, fail)
    user.tick("Scale")
    expect(user["#alert"]).to_contain_text(advice)
    expect(user["#scale input"]).to_be_checked()
    expect(user["#progress"]).to_be_hidden()
    expect(user["#summary"]).to_contain_text("Three components keep 96.4%")
    expect(user["#k [role=slider]"]).to_have_attribute("aria-valuenow", "3")
    assert user.page.url == link
    repair_requests(user)
    expect(user.tick("Scale")["#biplot .xtitle"]).to_have_text("PC1 (67.0%)")  # R's prcomp
    expect(user["#alert"]).to_be_hidden()


def test_a_reading_or_a_selection_whose_request_fails_is_undone(user):
    user.upload(measurements(12)).press("Data")
    expect(user["#columns-grid"]).to_contain_text("m1")
    expect(user["#table-grid"]).to_contain_text("s1")
    break_requests(user, lambda route: route.abort())
    expect(user.pick("Header rows", "0")["#alert"]).to_contain_text("cannot be reached")
    expect(user.menu("Header rows")).to_have_text("1")
    user.type("Range", "3")
    expect(user.page.get_by_label("Range")).to_have_value("")
    user["#columns-grid"].get_by_role("gridcell", name="m1", exact=True).click()
    expect(user.press("Leave out")["#alert"]).to_contain_text("cannot be reached")
    repair_requests(user)
    expect(user.press("Leave out")["#size"]).to_have_text("12 samples × 4 variables")


def test_a_click_on_a_tab_that_ends_the_typing_counts_with_it(user):
    user.upload(SURVEY.replace("P1,6", "P1,99")).press("Data").page.get_by_label("Also missing").fill("99")
    user.press("Variables")
    expect(user["#to-know"]).to_contain_text("read as missing")
    expect(user["#variables-tab"]).to_be_visible()
    assert user.view["tab"] == "variables"


def test_back_and_forward_take_a_move_of_the_slider_as_one_step(user):
    user.open("/examples/survey").tick("Scale").drag(
        "#k .dash-slider-root", (0.5, 0.5), (0.75, 0.5), (1, 0.5)
    )
    user.wait_for_setting("k=4").page.go_back()
    expect(user["#summary"]).to_contain_text("Two components")
    expect(user["#cumulative .textpoint"]).not_to_have_text("100.0%")
    assert (user.view["k"], user.view["scale"]) == ("2", "0")
    user.page.go_forward()
    expect(user["#k [role=slider]"]).to_have_attribute("aria-valuenow", "4")


def test_a_group_hidden_in_the_legend_is_in_the_link_and_out_of_the_lasso(user, visitor):
    user.upload(measurements()).press("Samples")["#scores .legendtoggle"].nth(1).click()
    user.wait_for_setting("hide=south").drag("#scores .nsewdrag", *EVERYTHING)
    expect(user["#selection-count"]).to_have_text("40 selected")
    colleague = visitor().open(user.settle().page.url)
    expect(colleague["#t2-q .point"]).to_have_count(40)
    expect(colleague["#scores-card .caption"]).to_contain_text("Hidden: south.")
    colleague["#t2-q .legendtoggle"].nth(1).click()
    expect(colleague["#scores .point"]).to_have_count(60)
    assert "hide" not in colleague.view and "hide" not in user.pick("Colour by", "m1").view


def test_the_map_and_the_pca_are_flipped_apart(user):
    def first_x(chart):
        return user.figure(chart, "calcdata[0][0].x")

    user.open("/examples/survey")["#more-plot summary"].click()
    score, coordinate = first_x("biplot"), user.press("Distances") and first_x("map")
    assert user.tick("Flip MDS1") and first_x("map") == pytest.approx(-coordinate)
    assert user.press("Overview") and first_x("biplot") == pytest.approx(score)
    user.open("/examples/survey").tick("Flip PC1")
    assert first_x("biplot") == pytest.approx(-score)
    assert user.press("Distances") and first_x("map") == pytest.approx(coordinate)


def test_taking_the_other_axiss_component_swaps_the_axes(user):
    user.open("/examples/survey").pick("x", "PC2")
    expect(user["#biplot .ytitle"]).to_have_text("PC1 (60.8%)")
    expect(user.menu("y")).to_have_text("PC1")


def test_what_another_sheet_lacks_is_said_and_the_rest_is_kept(user):
    with pd.ExcelWriter(file := io.BytesIO(), engine="openpyxl") as book:
        measurements(12).to_excel(book, sheet_name="May", index=False)
        measurements(9).drop(columns="m1").to_excel(book, sheet_name="June", index=False)
    link = user.upload(file.getvalue(), "months.xlsx").page.url
    user.open(f"{link}&tab=data&without_variables=1,3").pick("Sheet", "June")
    expect(user["#alert"]).to_contain_text("no longer left out: m1.")
    expect(user["#size"]).to_have_text("9 samples × 3 variables")


def test_the_start_page_reopens_what_was_last_seen_and_tells_refused_files_apart(user):
    user.upload("name,colour\na,red\nb,green\n", "words.csv")
    user.upload(SURVEY, "survey.csv").tick("Scale").press("Data").pick("Separator", "Semicolon").open()
    survey, words = user["#earlier li"].all()
    expect(words).to_contain_text("Could not be read")
    expect(survey).not_to_contain_text("Could not be read")
    user.press("Remove words.csv").page.reload()
    expect(user["#earlier > ul a"]).to_have_text(["survey.csv"])
    expect(user["#removed a"]).to_have_text(["words.csv"])
    user["#earlier > ul a"].click()
    expect(user.settle().press("Overview")["#biplot .xtitle"]).to_have_text("PC1 (67.0%)")
