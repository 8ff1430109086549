"""GCT files, versions 1.2 and 1.3, whose second line gives the sizes of their matrix and its annotations.

    #1.3
    rows  samples  annotation columns  annotation rows
    id    the annotation columns' names, then the samples' names
    the annotation rows, each with a value for every sample
    the matrix, each row after its id and its annotations

Version 1.2 gives the first two sizes only. It has one annotation column, and no annotation row.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pca_dashboard.reading.cells.grid import Grid

_SEARCHED = 20  # the number of rows that are searched for the version, since a title may stand above it
_VERSION = r"#1\.[23]"
_SIZES = r"\d{1,9} \d{1,9}(?: \d{1,9} \d{1,9})?"
NO_ANNOTATION = ("-666", "-666.0", "na")  # what the format's tools write for a missing annotation


@dataclass(frozen=True)
class Gct:
    """The positions of a GCT file's parts among its rows and columns, and the size that it declares."""

    header: int
    annotation_rows: list[int]
    id_column: int
    first_sample: int
    rows: int  # the declared number of rows of the matrix
    samples: int  # the declared number of its columns


def find_gct(grid: Grid) -> Gct | None:
    """Return the parts of the file, or None if it does not open as a GCT file does."""
    top = np.flatnonzero(grid.kinds[:_SEARCHED].any(axis=1)).tolist()
    for version, second in pairwise(top[:-1]):
        if re.fullmatch(_VERSION, grid.line(version)) and re.fullmatch(_SIZES, grid.line(second)):
            return _locate_parts(grid, second, [row for row in top if row > second])
    return None


def _locate_parts(grid: Grid, sizes_row: int, following: list[int]) -> Gct:
    """Return the parts of a GCT file, counted off from the row with its sizes.

    A remark above the header is passed over because it names no sample, and a row of units of measurement
    because it has no id.
    """
    rows, samples, *annotations = map(int, grid.line(sizes_row).split())
    annotation_columns, annotation_rows = annotations or (1, 0)
    id_column = int(np.argmax(grid.kinds[sizes_row] > 0))
    first_sample = id_column + 1 + annotation_columns
    header = next((row for row in following if grid.kinds[row, first_sample:].any()), following[0])
    named = header + 1 + np.flatnonzero(grid.kinds[header + 1 :, id_column])
    return Gct(header, named[:annotation_rows].tolist(), id_column, first_sample, rows, samples)
