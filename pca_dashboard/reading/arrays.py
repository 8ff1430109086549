"""The arrays that every stage passes around: Arrow's for text, NumPy's for the rest."""

from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

Strings = Any  # an Arrow string array
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]


def is_sorted(values: NDArray[Any]) -> bool:
    """Return True if the values never fall, or never rise."""
    return bool((values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all())


def matches(cells: Strings, pattern: str) -> Mask:
    """Return a mask of the cells that match the regular expression from start to end."""
    if not len(cells):  # a shortcut, since Arrow would compile the pattern even for no cells
        return np.zeros(0, bool)
    return np.asarray(pc.match_substring_regex(cells, f"^(?:{pattern})$"))
