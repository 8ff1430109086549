"""A test that kills gunicorn at random moments during uploads, and checks the store after each restart.

Run it as `python -m benchmarks.kills [--rounds 100]`.
"""

import argparse
import gzip
import random
import sqlite3
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import requests

from pca_server.store.files import digest
from tests import running
from tests.pca_server.tables import made_up, reference
from tests.pca_server.visitor import Visitor

KEY = "kills"
SHAPES = [(20, 4), (500, 10), (5000, 30)]


@dataclass
class Outcome:
    """The counts of uploads and of faults over all rounds."""

    acknowledged: int = 0
    stored_unacknowledged: int = 0  # datasets that are whole, although the kill came before the answer
    interrupted: int = 0  # kills that left files for the next start to remove
    lost: int = 0
    half_written: int = 0
    left_over: int = 0


@dataclass(frozen=True)
class File:
    """The bytes of a file to upload, and the eigenvalues that numpy finds for it."""

    content: bytes
    eigenvalues: np.ndarray


def _files() -> dict[str, File]:
    """Return the files to upload, by name."""
    made = {f"{rows}.csv": made_up(rows, columns) for rows, columns in SHAPES}
    files = {name: File(content, reference(values)[0]) for name, (content, values) in made.items()}
    packed = files["500.csv"]  # a packed file is read by a child process
    return {**files, "500.csv.gz": File(gzip.compress(packed.content), packed.eigenvalues)}


def _keep_uploading(url: str, name: str, file: File, acknowledged: set[str], first: threading.Event) -> None:
    """Upload a file until the server dies. Add each answered id to `acknowledged`, and set `first`."""
    visitor = Visitor(url, KEY)
    try:
        for _ in range(1000):
            acknowledged.add(visitor.upload(file.content, f"name={name}")[0])
            first.set()
    except (requests.RequestException, ValueError):  # the server is gone, perhaps in mid-answer
        return


def _records(data: Path) -> dict[str, tuple[str, Path]]:
    """Return each stored dataset's file name and folder by its id, read without the app."""
    with closing(sqlite3.connect(data / "records.sqlite3")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        rows = db.execute("SELECT id, name, folder FROM datasets JOIN uploads ON folder = upload").fetchall()
    return {id: (name, data / "uploads" / folder / digest(id)) for id, name, folder in rows}


def _is_whole(visitor: Visitor, id: str, folder: Path, file: File) -> bool:
    """Return True if a dataset has the file's bytes, and the server gives numpy's eigenvalues for it."""
    reply = visitor.pca(id)
    stored = folder.with_name("file")
    if reply.status != 200 or not stored.exists() or stored.read_bytes() != file.content:
        return False
    return np.allclose(reply.json["eigenvalues"], file.eigenvalues, rtol=1e-8)


def _folders(data: Path) -> set[Path]:
    """Return the paths of all uploads, datasets and scratch files in the data folder."""
    return {*data.glob("scratch/*"), *data.glob("uploads/*"), *data.glob("uploads/*/*/")}


def run(folder: Path, rounds: int, seed: int = 0) -> Outcome:
    """Start and kill the server so many times, with its data in `folder`, and count what survives."""
    files = _files()
    data = folder / "data"
    moments = random.Random(seed)
    outcome = Outcome()
    acknowledged: set[str] = set()
    broken: set[str] = set()
    records: dict[str, tuple[str, Path]] = {}
    at_kill: set[Path] = set()
    for turn in range(rounds + 1):
        with (
            running.hosted(folder, "--workers", 2, PCA_UPLOAD_KEY=KEY) as server,
            ThreadPoolExecutor(len(files)) as pool,
        ):
            visitor = Visitor(server.url)
            earlier = records
            records = _records(data)
            named = {path for _, own in records.values() for path in (own, own.parent)}
            outcome.interrupted += bool(at_kill - named)
            outcome.left_over += len(_folders(data) - named)
            # Each dataset is checked after the kill that followed it, and all again at the end.
            to_check = set(records) if turn == rounds else records.keys() - earlier.keys()
            for id in to_check:
                name, own = records[id]
                if not _is_whole(visitor, id, own, files[name]):
                    broken.add(id)
            if turn < rounds:
                first = threading.Event()
                uploaders = [
                    pool.submit(_keep_uploading, server.url, name, file, acknowledged, first)
                    for name, file in files.items()
                ]
                first.wait(60)
                time.sleep(moments.uniform(0, 1))
                server.kill()
                for uploader in uploaders:
                    uploader.result()
                at_kill = _folders(data)
    outcome.acknowledged = len(acknowledged)
    outcome.stored_unacknowledged = len(records.keys() - acknowledged)
    outcome.lost = len(acknowledged - (records.keys() - broken))
    outcome.half_written = len(broken)
    return outcome


def main() -> None:
    """Print the outcome, and exit with an error if anything was lost, half-written or left over."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    with tempfile.TemporaryDirectory() as folder:
        outcome = run(Path(folder), parser.parse_args().rounds)
    print(outcome)
    if outcome.lost or outcome.half_written or outcome.left_over:
        sys.exit(1)


if __name__ == "__main__":
    main()
