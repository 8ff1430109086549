"""The refusals that all formats share: for a damaged file, and for one that is past the limits."""

import errno
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from pca_dashboard.errors import TooLarge, Unreadable, is_out_of_memory
from pca_dashboard.limits import MB, Limits
from pca_dashboard.reading.formats.sparseness import MOST_SPARSE_CELLS, is_nearly_empty

SAVE_AS = "Save the table as CSV or xlsx and upload that."
DAMAGED_WORKBOOK = (
    f"The file is a damaged workbook, one with a password, or another kind of document. {SAVE_AS}"
)
_DAMAGED_ARCHIVE = (
    "The file could not be unpacked: it is damaged, cut short or protected by a password. "
    "Save it again without a password and upload that."
)
_LEAVE_OUT = "Leave out some rows or columns and upload it again."
# zipfile reports a password or an unknown method as a RuntimeError. gzip and bz2 raise an OSError.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OSError)
# Some formats are parsed whole, into Python's objects. Their limits are the shares of the limit on cells that
# take about as much memory: a text of R takes 330 bytes, a value of JSON 90, and an object of JSON 230.
_CELLS_PER_OBJECT = 20
_CELLS_PER_JSON_VALUE = 5
_VALUES_PER_CONTAINER = 3
_HARMLESS_OBJECTS = 100_000  # so many are allowed however low the limit on cells is


@contextmanager
def refusing_damage(message: str = _DAMAGED_ARCHIVE, *errors: type[Exception]) -> Iterator[None]:
    """Raise `Unreadable` with this message in place of an error of unpacking, or of any of `errors`."""
    try:
        yield
    except BaseException as error:
        if is_out_of_memory(error):
            raise  # Arrow's error for a lack of memory is an ArrowException too, but the file is not damaged
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise  # the fault lies with the server's disk, not with the file
        # A panic in Rust code arrives as a BaseException that cannot be imported.
        if isinstance(error, (*_DAMAGE, *errors)) or type(error).__name__ == "PanicException":
            raise Unreadable(message) from error
        raise


def check_bytes(size: int, limits: Limits, *, unpacked: bool = False) -> None:
    """Raise `TooLarge` if a file has more bytes than the limit. With `unpacked`, the message says so."""
    if size <= limits.file_bytes:
        return
    megabytes = limits.file_bytes / MB
    if unpacked:
        raise TooLarge(f"Unpacked, the file is larger than the limit of {megabytes:,g} MB. {_LEAVE_OUT}")
    raise TooLarge(f"The file is larger than the limit of {megabytes:,g} MB. {_LEAVE_OUT}")


def check_cells(cells: int, limits: Limits) -> None:
    """Raise `TooLarge` if a table has more cells than the limit."""
    if cells > limits.cells:
        raise TooLarge(f"The table has more than the limit of {limits.cells:,} cells. {_LEAVE_OUT}")


def check_shape(rows: int, columns: int, limits: Limits) -> None:
    """Raise `TooLarge` if a table has more columns or more cells than the limits."""
    if columns > limits.columns:
        raise TooLarge(
            f"The table has {columns:,} columns, more than the limit of {limits.columns:,}. "
            "Leave out some columns and upload it again."
        )
    check_cells(rows * columns, limits)


def check_filled(cells: int, filled: int) -> None:
    """Raise `TooLarge` if the few values that a file holds would be spread over a large table."""
    if is_nearly_empty(cells, filled):
        raise TooLarge(
            f"The table would be over 99% empty, and past the limit of {MOST_SPARSE_CELLS:,} cells for such "
            f"a table. {_LEAVE_OUT}"
        )


def check_objects(objects: int, limits: Limits) -> None:
    """Raise `TooLarge` if a file has too many parts that each become an object, such as the texts of R."""
    most = max(limits.cells // _CELLS_PER_OBJECT, _HARMLESS_OBJECTS)
    if objects > most:
        raise TooLarge(
            f"The file has more than the limit of {most:,} texts and other objects for its format. {SAVE_AS}"
        )


def check_json_values(values: int, containers: int, limits: Limits) -> None:
    """Raise `TooLarge` if JSON has too many values, among which its lists and objects count for more."""
    most = max(limits.cells // _CELLS_PER_JSON_VALUE, _HARMLESS_OBJECTS)
    if values + _VALUES_PER_CONTAINER * containers > most:
        raise TooLarge(
            f"The file has more than the limit of about {most:,} values for JSON. "
            "Save the table as CSV or Parquet and upload that."
        )


def check_items(items: int, limits: Limits) -> None:
    """Raise `TooLarge` if a distance matrix has more items than the limit."""
    if items > limits.distance_items:
        raise TooLarge(
            f"The distance matrix has {items:,} items, more than the limit of {limits.distance_items:,}. "
            "Leave out some items and upload it again."
        )
