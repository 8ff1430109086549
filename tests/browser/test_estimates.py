from playwright.sync_api import expect

from tests.tables import with_a_sparse_row


def test_a_mostly_estimated_sample_has_no_rank_and_its_profile_says_what_was_not_measured(user):
    user.upload(with_a_sparse_row())
    user.open(f"{user.page.url.split('?')[0]}?tab=samples")
    expect(user["#ranking-grid .hint"]).to_contain_text("under half")
    user["#ranking-grid"].get_by_text("Measured", exact=True).click()
    user.wait_for_setting("sort=measured")
    first = user["#ranking-grid .ag-row[row-index='0'] .ag-cell"]
    expect(first).to_contain_text(["–", "s1", "20%"])

    first.nth(1).click()
    user.wait_for_setting("sample=1")
    rings = user["#profile .scatterlayer .trace"].last.locator(".point")
    expect(rings).to_have_count(4)
    user.click_on(rings.nth(1))
    expect(user["#profile .hoverlayer"]).to_contain_text("not measured")
    expect(user["#profile .hoverlayer"]).not_to_contain_text("Original")
