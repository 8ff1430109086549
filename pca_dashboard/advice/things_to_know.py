"""The one list of things to know: questions, checks and notes, with the most serious first."""

from collections.abc import Iterable
from dataclasses import replace

from pca_dashboard.notices import Category, Notice, Value

BY_SERIOUSNESS: tuple[Category, ...] = ("question", "check", "note")
# The owner's note that names what a shared note only counts has that note's kind, with this ending.
LISTED = "_listed"


def things_to_know(notices: Iterable[Notice]) -> list[Notice]:
    """Return the questions, then the checks, then the notes, each in the order given and each said once."""
    by_text: dict[str, Notice] = {}
    for notice in sorted(notices, key=lambda one: BY_SERIOUSNESS.index(one.category)):
        by_text.setdefault(notice.text, notice)
    distinct = list(by_text.values())
    questions = [one for one in distinct if one.category == "question"]
    checks = [one for one in distinct if one.category == "check" and not _is_asked(one, questions)]
    notes = [one for one in distinct if one.category == "note"]
    return [*questions, *checks, *_with_lists_joined(notes)]


def _is_asked(check: Notice, questions: list[Notice]) -> bool:
    """Return True if one of the questions offers the same change of reading as the check does."""
    return bool(check.reading) and any(check.reading.items() <= one.reading.items() for one in questions)


def _with_lists_joined(notes: list[Notice]) -> list[Notice]:
    """Return the notes, with each that names things joined to the one that counts the same things."""
    joined: list[Notice] = []
    for notice in notes:
        counting = [at for at, earlier in enumerate(joined) if earlier.kind + LISTED == notice.kind]
        if len(counting) == 1:
            first = joined[counting[0]]
            values: dict[str, Value] = {"counted": first.text, "named": notice.text}
            joined[counting[0]] = replace(first, kind=notice.kind, wording="{counted} {named}", values=values)
        else:
            joined.append(notice)
    return joined
