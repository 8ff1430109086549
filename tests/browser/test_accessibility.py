"""axe-core's rules, on every page and on whatever opens over one."""

import pytest
from playwright.sync_api import expect

from layouts.tabs.registry import TABS
from tests import running
from tests.browser.driver import POPOVERS
from tests.tables import measurements

AXE = running.ROOT / "node_modules" / "axe-core" / "axe.min.js"
TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "best-practice"]
# No rule is off. These pass over one part each of dcc.Dropdown, whose markup is Dash's.
EXCUSED = {
    # It never keeps the focus, but hands it to the menu's button.
    "aria-hidden-focus": ".dash-dropdown-focus-target",
    # An option is a label around a native radio button or checkbox, which the arrow keys reach.
    "aria-allowed-role": ".dash-dropdown-option",
    "nested-interactive": ".dash-dropdown-option",
}
RUN = """async ([within, runOnly, excused]) => {
    // A chart that is still fading in would lack contrast.
    const fades = document.getAnimations().filter((one) => one instanceof CSSTransition);
    await Promise.allSettled(fades.map((fade) => fade.finished));
    const options = { runOnly, resultTypes: ["violations"], elementRef: true };
    const { violations } = await axe.run(within ?? document, options);
    return violations.flatMap(({ id, nodes }) => nodes
        .filter(({ element }) => !(id in excused && element.matches(excused[id])))
        .map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
}"""


class Audit:
    """Gathers what axe finds, so that one run of a test lists all of it."""

    def __init__(self):
        self.violations = []

    def __call__(self, user, state, within=None):
        if not user.page.evaluate("!!window.axe"):
            user.page.evaluate(AXE.read_text("utf-8"))  # the page's policy would refuse a script tag
        self.violations += [f"{state}: {one}" for one in user.page.evaluate(RUN, [within, TAGS, EXCUSED])]

    def __str__(self):
        return "\n".join(self.violations)


@pytest.fixture
def audit():
    running.required(AXE.exists(), "Fetch axe-core with `make axe`, which needs npm.")
    return Audit()


@pytest.fixture(params=[(1440, 900), (390, 844)], ids=["desktop", "phone"])
def user(request, visitor):
    return visitor(*request.param)


def table():
    """With groups, a note on its missing value, and a check on its repeated column."""
    table = measurements(24, 4).assign(copy=lambda table: table.m1)
    table.loc[3, "m2"] = None
    return table


def unfold(user):
    """Opens the folded sections, and scrolls to each chart and grid, as some are drawn only then."""
    user["details"].evaluate_all("(all) => all.forEach((one) => (one.open = true))")
    for part in user[".plot, .grid"].all():
        part.scroll_into_view_if_needed()
        part.locator(".main-svg, .ag-header-cell").first.wait_for()
    user.page.evaluate("scrollTo(0, 0)")
    return user.settle()


def test_axe_finds_a_fault(visitor, audit):
    user = visitor(fresh=True).open()
    user["#start"].evaluate("(start) => start.append(document.createElement('button'))")
    audit(user, "Start")
    assert [one.partition(" at ")[0] for one in audit.violations] == ["Start: button-name"]


def test_the_start_page_and_every_tab(user, audit):
    user.upload(table())
    for tab in TABS.values():
        audit(unfold(user.press(tab.title)), tab.title)
    expect(user.open()["#earlier li"]).to_have_count(1)
    audit(user, "Start")
    audit(user.open("/d/0123"), "A link that does not open")
    assert not audit.violations, str(audit)


def test_menus_and_popovers(user, audit):
    user.upload(table())
    for popover in POPOVERS:
        user[f"{popover} > button"].first.click()
        expect(user[f"{popover} > .panel:popover-open"]).to_be_visible()
        audit(user.settle(), popover, f"{popover}:has(:popover-open)")
        user.page.keyboard.press("Escape")
    for menu in ["+ Add a step", "Colour by"]:
        user.menu(menu).click()
        expect(user.page.get_by_role("option").first).to_be_visible()
        audit(user.settle(), menu)
        user.page.keyboard.press("Escape")
    assert not audit.violations, str(audit)


def test_dialogs(user, audit):
    seen = set()

    def audit_and_close():
        seen.add(name := user["dialog[open]"].get_attribute("id"))
        audit(user.settle(), name)
        user.page.keyboard.press("Escape")
        expect(user["dialog[open]"]).to_have_count(0)

    user.upload(table()).press("Variables…")
    audit_and_close()
    user.figure_dialog("Biplot")
    audit_and_close()
    user["#findings > button"].click()
    user.press("Save this view as a finding…")
    audit_and_close()
    user.choose("#open label:has([name=repeat])", measurements(24, 4, seed=1))
    audit_and_close()
    # As a hosted dashboard answers.
    user.page.route(
        "**/upload-key", lambda route: route.fulfill(status=401, json={"error": "Enter the key."})
    )
    user.open().choose("#drop-zone", table())
    audit_and_close()
    assert seen == set(user["dialog"].evaluate_all("(all) => all.map(({id}) => id)"))
    assert not audit.violations, str(audit)


def test_the_report(user, visitor, audit, tmp_path):
    user.upload(table())["#export > button"].click()
    user.download(user["#export"].get_by_role("button", name="Report")).save_as(tmp_path / "report.html")
    reader = visitor(**user.page.viewport_size, offline=True)
    reader.page.goto((tmp_path / "report.html").as_uri())
    expect(reader[".plot:has(.main-svg)"]).to_have_count(reader["figure"].count())
    reader["details"].evaluate_all("(all) => all.forEach((one) => (one.open = true))")
    audit(reader, "Report")
    assert not audit.violations, str(audit)
