"""Refusals that all formats share: for a damaged file, and for one past the limits."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from pca_dashboard.errors import TooLarge, Unreadable, is_out_of_memory
from pca_dashboard.limits import MB, Limits

SAVE_AS = "Save the table as CSV or xlsx and upload that."
DAMAGED_WORKBOOK = (
    f"The file is a damaged workbook, one with a password, or another kind of document. {SAVE_AS}"
)
_DAMAGED_ARCHIVE = (
    "The file could not be unpacked: it is damaged, cut short or protected by a password. "
    "Save it again without a password and upload that."
)
# zipfile reports a password or an unknown method as a RuntimeError. gzip and bz2 raise an OSError.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OSError)


@contextmanager
def refusing_damage(message: str = _DAMAGED_ARCHIVE, *errors: type[Exception]) -> Iterator[None]:
    """Turn the errors of unpacking, and these of a library, into a refusal."""
    try:
        yield
    except BaseException as error:
        if is_out_of_memory(error):
            raise  # Arrow's error for it is also an ArrowException
        if isinstance(error, OSError) and error.errno not in (None, 22):
            raise  # a fault of our disk, not of the file
        # A panic in Rust code arrives as a BaseException that cannot be imported.
        if isinstance(error, (*_DAMAGE, *errors)) or type(error).__name__ == "PanicException":
            raise Unreadable(message) from error
        raise


def check_bytes(size: int, limits: Limits, *, unpacked: bool = False) -> None:
    if size > limits.file_bytes:
        subject = "Unpacked, the file" if unpacked else "The file"
        _refuse(f"{subject} is larger than the limit of {limits.file_bytes / MB:,g} MB")


def check_cells(cells: int, limits: Limits) -> None:
    if cells > limits.cells:
        _refuse(f"The table has more than the limit of {limits.cells:,} cells")


def check_shape(rows: int, columns: int, limits: Limits) -> None:
    if columns > limits.columns:
        _refuse(f"The table has {columns:,} columns, more than the limit of {limits.columns:,}", "columns")
    check_cells(rows * columns, limits)


def check_items(items: int, limits: Limits) -> None:
    if items > (most := limits.distance_items):
        _refuse(f"The distance matrix has {items:,} items, more than the limit of {most:,}", "items")


def _refuse(cause: str, parts: str = "rows or columns") -> None:
    raise TooLarge(f"{cause}. Leave out some {parts} and upload it again.")
