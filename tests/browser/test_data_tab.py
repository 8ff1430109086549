import io

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.tables import SURVEY, measurements

CARRIED = """(text) => {
    const files = new DataTransfer();
    files.items.add(new File([text], "dropped.csv"));
    return files;
}"""


def tick_column(user, name):
    user["#columns-grid"].get_by_role("gridcell", name=name, exact=True).click()


def test_pasted_and_dropped_tables_open_and_are_listed(user):
    user.open().page.evaluate("(text) => navigator.clipboard.writeText(text)", SURVEY.replace(",", "\t"))
    user.page.keyboard.press("ControlOrMeta+V")
    expect(user["#biplot .xtitle"]).to_have_text("PC1 (60.8%)")
    files = user.open().page.evaluate_handle(
        CARRIED,
        SURVEY,
    )
    user["#drop-zone"].dispatch_event("drop", {"dataTransfer": files})
    expect(user["h1"]).to_have_text("dropped.csv")
    expect(user.open()["#earlier a"]).to_have_text(["dropped.csv", "Pasted cells"])


def test_an_unreadable_file_lands_on_the_data_tab_and_is_corrected_there(user):
    user.upload(SURVEY)
    user.press("Data").pick("Separator", "Semicolon")
    expect(user["#message"]).to_be_visible()
    expect(user["#raw-card"]).to_contain_text("P1,6,5,3,4")
    user.pick("Separator", "Comma")
    expect(user["#size"]).to_have_text("16 samples × 4 variables")
    expect(user.upload("name,colour\na,red\nb,green\n")["#message"]).to_contain_text("num")


def test_a_bad_file_leaves_the_open_analysis_as_it_was(user):
    link = user.open("/examples/survey").page.url
    user.choose("#header", b"", "nothing.csv")
    expect(user["#alert"]).to_contain_text("empty")
    assert user.page.url == link


def test_a_swap_and_a_sample_sheet_make_a_new_link_and_leave_the_old(user, visitor):
    table = measurements(6, 9)
    old = user.upload(table.drop(columns="site").set_index("name").T.to_csv()).page.url
    user.press("Data").tick("Samples are in columns")
    expect(user["#size"]).to_have_text("6 samples × 9 variables")
    user.choose("#sample-sheet-card", table[["name", "site"]].iloc[::-1])
    expect(user["#table-grid [row-index='0']"].last).to_contain_text("north")
    expect(user.press("Overview")["#biplot .legendtext"]).to_have_text(["north", "south", "west"])
    expect(visitor().open(old)["#size"]).to_have_text("9 samples × 6 variables")


def test_roles_are_set_by_tick_by_range_and_by_search(user):
    user.upload(measurements(30, 300).assign(cod_weight=np.arange(30) % 2 + 1.5)).press("Data")
    tick_column(user, "m2")
    user.press("Ignored")
    expect(user["#size"]).to_have_text("30 samples × 300 variables")
    user.type("Range", "103-302").press("Leave out")
    expect(user["#size"]).to_have_text("30 samples × 100 variables")
    user.type("Range", "").type("Name contains", "cod").press("Group")
    expect(user["#size"]).to_have_text("30 samples × 99 variables")
    expect(user["#columns-grid [row-index='0']"].last).to_contain_text("group")


def test_a_viewer_sees_no_ignored_column_and_its_owner_can_revoke_and_delete(user, visitor):
    first = user.upload(measurements().rename(columns={"m5": "salary"})).page.url
    tick_column(user.press("Data"), "salary")
    user.press("Ignored")
    expect(user.page.get_by_role("button", name="salary: ignored")).to_be_visible()
    viewer = visitor().open(second := user.page.url)
    expect(viewer["#table-grid"]).to_contain_text("s1")
    assert "salary" not in viewer.page.content() and viewer["#reading-card, #dataset-card"].count() == 0

    user["#columns-card"].get_by_text("Revoke those links").click()
    expect(user["#columns-card .warning"]).to_have_count(0)
    expect(viewer.open(first)["#content"]).to_contain_text("revoked")

    user.type("Name", "Plots 2026")
    expect(user["h1"]).to_have_text("Plots 2026")
    user.press("Delete…")
    expect(user["#drop-zone"]).to_be_visible()
    expect(user["#earlier a"]).to_have_count(0)
    expect(viewer.open(second)["#content"]).to_contain_text("deleted")


def test_the_table_is_paged_from_the_server(user):
    user.upload(measurements(3000, 3)).press("Data")
    expect(user["#table-grid"]).to_contain_text("s1")
    user.scroll_grid("#table-grid", 1e6)
    expect(user["#table-grid"]).to_contain_text("s3000")


def test_very_many_variables_are_searched_for(user):
    user.upload(measurements(10, 400)).menu("Colour by").click()
    user.page.get_by_role("searchbox").fill("m39")
    expect(user.page.locator(".dash-dropdown-content").get_by_role("option")).to_have_count(11)
    user.page.keyboard.press("Enter")
    expect(user["#biplot .cbtitle"]).to_have_text("m39")


