"""A benchmark of the page against the tutorial app, on 100,000 × 50 in Chromium, to the painted frame."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser

from benchmarks.browsing import (
    chromium,
    rest,
    seconds,
    start_page,
    toggle_seconds,
    upload_seconds,
    write_table,
)
from benchmarks.tables import print_markdown
from tests import running

ROUNDS = 5
STEPS = 3  # of the slider, in each round
# How many times faster than the tutorial app each action should be.
TARGETS = {"Upload to plot": 5, "Toggle Scale": 10, "Slider step": 25}


def measure(browser: Browser, url: str, file: Path) -> list[float]:
    """Return the seconds of an upload, of a toggle of Scale, and of an average step of the slider.

    The file is uploaded anew each time, so that the toggle needs a fit that no cache has.
    """
    page = start_page(browser, url)
    times = [upload_seconds(page, file)]
    rest(page)
    times.append(toggle_seconds(page))
    rest(page)
    page.focus("#k [role=slider]")
    steps = []
    for _ in range(STEPS):
        steps.append(
            seconds(
                page, "keydown", "#variable-errors .trace text", lambda: page.keyboard.press("ArrowRight")
            )
        )
        rest(page)
    times.append(sum(steps) / STEPS)
    page.context.close()
    return times


def main() -> None:
    """Print both apps' median times, and their ratios."""
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        port = running.free_port()
        file = write_table(folder / "table.csv", 100_000, 50)
        command = [sys.executable, "-m", "benchmarks.tutorial_app", port]
        with (
            running.started(command, port, folder / "log", probe="/") as tutorial,
            running.dashboard(folder) as ours,
        ):
            rounds = [
                [measure(browser, server.url, file) for server in (tutorial, ours)] for _ in range(ROUNDS)
            ]
    print_markdown(
        ["100,000 × 50", "Tutorial app", "PCA Dashboard", "Ratio", "Target"],
        (
            [action, f"{slow:.2f} s", f"{quick:.3f} s", f"{slow / quick:.1f}×", f"{target}×"]
            for (action, target), slow, quick in zip(TARGETS.items(), *np.median(rounds, axis=0), strict=True)
        ),
    )


if __name__ == "__main__":
    main()
