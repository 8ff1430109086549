"""Reading a file into a staged dataset folder, in a process of its own where that is safer.

A child gives its memory back when it ends, and a workbook that crashes the parser ends only the child.
"""

import dataclasses
import time
from pathlib import Path

from pca_core.cancellation import cancellable
from pca_dashboard import errors
from pca_dashboard.limits import MB, Limits
from pca_dashboard.reading import is_packed, percent_units_questions, raw_preview, read_table
from pca_dashboard.table import Choices, Reading
from pca_server.jobs.child_process import call_in_child
from pca_server.jobs.progress import reporter
from pca_server.store import table_files
from pca_server.store.files import refusing_when_full

# A file of more bytes than this, or a table of more cells, is read in a child process.
IN_PROCESS_BYTES = 64 * MB
IN_PROCESS_CELLS = 10_000_000
MINUTES = 15  # the longest that a child process may take to read a file


@dataclasses.dataclass(frozen=True)
class ReadRequest:
    """A file to read, how to read it, and where to put the result. It can be sent to a child process."""

    file: Path
    reading: Reading
    limits: Limits
    min_samples: int
    staged: Path  # the folder that receives the table
    progress: Path  # the file to which the progress is written
    join_sample_sheet: bool = True

    @property
    def sample_sheet(self) -> Path:
        """The path of the sample sheet's file, which exists only if there is a sample sheet."""
        return self.staged / "sample-sheet"

    @property
    def template(self) -> Path:
        """The path of the template, which exists only if the file is read like another."""
        return self.staged / table_files.TEMPLATE

    @property
    def _files(self) -> list[Path]:
        """The file, and the sample sheet if there is one."""
        return list(filter(Path.exists, (self.file, self.sample_sheet)))

    @property
    def size(self) -> int:
        """The bytes of the file and its sample sheet together."""
        return sum(path.stat().st_size for path in self._files)

    def may_exceed(self, size: int) -> bool:
        """Return True if the files hold more than `size` bytes, or if one is packed and so could."""
        return self.size > size or any(map(is_packed, self._files))


def read(request: ReadRequest) -> None:
    """Read the file, and save its table in the staged folder. Raise `Unreadable` if it gives none."""
    if request.may_exceed(IN_PROCESS_BYTES) or not _read_if_small(request):
        _read_in_child(request)


def _read_if_small(request: ReadRequest) -> bool:
    """Read the file in this process and return True, or return False if its table is too large for that.

    A pivoted table may be far larger than its file, whereas a plain one has no more cells than bytes. Trying
    is safe, because the reader checks its limits before it allocates.
    """
    cells = max(IN_PROCESS_CELLS, request.size)
    if request.limits.cells <= cells:
        _read_here(request)
        return True
    try:
        _read_here(dataclasses.replace(request, limits=dataclasses.replace(request.limits, cells=cells)))
    except errors.TooLarge:
        return False
    return True


def _read_here(request: ReadRequest) -> None:
    """Read the file in this process, and save its preview, the choices found, its table and its report."""
    sheet = request.sample_sheet
    reading = request.reading
    with refusing_when_full():
        preview = raw_preview(request.file, reading, limits=request.limits)
        if template := table_files.load_template(request.staged):
            reading = template.complete(reading, preview)
        if reading != request.reading:
            preview = raw_preview(request.file, reading, limits=request.limits)
        table_files.save_preview(request.staged, preview)
        choices = Choices()
        try:
            table, report = read_table(
                request.file,
                reading,
                limits=request.limits,
                sample_sheet=sheet if request.join_sample_sheet and sheet.exists() else None,
                template=template,
                progress=reporter(request.progress),
                min_samples=request.min_samples,
                choices=choices,
            )
        finally:  # The owner of a refused file needs these choices most, to correct its reading.
            table_files.save_choices(request.staged, choices)
        if template:
            table = template.first_scale.apply(table, reading)
            report.questions.extend(percent_units_questions(table, reading))
        table_files.save(request.staged, table, report)


def _read_in_child(request: ReadRequest) -> None:
    """Read the file in a child process, which is killed if it takes too long."""
    deadline = time.monotonic() + MINUTES * 60

    def require_time() -> None:
        if time.monotonic() > deadline:
            raise errors.TooLarge(f"Reading this file passed the limit of {MINUTES} minutes. Save it as CSV.")

    try:
        with cancellable(require_time):
            call_in_child(_read_here, request)
    except ChildProcessError:
        raise errors.Unreadable(
            "This file is damaged, or needs more memory than the server has. Save it as CSV."
        ) from None
