import json

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driver import EVERYTHING
from tests.tables import lapack_pca, measurements, numbers_of


def title_of(x):
    eigenvalues = lapack_pca(x)[0]
    return f"PC1 ({eigenvalues[0] / eigenvalues.sum():.1%})"


def test_lasso_leave_out_show_projected_and_undo(user, visitor):
    x = numbers_of(measurements())
    user.upload(measurements().assign(date=np.datetime64("2024-01-01") + np.arange(60))).press("Samples")
    user.drag("#scores .nsewdrag", (0.6, 0.02), *EVERYTHING[1:3], (0.6, 0.98), (0.6, 0.05))
    low, high = user.wait_for_setting("selected").figure("scores", "layout.xaxis.range")
    chosen = lapack_pca(x)[2][:, 0] > low + 0.6 * (high - low)
    expect(user["#selection-count"]).to_have_text(f"{chosen.sum()} selected")
    faded = "calcdata.flat().filter((point) => point.mo < 1).length"
    assert user.figure("t2-q", faded) == user.figure("order-q", faded) == (~chosen).sum()

    user.press("Leave out and refit").tick("Show those left out")
    colleague = visitor().open(user.page.url)
    expect(colleague["#scores .xtitle"]).to_have_text(title_of(x[~chosen]))
    expect(colleague["#scores .legendtext"].last).to_have_text("Left out")
    expect(user.press("Undo")["#scores .xtitle"]).to_have_text(title_of(x))


def test_a_search_selects_and_the_table_shows_it(user):
    user.upload(measurements()).press("Samples").type("Select by name", "S7")
    expect(user["#profile-card h2"]).to_have_text("Profile of s7")
    expect(user.press("Data")["#table-grid .selected-row"].get_by_text("s7")).to_be_visible()


def test_a_click_shows_what_makes_a_sample_odd(user):
    table = measurements(200, 8)
    table.loc[0, "m4"] += 12
    user.upload(table).press("Samples")
    expect(user["#samples-grid [row-index='0']"].last).to_contain_text("s1")
    user.click_on(user["#t2-q .point"].first)
    expect(user["#profile-card h2"]).to_have_text("Profile of s1")
    expect(user["#contributions .ytick"].first).to_have_text("m4")


@pytest.mark.parametrize("chart", ["order-t2", "t2-q"])
def test_a_lasso_works_on_dates_and_on_a_log_scale(user, chart):
    table = measurements(400).assign(date=np.datetime64("2024-01-01") + np.arange(400))
    table.loc[200, "m4"] += 25
    user.upload(table).press("Samples")
    assert (user.figure("order-t2", "layout.xaxis.type"), user.figure("t2-q", "layout.yaxis.type")) == (
        "date",
        "log",
    )
    user.drag(f"#{chart} .nsewdrag", *EVERYTHING)
    assert int(user["#selection-count"].text_content().split()[0]) > 350


def test_new_rows_are_projected_and_a_file_that_lacks_columns_is_refused(user, visitor):
    new = measurements(10, seed=3)
    new.loc[0, "m1"] += 40
    title = user.upload(measurements()).press("Samples")["#scores .xtitle"].text_content()
    user.choose("#sample-tools", new.drop(columns="m2"))
    expect(user["#alert"]).to_contain_text("lack 1 variable of the fit: m2")
    user.choose("#sample-tools", new, "later.csv")
    expect(user["#new-rows-grid [row-index='0']"].last).to_contain_text("s1")
    colleague = visitor().open(user.press("Overview").page.url)
    expect(colleague["#biplot .legendtext"].last).to_have_text("New rows: later.csv")
    expect(colleague["#biplot .xtitle"]).to_have_text(title)


def test_correcting_the_second_file_corrects_the_projection_and_keeps_the_view(user):
    new = measurements(10, seed=3)
    new.loc[0, "m1"] = 90  # a code that the reader cannot tell from a measurement
    user.upload(measurements()).tick("Scale").press("Samples").choose("#sample-tools", new, "later.csv")
    spoiled = user.wait_for_setting("rows").page.url
    expect(user["#new-rows-grid [row-index='0']"].last).to_contain_text("s1")
    user["#new-rows-card a"].click()
    user.settle().type("Also missing", "90")
    expect(user["#to-know"]).to_contain_text("read as missing")
    user.page.reload()
    user.settle().press("Project them as read here")
    expect(user["#new-rows-card"]).to_contain_text("Filled 1 missing cell")
    corrected = user.view
    assert (corrected["scale"], corrected["tab"]) == ("0", "samples")

    user.open(spoiled).page.get_by_role("link", name="Project the corrected rows").click()
    assert user.wait_for_setting(f"rows={corrected['rows']}").view == corrected
    user.press("Data").press("Delete…")
    expect(user["#drop-zone"]).to_be_visible()
    expect(user["#earlier a"]).to_have_count(0)


def test_a_grid_that_is_told_to_wait_asks_again(user):
    def answer_busy_once(route):
        sent = route.request.post_data_json
        if "getRowsResponse" not in sent["output"] or refused:
            return route.fallback()
        refused.append(grid := sent["outputs"]["id"])
        status = {"grid": grid, "request": sent["inputs"][0]["value"], "pending": {"doing": "Waiting"}}
        store = json.dumps({**grid, "type": "grid-status"}, sort_keys=True, separators=(",", ":"))
        return route.fulfill(json={"multi": True, "response": {}, "sideUpdate": {store: {"data": status}}})

    refused = []
    user.upload(measurements()).page.route("**/_dash-update-component*", answer_busy_once)
    expect(user.press("Variables")["#variables-grid"]).to_contain_text("m3")
    expect(user["#progress"]).to_be_hidden()
    assert refused


