"""The line about the reading, and the one list of questions, checks and notes."""

import pytest
from playwright.sync_api import expect

from tests.tables import MARKUP, doubtful, measurements

CALLBACKS = "**/_dash-update-component*"
QUESTIONS = "#to-know .question"
TOP = "() => $('#content').getBoundingClientRect().top"
# Records each place that the tab's top edge is painted at.
WATCH_TOP = f"""() => {{
    window.tops = new Set();
    (function look() {{
        if (document.querySelector("#content > *")) tops.add(({TOP})());
        requestAnimationFrame(look);
    }})();
}}"""


def with_copy():
    """With a check on its repeated column, and a note on its missing value."""
    table = measurements(24, 4).assign(copy=lambda table: table.m1)
    table.loc[3, "m2"] = None
    return table


def readings(user):
    return [url for url in user.requests if "/readings" in url]


def hold_late_parts(user):
    """Returns the function that lets the checks through."""
    routes = []

    def hold(route):
        if '"late-request"' in route.request.post_data:
            routes.append(route)
        else:
            route.continue_()

    def release():
        while not routes:
            user.page.wait_for_timeout(20)
        user.page.unroute(CALLBACKS)
        user.settle()

    user.page.route(CALLBACKS, hold)
    return release


def test_the_reading_is_accepted_without_a_request_and_stays_accepted(visitor):
    user = visitor(fresh=True).upload(doubtful().rename(columns={"name": "<b>x</b>"}))
    expect(user["#reading-summary"]).to_contain_text("Each row is a sample, named by “<b>x</b>”.")
    expect(visitor().open(user.page.url)["#reading-summary"]).to_be_hidden()
    assert user.press("Change").view["tab"] == "data"
    link, asked = user.press("Overview").page.url, len(user.requests)
    user.page.get_by_role("button", name="Looks right").press("Enter")
    expect(user.settle()["#reading-summary"]).to_be_hidden()
    expect(user["#foremost button"].first).to_be_focused()
    assert (user.page.url, len(user.requests)) == (link, asked)

    user.page.add_init_script(f"({WATCH_TOP})()")
    user.page.reload()
    expect(user.settle()["#reading-summary"]).to_be_hidden()
    assert len(user.page.evaluate("[...tops]")) == 1
    expect(user.press("Keep as read")["#reading-summary"]).to_be_hidden()
    user.choose("#open", measurements(), "second.csv")
    expect(user["#reading-summary"]).to_contain_text("named by “name”")


def test_a_failed_request_does_not_bring_an_accepted_reading_back(visitor):
    user = visitor(fresh=True).upload(measurements()).press("Looks right")
    user.page.route(CALLBACKS, lambda route: route.fulfill(status=500, json={}))
    expect(user.tick("Scale")["#alert"]).to_be_visible()
    expect(user["#reading-summary"]).to_be_hidden()
    user.errors.clear()


@pytest.mark.parametrize("size", [(1440, 900), (390, 844)], ids=["desktop", "phone"])
def test_the_page_fits_with_the_reading_and_a_whole_question(visitor, size):
    names = {dish: f"{MARKUP} {'how_spicy_' * 9}{dish}" for dish in ("soup", "stew", "pie")}
    user = visitor(*size).upload(doubtful().rename(columns=names))
    expect(user["#foremost"]).to_contain_text("<b>x</b>")
    for part in user[
        "#reading-summary :is(p, button), #foremost :is(p, button), #more-to-know > button"
    ].all():
        assert part.evaluate("(part) => part.scrollWidth <= part.clientWidth")
        box = part.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= size[0]
    width, height = user.page.evaluate("[$('html').scrollWidth, $('html').scrollHeight]")
    assert width == size[0] and (height == size[1] or size[0] < 400)


