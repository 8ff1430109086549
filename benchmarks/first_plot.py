"""A benchmark of a new fit of 4,000 × 4,000, from a click to its plot, against scikit-learn's fit alone."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.browsing import (
    chromium,
    rest,
    start_page,
    stopwatch,
    toggle_seconds,
    upload_seconds,
    write_table,
)
from benchmarks.fit import scikit_learn
from benchmarks.tables import print_markdown
from tests import running

ROUNDS, SIDE, RANK = 5, 4000, 5


def main() -> None:
    """Print the median times to the first plot and to all components."""
    rounds = []
    with (
        tempfile.TemporaryDirectory() as name,
        chromium() as browser,
        running.dashboard(Path(name)) as server,
    ):
        file = write_table(Path(name, "table.csv"), SIDE, SIDE, rank=RANK)
        x = np.ascontiguousarray(pd.read_csv(file))
        for _ in range(ROUNDS):
            page = start_page(browser, server.url)
            upload_seconds(page, file)  # a new upload, so that no cache has the fit
            rest(page)
            theirs = stopwatch(partial(scikit_learn, x))
            first = toggle_seconds(page)
            whole = first + stopwatch(page.locator("#scree .xtitle", has_text="of 50").wait_for)
            rounds.append([theirs, first, whole])
            page.context.close()
    theirs, *ours = np.median(rounds, axis=0)
    row = [f"{SIDE:,} × {SIDE:,}", f"{theirs:.2f} s", *(f"{one:.2f} s, {one / theirs:.1f}×" for one in ours)]
    print_markdown(["Table", "scikit-learn", "To the first plot", "To all 50 components"], [row])


if __name__ == "__main__":
    main()
