"""The Data tab's table as the control: its headings, their menus, and its ticked rows."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import audit
from tests.tables import measurements

__all__ = ["audit"]

PLOTS = """plot,site,mass,seeds,height
oak_1,north,1.5,4,10.5
oak_2,south,2.5,,12.25
elm_1,north,4.5,7,9.5
elm_2,west,3.5,0,14.5
ash_1,south,6.5,,11.5
ash_2,north,5.5,2,8.25
"""
COLUMNS = "#table-grid .ag-center-cols-viewport"


def heading(user, name):
    return user[f'#table-grid .ag-header-cell[col-id="column:{name}"]']


def cells(user, name):
    return user[f'#table-grid .ag-cell[col-id="column:{name}"]']


def open_menu(user, name):
    heading(user, name).get_by_role("button").click()
    menu = user.page.get_by_role("dialog", name=name, exact=True)
    expect(menu).to_be_visible()
    return menu


def choose(user, name, action):
    menu = open_menu(user, name)
    menu.get_by_role("button", name=action).click()
    user.settle()
    return menu


def keep(user, name, *values):
    menu = choose(user, name, "Keep only some rows…")
    user.press("None")
    for value in values:
        menu.get_by_role("checkbox", name=value).check()
    user.press("Keep these rows")


def tick_row(user, number):
    user[f"#table-grid [row-id='{number}'] input[type=checkbox]"].check()


def tick_column(user, name):
    user["#columns-grid"].get_by_role("gridcell", name=name, exact=True).click()


def test_the_first_screen_has_numbers_however_many_columns_of_text_come_first(user):
    words = {
        f"응답자가 속한 지역과 부서의 이름 {j}": ["서울특별시 강남구 역삼동", "부산광역시"] * 6
        for j in range(60)
    }
    user.upload(pd.concat([pd.DataFrame(words), measurements(12, 3)], axis=1)).press("Data")
    for name in "m1", "m2", "m3":
        expect(cells(user, name).first).to_be_in_viewport(ratio=1)
    assert user[".heading .name"].evaluate_all("(all) => all.every((e) => e.scrollHeight <= e.clientHeight)")
    user["#more-columns"].click()
    expect(heading(user, "m1")).not_to_be_in_viewport()


def test_a_viewer_gets_summaries_without_controls_or_ignored_columns(user, visitor):
    choose(user.upload(PLOTS).press("Data"), "height", "Ignored")
    expect(user["#size"]).to_have_text("6 samples × 2 variables")
    expect(heading(user, "height")).to_contain_text("8.25 to 14.5")
    expect(user["#table-card"]).to_contain_text("Revoke those links")
    viewer = visitor().open(user.page.url)
    expect(heading(viewer, "seeds")).to_have_text("seedsvariable0 to 72 missing")
    expect(heading(viewer, "site").locator(".level")).to_have_text(["north3", "south2"])
    expect(viewer["#table-census"]).to_have_text("6 rows, with 2 variables, 1 label and 1 group.")
    assert viewer["#table-grid"].locator("button:visible, input:visible").count() == 0
    sent = viewer.page.evaluate("JSON.stringify(pca.dash.componentOf('content'))")
    assert "column:height" not in sent and "14.5" not in sent


def test_a_menu_offers_only_what_applies_to_its_column(user):
    user.upload(PLOTS).press("Data")
    offers = {
        "plot": ["Split it at a character…"],
        "site": ["Keep only some rows…", "Score its answers"],
        "mass": [],
        "seeds": ["Treat its gaps as zeros"],
    }
    for name, wanted in offers.items():
        menu = open_menu(user, name)
        expect(menu.locator(".choices + .choices button")).to_have_text(wanted)
        expect(menu.get_by_role("button", name="Variable")).to_be_enabled(enabled=name in ("mass", "seeds"))
        user.page.keyboard.press("Escape")


def test_rows_are_kept_by_their_values_and_the_filter_can_be_widened_and_lifted(user):
    keep(user.upload(PLOTS).press("Data"), "site", "north")
    expect(cells(user, "mass")).to_have_text(["1.5", "4.5", "5.5"])
    menu = choose(user, "site", "Keep only some rows…")
    expect(menu.locator("label:has(:checked)")).to_have_text(["north 3"])
    menu.get_by_role("checkbox", name="west").check()
    expect(cells(user.press("Keep these rows"), "mass")).to_have_text(["1.5", "4.5", "3.5", "5.5"])
    choose(user, "site", "Keep only some rows…")
    expect(user.press("None").page.get_by_role("button", name="Keep these rows")).to_be_disabled()
    expect(user.press("All").press("Keep these rows")["#size"]).to_have_text("6 samples × 3 variables")


def test_a_second_filter_leaves_the_first_in_force(user):
    user.upload(measurements(12, 3).assign(arm=["a", "b"] * 6)).press("Data")
    keep(user, "site", "north", "south")
    keep(user, "arm", "b")
    expect(cells(user, "name")).to_have_text(["s2", "s4", "s8", "s10"])


def test_gaps_become_zeros_and_missing_again(user):
    choose(user.upload(PLOTS).press("Data"), "seeds", "Treat its gaps as zeros")
    expect(cells(user, "seeds")).to_have_text(["4", "0", "7", "0", "0", "2"])
    expect(heading(user, "seeds")).to_contain_text("0 missing")
    choose(user, "seeds", "Treat its gaps as missing again")
    expect(cells(user, "seeds")).to_have_text(["4", "", "7", "0", "", "2"])


def test_a_column_is_split_at_the_proposed_character_and_joined_again(user):
    menu = choose(user.upload(PLOTS).press("Data"), "plot", "Split it at a character…")
    expect(menu).to_contain_text("“oak_1” becomes “oak”, “1”.")
    expect(cells(user.press("Split"), "plot 1")).to_have_text(["oak", "oak", "elm", "elm", "ash", "ash"])
    expect(cells(user, "plot 2")).to_have_text(["1", "2"] * 3)
    choose(user, "plot", "Undo its split")
    expect(heading(user, "plot 1")).to_have_count(0)


def test_one_column_is_scored_from_its_heading(user):
    table = measurements(6, 2).assign(visits=["3-5", "0", "1-2", "0", "3-5", "1-2"])
    choose(user.upload(table).press("Data"), "visits", "Score its answers")
    expect(user["#size"]).to_have_text("6 samples × 3 variables")
    expect(cells(user, "visits").first).not_to_have_text("3-5")
    scores = pd.Series(cells(user, "visits").all_inner_texts()).astype(float)
    assert scores.rank(method="dense").tolist() == [3, 1, 2, 1, 3, 2]
    choose(user, "visits", "Show its scores")
    expect(user["#scales-card"]).to_be_focused()


def test_many_columns_are_scored_or_get_zeros_at_once(user):
    table = measurements(6, 2).assign(q1=["A1", "A3", "A2"] * 2, q2=["A2", "A1", "A3"] * 2)
    table.loc[0, ["m1", "m2"]] = np.nan
    user.upload(table).press("Data").type("Name contains", "q").press("Score these columns")
    expect(cells(user, "q1")).to_have_text(["1", "3", "2"] * 2)
    expect(cells(user, "q2")).to_have_text(["2", "1", "3"] * 2)
    tick_column(user.press("Show all columns"), "m2")
    expect(cells(user.press("Gaps are zeros"), "m2").first).to_have_text("0")
    expect(cells(user, "m1").first).to_have_text("")
    tick_column(user, "m2")
    expect(cells(user.press("Gaps are missing"), "m2").first).to_have_text("")


def test_ticked_rows_are_dropped_twice_over(user):
    user.upload(PLOTS).press("Data").press("Drop the ticked rows")
    expect(user["#alert"]).to_contain_text("Tick some rows first.")
    tick_row(user, 2)
    tick_row(user, 3)
    expect(user["#ticked-rows"]).to_have_text("2 ticked")
    expect(cells(user.press("Drop the ticked rows"), "mass")).to_have_text(["1.5", "3.5", "6.5", "5.5"])
    expect(user["#ticked-rows"]).to_be_empty()
    tick_row(user, 2)
    expect(cells(user.press("Drop the ticked rows"), "mass")).to_have_text(["1.5", "6.5", "5.5"])
    user.page.go_back()
    expect(cells(user.settle(), "mass")).to_have_text(["1.5", "3.5", "6.5", "5.5"])


def test_a_tick_outlasts_scrolling_through_thousands_of_rows(user):
    tick_row(user.upload(measurements(3000, 2)).press("Data"), 1)
    for row in range(100, 3001, 100):
        user.scroll_grid("#table-grid", 28 * (row - 10))
        expect(user[f"#table-grid [row-id='{row}']"].last).to_contain_text(f"s{row}")
    tick_row(user, 2999)
    expect(user.press("Drop the ticked rows")["#size"]).to_have_text("2,998 samples × 2 variables")
    expect(user["#table-grid [row-id='2997']"].last).to_contain_text("s2998")
    expect(user["#table-grid [row-id='2998']"].last).to_contain_text("s3000")


def test_the_keyboard_changes_a_role_and_stays_where_it_was(user):
    user.upload(measurements(400, 30)).press("Data")
    expect(cells(user, "m1").first).not_to_be_empty()
    user[COLUMNS].evaluate("(columns) => columns.scrollTo(1500, 0)")
    user.scroll_grid("#table-grid", 28 * 250)
    heading(user, "m16").locator(".name").click()
    before = heading(user, "m17").bounding_box()
    for key in "ArrowRight", "Enter":
        user.page.keyboard.press(key)
    expect(user["#column-menu [aria-pressed=true]"]).to_be_focused()
    for key in "ArrowUp", "Enter":
        user.page.keyboard.press(key)
    expect(user.settle()["#size"]).to_have_text("400 samples × 29 variables")
    expect(heading(user, "m17")).to_contain_text("ignored")
    expect(heading(user, "m17")).to_be_focused()
    assert heading(user, "m17").bounding_box()["x"] == pytest.approx(before["x"], abs=20)
    expect(user["#table-grid [row-id='251']"].last).to_be_in_viewport()
    user.page.keyboard.press("Enter")
    expect(user["#column-menu [aria-pressed=true]"]).to_contain_text("Ignored")
    user.page.keyboard.press("Escape")
    expect(heading(user, "m17")).to_be_focused()
    user.page.keyboard.press("Tab")
    expect(user.page.get_by_role("button", name="Drop the ticked rows")).to_be_focused()


def test_a_failed_request_leaves_the_role_and_the_ticks_as_they_were(user):
    tick_row(user.upload(PLOTS).press("Data"), 1)
    user.page.route("**/readings*", lambda route: route.abort())
    choose(user, "mass", "Group")
    expect(user["#alert"]).to_contain_text("cannot be reached")
    expect(heading(user, "mass")).to_be_focused()
    expect(open_menu(user, "mass").locator("[aria-pressed=true]")).to_contain_text("Variable")
    user.page.keyboard.press("Escape")
    user.page.unroute_all()
    user.errors.clear()
    expect(user.press("Drop the ticked rows")["#size"]).to_have_text("5 samples × 3 variables")


def test_events_that_come_after_their_grid_has_gone_do_nothing(user):
    expect(cells(user.upload(PLOTS).press("Data"), "mass").first).to_have_text("1.5")
    api = user.page.evaluate_handle("dash_ag_grid.getApiAsync(JSON.parse($('#table-grid > [id]').id))")
    before = user.press("Overview").view
    deliver_late = """(api) => Object.entries(dashAgGridFunctions).map(([name, listener]) => {
        listener({ api, source: "uiColumnSorted" });
        return name;
    })"""
    assert api.evaluate("(api) => api.isDestroyed()")
    assert {"tableDrawn", "gridSorted"} <= set(api.evaluate(deliver_late))
    assert user.settle().view == before


def test_a_file_without_numbers_is_split_from_its_heading(user, visitor):
    user.upload("name,pressure\nAda,120/80\nBo,135/85\nCy,118/76\nDi,142/95\n")
    expect(user["#message"]).to_be_visible()
    assert "120/80" not in visitor().open(user.page.url).page.content()
    choose(user, "pressure", "Split it at a character…")
    expect(user.press("Split")["#size"]).to_have_text("4 samples × 2 variables")
    expect(cells(user, "pressure 2")).to_have_text(["80", "85", "76", "95"])


def test_a_file_without_numbers_is_scored_from_its_heading(user):
    user.upload("name,level\nAda,A2\nBo,A1\nCy,A3\nDi,A1\n")
    expect(user["#message"]).to_be_visible()
    choose(user, "level", "Score its answers")
    expect(cells(user, "level")).to_have_text(["2", "1", "3", "1"])


def test_a_file_without_variables_gets_one_from_a_heading(user):
    user.upload("name,id\nAda,1\nBo,2\nCy,3\nDi,4\n")
    expect(user["#message"]).to_be_visible()
    choose(user, "id", "Variable")
    expect(user["#size"]).to_have_text("4 samples × 1 variable")


def test_a_file_of_constants_varies_once_its_gaps_are_zeros(user):
    user.upload("name,dose,depth\nAda,2.5,7.5\nBo,,7.5\nCy,2.5,7.5\nDi,2.5,7.5\n")
    expect(user["#message"]).to_contain_text("constant")
    choose(user, "dose", "Treat its gaps as zeros")
    expect(cells(user, "dose")).to_have_text(["2.5", "0", "2.5", "2.5"])
    expect(user["#message"]).to_have_count(0)


def test_a_filter_that_leaves_too_few_rows_is_refused_and_not_shown_as_in_force(user):
    keep(user.upload(PLOTS).press("Data"), "site", "west")
    expect(user["#alert"]).to_contain_text("row")
    expect(cells(user, "mass")).to_have_count(6)
    expect(choose(user, "site", "Keep only some rows…").locator(":checked")).to_have_count(3)


def test_a_refused_files_filter_can_be_widened(user):
    user.upload("site,pressure\nnorth,120/80\nnorth,135/85\nwest,118/76\nsouth,142/95\n")
    keep(user, "site", "west")
    keep(user, "site", "west", "north")
    choose(user, "pressure", "Split it at a character…")
    expect(cells(user.press("Split"), "pressure 1")).to_have_text(["120", "135", "118"])


@pytest.mark.parametrize("size", [(1440, 900), (390, 844)], ids=["desktop", "phone"])
def test_the_menus_fit_the_window_and_pass_axe(visitor, audit, size):
    user = visitor(*size).upload(PLOTS).press("Data")
    for name, action in ("plot", "Split it at a character…"), ("site", "Keep only some rows…"):
        menu = open_menu(user, name)
        audit(user, name)
        audit(user.press(action), action)
        expect(menu).to_be_in_viewport(ratio=0.99)
        user.press("Cancel")
    expect(heading(user.upload("name,pressure\nAda,120/80\nBo,135/85\n"), "name")).to_be_visible()
    audit(user, "A refused file")
    assert not audit.violations, str(audit)
