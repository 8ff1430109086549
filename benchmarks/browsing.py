"""What the benchmarks of the page share: a browser, CSV files to give it, and a stopwatch."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
from playwright.sync_api import Browser, Page, expect, sync_playwright
from pyarrow import csv

from benchmarks.tables import low_rank_plus_noise
from tests.browser.driver import FLAGS
from tests.running import chromium_path

# A script that times the page, from the user's event to the frame after the chosen elements' text changes.
STOPWATCH = """([event, selector]) => {
    const text = () => [...document.querySelectorAll(selector)].map((element) => element.textContent).join();
    const before = text();
    window.elapsed = new Promise((resolve) => addEventListener(event, () => {
        const start = performance.now();
        const look = () => /\\d/.test(text()) && text() !== before
            ? requestAnimationFrame(() => resolve((performance.now() - start) / 1000))
            : requestAnimationFrame(look);
        requestAnimationFrame(look);
    }, {once: true, capture: true}));
}"""


@contextmanager
def chromium() -> Iterator[Browser]:
    """Start a headless Chromium, or exit if none is installed."""
    with sync_playwright() as playwright:
        path = chromium_path()
        if not path:
            sys.exit("Install Chromium, or set PCA_CHROMIUM to a Chrome.")
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


def start_page(browser: Browser, url: str) -> Page:
    """Open the start page in a new browser context, and wait until it has loaded."""
    page = browser.new_context(viewport={"width": 1440, "height": 900}).new_page()
    page.set_default_timeout(600_000)
    page.goto(url)
    page.wait_for_load_state("networkidle")
    return page


def seconds(page: Page, event: str, changing: str, act: Callable[[], object]) -> float:
    """Call `act`, and return the seconds from the DOM event that it causes until the page shows the result.

    `changing` is the selector of the elements whose text changes when the result is drawn.
    """
    page.evaluate(STOPWATCH, [event, changing])
    act()
    return float(page.evaluate("window.elapsed"))


def stopwatch(act: Callable[[], object]) -> float:
    """Return the seconds that a call of `act` takes."""
    started = time.perf_counter()
    act()
    return time.perf_counter() - started


def upload_seconds(page: Page, file: Path) -> float:
    """Upload a file, and return the seconds until its biplot is drawn."""
    return seconds(page, "change", "#biplot .xtitle", lambda: page.set_input_files("#drop-zone input", file))


def toggle_seconds(page: Page) -> float:
    """Toggle Scale, and return the seconds until the biplot is redrawn."""
    return seconds(page, "click", "#biplot .xtitle", lambda: page.click("#scale input"))


def rest(page: Page, milliseconds: int = 1500) -> None:
    """Wait until the page is idle and has its advice, and then for so many milliseconds more."""
    expect(page.locator("body.busy, body.advising, [data-dash-is-loading]")).to_have_count(0, timeout=600_000)
    page.wait_for_timeout(milliseconds)


def write_table(path: Path, n: int, p: int, groups: int = 0, missing: float = 0, rank: int = 10) -> Path:
    """Write a CSV file of a low rank plus noise, to four decimals, and return its path.

    With `groups`, the samples have names and fall into so many groups. `missing` is the share of empty cells.
    """
    rng = np.random.default_rng(0)
    x = low_rank_plus_noise(rng, n, p, np.linspace(2, 0.5, rank))
    columns = {}
    if groups:
        codes = np.arange(n) % groups
        x += rng.normal(0, 2, (groups, p))[codes]
        columns = {"sample": [f"s{row}" for row in range(n)], "group": [f"g{code}" for code in codes]}
    if missing:
        x[rng.random(x.shape) < missing] = np.nan
    numbers = {f"v{j + 1}": pa.array(x[:, j].round(4), from_pandas=True) for j in range(p)}
    csv.write_csv(pa.table(columns | numbers), path)
    return path
