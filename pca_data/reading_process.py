"""Reads a file into a staged dataset folder, in a process of its own where that is safer.

A child gives its memory back when it ends, and a workbook that crashes the parser takes only the child.
"""

import dataclasses
import json
import os
import subprocess
import sys
import threading
import time
from concurrent import futures
from pathlib import Path

from pca_core.cancellation import CHECK_INTERVAL, checkpoint
from pca_data import errors
from pca_data.limits import MB, Limits
from pca_data.reading import Template, raw_preview, read_table
from pca_data.store import table_files
from pca_data.store.files import refusing_when_full
from pca_data.store.progress import reporter
from pca_data.table import Reading

PACKED = (b"PK", b"\x1f\x8b", b"PAR1", b"\xd0\xcf\x11\xe0")  # zip and workbooks, gzip, Parquet, xls
IN_PROCESS_BYTES = 64 * MB
MINUTES = 15


@dataclasses.dataclass(frozen=True)
class Order:
    file: Path
    reading: Reading
    limits: Limits
    min_samples: int
    staged: Path  # receives the table
    progress: Path

    @property
    def sample_sheet(self) -> Path:
        return self.staged / "sample-sheet"

    @property
    def template(self) -> Path:
        return self.staged / "template.json"

    @property
    def _sources(self) -> list[Path]:
        return list(filter(Path.exists, (self.file, self.sample_sheet)))

    @property
    def size(self) -> int:
        return sum(path.stat().st_size for path in self._sources)

    def may_exceed(self, size: int) -> bool:
        """A packed file may unpack to any size."""
        return self.size > size or any(map(_is_packed, self._sources))


def _is_packed(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(4).startswith(PACKED)


def read(order: Order) -> None:
    if order.may_exceed(IN_PROCESS_BYTES):
        _read_in_child(order)
    else:
        _read_here(order)


def _read_here(order: Order) -> None:
    sheet, reading, template = order.sample_sheet, order.reading, None
    with refusing_when_full():
        if order.template.exists():
            template = Template.model_validate_json(order.template.read_bytes())
            reading = template.complete(reading, raw_preview(order.file, reading, limits=order.limits))
        table_files.save_preview(order.staged, raw_preview(order.file, reading, limits=order.limits))
        table, report = read_table(
            order.file,
            reading,
            limits=order.limits,
            sample_sheet=sheet if sheet.exists() else None,
            template=template,
            progress=reporter(order.progress),
            min_samples=order.min_samples,
        )
        table_files.save(order.staged, table, report)


def _read_in_child(order: Order) -> None:
    fields = dataclasses.asdict(order) | {"reading": order.reading.model_dump(), "parent": os.getpid()}
    command, folder = [sys.executable, "-m", __name__], Path(__file__).parents[1]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=folder) as child,
        futures.ThreadPoolExecutor(1) as pool,
    ):
        output = pool.submit(child.communicate, json.dumps(fields, default=str).encode())
        try:
            _wait_for(output)
        finally:
            child.kill()  # if it still runs
    if child.returncode:
        raise errors.Unreadable(
            "This file is damaged, or needs more memory than the server has. Save it as CSV."
        )
    if refusal := output.result()[0]:
        kind, message = json.loads(refusal)
        raise getattr(errors, kind)(message)


def _wait_for(output: "futures.Future[tuple[bytes, bytes]]") -> None:
    deadline = time.monotonic() + MINUTES * 60
    while not futures.wait([output], CHECK_INTERVAL).done:
        checkpoint()
        if time.monotonic() > deadline:
            raise errors.TooLarge(f"Reading this file passed the limit of {MINUTES} minutes. Save it as CSV.")


def _end_with(parent: int) -> None:
    """A killed worker's child must not go on spending memory on a table that nobody will get."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _serve_parent() -> None:
    fields = json.load(sys.stdin)
    parent = fields.pop("parent")
    if os.name == "posix":  # on Windows, a virtual environment's launcher stands in between
        threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    fields |= {name: Path(fields[name]) for name in ("file", "staged", "progress")}
    fields |= {"reading": Reading(**fields["reading"]), "limits": Limits(**fields["limits"])}
    try:
        _read_here(Order(**fields))
    except errors.Refusal as refusal:
        json.dump([type(refusal).__name__, str(refusal)], sys.stdout)


if __name__ == "__main__":
    _serve_parent()
