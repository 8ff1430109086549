"""What the page says when a request fails on its way."""

from playwright.sync_api import expect

from tests.tables import measurements


def test_a_page_that_runs_out_of_memory_says_so(visitor):
    user = visitor(fresh=True).upload(measurements())
    user.page.route("**/_dash-update-component*", lambda route: route.fulfill(status=507, json={}))
    user.page.get_by_text("Scale", exact=True).click()
    expect(user["#alert"]).to_contain_text("ran out of memory")
    user.errors.clear()


def test_a_download_that_ends_with_its_dataset_says_so(visitor):
    user = visitor(fresh=True).upload(measurements())
    user.page.route("**/export/**", lambda route: route.abort())
    user.page.route("**/d/*", lambda route: route.fulfill(status=410))
    user.page.evaluate("""pca.export(1, '"scores.csv"', ".")""")
    expect(user["#alert"]).to_contain_text("deleted")
    user.errors.clear()
