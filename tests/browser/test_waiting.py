"""What is shown while code loads or work runs, and how work is broken off."""

import numpy as np
import pandas as pd
import pytest
from dash import html
from playwright.sync_api import expect
from scipy.sparse.linalg import eigsh

from pca_dashboard.model.fit import TWO_STEP_SIDE
from tests.pca_core.examples import planted
from tests.tables import measurements

PAGE = "**/_dash-update-component*"


def held(user, pattern):
    """Requests like this get no answer until the test gives one."""
    routes = []
    user.page.route(pattern, lambda route: routes.append(route))
    return routes


def test_a_link_shows_its_name_and_finding_before_plotly_and_never_loads_the_grid(user, visitor):
    link, colleague = user.upload(measurements(), "heights.csv").page.url, visitor(fresh=True)
    routes = held(colleague, "**/plotly.min.js")
    colleague.page.goto(link, wait_until="commit")
    expect(colleague["h1"]).to_have_text("heights.csv")
    expect(colleague["#headline"]).to_contain_text("PC1 (")
    assert colleague.page.evaluate("typeof Plotly") == "undefined"
    for route in routes:
        route.continue_()
    colleague.settle()
    assert sum("plotly.min" in url for url in colleague.requests) == 1
    assert not [url for url in colleague.requests if "dash_ag_grid" in url or "dash_table" in url]


def test_a_grid_whose_code_did_not_arrive_comes_with_the_next_page(user, visitor):
    colleague = visitor(fresh=True).open(user.upload(measurements()).page.url)
    colleague.page.route("**/dash_ag_grid*.min.js", lambda route: route.abort(), times=1)
    colleague.press("Data")
    expect(colleague["#alert"]).to_contain_text("cannot be reached")
    colleague.errors.clear()
    colleague.press("Samples")
    expect(colleague["#ranking-grid .ag-cell"].first).to_be_visible()


def test_without_webgl_the_card_says_so_and_the_other_charts_are_drawn(visitor):
    user = visitor(fresh=True)
    user.page.add_init_script("""const get = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind, ...more) {
            return kind.includes("webgl") ? null : get.call(this, kind, ...more);
        }""")
    user.upload(measurements()).press("Components")
    expect(user["#space-card"]).to_contain_text("WebGL turned off")
    expect(user["#space-card .save"]).to_be_hidden()
    expect(user["#pairs .point"].first).to_be_attached()


def test_a_slow_change_can_be_cancelled(user):
    title = user.upload(measurements())["#biplot .xtitle"].text_content()
    view, routes = user.view, held(user, PAGE)
    user.page.click("#scale input")
    user["#progress button"].click()
    user.page.unroute(PAGE)  # the answer comes after all
    user.settle()
    assert routes and user.view == view
    expect(user["#scale input"]).to_be_checked(checked=view["scale"] == "1")
    expect(user["#biplot .xtitle"]).to_have_text(title)
    expect(user["#progress, #alert"].locator("visible=true")).to_have_count(0)


@pytest.mark.parametrize("end", ["cancelled", "failed"])
def test_a_tab_that_was_left_waiting_gives_way_to_the_last_one_with_its_grids(visitor, end):
    user = visitor(fresh=True).upload(measurements()).press("Samples")

    def waiting(route):
        if '"page-request"' not in route.request.post_data or "tab=distances" not in route.request.post_data:
            return route.continue_()
        if end == "failed" and user["#waiting"].count():
            return route.abort()
        reply = route.fetch().json()
        reply["response"]["content"]["children"] = html.Div(id="waiting").to_plotly_json()
        reply["response"]["page-status"]["data"]["pending"] = {"doing": "Mapping"}
        return route.fulfill(json=reply)

    user.page.route(PAGE, waiting)
    user.page.get_by_role("button", name="Distances").click()
    if end == "cancelled":
        user["#waiting"].wait_for(state="attached")
        user["#progress button"].click()
    else:
        user["#alert"].wait_for()
        user.errors[:] = [error for error in user.errors if "React" in error]  # not those of the request
    expect(user["#ranking-grid .ag-cell:not(:empty)"].first).to_be_visible()
    assert user.settle().view["tab"] == "samples"


@pytest.mark.parametrize("slow", ["upload", "export"])
def test_a_slow_transfer_can_be_cancelled_and_leaves_the_analysis_open(user, slow):
    user.upload(measurements(), "first.csv")
    held(user, "**/api/datasets?*" if slow == "upload" else "**/export/*")
    if slow == "upload":
        user.choose("#open", measurements(), "second.csv")
    else:
        user["#export > button"].click()
        user.page.get_by_role("button", name="All tables in one workbook").click()
    with user.page.expect_event("requestfailed"):
        user["#progress button"].click()
    expect(user["#progress"]).to_be_hidden()
    expect(user["#alert p"]).to_have_text("second.csv: Reading was cancelled." if slow == "upload" else "")
    expect(user["h1"]).to_have_text("first.csv")


@pytest.mark.stress
def test_a_large_tables_other_components_follow_its_first_plot(visitor):
    user = visitor(fresh=True)
    x = planted(TWO_STEP_SIDE, TWO_STEP_SIDE, 3).round().astype(int)
    user.open().page.evaluate("""new MutationObserver(() => {
        const last = $("#k [role=slider]")?.ariaValueMax;
        if (last) (window.ranks ??= new Set()).add(last);
    }).observe(document.body, {subtree: true, childList: true, attributes: true})""")
    user.upload(pd.DataFrame(x).add_prefix("v"))
    assert user.page.evaluate("[...ranks]") == ["2", "50"]
    largest = eigsh(np.corrcoef(x.T), 3, return_eigenvectors=False)
    assert user.figure("scree", "data[0].y")[:3] == pytest.approx(sorted(largest, reverse=True))
