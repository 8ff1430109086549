"""Opening a file of any format: unpacking it, and choosing the sheet or member that holds a table."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.messages import quote_list, quoted
from pca_dashboard.notices import Notice, note, question
from pca_dashboard.reading.cells.numbers import choose_decimal
from pca_dashboard.reading.formats.delimited import open_text
from pca_dashboard.reading.formats.file_type import find_format, members, unpack
from pca_dashboard.reading.formats.formulas import describe_uncomputed
from pca_dashboard.reading.formats.input_file import InputFile
from pca_dashboard.reading.formats.refusals import check_bytes
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.sheet_choice import choose_sheet
from pca_dashboard.table import Reading

_DEPTH = 3  # the most layers of packing, such as a gzipped file within a zip archive, that are opened
_OFFERED = 10  # the number of sheets that a refusal offers
_LAYOUT = {"decimal", "skip", "header", "kind"}  # the reading options that apply to both text and workbooks


@dataclass
class Opener:
    """An opener of one uploaded file, which records what it learns about the file on the way."""

    folder: Path  # receives the unpacked files
    limits: Limits
    enough: int | None = None  # for a preview, the number of bytes of packed text to unpack
    # The file's sheets, and the reading options that apply to its format. Both are kept if opening then
    # fails.
    sheets: list[str] = field(default_factory=list)
    options: set[str] = field(default_factory=set)
    rival: str | None = None  # a sheet that may hold the table instead of the one that was chosen
    # The warning for each sheet that has formulas without a saved result.
    uncomputed: dict[str, Notice] = field(default_factory=dict)

    def open(self, path: Path, reading: Reading, depth: int = 0) -> InputFile:
        """Return the file, ready to be read row by row. `depth` counts the archives that it lies within."""
        check_bytes(path.stat().st_size, self.limits)
        if depth > _DEPTH:
            raise Unreadable(
                "The file is an archive within several archives. Unpack it and upload the table."
            )
        match kind := find_format(path):
            case "text":
                self.options |= {"encoding", "separator", *_LAYOUT}
                return _with_decimal(open_text(path, reading, self.limits))
            case "parquet":
                from pca_dashboard.reading.formats.parquet import open_parquet

                self.options.add("kind")
                return open_parquet(path, reading, self.limits)
            case "sav" | "por" | "dta" | "sas7bdat" | "xpt":
                from pca_dashboard.reading.formats.statistical import open_statistical

                self.options |= {"kind"} if kind == "por" else {"encoding", "kind"}
                return open_statistical(path, kind, reading, self.limits)
            case "npy":
                from pca_dashboard.reading.formats.numpy_file import open_npy

                self.options.add("kind")
                return open_npy(path, reading, self.limits)
            case "r":
                from pca_dashboard.reading.formats.r_data import RFile

                self.options.add("kind")
                r_file = RFile(path, self.limits)
                return self._choose_table(r_file.sheets, reading, partial(r_file.open, reading=reading))
            case "mat":
                from pca_dashboard.reading.formats.matlab import MatlabFile

                self.options.add("kind")
                mat_file = MatlabFile(path, self.limits)
                return self._choose_table(mat_file.sheets, reading, partial(mat_file.open, reading=reading))
            case "json":
                return self._open_json(path, reading)
            case "html":
                return self._open_web_page(path, reading)
            case "xlsx" | "xls" | "ods":
                return self._open_workbook(path, kind, reading)
            case "zip":
                return self._open_zip(path, reading, depth + 1)
            case _:
                unpacked = unpack(path, None, self.folder, self.limits, self.enough)
                return self.open(unpacked, reading, depth + 1)

    def note_sheet(self, input_file: InputFile, log: ReadingLog) -> None:
        """Say which of several sheets was read and how, and ask if another may be meant."""
        log.tell_owner(*input_file.notices)
        if len(self.sheets) < 2 or not (name := input_file.used.sheet):
            return
        log.share(
            note("one_sheet_read", "One of the file's {count} sheets was read.", count=len(self.sheets))
        )
        log.tell_owner(note("sheet_read", "The sheet that was read is {sheet}.", sheet=quoted(name)))
        if self.rival:
            wording = "The sheet {sheet} is read, but {rival} holds a table too."
            doubt = question("other_sheet", wording, sheet=quoted(name), rival=quoted(self.rival))
            log.ask("sheet", doubt.with_reading(f"Read {quoted(self.rival)}", sheet=self.rival))

    def _open_workbook(self, path: Path, kind: str, reading: Reading) -> InputFile:
        """Open a sheet of a workbook, and record any formulas in it that have no saved result."""
        from pca_dashboard.reading.formats.workbook import Workbook

        def open_sheet(name: str) -> InputFile:
            input_file, uncomputed = book.open(name, reading)
            if len(uncomputed):
                self.uncomputed[name] = describe_uncomputed(name, uncomputed)
            return _with_decimal(input_file)

        book = Workbook(path, kind, self.limits)
        self.options |= _LAYOUT
        return self._choose(book.sheets, reading, open_sheet)

    def _open_json(self, path: Path, reading: Reading) -> InputFile:
        """Open a table of a JSON file. Only bare rows leave it open where their header is."""
        from pca_dashboard.reading.formats.json_file import JsonFile

        self.options |= {"encoding", "kind"}
        document = JsonFile(path, reading.encoding, self.limits)
        input_file = self._choose_table(document.sheets, reading, partial(document.open, reading=reading))
        if input_file.first_row:
            self.options |= {"skip", "header"}
        return input_file

    def _open_web_page(self, path: Path, reading: Reading) -> InputFile:
        """Open a table of a web page."""
        from pca_dashboard.reading.formats.web_page import WebPage

        self.options |= {"encoding", *_LAYOUT}
        page = WebPage(path, reading.encoding, self.limits)
        return self._choose_table(page.sheets, reading, lambda name: _with_decimal(page.open(name, reading)))

    def _choose_table(
        self, names: list[str], reading: Reading, open_one: Callable[[str], InputFile]
    ) -> InputFile:
        """Open a table of a format that may hold several. A file with only one has no sheets."""
        return open_one(names[0]) if len(names) == 1 else self._choose(names, reading, open_one)

    def _open_zip(self, path: Path, reading: Reading, depth: int) -> InputFile:
        """Open a member of a zip archive. Several members are offered as if they were sheets."""

        def open_member(name: str, sheet: str | None = None) -> InputFile:
            spent = sum(file.stat().st_size for file in self.folder.iterdir())
            check_bytes(spent, self.limits, unpacked=True)
            member = unpack(path, name, self.folder, self.limits, self.enough)
            return self.open(member, reading.model_copy(update={"sheet": sheet}), depth)

        names = members(path)
        if len(names) == 1:  # with one member, `sheet` is free to name a sheet of that workbook
            return open_member(names[0], None if reading.sheet == names[0] else reading.sheet)
        return self._choose(names, reading, open_member)

    def _choose(self, names: list[str], reading: Reading, open_one: Callable[[str], InputFile]) -> InputFile:
        """Open the sheet that the reading names or, if it names none, the likeliest one."""
        self.sheets = self.sheets or names
        if not names:
            raise Unreadable("The file is empty: it holds no sheet or table. Upload one that does.")
        name = names[0] if reading.sheet is None else reading.sheet
        if reading.sheet is None and len(names) > 1:
            choice = choose_sheet(names, open_one)
            name, input_file = choice.chosen.name, choice.chosen.input_file
            # Only the outermost sheets can be asked for, and not those of a workbook among several files.
            if choice.rival and names is self.sheets:
                self.rival = choice.rival.name
        elif name in names:
            input_file = open_one(name)
        else:
            raise Unreadable(
                f"There is no sheet {quoted(name)}. Choose one of {quote_list(names, _OFFERED)}."
            )
        return replace(input_file, used=input_file.used.model_copy(update={"sheet": name}))


def ask_about_keys(input_file: InputFile, log: ReadingLog) -> None:
    """Ask which keys of a JSON file name the samples, unless its values have raised that question already."""
    if not input_file.may_be_swapped or any("transpose" in one.reading for one in log.questions):
        return
    wording = (
        "The file does not say which of its keys name the samples, so the more numerous are taken. "
        "Are the samples the others?"
    )
    doubt = question("keys_may_be_swapped", wording)
    log.ask("transpose", doubt.with_reading("Swap samples and variables", transpose=True))


def _with_decimal(input_file: InputFile) -> InputFile:
    """Return the file with its decimal mark filled in, from its first rows unless the owner chose one."""
    decimal = input_file.used.decimal or choose_decimal(input_file.typed, input_file.used.separator)
    return replace(input_file, used=input_file.used.model_copy(update={"decimal": decimal}))
