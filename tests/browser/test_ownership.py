import re

from playwright.sync_api import expect

from tests.pca_server.visitor import Visitor
from tests.tables import SURVEY, measurements

BLOCKED = (
    "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError') }})"
)


def is_owner(browser):
    return browser.press("Data")["#dataset-card"].count() == 1


def owner_link(user):
    user.press("Data").press("Copy owner link")
    expect(user["#owner-status"]).to_have_text("Link copied.")
    return user.page.evaluate("navigator.clipboard.readText()")


def test_an_owner_link_makes_another_browser_the_owner_and_a_mistyped_one_changes_nothing(user, visitor):
    link, other = owner_link(user.upload(measurements(), "mine.csv")), visitor()
    for wrong in (link[:-1], f"{link}%22", link[:-4] + "가"):
        expect(other.open(wrong)["#alert"]).to_contain_text("owner link is not valid")
        assert not is_owner(other)
    assert is_owner(other.open(link)) and "#" not in other.page.url
    assert is_owner(other.open(link[:-1]))
    other.page.reload()
    assert is_owner(other.settle())
    expect(other.open()["#earlier a"]).to_have_text(["mine.csv"])


def test_a_token_that_no_longer_works_gives_way_to_one_that_does(user, visitor):
    link, other = owner_link(user.upload(measurements())), visitor()
    stale = [{"name": "table", "token": "old", "at": 0, "ids": re.findall(r"/d/(\w+)", link)}]
    other.open().page.evaluate(
        "(uploads) => localStorage.setItem('pca-uploads', JSON.stringify(uploads))", stale
    )
    assert is_owner(other.open(link))


def test_the_commands_address_lists_and_owns_everything(server, user, visitor):
    address = re.search(r"is at (\S+)", server.log.read_text())[1]
    expect(visitor().open()["#earlier a"]).to_have_count(0)
    user.open(address)
    id, _ = Visitor(server.url).upload(SURVEY.encode(), "name=by-script.csv")
    user.page.goto(f"{server.url}/d/{id}")
    assert is_owner(user.settle())
    link = owner_link(user.pick("Decimal mark", "Comma: 1,5"))
    assert id not in link and address.split("=")[1] not in link and is_owner(visitor().open(link))
    user[".brand"].click()
    user.settle().page.get_by_role("link", name="by-script.csv").click()
    user.settle().press("Data").press("Delete…")
    expect(user["#drop-zone"]).to_be_visible()
    expect(user["#earlier"]).not_to_contain_text("by-script.csv")


def test_with_storage_blocked_a_link_opens_and_an_upload_is_owned_while_the_page_lasts(user, visitor):
    link, guarded = user.upload(measurements()).page.url, visitor(fresh=True)
    guarded.page.add_init_script(BLOCKED)
    expect(guarded.open(link)["#size"]).to_have_text("60 samples × 5 variables")
    assert not is_owner(guarded) and is_owner(guarded.upload(SURVEY))
