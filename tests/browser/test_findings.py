from playwright.sync_api import expect

from tests.tables import MARKUP, experiment, measurements


def write(user, title, text):
    user.page.get_by_label("Title", exact=True).fill(title)
    user["#finding-dialog textarea"].fill(text)
    return user.press("Save finding")


def save(user, title="Sites differ", text="As expected."):
    user["#findings > button"].click()
    write(user.press("Save this view as a finding…"), title, text)
    expect(user["#finding h2"]).to_have_text(title)
    return user.settle()


def shared(user):
    user["#share-link"].evaluate("(link) => link.replaceChildren()")
    user["#share > button"].click()
    expect(user["#share-link"]).not_to_be_empty()
    link = user["#share-link"].text_content()
    user.page.keyboard.press("Escape")
    return link


def test_a_reader_sees_the_finding_and_the_owners_text_without_a_click(user, visitor):
    user.upload(experiment()).tick("Scale").press("Variables").type("Name of PC1", "Response").press(
        "Overview"
    )
    link = shared(save(user, MARKUP, f"Treatment comes first.\n\n{MARKUP}"))
    assert len(link.removeprefix(user.url)) < 30

    reader = visitor(fresh=True).open(link)
    expect(reader["#finding h2"]).to_have_text(MARKUP)
    expect(reader["#finding > p:not(:empty)"]).to_have_text(["Treatment comes first.", MARKUP])
    expect(reader["#headline"]).to_contain_text("separates treated from control")
    expect(reader["#biplot .xtitle"]).to_contain_text("Response (PC1, ")
    for part in ("#finding", "#headline", "#biplot"):
        expect(reader[part]).to_be_in_viewport(ratio=1)
    expect(reader["#finding button"]).to_have_text(["Copy link", "×"])
    expect(reader["#finding-changed"]).to_be_hidden()


def test_a_changed_view_marks_the_text_and_has_a_way_back(user, visitor):
    link = shared(save(user.upload(measurements())))
    reader = visitor().open(link)
    mark, place = reader["#finding-changed"], reader["#biplot"].bounding_box()
    reader["#k [role=slider]"].press("ArrowRight")
    expect(mark).to_be_visible()
    assert reader["#biplot"].bounding_box() == place and "k=3" in shared(reader)
    reader.page.go_back()
    expect(mark).to_be_hidden()
    reader.settle().tick("Scale").page.reload()
    mark.get_by_role("link", name="Back to the saved view").click()
    expect(reader["#scale input"]).to_be_checked()
    expect(mark).to_be_hidden()
    assert shared(reader.settle()) == link
    expect(reader.press("Close the finding")["#finding"]).to_have_count(0)
    reader["#findings > button"].click()
    reader.page.get_by_role("link", name="Sites differ").click()
    expect(reader["#finding"]).to_contain_text("As expected.")


def test_the_owner_finds_it_on_the_start_page_and_edits_and_deletes_it(user, visitor):
    link = shared(save(user.upload(measurements())))
    user.open().page.get_by_role("link", name="Sites differ").click()
    write(user.wait_for_setting("finding").tick("Scale").press("Edit…"), "Sites differ a lot", "More.")
    expect(user["#finding h2"]).to_have_text("Sites differ a lot")
    expect(user["#finding-changed"]).to_be_visible()
    user.press("Edit…").page.get_by_label("Replace its view").check()
    expect(user.press("Save finding")["#finding-changed"]).to_be_hidden()
    reader = visitor().open(link)
    expect(reader["#scale input"]).not_to_be_checked()
    expect(user.press("Delete finding…")["#finding"]).to_have_count(0)
    expect(reader.open(link)["#content"]).to_contain_text("Its owner deleted this finding")


def test_the_words_survive_a_failed_request_and_an_escape(user):
    user.upload(measurements())["#findings > button"].click()
    user.page.route("**/findings?*", lambda route: route.fulfill(status=429, json={"error": "Not now."}))
    write(user.press("Save this view as a finding…"), "Sites differ", "A long text.")
    expect(user["#finding-dialog output"]).to_have_text("Not now.")
    user.page.unroute_all()
    user.page.keyboard.press("Escape")
    user["#findings > button"].click()
    expect(user.press("Save this view as a finding…").press("Save finding")["#finding"]).to_contain_text(
        "A long text."
    )


def test_the_report_draws_each_findings_chart(user, visitor, tmp_path):
    save(save(user.upload(measurements())).press("Samples"), "No outliers", MARKUP)[
        "#export > button"
    ].click()
    user.download(user.page.get_by_role("button", name="Report with 2 findings")).save_as(tmp_path / "r.html")
    reader = visitor(offline=True)
    reader.page.goto((tmp_path / "r.html").as_uri())
    expect(reader["article h2"]).to_have_text(["Sites differ", "No outliers"])
    expect(reader["article .xtitle"]).to_have_count(2)
    expect(reader["article"].last).to_contain_text(MARKUP)


def test_back_closes_the_dialog_and_a_new_reading_is_offered_the_open_findings_words(user):
    save(user.upload(measurements())).tick("Scale").press("Edit…").page.go_back()
    expect(user["#finding-dialog"]).to_be_hidden()
    user.settle().press("Data").type("Also missing", "-999")
    expect(user["#alert"]).to_contain_text("The finding stays")
    user["#findings > button"].click()
    expect(user["#findings"]).to_contain_text("On other readings")
    user.press("Save this view as a finding…").press("Save finding")
    expect(user["#finding"]).to_contain_text("As expected.")
