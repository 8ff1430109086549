"""A small table, or the file that is named, in Chromium: against release 0.1.0, and against bare Plotly."""

import json
import subprocess
import sys
import tempfile
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.browsing import chromium, rest, write_table
from benchmarks.tables import print_markdown
from tests import running

RELEASE, ROUNDS, TOGGLES = "ea77f66", 7, 6
# Times run to the end of a frame: from the last click, or else from the navigation.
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
LATE = ["#pairs .infolayer text", "#space .annotation-scene"]
STEPS = [
    "Cold link, to the name and the finding",
    "Cold link, to the last chart",
    "Cold link, kB",
    "Components tab, to the flat charts",
    "Components tab, to the 3-D chart too",
    "Toggle Scale, to the last chart",
    "Toggle Scale, over a bare redraw",
]


def released(folder: Path) -> AbstractContextManager[running.Server]:
    folder.mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=running.ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    return running.dashboard(folder, cwd=folder)


def toggles(page: Page) -> list[float]:
    """Once both views have their advice, so that each chart is drawn once."""
    whole, figures = [], []
    for _ in range(2 + TOGGLES):
        page.evaluate("void (window.toggled = redrawn(charts()))")
        page.click("#scale input")
        whole.append(page.evaluate("toggled"))
        rest(page, 400)
        figures.append(page.evaluate("figures()"))
    bare = []
    for one in figures[2:]:
        bare.append(page.evaluate("bare", one))
        page.wait_for_timeout(400)
    return [float(np.median(whole[2:])), float(np.median(whole[2:]) / np.median(bare))]


def measure(server: running.Server, file: Path) -> list[float]:
    """A new upload and a new browser, so that no cache has anything."""
    with running.DIRECT.open(f"{server.url}/api/datasets?name={file.name}", file.read_bytes()) as reply:
        link = f"{server.url}/d/{json.load(reply)['id']}"
    with chromium() as browser:
        page = new_page(browser)
        page.goto(link, wait_until="commit")
        cold = page.evaluate("cold")
        rest(page)
        cold.append(page.evaluate(KILOBYTES))
        toggled = toggles(page)
        page.evaluate("(all) => void (window.opened = Promise.all(all.map(until)))", LATE)
        page.get_by_role("button", name="Components", exact=True).click()
        flat, space = page.evaluate("opened")
        return [*cold, flat, max(flat, space), *toggled]


def new_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.add_init_script(WATCH)
    page.wait_for_timeout(1000)  # the browser itself is still starting
    return page


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        file = Path(sys.argv[1]) if sys.argv[1:] else write_table(folder / "table.csv", 50, 4, groups=1)
        with released(folder / "released") as before, running.dashboard(folder) as now:
            rounds = [[measure(server, file) for server in (before, now)] for _ in range(ROUNDS)]
    print_markdown(
        [file.name, RELEASE, "Now", "Ratio"],
        (
            [step, f"{then:.4g}", f"{ours:.4g}", f"{ours / then:.2f}"]
            for step, then, ours in zip(STEPS, *np.median(rounds, axis=0), strict=True)
        ),
    )


if __name__ == "__main__":
    main()