def test_a_filtered_sheet_asks_in_the_open_and_either_answer_settles_it(user, visitor):
    with pd.ExcelWriter(file := io.BytesIO(), engine="openpyxl") as book:
        measurements().to_excel(book, index=False)
        book.book.active.column_dimensions["G"].hidden = True
        for row in range(2, 22):
            book.book.active.row_dimensions[row].hidden = True
    user.upload(file.getvalue(), "filtered.xlsx")
    expect(user["#foremost"]).to_contain_text("hidden rows (20) and hidden columns (“m5”)")
    assert user.page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    expect(visitor().open(user.page.url)["#to-know"]).to_contain_text("20 hidden rows")
    expect(user.press("Use only what is visible")["#size"]).to_have_text("40 samples × 4 variables")
    expect(user["#to-know .question"]).to_have_count(0)
    expect(user["#share"]).to_contain_text("Revoke those links")
    user.page.go_back()
    expect(user.settle().press("Keep as read")["#to-know .question"]).to_have_count(0)
    expect(user["#size"]).to_have_text("60 samples × 5 variables")
    expect(user.press("Data").pick("Hidden cells", "Leave out")["#size"]).to_contain_text("40 samples")


def spice_survey():
    scores = np.random.default_rng(0).integers(1, 4, (24, 1)) + np.eye(24, 3, dtype=int)
    return scores, pd.DataFrame(
        np.array(["Bland", "Warm", "Hot", "Fiery"])[scores - 1], columns=["soup", "stew", "<b>pie"]
    )


def test_an_unknown_scale_is_scored_on_the_data_tab(user, visitor):
    scores, answers = spice_survey()
    expect(user.upload(answers)["#foremost"]).to_contain_text("Are they a scale in this order?")
    expect(user.press("Data")["#sidebar"]).to_contain_text("(MCA)")
    for answer, score in {"Bland": "1", "Warm": "2", "Hot": "3,5", "Fiery": ""}.items():
        user.page.get_by_label(answer, exact=True).fill(score)
    expect(user.press("Apply")["#size"]).to_have_text("24 samples × 3 variables")
    expect(user["#sidebar"]).not_to_contain_text("(MCA)")
    first = user["#table-grid [row-index='0']"].last
    expect(first.get_by_role("gridcell")).to_have_text(["1", "", "3.5", "3.5"])
    assert scores[0].tolist() == [4, 3, 3]
    expect(user.press("Reverse")["#table-grid [row-index='0']"].last.get_by_role("gridcell")).to_have_text(
        ["1", "", "1", "1"]
    )
    user.type("Hot", "very")
    expect(user["#alert"]).to_contain_text("“Score” cannot be “very”. It must be a number.")
    user.page.go_back()
    expect(user.settle().page.get_by_label("Hot", exact=True)).to_have_value("3.5")
    assert visitor().open(user.page.url)["#scales-card"].count() == 0


def test_a_long_table_is_pivoted_and_its_columns_can_be_chosen(user):
    long = measurements(6, 4).drop(columns="site").melt("name", var_name="what", value_name="mg")
    expect(user.upload(long)["#size"]).to_have_text("6 samples × 4 variables")
    expect(user.press("Do not pivot it")["#size"]).to_have_text("24 samples × 1 variable")
    expect(user["#to-know .question"]).to_have_count(0)
    user.press("Data").pick("Holds", "A long table").menu("Variables are named by").click()
    for column in "name", "what":  # the first is ticked, and the second is cleared
        user.page.get_by_role("option", name=column, exact=True).click()
    user.page.keyboard.press("Escape")
    expect(user["#size"]).to_have_text("4 samples × 6 variables")
    expect(user.menu("Samples are named by")).to_contain_text("what")


def test_a_separator_and_missing_codes_can_be_typed(user):
    user.upload("name#x#y\na#1#2\nb#-999#5\nc#4#-99\nd#7#1\n").type("Other separator", "##")
    expect(user["#alert"]).to_contain_text("“Separator” cannot be “##”. It must be a single character.")
    user.type("Other separator", "#").type("Also missing", "-999, -99, none")
    expect(user["#reading-card .warning"]).to_contain_text("No cell matches “none”")
    expect(user["#table-grid"]).to_contain_text("7")
    expect(user["#table-grid"]).not_to_contain_text("99")


def test_a_second_dropped_file_is_named_and_a_picture_has_no_reading_options(user):
    files = user.open().page.evaluate_handle(CARRIED, SURVEY)
    files.evaluate("(files) => files.items.add(new File(['id,kind'], 'groups.csv'))")
    user["#drop-zone"].dispatch_event("drop", {"dataTransfer": files})
    expect(user["#alert"]).to_contain_text("but not groups.csv")
    expect(user["h1"]).to_have_text("dropped.csv")
    expect(user.upload(b"\x89PNG\r\n\x1a\n", "photo.png")["#message"]).to_contain_text("picture")
    assert user["#reading-card"].count() == 0


def test_questions_come_one_at_a_time(user):
    ratings = pd.DataFrame(np.arange(72).reshape(24, 3) % 5 + 1, columns=list("abc")).mask(
        np.eye(24, 3) > 0, 9
    )
    user.upload(pd.concat([spice_survey()[1], ratings], axis=1))
    expect(user["#to-know .question"]).to_have_count(2)
    expect(user.press("Keep as read")["#foremost"]).to_contain_text("a code for no answer?")
    expect(user.press("Read it as missing")["#to-know .question"]).to_have_count(0)
    expect(user["#to-know"]).to_contain_text("3 cells marked “9”")


def test_a_long_question_leaves_the_overview_in_the_window(user):
    answers = spice_survey()[1].add_prefix("How spicy did you find, all in all, the dish called ")
    user.upload(answers.assign(age=np.arange(24) ** 2 / 9, height=np.arange(24) % 7 / 2))
    assert user["#foremost p"].bounding_box()["height"] > 30  # two lines
    assert user.page.evaluate("document.documentElement.scrollHeight <= innerHeight")
