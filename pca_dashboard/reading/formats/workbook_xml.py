"""Streaming the XML inside an xlsx or ods file, which is needed for two reasons.

First, calamine does not give the facts of sheet_facts.py. Second, calamine holds a sheet as a full rectangle,
so one distant cell in a file of 5 kB can ask for terabytes. A sheet must therefore be measured before it is
loaded.
"""

import zipfile
from collections.abc import Callable
from xml.parsers import expat

from pca_dashboard.errors import TooLarge
from pca_dashboard.limits import Limits
from pca_dashboard.messages import quoted
from pca_dashboard.reading.formats.refusals import DAMAGED_WORKBOOK, refusing_damage
from pca_dashboard.reading.formats.sparseness import MOST_SPARSE_CELLS, is_nearly_empty

_DELETE_STRAY_CELLS = "Delete any stray cell far from the table, or copy the table into a new workbook."


def check_rectangle(name: str, rows: int, columns: int, filled: int, limits: Limits) -> None:
    """Raise `TooLarge` if the rectangle up to a sheet's last cell is past the limit, or nearly empty."""
    cells = (rows - 1) * columns
    if cells > limits.cells:
        raise TooLarge(
            f"Sheet {quoted(name)} reaches to row {rows:,} and column {columns:,}, "
            f"past the limit of {limits.cells:,} cells. {_DELETE_STRAY_CELLS}"
        )
    if is_nearly_empty(cells, filled):
        raise TooLarge(
            f"Sheet {quoted(name)} reaches to row {rows:,} and column {columns:,}, "
            f"past the limit of {MOST_SPARSE_CELLS:,} cells for a nearly empty sheet. {_DELETE_STRAY_CELLS}"
        )


def parse_entry(
    archive: zipfile.ZipFile,
    entry: str,
    start: Callable[[str, dict[str, str]], None],
    text: Callable[[str], None] | None = None,
) -> None:
    """Parse an XML entry of the archive, calling `start` for each element and `text` for each run of text.

    `start` gets the tag and the attributes without their namespace prefixes.
    """
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: start(
        tag.rpartition(":")[2], {key.rpartition(":")[2]: value for key, value in attributes.items()}
    )
    parser.CharacterDataHandler = text
    with refusing_damage(DAMAGED_WORKBOOK, expat.ExpatError, LookupError), archive.open(entry) as stream:
        parser.ParseFile(stream)
