"""The file as it stands: marking the header and the table's rows by hand."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.test_accessibility import audit
from tests.browser.test_column_headings import choose
from tests.pca_dashboard.reading.sample_files import xlsx

__all__ = ["audit"]


VALUES = np.random.default_rng(1).gamma(4, 3, (400, 3)).round(2)


def as_text(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def named(values):
    return [[f"S{at}", *row] for at, row in enumerate(values.tolist(), 1)]


def line(user, number):
    return user[f'#file-rows tr[data-row="{number}"]']


def unfold(user):
    if user["#raw:not([open])"].count():
        user["#raw > summary"].click()
    return user


def mark(user, number, action):
    line(unfold(user), number).locator("td").first.click()
    return user.press(action)


def assert_table_is(user, values):
    """The dataset on the page has the shape of these values, and the eigenvalues of their covariance."""
    expect(user["#size"]).to_have_text(f"{len(values)} samples × {values.shape[1]} variables")
    dataset = user.page.evaluate("pca.datasetId()")
    found = user.page.request.get(f"{user.url}/api/datasets/{dataset}/pca?scale=0").json()["eigenvalues"]
    assert np.allclose(found[:3], np.linalg.eigvalsh(np.cov(values.T))[::-1][:3])


def test_a_refused_file_is_mended_by_clicks_and_each_repair_can_be_undone(user, visitor, audit):
    rows = [["name", "a", "b", "c"], *named(VALUES)]
    rows.insert(250, ["S0", 1, 2, 3, 4])
    user.upload(as_text([*rows, ["checksum", 1, 2, 3, 4, 5]]))
    expect(user["#message"]).to_contain_text("Row 251")
    expect(line(user, 251)).to_contain_text("Refused")
    expect(line(user, 251)).to_be_in_viewport()
    audit(user, "Refused")
    expect(user.press("Drop it")["#message"]).to_contain_text("Row 403")
    expect(user["#repairs"]).to_contain_text("Without row 251")
    assert_table_is(mark(user, 402, "Make it the last row"), VALUES)
    expect(line(unfold(user), 251)).to_contain_text("Dropped")
    expect(line(user, 402)).to_contain_text("Sample, last")
    expect(line(user, 403)).to_contain_text("Left out")
    audit(user, "Mended")
    assert not audit.violations, audit

    viewer = visitor().open(user.page.url)
    assert viewer["#raw-card, #repairs"].count() == 0 and "checksum" not in viewer.page.content()
    expect(user.press("Undo: Last row: 402")["#message"]).to_contain_text("Row 403")
    expect(user.press("Undo: Without row 251")["#message"]).to_contain_text("Row 251")
    user.page.go_back()
    expect(user["#message"]).to_contain_text("Row 403")


def test_any_row_is_reached_by_the_keyboard(user):
    unfold(user.upload(as_text([["name", "a", "b", "c"], *named(VALUES)])).press("Data"))
    keys = user.page.keyboard
    line(user, 2).locator("input").focus()
    keys.press("ArrowDown")
    for _ in ("the row's number", "header", "add to the header", "first row"):
        keys.press("Tab")
    keys.press("Enter")
    assert_table_is(user.settle(), VALUES[1:])
    expect(user.page.get_by_role("button", name="Undo the first row")).to_be_focused()
    keys.press("Enter")
    assert_table_is(user.settle(), VALUES)

    expect(user.type("Row", "999")["#file-rows [role=status]"]).to_have_text("Type a number from 1 to 401.")
    assert line(user, 201).count() == 0
    assert_table_is(user.type("Row", "201").press("Make it the last row"), VALUES[:200])
    expect(line(user, 201)).to_be_in_viewport()
    assert_table_is(user.press("Undo the last row"), VALUES)
    assert_table_is(user.press("Drop it"), np.delete(VALUES, 199, axis=0))
    assert_table_is(user.press("Take it back"), VALUES)


def test_the_header_is_moved_to_a_later_table_and_a_header_becomes_a_sample(user):
    first = [["name", 2001, 2002, 2003], *named(VALUES[:9])]
    user.upload(as_text([*first, [], ["plot", "x", "y", "z"], *named(VALUES[9:15])])).press("Data")
    assert_table_is(mark(user, 12, "Make it the header"), VALUES[9:15])
    expect(line(user, 3)).to_contain_text("Skipped")
    assert_table_is(user.press("Undo the header"), VALUES[:9])
    assert_table_is(mark(user, 1, "Make it the first row"), np.vstack([[2001, 2002, 2003], VALUES[:9]]))
    expect(user.menu("Header rows")).to_have_text("0")


def test_a_press_whose_request_fails_can_be_repeated(user):
    user.upload(as_text([["name", "a", "b", "c"], *named(VALUES[:9])])).press("Data")
    user.page.route("**/readings*", lambda route: route.fulfill(status=400, json={"error": "Not now."}))
    expect(mark(user, 9, "Make it the last row")["#alert"]).to_contain_text("Not now.")
    user.page.unroute_all()
    assert_table_is(user.press("Make it the last row"), VALUES[:8])


def test_a_plate_readers_sheet_reaches_its_curves_without_the_results_under_them(user):
    wells = [f"{row}{column}" for row in "EF" for column in range(1, 5)]
    minutes = np.arange(0, 240, 15)
    curves = (
        1 / (1 + np.exp(-(minutes[:, None] - np.random.default_rng(2).uniform(60, 180, 8)) / 25))
    ).round(3)
    readings = [
        ["", f"{time // 60}:{time % 60:02}:00", 37 + at % 3 / 10, *values]
        for at, (time, values) in enumerate(zip(minutes.tolist(), curves.tolist(), strict=True))
    ]
    settings = [["Gerät", "Leser 2"], ["Messung", "Fluoreszenz"], []]
    results = [[], ["Ergebnisse"], [], ["", "", 1, 2, 3, 4]]
    results += [["", name, *VALUES[at], 0.9, "Steigung"] for at, name in enumerate("EF")]
    sheet = [*settings, ["", "Zeit", "Kammer", *wells], *readings, *results]
    user.upload(xlsx({"Platte": sheet}, corner=(1, 0)), "platte.xlsx")
    expect(user["#to-know"]).to_contain_text("row 25")
    unfold(user.press("Data"))
    expect(line(user, 5)).to_contain_text("Header")
    expect(line(user, 26)).to_contain_text("Left out")
    mark(user, 21, "Make it the last row")
    expect(user["#to-know"]).not_to_contain_text("row 25")
    choose(user, "Kammer", "Ignored")
    assert_table_is(user, curves)


def test_an_alignment_table_reaches_its_samples_with_the_rows_above_the_header_as_groups(user):
    heights = np.random.default_rng(2).integers(300, 90_000, (40, 6))
    above = [
        ["", "", "", "Tissue", *["root"] * 3, *["stem"] * 3],
        ["", "", "", "Run", 4, 2, 6, 1, 3, 5],
    ]
    header = ["Peak", "RT (min)", "m/z", "Compound", *(f"plant_{at}" for at in range(1, 7))]
    peaks = [
        [at, VALUES[at, 0], 100 + 7.31 * at, "Unknown", *row] for at, row in enumerate(heights.tolist(), 1)
    ]
    user.upload(as_text([*above, header, *peaks], "\t"), "peaks.txt").press("Data")
    mark(user, 3, "Make it the header")
    expect(line(user, 1)).to_contain_text("Skipped")
    mark(user, 1, "Add to the header")
    expect(line(user, 2)).to_contain_text("Header")
    user["#transpose label"].click()
    assert_table_is(user.settle(), heights.T)
    expect(line(user, 4)).to_contain_text("Variable, first")
    expect(user["#table-grid"]).to_contain_text("root")
