from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.browser.driver import BOXES, overlap
from tests.tables import MARKUP, SURVEY, experiment, measurements


def test_upload_toggle_drag_and_share(user, visitor):
    user.upload(SURVEY, "survey.csv")
    expect(user["#size"]).to_have_text("16 samples × 4 variables")
    expect(user["#biplot .xtitle"]).to_have_text("PC1 (60.8%)")
    expect(user["#summary"]).to_have_text("Two components keep 84.8% of the variance.")

    # The shares below are from R's prcomp.
    user.tick("Scale")
    expect(user["#biplot .xtitle"]).to_have_text("PC1 (67.0%)")
    user.tick("Centre")
    expect(user["#biplot .xtitle"]).to_have_text("PC1 (89.2%)")

    expect(user["#scree"]).to_contain_text("Suggested")
    asked = len(user.requests)
    user.drag("#k .dash-slider-root", (0.5, 0.5), (0.25, 0.5))
    expect(user["#summary"]).to_have_text("One component keeps 89.2% of the sum of squares.")
    expect(user["#reconstruction .textpoint"]).to_have_text("10.8%")
    expect(user["#variable-errors .textpoint"].first).to_have_text("2.21")
    assert len(user.requests) == asked

    user["#share > button"].click()
    expect(user["#share"]).to_contain_text("Link copied.")
    expect(user["#share"]).to_contain_text("this computer only")
    link = user.page.evaluate("navigator.clipboard.readText()")
    assert link == user.page.url
    colleague = visitor(fresh=True).open(link)
    expect(colleague["#summary"]).to_have_text("One component keeps 89.2% of the sum of squares.")
    expect(colleague["#scale input"]).not_to_be_checked()
    assert colleague.figure("biplot", "data") == user.figure("biplot", "data")


def test_charts_moved_by_the_slider_look_as_the_server_would_draw_them(user, visitor):
    def drawn(one):
        parts = one["#overview .card:not(#biplot-card) .trace :is(path, text)"]
        return parts.evaluate_all(
            "(parts) => parts.map((part) => [part.getAttribute('d'), part.textContent, part.style.fill])"
        )

    user.upload(measurements(40, 35)).press("Looks right")["#k [role=slider]"].focus()
    before = drawn(user)
    for _ in range(3):
        user.page.keyboard.press("ArrowRight")
    colleague = visitor().open(user.wait_for_setting("k=5").page.url)
    assert drawn(user) == drawn(colleague) != before


def test_back_and_reload_restore_the_view(user):
    user.open("/examples/survey").tick("Scale").press("Variables")
    user.page.go_back()
    expect(user["#biplot .xtitle"]).to_have_text("PC1 (67.0%)")
    user.page.reload()
    expect(user["#biplot .xtitle"]).to_have_text("PC1 (67.0%)")
    user.page.go_back()
    expect(user["#biplot .xtitle"]).to_have_text("PC1 (60.8%)")
    expect(user["#scale input"]).to_be_checked()


def test_clicking_the_scree_or_the_cumulative_chart_sets_k(user):
    user.open("/examples/survey")
    expect(user["#scree"]).to_contain_text("Suggested")
    user.click_on(user["#scree .bars .point"].nth(2))
    expect(user["#summary"]).to_contain_text("Three components keep 96.4%")
    user.page.mouse.move(0, 0)
    expect(user[".hoverlayer .hovertext"]).to_have_count(0)
    user.click_on(user["#cumulative .point"].nth(1))
    expect(user["#summary"]).to_contain_text("One component keeps 60.8%")
    assert user.view["k"] == "1"


