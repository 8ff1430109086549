"""A benchmark of the Groups tab against the Components tab, on 100,000 × 50 in Chromium."""

import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser

from benchmarks.browsing import chromium, rest, seconds, start_page, upload_seconds, write_table
from benchmarks.tables import print_markdown
from tests import running

ROUNDS = 5
# For each tab, the selector of what it draws last.
LAST_CHARTS = {"Components": "#space .legendtext", "Groups": "#samples-heat-map .xtitle"}


def opening(browser: Browser, url: str, file: Path, tab: str) -> float:
    """Return the seconds from a click on a tab to the painted frame of its last chart.

    The file is uploaded anew each time, so that no cache has what the tab needs.
    """
    page = start_page(browser, url)
    upload_seconds(page, file)
    rest(page)
    time = seconds(page, "click", LAST_CHARTS[tab], page.get_by_role("button", name=tab, exact=True).click)
    page.context.close()
    return time


def main() -> None:
    """Print both tabs' median times, and their ratio."""
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        file = write_table(Path(name) / "table.csv", 100_000, 50, groups=4)
        with running.dashboard(Path(name)) as server:
            rounds = [[opening(browser, server.url, file, tab) for tab in LAST_CHARTS] for _ in range(ROUNDS)]
    components, groups = np.median(rounds, axis=0)
    row = [
        "100,000 × 50, in four groups",
        f"{components:.2f} s",
        f"{groups:.2f} s",
        f"{groups / components:.2f}",
    ]
    print_markdown(["Table", *LAST_CHARTS, "Ratio"], [row])


if __name__ == "__main__":
    main()
