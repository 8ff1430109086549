"""A benchmark of the page on a small table in Chromium, against a bare redraw by Plotly in the same run.

Run it as `python -m benchmarks.small [FILE]`. Without a file, it makes up a table of 50 × 4.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.browsing import chromium, rest, write_table
from benchmarks.tables import print_markdown
from tests import running

ROUNDS = 7
TOGGLES = 6  # how many are timed in each round
WARM_UP = 2  # the first toggles are not timed, since each view then still fetches its advice
# The script that keeps the time in the page. Each time runs to the end of a frame, from the last click or, if
# there has been none, from the navigation.
WATCH = """{
    let start = 0;
    addEventListener("click", () => { start = performance.now() }, true);
    window.until = async (selector) => {
        do await new Promise(requestAnimationFrame); while (!document.querySelector(selector));
        return scheduler.postTask(() => (performance.now() - start) / 1000, {priority: "user-blocking"});
    };
    window.redrawn = async (charts) => {
        await Promise.all(charts.map((chart) => new Promise((done) => chart.once("plotly_afterplot", done))));
        return until("body");
    };
    window.charts = () => [...document.querySelectorAll("#overview .js-plotly-plot")];
    window.figures = () => charts().map(({data, layout}) => JSON.stringify({data, layout}));
    window.bare = (texts) => {
        const all = charts(), parsed = texts.map((text) => JSON.parse(text)), done = redrawn(all);
        start = performance.now();
        all.forEach((chart, i) => Plotly.react(chart, parsed[i].data, parsed[i].layout));
        return done;
    };
    window.cold = Promise.all(["#header h1", "#variable-errors .xtitle"].map(until));
}"""
KILOBYTES = "performance.getEntriesByType('resource').reduce((sum, one) => sum + one.transferSize, 0) / 1000"
# What appears last in the Components tab: in its flat charts, and in its 3-D chart.
LATE = ["#pairs .infolayer text", "#space .annotation-scene"]
STEPS = [
    "Bare redraw",
    "Toggle Scale, to the last chart",
    "Cold link, to the name and the finding",
    "Cold link, to the last chart",
    "Components tab, to the flat charts",
    "Components tab, to the 3-D chart too",
]


def toggles(page: Page) -> tuple[float, float]:
    """Return the median seconds of a toggle of Scale, and those of a bare redraw of the same figures.

    Both views have their advice before any toggle is timed, so that each chart is drawn only once.
    """
    whole, figures = [], []
    for _ in range(WARM_UP + TOGGLES):
        page.evaluate("void (window.toggled = redrawn(charts()))")
        page.click("#scale input")
        whole.append(page.evaluate("toggled"))
        rest(page, 400)
        figures.append(page.evaluate("figures()"))
    bare = []
    for one in figures[WARM_UP:]:
        bare.append(page.evaluate("bare", one))
        page.wait_for_timeout(400)
    return float(np.median(whole[WARM_UP:])), float(np.median(bare))


def measure(server: running.Server, file: Path) -> list[float]:
    """Return the seconds of each of `STEPS`, and then the kilobytes that a cold link loads.

    The file is uploaded anew and opened in a new browser, so that no cache has anything.
    """
    with running.DIRECT.open(f"{server.url}/api/datasets?name={file.name}", file.read_bytes()) as reply:
        link = f"{server.url}/d/{json.load(reply)['id']}"
    with chromium() as browser:
        page = new_page(browser)
        page.goto(link, wait_until="commit")
        finding, last_chart = page.evaluate("cold")
        rest(page)
        kilobytes = page.evaluate(KILOBYTES)
        toggle, bare = toggles(page)
        page.evaluate("(all) => void (window.opened = Promise.all(all.map(until)))", LATE)
        page.get_by_role("button", name="Components", exact=True).click()
        flat, space = page.evaluate("opened")
        return [bare, toggle, finding, last_chart, flat, max(flat, space), kilobytes]


def new_page(browser: Browser) -> Page:
    """Return a blank page that will run `WATCH` in whatever it opens."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.add_init_script(WATCH)
    page.wait_for_timeout(1000)  # the browser itself is still starting
    return page


def main() -> None:
    """Print each step's median time, and its ratio to that of the bare redraw."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        file = Path(sys.argv[1]) if sys.argv[1:] else write_table(folder / "table.csv", 50, 4, groups=1)
        with running.dashboard(folder) as server:
            rounds = [measure(server, file) for _ in range(ROUNDS)]
    *times, kilobytes = np.median(rounds, axis=0)
    bare = times[0]
    rows = [[step, f"{time:.3f} s", f"{time / bare:.1f}×"] for step, time in zip(STEPS, times, strict=True)]
    print_markdown([file.name, "Time", "Over a bare redraw"], rows)
    print(f"A cold link loads {kilobytes / 1000:.2f} MB.")


if __name__ == "__main__":
    main()
