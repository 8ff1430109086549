import re

import pytest

from tests.browser import watched, webdriver
from tests.browser.driver import MISPLACED
from tests.tables import lapack_pca, measurements, numbers_of

HEADERS = ["이름", "지역", "키", "몸무게", "나이", "身長", "たいじゅう"]
# The cards of each tab that must show marks or rows.
CHARTS = {
    "Components": ["scree", "pairs"],
    "Variables": ["loadings-x", "loadings-y", "circle", "correlations"],
    "Samples": ["scores", "t2-q"],
    "Groups": ["scores", "boxes-1", "glance", "samples-heat-map"],
    "Distances": ["shepard", "map", "map-eigenvalues"],
    "Step by step": [f"step-{number}" for number in range(1, 8)],
    "Data": [],
    "Overview": ["biplot", "scree", "cumulative", "reconstruction", "variable-errors"],
}
GRIDS = {"Variables": ["variables"], "Samples": ["ranking"], "Data": ["table", "columns"]}


@pytest.fixture(params=[webdriver.firefox, webdriver.webkit], ids=["firefox", "webkit"])
def window(request, tmp_path):
    with request.param(tmp_path) as window, watched.dashboard(tmp_path) as server:
        window.send("url", url=server.url)
        window.settle()
        yield window


def shares(table, *, scale):
    eigenvalues = lapack_pca(numbers_of(table), scale=scale)[0]
    return eigenvalues / eigenvalues.sum()


def see_biplot(window, shares):
    window.find("#biplot .xtitle", f"PC1 ({shares[0]:.1%})")
    window.find("#biplot .ytitle", f"PC2 ({shares[1]:.1%})")
    window.settle()


def see_tab(window, tab):
    window.click(".tabs button", tab)
    window.find(".tabs [aria-current=page]", tab)
    for chart in CHARTS[tab]:
        window.scroll_to(f"#{chart}")
        window.find(f"#{chart} :is(.point, .js-line, .hm image)")
    for grid in GRIDS.get(tab, []):
        window.scroll_to(f"#{grid}-grid")
        window.find(f"#{grid}-grid .ag-cell:not(:empty)")
    if tab == "Components":
        window.scroll_to("#space-card")
        window.find("#space-card :is(canvas, .no-webgl)")  # Firefox has no WebGL without a screen
    window.settle()
    window.evaluate("scrollTo(0, 0)")


def see_popover(window, popover):
    button, panel = f"{popover} > button", f"{popover} > .panel"

    def misplaced():
        return window.evaluate(f"({MISPLACED})()")

    for close in (lambda: window.type(button, webdriver.ESCAPE), lambda: window.click("h1")):
        window.click(button)
        webdriver.eventually(lambda: not misplaced(), misplaced)
        close()
        window.find(f"{panel}:not(:popover-open)")


def test_from_a_file_to_a_figure(window, tmp_path):
    table = measurements(groups=("서울", "부산", "東京")).set_axis(HEADERS, axis=1)
    table["키"] *= 3  # so that scaling matters
    scaled, unscaled = shares(table, scale=True), shares(table, scale=False)
    table.to_csv(tmp_path / "측정.csv", index=False)

    window.type("#drop-zone input[type=file]", str(tmp_path / "측정.csv"))
    see_biplot(window, scaled)
    assert window.texts("h1, #size") == ["측정.csv", "60 samples × 5 variables"]
    assert set(window.texts("#biplot .legendtext")) == {"서울", "부산", "東京"}
    assert set(window.texts("#biplot text")) >= set(HEADERS[2:])

    window.click("#scale input")
    see_biplot(window, unscaled)
    window.type("#k [role=slider]", webdriver.ARROW_RIGHT)
    three_kept = f"Three components keep {unscaled[:3].sum():.1%} of the variance."
    window.find("#summary", three_kept)
    window.find("#reconstruction .textpoint", f"{unscaled[3:].sum():.1%}")

    window.settle()
    window.send("refresh")
    see_biplot(window, unscaled)
    assert window.texts("#summary") == [three_kept]
    window.send("back")
    window.find("#summary", f"Two components keep {unscaled[:2].sum():.1%} of the variance.")
    window.send("back")
    see_biplot(window, scaled)
    window.find("#scale input:checked")

    for popover in ("#export", "#interpretation", "#biplot-card .guide"):
        see_popover(window, popover)
    for tab in CHARTS:
        see_tab(window, tab)

    window.click("[aria-label='Save Biplot']")
    window.find("#save-dialog[open][aria-busy=false]")
    # WebKit gives a box even to the labels that are left out, which must not pass for an overlap.
    assert re.match(r"\d+ labels have no room", *window.texts("#save-dialog output"))
    assert window.find("#save-preview img", then="part.naturalWidth") > 300
    assert {f"PC1 ({scaled[0]:.1%})", *HEADERS[2:]} <= set(window.texts("#print-sheet text"))

    # The only error is this one, which shows that errors are heard.
    window.evaluate("console.error('The end')")
    assert window.evaluate(watched.ERRORS) == "The end\n"
