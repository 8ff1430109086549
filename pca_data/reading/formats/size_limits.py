"""Refusals for files past the limits."""

from pca_data.errors import TooLarge
from pca_data.limits import MB, Limits


def check_bytes(size: int, limits: Limits, *, unpacked: bool = False) -> None:
    if size > limits.file_bytes:
        subject = "Unpacked, the file" if unpacked else "The file"
        raise TooLarge(
            f"{subject} is larger than the limit of {limits.file_bytes / MB:,g} MB. "
            "Leave out some rows or columns and upload it again."
        )


def check_cells(cells: int, limits: Limits) -> None:
    if cells > limits.cells:
        raise TooLarge(
            f"The table has more than the limit of {limits.cells:,} cells. "
            "Leave out some rows or columns and upload it again."
        )


def check_shape(rows: int, columns: int, limits: Limits) -> None:
    if columns > limits.columns:
        raise TooLarge(
            f"The table has {columns:,} columns, more than the limit of {limits.columns:,}. "
            "Leave out some columns and upload it again."
        )
    check_cells(rows * columns, limits)


def check_items(items: int, limits: Limits) -> None:
    if items > limits.distance_items:
        raise TooLarge(
            f"The distance matrix has {items:,} items, more than the limit of {limits.distance_items:,}. "
            "Leave out some items and upload it again."
        )
