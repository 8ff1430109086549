"""Telling the owner of formulas that have no saved result, as in a workbook that a program wrote."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import plural, quoted
from pca_dashboard.notices import Notice, note, question, texts
from pca_dashboard.reading.formats.sheet_facts import Cells, column_letters
from pca_dashboard.reading.reading_log import ReadingLog


def describe_uncomputed(sheet: str, cells: Cells) -> Notice:
    """Return the note that says how many such formulas a sheet has, and where the first one is."""
    row, column = cells[0].tolist()
    found = plural(
        len(cells),
        "Sheet {sheet} has {count} formula without a saved result, the first in {cell}, and such cells are "
        "read as empty.",
        "Sheet {sheet} has {count:,} formulas without a saved result, the first in {cell}, and such cells "
        "are read as empty.",
    )
    advice = "Open the workbook in a spreadsheet program, recalculate and save it, and upload it again."
    return note(
        "uncomputed_formulas",
        " ".join([found, advice]),
        sheet=quoted(sheet),
        count=len(cells),
        cell=f"{column_letters(column)}{row + 1}",
    )


def warn_of_uncomputed(warnings: list[Notice], topic: str, log: ReadingLog) -> None:
    """Give the owner the notes of `describe_uncomputed`, and repeat them in the open as one question."""
    if not warnings:
        return
    log.tell_owner(*warnings)
    if len(warnings) == 1:
        log.ask(topic, replace(warnings[0], category="question"))
    else:
        log.ask(topic, question("uncomputed_formulas", "{warnings}", warnings=" ".join(texts(warnings))))


@contextmanager
def blaming_uncomputed(warnings: list[Notice]) -> Iterator[None]:
    """Put the notes of `describe_uncomputed` before any refusal, since they are its likely cause."""
    try:
        yield
    except Unreadable as error:
        if not warnings:
            raise
        raise Unreadable(" ".join([*texts(warnings), str(error)])) from error
