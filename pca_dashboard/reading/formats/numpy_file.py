"""Reading NumPy's .npy files. An .npz file is a zip archive of them."""

import math
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.reading.formats.blocks import matrix_block, numbered, open_blocks, open_matrix
from pca_dashboard.reading.formats.input_file import InputFile
from pca_dashboard.reading.formats.refusals import SAVE_AS, check_cells, check_shape, refusing_damage
from pca_dashboard.table import Reading

_DAMAGED = f"The NumPy file is damaged or cut short. {SAVE_AS}"
# NumPy's codes for booleans, integers, floats, durations, dates, bytes and text.
_READABLE_KINDS = "biufmMSU"


def open_npy(path: Path, reading: Reading, limits: Limits) -> InputFile:
    """Open a plain array, which has no header, or a structured one, whose fields name the columns."""
    with refusing_damage(_DAMAGED, SyntaxError, TokenError, TypeError, OverflowError, LookupError):
        # Mapping allocates nothing, and fails if the header claims more than the file holds.
        mapped = np.load(path, mmap_mode="r", allow_pickle=False)
    try:
        check_cells(mapped.size, limits)
        array = np.array(mapped)
    finally:
        del mapped  # Windows cannot remove a file that is still mapped
    if not array.dtype.names:
        return open_matrix("", _checked(array), reading, limits)
    records = array.ravel()
    widths = {name: math.prod(records.dtype[name].shape) for name in array.dtype.names}
    check_shape(len(records), sum(widths.values()), limits)
    blocks = [matrix_block(numbered(name, width), _checked(records[name])) for name, width in widths.items()]
    return open_blocks(blocks, len(records), reading, limits)


def _checked(array: NDArray[Any]) -> NDArray[Any]:
    """Return the array, or raise `Unreadable` if its type is one that no table holds."""
    if array.dtype.kind not in _READABLE_KINDS:
        raise Unreadable(
            f"The array holds values of the type {array.dtype.name}, which cannot be analysed. "
            "Save an array of real numbers and upload that."
        )
    return array