def test_axes_flips_and_zoom_are_in_the_link(user, visitor):
    user.open("/examples/survey").pick("y", "PC3")
    user["#more-plot summary"].click()
    before = user.figure("biplot", "calcdata[0][0].x")
    user.tick("Flip PC1")
    assert user.figure("biplot", "calcdata[0][0].x") == pytest.approx(-before)
    user.drag("#biplot .nsewdrag", (0.3, 0.3), (0.6, 0.6))
    colleague = visitor().open(user.wait_for_setting("zoom").page.url)
    expect(colleague["#biplot .ytitle"]).to_have_text("PC3 (11.6%)")
    assert colleague.figure("biplot", "layout.xaxis.range") == pytest.approx(
        user.figure("biplot", "layout.xaxis.range"), abs=0.02
    )
    colleague["#biplot .nsewdrag"].dblclick(force=True)
    expect(colleague.page).not_to_have_url(user.page.url)
    assert "zoom" not in colleague.view


@pytest.mark.parametrize("size", [(1440, 900), (390, 844)])
def test_labels_do_not_overlap_and_the_page_fits_its_window(visitor, size):
    user = visitor(*size).upload(measurements(50, 8))
    boxes = user["#biplot .textpoint text"].evaluate_all(BOXES)
    assert len(boxes) > (35 if size[0] > 400 else 10)
    assert not [pair for pair in combinations(boxes, 2) if overlap(*pair)]
    width, height = user.page.evaluate(
        "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    )
    assert width == size[0] and (height == size[1] or size[0] < 400)


def test_ticks_at_the_ends_of_the_biplot_show_whole_and_push_no_margin_out(user):
    # A margin that is pushed out has the whole chart drawn a second time.
    user.upload(SURVEY)
    planned, used = user["#biplot .js-plotly-plot"].evaluate(
        """async (chart) => {
          const ranges = { "xaxis.range": [-4, 4], "yaxis.range": [-4, 4] };
          await Plotly.relayout(chart, { "yaxis.scaleanchor": false, ...ranges });
          return [chart._fullLayout.margin, chart._fullLayout._size].map(({ l, r, t, b }) => [l, r, t, b]);
        }"""
    )
    assert used == planned
    chart = user["#biplot .js-plotly-plot"].bounding_box()
    top, right = user["#biplot .ytick text"].last, user["#biplot .xtick text"].last
    for tick in (top, right):
        expect(tick).to_have_text("4")
        expect(tick).to_be_visible()
    assert top.bounding_box()["y"] >= chart["y"]


def test_no_button_sends_a_chart_anywhere(user):
    user.open("/examples/iris")
    titles = user[".modebar-btn"].evaluate_all("(buttons) => buttons.map((button) => button.dataset.title)")
    assert sorted(titles) == ["Box Select", "Lasso Select", "Pan", "Reset axes", "Zoom"]


def test_markup_shows_as_typed(user):
    table = measurements(12).rename(columns={"m1": "<b>x</b> & %{y}"}).assign(site=["<i>a</i>", "&lt;"] * 6)
    user.upload(table, f"{MARKUP}.csv")
    expect(user["h1"]).to_have_text(f"{MARKUP}.csv")
    expect(user["#biplot .legendtext"]).to_have_text(["&lt;", "<i>a</i>"])
    expect(user["#biplot"]).to_contain_text("<b>x</b> & %{y}")
    expect(user["#variable-errors"]).to_contain_text("<b>x</b> & %{y}")
    expect(user.press("Data")["#table-grid"]).to_contain_text("<i>a</i>")


def test_the_interpretation_follows_k_and_works_by_keyboard(user):
    user.open("/examples/iris")["#interpretation > button"].press("Enter")
    expect(user["#interpretation-text"]).to_contain_text("with virginica highest and setosa lowest")
    expect(user.page.get_by_role("checkbox", name="Scale")).to_be_checked()
    expect(user["#scale [role=option]"]).to_have_count(0)
    user.page.get_by_role("slider", name="Components kept (k)").press("ArrowRight")
    expect(user["#interpretation-text"]).to_contain_text("Keeping 3 components loses 0.5%")


def test_a_check_is_fixed_in_one_click(user):
    user.upload(measurements().assign(m3=lambda table: table.m3 * 1000)).tick("Scale")
    expect(user["#foremost"]).to_contain_text("m3 dominates through its units")
    user.press("Scale the variables")
    expect(user["#scale input"]).to_be_checked()
    expect(user["#to-know .check"]).to_have_count(0)


def test_a_refused_change_is_explained_and_undone(user):
    user.upload("a,b\n1,-2\n2,5\n4,3\n")
    user.pick("+ Add a step", "Log, for skewed values")
    expect(user["#alert"]).to_contain_text("column “b”")
    expect(user.menu("+ Add a step")).to_have_text("+ Add a step")
    expect(user["#step-list"]).to_have_count(0)
    expect(user["#biplot .xtitle"]).to_be_visible()


def test_the_body_is_busy_from_the_click_until_the_new_page_is_drawn(user):
    assert user.open("/examples/survey").page.evaluate(
        "$('#scale input').click(), document.body.matches('.busy')"
    )
    expect(user.settle()["body"]).not_to_contain_class("busy")
    expect(user["#biplot .xtitle"]).to_have_text("PC1 (67.0%)")


def test_quick_changes_all_take_effect(user):
    user.upload(measurements())["#more-plot summary"].click()
    user.page.evaluate("""for (const id of ["ellipses", "grey", "scale"]) $(`#${id} input`).click()""")
    view = user.settle().view
    assert (view["ellipses"], view["grey"], view["scale"]) == ("1", "1", "0")


def test_variables_are_chosen_by_searching_and_applied_once(user):
    user.upload(measurements(20, 300)).press("Variables…")
    search, ticks = user.page.get_by_label("Search variables"), user["#variable-list input"]
    search.fill("M29, m7")
    expect(ticks).to_have_count(22)
    user.press("Only these").page.get_by_label("m70", exact=True).uncheck()
    assert "without_variables" not in user.view
    expect(user.press("Apply")["#size"]).to_have_text("20 samples × 21 variables")
    user.press("Variables…").press("Untick all numbers")
    expect(user.page.get_by_role("button", name="Apply")).to_be_disabled()
    user.press("Cancel").press("Variables…")
    expect(user["#variables-dialog output"]).to_contain_text("21 of 301 are ticked")
    expect(user.press("Tick all numbers").press("Apply")["#size"]).to_have_text("20 samples × 300 variables")


@pytest.mark.parametrize("size", [(1440, 900), (390, 844)])
def test_what_arrives_late_moves_no_chart(visitor, size):
    user, held = visitor(*size), []
    user.page.route(
        "**/_dash-update-component*",
        lambda route: held.append(route) if "late-parts" in route.request.post_data else route.fallback(),
    )
    user.open().choose("#drop-zone", measurements(1100, 1000).assign(m3=lambda table: table.m1))
    expect(user["#headline"]).to_contain_text("Interpreting")
    expect(user[".plot .main-svg:first-child"]).to_have_count(5)
    before = user[".plot"].evaluate_all(BOXES)
    while not held:
        user.page.wait_for_timeout(50)
    user.page.unroute_all(behavior="ignoreErrors")
    user.page.evaluate("pca.redraw()")
    expect(user.settle()["#headline"]).to_contain_text("site")
    assert user[".plot"].evaluate_all(BOXES) == before


def test_the_suggested_k_is_offered_while_it_differs(user):
    offer = user.open("/examples/survey").page.get_by_role("button", name="Keep 1, as suggested")
    user["#k [role=slider]"].press("ArrowLeft")
    expect(offer).to_be_hidden()
    user["#k [role=slider]"].press("End")
    offer.click()
    expect(user["#summary"]).to_contain_text("One component")
    expect(offer).to_be_hidden()


@pytest.mark.parametrize("table", [experiment(), measurements(40, 8)], ids=["wide", "crowded"])
def test_no_label_covers_a_labelled_point(user, table):
    labels = user.upload(table)["#biplot .textpoint text"].evaluate_all(BOXES)
    points = user["#biplot .trace:has(.textpoint) .point:not([style*='fill-opacity: 0;'])"].evaluate_all(
        BOXES
    )
    assert len(points) == len(table) < len(labels)
    assert not [(label, point) for label in labels for point in points if overlap(label, point)]


def test_legends_stack_without_overlap_and_give_their_room_back(user):
    def top_of_plot():
        return user["#biplot .nsewdrag"].bounding_box()["y"]

    user.upload(measurements().assign(sex=["female", "male"] * 30))["#more-plot summary"].click()
    alone = top_of_plot()
    user.pick("Shape by", "sex").tick("Group ellipses")
    legends = user["#biplot .infolayer > [class^=legend]"]
    expect(legends).to_have_count(3)
    boxes = user["#biplot [class^=legend] text, #biplot .nsewdrag"].evaluate_all(BOXES)
    assert not [pair for pair in combinations(boxes, 2) if overlap(*pair)]
    user.pick("Shape by", "Same as colour").tick("Group ellipses")
    assert top_of_plot() == alone


def test_a_swipe_on_a_chart_scrolls_a_phone_and_a_tap_still_selects(visitor):
    user = visitor(390, 844, has_touch=True, is_mobile=True).open("/examples/survey")
    touch = user.page.context.new_cdp_session(user.page)

    def swipe(target):
        user[target].evaluate("(part) => part.scrollIntoView({block: 'center'})")
        box, before = user[target].bounding_box(), user.page.evaluate("scrollY")
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        for step in range(9):
            points = [{"x": x + step * 4, "y": y + step * 12}]
            touch.send(
                "Input.dispatchTouchEvent",
                {"type": "touchMove" if step else "touchStart", "touchPoints": points},
            )
        user.page.wait_for_timeout(150)  # or the page would be flung on
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return before - user.settle().page.evaluate("scrollY")

    assert swipe("#biplot .nsewdrag") > 40 and "zoom" not in user.view
    box = user["#biplot .point"].first.bounding_box()
    user.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    user.wait_for_setting("selected")["#biplot .modebar-btn[data-title=Zoom]"].tap()
    assert swipe("#biplot .nsewdrag") == 0
    user.wait_for_setting("zoom").press("Components")
    assert swipe("#space canvas") > 40


def test_a_large_table_is_drawn_as_a_density_that_refines_on_zoom(user):
    user.upload(measurements(15_000, 3))
    expect(user["#biplot-card .caption"]).to_contain_text("density of all 15,000 samples")
    user.drag("#biplot .nsewdrag", (0.45, 0.45), (0.55, 0.55))
    expect(user["#biplot .heatmaplayer image"]).to_have_count(0)
    assert user["#biplot .point"].count() > 100


def test_a_link_that_does_not_open_says_why(user):
    expect(user.open("/d/0123")["#content"]).to_contain_text("There is no dataset at this link")
    link = user.open("/examples/survey").page.url
    expect(user.open().open(f"{link}&x=first")["#content"]).to_contain_text("“x” cannot be “first”")
    user["text=Open it with the default settings"].click()
    expect(user["#biplot .xtitle"]).to_have_text("PC1 (60.8%)")


def test_a_name_that_no_longer_fits_is_dropped_and_back_restores_it(user):
    user.upload(measurements().assign(other=lambda table: (table.index * 37 % 11) * 100.5))
    user["#more-plot summary"].click()
    user.page.get_by_label("Name of PC1").fill("Site")
    user.tick("Scale")
    expect(user["#alert"]).to_contain_text("“Site” is now PC2")
    user.press("Variables…").page.get_by_label("Search variables").fill("other")
    expect(user.press("Only these").press("Apply")["#alert"]).to_contain_text("that name is dropped")
    user.page.go_back()
    expect(user["#biplot .ytitle"]).to_contain_text("Site (PC2")
    user["#more-plot summary"].click()


def test_the_headline_doubts_a_plotted_component_that_does_not_stand_out_from_noise(user):
    expect(user.open("/examples/iris")["#doubts"]).to_have_text("PC2 does not stand out from noise.")
    expect(user.pick("y", "PC3")["#doubts"]).to_have_text("PC3 does not stand out from noise.")
