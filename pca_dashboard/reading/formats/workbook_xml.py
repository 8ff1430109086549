"""Streaming the XML inside an xlsx or ods file, for two things that calamine does not do.

It does not give the facts of sheet_facts.py. And it holds a sheet as a full rectangle, so one far-away
cell in a file of 5 kB can ask for terabytes: a sheet must be measured before it is loaded.
"""

import zipfile
from collections.abc import Callable
from xml.parsers import expat

from pca_dashboard.errors import TooLarge
from pca_dashboard.limits import Limits
from pca_dashboard.messages import quoted
from pca_dashboard.reading.formats.refusals import DAMAGED_WORKBOOK, refusing_damage
from pca_dashboard.reading.formats.sparseness import MOST_SPARSE_CELLS, is_nearly_empty


def check_rectangle(name: str, rows: int, columns: int, filled: int, limits: Limits) -> None:
    cells = (rows - 1) * columns
    if cells > limits.cells or is_nearly_empty(cells, filled):
        most, which = (
            (limits.cells, "") if cells > limits.cells else (MOST_SPARSE_CELLS, " for a nearly empty sheet")
        )
        raise TooLarge(
            f"Sheet {quoted(name)} reaches to row {rows:,} and column {columns:,}, "
            f"past the limit of {most:,} cells{which}. "
            "Delete any stray cell far from the table, or copy the table into a new workbook."
        )


def parse_entry(
    archive: zipfile.ZipFile,
    entry: str,
    start: Callable[[str, dict[str, str]], None],
    text: Callable[[str], None] | None = None,
) -> None:
    """Stream an entry's elements to `start`, without their namespace prefixes."""
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: start(
        tag.rpartition(":")[2], {key.rpartition(":")[2]: value for key, value in attributes.items()}
    )
    parser.CharacterDataHandler = text
    with refusing_damage(DAMAGED_WORKBOOK, expat.ExpatError, LookupError), archive.open(entry) as stream:
        parser.ParseFile(stream)
