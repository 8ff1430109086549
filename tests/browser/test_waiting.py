"""What is shown while code loads or work runs, and how work is broken off."""

import pytest
from playwright.sync_api import expect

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


@pytest.mark.parametrize("slow", ["upload", "export"])
def test_a_slow_transfer_can_be_cancelled_and_leaves_the_analysis_open(user, slow):
    user.upload(measurements(), "first.csv")
    held(user, "**/api/datasets?*" if slow == "upload" else "**/export/*")
    if slow == "upload":
        user.choose("#open", measurements(), "second.csv")
    else:
        user["#export summary"].click()
        user.page.get_by_role("button", name="All tables in one workbook").click()
    with user.page.expect_event("requestfailed"):
        user["#progress button"].click()
    expect(user["#progress"]).to_be_hidden()
    expect(user["#alert p"]).to_have_text("second.csv: Reading was cancelled." if slow == "upload" else "")
    expect(user["h1"]).to_have_text("first.csv")
