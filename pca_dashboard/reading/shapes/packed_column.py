"""A column that packs several dimensions into each cell, as in "EUR,wages,France"."""

import pyarrow.compute as pc

from pca_dashboard.errors import TooLarge
from pca_dashboard.limits import Limits
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.repairs.split_columns import split_columns
from pca_dashboard.reading.repairs.wanted import WantedRepairs
from pca_dashboard.reading.shapes.glance import MOST_DISTINCT, Glance
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import Reading

_SEPARATORS = ",;|"  # these part fields, whereas a blank, a dash or an underscore is as often part of a name


def find_packed_column(glance: Glance, reading: Reading) -> dict[str, str]:
    """Return the first column of words with its separator if it packs fields, as an entry of `Reading.split`.

    Every cell must have the same number of fields, and the first field or the last must repeat itself.
    """
    at = glance.worded[0]
    name, cells = glance.frame.names[at], glance.grid.column_text(at)
    for separator in _SEPARATORS:
        counts = pc.unique(pc.count_substring(cells, separator)).to_pylist()
        if len(counts) == 1 and counts[0] and name not in reading.split:
            fields = pc.split_pattern(cells, separator)
            ends = (pc.unique(pc.list_element(fields, place)) for place in (0, counts[0]))
            if min(map(len, ends)) <= MOST_DISTINCT * len(cells):
                return {name: separator}
    return {}


def try_split(frame: Frame, split: dict[str, str], reading: Reading, limits: Limits) -> Frame | None:
    """Return the frame as it would be after this split, or None if that is too large. Nothing is noted."""
    try:
        return split_columns(frame, WantedRepairs(ReadingLog(Reading(split=split))), reading, limits)
    except TooLarge:
        return None