def test_the_rest_opens_in_order_and_any_question_can_be_answered_there(user):
    user.upload(doubtful())["#more-to-know > button"].click()
    tags = user["#to-know .tag"].all_text_contents()
    assert tags[:3] == ["Question", "Question", "Check"] and set(tags[3:]) <= {"Check", "Note"}
    expect(user["#more-to-know > button"]).to_have_text(f"{len(tags) - 1} more")
    first = user["#foremost p"].text_content()
    user["#more-to-know"].get_by_role("button", name="Keep as read").click()
    expect(user.settle()[f"{QUESTIONS} p"]).to_have_text([first])
    expect(user[".panel:popover-open"]).to_have_count(0)


def test_questions_follow_each_other_by_keyboard_and_back_asks_again(user):
    user.upload(doubtful()).page.get_by_role("button", name="Keep as read").press("Enter")
    expect(user.settle()[QUESTIONS]).to_have_count(1)
    user.page.keyboard.press("Enter")
    expect(user.settle()[QUESTIONS]).to_have_count(0)
    expect(user["#foremost button:focus, .tabs [aria-current=page]:focus"]).to_have_count(1)
    user.page.go_back()
    expect(user.settle()[QUESTIONS]).to_have_count(1)
    expect(user.press("Keep as read")[QUESTIONS]).to_have_count(0)


def test_a_double_click_answers_one_question_however_soon_the_next_comes(user):
    keep = user.upload(doubtful()).page.get_by_role("button", name="Keep as read")
    keep.dblclick()
    expect(user.settle()[QUESTIONS]).to_have_count(1)
    keep.hover()
    user.page.mouse.down(click_count=2)
    user.page.mouse.up(click_count=2)
    expect(user.settle()[QUESTIONS]).to_have_count(1)
    assert len(readings(user)) == 1


def test_a_question_takes_one_answer_at_a_time_and_another_after_a_failure(visitor):
    user, routes = visitor(fresh=True).upload(doubtful()), []
    user.page.route("**/readings?*", lambda route: routes.append(route))
    for button in user["#foremost button"].all():
        button.click()
        user.page.wait_for_timeout(200)
    (only,) = routes
    only.abort()
    expect(user.settle()["#alert"]).to_contain_text("cannot be reached")
    expect(user[QUESTIONS]).to_have_count(2)
    user.page.unroute("**/readings?*")
    user.errors.clear()
    expect(user.press("Keep as read")[QUESTIONS]).to_have_count(1)


@pytest.mark.parametrize("table", [with_copy, doubtful])
def test_the_checks_leave_an_open_list_open_and_the_focus_where_it_is(visitor, table):
    user = visitor().open()
    release = hold_late_parts(user)
    user.choose("#drop-zone", table())
    user["#more-to-know > button"].click()
    focused = user["#more-to-know button"].last
    focused.focus()
    before = user.page.evaluate_handle("document.activeElement")
    expect(user["#to-know .check"]).to_have_count(0)
    release()
    expect(user["#to-know .check"].first).to_be_visible()
    expect(user["#more-to-know-panel"]).to_be_visible()
    assert before.evaluate("(before) => before === document.activeElement")


def test_a_check_that_outlasts_a_change_moves_no_chart_and_notes_take_no_line(visitor):
    user = visitor(fresh=True).upload(with_copy()).press("Looks right")
    user.page.evaluate(WATCH_TOP)
    release = hold_late_parts(user)
    user.page.get_by_text("Scale", exact=True).click()
    expect(user["#to-know .checking"]).to_be_attached()
    user.page.wait_for_timeout(100)
    release()
    expect(user["#foremost"]).to_contain_text("copy is a copy of m1")
    assert len(user.page.evaluate("[...tops]")) == 1

    expect(user.press("Leave copy out")["#more-to-know > button"]).to_contain_text("note")
    tabs = user["#tab-bar"].bounding_box()
    assert user.page.evaluate(TOP) == tabs["y"] + tabs["height"]


def test_a_check_comes_on_another_tab_without_a_redraw(user):
    user.upload(measurements().assign(m3=lambda table: table.m3 * 1000)).press("Samples")
    serial = user.page.evaluate("pca.page.serial")
    expect(user.tick("Scale")["#foremost"]).to_contain_text("m3 dominates through its units")
    assert user.page.evaluate("pca.page.serial") == serial + 1
