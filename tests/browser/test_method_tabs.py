"""Components, Variables, Distances and Step by step: each works, and is restored by its link."""

import pytest
from playwright.sync_api import expect

from tests.tables import measurements


def test_a_rule_sets_k_and_the_threshold_is_adjustable(user, visitor):
    user.open("/examples/iris").press("Components").press("Kaiser")
    assert user.view["k"] == "1"
    user.pick("Cumulative threshold", "99%").press("Cumulative")
    colleague = visitor().open(user.page.url)
    expect(colleague.menu("Kept (k)")).to_have_text("3")
    expect(colleague["#rules-card"]).to_contain_text("Enough to explain 99%")


def test_space_and_pairs_have_the_biplots_colours_and_are_restored(user, visitor):
    user.open("/examples/iris")
    colours = user.figure("biplot", "data.slice(0, 3).map((trace) => [trace.name, trace.marker.color])")
    user.press("Components").pick("Third axis", "PC4").pick("Components", "First 3")
    user.drag("#space canvas", (0.5, 0.5), (0.7, 0.55))
    colleague = visitor().open(user.wait_for_setting("camera").page.url)
    for chart in ("space", "pairs"):
        assert (
            colleague.figure(chart, "data.slice(0, 3).map((trace) => [trace.name, trace.marker.color])")
            == colours
        )
    assert colleague.figure("space", "layout.scene.zaxis.title.text") == "PC4 (0.5%)"
    assert colleague.figure("space", "layout.scene.camera.eye.x") == pytest.approx(
        float(user.view["camera"].split(",")[0])
    )
    expect(colleague["#pairs .cartesianlayer .subplot"]).to_have_count(3)


def test_intervals_show_on_the_scree_the_bars_and_the_arrows(user, visitor):
    user.open("/examples/iris").press("Components").tick("95% intervals on the charts")
    expect(user["#scree .errorbar"]).to_have_count(4)
    user.tick("Regions around the biplot's arrows").press("Variables")
    expect(user["#loadings-x .errorbar"]).to_have_count(4)
    colleague = visitor().open(user.press("Overview").page.url)
    expect(colleague["#biplot-card .caption"]).to_contain_text("95% regions")
    colleague["#interpretation > button"].click()
    expect(colleague["#interpretation-text"]).to_contain_text("PC1")
    asked = len(colleague.settle().requests)
    colleague.page.wait_for_timeout(1000)
    assert len(colleague.requests) == asked


def test_varimax_rotates_the_loadings(user, visitor):
    user.open("/examples/survey").press("Variables")
    expect(user["#adequacy-card"]).to_contain_text("0.680")
    expect(user["#variables-grid"]).to_contain_text("Software")
    colleague = visitor().open(user.pick("Rotation", "Varimax (uncorrelated)").page.url)
    # R's varimax gives 0.938 for Aesthetics and 0.993 for Software.
    expect(colleague["#loadings-table td"]).to_contain_text(["0.94", "0.99"])


def test_a_distance_matrix_opens_on_its_map_and_can_be_overruled(user, visitor):
    user.upload(",hub,a,b,c\nhub,0,1,1,1\na,1,0,2,2\nb,1,2,0,2\nc,1,2,2,0\n")
    expect(user[".tabs button"]).to_have_text(["Distances", "Data"])
    expect(user["#map-fit"]).to_contain_text("94.1% of all the eigenvalues by size, 100.0% of the positive")
    expect(user["#to-know"]).to_contain_text("1 negative eigenvalue")
    expect(user["#shepard .point"]).to_have_count(6)
    user.press("Data").pick("Holds", "A table")
    expect(user["#size"]).to_have_text("4 samples × 4 variables")


def test_a_tables_map_follows_its_distance_and_flips(user, visitor):
    user.upload(measurements()).press("Distances")
    expect(user["#map-comparison"]).to_contain_text("repeats the PCA scores")
    expect(user["#distances-tab h2"].first).to_have_text("Shepard plot")
    expect(user.pick("Distance", "Manhattan")["#map-comparison"]).to_contain_text("Procrustes correlation")
    user.pick("Distance", "Bray–Curtis")["#more-plot summary"].click()
    before = user.figure("map", "calcdata[0][0].y")
    colleague = visitor().open(user.tick("Flip MDS2").page.url)
    assert colleague.figure("map", "calcdata[0][0].y") == pytest.approx(-before)


def test_turning_the_axis_peaks_at_the_first_component(user, visitor):
    user.open("/examples/cloud")
    expect(user["#steps-tab .formula"]).to_have_count(7)
    user.drag("#angle .dash-slider-root", (0.01, 0.5), (0.75, 0.5))
    colleague = visitor().open(user.wait_for_setting("angle=13").page.url)
    for one in (user, colleague):  # the population's first eigenvalue is 5.3, at 135°
        assert float(one["#variance-by-angle .textpoint"].text_content()) == pytest.approx(5.3, abs=0.3)


def test_the_steps_show_the_two_chosen_variables(user, visitor):
    user.open("/examples/survey").press("Step by step").pick("Up", "Brand")
    expect(visitor().open(user.page.url)["#step-1 .ytitle"]).to_have_text("Brand")


def test_the_pickers_of_a_wide_table_have_room_and_leave_each_other_alone(user):
    user.upload(measurements(12, 260)).press("Step by step").pick("Across", "m9")
    assert user.menu("Across").bounding_box()["width"] > 120
    expect(user.menu("Up")).to_have_text("m2")


def test_long_names_are_whole_in_the_variables_grid(user):
    name = "Flipper length at the first weighing (mm)"
    cell = user.upload(measurements().rename(columns={"m1": name})).press("Variables")[
        "#variables-grid .ag-cell"
    ]
    assert cell.filter(has_text=name).evaluate("(cell) => cell.scrollWidth <= cell.clientWidth")


def test_every_tab_fits_a_phone(visitor):
    user = visitor(390, 844).open("/examples/iris")
    for tab in user[".tabs button"].all_text_contents():
        assert user.press(tab).page.evaluate("document.documentElement.scrollWidth") == 390, tab
