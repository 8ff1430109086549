"""Telling the owner of formulas that have no saved result, as in a workbook that a program wrote."""

from collections.abc import Iterator
from contextlib import contextmanager

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import count, quoted
from pca_dashboard.reading.formats.sheet_facts import Cells, column_letters
from pca_dashboard.reading.notes import Notes


def describe_uncomputed(sheet: str, cells: Cells) -> str:
    row, column = cells[0].tolist()
    return (
        f"Sheet {quoted(sheet)} has {count(len(cells), 'formula')} without a saved result, the first in "
        f"{column_letters(column)}{row + 1}, and such cells are read as empty. Open the workbook in a "
        "spreadsheet program, recalculate and save it, and upload it again."
    )


def warn_of_uncomputed(warnings: list[str], topic: str, notes: Notes) -> None:
    """Show the owner the sentences of `describe_uncomputed` in the open, and keep them as notes."""
    if warnings:
        notes.private += warnings
        notes.ask(topic, " ".join(warnings), label="")


@contextmanager
def blaming_uncomputed(warnings: list[str]) -> Iterator[None]:
    """Put the sentences of `describe_uncomputed` before any refusal, whose likely cause they are."""
    try:
        yield
    except Unreadable as error:
        if not warnings:
            raise
        raise Unreadable(" ".join([*warnings, str(error)])) from error
