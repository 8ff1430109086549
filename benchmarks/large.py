"""A benchmark of large tables, from the upload to every tab and export: time, memory, and how both grow."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page, expect

from benchmarks.browsing import (
    chromium,
    rest,
    start_page,
    stopwatch,
    toggle_seconds,
    upload_seconds,
    write_table,
)
from benchmarks.tables import print_markdown
from tests import running

# Pairs of tables, given as arguments of `write_table`. The second has ten times the cells of the first.
PAIRS = [
    ((100_000, 50, 4), (1_000_000, 50, 4)),
    ((200_000, 3, 4), (2_000_000, 3, 4)),
    ((1581, 1581, 4), (5000, 5000, 4)),
    ((1000, 1800, 8, 0.01), (1000, 18_000, 8, 0.01)),
]
TABS = ("Components", "Variables", "Samples", "Groups", "Distances", "Step by step", "Data")
DOWNLOADS = {"/diagnostics": "diagnostics", "Workbook": "export/results.xlsx"}
# The selector of anything that has yet to be drawn.
UNDRAWN = "body.busy, .plot:not(:has(.main-svg)), .grid:not(:has(.ag-cell))"


@contextmanager
def memory_of(pid: int) -> Iterator[list[int]]:
    """Give a list that fills with readings of the resident memory of a process and its children.

    The readings are in bytes, and include mapped files.
    """
    process = psutil.Process(pid)
    samples: list[int] = []
    done = threading.Event()

    def watch() -> None:
        while not samples or not done.wait(0.1):
            with suppress(psutil.Error):
                samples.append(
                    sum(one.memory_info().rss for one in (process, *process.children(recursive=True)))
                )

    threading.Thread(target=watch).start()
    try:
        yield samples
    finally:
        done.set()


def open_tab(page: Page, tab: str) -> None:
    """Open a tab, and wait until everything in it is drawn."""
    page.get_by_role("button", name=tab, exact=True).click()
    expect(page.locator(UNDRAWN)).to_have_count(0, timeout=600_000)
    assert page.locator("#alert").is_hidden(), page.locator("#alert").text_content()


def download(url: str) -> None:
    """Fetch a URL to its end, and keep nothing."""
    with running.DIRECT.open(url) as reply:
        while reply.read(1 << 20):
            pass


def measure(browser: Browser, shape: tuple) -> list[float]:
    """Return the seconds of each step, and then the peak memory over the idle server's, in GB."""
    with tempfile.TemporaryDirectory() as name, running.dashboard(Path(name)) as server:
        file = write_table(Path(name, "table.csv"), *shape)
        page = start_page(browser, server.url)
        with memory_of(server.process.pid) as memory:
            found = [upload_seconds(page, file)]
            found.append(stopwatch(partial(rest, page, 0)))
            found.append(toggle_seconds(page))
            for tab in TABS:
                rest(page, 0)
                found.append(stopwatch(partial(open_tab, page, tab)))
            dataset, query = page.evaluate("[pca.datasetId(), pca.query()]")
            for route in DOWNLOADS.values():
                found.append(
                    stopwatch(partial(download, f"{server.url}/api/datasets/{dataset}/{route}?{query}"))
                )
        page.context.close()
    return [*found, (max(memory) - memory[0]) / 1e9]


def rows(browser: Browser) -> Iterator[list[str]]:
    """Yield three rows for each pair of tables: the smaller, the larger, and their ratios."""
    for pair in PAIRS:
        small, large = (measure(browser, shape) for shape in pair)
        for (n, p, *_), found in zip(pair, (small, large), strict=True):
            yield [f"{n:,} × {p:,}", *(f"{s:.1f}" for s in found[:-1]), f"{found[-1]:.2f}"]
        yield [
            "*Ten times the cells*",
            *(f"{after / before:.1f}×" for before, after in zip(small, large, strict=True)),
        ]


def main() -> None:
    """Print the table of times and memory."""
    with chromium() as browser:
        print_markdown(["Table", "Upload", "Advice", "Toggle", *TABS, *DOWNLOADS, "GB"], rows(browser))


if __name__ == "__main__":
    main()
