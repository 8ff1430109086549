"""Reading a sample sheet's own file, with the first stages of the reader."""

import tempfile
from contextlib import suppress
from pathlib import Path

from pca_dashboard.errors import TooLarge, Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.notices import Notice
from pca_dashboard.reading.cells.grid import read_grid
from pca_dashboard.reading.cells.suffixes import read_suffixes
from pca_dashboard.reading.opening import Opener
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.body import drop_empty_columns, find_frame
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import Reading


class SampleSheetFile:
    """A sample sheet on disk, which is the `SheetReader` that `join_sheet` is given."""

    def __init__(self, path: Path, folder: Path, limits: Limits) -> None:
        self._path = path
        self._opener = Opener(Path(tempfile.mkdtemp(dir=folder)), limits)

    @property
    def sheets(self) -> list[str]:
        """The names of the workbook's sheets, or none for a plain file."""
        with suppress(Unreadable, TooLarge):  # `read` raises the same refusal later
            self._opener.open(self._path, Reading())
        return self._opener.sheets

    def uncomputed(self, sheet: str | None) -> list[Notice]:
        """Return the warnings of formulas without a result in this sheet or, for None, in any opened one."""
        found = self._opener.uncomputed
        return [warning for name, warning in found.items() if sheet in (name, None)]

    def read(self, sheet: str | None, header: int | None = None) -> Frame:
        """Return the table in a sheet. `header` is its number of header rows, or None to find that out."""
        opener = self._opener
        try:
            input_file = opener.open(self._path, Reading(sheet=sheet, header=header))
            frame, _ = find_frame(
                read_grid(input_file, opener.folder, opener.limits), input_file.used, ReadingLog()
            )
        except (Unreadable, TooLarge) as error:
            raise type(error)(f"The sample sheet could not be read. {error}") from error
        frame.grid.fix_decimal_marks()
        read_suffixes(frame.grid)
        return drop_empty_columns(frame, ReadingLog())[0]
