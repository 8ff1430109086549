"""A load test in which viewers toggle Centre and Scale on a 10,000 × 50 table.

One viewer goes alone, and then a crowd goes while large files are uploaded. Run it as `python -m
benchmarks.load [--viewers 50] [--seconds 180] [--pause 2] [--workers 2]`.
"""

import argparse
import math
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import numpy as np
import psutil

from tests import running
from tests.pca_server.tables import made_up, reference, titles
from tests.pca_server.visitor import Visitor, axis_titles, figure_in, numbers_in
from tests.pca_server.watching import workers

KEY = "load"
UPLOAD_BYTES = 200_000_000
MOST_TOGGLES = 2000  # for each viewer
MOST_UPLOADS = 20
# numpy's eigenvalues and scores for each pair of settings of Centre and Scale.
Expected = dict[tuple[int, int], tuple[np.ndarray, np.ndarray]]


@dataclass
class Tally:
    """The times of some requests, the queries that got wrong answers, and the errors."""

    seconds: list[float] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        median, p95 = np.percentile(self.seconds or [np.nan], [50, 95])
        return (
            f"{len(self.seconds)} done, {len(self.errors)} errors, {len(self.wrong)} wrong; "
            f"median {median:.2f} s, p95 {p95:.2f} s"
        )


def is_right(page: dict, eigenvalues: np.ndarray, scores: np.ndarray) -> bool:
    """Return True if the biplot has numpy's explained variance in its titles, and numpy's scores."""
    points = max(figure_in(page, "biplot")["data"], key=lambda trace: len(numbers_in(trace.get("x", []))))
    drawn = np.column_stack([numbers_in(points["x"]), numbers_in(points["y"])])
    same_points = drawn.shape == (len(scores), 2) and np.allclose(drawn, scores[:, :2], rtol=1e-5, atol=1e-6)
    return same_points and axis_titles(page) == titles(eigenvalues)


def toggle(
    url: str, id: str, expected: Expected, until: float, pause: float, seed: int, tally: Tally
) -> None:
    """Act as one viewer until the time `until`, with `pause` seconds on average between random toggles."""
    visitor = Visitor(url, keep_alive=True)
    choices = random.Random(seed)
    fit = [1, 1]  # the settings of Centre and Scale
    last = None
    for _ in range(MOST_TOGGLES):
        time.sleep(choices.uniform(0, 2 * pause))
        if (started := time.monotonic()) > until:
            return
        fit[choices.randrange(2)] ^= 1
        query = "center={}&scale={}".format(*fit)
        try:
            page = visitor.page(f"/d/{id}", query, last=last)
            tally.seconds.append(time.monotonic() - started)
            if page["status"].get("alert") or not is_right(page, *expected[fit[0], fit[1]]):
                tally.wrong.append(query)
            if page["status"].get("late") and "alert" in visitor.late_parts(f"/d/{id}", query):
                tally.errors.append("The advice was refused.")
            last = query
        except Exception as error:
            tally.errors.append(repr(error)[:200])


def keep_uploading(url: str, file: Path, until: float, tally: Tally) -> None:
    """Upload and delete a file again and again, until the time `until` or `MOST_UPLOADS`."""
    visitor = Visitor(url, KEY)
    for _ in range(MOST_UPLOADS):
        if (started := time.monotonic()) > until:
            return
        try:
            with file.open("rb") as content:
                id, token = visitor.upload(content)
            tally.seconds.append(time.monotonic() - started)
            assert visitor.ask("DELETE", f"/api/datasets/{id}", token).status == 204
        except Exception as error:
            tally.errors.append(repr(error)[:200])


def private_megabytes(processes: list[psutil.Process]) -> float:
    """Return the processes' resident memory without mapped files, which the system can drop."""
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            memory = process.memory_info()
            total += memory.rss - getattr(memory, "shared", 0)
    return total / 1e6


def processor_seconds(processes: list[psutil.Process]) -> float:
    """Return the user and system time that the processes have spent."""
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def measure(folder: Path, viewers: int, seconds: float, pause: float, processes: int) -> list[Tally]:
    """Run the test and print its figures. Return the tallies of one viewer, the crowd and the uploads."""
    content, values = made_up(10_000, 50)
    expected = {
        (center, scale): reference(values, center, scale) for center, scale in product((0, 1), repeat=2)
    }
    header, rows = content.split(b"\n", 1)
    large = folder / "large.csv"
    large.write_bytes(header + b"\n" + rows * math.ceil(UPLOAD_BYTES / len(rows)))
    alone, crowd, uploads = Tally(), Tally(), Tally()
    memory = []
    with running.hosted(folder, "--workers", processes, PCA_UPLOAD_KEY=KEY) as server:
        id, _ = Visitor(server.url, KEY).upload(content)
        toggle(server.url, id, expected, time.monotonic() + seconds / 9, pause / 10, 0, alone)
        print(f"One viewer alone: {alone}")
        id, _ = Visitor(server.url, KEY).upload(content)  # so that the crowd finds nothing cached either
        until = time.monotonic() + seconds
        serving = workers(server)
        start = psutil.cpu_times()
        spent_before = processor_seconds(serving)
        with ThreadPoolExecutor(viewers + 1) as pool:
            tasks = [
                pool.submit(toggle, server.url, id, expected, until, pause, seed, crowd)
                for seed in range(viewers)
            ]
            tasks.append(pool.submit(keep_uploading, server.url, large, until, uploads))
            while time.monotonic() < until:
                readers = [child for worker in serving for child in worker.children()]
                memory.append((private_megabytes(serving), private_megabytes(readers)))
                time.sleep(0.25)
        for task in tasks:
            task.result()
        spent = processor_seconds(serving) - spent_before
        offered = sum(psutil.cpu_times()) - sum(start)
        if workers(server) != serving or "Traceback" in server.log.read_text():
            crowd.errors.append(f"A worker failed:\n{server.log.read_text()[-2000:]}")
    held, reading = np.transpose(memory)
    print(f"{viewers} viewers: {crowd}\nUploads of {large.stat().st_size / 1e6:.0f} MB meanwhile: {uploads}")
    print(
        "Workers' MB, the most in each sixth of the time:",
        *(f"{part.max():.0f}" for part in np.array_split(held, 6)),
    )
    print(f"The reading process's MB, at most: {reading.max():.0f}")
    each = spent / max(len(crowd.seconds), 1)
    print(f"The workers had {spent / offered:.0%} of the processors, and spent {each:.3f} s a toggle.")
    return [alone, crowd, uploads]


def main() -> None:
    """Run the test, and exit with a list of any errors and wrong answers."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--viewers", type=int, default=50, choices=range(1, 201), metavar="1..200")
    parser.add_argument("--seconds", type=int, default=180, choices=range(6, 601), metavar="6..600")
    parser.add_argument("--pause", type=float, default=2, help="a viewer's mean seconds between toggles")
    parser.add_argument("--workers", type=int, default=2)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tallies = measure(Path(folder), given.viewers, given.seconds, given.pause, given.workers)
    faults = {fault for tally in tallies for fault in (*tally.errors, *tally.wrong)}
    if faults:
        sys.exit("\n".join(sorted(faults)))


if __name__ == "__main__":
    main()