def test_an_empty_grid_fills_again_when_the_page_is_redrawn_as_its_rows_come(visitor):
    def search(text):
        with user.page.expect_response(lambda answer: "getRowsResponse" in (answer.request.post_data or "")):
            user.page.get_by_label("Filter the table").fill(text)

    user = visitor(fresh=True).upload(measurements()).press("Samples")
    expect(line(user, 0)).to_contain_text("s")
    search("nowhere")
    expect(user["#ranking-grid .ag-row"]).to_have_count(0)
    # On a busy machine, a page can arrive before a timer of the grid's library has run.
    user.page.evaluate("""() => {
        const punctual = setTimeout;
        const lateness = (run) => (String(run).includes("successCallback") ? 3000 : 0);
        window.setTimeout = (run, delay, ...rest) => punctual(run, (delay ?? 0) + lateness(run), ...rest);
    }""")
    search("south")
    user.page.evaluate("pca.redraw()")
    expect(line(user, 0)).to_contain_text("south")


def test_a_grid_goes_on_after_a_request_for_rows_has_failed(user):
    def fail_once(route):
        if "getRowsResponse" not in route.request.post_data_json["output"] or failed:
            return route.fallback()
        failed.append(route)
        return route.fulfill(status=507)

    failed = []
    expect(line(user.upload(measurements(900)).press("Samples"), 0)).to_contain_text("s")
    user.page.route("**/_dash-update-component*", fail_once)
    user.scroll_grid("#ranking-grid", 28 * 350)
    expect(user["#alert"]).to_be_visible()
    user.scroll_grid("#ranking-grid", 28 * 750)
    expect(line(user, 752)).to_contain_text("s")
    user.scroll_grid("#ranking-grid", 28 * 350)
    expect(line(user, 352)).to_contain_text("s")
    user.errors.clear()  # Dash logs the failure


def line(user, index, grid="ranking"):
    return user[f"#{grid}-grid .ag-center-cols-container [row-index='{index}']"]


def test_the_ranking_is_sorted_and_searched_and_its_link_keeps_both(user, visitor):
    table = measurements()
    scores = lapack_pca(numbers_of(table))[2]
    user.upload(table).press("Samples")
    expect(line(user, 0).locator(".ag-cell").nth(1)).to_have_text(table.name[scores[:, 0].argmax()])
    user.pick("Rank by", "PC2")
    expect(line(user, 0).locator(".ag-cell").nth(1)).to_have_text(table.name[scores[:, 1].argmax()])
    user["#ranking-grid"].get_by_role("columnheader", name="Sample").click()
    user.wait_for_setting("sort=sample").page.get_by_label("Filter the table").fill("nowhere")
    expect(user["#ranking-grid .ag-row"]).to_have_count(0)
    user.wait_for_setting("find=nowhere").page.get_by_label("Filter the table").fill("south")
    user.wait_for_setting("find=south")
    rank = (scores[:, 1] >= scores[1, 1]).sum()
    expected = [str(rank), "s2", *(f"{score:.2f}".replace("-", "−") for score in scores[1]), "south"]
    for one in (user, visitor().open(user.page.url)):
        expect(line(one, 0).locator(".ag-cell")).to_have_text(expected)
    user.page.go_back()
    expect(user["#ranking-grid .ag-row"]).to_have_count(0)
    user.settle().page.go_back()
    expect(line(user, 0).locator(".ag-cell").nth(1)).to_have_text("s1")
    expect(user.page.get_by_label("Filter the table")).to_have_value("")
    user.page.go_back()
    expect(line(user, 0).locator(".ag-cell").nth(1)).to_have_text(table.name[scores[:, 1].argmax()])


def test_a_click_on_a_row_opens_its_profile_and_leaves_the_table_where_it_is(user):
    table = measurements(300)
    names = table.name[np.argsort(-lapack_pca(numbers_of(table))[2][:, 0])].tolist()
    expect(line(user.upload(table).press("Samples"), 0)).to_contain_text(names[0])
    user.scroll_grid("#ranking-grid", 28 * 200)
    for index in (203, 205):
        expect(line(user, index)).to_contain_text(names[index])
        line(user, index).click()
        expect(user["#profile-card h2"]).to_have_text(f"Profile of {names[index]}")
        expect(user.settle()["#ranking-grid .selected-row"].last).to_contain_text(names[index])
    user.page.keyboard.press("ArrowDown")
    user.page.keyboard.press("Enter")
    expect(user["#profile-card h2"]).to_have_text(f"Profile of {names[206]}")


def test_outliers_and_new_rows_are_clicked_in_turn(user):
    table, new = (
        measurements(200, 8),
        measurements(4, 8, seed=3).assign(name=["May", "June", "July", "August"]),
    )
    table.loc[0, "m4"] += 12
    table.loc[1, "m5"] += 9
    new.loc[1, "m1"] += 40
    user.upload(table).press("Samples").choose("#sample-tools", new, "later.csv")
    user.wait_for_setting("rows")
    for grid, index, name in [("samples", 0, "s1"), ("samples", 1, "s2"), ("new-rows", 0, "June")]:
        expect(line(user, index, grid)).to_contain_text(name)
        line(user, index, grid).click()
        expect(user["#profile-card h2"]).to_have_text(f"Profile of {name}")
        expect(user.settle()["#profile-card"]).to_be_in_viewport()
    expect(user.type("Select by name", "aug")["#profile-card h2"]).to_have_text("Profile of August")
